import { giveBuffer, takeBuffer } from "../../../engine/buffers.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { type Field, rowOf } from "../../../core/field.ts";
import { between, covers, type Region } from "../../../core/grid.ts";
import { lazy } from "../../../core/lazy.ts";
import { type Block, BlockStream, decodingBlocks } from "./blocks.ts";
import type { Image } from "./image.ts";
import type { Picking } from "./samples.ts";

/** About this many bytes are decoded at once, which is enough to share among threads. */
const BATCH_BYTES = 2 ** 23;
const BATCH_BLOCK_ROWS = 4096;

/** A row of blocks with more bytes than this is streamed, if it has only a few blocks. */
const HELD_BYTES = 2 ** 25;
const MAX_STREAMS = 16;

/** The first band, as it is stored. */
export const AS_STORED: Picking = { band: 0, nodata: [NaN, NaN], absent: 0, scale: 1, offset: 0 };

/** Counts the memory for LERC blocks that are too large for a batch, as none can be streamed. */
export function reserveBlocks({ layout }: Image, bands: number, { reserve }: Tools): void {
  const { label, width, blockWidth, blockHeight, rowBytes } = layout;
  // The block as stored, unpacked, copied and decoded, and each band's floats.
  const bytes = blockHeight *
    (4 * rowBytes + 4 * bands * blockWidth * Math.ceil(width / blockWidth));
  if (!layout.lercPacking || bytes <= HELD_BYTES) return;
  reserve(bytes, `${label} has large LERC blocks, which have to be decoded whole`);
}

/** One band of an image. It holds the batch of rows that was last asked for. */
export class BandReader {
  /** True if its blocks are too large to hold, so that going back means starting one again. */
  readonly streamed: boolean;
  readonly #bytes: Bytes;
  readonly #image: Image;
  readonly #picking: Picking;
  readonly #batchRows: number;
  /** By the first column of their block. */
  readonly #streams = new Map<number, BlockStream>();
  #held?: Field;

  constructor(bytes: Bytes, image: Image, picking: Picking) {
    this.#bytes = bytes;
    this.#image = image;
    this.#picking = picking;
    const { width, blockWidth, blockHeight, rowBytes } = image.layout;
    const across = Math.ceil(width / blockWidth);
    const perRow = across * Math.max(rowBytes, 4 * blockWidth);
    this.streamed = !image.layout.lercPacking && perRow * blockHeight > HELD_BYTES &&
      (across <= MAX_STREAMS || blockHeight > image.layout.height);
    const unit = this.streamed ? 1 : blockHeight;
    this.#batchRows = unit * Math.min(Math.ceil(BATCH_BYTES / perRow / unit), BATCH_BLOCK_ROWS);
  }

  /** The samples of a region one row high. They are valid until the next call. */
  async row(row: Region, tools: Tools): Promise<Float32Array> {
    if (!this.#held || !covers(this.#held, row)) {
      this.#release();
      const region = this.#batchAround(row);
      const cells = region.width * region.height;
      const field = { ...region, data: new Float32Array(takeBuffer(4 * cells), 0, cells) };
      await (this.streamed ? this.#stream(field, tools) : this.#decode(field, tools));
      this.#held = field;
    }
    return rowOf(this.#held, row.y, row);
  }

  close(): void {
    this.#release();
    for (const stream of this.#streams.values()) stream.close();
  }

  #release(): void {
    if (this.#held) giveBuffer(this.#held.data.buffer as SharedArrayBuffer);
    this.#held = undefined;
  }

  #batchAround({ x, y, width }: Region): Region {
    const { layout } = this.#image;
    const top = y - y % this.#batchRows;
    return between(
      x - x % layout.blockWidth,
      top,
      Math.min(layout.width, Math.ceil((x + width) / layout.blockWidth) * layout.blockWidth),
      Math.min(layout.height, top + this.#batchRows),
    );
  }

  #blocksIn(region: Region): Block[] {
    const { layout, offsets, counts } = this.#image;
    const { width, height, blockWidth, blockHeight, interleaved } = layout;
    const [across, down] = [Math.ceil(width / blockWidth), Math.ceil(height / blockHeight)];
    const plane = interleaved === 1 ? this.#picking.band : 0;
    const blocks = [];
    for (
      let y = region.y - region.y % blockHeight;
      y < region.y + region.height;
      y += blockHeight
    ) {
      for (let x = region.x; x < region.x + region.width; x += blockWidth) {
        const k = (plane * down + y / blockHeight) * across + x / blockWidth;
        const [right, bottom] = [
          Math.min(width, x + blockWidth),
          Math.min(height, y + blockHeight),
        ];
        blocks.push({ ...between(x, y, right, bottom), offset: offsets[k], count: counts[k] });
      }
    }
    return blocks;
  }

  async #decode(field: Field, { parallel }: Tools): Promise<void> {
    const { layout } = this.#image;
    const blocks = this.#blocksIn(field);
    // No compression more than doubles a block, whatever length the file claims for it.
    const most = 2 * layout.rowBytes * layout.blockHeight + 256;
    for (const block of blocks) block.count = Math.min(block.count, most);
    const buffer = takeBuffer(blocks.reduce((sum, { count }) => sum + count, 0));
    try {
      const packed = new Uint8Array(buffer);
      let at = 0;
      for (const block of blocks) {
        packed.set(this.#bytes.at(block.offset, block.count), at);
        block.offset = at;
        at += block.count;
      }
      const list = between(0, 0, layout.blockWidth * layout.blockHeight, blocks.length);
      const picking = this.#picking;
      const decoding = layout.lercPacking
        ? (await lazy<typeof import("./lerc.ts")>("lib/io/formats/tiff/lerc.ts")).decodingLerc
        : decodingBlocks;
      await parallel(decoding, list, { layout, picking, field, blocks, packed });
    } finally {
      giveBuffer(buffer);
    }
  }

  async #stream(field: Field, { breathe }: Tools): Promise<void> {
    for (const block of this.#blocksIn(field)) {
      let stream = this.#streams.get(block.x);
      if (stream?.rows.block.y !== block.y || stream.rows.y > Math.max(field.y, block.y)) {
        stream?.close();
        stream = new BlockStream(this.#bytes, block, this.#image.layout, this.#picking);
        this.#streams.set(block.x, stream);
      }
      await stream.fill(field, breathe);
    }
  }
}
