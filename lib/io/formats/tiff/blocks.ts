import { kernel } from "../../../core/kernel.ts";
import { DrumlinError, messageOf } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { type Field, rowOf } from "../../../core/field.ts";
import type { Region } from "../../../core/grid.ts";
import { CODECS, loadCodecs } from "./codecs.ts";
import { damaged } from "./directory.ts";
import type { BlockLayout } from "./image.ts";
import { absentSample, decodeRow, type Picking } from "./samples.ts";

/** The cells of a block that lie in the image, and where its bytes are. */
export interface Block extends Region {
  offset: number;
  count: number;
}

/** Where blocks are decoded to, and how. */
export interface Decoding {
  layout: BlockLayout;
  picking: Picking;
  field: Field;
}

/** Decodes blocks whose bytes are in `packed`. Each row of the region stands for one block. */
export const decodingBlocks = {
  load: loadCodecs,
  ...kernel(
    import.meta.url,
    ({ y, height }, args: Decoding & { blocks: Block[]; packed: Uint8Array }) => {
      const { layout, picking, field, blocks, packed } = args;
      const row = new Uint8Array(layout.rowBytes);
      for (const block of blocks.slice(y, y + height)) {
        const rows = new Rows(block, layout, picking, row);
        if (block.count === 0) {
          rows.leaveBlank(field);
          continue;
        }
        try {
          const bytes = packed.subarray(block.offset, block.offset + block.count);
          const size = layout.rowBytes * layout.blockHeight;
          for (const piece of CODECS[layout.compression].whole(bytes, size)) {
            rows.rest = piece;
            if (rows.fill(field)) break;
          }
        } catch (error) {
          throw failure(layout, error);
        }
        if (!rows.fill(field)) throw endsTooSoon(layout);
      }
    },
  ),
};

/** A block too large to hold, decoded as its rows are asked for. It cannot go back. */
export class BlockStream {
  readonly rows: Rows;
  readonly #layout: BlockLayout;
  readonly #pieces?: AsyncGenerator<Uint8Array>;

  constructor(bytes: Bytes, block: Block, layout: BlockLayout, picking: Picking) {
    this.rows = new Rows(block, layout, picking, new Uint8Array(layout.rowBytes));
    this.#layout = layout;
    if (block.count === 0) return;
    this.#pieces = (async function* () {
      await loadCodecs();
      yield* CODECS[layout.compression].stream(chunksOf(bytes, block));
    })();
  }

  /** Fills the block's part of a field. */
  async fill(field: Field, breathe: () => Promise<void>): Promise<void> {
    if (!this.#pieces) return this.rows.leaveBlank(field);
    while (!this.rows.fill(field)) {
      await breathe();
      const { done, value } = await this.#pieces.next().catch((error) => {
        throw failure(this.#layout, error);
      });
      if (done) throw endsTooSoon(this.#layout);
      this.rows.rest = value;
    }
  }

  close(): void {
    this.#pieces?.return(undefined).catch(() => {});
  }
}

/** Cuts a block's expanded bytes into rows. */
class Rows {
  /** The expanded bytes that are not used yet. */
  rest: Uint8Array = new Uint8Array();
  /** The image's row that comes next. */
  y: number;
  #filled = 0;

  constructor(
    readonly block: Block,
    readonly layout: BlockLayout,
    readonly picking: Picking,
    readonly row: Uint8Array,
  ) {
    this.y = block.y;
  }

  /** Decodes the rows that are in the field, and says whether there were bytes for them all. */
  fill(field: Field): boolean {
    const { row } = this;
    for (; this.y < this.#end(field); this.y++, this.#filled = 0) {
      const part = this.rest.subarray(0, row.length - this.#filled);
      row.set(part, this.#filled);
      this.rest = this.rest.subarray(part.length);
      if ((this.#filled += part.length) < row.length) return false;
      if (this.y < field.y) continue;
      decodeRow(rowOf(field, this.y, this.block), row, this.layout, this.picking);
    }
    return true;
  }

  /** Fills in a block that was never written. */
  leaveBlank(field: Field): void {
    for (let y = Math.max(this.y, field.y); y < this.#end(field); y++) {
      rowOf(field, y, this.block).fill(absentSample(this.picking));
    }
  }

  #end(field: Field): number {
    return Math.min(this.block.y + this.block.height, field.y + field.height);
  }
}

function* chunksOf(bytes: Bytes, { offset, count }: Block): Generator<Uint8Array> {
  for (let done = 0; done < count; done += 2 ** 16) {
    yield new Uint8Array(bytes.at(offset + done, Math.min(2 ** 16, count - done)));
  }
}

function failure({ label }: BlockLayout, error: unknown): DrumlinError {
  if (error instanceof DrumlinError) return error;
  return damaged(label, `a block does not expand (${messageOf(error)})`);
}

function endsTooSoon({ label }: BlockLayout): DrumlinError {
  return damaged(label, "a block ends too soon");
}
