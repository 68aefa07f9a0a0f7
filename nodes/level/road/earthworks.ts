// Builds roads into cells: the surface, and the banks that lead from it to the ground.

import { boxOf, eachSquare, type Segments } from "../../../lib/algorithms/shapes/segments.ts";
import { type WaterLevel, waterRow } from "../../../lib/algorithms/water_level.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Grid, Pair, Region } from "../../../lib/core/grid.ts";
import {
  BANK,
  DX,
  DY,
  HALF,
  INVERSE,
  LENGTH,
  LEVEL,
  RISE,
  SEGMENT,
  SPREAD,
  surfaceAt,
  WIDENING,
  X,
  Y,
} from "./surface.ts";

/** The slopes of a cutting and of an embankment: 45° and 34°. */
export const CUT = 1, FILL = 2 / 3;

/** A road's edge is rounded over about this share of its half width. */
const SHOULDER = 0.2;

/** All that a kernel needs, as plain data. */
export interface Earthworks {
  readonly segments: Segments;
  /** The numbers of each segment, in metres. */
  readonly table: Float64Array;
  /** The metres in one unit of height. */
  readonly unit: number;
  /** Bounds of the result, in that unit. */
  readonly range: Pair;
  readonly level?: WaterLevel;
}

/** The sums of how far cells were lowered and raised, in metres. */
export interface Moved {
  cut: number;
  fill: number;
}

/** The width of the banks beside a road that lies `depth` over or under the ground. */
export function bankWidth(half: number, depth: number): number {
  return 5 * half + 2.5 * depth;
}

/** Writes the cells of a region that change into `out`, if there is one. */
export function buildRoads(
  out: Field | undefined,
  region: Region,
  ground: Field,
  water: Field | undefined,
  { segments, table, unit, range: [low, high], level }: Earthworks,
  grid: Grid,
): Moved {
  const moved = { cut: 0, fill: 0 }, wet = new Float32Array(64).fill(NaN);
  const reach = new Reach(table), [cellX, cellY] = grid.cell;
  eachSquare(segments, region, grid, (square, near) => {
    if (!reach.narrow(near, square, ground, unit, grid)) return;
    for (let j = square.y; j < square.y + square.height; j++) {
      if (level) waterRow(wet, ground, water, level, j, square);
      const start = indexOf(ground, square.x, j);
      for (let i = 0; i < square.width; i++) {
        const before = ground.data[start + i], metres = before * unit;
        if (Number.isNaN(before) || !Number.isNaN(wet[i])) continue;
        const height = reach.heightAt((square.x + i + 0.5) * cellX, (j + 0.5) * cellY, metres);
        if (height === metres) continue;
        const after = Math.fround(Math.min(high, Math.max(low, height / unit)));
        if (out) out.data[indexOf(out, square.x + i, j)] = after;
        if (after < before) moved.cut += (before - after) * unit;
        else moved.fill += (after - before) * unit;
      }
    }
  });
  return moved;
}

/** The segments that can change the cells of one small square. */
class Reach {
  readonly #table: Float64Array;
  /** Those whose surface may cover a cell, and those whose banks may. */
  #covering = new Int32Array(0);
  #banking = new Int32Array(0);
  #covers = 0;
  #banks = 0;
  /** For each candidate, the highest that its embankment and the lowest that its cutting may be. */
  #bounds = new Float64Array(0);

  constructor(table: Float64Array) {
    this.#table = table;
  }

  /** Keeps the segments that matter in a square, and tells if there are any. */
  narrow(
    near: readonly number[],
    square: Region,
    ground: Field,
    unit: number,
    grid: Grid,
  ): boolean {
    if (near.length > this.#covering.length) {
      this.#covering = new Int32Array(2 * near.length);
      this.#banking = new Int32Array(2 * near.length);
      this.#bounds = new Float64Array(4 * near.length);
    }
    let lowest = Infinity, highest = -Infinity;
    for (let j = square.y; j < square.y + square.height; j++) {
      for (let k = indexOf(ground, square.x, j), end = k + square.width; k < end; k++) {
        const height = ground.data[k] * unit;
        if (height < lowest) lowest = height;
        if (height > highest) highest = height;
      }
    }
    const table = this.#table, bounds = this.#bounds, box = boxOf(square, grid);
    this.#covers = this.#banks = 0;
    for (let k = 0; k < near.length; k++) {
      const at = SEGMENT * near[k], x = table[at + X], y = table[at + Y];
      const toX = x + table[at + DX], toY = y + table[at + DY];
      const east = Math.max(0, box[0] - Math.max(x, toX), Math.min(x, toX) - box[2]);
      const south = Math.max(0, box[1] - Math.max(y, toY), Math.min(y, toY) - box[3]);
      const half = table[at + HALF] + Math.max(0, table[at + WIDENING]);
      const gap = 0.999 * Math.sqrt(east * east + south * south) - half;
      if (gap <= 0) this.#covering[this.#covers++] = at;
      const drop = dropAt(gap, half, table[at + BANK] + Math.max(0, table[at + SPREAD]));
      const middle = table[at + LEVEL] + table[at + RISE] / 2;
      const swing = Math.abs(table[at + RISE]) * (0.501 + table[at + HALF] / table[at + LENGTH]);
      const top = middle + swing - FILL * drop, bottom = middle - swing + CUT * drop;
      bounds[2 * k] = top, bounds[2 * k + 1] = bottom;
      if (top > highest) highest = top;
      if (bottom < lowest) lowest = bottom;
    }
    for (let k = 0; k < near.length; k++) {
      if (bounds[2 * k] < lowest && bounds[2 * k + 1] > highest) continue;
      this.#banking[this.#banks++] = SEGMENT * near[k];
    }
    return this.#banks > 0;
  }

  /** A place's new height: a road's, or the ground's held between all embankments and cuttings. */
  heightAt(x: number, y: number, ground: number): number {
    const table = this.#table, banking = this.#banking;
    if (this.#covers > 0) {
      const surface = surfaceAt(table, this.#covering, this.#covers, x, y);
      if (!Number.isNaN(surface)) return surface;
    }
    let floor = -Infinity, ceiling = Infinity, floorGap = 0, ceilingGap = 0;
    for (let k = 0, count = this.#banks; k < count; k++) {
      const at = banking[k], east = x - table[at + X], south = y - table[at + Y];
      const dx = table[at + DX], dy = table[at + DY], rise = table[at + RISE];
      const along = (east * dx + south * dy) * table[at + INVERSE];
      const share = along < 0 ? 0 : along > 1 ? 1 : along;
      const offX = east - share * dx, offY = south - share * dy;
      const distance = Math.sqrt(offX * offX + offY * offY);
      const half = table[at + HALF] + share * table[at + WIDENING], gap = distance - half;
      const drop = dropAt(gap, half, table[at + BANK] + share * table[at + SPREAD]);
      if (drop === Infinity) continue;
      // A segment's slope runs on a little past its ends, or each station would leave a rib.
      const past = table[at + HALF] / table[at + LENGTH];
      const level = table[at + LEVEL] +
        rise * (along < -past ? -past : along > 1 + past ? 1 + past : along);
      const under = level - FILL * drop, over = level + CUT * drop;
      if (under > floor) floor = under, floorGap = gap;
      if (over < ceiling) ceiling = over, ceilingGap = gap;
    }
    if (floor <= ceiling) return ground < floor ? floor : ground > ceiling ? ceiling : ground;
    // Between two roads there may be no room for either bank, so one steeper bank joins their edges.
    return floor + (ceiling - floor) * (floorGap / (floorGap + ceilingGap) || 0);
  }
}

/** How far a bank of slope 1 falls in `gap` metres. It steepens, so that it ends within its width. */
function dropAt(gap: number, half: number, width: number): number {
  if (gap <= 0) return 0;
  if (gap >= width) return Infinity;
  return gap * gap * width * width / ((gap + SHOULDER * half) * (width * width - gap * gap));
}
