// Most of the work on a compressed file of 16-bit samples has to be done in order, on one thread.
// The others take the rest: looking up the heights, and being the first to touch their memory.

import { giveBuffer, takeBuffer } from "../engine/buffers.ts";
import { type Kernel, kernel } from "../engine/kernel.ts";
import { hotLoop } from "../maths/hot_loop.ts";
import type { Tools } from "../model/definition.ts";
import { bandOf, type Field, indexOf, rowOf } from "../model/field.ts";
import type { Words } from "./format.ts";

interface Batch {
  out: Field;
  words: Uint8Array;
  heights: Float32Array;
}

const BATCH_CELLS = 2 ** 20;
/** The decoding thread has to do one band too, so they are thin. */
const BANDS_PER_BATCH = 32;

/** Whether a field is one that {@linkcode readWords} can fill, and is worth it. */
export function suitsWords({ data }: Field): boolean {
  return data.buffer instanceof SharedArrayBuffer && data.length > BATCH_CELLS;
}

/** Fills a field with the height of each sample, a batch at a time while the next is decoded. */
export async function readWords(
  out: Field,
  source: Words,
  table: Float32Array,
  { parallel, breathe }: Tools,
): Promise<void> {
  const heights = source.hole === undefined ? table : table.with(source.hole, NaN);
  const rows = Math.ceil(BATCH_CELLS / out.width), end = out.y + out.height;
  const buffers = [0, 1].map(() => takeBuffer(2 * rows * out.width));
  const decode = async (y: number): Promise<Batch> => {
    const part = bandOf(out, { ...out, y, height: Math.min(rows, end - y) });
    const words = new Uint8Array(buffers.reverse()[0]);
    await source.read(words, part, breathe);
    return { out: part, words, heights };
  };
  try {
    for (let next: Batch | undefined = await decode(out.y); next;) {
      const batch: Batch = next, y = batch.out.y + rows;
      await parallel(lookingUp, batch.out, batch, {
        rows: Math.ceil(rows / BANDS_PER_BATCH),
        async meanwhile() {
          next = y < end ? await decode(y) : undefined;
        },
      });
    }
  } finally {
    buffers.forEach(giveBuffer);
  }
}

/** Makes heights of a band's samples. */
export const lookingUp: Kernel<Batch, void> = kernel(import.meta.url, (band, batch) => {
  const { out, words, heights } = batch;
  for (let y = band.y; y < band.y + band.height; y++) {
    lookUpRow(rowOf(out, y), new DataView(words.buffer, 2 * indexOf(out, out.x, y)), heights);
  }
});

const lookUpRow = hotLoop((row: Float32Array, words: DataView, heights: Float32Array): void => {
  for (let i = 0, count = row.length | 0; i < count; i++) row[i] = heights[words.getUint16(2 * i)];
});
