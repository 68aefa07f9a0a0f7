// Tells floats from 0 to 1, as image tools save them, from metres.

import type { Pair } from "../../core/grid.ts";
import { isUsualNodata, type SampleBand } from "./guess_nodata.ts";

/** Resampling and erosion leave such floats a little outside 0..1. */
const BOUNDS: Pair = [-0.1, 1.1];

/** Whether all samples lie within about 0..1, and are not all 0. Metres show at once. */
export async function looksRelative(
  bands: AsyncIterable<SampleBand>,
  skipNodata: boolean,
): Promise<boolean> {
  const [low, high] = BOUNDS.map(Math.fround);
  let risen = false, skipped = NaN;
  for await (const { data } of bands) {
    for (let i = 0; i < data.length; i++) {
      const sample = data[i];
      if (sample >= low && sample <= high) risen ||= sample !== 0;
      else if (sample !== skipped && !Number.isNaN(sample)) {
        if (!skipNodata || !isUsualNodata(sample)) return false;
        skipped = sample;
      }
    }
  }
  return risen;
}

/**
 * Whether `read` would mistake heights over this range, in a file that does not name their unit.
 */
export function wouldMisread(range: Pair, relative: boolean): boolean {
  const [low, high] = range.map(Math.fround);
  const within = low >= Math.fround(BOUNDS[0]) && high <= Math.fround(BOUNDS[1]);
  return range.some(isUsualNodata) || relative !== (within && (low !== 0 || high !== 0));
}
