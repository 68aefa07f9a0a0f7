// Finds no-data values that a file does not declare.
//
// A verdict depends on the whole map and never on the region that is being read. It is reached only
// when a cell holds one of the usual values, so other files are not read a second time.

import { hotLoop } from "../../core/hot_loop.ts";
import type { Tools } from "../../core/definition.ts";
import { type Field, MAX_HEIGHT } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { counted } from "../../core/text.ts";

/** The values that programs store for no data. Black is −10000 in Terrain-RGB. */
export const USUAL_NODATA: readonly number[] = [
  ...[-999, -999.9, -9998, -9999, -9999.9, -10000, -99999, -999999, -9999999, -99999999],
  ...[9999, 99999, 999999, 9999999],
  // The ends of the types of sample: 16 bits, 32 bits, and white in the RGB codes.
  ...[-32768, -32767, -32766, 32767, -65535, 65535],
  // What half floats make of those.
  ...[-9992, -32752, -65504, 65504],
  ...[-(2 ** 31), 2 ** 31, 2 ** 32, 1667721.5, 32768 - 1 / 256],
].map(Math.fround);

/** Whether a stored number is one of those. */
export function isUsualNodata(value: number): boolean {
  return USUAL_NODATA.includes(Math.fround(value));
}

/** How a file's samples came from its stored numbers: stored · scale + offset. */
export interface Scaling {
  readonly scale: number;
  readonly offset: number;
}

/** Whole rows of one file's samples. A file's bands come from its top. */
export interface SampleBand extends Field, Scaling {}

/** Reads all of a map's samples. */
export type Scan = (tools: Tools) => AsyncIterable<SampleBand>;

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

/** A neighbour within this share of a value shows that the ground passes through it. */
const TOUCHING = 0.005;

/** Turns the usual no-data values that stand apart from the ground into holes. */
export class NodataGuess {
  readonly #scan: Scan;
  readonly #isHole = new Map<number, boolean>();
  #holes?: Map<number, number>;

  constructor(scan: Scan) {
    this.#scan = scan;
  }

  /** Makes the holes in some samples of the map, which lie from `low` to `high`. */
  async apply(band: Field, [low, high]: Pair, scaling: Scaling, tools: Tools): Promise<void> {
    const samples = samplesFor(scaling);
    for (const [k, sample] of samples.entries()) {
      const value = USUAL_NODATA[k];
      if (sample < low || sample > high || this.#isHole.get(value) === false) continue;
      if (!band.data.includes(sample)) continue;
      if (!this.#isHole.has(value)) {
        const ground = isReached(band, sample, sizeOf(value, scaling) * TOUCHING, samples);
        this.#isHole.set(value, !ground && await this.#judge(value, tools));
      }
      if (this.#isHole.get(value)) markSample(band.data, sample);
    }
  }

  async #judge(value: number, tools: Tools): Promise<boolean> {
    this.#holes ??= await findHoles(this.#scan(tools));
    const cells = this.#holes.get(value);
    if (!cells) return false;
    const nodata = Number.isInteger(value) ? value : Number(value.toPrecision(value > 0 ? 8 : 6));
    tools.note(
      `took ${nodata} in ${counted(cells, "cell")} for no data, as it stands far apart from the ` +
        "other heights (--nodata none keeps it)",
      { nodata },
    );
    return true;
  }
}

/** The usual values as a file's samples. */
function samplesFor({ scale, offset }: Scaling): number[] {
  return USUAL_NODATA.map((value) => Math.fround(value * scale + offset));
}

/** Makes holes of values that no height has, and gives the lowest and highest of the rest. */
export const markAndMeasure: (data: Float32Array) => Pair = hotLoop((data: Float32Array): Pair => {
  let low = Infinity, high = -Infinity;
  for (let i = 0, count = data.length | 0; i < count; i++) {
    const sample = data[i];
    // Nearly every sample is within those before it.
    if (sample >= low && sample <= high) continue;
    if (Math.abs(sample) <= MAX_HEIGHT) {
      low = Math.min(low, sample);
      high = Math.max(high, sample);
    } else data[i] = NaN;
  }
  return [low, high];
});

function sizeOf(value: number, { scale }: Scaling): number {
  return Math.abs(value * scale);
}

/** Makes holes of the cells that hold a sample. */
export function markSample(data: Float32Array, sample: number): void {
  for (let i = 0; i < data.length; i++) if (data[i] === sample) data[i] = NaN;
}

/** Whether a cell that holds `sample` has ground within `reach` of it next to it in its row. */
function isReached({ data, width }: Field, sample: number, reach: number, usual: number[]) {
  const isNear = (other: number) =>
    other !== sample && Math.abs(other - sample) <= reach && !usual.includes(other);
  for (let i = 0; i < data.length; i++) {
    if (data[i] !== sample) continue;
    if (isNear(data[i - 1]) && i % width > 0) return true;
    if (isNear(data[i + 1]) && (i + 1) % width > 0) return true;
  }
  return false;
}

/** The values that are no data, and how many cells hold each. */
async function findHoles(bands: AsyncIterable<SampleBand>): Promise<Map<number, number>> {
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
  const holes = new Map<number, number>();
  USUAL_NODATA.forEach((value, k) => {
    // Nothing but 0 and 65535 is a mask in black and white.
    const white = value === 65535 && allZero && tallies[k].gap < Infinity;
    if (!white && standsApart(Math.abs(value), tallies[k], steps)) {
      holes.set(value, tallies[k].cells);
    }
  });
  return holes;
}

/** No height comes near the value, or its cells are walled in as no ground on this map is. */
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
