import { type Kernel, kernel } from "../../core/kernel.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Pair, Region } from "../../core/grid.ts";
import { scratchBytes } from "../../core/scratch.ts";

/** How heights become samples. */
export interface Sampling {
  /** The highest whole-number sample. If unset, heights are stored as they are. */
  top?: number;
  /** The heights that sample 0 and `top` stand for. */
  range: Pair;
  /** The height that holes get, or NaN to keep them. */
  fill: number;
}

/** What the heights that were written turned out to be, before any clipping. */
export interface Reached {
  min: number;
  max: number;
  clipped: number;
}

/** What an encoder is given. `args` is its format's own. */
export interface Encoding<A> {
  field: Field;
  sampling: Sampling;
  args: A;
}

/** What an encoder makes of a band. */
export interface Encoded<R> {
  piece: R;
  reached: Reached;
}

/** A kernel that turns a band into a piece of a file. */
export interface Encoder<A, R> extends Kernel<Encoding<A>, Encoded<R>> {
  /** The bytes that its format holds for a file of this size, besides what the bands take. */
  readonly holds?: (file: Region) => number;
}

const sampleBytes = scratchBytes();

/**
 * Makes the kernel that turns a band into a piece of a file. `samplesOf(j)` gives the samples of
 * the band's row j, valid until the next call; call it once for each row.
 */
export function encoder<A, R>(
  url: string,
  encode: (band: Region, samplesOf: (row: number) => Float32Array, args: A) => R,
  holds?: Encoder<A, R>["holds"],
): Encoder<A, R> {
  const encoding = kernel(url, (band, { field, sampling, args }: Encoding<A>) => {
    const reached = { min: Infinity, max: -Infinity, clipped: 0 };
    const samples = new Float32Array(sampleBytes(4 * band.width).buffer, 0, band.width);
    const samplesOf = (row: number) => {
      sampleRow(samples, rowOf(field, band.y + row, band), sampling, reached);
      return samples;
    };
    return { piece: encode(band, samplesOf, args), reached };
  });
  return { ...encoding, holds };
}

const sampleRow = hotLoop((
  out: Float32Array,
  row: Float32Array,
  { top = 0, range, fill }: Sampling,
  reached: Reached,
): void => {
  // Unary plus lets V8 unbox these once, and not at each cell.
  const low = +range[0], high = +range[1], hole = +fill, most = +top;
  const perHeight = high > low ? most / (high - low) : 0;
  let min = +reached.min, max = +reached.max, clipped = 0;
  // Nearly every height is within both the range and those before it.
  let usualLow = Infinity, usualHigh = -Infinity;
  for (let i = 0, count = row.length | 0; i < count; i++) {
    let height = row[i];
    if (!(height >= usualLow && height <= usualHigh)) {
      if (Number.isNaN(height)) height = hole;
      if (height < min) min = height;
      if (height > max) max = height;
      usualLow = Math.max(min, low);
      usualHigh = Math.min(max, high);
      if (most > 0 && (height < low || height > high)) {
        out[i] = height < low ? 0 : most;
        clipped++;
        continue;
      }
    }
    if (most === 0) out[i] = height;
    else out[i] = Math.floor((height - low) * perHeight + 0.5);
  }
  reached.min = min;
  reached.max = max;
  reached.clipped += clipped;
});
