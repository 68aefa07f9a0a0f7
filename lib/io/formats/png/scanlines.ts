import { DrumlinError, messageOf } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { zlib } from "../zlib.ts";
import { damaged, imageData, type PngHeader } from "./chunks.ts";
import { UNFILTERS } from "./unfilter.ts";

/** A PNG's rows, inflated and unfiltered as they are asked for. */
export class Scanlines {
  readonly #bytes: Bytes;
  readonly #bitsPerPixel: number;
  readonly #pieces: AsyncGenerator<Uint8Array, void>;
  /** What is left of the piece last inflated. */
  #rest: Uint8Array = new Uint8Array();
  #row = new Uint8Array();
  #above = new Uint8Array();

  constructor(bytes: Bytes, { width, depth, channels }: PngHeader) {
    this.#bytes = bytes;
    this.#bitsPerPixel = depth * channels;
    this.#pieces = zlib().inflate.stream(imageData(bytes));
    this.startPass(width);
  }

  /** Begins a pass of an interlaced image, whose rows have this many pixels. */
  startPass(width: number): void {
    const length = Math.ceil(width * this.#bitsPerPixel / 8);
    const blank = () => new Uint8Array(new ArrayBuffer(4 * Math.ceil(length / 4)), 0, length);
    [this.#row, this.#above] = [blank(), blank()];
  }

  /** The last row, unfiltered. Whoever takes rows still filtered has to keep it so. */
  get last(): Uint8Array {
    return this.#row;
  }

  /** Passes each of the next `count` rows to `use`. */
  take(
    count: number,
    breathe: () => Promise<void>,
    use: (row: Uint8Array, index: number) => void,
  ): Promise<void> {
    return this.takeFiltered(count, breathe, () => this.#above, (filter, index) => {
      const row = this.#above;
      UNFILTERS[filter](row, this.#row, Math.ceil(this.#bitsPerPixel / 8));
      this.#above = this.#row;
      this.#row = row;
      use(row, index);
    });
  }

  /** Puts each of the next `count` rows in its `place`, and then tells `use` its filter. */
  async takeFiltered(
    count: number,
    breathe: () => Promise<void>,
    place: (index: number) => Uint8Array,
    use: (filter: number, index: number) => void,
  ): Promise<void> {
    for (let index = 0; index < count; index++) {
      const row = place(index);
      let filter = -1;
      for (let filled = 0; filled < row.length;) {
        if (this.#rest.length === 0) {
          await breathe();
          if (!await this.#refill()) throw damaged(this.#bytes, "its image data ends too soon");
        }
        const from = filter < 0 ? 1 : 0;
        if (filter < 0) filter = this.#rest[0];
        const part = this.#rest.subarray(from, from + row.length - filled);
        row.set(part, filled);
        filled += part.length;
        this.#rest = this.#rest.subarray(from + part.length);
      }
      if (!UNFILTERS[filter]) throw damaged(this.#bytes, `there is no row filter ${filter}`);
      use(filter, index);
    }
  }

  /** After the last row, lets zlib reach its checksum. Data beyond the image is not inflated. */
  async finish(): Promise<void> {
    await this.#refill();
    this.close();
  }

  close(): void {
    this.#pieces.return().catch(() => {});
  }

  async #refill(): Promise<boolean> {
    try {
      const { done, value } = await this.#pieces.next();
      if (!done) this.#rest = value;
      return !done;
    } catch (error) {
      if (error instanceof DrumlinError) throw error;
      throw damaged(this.#bytes, `its image data does not inflate (${messageOf(error)})`);
    }
  }
}
