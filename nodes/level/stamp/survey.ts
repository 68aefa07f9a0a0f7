// Measures a stamp, and the ground that it is to stand on.

import { featherRows } from "../../../lib/algorithms/feather.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { coarsened, type Pair, resized, wholeOf } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { rimWeight } from "./placement.ts";

/** What a stamp's heights turn out to be, in its own unit. */
export interface Survey {
  /** Bounds on its heights. */
  range: Pair;
  /** The height that stands on the ground. */
  base: number;
  /** How far it reaches below and above its base, once it has faded. */
  depth: number;
  rise: number;
  /** Weights that fade toward its holes, on a coarse grid over it. Nothing if it has none. */
  fades?: Field;
}

/** How a stamp fades: over a share of its radius, which is `feather` of its `sides` in metres. */
export interface Fade {
  rim: number;
  feather: number;
  sides: Pair;
}

/** The lowest and highest height in each block of cells, and 1 where a block has a hole. */
interface Blocks {
  width: number;
  height: number;
  lows: Float32Array;
  highs: Float32Array;
  holed: Uint8Array;
}

/** A wider generated stamp is measured on a coarser grid, so that no tile pays for all of it. */
const MOST_MEASURED = 2048;

/** The blocks along a side: enough for a smooth fade, within bounds. */
const BLOCKS = { least: 256, most: 1024, inFeather: 32 };

/** Measures a stamp. The base defaults to the lower quartile of its edge. Nothing if it is empty. */
export async function surveyStamp(
  stamp: Input,
  fade: Fade,
  givenBase: number | undefined,
  { breathe }: Pick<Tools, "breathe">,
): Promise<Survey | undefined> {
  const exact = stamp.fromFile || stamp.grid.width <= MOST_MEASURED;
  const measured = exact ? stamp : await stamp.on(resized(stamp.grid, MOST_MEASURED / 2));
  const blocks = await blocksOf(measured, fade, breathe), { width, height, lows, highs } = blocks;
  const rimAt = (k: number) =>
    rimWeight(
      (2 * (k % width) + 1) / width - 1,
      (2 * Math.floor(k / width) + 1) / height - 1,
      fade.rim,
    );
  const weights = lows.map((low, k) => low <= highs[k] ? rimAt(k) : 0), edge = [];
  const range: [number, number] = [Infinity, -Infinity];
  for (let k = 0; k < weights.length; k++) {
    range[0] = Math.min(range[0], lows[k]);
    range[1] = Math.max(range[1], highs[k]);
    const inner = (k + 1) % width > 1 && weights[k - 1] && weights[k + 1] && weights[k - width] &&
      weights[k + width];
    if (weights[k] && !inner) edge.push((lows[k] + highs[k]) / 2);
  }
  if (edge.length === 0) return undefined;
  // With the median, the valleys around a real summit would be dug into the ground as basins.
  const base = givenBase ?? edge.sort((a, b) => a - b)[edge.length >> 2];
  const fades = fadesOf(blocks, fade);
  let depth = 0, rise = 0;
  for (let k = 0; k < weights.length; k++) {
    const weight = weights[k] * (fades?.data[k] ?? 1);
    if (weight === 0) continue;
    depth = Math.max(depth, weight * (base - lows[k]));
    rise = Math.max(rise, weight * (highs[k] - base));
  }
  return { range: exact ? range : stamp.range, base, depth, rise, fades };
}

/**
 * The mean height of the ground along an outline, or NaN if there is none. Off the map, the nearest
 * cell counts.
 */
export async function groundAlong(outline: readonly Pair[], ground: Input): Promise<number> {
  // Every level of detail must put the stamp at one height.
  const { lod = 0 } = ground.grid, factor = 2 ** lod;
  if (lod) ground = await ground.on({ ...coarsened(ground.grid, -lod), lod: undefined });
  const whole = wholeOf(ground.grid);
  const cellOf = (at: number, first: number, count: number) =>
    Math.min(Math.max(Math.floor((at - 0.5) * factor + 0.5), first), first + count - 1);
  const cells = outline.map(([i, j]) => ({
    x: cellOf(i, whole.x, whole.width),
    y: cellOf(j, whole.y, whole.height),
    width: 1,
    height: 1,
  }));
  let sum = 0, count = 0;
  // From the top, as a file is decoded.
  for (const cell of cells.sort((a, b) => a.y - b.y)) {
    const height = await ground.window(cell, (field) => rowOf(field, cell.y, cell)[0]);
    if (!Number.isNaN(height)) sum += height, count++;
  }
  return sum / count;
}

async function blocksOf(stamp: Input, fade: Fade, breathe: Tools["breathe"]): Promise<Blocks> {
  const { grid } = stamp;
  const [width, height] = [grid.width, grid.height].map((cells, n) => {
    const wanted = fade.feather > 0
      ? Math.ceil(BLOCKS.inFeather * fade.sides[n] / fade.feather)
      : 0;
    return Math.min(Math.max(wanted, BLOCKS.least), BLOCKS.most, cells);
  });
  const blocks = {
    width,
    height,
    lows: new Float32Array(width * height).fill(Infinity),
    highs: new Float32Array(width * height).fill(-Infinity),
    holed: new Uint8Array(width * height),
  };
  for await (const { rows, field } of stamp.strips()) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      measureRow(rowOf(field, y, rows), blocks, Math.floor((y + 0.5) * height / grid.height));
      if (y % 256 === 0) await breathe();
    }
  }
  return blocks;
}

const measureRow = hotLoop(
  (row: Float32Array, { width, lows, highs, holed }: Blocks, j: number) => {
    for (let i = 0, step = width / row.length; i < row.length; i++) {
      const k = j * width + Math.floor((i + 0.5) * step), height = row[i];
      if (height < lows[k]) lows[k] = height;
      if (height > highs[k]) highs[k] = height;
      if (Number.isNaN(height)) holed[k] = 1;
    }
  },
);

function fadesOf({ width, height, holed }: Blocks, { feather, sides }: Fade): Field | undefined {
  if (feather === 0 || !holed.includes(1)) return undefined;
  const whole = { x: 0, y: 0, width, height }, cell: Pair = [sides[0] / width, sides[1] / height];
  const holes = { ...whole, data: new Float32Array(holed).map((hole) => hole ? NaN : 0) };
  const [wide, narrow] = [feather, feather / 3].map((metres) => {
    const weightsOf = featherRows(holes, whole, metres, { width, height, cell })!;
    const weights = new Float32Array(width * height);
    for (let y = 0; y < height; y++) weights.set(weightsOf(y), y * width);
    return weights;
  });
  // Distances have creases, which would show as ridges. The narrow fade keeps the blur off the holes.
  const [across, down] = cell.map((side) => Math.floor(feather / side / 6));
  for (let pass = 0; pass < 2; pass++) {
    for (let y = 0; y < height; y++) boxBlur(wide, y * width, 1, width, across);
    for (let x = 0; x < width; x++) boxBlur(wide, x, width, height, down);
  }
  return { ...whole, data: wide.map((weight, k) => weight * narrow[k]) };
}

/** Averages a row or a column in place. */
function boxBlur(data: Float32Array, at: number, stride: number, count: number, radius: number) {
  const sums = new Float64Array(count + 1);
  for (let n = 0; n < count; n++) sums[n + 1] = sums[n] + data[at + n * stride];
  for (let n = 0; n < count; n++) {
    const first = Math.max(n - radius, 0), end = Math.min(n + radius + 1, count);
    data[at + n * stride] = (sums[end] - sums[first]) / (end - first);
  }
}
