// What a cell's colour owes to distant ground, found once on an overview so that tiles agree.

import { spreadNearest } from "../../algorithms/nearest.ts";
import { type WaterLevel, waterRow } from "../../algorithms/water_level.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import { type Pair, resized } from "../../core/grid.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { sharedBuffer } from "../../core/portable.ts";
import { discardAll } from "../../engine/buffers.ts";
import { overviewOf, scanProxyOf } from "../overview.ts";
import { soften } from "../blur.ts";
import { sharedField } from "../surface.ts";
import { flowOf } from "./flow.ts";
import { opennessOf } from "./openness.ts";
import type { Preset } from "./presets.ts";

/** The places of a cell's bytes in {@linkcode Survey.traits}. Each runs from 0 to 255. */
export const KNOLL = 0, RIDGE = 1, FLOW = 2, SCREE = 3, INLAND = 4, OPEN = 5, TRAITS = 6;

/** Plain data. */
export interface Survey {
  width: number;
  height: number;
  /** The longer side of its cells, in metres. */
  step: number;
  /**
   * For each cell: how convex it is at a small and a large scale, with 128 for level; how much
   * water runs over it; how much falls on it from cliffs; how far it is from water, as the root of
   * a share of `shore`; and how large that water is, with 255 for a sea.
   */
  traits: Uint8Array;
  /** The level of the nearest water in metres, if there is any. */
  levels?: Field;
  /** The distance beyond which water does nothing, in metres. */
  shore: number;
  /** The lowest and highest land, and the height that a twelfth of it is above, in metres. */
  low: number;
  high: number;
  upland: number;
  /** The preset's `cliff`, or more on a map that would be mostly rock. */
  cliff: number;
  /** The usual change of slope from a cell to the next. */
  roughness: number;
}

/** Water is as open as a sea if half its width is this share of {@linkcode Survey.shore}. */
const OPEN_WATER = 0.7;

/** How far a steep map may raise a preset's `cliff`. */
const STEEPEST_PLANTS = 1.65;

/** What a survey depends on, besides the heights. */
interface Conditions {
  surface?: Input;
  water?: WaterLevel;
  preset: Preset;
}

/** The slope at which half of the ground is rock. Large cells even out the slopes within them. */
export function cliffSlope(cliff: number, cell: number): number {
  return cliff / Math.sqrt(Math.sqrt(1 + cell / 30 + (cell / 150) * (cell / 150)));
}

/** Surveys a map. */
export async function surveyOf(
  input: Input,
  { surface, water, preset }: Conditions,
  tools: Pick<Tools, "parallel" | "breathe">,
): Promise<Survey> {
  const overview = await overviewOf(input, tools), metres = input.metresPerUnit();
  const { width, height } = overview, { cell } = resized(input.grid, width, height);
  const step = Math.max(...cell), traits = new Uint8Array(sharedBuffer(TRAITS * width * height));
  // Scales follow the map's own cells, so that a preview has the same ridges.
  const unit = Math.max(Math.max(...input.ownCell) / step, Math.max(width, height) / 1024);
  const levels = water && await levelsOf(input, surface, water, overview, tools);
  const ground = inMetres(overview, metres);
  const { steep, ...span } = sampleLand(ground, cell, levels?.data, preset.rocky);
  const steeper = steep / cliffSlope(preset.cliff, step);
  const cliff = preset.cliff * Math.min(Math.max(steeper, 1), STEEPEST_PLANTS);
  const shore = Math.max(160, 8 * step), site = { overview, metres, cell, unit, cliff, traits };
  const meanwhile = async () => {
    if (levels) await surveyShores(ground, levels, shore, site, tools);
    else store(traits, INLAND, () => 1);
    discardAll(ground.data);
  };
  const tasks = { x: 0, y: 0, width: Math.ceil(width * height / 2), height: 2 };
  const [roughness] = await tools.parallel(surveying, tasks, site, { rows: 1, meanwhile });
  return { width, height, step, traits, levels, shore, ...span, cliff, roughness };
}

/** What the parts of a survey share. Each fills traits of its own. */
interface Site extends Pick<Survey, "cliff" | "traits"> {
  overview: Field;
  metres: number;
  cell: Pair;
  /** The overview's cells in the smallest scale. */
  unit: number;
}

/** Neither part can be cut into bands, so row 0 stands for the relief, and row 1 for the flow. */
export const surveying: Kernel<Site, number> = kernel(import.meta.url, ({ y }, site) => {
  const ground = inMetres(site.overview, site.metres), spare = new Float32Array(ground.data.length);
  let roughness = 0;
  if (y === 0) roughness = surveyRelief(ground, spare, site);
  else surveyFlow(ground, spare, site);
  discardAll(ground.data, spare);
  return roughness;
});

function inMetres(overview: Field, metres: number): Field {
  const data = overview.data.slice();
  for (let k = 0; k < data.length; k++) data[k] *= metres;
  return { ...overview, data };
}

function store(traits: Uint8Array, trait: number, shareOf: (k: number) => number): void {
  for (let k = 0, at = trait; at < traits.length; k++, at += TRAITS) {
    traits[at] = 255 * Math.min(Math.max(shareOf(k), 0), 1) + 0.5;
  }
}

/** Stores how convex the ground is, and gives its roughness. */
function surveyRelief(ground: Field, spare: Float32Array, { cell, unit, traits }: Site): number {
  const blurred = { ...ground, data: ground.data.slice() }, step = Math.max(...cell);
  let cells = 1, roughness = 0;
  for (const [trait, farthest] of [[-1, 0], [KNOLL, 4 * unit], [RIDGE, 24 * unit]]) {
    for (; cells <= Math.max(1, farthest); cells *= 2) soften(blurred, cells, spare);
    const usual = meanGap(ground.data, blurred.data);
    // The floor keeps the faint bumps of a plain faint.
    const scale = 1 / (2 * usual + 0.004 * cells * step);
    if (trait < 0) roughness = usual / step;
    else {store(traits, trait, (k) =>
        0.5 + 0.5 * squash((ground.data[k] - blurred.data[k]) * scale));}
  }
  discardAll(blurred.data);
  return roughness;
}

function surveyFlow(ground: Field, spare: Float32Array, { cell, unit, cliff, traits }: Site): void {
  const step = Math.max(...cell), runout = Math.max(60, 2.5 * step);
  const { area, debris } = flowOf(ground, cell, cliffSlope(cliff, step), runout);
  for (let k = 0; k < area.length; k++) area[k] = Math.sqrt(Math.sqrt(area[k]) / unit);
  soften({ ...ground, data: area }, 1, spare);
  store(traits, FLOW, (k) => 1 - 8 / (7 + area[k] * area[k]));
  store(traits, SCREE, (k) => debris[k]);
  discardAll(area, debris);
}

/** Stores how near and how large the water is, and spreads `levels` inland. It overwrites `ground`. */
async function surveyShores(
  ground: Field,
  levels: Field,
  shore: number,
  { cell, traits }: Site,
  tools: Pick<Tools, "breathe">,
): Promise<void> {
  const found = new Float32Array(ground.data.length), spare = { ...ground, data: found.slice() };
  await opennessOf(found, ground, levels.data, { cell, most: shore, spare }, tools);
  store(traits, OPEN, (k) => found[k] / (OPEN_WATER * shore));
  await spreadNearest(levels, found, cell, tools.breathe);
  // The nearest level jumps from cell to cell of a falling river, which would streak its banks.
  const own = ground.data;
  own.set(levels.data);
  for (const cells of [1, 2, 4, 8]) soften(levels, cells, spare.data);
  for (let k = 0; k < own.length; k++) if (found[k] === 0) levels.data[k] = own[k];
  store(traits, INLAND, (k) => Math.sqrt(found[k] / shore));
  discardAll(found, spare.data);
}

/** Bends any number into −1..1. A hole gives 0. */
function squash(value: number): number {
  return value / Math.sqrt(1 + value * value) || 0;
}

/** The mean distance between two sets of heights, where they differ. */
function meanGap(one: Float32Array, other: Float32Array): number {
  let sum = 0, count = 0;
  for (let k = 0; k < one.length; k++) {
    const gap = Math.abs(one[k] - other[k]);
    if (gap > 0) sum += gap, count++;
  }
  return count && sum / count;
}

/** The heights of the dry land, and the slope that a share of it, `rocky`, is steeper than. */
function sampleLand(
  { width, data }: Field,
  cell: Pair,
  levels: Float32Array | undefined,
  rocky: number,
) {
  const heights = [], slopes = [], stride = 1 + 2 * Math.floor(data.length / 2 ** 16);
  for (let k = 0; k < data.length; k += stride) {
    if (Number.isNaN(data[k]) || (levels && levels[k] >= data[k])) continue;
    heights.push(data[k]);
    const east = (data[k + 1] - data[k - 1]) / cell[0];
    const south = (data[k + width] - data[k - width]) / cell[1];
    const slope = Math.sqrt(east * east + south * south) / 2;
    if ((k + 1) % width > 1 && !Number.isNaN(slope)) slopes.push(slope);
  }
  const at = (sorted: Float32Array, share: number) =>
    sorted[Math.round(share * (sorted.length - 1))] ?? 0;
  const sorted = Float32Array.from(heights).sort();
  // The very ends may be spikes.
  const [low, high, upland] = [0.002, 0.9995, 11 / 12].map((share) => at(sorted, share));
  return { low, high, upland, steep: at(Float32Array.from(slopes).sort(), 1 - rocky) };
}

/** The water's level in each cell of the overview that has any, in metres. */
async function levelsOf(
  input: Input,
  surface: Input | undefined,
  water: WaterLevel,
  overview: Field,
  tools: Pick<Tools, "breathe">,
): Promise<Field | undefined> {
  const levels = sharedField(overview), metres = input.metresPerUnit(), { data } = levels;
  // A mean would lose a river that is narrower than a cell of the overview.
  const ground = surface ? await extremesOf(input, overview, -1, tools) : overview;
  const highest = surface && await extremesOf(surface, overview, 1, tools);
  for (let y = 0; y < levels.height; y++) {
    waterRow(rowOf(levels, y), ground, highest, water, y, levels);
  }
  for (let k = 0; k < data.length; k++) data[k] *= metres;
  return data.every(Number.isNaN) ? undefined : levels;
}

/** A terrain's highest (1) or lowest (−1) height in each cell of an overview. */
function extremesOf(
  input: Input,
  overview: Field,
  sign: 1 | -1,
  { breathe }: Pick<Tools, "breathe">,
): Promise<Field> {
  return input.once(`extremes of sign ${sign}`, async () => {
    const source = await scanProxyOf(input), out = sharedField(overview), { data } = out;
    const across = out.width / source.grid.width, down = out.height / source.grid.height;
    function add(row: Float32Array, start: number): void {
      for (let i = 0; i < row.length; i++) {
        const k = start + Math.floor((i + 0.5) * across);
        if (sign * row[i] > sign * data[k] || Number.isNaN(data[k])) data[k] = row[i];
      }
    }
    data.fill(NaN);
    for await (const { rows, field } of source.strips()) {
      for (let y = rows.y; y < rows.y + rows.height; y++) {
        add(rowOf(field, y, rows), Math.floor((y + 0.5) * down) * out.width);
        if (y % 64 === 0) await breathe();
      }
    }
    return out;
  });
}
