import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import { MAX_HEIGHT } from "../../../core/field.ts";
import { hotLoop } from "../../../core/hot_loop.ts";
import type { Endian } from "../format.ts";
import type { SampleSize } from "./raw.ts";

/** Some samples that follow each other in the file. */
export interface SampleRun {
  /** The number of the first one. */
  first: number;
  view: DataView;
}

/** The samples in a run. */
export const RUN_SAMPLES = 2 ** 14;
const MOST_RUNS = 64;
/** With fewer steps than this, chance alone can make either order look smooth. */
const FEWEST_STEPS = 12;
/** Smaller floats than this are no heights. */
const LEAST_FLOAT = 2 ** -125;
/** The usual voids in signed 16-bit samples. */
export const SIGNED_NODATA: readonly number[] = [-32768, -32767, -9999];

/** Which byte order makes a raw file look like ground. Little-endian gets the benefit of doubt. */
export function judgeOrder(
  bytes: Bytes,
  size: SampleSize,
  width: number,
  signed = false,
): { endian: Endian; remark?: string } {
  const runs = [...runsOf(bytes, size)];
  let swapped, noisy;
  if (size === 2) {
    const [little, big] = [true, false].map((order) => roughness(runs, order, width, signed));
    const enough = little.steps >= FEWEST_STEPS;
    swapped = enough && big.ratio * (2 + 50 / little.steps) < little.ratio;
    noisy = enough && little.ratio > 0.7;
  } else {
    const little = oddFloats(runs, true);
    swapped = little.odd > 1 && little.odd > 2 * oddFloats(runs, false).odd + 1;
    noisy = little.odd > little.count / 2;
  }
  if (swapped) {
    const remark = "big-endian, since little-endian gives noise (set it with --endian)";
    return { endian: "big", remark };
  }
  const remark = "little-endian, though it looks like noise (check --endian, --format and --size)";
  return { endian: "little", remark: noisy ? remark : undefined };
}

/**
 * Whether each byte seems to be a height. Then a byte is more like the next than like those further
 * on, while the bytes of wider samples are most like those a whole sample on.
 */
export function looksLikeBytes(bytes: Bytes): boolean {
  let withinPairs = 0, betweenPairs = 0, twoOn = 0, fourOn = 0;
  for (const { view } of runsOf(bytes, 1)) {
    for (let at = 0; at + 4 < view.byteLength; at++) {
      const step = Math.abs(view.getUint8(at + 1) - view.getUint8(at));
      if (at % 2) betweenPairs += step;
      else withinPairs += step;
      twoOn += Math.abs(view.getUint8(at + 2) - view.getUint8(at));
      fourOn += Math.abs(view.getUint8(at + 4) - view.getUint8(at));
    }
  }
  // 8-bit heights that were stretched to 16 bits have the same byte twice.
  return withinPairs > betweenPairs / 4 &&
    withinPairs + betweenPairs < 0.9 * Math.min(twoOn, fourOn);
}

/** Whether bytes come in blocks of 2 × 2, as in an 8-bit map enlarged by nearest neighbour. */
export function isDoubled(bytes: Bytes, width: number): boolean {
  const pairs = bytes.length / width / 2;
  if (width % 2 || pairs % 1) return false;
  let varies = false;
  for (let pair = 0; pair < pairs; pair += Math.ceil(pairs / MOST_RUNS)) {
    const rows = bytes.at(2 * pair * width, 2 * width);
    if (rows.some((byte, at) => byte !== rows[at % width & ~1])) return false;
    varies ||= rows.some((byte) => byte !== rows[0]);
  }
  return varies;
}

/** Whether signed big-endian samples are clearly more like ground than the usual kind. */
export function isSmootherSwapped(bytes: Bytes, width: number): boolean {
  const runs = [...runsOf(bytes, 2)];
  return 2 * roughness(runs, false, width, true).ratio < roughness(runs, true, width, false).ratio;
}

/** Whether a file has more samples than `runsOf` gives. */
export function isSampled(bytes: Bytes, size: SampleSize): boolean {
  return bytes.length > size * MOST_RUNS * RUN_SAMPLES;
}

/** The whole of a small file, and runs spread evenly through a large one. */
export function* runsOf(bytes: Bytes, size: SampleSize): Generator<SampleRun> {
  const count = Math.floor(bytes.length / size);
  const spacing = Math.max(RUN_SAMPLES, Math.ceil(count / MOST_RUNS));
  for (let first = 0; first < count; first += spacing) {
    const run = bytes.at(first * size, Math.min(RUN_SAMPLES, count - first) * size);
    yield { first, view: viewOf(new Uint8Array(run)) };
  }
}

/**
 * The mean squared step between neighbours, over twice the variance: 1 for noise, and near 0 for
 * ground. Steps alone would mislead, since swapping 8-bit heights in 16 bits only flattens them.
 */
function roughness(runs: SampleRun[], little: boolean, width: number, signed: boolean) {
  let count = 0, sum = 0, squares = 0, steps = 0, squaredSteps = 0;
  for (const { first, view } of runs) {
    let before = -1;
    let column = first % width;
    for (let at = 0, end = view.byteLength; at < end; at += 2) {
      const sample = signed ? view.getInt16(at, little) + 32768 : view.getUint16(at, little);
      // The top sample often marks no data, and is the same in both orders.
      if (signed ? SIGNED_NODATA.includes(sample - 32768) : sample === 65535) before = -1;
      else {
        count++;
        sum += sample;
        squares += sample * sample;
        if (before >= 0) {
          steps++;
          squaredSteps += (sample - before) * (sample - before);
        }
        before = sample;
      }
      if (++column === width && width > 1) [column, before] = [0, -1];
    }
  }
  const variance = squares / count - (sum / count) ** 2;
  return { steps, ratio: squaredSteps / steps / (2 * variance) };
}

/** Counts floats that are no heights, or differ from the one before by a factor of thousands. */
function oddFloats(runs: SampleRun[], little: boolean) {
  const total = { count: 0, odd: 0 };
  for (const { view } of runs) countOdd(view, little, total);
  return total;
}

const countOdd = hotLoop(
  (view: DataView, little: boolean, total: { count: number; odd: number }): void => {
    let before = NaN;
    for (let at = 0, end = view.byteLength | 0; at < end; at += 4) {
      const size = Math.abs(view.getFloat32(at, little));
      if (!(size > 0)) continue;
      total.count++;
      // A run of one huge value is a no-data marker.
      const huge = size > MAX_HEIGHT && size !== before;
      if (huge || size > before * 4096 || size * 4096 < before || size < LEAST_FLOAT) total.odd++;
      before = size;
    }
  },
);
