// A river as a list of stations, and the plain operations on such lists.

import { STRIDE } from "../../../lib/core/shapes/feature.ts";

/** One river, from source to mouth. Lengths and heights are in metres. */
export interface Course {
  label: string;
  name?: string;
  /** x, y and the channel's width for each station. The fourth number is not used. */
  path: Float64Array;
  /** The metres between two stations before it meanders. */
  spacing: number;
  /** The ground under each station before it meanders, or NaN. */
  ground: Float64Array;
  /** If it was drawn from its mouth, what tells that end as the mouth, such as "lower". */
  reversed?: string;
  /** Where its widths come from: its points, its feature, or the option and its network. */
  widths: "points" | "feature" | "network";
  /** The width at which it has the full depth: its greatest, or that at its network's mouth. */
  mouthWidth: number;
  /** The station of another river at which it ends. */
  joins?: { course: Course; station: number };
}

/** The distance between two stations. */
export function gapBetween(a: Float64Array, n: number, b: Float64Array, m: number): number {
  const dx = a[STRIDE * n] - b[STRIDE * m], dy = a[STRIDE * n + 1] - b[STRIDE * m + 1];
  return Math.sqrt(dx * dx + dy * dy);
}

/** The unit vector along a path at a station, or 0, 0 where it turns straight back. */
export function directionAt(path: Float64Array, n: number): [number, number] {
  const from = Math.max(n - 1, 0), to = Math.min(n + 1, path.length / STRIDE - 1);
  const length = gapBetween(path, from, path, to) || 1, a = STRIDE * from, b = STRIDE * to;
  return [(path[b] - path[a]) / length, (path[b + 1] - path[a + 1]) / length];
}

/** One of the numbers of each station, such as `WIDTH`. */
export function columnOf(path: Float64Array, k: number): Float64Array {
  const column = new Float64Array(path.length / STRIDE);
  for (let n = 0; n < column.length; n++) column[n] = path[STRIDE * n + k];
  return column;
}

/** Two box filters. They shrink toward the ends, which stay as they are. */
export function smoothed(values: Float64Array, radius: number): Float64Array {
  const result = values.slice(),
    sums = new Float64Array(values.length + 1),
    last = values.length - 1;
  for (let pass = 0; pass < 2; pass++) {
    for (let n = 0; n <= last; n++) sums[n + 1] = sums[n] + (result[n] - values[0]);
    for (let n = 1; n < last; n++) {
      const reach = Math.min(Math.round(radius), n, last - n);
      result[n] = values[0] + (sums[n + reach + 1] - sums[n - reach]) / (2 * reach + 1);
    }
  }
  return result;
}

/** Moves values toward `pick`'s side until none differs from the next by more than `step`. */
export function spread(
  values: Float64Array,
  pick: (a: number, b: number) => number,
  step: number,
): Float64Array {
  for (let n = 1; n < values.length; n++) values[n] = pick(values[n], values[n - 1] + step);
  for (let n = values.length - 2; n >= 0; n--) values[n] = pick(values[n], values[n + 1] + step);
  return values;
}

/** The lowest value so far at each station. NaN takes the value before it, or else the first. */
export function runningLowest(values: Float64Array): Float64Array {
  let lowest = values.find((value) => !Number.isNaN(value)) ?? NaN;
  return values.map((value) => lowest = value < lowest ? value : lowest);
}

/** A path cut into equal pieces. `along` has the metres to each of its points. */
export function divided(path: Float64Array, along: Float64Array, pieces: number): Float64Array {
  const stations = new Float64Array(STRIDE * (pieces + 1));
  for (let n = 0, from = 0; n < pieces; n++) {
    const metres = along.at(-1)! * n / pieces;
    while (along[from + 1] <= metres) from++;
    const t = (metres - along[from]) / (along[from + 1] - along[from]), at = STRIDE * from;
    for (let k = 0; k < STRIDE; k++) {
      stations[STRIDE * n + k] = path[at + k] + t * (path[at + STRIDE + k] - path[at + k]);
    }
  }
  stations.set(path.subarray(-STRIDE), STRIDE * pieces);
  return stations;
}

/** The first station of the sea that a line ends in, or else its last. */
export function mouthOf(ground: Float64Array, sea: number): number {
  let mouth = ground.length - 1;
  for (let n = mouth; n >= 0 && !(ground[n] > sea); n--) if (ground[n] <= sea) mouth = n;
  return mouth;
}
