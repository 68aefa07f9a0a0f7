// The coarse stage of a search: about what it costs to reach the goal from anywhere.

import { LowestFirst } from "../../../lib/algorithms/lowest_first.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { type Lattice, pointAt } from "./lattice.ts";
import { norm } from "./stations.ts";

/** What a metre costs more on a side slope of 1, where a metre on a plain costs 1. */
export const SLOPE_COST = 2.5;

/** What hairpins add to each metre by which a climb is drawn out. */
const HAIRPIN_COST = 0.5;

/** The most points along a side. */
const SIDE = 300;

/** Moves to the 16 nearest points in different directions. */
const MOVES = [[1, 0], [2, 1], [1, 1], [1, 2]]
  .flatMap(([i, j]) => [[i, j], [-j, i], [-i, -j], [j, -i]]);

/** A lattice whose heights are costs. They are infinite where the goal cannot be reached. */
export type Guide = Lattice;

/**
 * Dijkstra's algorithm, with no heading. A move that is too steep costs the length of the zigzag
 * that would climb it, so the lattice can be too coarse for hairpins.
 */
export async function guideOf(
  fine: Lattice,
  goal: Pair,
  grade: number,
  breathe: Tools["breathe"],
): Promise<Guide> {
  const { coarse, rates } = coarsened(fine), { width, height, heights, spacing } = coarse;
  const costs = new Float32Array(heights.length).fill(Infinity),
    done = new Uint8Array(costs.length);
  const moves = Int32Array.from(MOVES.flat());
  const runs = Float64Array.from(MOVES, ([i, j]) => norm(i * spacing[0], j * spacing[1]));
  const queue = new LowestFirst(4 * width), last = pointAt(coarse, ...goal);
  costs[last] = 0, queue.add(last, 0);
  const spread = (k: number) => {
    const x = k % width, y = (k - x) / width;
    for (let move = 0; move < runs.length; move++) {
      const i = moves[2 * move], j = moves[2 * move + 1], to = k + j * width + i;
      if (x + i < 0 || x + i >= width || y + j < 0 || y + j >= height || done[to]) continue;
      // A knight's move passes between two points.
      const a = k + (j >> 1) * width + (i >> 1), b = to + k - a, run = runs[move];
      const rate = i & j & 1
        ? (rates[k] + rates[to]) / 2
        : (rates[k] + rates[to] + rates[a] + rates[b]) / 4;
      const more = Math.max(0, Math.abs(heights[to] - heights[k]) / grade - run);
      const cost = Math.fround(costs[k] + rate * run + more * (Math.min(rate, 4) + HAIRPIN_COST));
      if (cost < costs[to]) costs[to] = cost, queue.add(to, cost);
    }
  };
  for (let turn = 0; queue.size > 0; turn++) {
    if (turn % 16384 === 0) await breathe();
    const k = queue.take();
    if (!done[k]) done[k] = 1, spread(k);
  }
  return { ...coarse, heights: costs };
}

/** Means of blocks of points, with the cost of a metre in each. A block is open if any point is. */
function coarsened(fine: Lattice): { coarse: Lattice; rates: Float32Array } {
  const step = Math.max(2, Math.ceil(Math.max(fine.width, fine.height) / SIDE));
  const width = Math.ceil(fine.width / step), height = Math.ceil(fine.height / step);
  const heights = new Float32Array(width * height), rates = new Float32Array(heights.length);
  const counts = new Int32Array(heights.length),
    from = fine.heights,
    [apartX, apartY] = fine.spacing;
  for (let y = 0, k = 0; y < fine.height; y++) {
    for (let x = 0, row = Math.floor(y / step) * width; x < fine.width; x++, k++) {
      if (Number.isNaN(from[k])) continue;
      const east = (from[x > 0 ? k - 1 : k] - from[k]) / apartX || 0;
      const south = (from[y > 0 ? k - fine.width : k] - from[k]) / apartY || 0;
      const block = row + Math.floor(x / step);
      rates[block] += 1 + SLOPE_COST * Math.min(4, east * east + south * south) +
        fine.tolls[k];
      heights[block] += from[k], counts[block]++;
    }
  }
  for (let k = 0; k < counts.length; k++) heights[k] /= counts[k], rates[k] /= counts[k];
  const origin: Pair = [
    fine.origin[0] + (step - 1) / 2 * apartX,
    fine.origin[1] + (step - 1) / 2 * apartY,
  ];
  const spacing: Pair = [step * apartX, step * apartY];
  return { coarse: { ...fine, width, height, origin, spacing, heights }, rates };
}

/** The cost from a place, between those of the four nearest points that have one. */
export function costFrom(
  { width, height, origin, spacing, heights }: Guide,
  x: number,
  y: number,
): number {
  const u = Math.min(width - 1, Math.max(0, (x - origin[0]) / spacing[0])), i = u | 0, s = u - i;
  const v = Math.min(height - 1, Math.max(0, (y - origin[1]) / spacing[1])), j = v | 0, t = v - j;
  const k = j * width + i, east = s > 0 ? 1 : 0, south = t > 0 ? width : 0;
  let a = heights[k], b = heights[k + east], c = heights[k + south], d = heights[k + east + south];
  if (a + b + c + d === Infinity) {
    const most = Math.min(a, b, c, d) + 4 * (spacing[0] + spacing[1]);
    if (most === Infinity) return most;
    a = Math.min(a, most), b = Math.min(b, most), c = Math.min(c, most), d = Math.min(d, most);
  }
  return (a + s * (b - a)) * (1 - t) + (c + s * (d - c)) * t;
}
