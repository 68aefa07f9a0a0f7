// Tells the usual no-data values from ground, by how far they stand from the other heights.

import {
  isReached,
  markAndMeasure,
  type SampleBand,
  samplesFor,
  sizeOf,
  TOUCHING,
  USUAL_NODATA,
} from "./guess_nodata.ts";

/** What a pass over the map found of one usual value. */
export interface Verdict {
  cells: number;
  isHole: boolean;
  /** True if its cells form level areas that may have a blended rim. */
  doubtful: boolean;
  /** True if some other height is within `TOUCHING` of it. */
  touched: boolean;
}

/** What is known of one usual value, in stored units. */
interface Tally {
  cells: number;
  /** The distance to the nearest other height. */
  gap: number;
  /** Pairs of neighbours that both hold it. */
  level: number;
  /** Pairs of which one holds it, and the sum of their differences. */
  edges: number;
  drop: number;
  /** True if the ground runs smoothly into it somewhere. */
  reached: boolean;
}

/** The differences between other neighbours, where there are any. */
interface Steps {
  count: number;
  sum: number;
  steepest: number;
}

/** Judges all the usual values in one pass. */
export async function judgeAll(bands: AsyncIterable<SampleBand>): Promise<Map<number, Verdict>> {
  const tallies = USUAL_NODATA.map(
    (): Tally => ({ cells: 0, gap: Infinity, level: 0, edges: 0, drop: 0, reached: false }),
  );
  const steps: Steps = { count: 0, sum: 0, steepest: 0 };
  let above: Row | undefined, allZero = true;
  for await (const band of bands) {
    const { data, width } = band, unit = Math.abs(band.scale);
    const samples = samplesFor(band);
    const [least, most] = markAndMeasure(data);
    const kinds = new Int8Array(data.length).fill(GROUND);
    samples.forEach((sample, k) => {
      if (sample < least || sample > most || !data.includes(sample)) return;
      const reach = sizeOf(USUAL_NODATA[k], band) * TOUCHING;
      tallies[k].reached ||= isReached(band, sample, reach, samples);
      tallies[k].cells += label(kinds, data, sample, k);
    });
    const [low, high] = markAndMeasure(data);
    allZero &&= !(low < 0 || high > 0);
    samples.forEach((sample, k) => {
      const outside = Math.max(low - sample, sample - high);
      const gap = outside >= 0 ? outside : nearest(data, sample);
      tallies[k].gap = Math.min(tallies[k].gap, gap / unit);
    });

    const tally = (a: Row, b: Row) => tallyPairs(a, b, samples, unit, tallies, steps);
    const part = (from: number, to: number) => ({
      data: data.subarray(from, to),
      kinds: kinds.subarray(from, to),
    });
    if (band.y === 0) above = undefined;
    for (let at = 0; at < data.length; at += width) {
      tally(part(at, at + width - 1), part(at + 1, at + width));
      if (above) tally(above, part(at, at + width));
      above = part(at, at + width);
    }
    above = { ...above!, data: above!.data.slice() };
  }
  return new Map(USUAL_NODATA.map((value, k) => {
    const { cells, gap, level } = tallies[k], size = Math.abs(value);
    // Nothing but 0 and 65535 is a mask in black and white.
    const white = value === 65535 && allZero && gap < Infinity;
    const isHole = !white && cells > 0 && standsApart(size, tallies[k], steps);
    const doubtful = !white && level >= 16 && (!isHole || steps.steepest > size / 500);
    return [value, { cells, isHole, doubtful, touched: gap <= size * TOUCHING }];
  }));
}

/**
 * Whether a value is no-data: no height is near it, or its cells end in cliffs steeper than any
 * other on this map.
 */
function standsApart(size: number, { gap, level, edges, drop, reached }: Tally, steps: Steps) {
  if (reached) return false;
  if (gap > size / 2) return true;
  const wall = drop / edges;
  if (wall > size / 10 && wall > 2 * steps.steepest) return true;
  // A coarse map has cliffs of its own, but no level floors below them.
  const floor = level >= 16 && wall > size / 4 && wall > 8 * steps.sum / steps.count;
  return floor && (gap > size / 10 || wall > steps.steepest);
}

/** Samples with NaN for the usual values, and which of those each cell held. */
interface Row {
  data: Float32Array;
  kinds: Int8Array;
}

const GROUND = -1;

/** Moves a usual value's cells from `data` to `kinds`, and counts them. */
function label(kinds: Int8Array, data: Float32Array, sample: number, kind: number): number {
  let count = 0;
  for (let i = 0; i < data.length; i++) {
    if (data[i] !== sample) continue;
    kinds[i] = kind;
    data[i] = NaN;
    count++;
  }
  return count;
}

function nearest(data: Float32Array, sample: number): number {
  let gap = Infinity;
  for (let i = 0; i < data.length; i++) {
    const distance = Math.abs(data[i] - sample);
    if (distance < gap) gap = distance;
  }
  return gap;
}

function tallyPairs(a: Row, b: Row, usual: number[], unit: number, tallies: Tally[], steps: Steps) {
  const { data: first, kinds: firstKinds } = a, { data: second, kinds: secondKinds } = b;
  let count = 0, sum = 0, steepest = 0;
  for (let i = 0; i < first.length; i++) {
    const step = Math.abs(first[i] - second[i]);
    if (step > 0) {
      count++;
      sum += step;
      if (step > steepest) steepest = step;
    }
    const one = firstKinds[i], other = secondKinds[i];
    if (one === other) {
      if (one !== GROUND) tallies[one].level++;
      continue;
    }
    const kind = Math.max(one, other), ground = one === GROUND ? first[i] : second[i];
    if (Number.isNaN(ground)) continue;
    tallies[kind].edges++;
    tallies[kind].drop += Math.abs(ground - usual[kind]) / unit;
  }
  steps.count += count;
  steps.sum += sum / unit;
  steps.steepest = Math.max(steps.steepest, steepest / unit);
}
