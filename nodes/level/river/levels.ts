// A river's long profile: the heights of its banks, its water and its bed.

import { ease } from "../../../lib/algorithms/ease.ts";
import { runningLowest } from "./course.ts";

/** The share of a channel's depth that its water fills. */
const FULL = 0.8;

/** The share that it fills at a lake's sill. */
const AT_SILL = 0.1;

/** A hollow is a lake if the river runs this many widths over ground this many depths below its rim. */
const LAKE = { length: 3, depth: 2 };

/** The widths over which steps in the ground are evened out, and a channel deepens below a sill. */
const EVENING = 12, DEEPENING = 3;

/** How much steeper than before a river runs down to a lower one that it meets. */
const DESCENT = 0.08;

/** What is known of a river's stations, in metres. */
export interface Stations {
  along: Float64Array;
  widths: Float64Array;
  depths: Float64Array;
  /** The lowest ground under the channel, or NaN. */
  ground: Float64Array;
  /** The height at which water would spill from there, or NaN. */
  spills: Float64Array;
}

/** Heights in metres for each station. None of the three rises, but for the bed in standing water. */
export interface Levels {
  banks: Float64Array;
  water: Float64Array;
  bed: Float64Array;
  /** 1 in a lake or the sea. */
  standing: Uint8Array;
}

/** The highest that the banks can be without rising: at the ground, or at a lake's rim, or the sea. */
export function banksOf(stations: Stations, sea: number): Float64Array {
  const { along, widths, depths, ground, spills } = stations, tops = ground.slice();
  const floods = (n: number, times: number) => spills[n] - ground[n] > times * depths[n];
  for (let start = 0, end = 0; start < tops.length; start = ++end) {
    let deep = 0;
    for (; floods(end, 0) && spills[end] === spills[start]; end++) {
      if (end > 0 && floods(end, LAKE.depth)) deep += (along[end] - along[end - 1]) / widths[end];
    }
    if (deep >= LAKE.length) {
      // On the shore, part of the channel already lies in the lake.
      let from = start, to = end;
      while (from > 0 && along[start] - along[from] < 2 * widths[start]) from--;
      while (to < tops.length && along[to] - along[end - 1] < 2 * widths[start]) to++;
      for (let n = from; n < to; n++) {
        if (spills[n] >= spills[start]) tops[n] = Math.max(tops[n], spills[start]);
      }
    }
    if (end > start) end--;
  }
  const lowest = runningLowest(tops.map((top) => Math.max(top, sea))), banks = lowest.slice();
  // The mean of what lies just downstream is never above the ground. It evens out steps, and sinks
  // a steep river into a valley. It starts short at a source, and at a lake, which it would drain.
  for (let n = 0, end = 0, sum = 0, start = 0; n < banks.length; sum -= lowest[n++]) {
    if (ground[n] < lowest[n]) start = along[n];
    const ahead = Math.min(EVENING * widths[n], 0.7 * (along[n] - start));
    while (end <= n || along[end] - along[n] < ahead) sum += lowest[end++];
    while (end > n + 1 && along[end - 1] - along[n] >= ahead) sum -= lowest[--end];
    banks[n] = Math.min(lowest[n], sum / (end - n));
  }
  return runningLowest(banks.map((bank, n) => Math.max(bank, sea + (1 - FULL) * depths[n])));
}

/** Sets a channel into its banks. A lake stands at the height of the bed where the river leaves it. */
export function levelsOf(stations: Stations, banks: Float64Array, sea: number): Levels {
  const { along, widths, depths, ground } = stations, count = banks.length;
  const standing = new Uint8Array(count), water = new Float64Array(count), bed = water.slice();
  let lake = -Infinity, level = Infinity;
  for (let n = 0; n < count; n++) {
    const full = banks[n] - depths[n], inSea = ground[n] <= sea;
    const inLake = !inSea && ground[n] < full;
    if (inLake) lake = along[n];
    const filled = AT_SILL +
      (FULL - AT_SILL) * ease((along[n] - lake) / widths[n] / DEEPENING - 0.4);
    level = Math.max(sea, Math.min(level, full + filled * depths[n]));
    standing[n] = Number(inLake || inSea), water[n] = level, bed[n] = level - filled * depths[n];
    if (n > 0 && !standing[n - 1]) bed[n] = Math.min(bed[n], bed[n - 1]);
  }
  for (let n = count - 2; n >= 0; n--) {
    if (standing[n] && standing[n + 1] && ground[n] < water[n + 1]) {
      water[n] = water[n + 1], bed[n] = bed[n + 1];
    }
  }
  return { banks, water, bed, standing };
}

/** Lowers banks to at most `limits`, with a ramp upstream of each. It tells if any was lowered. */
export function lowerTo(banks: Float64Array, limits: Float64Array, along: Float64Array): boolean {
  let lowered = false;
  for (let n = banks.length - 1, drop = 0; n >= 0; n--) {
    drop = Math.max(
      0,
      banks[n] - limits[n],
      drop - DESCENT * ((along[n + 1] ?? 0) - along[n]) * Number(drop > 0),
    );
    banks[n] -= drop, lowered ||= drop > 1e-6;
  }
  banks.set(runningLowest(banks));
  return lowered;
}
