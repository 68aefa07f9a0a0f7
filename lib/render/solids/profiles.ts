// The shapes of slabs and bars, which meshes and perspective pictures share.

import type { Pair } from "../../core/grid.ts";
import { MAX_POINTS } from "../art/layers.ts";
import type { Solids } from "./options.ts";

/** The top of one solid, from west to east. Each point is a share of the map's width, and a height. */
export type Profile = Pair[];

/** The error that is allowed by default, as a share of the relief. */
export const ERROR_SHARE = 1 / 500;

/** The height of the lowest solid, and the margin of a plate, as shares of the longer side. */
export const FOOTING = 0.015;

/** The most heights to sample along a layer. */
export function pointsOf({ style, bars }: Solids): number {
  return style === "bars" ? bars : MAX_POINTS;
}

/** The solids of a layer. A slab lies within `maxError` of every height. */
export function profilesOf(heights: Float32Array, solids: Solids, maxError: number): Profile[] {
  const { style, gap } = solids;
  return style === "slabs" ? slabProfiles(heights, maxError) : barProfiles(heights, gap);
}

/** Where the solids of row `n` start and end, in rows from the north. */
export function rowEdges(n: number, gap: number): Pair {
  return [n + gap / 2, n + 1 - gap / 2];
}

/** The place of row `n` on the ramp of layers, which runs from the south to the north. */
export function rowTone(n: number, count: number): number {
  return 1 - (n + 0.5) / count;
}

/** A box for each height. `gap` is the share of a step that is left empty. */
function barProfiles(heights: Float32Array, gap: number): Profile[] {
  return [...heights].flatMap((height, i): Profile[] =>
    Number.isNaN(height) ? [] : [[
      [(i + gap / 2) / heights.length, height],
      [(i + 1 - gap / 2) / heights.length, height],
    ]]
  );
}

/** A slab for each run of heights between holes, within `maxError` of every one. */
function slabProfiles(heights: Float32Array, maxError: number): Profile[] {
  const profiles: Profile[] = [];
  let run: Profile = [];
  heights.forEach((height, i) => {
    if (Number.isNaN(height)) return;
    if (run.length === 0) run.push([i / heights.length, height]);
    run.push([(i + 0.5) / heights.length, height]);
    if (!Number.isNaN(heights[i + 1] ?? NaN)) return;
    run.push([(i + 1) / heights.length, height]);
    profiles.push([run[0], ...keptAfter(run, 0, run.length - 1, maxError)]);
    run = [];
  });
  return profiles;
}

/** Douglas and Peucker's simplification, with errors measured straight up. */
function keptAfter(points: Profile, first: number, last: number, maxError: number): Profile {
  const [x0, y0] = points[first], [x1, y1] = points[last];
  let worst = first, most = maxError;
  for (let k = first + 1; k < last; k++) {
    const error = Math.abs(y0 + (y1 - y0) * (points[k][0] - x0) / (x1 - x0) - points[k][1]);
    if (error > most) [worst, most] = [k, error];
  }
  if (worst === first) return [points[last]];
  return keptAfter(points, first, worst, maxError).concat(keptAfter(points, worst, last, maxError));
}
