// Tells whether 16-bit samples have a sign.

import type { Tools } from "../../../core/definition.ts";
import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import { isSampled, RUN_SAMPLES, runsOf, type SampleRun, SIGNED_NODATA } from "./byte_order.ts";

/**
 * What the samples show. "low" has nothing that a sign would change. "voids" is low but for 32768,
 * and "lone" is low but for a value or two near the top. "wraps" is too tall for metres, yet runs
 * smoothly from the top sample to 0.
 */
export type Sign = "unsigned" | "signed" | "low" | "voids" | "lone" | "wraps";

/** No ground on earth is so many metres from sea level. */
const MOST_METRES = 12000;
/** Nor is any land so far below it. */
const LOWEST_LAND = -500;
const HALF = 32768;
const MOST_EXTRA_RUNS = 64;

/** Judges a file by up to a million of its samples. */
export function signOf(bytes: Bytes, little: boolean, extra: SampleRun[] = []): Sign {
  const seen = new Uint8Array(2 * HALF);
  /** The steps between neighbours on either side of 0. */
  const crossings: number[] = [];
  let steps = 0, sum = 0, throughHalf = 0;
  for (const { view } of [...runsOf(bytes, 2), ...extra]) {
    for (let at = 0, before = NaN; at < view.byteLength; at += 2) {
      const sample = view.getInt16(at, little);
      // −1 is also the top sample, which often marks no data.
      if (sample === -1) continue;
      seen[sample + HALF] = 1;
      if (sample < -9000 && SIGNED_NODATA.includes(sample)) continue;
      const step = Math.abs(sample - before);
      if (step > 1.5 * HALF) throughHalf++;
      else if (sample < 0 !== before < 0 && step > 0) crossings.push(step);
      else if (step > 0) {
        steps++;
        sum += step;
      }
      before = sample;
    }
    // Many unsigned files show themselves at once.
    if (throughHalf > crossings.length / 8 + 16) return "unsigned";
  }
  const voids = SIGNED_NODATA.filter((value) => seen[value + HALF]);
  for (const value of voids) seen[value + HALF] = 0;
  const [below, above] = [seen.subarray(0, HALF), seen.subarray(HALF)]
    .map((part) => part.reduce((sum, one) => sum + one, 0));
  const [lowest, highest] = [seen.indexOf(1) - HALF, seen.lastIndexOf(1) - HALF];
  // Ground passes gently through 0, which a cliff between a low plain and a high one does not.
  const gentle = crossings.filter((step) => step <= 4 * sum / steps + 2).length;
  if (below + above > 0 && Math.max(-lowest, highest) >= MOST_METRES) {
    const smooth = sum / steps < HALF / 16 && gentle >= 8 && 2 * gentle >= crossings.length &&
      throughHalf <= gentle / 100;
    return smooth && Math.min(below, above) >= 16 ? "wraps" : "unsigned";
  }
  // Unsigned maps are often padded with 32768, but not with the other two.
  if (voids.some((value) => value !== -HALF) && below + above >= 16) return "signed";
  const crosses = 4 * gentle >= crossings.length;
  const sinks = below >= 3
    ? crosses || lowest >= LOWEST_LAND || voids.length > 0
    : below > 0 && crosses && lowest > -100;
  if (sinks && (above > 0 || voids.length > 0) && below + above >= 8) return "signed";
  if (below >= 3) return "unsigned";
  if (below + above < 8) return "low";
  return voids.length > 0 ? "voids" : below > 0 ? "lone" : "low";
}

/** As `signOf`, but if the samples leave it open, the whole file is searched for more evidence. */
export async function signOfWhole(bytes: Bytes, little: boolean, tools: Tools): Promise<Sign> {
  const sampled = signOf(bytes, little);
  if (!["low", "voids", "lone"].includes(sampled) || !isSampled(bytes, 2)) return sampled;
  const extra: SampleRun[] = [],
    known = new Uint8Array(HALF + 1),
    count = Math.floor(bytes.length / 2);
  known[1] = 1;
  for (let first = 0; first < count && extra.length < MOST_EXTRA_RUNS; first += RUN_SAMPLES) {
    const run = bytes.at(2 * first, 2 * Math.min(RUN_SAMPLES, count - first));
    if (hasNewNegative(viewOf(run), little, known)) {
      extra.push({ first, view: viewOf(new Uint8Array(run)) });
    }
    if (first % (64 * RUN_SAMPLES) === 0) await tools.breathe();
  }
  return extra.length > 0 ? signOf(bytes, little, extra) : sampled;
}

function hasNewNegative(view: DataView, little: boolean, known: Uint8Array): boolean {
  let found = false;
  for (let at = 0, end = view.byteLength; at < end; at += 2) {
    const sample = view.getInt16(at, little);
    if (sample >= 0 || known[-sample]) continue;
    known[-sample] = 1;
    found = true;
  }
  return found;
}
