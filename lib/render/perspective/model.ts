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
import { covering } from "./cover.ts";
import { borrowWords } from "./recycle.ts";
import { planesOf, type Scenery, wholeMap } from "./scenery.ts";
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
}

/** As shares of the longer side: a block's least thickness, and the deepest sea that it holds. */
const THICKNESS = 0.02, DEEPEST = 0.05;

/** Solids cast their shadows from at most this many cells across. */
const SOLIDS_ACROSS = 1280;

/** The whole map, with about `across` cells along its longer side. */
export async function modelOf(setting: Setting, across: number, tools: Tools): Promise<Model> {
  const { input, solids } = setting;
  if (solids) {
    const count = countLayers(input, solids.layers);
    const layers = await sampleLayers(input, count, pointsOf(solids));
    const depth = input.grid.height * input.grid.cell[1] / count;
    const place = { first: 0, depth, across: Math.min(across, SOLIDS_ACROSS), whole: true };
    return await solidsModel(setting, layers, place, tools);
  }
  const grid = gridOf(setting, across), { width, height } = grid;
  // Borrowing is never refused, so this asks first whether it all fits.
  const need = `it draws from ${width} × ${height} cells at once`;
  tools.hold(bytesPerCell(setting) * width * height, need).dispose();
  const scenery = isVast(input) ? await rebuilt(setting, grid) : setting;
  return await groundModel(setting, await wholeMap(scenery, grid, tools), grid.cell, tools);
}

/** What the planes, the model and its scene take. */
function bytesPerCell(setting: Setting): number {
  const wet = waterLevelOf(setting.input, setting) !== undefined;
  return 4 * planesOf(setting) + 12 + (setting.painting ? 4 : 0) + (wet ? 10 : 0);
}

/** The map's own cells if they are near enough, since resampling blurs, and else square ones. */
function gridOf(setting: Setting, across: number): Grid {
  const { grid } = setting.input, { width, height, cell } = grid;
  const ratio = Math.max(width, height) / across;
  if (ratio > 0.7 && ratio < 1.1 && Math.min(width, height) > 1) return grid;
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

/** The ground of some planes, as `planesOf` describes them, on cells of this size. */
export async function groundModel(
  setting: Setting,
  planes: Field,
  cell: Pair,
  tools: Tools,
): Promise<Model> {
  const { input, relief: { span, metres: lift }, island } = setting, side = sideOf(setting);
  const { x, y, height } = planes, width = planes.width / planesOf(setting);
  const level = waterLevelOf(input, setting);
  const cover = {
    planes: { ...planes, x: 0, y: 0 },
    surface: tools.borrowField({ x: 0, y: 0, width, height }),
    albedo: setting.painting && borrowWords(width * height, tools),
    water: level && borrowWords(width * height, tools),
    hasWater: setting.water !== undefined,
    sea: level?.sea ?? NaN,
    metres: input.metresPerUnit(),
    lift,
  };
  const extremes = await tools.parallel(covering, cover.surface, cover);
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
    albedo: cover.albedo,
    water: cover.water,
    bed: level && { planes, lift },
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
