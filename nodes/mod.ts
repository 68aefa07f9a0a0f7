// deno-fmt-ignore-file
// Made by `deno task docs`.

import type { Filter, Source } from "../lib/engine/node.ts";
import { withImports } from "../lib/jobs/imports.ts";
import type { Output } from "../lib/jobs/output.ts";
import { read as _read, type ReadOptions } from "./io/read.ts";
import { write as _write, type WriteOptions } from "./io/write.ts";
import { smoothBrush as _smoothBrush, type SmoothBrushOptions } from "./smooth/smooth_brush.ts";
import { clip as _clip, type ClipOptions } from "./level/clip.ts";
import { raise as _raise, type RaiseOptions } from "./level/raise.ts";
import { river as _river, type RiverOptions } from "./level/river.ts";
import { road as _road, type RoadOptions } from "./level/road.ts";
import { flatten as _flatten, type FlattenOptions } from "./repair/flatten.ts";
import { selectShapes as _selectShapes, type SelectShapesOptions } from "./select/select_shapes.ts";
import { albedo as _albedo, type AlbedoOptions } from "./draw/albedo.ts";
import { contours as _contours, type ContoursOptions } from "./draw/contours.ts";
import { draw as _draw, type DrawOptions } from "./draw/draw.ts";
import { flyby as _flyby, type FlybyOptions } from "./draw/flyby.ts";
import { lines as _lines, type LinesOptions } from "./draw/lines.ts";
import { mesh as _mesh, type MeshOptions } from "./draw/mesh.ts";
import { normals as _normals, type NormalsOptions } from "./draw/normals.ts";
import { render as _render, type RenderOptions } from "./draw/render.ts";
import { scatter as _scatter, type ScatterOptions } from "./draw/scatter.ts";
import { shade as _shade, type ShadeOptions } from "./draw/shade.ts";
import { slope as _slope, type SlopeOptions } from "./draw/slope.ts";
import { splat as _splat, type SplatOptions } from "./draw/splat.ts";

export * from "./io/mod.ts";
export * from "./generate/mod.ts";
export * from "./smooth/mod.ts";
export * from "./erode/mod.ts";
export * from "./shape/mod.ts";
export * from "./level/mod.ts";
export * from "./grid/mod.ts";
export * from "./repair/mod.ts";
export * from "./select/mod.ts";
export * from "./draw/mod.ts";

/**
 * Reads a heightmap from a file.
 *
 * @example
 * ```ts
 * import { build, read } from "../mod.ts";
 * const bytes = new Uint8Array(Uint16Array.of(0, 100, 200, 300, 400, 65535).buffer);
 * await build(read(bytes, { format: "r16", size: [3, 2], range: [0, 28] }));
 * ```
 */
export const read: Source<ReadOptions> = /* @__PURE__ */ withImports(_read);

/**
 * Writes the heights to a file.
 *
 * @example
 * ```ts
 * import { levels, waves, write } from "../mod.ts";
 * const png = await write(waves().pipe(levels, { to: [0, 12] }), { format: "png", size: 64 });
 * console.log(png.length);
 * ```
 */
export const write: Output<WriteOptions> = /* @__PURE__ */ withImports(_write);

/**
 * Smooths by curvature, only under brush strokes or shapes.
 *
 * @example
 * ```ts
 * import { build, smoothBrush, waves } from "../mod.ts";
 * const brushed = smoothBrush(waves(), { strokes: [{ points: [[8, 8], [50, 40]], radius: 6 }] });
 * await build(brushed, { size: 64 });
 * ```
 */
export const smoothBrush: Filter<SmoothBrushOptions> = /* @__PURE__ */ withImports(_smoothBrush);

/**
 * Makes holes of the cells outside some polygons.
 *
 * @example
 * ```ts
 * import { build, clip, noise } from "../mod.ts";
 * const outline = { polygon: [[8, 8], [50, 12], [30, 55]], smooth: true } as const;
 * await build(noise().pipe(clip, { shapes: [outline] }), { size: 64 });
 * ```
 */
export const clip: Filter<ClipOptions> = /* @__PURE__ */ withImports(_clip);

/**
 * Raises ridges, peaks, hills and plateaus where shapes are drawn, or digs basins.
 *
 * @example
 * ```ts
 * import { build, noise, raise } from "../mod.ts";
 * const ridge = raise(noise(), { shapes: [{ line: [[10, 20], [30, 26], [52, 44]] }], height: 8 });
 * await build(ridge, { size: 64 });
 * ```
 */
export const raise: Filter<RaiseOptions> = /* @__PURE__ */ withImports(_raise);

/**
 * Cuts a river's bed and valley along a line. It never climbs, and it widens downstream.
 *
 * @example
 * ```ts
 * import { build, noise, river } from "../mod.ts";
 * const valley = river(noise(), { shapes: [{ line: [[4, 8], [30, 30], [60, 34]] }], width: 2 });
 * await build(valley, { size: 64 });
 * ```
 */
export const river: Filter<RiverOptions> = /* @__PURE__ */ withImports(_river);

/**
 * Cuts and fills roads along lines, or finds their way, within a grade.
 *
 * @example
 * ```ts
 * import { build, levels, noise, road } from "../mod.ts";
 * const hills = levels(noise(), { to: [0, 40] });
 * const shapes = [{ line: [[20, 30], [230, 220]] }];
 * await build(road(hills, { shapes, maxGrade: 8, route: true }), { size: 256 });
 * ```
 */
export const road: Filter<RoadOptions> = /* @__PURE__ */ withImports(_road);

/**
 * Levels a road or a building pad under shapes or strokes, with soft banks.
 *
 * @example
 * ```ts
 * import { build, flatten, noise } from "../mod.ts";
 * const road = flatten(noise(), { strokes: [{ points: [[4, 8], [30, 30], [60, 34]], radius: 2 }] });
 * await build(road, { size: 64 });
 * ```
 */
export const flatten: Filter<FlattenOptions> = /* @__PURE__ */ withImports(_flatten);

/**
 * Selects the ground under points, lines and polygons.
 *
 * @example
 * ```ts
 * import { build, noise, selectShapes } from "../mod.ts";
 * const field = { polygon: [[8, 8], [50, 12], [30, 55]] } as const;
 * await build(noise().pipe(selectShapes, { shapes: [field], falloff: 4 }), { size: 64 });
 * ```
 */
export const selectShapes: Filter<SelectShapesOptions> = /* @__PURE__ */ withImports(_selectShapes);

/**
 * Writes the ground's colours with no lighting, as PNG or GeoTIFF.
 *
 * @example
 * ```ts
 * import { albedo, noise } from "../mod.ts";
 * const png = await albedo(noise(), { preset: "desert", seaLevel: 0.3, size: 64 });
 * ```
 */
export const albedo: Output<AlbedoOptions> = /* @__PURE__ */ withImports(_albedo);

/**
 * Writes contour lines, as SVG or GeoJSON.
 *
 * @example
 * ```ts
 * import { contours, noise } from "../mod.ts";
 * const svg = await contours(noise(), { interval: 10, height: 100, size: 64 });
 * ```
 */
export const contours: Output<ContoursOptions> = /* @__PURE__ */ withImports(_contours);

/**
 * Draws rows of the terrain as layers down the page, as an SVG or a PNG.
 *
 * @example
 * ```ts
 * import { draw, ridges } from "../mod.ts";
 * const svg = await draw(ridges(), { style: "lines", palette: "ink", page: [800, 500] });
 * ```
 */
export const draw: Output<DrawOptions> = /* @__PURE__ */ withImports(_draw);

/**
 * Animates a journey over the terrain, as a GIF, PNG frames or a video stream.
 *
 * @example
 * ```ts
 * import { flyby, ridges } from "../mod.ts";
 * const gif = await flyby(ridges(), { loop: true, frames: 20, page: [160, 90] });
 * ```
 */
export const flyby: Output<FlybyOptions> = /* @__PURE__ */ withImports(_flyby);

/**
 * Writes the lines that a road, river or water step made, as CSV, GeoJSON or SVG.
 *
 * @example
 * ```ts
 * import { lines, noise, water } from "../mod.ts";
 * const csv = await lines(water(noise(), { seaLevel: 0.5 }), { kind: "shore", size: 64 });
 * ```
 */
export const lines: Output<LinesOptions> = /* @__PURE__ */ withImports(_lines);

/**
 * Makes a 3D mesh of the terrain, as GLB, STL or OBJ.
 *
 * @example
 * ```ts
 * import { mesh, mountains } from "../mod.ts";
 * const stl = await mesh(mountains(), { format: "stl", base: 3, width: 120, size: 64 });
 * ```
 */
export const mesh: Output<MeshOptions> = /* @__PURE__ */ withImports(_mesh);

/**
 * Writes a normal map, as a PNG or a GeoTIFF.
 *
 * @example
 * ```ts
 * import { noise, normals } from "../mod.ts";
 * const png = await normals(noise(), { green: "directx", size: 64 });
 * ```
 */
export const normals: Output<NormalsOptions> = /* @__PURE__ */ withImports(_normals);

/**
 * Makes a picture of the terrain in perspective, with shadows, haze and water.
 *
 * @example
 * ```ts
 * import { mountains, render } from "../mod.ts";
 * const png = await render(mountains(), { from: "west", page: [160, 90], size: 64 });
 * ```
 */
export const render: Output<RenderOptions> = /* @__PURE__ */ withImports(_render);

/**
 * Writes places for trees or rocks, as CSV or GeoJSON.
 *
 * @example
 * ```ts
 * import { noise, scatter, selectSlope } from "../mod.ts";
 * const land = noise();
 * const csv = await scatter(land, { spacing: 4, density: selectSlope(land, { max: 30 }), size: 64 });
 * ```
 */
export const scatter: Output<ScatterOptions> = /* @__PURE__ */ withImports(_scatter);

/**
 * Draws the terrain from above, lit by the sun and coloured by height.
 *
 * @example
 * ```ts
 * import { noise, shade } from "../mod.ts";
 * const png = await shade(noise(), { palette: "desert", altitude: 30, size: 64 });
 * ```
 */
export const shade: Output<ShadeOptions> = /* @__PURE__ */ withImports(_shade);

/**
 * Writes the ground's slope in degrees, or its aspect or curvature.
 *
 * @example
 * ```ts
 * import { noise, slope } from "../mod.ts";
 * const png = await slope(noise(), { measure: "aspect", size: 64 });
 * ```
 */
export const slope: Output<SlopeOptions> = /* @__PURE__ */ withImports(_slope);

/**
 * Writes texture weights that sum to one, as PNG or GeoTIFF.
 *
 * @example
 * ```ts
 * import { noise, selectHeight, selectSlope, splat } from "../mod.ts";
 * const land = noise();
 * const layer = [selectHeight(land, { max: 0.5 }), selectSlope(land, { min: 30 })];
 * const png = await splat(land, { layer, size: 64 });
 * ```
 */
export const splat: Output<SplatOptions> = /* @__PURE__ */ withImports(_splat);
