import {
  noteSeaAboveAll,
  WATER_OPTIONS,
  waterLevelOf,
  type WaterOptions,
} from "../../lib/algorithms/water_level.ts";
import {
  albedoOption,
  type AlbedoOptions,
  wornAlbedo,
  wornPainting,
} from "../../lib/render/albedo/wear.ts";
import {
  CAMERA_OPTIONS,
  type CameraOptions,
  cameraOptionsIn,
  type CameraValues,
  checkCamera,
} from "../../lib/render/camera/options.ts";
import { PATH_OPTION } from "../../lib/render/camera/path_option.ts";
import type { Shapes } from "../../lib/io/shapes/option.ts";
import { extname } from "../../lib/core/path.ts";
import { MAX_LAYERS } from "../../lib/render/art/layers.ts";
import { type PaletteChoice, paletteOf, paletteOption } from "../../lib/render/palette/palette.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { SOLID_OPTIONS } from "../../lib/render/solids/options.ts";
import { MAX_TEXTURE } from "./mesh/limits.ts";
import { covers, type Pair, wholeOf } from "../../lib/core/grid.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { integer, metres, number } from "../../lib/core/options/numbers.ts";
import { counted, quote } from "../../lib/core/text.ts";
import { isPattern } from "../../lib/io/tiles/names.ts";
import { regionOf, type RegionOptions } from "../../lib/jobs/build.ts";
import { areaOf, checkRegionOptions, endlessWithRegion, regionOptions } from "./region.ts";

/** Options for {@linkcode mesh}. */
export interface MeshOptions extends RegionOptions, WaterOptions, CameraOptions {
  /** The ground itself, each layer as a slab, or each layer as a row of boxes. */
  style?: "surface" | "slabs" | "bars";
  /** How far a surface or slab may lie from a height. Default: 1/500 of the relief. */
  maxError?: number;
  /** Multiplies the heights. */
  exaggeration?: number;
  /** Makes a watertight solid for printing, this thick under its lowest point. */
  base?: number;
  /** The longer side of a solid with a base. Default: 100. */
  width?: number;
  /** Rows of slabs or bars. Default: the layers of `ridges`, or else 48. */
  layers?: number;
  /** Boxes in each row of bars. */
  bars?: number;
  /** The share of the room that is left empty between slabs or bars. */
  gap?: number;
  /** Colours of a surface from low to high, or of slabs and bars from near to far. */
  palette?: PaletteChoice;
  /** Gives a GLB a texture with the albedo step's colours, in place of the palette. */
  albedo?: boolean | AlbedoOptions;
  /** Pixels along that texture's longer side. Default: one for each cell, up to 4096. */
  texture?: number;
  /** A line for the camera to follow. A polygon or a closed line is a circuit. */
  path?: Shapes;
  /** How long the camera takes over its path. Default: 10. */
  seconds?: number;
  /** The camera's height above the ground near its path. Default: to suit the map. */
  altitude?: number;
  /** The file's format. Default: the one that the name ends in, or else glb. */
  format?: "glb" | "stl" | "obj";
}

const FORMATS = ["glb", "stl", "obj"] as const;

/** A surface holds the heights, a copy of a tile's, and a vertex number for each cell. */
const BYTES_PER_CELL = 12;

/**
 * Makes a 3D mesh of the terrain, as GLB, STL or OBJ.
 *
 * @example
 * ```ts
 * import { mesh, mountains } from "../../mod.ts";
 * const stl = await mesh(mountains(), { format: "stl", base: 3, width: 120, size: 64 });
 * ```
 */
export const mesh: Output<MeshOptions> = output({
  name: "mesh",
  url: import.meta.url,
  summary: "Makes a 3D mesh of the terrain, as GLB, STL or OBJ.",
  details: "The mesh is in metres, centred on the map, and holes are left open. With `base` it " +
    "is sized for printing. GLB and OBJ have y up, normals and colours, and a GLB holds a " +
    "camera, which shows all of it unless it is placed. STL has z up. A surface takes up to 8192 × 8192 cells and 8,388,608 triangles " +
    "in each file, and its tiles and regions meet with no cracks. In an endless world it lies in " +
    "the world's own coordinates. Water is a second mesh, which is translucent in a GLB; in a " +
    "print or an STL it is part of the one surface.",
  options: {
    style: choice(
      "The ground itself, each layer as a slab, or each layer as a row of boxes.",
      ["surface", "slabs", "bars"],
      { default: "surface" },
    ),
    maxError: metres(
      "How far a surface or slab may lie from a height. Default: 1/500 of the relief.",
    ),
    exaggeration: number("Multiplies the heights.", { default: 1, min: 0, max: 1e6 }),
    base: number("Makes a watertight solid for printing, this thick under its lowest point.", {
      min: 0.01,
      max: 1000,
      unit: "mm",
    }),
    width: number("The longer side of a solid with a base. Default: 100.", {
      min: 1,
      max: 10000,
      unit: "mm",
    }),
    layers: integer("Rows of slabs or bars. Default: the layers of `ridges`, or else 48.", {
      min: 1,
      max: MAX_LAYERS,
    }),
    ...SOLID_OPTIONS,
    palette: paletteOption(
      "Colours of a surface from low to high, or of slabs and bars from near to far.",
      { default: "terrain" },
    ),
    albedo: albedoOption(
      "Gives a GLB a texture with the albedo step's colours, in place of the palette.",
    ),
    texture: integer(
      "Pixels along that texture's longer side. Default: one for each cell, up to 4096.",
      { min: 2, max: MAX_TEXTURE },
    ),
    ...WATER_OPTIONS,
    ...CAMERA_OPTIONS,
    path: PATH_OPTION,
    seconds: number("How long the camera takes over its path. Default: 10.", {
      min: 0.1,
      max: 3600,
      unit: "s",
    }),
    altitude: metres(
      "The camera's height above the ground near its path. Default: to suit the map.",
      {
        above: 0,
      },
    ),
    format: choice(
      "The file's format. Default: the one that the name ends in, or else glb.",
      FORMATS,
    ),
    ...regionOptions,
  },
  tiles: true,
  endless: (options) =>
    options.albedo
      ? { instead: "for an albedo, build a region and give that to it" }
      : options.path
      ? { instead: "for a camera's path, build a region and give that to it" }
      : options.base === undefined
      ? endlessWithRegion(options)
      : { instead: "for a solid with a base, build a region and give that to it" },
  holds: ({ style, region }) => style === "surface" && !region ? BYTES_PER_CELL : 0,
  settle(options, input) {
    const { file = "", format, style, base, width, region } = options;
    if (region && style !== "surface") {
      throw new UsageError(`only the style surface takes a region, but the style is ${style}`);
    }
    if (region && Math.min(region.width, region.height) < 2) {
      const size = `${region.width} × ${region.height}`;
      throw new UsageError(`a surface needs a region of at least 2 × 2 cells, got ${size}`);
    }
    if (style !== "surface" && isPattern(file)) throw noTiles(style);
    if (width !== undefined && base === undefined) {
      throw new UsageError("width sizes a solid for printing, so it needs base too");
    }
    const ending = extname(file).slice(1).toLowerCase();
    const named = FORMATS.find((one) => one === ending);
    if (ending && !named && !format) {
      throw new UsageError(`the name must end in .glb, .stl or .obj, got ${quote(file)}`);
    }
    if (named && format && named !== format) {
      throw new UsageError(`format is ${format}, but the name ${quote(file)} says ${named}`);
    }
    const settled = { format: format ?? named ?? "glb" };
    checkCover({ ...options, ...settled });
    checkFilming({ ...options, ...settled });
    return { ...settled, ...wornAlbedo(options, input) };
  },
  check: ({ grid, options }) => checkRegionOptions(grid, options),
  async write({ input: world, options, eachPart, overlap, ...tools }) {
    const { input } = options.region ? await regionOf(world, options) : { input: world };
    const { style, base, format } = options;
    const palette = await paletteOf(options.palette, tools.seed);
    const ramp = style === "surface" ? palette.ground : palette.layers;
    const { mergesWater, withModel } = await import("./mesh/model.ts");
    const { saveModel } = await import("./mesh/save.ts");
    const { groundUnder } = await import("./mesh/seams.ts");
    const open = style === "surface" && base === undefined;
    const level = waterLevelOf(input, options);
    noteSeaAboveAll(input, options.seaLevel, tools.note);
    const surface = input === world ? options.water : await options.water?.on(input.grid);
    const painting = await wornPainting(input, options, tools);
    const making = { ...options, ramp, painting, flood: level && { level, surface } };
    let triangles = 0, waterTriangles = 0, empty = 0, tunnels = 0, texture: Pair | undefined;
    await eachPart(async (part) => {
      const area = areaOf(part, options.region);
      if (style !== "surface" && !covers(area, wholeOf(input.grid))) throw noTiles(style);
      const region = options.region ?? groundUnder(area, input.grid, overlap);
      await withModel(input, region, making, tools, async (model) => {
        const { geometry, water } = model;
        tunnels += model.tunnels;
        waterTriangles += water.triangles.length / 3;
        triangles += geometry.triangles.length / 3;
        if (geometry.triangles.length === 0) empty++;
        const size = await saveModel(model, { input, region, part }, making, tools);
        texture ??= size;
      });
    });
    tools.note(counted(triangles, "triangle"), { triangles });
    if (level && !mergesWater(options)) {
      const text = waterTriangles ? `${counted(waterTriangles, "triangle")} of water` : "no water";
      tools.note(text, { waterTriangles });
    }
    if (texture) tools.note(`a texture of ${texture.join(" × ")} pixels`, { texture });
    if (empty && options.region) tools.note("no ground in the region");
    else if (empty) tools.note(`no ground in ${counted(empty, "tile")}`, { emptyTiles: empty });
    if (tunnels) {
      const text = `${counted(tunnels, "void")} will tunnel through the print`;
      tools.note(`${text} (fill voids first, with fill-holes)`, { tunnels });
    }
    if (open && format === "stl") {
      tools.note("the surface is open (make it a solid for printing with --base)");
    }
  },
});

/** Refuses an albedo or water that the mesh could not show. */
function checkCover(
  { style, format, palette, albedo, texture, water, seaLevel }: MeshOptions,
): void {
  if (style !== "surface" && (albedo || water || seaLevel !== undefined)) {
    const what = albedo ? "an albedo" : "water";
    throw new UsageError(`only the style surface takes ${what}, but the style is ${style}`);
  }
  if (!albedo) {
    if (texture) throw new UsageError("texture sizes the albedo's texture, so it needs albedo too");
  } else if (format !== "glb") {
    throw new UsageError(`only a GLB holds an albedo's texture, but the format is ${format}`);
  } else if (palette !== "terrain") {
    throw new UsageError("albedo takes the place of the palette, so give only one of them");
  }
}

/** Refuses a camera that the file could not hold, and options of it that would do nothing. */
function checkFilming(
  options: CameraValues & Pick<MeshOptions, "format" | "path" | "seconds" | "altitude">,
): void {
  const { format, path } = options, given = cameraOptionsIn(options);
  const first = path ? "path" : given[0];
  if (first && format !== "glb") {
    throw new UsageError(`${first} is for the camera of a GLB, but the format is ${format}`);
  }
  const rival = path && given.find((name) => ["position", "from", "view"].includes(name));
  if (rival) {
    throw new UsageError(`path and ${rival} both place the camera, so give only one of them`);
  }
  const idle = !path && (["seconds", "altitude"] as const).find((name) => options[name]);
  if (idle) throw new UsageError(`${idle} is for the camera's path, so it needs path too`);
  checkCamera(options);
}

function noTiles(style: string): UsageError {
  return new UsageError(`only the style surface makes tiles, but the style is ${style}`);
}
