// Finds no-data values that a file does not declare.
//
// A verdict depends on the whole map and never on the region that is being read. It is reached only
// when a cell holds one of the usual values, so other files are not read a second time.

import { UsageError } from "../../core/errors.ts";
import { tallyRow } from "../../engine/statistics.ts";
import type { Tools } from "../../core/definition.ts";
import { type Field, MAX_HEIGHT } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { counted } from "../../core/text.ts";
import { shortestDecimal } from "./decimal.ts";
import type { Rim } from "./nodata_rim.ts";
import type { Verdict } from "./nodata_verdict.ts";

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
export interface SampleBand extends Field, Scaling {
  /** The file's label. */
  readonly file: string;
}

/** Reads all of a map's samples. */
export type Scan = (tools: Tools) => AsyncIterable<SampleBand>;

/** A neighbour within this share of a value shows that the ground passes through it. */
export const TOUCHING = 0.005;

/** So many cells in a row at one value may be a floor of no-data, even if ground comes near it. */
const LEVEL_RUN = 16;

/** A value nearer to 0 than this is not told from ground by its distance. */
const NEAREST_MARKER = 99;

/** Turns the usual no-data values that stand apart from the ground into holes. */
export class NodataGuess {
  readonly #scan: Scan;
  readonly #isHole = new Map<number, boolean>();
  /** Values that ground runs into. They are not holes, but may yet be refused. */
  readonly #reached = new Set<number>();
  #verdicts?: Map<number, Verdict>;
  #rim?: Promise<Rim | undefined>;
  #toldOfFloor = false;

  constructor(scan: Scan) {
    this.#scan = scan;
  }

  /** Makes holes of the rim, if any, that resampling left around a value that the user gave. */
  async markRim(band: Field, file: string, given: number, tools: Tools): Promise<void> {
    if (Math.abs(given) < NEAREST_MARKER) return;
    this.#rim ??= import("./nodata_rim.ts").then(async ({ Rim }) => {
      const rim = await Rim.of(this.#scan, given, tools);
      if (rim?.width) {
        const wider = counted(rim.width, "cell");
        tools.note(`${given} was blended into the ground, so its holes were widened by ${wider}`);
      }
      return rim;
    }).catch((error) => {
      this.#rim = undefined;
      throw error;
    });
    (await this.#rim)?.mark(band, file);
  }

  /** Makes the holes in some samples of the map, which lie from `low` to `high`. */
  async apply(band: SampleBand, [low, high]: Pair, tools: Tools): Promise<void> {
    const samples = samplesFor(band);
    for (const [k, sample] of samples.entries()) {
      const value = USUAL_NODATA[k];
      if (sample < low || sample > high || this.#isHole.get(value) === false) continue;
      if (!band.data.includes(sample)) continue;
      if (!this.#isHole.has(value)) {
        const reach = sizeOf(value, band) * TOUCHING;
        if (isReached(band, sample, reach, samples)) this.#reached.add(value);
        if (this.#reached.has(value) && !hasLevelRun(band.data, sample)) continue;
        this.#isHole.set(value, await this.#judge(value, band.file, tools));
      }
      if (this.#isHole.get(value)) markSample(band.data, sample);
    }
    for (const end of [low, high]) {
      const value = this.#toldOfFloor ? undefined : farFloor(band, end);
      if (value === undefined) continue;
      this.#toldOfFloor = true;
      tools.note(
        `a level area at ${value} stands far apart from the other heights, and was kept as ` +
          `ground (if it marks missing cells, give --nodata ${value})`,
      );
    }
  }

  async #judge(value: number, file: string, tools: Tools): Promise<boolean> {
    this.#verdicts ??= await (await import("./nodata_verdict.ts")).judgeAll(this.#scan(tools));
    const { cells, isHole, doubtful, touched } = this.#verdicts.get(value)!;
    const nodata = Number.isInteger(value) ? value : Number(value.toPrecision(value > 0 ? 8 : 6));
    if (doubtful) {
      const { borderOf } = await import("./nodata_rim.ts");
      const { apart, blended, walled } = await borderOf(
        withOnly(value, this.#scan(tools)),
        value,
        false,
      );
      if (isHole ? blended : apart && (blended || (walled && touched))) {
        throw new UsageError(
          `${file} has a level area at ${nodata}, which usually marks no data, and heights ` +
            `between that and the ground, as resampling leaves; give --nodata ${nodata} to make ` +
            "holes of both, or --nodata none if they are ground",
        );
      }
    }
    if (!isHole) return false;
    tools.note(
      `took ${nodata} in ${counted(cells, "cell")} for no data, as it stands far apart from the ` +
        "other heights (--nodata none keeps it)",
      { nodata },
    );
    return true;
  }
}

/** The bands with holes for the other usual values, whose cliffs would pass for a rim. */
async function* withOnly(value: number, bands: AsyncIterable<SampleBand>) {
  for await (const band of bands) {
    const [low, high] = markAndMeasure(band.data);
    samplesFor(band).forEach((sample, k) => {
      if (USUAL_NODATA[k] !== value && sample >= low && sample <= high) {
        markSample(band.data, sample);
      }
    });
    yield band;
  }
}

function hasLevelRun(data: Float32Array, sample: number): boolean {
  for (let i = 0, run = 0; i < data.length; i++) {
    run = data[i] === sample ? run + 1 : 0;
    if (run === LEVEL_RUN) return true;
  }
  return false;
}

/** The stored value of a band's lowest or highest sample, if it seems to be an unusual marker. */
function farFloor({ data, scale, offset }: SampleBand, end: number): number | undefined {
  const value = (end - offset) / scale;
  if (!(value <= -NEAREST_MARKER || value >= 9000) || isUsualNodata(value)) return undefined;
  const reach = Math.abs(value * scale) / 2, stride = data.length >> 12 | 1;
  let level = 0, near = 0, far = 0;
  for (let i = 0; i < data.length; i += stride) {
    const away = Math.abs(data[i] - end);
    if (away === 0) level++;
    else if (away < reach) near++;
    else if (away > 0) far++;
  }
  if (level < 32 || near >= Math.min(level, far) / 8) return undefined;
  return scale === 1 && offset === 0 ? shortestDecimal(value) : Number(value.toPrecision(6));
}

/** The usual values as a file's samples. */
export function samplesFor({ scale, offset }: Scaling): number[] {
  return USUAL_NODATA.map((value) => Math.fround(value * scale + offset));
}

/** Makes holes of values that no height has, and gives the lowest and highest of the rest. */
export function markAndMeasure(data: Float32Array): Pair {
  const tally = { min: Infinity, max: -Infinity, holes: 0 };
  tallyRow(data, tally, MAX_HEIGHT);
  return [tally.min, tally.max];
}

/** The distance of a value from 0, in samples. */
export function sizeOf(value: number, { scale }: Scaling): number {
  return Math.abs(value * scale);
}

/** Makes holes of the cells that hold a sample. */
export function markSample(data: Float32Array, sample: number): void {
  for (let i = 0; i < data.length; i++) if (data[i] === sample) data[i] = NaN;
}

/** Whether a cell that holds `sample` has ground within `reach` of it next to it in its row. */
export function isReached({ data, width }: Field, sample: number, reach: number, usual: number[]) {
  const isNear = (other: number) =>
    other !== sample && Math.abs(other - sample) <= reach && !usual.includes(other);
  for (let i = 0; i < data.length; i++) {
    if (data[i] !== sample) continue;
    if (isNear(data[i - 1]) && i % width > 0) return true;
    if (isNear(data[i + 1]) && (i + 1) % width > 0) return true;
  }
  return false;
}
