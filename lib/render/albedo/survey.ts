// What a cell's colour owes to distant ground, found once on an overview so that tiles agree.

import { ease } from "../../algorithms/ease.ts";
import { type WaterLevel, waterRow } from "../../algorithms/water_level.ts";
import type { Input, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { type Pair, resized } from "../../core/grid.ts";
import { sharedBuffer } from "../../core/portable.ts";
import { discardAll } from "../../engine/buffers.ts";
import { isVast, overviewOf } from "../overview.ts";
import { sharedField, soften } from "../surface.ts";
import { flowOf } from "./flow.ts";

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
   * a share of `shore`; and how much of the ground around it is water.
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
  /** The usual change of slope from a cell to the next. */
  roughness: number;
}

/** What a survey depends on, besides the heights. */
interface Conditions {
  surface?: Input;
  water?: WaterLevel;
  /** As in a preset. */
  cliff: number;
}

/** The slope at which half of the ground is rock. Large cells even out the slopes within them. */
export function cliffSlope(cliff: number, cell: number): number {
  return cliff / Math.sqrt(Math.sqrt(1 + cell / 30 + (cell / 150) * (cell / 150)));
}

/** Surveys a map. */
export async function surveyOf(
  input: Input,
  { surface, water, cliff }: Conditions,
  tools: Pick<Tools, "parallel" | "breathe">,
): Promise<Survey> {
  const overview = await overviewOf(input, tools), metres = input.metresPerUnit();
  const { width, height } = overview, { cell } = resized(input.grid, width, height);
  const step = Math.max(...cell), traits = new Uint8Array(sharedBuffer(TRAITS * width * height));
  const ground = { ...overview, data: overview.data.map((one) => one * metres) };
  const store = (trait: number, shareOf: (k: number) => number) => {
    for (let k = 0; k < width * height; k++) {
      traits[TRAITS * k + trait] = 255 * Math.min(Math.max(shareOf(k), 0), 1) + 0.5;
    }
    return tools.breathe();
  };

  const spare = new Float32Array(width * height),
    blurred = { ...ground, data: ground.data.slice() };
  // Scales follow the map's own cells, so that a preview has the same ridges.
  const unit = Math.max(Math.max(...input.ownCell) / step, Math.max(width, height) / 1024);
  let cells = 1, roughness = 0;
  for (const [trait, farthest] of [[-1, 0], [KNOLL, 4 * unit], [RIDGE, 24 * unit]]) {
    for (; cells <= Math.max(1, farthest); cells *= 2) soften(blurred, cells, spare);
    const usual = meanGap(ground.data, blurred.data);
    // The floor keeps the faint bumps of a plain faint.
    const scale = 1 / (2 * usual + 0.004 * cells * step);
    if (trait < 0) roughness = usual / step;
    else await store(trait, (k) => 0.5 + 0.5 * squash((ground.data[k] - blurred.data[k]) * scale));
  }

  const runout = Math.max(45, 2.5 * step);
  const { area, debris } = await flowOf(ground, cell, cliffSlope(cliff, step), runout, tools);
  for (let k = 0; k < area.length; k++) blurred.data[k] = Math.sqrt(Math.sqrt(area[k]) / unit);
  soften(blurred, 1, spare);
  await store(FLOW, (k) => 1 - 2 / (1 + 0.25 * blurred.data[k] * blurred.data[k] + 0.75));
  await store(SCREE, (k) => debris[k]);
  discardAll(area, debris);

  const shore = Math.max(160, 8 * step);
  const levels = water && await levelsOf(input, surface, water, overview, tools);
  const span = spanOfLand(ground.data, levels?.data);
  if (levels) {
    for (let k = 0; k < spare.length; k++) blurred.data[k] = Number.isNaN(levels.data[k]) ? 0 : 1;
    for (let cells = 1; cells * step <= shore / 2; cells *= 2) {
      if (cells < Math.max(width, height)) soften(blurred, cells, spare);
    }
    await store(OPEN, (k) => ease(blurred.data[k] / 0.4));
    spreadLevels(levels, spare, cell);
  }
  await store(INLAND, (k) => levels ? Math.sqrt(spare[k] / shore) : 1);
  discardAll(ground.data, blurred.data, spare);
  return { width, height, step, traits, levels, shore, ...span, roughness };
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

function spanOfLand(
  heights: Float32Array,
  levels?: Float32Array,
): Pick<Survey, "low" | "high" | "upland"> {
  const samples = [], stride = 1 + 2 * Math.floor(heights.length / 2 ** 16);
  for (let k = 0; k < heights.length; k += stride) {
    if (!Number.isNaN(heights[k]) && !(levels && levels[k] >= heights[k])) samples.push(heights[k]);
  }
  const sorted = Float32Array.from(samples).sort();
  const at = (share: number) => sorted[Math.round(share * (sorted.length - 1))] ?? 0;
  // The very ends may be spikes.
  return { low: at(0.002), high: at(0.9995), upland: at(11 / 12) };
}

/** The highest water in each cell of the overview, in metres, so that no narrow river is lost. */
async function levelsOf(
  input: Input,
  surface: Input | undefined,
  water: WaterLevel,
  overview: Field,
  { breathe }: Pick<Tools, "breathe">,
): Promise<Field | undefined> {
  const levels = sharedField(overview), { width, height, data } = levels;
  const metres = input.metresPerUnit();
  let isWet = false;
  function add(rows: Field | undefined, ground: Field, y: number, row: Float32Array, down: number) {
    waterRow(row, ground, rows, water, y, { x: 0, y, width: row.length, height: 1 });
    const start = Math.floor((y + 0.5) * height / down) * width, perCell = width / row.length;
    for (let i = 0; i < row.length; i++) {
      if (Number.isNaN(row[i])) continue;
      const k = start + Math.floor((i + 0.5) * perCell);
      if (!(data[k] >= row[i] * metres)) data[k] = row[i] * metres;
      isWet = true;
    }
  }
  data.fill(NaN);
  if (surface) {
    const grid = isVast(input) && resized(input.grid, width, height);
    const [ground, beside] = grid
      ? [await input.on(grid), await surface.on(grid)]
      : [input, surface];
    const row = new Float32Array(ground.grid.width);
    for await (const { rows, field, others } of ground.strips({ beside: [beside] })) {
      for (let y = rows.y; y < rows.y + rows.height; y++) {
        add(others[0], field, y, row, ground.grid.height);
        if (y % 64 === 0) await breathe();
      }
    }
  } else {
    const row = new Float32Array(width);
    for (let y = 0; y < height; y++) add(undefined, overview, y, row, height);
  }
  return isWet ? levels : undefined;
}

/** Gives each dry cell the level of the nearest water, and its distance: a chamfer transform. */
function spreadLevels({ width, height, data }: Field, away: Float32Array, [dx, dy]: Pair): void {
  const diagonal = Math.sqrt(dx * dx + dy * dy);
  for (let k = 0; k < data.length; k++) away[k] = Number.isNaN(data[k]) ? Infinity : 0;
  const reach = (k: number, from: number, length: number) => {
    if (away[from] + length < away[k]) away[k] = away[from] + length, data[k] = data[from];
  };
  for (const way of [1, -1]) {
    for (let j = 0; j < height; j++) {
      for (let i = 0; i < width; i++) {
        const k = way > 0 ? j * width + i : data.length - 1 - j * width - i,
          before = k - way * width;
        if (away[k] === 0) continue;
        if (i > 0) reach(k, k - way, dx);
        if (j === 0) continue;
        reach(k, before, dy);
        if (i > 0) reach(k, before - way, diagonal);
        if (i + 1 < width) reach(k, before + way, diagonal);
      }
    }
  }
}
