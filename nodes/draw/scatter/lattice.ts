// The lattice that points are drawn in: cells so small that each has room for only one.

import { UsageError } from "../../../lib/core/errors.ts";
import { type Grid, type Pair, type Region, resized } from "../../../lib/core/grid.ts";
import {
  cellRow,
  cellsInRow,
  type CellSizes,
  cellSizesOf,
  cellsWithin,
  spansOf,
} from "../../../lib/core/place/cell_sizes.ts";
import { figure } from "../../../lib/core/text.ts";

/** A lattice over a map, as plain data. Its metres are the grid's, which hold at the map's centre. */
export interface Lattice {
  /** The distance that points keep. */
  readonly distance: number;
  /** The sides of its cells. */
  readonly step: Pair;
  /** The metres from the corner of its cell (0, 0) to the map's top left. */
  readonly origin: Pair;
  /** The most columns and rows that the distance crosses. */
  readonly reach: Pair;
  /** Where the map's scale changes: the true size of samples, and their size in the grid's metres. */
  readonly scale?: { sizes: CellSizes; sample: Pair };
  /** True if the distance must also hold in the grid's metres, as an engine's terrain has those. */
  readonly flatToo: boolean;
}

/** What the spacing is widened by: for rounding in the file, or for the error of a map's scale. */
const [ROUNDED, PROJECTED] = [1.001, 1.01];

/** The scale is measured on this many samples along a side, whatever the map's resolution. */
const SAMPLES = 4096;

/** The time for a point grows with the square of the reach. */
const MAX_REACH = 6;

/** The lattice for a spacing on a map. Refuses a map whose scale changes too much. */
export async function latticeOf(grid: Grid, spacing: number, flatToo: boolean): Promise<Lattice> {
  const distance = spacing * (grid.geo?.crs ? PROJECTED : ROUNDED), side = distance / Math.SQRT2;
  const common = { distance, origin: grid.origin ?? [0, 0], flatToo } as const;
  const sampled = resized(grid, SAMPLES, SAMPLES), sample = sampled.cell;
  const sizes = await cellSizesOf(sampled);
  if (!sizes) return { ...common, step: [side, side], reach: [Math.SQRT2, Math.SQRT2] };

  const spans = spansOf(sizes), within = cellsWithin(sizes, distance);
  const stepOf = (axis: number) => side * sample[axis] / Math.fround(spans[axis][1]);
  const reachOf = (axis: number) => Math.max(within[axis] * sample[axis], distance) / stepOf(axis);
  if (!(Math.max(reachOf(0), reachOf(1)) <= MAX_REACH)) {
    const change = figure(Math.max(reachOf(0), reachOf(1)) / Math.SQRT2, 2);
    throw new UsageError(
      `cells are ${change} times as wide in one part of the map as in another, past the limit ` +
        `of ${figure(MAX_REACH / Math.SQRT2, 2)}; use crop or reproject first`,
    );
  }
  const step: Pair = [stepOf(0), stepOf(1)];
  return { ...common, step, reach: [reachOf(0), reachOf(1)], scale: { sizes, sample } };
}

/**
 * For each cell of a region, what a metre of the grid is on the ground: its length along x, and
 * the parts of its length along y that lie along x and square to it. Nothing on a map of one scale.
 */
export function scalesIn(lattice: Lattice, region: Region): Float32Array | undefined {
  if (!lattice.scale) return undefined;
  const { step, origin, scale: { sizes, sample } } = lattice;
  const sampleAt = (cell: number, axis: number) => {
    const at = Math.floor(((cell + 0.5) * step[axis] - origin[axis]) / sample[axis]);
    return Math.max(0, Math.min(SAMPLES - 1, at));
  };
  const first = sampleAt(region.x, 0);
  const row = cellRow(sampleAt(region.x + region.width - 1, 0) - first + 1);
  const scales = new Float32Array(3 * region.width * region.height);
  for (let j = 0, k = 0; j < region.height; j++) {
    cellsInRow(row, sizes, first, sampleAt(region.y + j, 1));
    for (let i = 0; i < region.width; i++) {
      const n = sampleAt(region.x + i, 0) - first, skew = row.skew[n], down = row.y[n] / sample[1];
      scales[k++] = row.x[n] / sample[0];
      scales[k++] = down * skew;
      scales[k++] = down * Math.sqrt(1 - skew * skew);
    }
  }
  return scales;
}
