// deno-fmt-ignore-file
// Made by `deno task docs`.

import type { Filter, Source } from "../lib/engine/node.ts";
import { withImports } from "../lib/jobs/imports.ts";
import type { Output } from "../lib/jobs/output.ts";
import { read as _read, type ReadOptions } from "./io/read.ts";
import { write as _write, type WriteOptions } from "./io/write.ts";
import { contours as _contours, type ContoursOptions } from "./draw/contours.ts";
import { draw as _draw, type DrawOptions } from "./draw/draw.ts";
import { flyby as _flyby, type FlybyOptions } from "./draw/flyby.ts";
import { mesh as _mesh, type MeshOptions } from "./draw/mesh.ts";
import { normals as _normals, type NormalsOptions } from "./draw/normals.ts";
import { shade as _shade, type ShadeOptions } from "./draw/shade.ts";
import { slope as _slope, type SlopeOptions } from "./draw/slope.ts";
import { splat as _splat, type SplatOptions } from "./draw/splat.ts";

export * from "./io/mod.ts";
export * from "./generate/mod.ts";
export * from "./smooth/mod.ts";
export * from "./erode/mod.ts";
export * from "./shape/mod.ts";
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
