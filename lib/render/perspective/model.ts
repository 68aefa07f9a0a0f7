// What stands in a picture, before it is lit. All lengths are drawn metres, as a camera's are.

import { waterLevelOf } from "../../algorithms/water_level.ts";
import type { Vector } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { type Grid, type Pair, resized } from "../../core/grid.ts";
import { countLayers, sampleLayers } from "../art/layers.ts";
import { type Ground, groundOf } from "../camera/ground.ts";
import { isVast } from "../overview.ts";
import { pointsOf } from "../solids/profiles.ts";
import { type Cover, flooding, raisingSurface } from "./cover.ts";
import type { Footprint } from "./footprint.ts";
import { borrowWords } from "./recycle.ts";
import { albedoOn, planesOf, planesOn, type Scenery } from "./scenery.ts";
import { type Setting, sideOf } from "./setting.ts";
import { type Rows, solidsModel } from "./solids.ts";

export { solidsModel };

/** Ground or solids, on a floor. */
export interface Model {
  /** The top of the ground, the water or the solids. Cell (i, j) lies at (i + ½, j + ½) cells. */
  heights: Field;
  cell: Pair;
  /** The box round those tops. */
  bounds: [low: Vector, high: Vector];
  /** The height at which walls end. */
  floor: number;
  /** Round an island the floor is a sea, of this true depth. */
  sea?: { depth: number };
  /** The heights of the ground's first and last colour. */
  span: Pair;
  /** The map's longer side. */
  side: number;
  /** The albedo's 0xRRGGBB. */
  albedo?: Int32Array;
  /** The water's 0xRRGGBB, under a byte for the share of the cell that it covers. */
  water?: Int32Array;
  /** The ground under the water, in the first of some planes, and what a height of 1 is drawn as. */
  bed?: { planes: Field; lift: number };
  rows?: Rows;
  /** The cells that have colours. Default: all. */
  footprint?: Footprint;
}

/** As shares of the longer side: a block's least thickness, and the deepest sea that it holds. */
const THICKNESS = 0.02, DEEPEST = 0.05;

/** Solids cast their shadows from at most this many cells across. */
const SOLIDS_ACROSS = 1280;

/** A model's shape, which is enough to place a camera, and the means to colour it. */
export interface Draft {
  shape: Model;
  coloured(footprint?: Footprint): Promise<Model>;
}

/** The whole map, with about `across` cells along its longer side. */
export async function modelOf(setting: Setting, across: number, tools: Tools): Promise<Model> {
  return await (await draftOf(setting, across, tools)).coloured();
}

/** As `modelOf`, with the colours left for later. */
export async function draftOf(setting: Setting, across: number, tools: Tools): Promise<Draft> {
  const { input, solids } = setting;
  if (solids) {
    const count = countLayers(input, solids.layers);
    const layers = await sampleLayers(input, count, pointsOf(solids));
    const depth = input.grid.height * input.grid.cell[1] / count;
    const place = { first: 0, depth, across: Math.min(across, SOLIDS_ACROSS), whole: true };
    const shape = await solidsModel(setting, layers, place, tools);
    return { shape, coloured: () => Promise.resolve(shape) };
  }
  const grid = gridOf(setting, across), { width, height } = grid;
  // Borrowing is never refused, so this asks first whether it all fits.
  const need = `it draws from ${width} × ${height} cells at once`;
  tools.hold(bytesPerCell(setting) * width * height, need).dispose();
  const scenery = isVast(input) ? await rebuilt(setting, grid) : setting, { painting } = scenery;
  const cover = coverOf(setting, await planesOn(scenery, grid, tools), tools);
  const shape = await shapeOf(setting, cover, grid.cell, tools);
  return {
    shape,
    async coloured(footprint) {
      const albedo = painting && await albedoOn(painting, grid, footprint, tools);
      return await flooded({ ...shape, albedo, footprint }, cover, tools);
    },
  };
}

/** What the planes, the model and its scene take. */
function bytesPerCell(setting: Setting): number {
  const wet = waterLevelOf(setting.input, setting) !== undefined;
  return 4 * planesOf(setting) + 12 + (setting.painting ? 4 : 0) + (wet ? 10 : 0);
}

/**
 * The map's own cells if they are near enough, since resampling blurs; those cells divided, if
 * `across` is an odd multiple, which keeps their centres; and else square ones.
 */
function gridOf(setting: Setting, across: number): Grid {
  const { grid } = setting.input, { width, height, cell } = grid;
  const ratio = Math.max(width, height) / across, factor = across / Math.max(width, height);
  if (Math.min(width, height) > 1) {
    if (ratio > 0.7 && ratio < 1.1) return grid;
    if (factor % 2 === 1) return resized(grid, factor * width, factor * height);
  }
  const cellsIn = (metres: number) => Math.max(2, Math.round(across * metres / sideOf(setting)));
  return resized(grid, cellsIn(width * cell[0]), cellsIn(height * cell[1]));
}

async function rebuilt({ input, water, seaLevel, painting }: Scenery, grid: Grid) {
  const how = { matching: true }, painted = await painting?.on(grid);
  return {
    input: painted?.input ?? await input.on(grid, how),
    water: await water?.on(grid, how),
    seaLevel,
    painting: painted,
  };
}

/** The ground of some planes, as `planesOf` describes them, on cells of this size. It has no albedo. */
export async function groundModel(
  setting: Setting,
  planes: Field,
  cell: Pair,
  tools: Tools,
): Promise<Model> {
  const cover = coverOf(setting, planes, tools),
    shape = await shapeOf(setting, cover, cell, tools, planes);
  return await flooded(shape, cover, tools);
}

function coverOf(setting: Setting, planes: Field, tools: Tools): Cover {
  const { input, water, relief } = setting, width = planes.width / planesOf(setting);
  return {
    planes: { ...planes, x: 0, y: 0 },
    surface: tools.borrowField({ x: 0, y: 0, width, height: planes.height }),
    hasWater: water !== undefined,
    sea: waterLevelOf(input, setting)?.sea ?? NaN,
    metres: input.metresPerUnit(),
    lift: relief.metres,
  };
}

async function flooded(model: Model, cover: Cover, tools: Tools): Promise<Model> {
  if (!model.bed) return model;
  const { surface } = cover, water = borrowWords(surface.width * surface.height, tools);
  const { albedo, footprint } = model;
  await tools.parallel(flooding, surface, { ...cover, water, albedo, footprint });
  return { ...model, water };
}

/** A model without colours, whose first cell is the map's cell `x`, `y`. */
async function shapeOf(
  setting: Setting,
  cover: Cover,
  cell: Pair,
  tools: Tools,
  { x, y } = { x: 0, y: 0 },
): Promise<Model> {
  const { input, relief: { span }, island } = setting, side = sideOf(setting);
  const { planes, lift, surface: { width, height } } = cover;
  const extremes = await tools.parallel(raisingSurface, cover.surface, cover);
  const low = Math.min(...extremes.map((one) => one.low), span[0] * lift);
  const high = Math.max(...extremes.map((one) => one.high), low);
  const lowestBed = Math.min(...extremes.map((one) => one.bed), low);
  return {
    heights: { ...cover.surface, x, y },
    cell,
    bounds: [
      [x * cell[0], low, y * cell[1]],
      [(x + width) * cell[0], high, (y + height) * cell[1]],
    ],
    floor: island
      ? Math.fround(island.level * lift)
      : Math.max(lowestBed, low - DEEPEST * side) - THICKNESS * side,
    sea: island && { depth: island.depth },
    span: [span[0] * lift, span[1] * lift],
    side,
    bed: waterLevelOf(input, setting) && { planes, lift },
  };
}

/** A model as a camera is placed on it, in true metres. */
export function groundOfModel(model: Model, { input, relief }: Setting): Ground {
  const { bounds: [low, high], sea, rows } = model;
  const exaggeration = relief.metres / input.metresPerUnit();
  const scale = 1 / (exaggeration || 1), floor = model.floor * scale;
  return groundOf(model.heights, {
    corner: [low[0], low[2]],
    extent: [high[0] - low[0], high[2] - low[2]],
    exaggeration,
    scale,
    rows: rows !== undefined,
    cells: Math.max(input.grid.width, input.grid.height),
    ...sea ? { sea: floor } : { base: floor },
  });
}

/** Makes the test of whether water covers a place on a model of the whole map. */
export function wetnessOf({ heights: { width, height, data }, cell, bed }: Model): Ground["isWet"] {
  return bed && ((east, south) => {
    const x = Math.min(Math.floor(east / cell[0]), width - 1);
    const y = Math.min(Math.floor(south / cell[1]), height - 1);
    return data[y * width + x] > Math.fround(bed.planes.data[y * bed.planes.width + x] * bed.lift);
  });
}
