// Drops the points of a line that are too fine to matter at its width. For a fixed tolerance, see
// simplify.ts.

import type { Tools } from "../../core/definition.ts";
import { STRIDE, WIDTH } from "../../core/shapes/feature.ts";
import { distancesAlong } from "../../core/shapes/path.ts";
import { shareAlong } from "./segments.ts";

/** Tolerances, as shares of the width. The coarser ones are for a line that is very crooked. */
const FINEST = 1 / 1024, COARSEST = 1 / 16;

/** The points that a line may keep: these, and as many again for each of its widths along it. */
const POINTS_PER_WIDTH = 24;

/** Lines are cut into runs of this many points first, which bounds the worst case. */
const RUN = 1024;

/**
 * Douglas-Peucker on a path's places, widths and heights. `error` is the farthest that a dropped
 * point lies from the result, as a share of its width.
 */
export async function thinned(
  path: Float64Array,
  breathe: Tools["breathe"],
): Promise<{ line: Float64Array; error: number }> {
  const count = path.length / STRIDE, errors = new Float64Array(count).fill(Infinity);
  const spare = await rank(path, errors, breathe);
  const kept = (tolerance: number) =>
    path.filter((_, at) => errors[Math.floor(at / STRIDE)] > tolerance);
  let tolerance = FINEST, line = kept(tolerance);
  if (line.length > STRIDE * POINTS_PER_WIDTH) {
    const coarse = kept(COARSEST), along = distancesAlong(coarse);
    let widths = 1;
    for (let n = 1; n < along.length; n++) {
      widths += (along[n] - along[n - 1]) / coarse[STRIDE * n + WIDTH];
    }
    while (tolerance < COARSEST && line.length > STRIDE * POINTS_PER_WIDTH * widths) {
      await breathe();
      line = kept(tolerance *= 2);
    }
  }
  return {
    line,
    error: errors.reduce((most, own) => own > most && own <= tolerance ? own : most, spare),
  };
}

/** Gives each point the tolerance at which it is dropped, and returns the greatest one left at 0. */
async function rank(
  path: Float64Array,
  errors: Float64Array,
  breathe: Tools["breathe"],
): Promise<number> {
  const chord = new Float64Array(2 * STRIDE);
  let spare = 0;
  for (let start = 0; start < errors.length - 1; start += RUN) {
    await breathe();
    const spans = [[start, Math.min(start + RUN, errors.length - 1)]];
    for (let span; (span = spans.pop());) {
      const [from, to] = span;
      for (let k = 0; k < STRIDE; k++) {
        chord[k] = path[STRIDE * from + k], chord[STRIDE + k] = path[STRIDE * to + k];
      }
      let worst = 0, farthest = from;
      for (let n = from + 1; n < to; n++) {
        const at = STRIDE * n, share = shareAlong(chord, 0, path[at], path[at + 1]);
        let square = 0;
        for (let k = 0; k < STRIDE; k++) {
          square += (path[at + k] - chord[k] - share * (chord[STRIDE + k] - chord[k])) ** 2 || 0;
        }
        const error = Math.sqrt(square) / path[at + WIDTH];
        if (error > worst) worst = error, farthest = n;
      }
      if (worst <= FINEST) errors.fill(0, from + 1, to), spare = Math.max(spare, worst);
      else {
        errors[farthest] = Math.min(worst, errors[from], errors[to]);
        spans.push([from, farthest], [farthest, to]);
      }
    }
  }
  return spare;
}
