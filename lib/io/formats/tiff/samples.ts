import { hotLoop } from "../../../core/hot_loop.ts";
import { halfValue } from "../sample_types.ts";
import { scratchBytes } from "../../../core/scratch.ts";
import type { BlockLayout } from "./image.ts";

type Samples = ArrayLike<number> & { subarray(start: number, end: number): ArrayLike<number> };
type View = new (buffer: ArrayBufferLike, offset: number, length: number) => Samples;

/** The kinds of sample that are read. Single bits, which masks have, are spread to bytes first. */
export const SAMPLE_TYPES: Record<string, View> = {
  uint1: Uint8Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** Which band to take, and what its stored numbers stand for. */
export interface Picking {
  band: number;
  /** The stored numbers that mark a hole: the file's and the user's. NaN for none. */
  nodata: readonly [number, number];
  /** The stored number in blocks that were never written. */
  absent: number;
  scale: number;
  offset: number;
}

const rowMemory = scratchBytes();
const halfMemory = scratchBytes();

/** Turns one expanded row of a block into as many samples as `out` has room for. */
export function decodeRow(
  out: Float32Array,
  row: Uint8Array,
  layout: BlockLayout,
  picking: Picking,
) {
  const { bits, interleaved, predictor, little } = layout;
  const [count, size] = [layout.blockWidth * interleaved, Math.ceil(bits / 8)];
  const bytes = rowMemory(count * size);
  if (bits === 1) bytes.forEach((_, i) => bytes[i] = row[i >> 3] >> 7 - (i & 7) & 1);
  else if (predictor === 3) gatherPlanes(bytes, row, layout);
  else {
    if (little) bytes.set(row);
    else for (let i = 0; i < bytes.length; i++) bytes[i] = row[i ^ size - 1];
    if (predictor === 2) accumulate(bytes.buffer, count, size, interleaved);
  }
  const stored = new SAMPLE_TYPES[layout.type](bytes.buffer, 0, count);
  const values = layout.type === "float16" ? halfValues(stored) : stored;
  if (interleaved === 1 && changesNothing(picking)) out.set(values.subarray(0, out.length));
  else pick(out, values, interleaved, picking);
}

function changesNothing({ nodata, scale, offset }: Picking): boolean {
  return scale === 1 && offset === 0 && nodata.every(Number.isNaN);
}

function halfValues(bits: ArrayLike<number>): Float32Array {
  const values = new Float32Array(halfMemory(4 * bits.length).buffer, 0, bits.length);
  for (let i = 0; i < bits.length; i++) values[i] = halfValue(bits[i]);
  return values;
}

/** The sample of a block that was never written. */
export function absentSample({ absent, nodata, scale, offset }: Picking): number {
  return nodata.includes(absent) ? NaN : absent * scale + offset;
}

const pick = hotLoop((out: Float32Array, row: ArrayLike<number>, step: number, how: Picking) => {
  // Unary plus and `| 0` let V8 settle these types once, and not at each cell.
  const declared = +how.nodata[0], given = +how.nodata[1], scale = +how.scale, offset = +how.offset;
  const count = out.length | 0, stride = step | 0;
  for (let i = 0, at = how.band % step | 0; i < count; i++, at = at + stride | 0) {
    const stored = row[at];
    out[i] = stored === declared || stored === given ? NaN : stored * scale + offset;
  }
});

/** Undoes predictor 3, which lays out the highest bytes of a row first, and stores differences. */
function gatherPlanes(to: Uint8Array, row: Uint8Array, layout: BlockLayout): void {
  const { interleaved: step, swapped } = layout;
  const size = layout.bits / 8, count = row.length / size;
  for (let lane = 0; lane < step; lane++) {
    for (let plane = 0, sum = 0; plane < size; plane++) {
      const at = lane * size + (swapped ? plane : size - 1 - plane);
      sum = gatherPlane(
        to,
        at,
        step * size,
        row,
        plane * count + lane,
        (plane + 1) * count,
        step,
        sum,
      );
    }
  }
}

/** Spreads the running sums of some bytes, and gives the last. */
const gatherPlane = hotLoop(
  (
    to: Uint8Array,
    first: number,
    stride: number,
    row: Uint8Array,
    start: number,
    end: number,
    step: number,
    before: number,
  ): number => {
    const last = end | 0, fromStep = step | 0, toStep = stride | 0;
    let sum = before | 0;
    for (let i = start | 0, at = first | 0; i < last; i = i + fromStep | 0, at = at + toStep | 0) {
      to[at] = sum = sum + row[i] & 255;
    }
    return sum;
  },
);

/** Undoes predictor 2, which stores differences between whole numbers, even for floats. */
function accumulate(buffer: ArrayBufferLike, count: number, size: number, step: number): void {
  if (size === 8) {
    const words = new BigUint64Array(buffer, 0, count);
    for (let i = step; i < count; i++) words[i] += words[i - step];
    return;
  }
  const words = new SAMPLE_TYPES[`int${8 * size}`](buffer, 0, count) as Int32Array;
  for (let i = step; i < count; i++) words[i] += words[i - step];
}
