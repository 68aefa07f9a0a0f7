// Places shores between cells, from a water's surface that only says which cells are wet.

import { type WaterLevel, waterRow } from "../algorithms/water_level.ts";
import { type Field, indexOf, rowOf } from "../core/field.ts";
import { between, intersection, type Region } from "../core/grid.ts";

/** The water on some ground. Its surface, if it has one, covers the same cells as the ground. */
export interface Flood extends WaterLevel {
  surface?: Field;
}

/** The water of a region. */
export interface Shores {
  /** The cells from each cell's centre to the shore, from -1 on land to 1 in water. */
  inset: Field;
  /** The water's height: a wet cell's own, that of the water beside a dry one, or else NaN. */
  level: Field;
}

/** The half width of a stream that is one cell wide. */
const STREAM = 0.5;

/** The inset of the two dry cells that such a stream passes between when it runs aslant. */
const BESIDE_STREAM = STREAM - Math.SQRT1_2;

/** Water may be narrow where this many of the eight cells around have none. */
const NARROW = 3;

/** The corners of 3 × 3 cells, each with the two cells that lie between it and the centre. */
const CORNERS = [[0, 1, 3], [2, 1, 5], [6, 7, 3], [8, 7, 5]];

/** The cells around a region that its shores depend on. For a sea alone, one is enough. */
export const SHORE_REACH = 2;

/** The shores of a region. The ground covers `SHORE_REACH` more, where the map does. */
export function shoresOf(region: Region, ground: Field, flood: Flood): Shores {
  const { x, y, width, height } = region;
  const levels = fieldOn(
    intersection(between(x - 1, y - 1, x + width + 1, y + height + 1), ground),
  );
  for (let j = levels.y; j < levels.y + levels.height; j++) {
    waterRow(rowOf(levels, j), ground, flood.surface, flood, j, levels);
    if (flood.surface) raiseStreams(levels, j, ground, flood.surface, flood.scale);
  }
  const shores = { inset: fieldOn(region), level: fieldOn(region) };
  for (let j = y; j < y + height; j++) shoreRow(shores, j, ground, levels);
  return shores;
}

/** How much of a cell with this inset is under water. */
export function wetShare(inset: number): number {
  return Math.min(Math.max(0.5 + inset, 0), 1);
}

/** A field of zeros. */
export function fieldOn({ x, y, width, height }: Region): Field {
  return { x, y, width, height, data: new Float32Array(width * height) };
}

/**
 * Resampling, as for a web map's zooms, fills a narrow valley and so buries its river. Narrow water
 * that lies under the ground by less than half of the relief around it is put back on top.
 */
function raiseStreams(levels: Field, y: number, ground: Field, surface: Field, scale: number) {
  const row = rowOf(levels, y), heights = rowOf(ground, y, levels), own = rowOf(surface, y, levels);
  for (let i = 0; i < row.length; i++) {
    if (!(own[i] * scale < heights[i]) || !Number.isNaN(row[i])) continue;
    const x = levels.x + i, around = intersection(between(x - 1, y - 1, x + 2, y + 2), ground);
    let holes = 0, low = heights[i], high = low;
    for (let j = around.y; j < around.y + around.height; j++) {
      for (let column = around.x; column < around.x + around.width; column++) {
        const height = ground.data[indexOf(ground, column, j)];
        if (Number.isNaN(surface.data[indexOf(surface, column, j)])) holes++;
        if (height < low) low = height;
        if (height > high) high = height;
      }
    }
    if (holes >= NARROW && heights[i] - own[i] * scale < (high - low) / 2) row[i] = heights[i];
  }
}

function shoreRow({ inset, level }: Shores, y: number, ground: Field, levels: Field): void {
  const ys = [Math.max(y - 1, levels.y), y, Math.min(y + 1, levels.y + levels.height - 1)];
  const rows = ys.map((j) => indexOf(levels, levels.x, j)), [above, here, below] = rows;
  const groundRows = ys.map((j) => indexOf(ground, levels.x, j));
  const { data } = levels, last = levels.width - 1, first = inset.x - levels.x;
  const wetIn = (i: number) =>
    +!Number.isNaN(data[above + i]) + +!Number.isNaN(data[here + i]) +
    +!Number.isNaN(data[below + i]);
  const water = new Float64Array(9), heights = new Float64Array(9);
  let left = wetIn(Math.max(first - 1, 0)), middle = wetIn(first);
  for (let i = first, k = indexOf(inset, inset.x, y); i < first + inset.width; i++, k++) {
    const right = wetIn(Math.min(i + 1, last)), wet = left + middle + right;
    left = middle, middle = right;
    level.data[k] = data[here + i];
    inset.data[k] = wet === 0 ? -1 : 1;
    if (wet === 0 || wet === 9) continue;
    for (let n = 0; n < 9; n++) {
      const column = Math.min(Math.max(i + n % 3 - 1, 0), last), row = n / 3 | 0;
      water[n] = data[rows[row] + column];
      heights[n] = ground.data[groundRows[row] + column];
    }
    inset.data[k] = insetAmong(water, heights);
    if (Number.isNaN(water[4])) level.data[k] = meanOf(water);
  }
}

/** The inset of the centre of 3 × 3 cells, of which some are wet and some dry. */
function insetAmong(water: Float64Array, heights: Float64Array): number {
  const isWet = (n: number) => !Number.isNaN(water[n]), wet = isWet(4);
  // The edge of a hole is no shore.
  const across = (n: number) => isWet(n) !== wet && !Number.isNaN(heights[n]);
  const steps = (n: number) => !across(n) ? Infinity : wet ? reach(4, n) : 1 - reach(n, 4);
  /** How far water goes from a wet cell toward a dry one: to its bank or, with none, halfway. */
  function reach(from: number, to: number): number {
    const depth = water[from] - heights[from], bank = heights[to] - water[from];
    return depth > 0 && bank > 0 ? depth / (depth + bank) : 0.5;
  }
  const x = Math.min(steps(3), steps(5)), y = Math.min(steps(1), steps(7));
  let away = Math.min(1 / Math.sqrt(1 / (x * x) + 1 / (y * y)), 1);
  for (const [corner] of CORNERS) away = Math.min(away, Math.SQRT2 * steps(corner));
  if (wet) {
    const broad = CORNERS.some((cells) => cells.every(isWet));
    return broad ? away : Math.max(away, STREAM);
  }
  const passed = CORNERS.some(([corner, a, b]) => isWet(a) && isWet(b) && !isWet(corner));
  return passed ? Math.max(-away, BESIDE_STREAM) : -away;
}

function meanOf(values: Float64Array): number {
  let sum = 0, count = 0;
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
  }
  return sum / count;
}
