// Builds roads into cells: the surface, and the banks that lead from it to the ground.

import {
  boxOf,
  eachSquare,
  type Segments,
  segmentsIn,
} from "../../../lib/algorithms/shapes/segments.ts";
import { type WaterLevel, waterRow } from "../../../lib/algorithms/water_level.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Grid, Pair, Region } from "../../../lib/core/grid.ts";
import { Banks, SQUARE_CELLS } from "./banks.ts";
import { leewayAt } from "./earlier.ts";
import { surfaceAt } from "./surface.ts";

/** All that a kernel needs, as plain data. */
export interface Earthworks {
  readonly segments: Segments;
  /** The roads of earlier steps, which stay as they are. */
  readonly earlier?: Segments;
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

/** Writes the cells of a region that change into `out`, if there is one. */
export function buildRoads(
  out: Field | undefined,
  region: Region,
  ground: Field,
  water: Field | undefined,
  { segments, earlier, table, unit, range: [low, high], level }: Earthworks,
  grid: Grid,
): Moved {
  const wet = new Float32Array(SQUARE_CELLS).fill(NaN), banks = new Banks(table, grid.cell);
  const [cellX, cellY] = grid.cell, from = ground.data, moved = { cut: 0, fill: 0 };
  eachSquare(segments, region, grid, (square, near) => {
    const { x, y, width, height: rows } = square;
    let lowest = Infinity, highest = -Infinity, cut = 0, fill = 0;
    for (let j = 0; j < rows; j++) {
      for (let k = indexOf(ground, x, y + j), end = k + width; k < end; k++) {
        if (from[k] < lowest) lowest = from[k];
        if (from[k] > highest) highest = from[k];
      }
    }
    if (lowest > highest || !banks.lay(near, square, lowest * unit, highest * unit)) return;
    const others = earlier && segmentsIn(earlier, boxOf(square, grid));
    for (let j = 0, k = 0; j < rows; j++) {
      if (level) waterRow(wet, ground, water, level, y + j, square);
      const start = indexOf(ground, x, y + j);
      for (let i = 0; i < width; i++, k++) {
        const before = from[start + i], metres = before * unit;
        if (Number.isNaN(before) || !Number.isNaN(wet[i])) continue;
        const east = (x + i + 0.5) * cellX, south = (y + j + 0.5) * cellY;
        let height = banks.covered[k]
          ? surfaceAt(table, banks.covering, banks.covers, east, south)
          : banks.heightAt(k, metres);
        if (earlier && others && height !== metres) {
          const leeway = leewayAt(earlier, others, east, south);
          if (leeway === 0 || !banks.covered[k]) {
            height = Math.min(metres + leeway, Math.max(metres - leeway, height));
          }
        }
        if (height === metres) continue;
        const after = Math.fround(Math.min(high, Math.max(low, height / unit)));
        if (out) out.data[indexOf(out, x + i, y + j)] = after;
        if (after < before) cut += before - after;
        else fill += after - before;
      }
    }
    moved.cut += cut * unit, moved.fill += fill * unit;
  });
  return moved;
}
