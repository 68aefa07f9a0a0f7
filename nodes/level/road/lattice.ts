// The ground that a route is sought on. It is the same at every resolution.

import { ownGridOf } from "../../../lib/algorithms/erosion/sampling.ts";
import type { Box } from "../../../lib/algorithms/shapes/segments.ts";
import { waterRow } from "../../../lib/algorithms/water_level.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { rowOf } from "../../../lib/core/field.ts";
import {
  between,
  type Grid,
  intersection,
  type Pair,
  type Region,
  resized,
  wholeOf,
} from "../../../lib/core/grid.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";
import { CLEARANCE } from "./limits.ts";
import type { Site } from "./stations.ts";

/** The most points along a side. */
const SIDE = 1024;

/** Water is looked for in every cell, if there are no more than this. */
const MOST_CELLS = 2 ** 26;

/** The toll over water, and where a road would crowd another or the map's edge. */
export const WATER_TOLL = 25, CROWDING_TOLL = 4;

/** The longest bridge, in road widths. */
export const BRIDGE = 20;

/** Points over a part of the map, row by row. */
export interface Lattice {
  readonly width: number;
  readonly height: number;
  /** Where the first point lies, and the metres between points. */
  readonly origin: Pair;
  readonly spacing: Pair;
  /** In metres. Over water it is a bridge's height, and NaN where no road can go. */
  readonly heights: Float32Array;
  /** What a metre costs more, over water or beside another road, where one on a plain costs 1. */
  readonly tolls: Uint8Array;
  /** Whether it has any water. */
  readonly wet: boolean;
  /** Whether it is the whole map. */
  readonly whole: boolean;
}

/** Reads the ground in a box, with points about a road's width apart if the box is small enough. */
export async function latticeOf(
  box: Box,
  roadWidth: number,
  ends: readonly Pair[],
  site: Site,
  breathe: Tools["breathe"],
): Promise<Lattice> {
  const own = ownGridOf(site.input), extent = [own.width * own.cell[0], own.height * own.cell[1]];
  const longest = Math.max(
    Math.min(box[2] - box[0], extent[0]),
    Math.min(box[3] - box[1], extent[1]),
  );
  let apart = 2 / 3 * roadWidth;
  while (apart * SIDE < longest * 0.999) apart *= 2;
  // Rounded first, since the extent differs in its last digits between resolutions.
  const [columns, rows] = extent.map((metres) =>
    Math.max(2, Math.ceil(Number((metres / apart).toPrecision(9))))
  );
  const grid = resized(site.input.grid, columns, rows), region = regionIn(box, grid);
  const { width, height } = region, heights = new Float32Array(width * height);
  for await (const { rows, field } of (await site.input.on(grid)).strips({ area: region })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      heights.set(rowOf(field, y, region), (y - region.y) * width);
    }
  }
  for (let k = 0; k < heights.length; k++) heights[k] *= site.unit;
  const lattice = {
    width,
    height,
    origin: [(region.x + 0.5) * grid.cell[0], (region.y + 0.5) * grid.cell[1]] as Pair,
    spacing: grid.cell,
    heights,
    tolls: new Uint8Array(heights.length),
    wet: false,
    whole: width === columns && height === rows,
  };
  if (site.level) {
    await markWater(lattice, box, grid, site, breathe);
    closeOpenWater(lattice, BRIDGE / 2 * roadWidth);
  } else markLevelSea(lattice, ends);
  return { ...lattice, wet: lattice.tolls.includes(WATER_TOLL) };
}

function regionIn([left, top, right, bottom]: Box, grid: Grid): Region {
  const [x, y] = grid.cell;
  return intersection(
    between(
      Math.floor(left / x) - 1,
      Math.floor(top / y) - 1,
      Math.ceil(right / x) + 1,
      Math.ceil(bottom / y) + 1,
    ),
    wholeOf(grid),
  );
}

/** The point nearest to a place. */
export function pointAt({ width, height, origin, spacing }: Lattice, x: number, y: number): number {
  const i = Math.min(width - 1, Math.max(0, Math.round((x - origin[0]) / spacing[0])));
  return i + width * Math.min(height - 1, Math.max(0, Math.round((y - origin[1]) / spacing[1])));
}

/** Reads the cells themselves if it can, since a brook may vanish from a coarser grid. */
async function markWater(
  lattice: Lattice,
  box: Box,
  coarse: Grid,
  { input, water, level, unit }: Site,
  breathe: Tools["breathe"],
): Promise<void> {
  const fine = regionIn(box, input.grid), { heights, tolls } = lattice;
  if (fine.width * fine.height > MOST_CELLS || input.grid.cell[0] > coarse.cell[0]) {
    input = await input.on(coarse), water = await water?.on(coarse);
  }
  const area = regionIn(box, input.grid), [cellX, cellY] = input.grid.cell;
  const levels = new Float32Array(area.width);
  for await (const { rows, field, others } of input.strips({ area, beside: water && [water] })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      waterRow(levels, field, others[0], level!, y, area);
      for (let i = 0; i < levels.length; i++) {
        if (Number.isNaN(levels[i])) continue;
        const k = pointAt(lattice, (area.x + i + 0.5) * cellX, (y + 0.5) * cellY);
        tolls[k] = WATER_TOLL, heights[k] = Math.max(heights[k], levels[i] * unit + CLEARANCE);
      }
      await breathe();
    }
  }
}

/** Closes the water that is farther than `reach` from any shore. */
function closeOpenWater(
  { width, heights, tolls: wet, spacing: [x, y] }: Lattice,
  reach: number,
): void {
  const far = new Float32Array(wet.length), last = wet.length - 1;
  for (let k = 0; k <= last; k++) {
    if (!wet[k]) continue;
    far[k] = Math.min(
      k % width ? far[k - 1] + x : Infinity,
      k >= width ? far[k - width] + y : Infinity,
    );
  }
  for (let k = last; k >= 0; k--) {
    if (!wet[k]) continue;
    if ((k + 1) % width) far[k] = Math.min(far[k], far[k + 1] + x);
    if (k + width <= last) far[k] = Math.min(far[k], far[k + width] + y);
    if (far[k] > Math.max(reach, x, y)) heights[k] = NaN;
  }
}

/**
 * As in `erode`, level ground at the lowest height is taken for a sea if it covers 1%. It is only a
 * guess, so it stays open, and it is a plain if the road starts or ends on it.
 */
function markLevelSea(lattice: Lattice, ends: readonly Pair[]): void {
  const { heights, tolls } = lattice;
  let lowest = Infinity, count = 0;
  for (let k = 0; k < heights.length; k++) if (heights[k] < lowest) lowest = heights[k];
  // Resampling rounds.
  const top = lowest + 1e-6 * Math.abs(lowest);
  for (let k = 0; k < heights.length; k++) if (heights[k] <= top) tolls[k] = WATER_TOLL, count++;
  if (count < 0.01 * tolls.length || ends.some((end) => tolls[pointAt(lattice, ...end)])) {
    tolls.fill(0);
  }
}

/** Puts a toll on the ground within `room` of the lattice's edge, or of a point of some paths. */
export function markCrowding(
  lattice: Lattice,
  paths: readonly ArrayLike<number>[],
  room: number,
): void {
  const { width, height, origin, spacing, tolls } = lattice;
  const mark = (left: number, top: number, right: number, bottom: number) => {
    for (let j = Math.max(0, Math.ceil(top)); j <= Math.min(height - 1, bottom); j++) {
      for (let i = Math.max(0, Math.ceil(left)); i <= Math.min(width - 1, right); i++) {
        tolls[j * width + i] ||= CROWDING_TOLL;
      }
    }
  };
  const [x, y] = [room / spacing[0], room / spacing[1]];
  mark(0, 0, x, height), mark(width - 1 - x, 0, width, height);
  mark(0, 0, width, y), mark(0, height - 1 - y, width, height);
  for (const path of paths) {
    for (let at = 0; at < path.length; at += STRIDE) {
      const i = (path[at] - origin[0]) / spacing[0], j = (path[at + 1] - origin[1]) / spacing[1];
      mark(i - x, j - y, i + x, j + y);
    }
  }
}
