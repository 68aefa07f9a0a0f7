// The hollows that a user's shapes point at.

import { type Grid, wholeOf } from "../../core/grid.ts";
import type { Feature } from "../../core/shapes/feature.ts";
import { firstFrom } from "../search.ts";
import { indexPolygons, insideOf } from "../shapes/coverage.ts";
import { OUTLET } from "./descent.ts";
import type { Hollows } from "./hollows.ts";

/** A shape marks the hollows that cover this share of as much of it as the largest does. */
const LEAST_SHARE = 0.1;

/** The hollows under a point or a polygon. With `seaDrains`, none if it also holds some sea. */
export function markedBy(
  feature: Feature,
  hollows: Hollows,
  grid: Grid,
  seaDrains: boolean,
): number[] {
  const { runs: { starts, ends }, owners, flow: { ways } } = hollows, { width, height } = grid;
  const covered = new Map<number, number>();
  let holdsSea = false;
  const visit = (y: number, start: number, end: number) => {
    const first = y * width + start, last = y * width + end;
    for (let run = firstFrom(ends, first + 1); starts[run] < last; run++) {
      const cells = Math.min(ends[run], last) - Math.max(starts[run], first);
      covered.set(owners[run], (covered.get(owners[run]) ?? 0) + cells);
    }
    holdsSea ||= seaDrains && ways.subarray(first, last).includes(OUTLET << 4 | OUTLET);
  };
  const [x, y] = [0, 1].map((axis) => Math.floor(feature.paths[0][axis] / grid.cell[axis]));
  if (feature.kind === "polygon") insideOf(indexPolygons([feature]), wholeOf(grid), grid, visit);
  else if (x >= 0 && y >= 0 && x < width && y < height) visit(y, x, x + 1);
  const most = [...covered.values()].reduce((a, b) => Math.max(a, b), 0);
  return holdsSea ? [] : [...covered.keys()].filter((n) => covered.get(n)! >= LEAST_SHARE * most);
}
