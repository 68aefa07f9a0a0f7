// The height of the rivers' surfaces. `water` does not dig, so a river is as deep as its banks hold.

import { type Hollows, runAt } from "../../../lib/algorithms/water/hollows.ts";
import { type Courses, smoothAlong } from "./courses.ts";

/** What a hollow holds. Rivers end in a playa. */
export const DRY = 0, POOL = 1, LAKE = 2, PLAYA = 3;

/** The other water that a stream may lie in: a lake or the sea, or a river that was drawn. */
export const STILL = 1, DRAWN = 2;

/** The least depth of a river, as a share of its width. */
const SHALLOWEST = 1 / 50;

/** The greatest depth of a river of some width, in metres. Wide rivers are not deep in proportion. */
const deepest = (width: number) => Math.min(width / 4, 0.7 * Math.sqrt(width));

/** A river covers a hollow up to this share of its width deep. A deeper one fills as a pool. */
const COVERED = 1 / 20;

/** How fast a river may deepen upstream from a lake or the sea, in metres for each metre. */
const DEEPENING = 0.08;

/** The ground under some courses, and the standing water on it. */
export interface Site {
  readonly beds: Float32Array;
  readonly banks: Float32Array;
  /** The surface of the drawn river that a cell lies in, or NaN. */
  readonly drawn: Float32Array;
  readonly hollows: Hollows;
  /** By hollow. Pools are added. */
  readonly holds: Uint8Array;
  readonly sea: number;
  /** The metres in a height of 1. */
  readonly metres: number;
}

/** For each cell of some courses. */
export interface Profiles {
  /** It never rises downstream, and is never under the bed. */
  readonly surface: Float32Array;
  /** From the surface down to the bed, or to the level of a pool. */
  readonly depth: Float32Array;
  /** What other water the cell lies in, or 0. */
  readonly within: Uint8Array;
}

/** Lays the water on some courses. */
export async function profilesOf(
  courses: Courses,
  { beds, banks, drawn, hollows, holds, sea, metres }: Site,
  breathe: () => Promise<void>,
): Promise<Profiles> {
  const { cells, main, next, widths, x, y } = courses, { length } = cells;
  const filled = new Float32Array(length), within = new Uint8Array(length);
  const depths = new Float64Array(length), owners = new Int32Array(length);
  for (let n = length - 1; n >= 0; n--) {
    filled[n] = next[n] < 0 ? Math.max(beds[n], sea) : Math.max(beds[n], filled[next[n]]);
    const run = runAt(hollows.runs, cells[n]), width = widths[n] / metres;
    const own = owners[n] = run < 0 ? 0 : hollows.owners[run];
    within[n] = beds[n] <= sea || holds[own] === LAKE ? STILL : drawn[n] >= filled[n] ? DRAWN : 0;
    const isDeep = filled[n] - hollows.floor[own] > COVERED * width;
    if (own && holds[own] === DRY && !within[n] && isDeep) holds[own] = POOL;
    const held = Math.min(banks[2 * n], banks[2 * n + 1]) - filled[n] || 0;
    depths[n] = Math.min(Math.max(held, SHALLOWEST * width), deepest(widths[n]) / metres);
    if (n % 2 ** 16 === 0) await breathe();
  }
  for (let round = 0; round < 4; round++) smoothAlong(courses, depths), await breathe();
  const surface = filled.map((level, n) =>
    within[n] === STILL ? level : within[n] === DRAWN ? drawn[n] : level + depths[n]
  );
  for (let n = length - 1; n >= 0; n--) {
    if (next[n] < 0 || within[n]) continue;
    const most = filled[n] + deepest(widths[n]) / metres;
    surface[n] = Math.min(Math.max(surface[n], surface[next[n]]), most);
  }
  // A river stays under its own water upstream, and under every lake that feeds it.
  const ceiling = new Float32Array(length).fill(Infinity);
  for (let n = 0; n < length; n++) {
    const to = next[n];
    if (within[n] === STILL) ceiling[n] = surface[n];
    else if (!within[n]) {
      surface[n] = Math.min(surface[n], ceiling[n], main[n] < 0 ? Infinity : surface[main[n]]);
    }
    if (to >= 0) ceiling[to] = Math.min(ceiling[to], ceiling[n]);
  }
  for (let n = length - 1; n >= 0; n--) {
    const to = next[n];
    if (to < 0 || within[n]) continue;
    const dx = x[to] - x[n], dy = y[to] - y[n];
    const rise = filled[n] - filled[to] + DEEPENING * Math.sqrt(dx * dx + dy * dy) / metres;
    // A river backs up into a stream that joins it.
    surface[n] = Math.max(filled[n], surface[to], Math.min(surface[n], surface[to] + rise));
  }
  const depth = surface.map((top, n) => top - (holds[owners[n]] === DRY ? beds[n] : filled[n]));
  return { surface, depth, within };
}
