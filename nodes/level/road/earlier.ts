// The roads of earlier steps, which a new road meets at their height and leaves as they are.

import {
  distanceTo,
  indexSegments,
  type Segments,
  segmentsIn,
  shareAlong,
  valueAlong,
} from "../../../lib/algorithms/shapes/segments.ts";
import { STATIONS_AT_ONCE, surveyPath } from "../../../lib/algorithms/shapes/stations.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { HEIGHT, LINES, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { eachCellOn, type Site, type Stations } from "./stations.ts";

/** A stretch is a bridge, or is gone, if the ground is this many half widths from its height. */
const MOVED = 0.25;

/** The half widths beyond its edge within which a road limits the banks of a new one. */
const VERGE = 4;

/** Where new roads meet earlier ones. Heights are in metres. */
export interface Meetings {
  /** For each station: the height of the earlier road that it touches, or NaN. */
  readonly heights: Float64Array;
  /** The cells of earlier roads that the new centre lines run over, by row · width + column. */
  readonly cells: ReadonlyMap<number, number>;
}

/** The stretches that still lie on the ground, with their half widths and their heights now. */
export async function earlierRoads(
  { input, unit }: Site,
  leastHalf: number,
  breathe: Tools["breathe"],
): Promise<Segments | undefined> {
  const lines = input.history(LINES).flatMap((made) => made ?? [])
    .filter(({ kind }) => kind === "road");
  const points = new Float64Array(lines.reduce((sum, { path }) => sum + path.length, 0));
  let at = 0;
  for (const { path } of lines) points.set(path, at), at += path.length;
  const ground = await surveyPath(points, input, breathe), stretches: Float64Array[] = [];
  at = 0;
  for (const { path } of lines) {
    let start = at;
    const finish = () => at - start > STRIDE && stretches.push(points.subarray(start, at));
    for (const end = at + path.length; at < end; at += STRIDE) {
      const half = Math.max(leastHalf, points[at + WIDTH] / 2), now = unit * ground[at / STRIDE];
      if (!(Math.abs(now - points[at + HEIGHT]) <= MOVED * half)) finish(), start = at + STRIDE;
      points[at + WIDTH] = half, points[at + HEIGHT] = now;
    }
    finish();
  }
  return stretches.length > 0 ? indexSegments(stretches, (half) => (1 + VERGE) * half) : undefined;
}

/** How far a place lies beyond the edge of segment n. It is negative on the surface. */
function gapTo(points: Float64Array, n: number, x: number, y: number): number {
  return distanceTo(points, n, x, y) - valueAlong(points, n, WIDTH, shareAlong(points, n, x, y));
}

/** The metres by which a bank may move a place: 0 on an earlier road, and any past its verge. */
export function leewayAt({ points }: Segments, near: Int32Array, x: number, y: number): number {
  let leeway = Infinity;
  for (const n of near) {
    const gap = gapTo(points, n, x, y), verge = VERGE * points[STRIDE * n + WIDTH];
    if (gap < verge) leeway = Math.min(leeway, Math.max(0, gap) * verge / (verge - gap));
  }
  return leeway;
}

export async function meetingsOf(
  earlier: Segments | undefined,
  { points, halves, lengths }: Stations,
  { input, unit }: Site,
  breathe: Tools["breathe"],
): Promise<Meetings> {
  const heights = new Float64Array(halves.length).fill(NaN), cells = new Map<number, number>();
  if (!earlier) return { heights, cells };
  const { grid } = input, places: number[] = [];
  for (let n = 0; n < halves.length; n++) {
    if (n % (STATIONS_AT_ONCE / 16) === 0) await breathe();
    const x = points[STRIDE * n], y = points[STRIDE * n + 1], far = lengths[n] + 2 * halves[n];
    const near = segmentsIn(earlier, [x - far, y - far, x + far, y + far]);
    // Stations are up to a width apart, and both ends of a segment that touches must be held.
    let nearest = 2 * halves[n];
    for (const m of near) {
      const gap = gapTo(earlier.points, m, x, y), share = shareAlong(earlier.points, m, x, y);
      if (gap < nearest) nearest = gap, heights[n] = valueAlong(earlier.points, m, HEIGHT, share);
    }
    if (near.length === 0 || lengths[n] === 0) continue;
    eachCellOn(points, n, grid, (i, j) => {
      for (let corner = 0; corner < 4; corner++) {
        const column = Math.min(grid.width - 1, Math.max(0, i + (corner & 1)));
        const row = Math.min(grid.height - 1, Math.max(0, j + (corner >> 1)));
        const east = (column + 0.5) * grid.cell[0], south = (row + 0.5) * grid.cell[1];
        const cell = row * grid.width + column;
        if (cells.has(cell) || leewayAt(earlier, near, east, south) > 0) continue;
        cells.set(cell, NaN), places.push(east, south, 0, 0);
      }
    });
  }
  const ground = await surveyPath(Float64Array.from(places), input, breathe);
  [...cells.keys()].forEach((cell, k) => cells.set(cell, unit * ground[k]));
  return { heights, cells };
}
