// A PNG has to be inflated in order, on one thread. For 16-bit grey the others take the rest of the
// work: they unfilter one batch of rows and look up its heights while the next is inflated.

import { sharedBuffer } from "../../../core/portable.ts";
import { type Kernel, kernel } from "../../../core/kernel.ts";
import { giveBuffer, takeBuffer } from "../../../engine/buffers.ts";
import { hotLoop } from "../../../core/hot_loop.ts";
import type { Tools } from "../../../core/definition.ts";
import { bandOf, type Field, rowOf } from "../../../core/field.ts";
import type { Scanlines } from "./scanlines.ts";
import { UNFILTERS } from "./unfilter.ts";

/** Some rows of a file, on their way to a field. */
interface Batch {
  out: Field;
  /** The height of each sample. */
  heights: Float32Array;
  /** The row above the first, unfiltered, and then the rows, each padded to `stride` bytes. */
  buffer: SharedArrayBuffer;
  stride: number;
  filters: Uint8Array;
  /** How many rows are unfiltered, or BUSY while a thread adds to them. */
  progress: Int32Array;
}

const BUSY = -1;
const BATCH_BYTES = 2 ** 21;
/** The inflating thread has to do one band too, so they are thin. */
const BANDS_PER_BATCH = 32;

/** Fills a field in shared memory with the heights of the next rows. */
export async function shareRows(
  lines: Scanlines,
  out: Field,
  table: Float32Array,
  { parallel, breathe }: Tools,
): Promise<void> {
  const { length } = lines.last, stride = 4 * Math.ceil(length / 4);
  const rows = Math.ceil(BATCH_BYTES / stride), end = out.y + out.height;
  const buffers = [0, 1].map(() => takeBuffer((rows + 1) * stride));
  const tableBuffer = takeBuffer(table.byteLength);
  const heights = new Float32Array(tableBuffer, 0, table.length);
  heights.set(table);

  async function inflate(y: number): Promise<Batch> {
    const part = bandOf(out, { ...out, y, height: Math.min(rows, end - y) });
    const [buffer] = buffers.reverse();
    const filters = new Uint8Array(part.height);
    const progress = new Int32Array(sharedBuffer(4));
    const batch = { out: part, heights, buffer, stride, filters, progress };
    const place = (j: number) => rowIn(batch, j).subarray(0, length);
    await lines.takeFiltered(part.height, breathe, place, (filter, j) => filters[j] = filter);
    return batch;
  }

  try {
    for (let next: Batch | undefined = await inflate(out.y); next;) {
      const batch: Batch = next, y = batch.out.y + rows;
      rowIn(batch, -1).set(lines.last);
      await parallel(decodingRows, batch.out, batch, {
        rows: Math.ceil(rows / BANDS_PER_BATCH),
        async meanwhile() {
          next = y < end ? await inflate(y) : undefined;
        },
      });
      lines.last.set(rowIn(batch, batch.out.height - 1).subarray(0, length));
    }
  } finally {
    [...buffers, tableBuffer].forEach(giveBuffer);
  }
}

/** Makes heights of a band's rows. */
export const decodingRows: Kernel<Batch, void> = kernel(import.meta.url, (band, batch) => {
  const { out, heights, buffer } = batch;
  unfilterTo(batch, band.y + band.height - out.y);
  for (let y = band.y; y < band.y + band.height; y++) {
    const samples = new DataView(buffer, rowIn(batch, y - out.y).byteOffset + 2 * out.x);
    lookUp(rowOf(out, y), samples, heights);
  }
});

/** Each row needs the one above, so one thread at a time goes on from where the last stopped. */
function unfilterTo(batch: Batch, count: number): void {
  const { progress, filters } = batch;
  let done: number;
  while ((done = Atomics.exchange(progress, 0, BUSY)) === BUSY) Atomics.wait(progress, 0, BUSY);
  try {
    for (; done < count; done++) {
      UNFILTERS[filters[done]](rowIn(batch, done), rowIn(batch, done - 1), 2);
    }
  } finally {
    Atomics.store(progress, 0, done);
    Atomics.notify(progress, 0);
  }
}

function rowIn({ buffer, stride }: Batch, index: number): Uint8Array {
  return new Uint8Array(buffer, (index + 1) * stride, stride);
}

const lookUp = hotLoop((row: Float32Array, samples: DataView, heights: Float32Array): void => {
  for (let i = 0, count = row.length | 0; i < count; i++) {
    row[i] = heights[samples.getUint16(2 * i)];
  }
});
