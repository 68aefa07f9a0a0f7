// The crests of ridges and peaks, in the coarse form that `erode` needs.

import type { Crest } from "../../../lib/algorithms/erosion/crests.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";

/** The least length of a stretch, as a share of its flank. */
const STRETCH = 1 / 4;

/** A line, whose widths are those of its flanks, as stretches. A point is one of no length. */
export function crestsAlong(line: Float64Array): Crest[] {
  const crests: Crest[] = [], last = line.length - STRIDE;
  for (let from = 0, to = Math.min(STRIDE, last); to <= last; to += STRIDE) {
    const flank = (line[from + WIDTH] + line[to + WIDTH]) / 2;
    const far = Math.abs(line[to] - line[from]) + Math.abs(line[to + 1] - line[from + 1]);
    if (far < STRETCH * flank && to < last) continue;
    crests.push([line[from], line[from + 1], line[to], line[to + 1], flank]), from = to;
  }
  return crests;
}
