// The limits that a route is sought at, in turn, until the one that is found can be built.

import type { Rules } from "./limits.ts";

/** The first search uses this share of the grade. The rest is for what its lattice misses. */
const FIRST_SHARE = 0.9;

/** Later searches use this many grades of one fixed series, each this share of the one before. */
const RUNGS = 4, RATIO = 0.82;

/**
 * The series is the same for every limit, so an easier one mostly tries the routes of a harder one.
 * At half the depth, a route's turns on a steep slope have less to wall off from each other.
 */
export function triesOf({ grade, depth }: Rules): Pick<Rules, "grade" | "depth">[] {
  const tries = [{ grade: FIRST_SHARE * grade, depth }];
  for (let rung = 10; tries.length <= 2 * RUNGS; rung *= RATIO) {
    if (rung < tries[0].grade) {
      tries.push({ grade: rung, depth: depth / 2 }, { grade: rung, depth });
    }
  }
  return tries;
}
