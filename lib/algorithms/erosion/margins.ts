// How large a block is, and how much of the ground around it is eroded with it.

import { between, type Grid, grow, intersection, type Region } from "../../core/grid.ts";
import { COARSE, planeOf, regionUnder } from "./layers.ts";
import type { LevelInputs } from "./patch.ts";
import type { Erosion } from "./settings.ts";

/** The points around a block that are eroded with it. The coarsest level has no rivers to stop at. */
export const MARGIN = 24;
const FIRST_MARGIN = 48;

/** The same where nothing slides, on a level that only adds detail. */
const NARROW_MARGIN = 12;

/** Ground may come to slide if it has this share of the steepest slope. */
const STEEP = 0.7;

/** The share of a narrow margin's ground that may be so steep. */
const MOST_STEEP = 0.02;

/** A level with more points than this from one valley to the next has a depth of over 3.5. */
const DETAIL_POINTS = 46;

/** A game asks for small chunks, so the blocks of an endless world are smaller. */
export function blockSide({ endless }: Grid): number {
  return endless ? 128 : 256;
}

/** The bytes that a thread erodes a block in. A point takes 145 to 185, with what it is handed. */
export function scratchOf(grid: Grid): number {
  return 220 * (blockSide(grid) + 2 * MARGIN) ** 2;
}

/** Whether a level leaves the large valleys as they are, so that a point's effect stays near it. */
export function isDetail({ cell: [x, y] }: Grid, { amount, spacing }: Erosion): boolean {
  return amount > 0 && spacing > DETAIL_POINTS * Math.sqrt(x * y);
}

/** A region of blocks, with the widest margin that they may have. */
export function withMargin(region: Region, grid: Grid, isFirst: boolean): Region {
  const margin = isFirst ? FIRST_MARGIN : MARGIN;
  return grow(region, [margin, margin], grid);
}

/** A block with the margin that each of its sides needs. */
export function withOwnMargin(block: Region, inputs: LevelInputs): Region {
  const { grid, erosion, coarser } = inputs, widest = withMargin(block, grid, !coarser);
  if (!coarser || !isDetail(grid, erosion)) return widest;
  const { x, y, width, height } = block, right = x + width, bottom = y + height;
  const [west, north, east, south] = [
    between(x - MARGIN, y, x + 1, bottom),
    between(x, y - MARGIN, right, y + 1),
    between(right - 1, y, right + MARGIN, bottom),
    between(x, bottom - 1, right, bottom + MARGIN),
  ].map((side) => {
    const under = regionUnder(intersection(side, widest), grid, coarser.grid, 0);
    return steepShare(under, coarser, erosion) > MOST_STEEP ? MARGIN : NARROW_MARGIN;
  });
  return intersection(widest, between(x - west, y - north, right + east, bottom + south));
}

/** The share of a region of an eroded level that is steep enough to slide on the next. */
export function steepShare(
  { x, y, width, height }: Region,
  { grid: { cell }, layers }: NonNullable<LevelInputs["coarser"]>,
  { steepest }: Erosion,
): number {
  const slope = STEEP * steepest;
  const input = planeOf(layers, COARSE.input).data, change = planeOf(layers, COARSE.change).data;
  let count = 0;
  for (let j = 0; j < height - 1; j++) {
    const row = (y + j - layers.y) * layers.width + x - layers.x;
    for (let k = row; k < row + width - 1; k++) {
      const own = input[k] + change[k], below = k + layers.width;
      const east = (input[k + 1] + change[k + 1] - own) / cell[0];
      const south = (input[below] + change[below] - own) / cell[1];
      count += +(east * east + south * south > slope * slope);
    }
  }
  return count / (width * height);
}
