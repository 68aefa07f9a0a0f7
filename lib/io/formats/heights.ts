// Turns an open file's samples into heights, with holes for no data.

import { DrumlinError, UsageError } from "../../core/errors.ts";
import type { Bytes } from "../files/bytes.ts";
import type { Tools } from "../../core/definition.ts";
import { bandOf, type Field } from "../../core/field.ts";
import { checkSize, type Grid, MAX_FILE_CELLS, type Pair } from "../../core/grid.ts";
import { figure } from "../../core/text.ts";
import type { Raster } from "./format.ts";
import { markAndMeasure, markSample, NodataGuess } from "./guess_nodata.ts";
import type { FileReadOptions, OpenFile } from "./reading.ts";

/** What a file's samples mean. */
interface Meaning {
  relative: boolean;
  range?: Pair;
  /** Turns samples into heights, in place. */
  convert(samples: Float32Array): void;
  /** For whole-number samples: the height of each. */
  table?(): Float32Array;
}

/** Samples become heights in bands of this many cells, while they are still in the cache. */
const BAND_CELLS = 2 ** 17;
/** Fewer cells than this are read sooner than a thread starts. */
const SHARED_CELLS = 2 ** 21;

/** A raster as a source of heights, which closes it and its bytes. */
export function asHeights(
  raster: Raster,
  bytes: Bytes,
  options: FileReadOptions,
  shared?: NodataGuess,
): Omit<OpenFile, "format"> {
  checkSize(raster, DrumlinError, MAX_FILE_CELLS);
  const given = options.nodata;
  if (raster.marksNodata) options = { ...options, nodata: undefined };
  const { width, height, top } = raster;
  const cell = options.cell ?? raster.cell;
  const grid: Grid = { width, height, cell: cell ?? [1, 1], cellAssumed: !cell, geo: raster.geo };
  const { relative, range, convert, table } = top === undefined
    ? floatMeaning(raster, options, bytes.label)
    : integerMeaning(raster, top, options);
  const { scaling = { scale: 1, offset: 0 } } = raster;
  const doubtful = top === undefined && !raster.literal && scaling.scale !== 0;
  const source = { ...scaling, file: bytes.label };
  /** Fills a band with samples, and gives their bounds. */
  async function readSamples(band: Field, tools: Tools): Promise<Pair> {
    await raster.read(band, tools);
    await tools.breathe();
    if (top !== undefined) return [0, top];
    if (options.nodata !== undefined) markSample(band.data, Math.fround(options.nodata));
    return markAndMeasure(band.data);
  }
  async function* scan(tools: Tools) {
    if (!doubtful) return;
    const rows = Math.min(height, Math.ceil(BAND_CELLS / width));
    const whole = { x: 0, width, data: new Float32Array(rows * width) };
    // The first band is one row, which is mostly enough to show that a file holds metres.
    for (let y = 0, count = 1; y < height; y += count, count = Math.min(rows, height - y)) {
      const band = { ...whole, y, height: count, data: whole.data.subarray(0, count * width) };
      await readSamples(band, tools);
      yield { ...band, ...source };
    }
  }
  const guess = doubtful && !options.literal ? shared ?? new NodataGuess(scan) : undefined;
  return {
    unitless: doubtful && raster.unitless === true && !options.range && !relative,
    scan,
    grid,
    relative,
    range,
    holes: raster.solid && options.nodata === undefined ? false : undefined,
    label: bytes.label,
    sequential: raster.sequential,
    async read(out, tools) {
      const shared = !(out.data.buffer instanceof ArrayBuffer) && out.data.length > SHARED_CELLS;
      if (shared && table && raster.readHeights) return raster.readHeights(out, table(), tools);
      const rows = Math.ceil(BAND_CELLS / out.width);
      for (let y = out.y, end = out.y + out.height; y < end; y += rows) {
        const band = bandOf(out, { ...out, y, height: Math.min(rows, end - y) });
        const bounds = await readSamples(band, tools);
        if (given !== undefined) await guess?.markRim(band, source.file, given, tools);
        await guess?.apply({ ...band, ...source }, bounds, tools);
        convert(band.data);
      }
    },
    close() {
      raster.close?.();
      bytes.close();
    },
  };
}

function integerMeaning(
  { scale }: Raster,
  top: number,
  { range, nodata }: FileReadOptions,
): Meaning {
  const stated = range ? undefined : scale;
  if (nodata !== undefined && !(Number.isInteger(nodata) && nodata >= 0 && nodata <= top)) {
    const allowed = `a sample as this file stores it, a whole number from 0 to ${top}`;
    throw new UsageError(`nodata must be ${allowed}, got ${nodata}`);
  }
  const heightOf = (sample: number) =>
    Math.fround(stated ? stated.heightOf(sample) : within(range ?? [0, 1], sample / top));
  // A scale only rises or only falls, so its ends bound the rest.
  const ends = [0, 1, top].map(heightOf);
  // Made when first needed, as most tiles of a set may be opened for their headers alone.
  let heights: Float32Array | undefined;
  function table(): Float32Array {
    if (heights) return heights;
    heights = new Float32Array(top + 1);
    for (let sample = 0; sample <= top; sample++) heights[sample] = heightOf(sample);
    if (nodata !== undefined) heights[nodata] = NaN;
    return heights;
  }
  return {
    relative: stated?.relative ?? !range,
    range: [Math.min(...ends), Math.max(...ends)],
    convert: (samples) => lookUp(samples, table()),
    table,
  };
}

function lookUp(samples: Float32Array, heights: Float32Array): void {
  for (let i = 0; i < samples.length; i++) {
    const sample = samples[i];
    if (sample >= 0) samples[i] = heights[sample | 0];
  }
}

function floatMeaning(raster: Raster, { range, nodata }: FileReadOptions, label: string): Meaning {
  const { metresPerSample = 1, metresAtZero = 0 } = raster;
  return {
    relative: raster.relative === true && !range,
    // A stated range would hold the height that `nodata` takes away.
    range: range ?? (nodata === undefined ? raster.range : undefined),
    convert(samples) {
      if (!range && metresPerSample === 1 && metresAtZero === 0) return;
      for (let i = 0; i < samples.length; i++) {
        const sample = samples[i];
        if (!range || Number.isNaN(sample)) samples[i] = sample * metresPerSample + metresAtZero;
        // Other tools' results overshoot 0..1 a little, but not by this much.
        else if (sample >= -1 && sample <= 2) samples[i] = within(range, sample);
        else {
          throw new UsageError(
            `range is for floats from 0 to 1, but ${label} holds ${figure(sample)}; ` +
              "leave range out to read metres, and use levels to change them",
          );
        }
      }
    },
  };
}

/** Linear interpolation across a range. It is exact at both ends. */
function within([low, high]: Pair, share: number): number {
  return low * (1 - share) + high * share;
}
