import type { Resource } from "../core/portable.ts";
import type { FileHandle } from "../core/host.ts";
import { type Field, indexOf } from "../core/field.ts";
import { between, MAX_FILE_CELLS, type Region } from "../core/grid.ts";
import type { Job } from "./job.ts";

/**
 * The file holds columns this wide, each from top to bottom, so rows and columns both read fast.
 */
export const COLUMN = 64;

/** The most rows of a column in one read or write. */
const ROWS_AT_ONCE = 4096;

/**
 * A region's heights in a temporary file. The file has no name, so it goes when its process does.
 */
export class Spill implements Resource {
  readonly region: Region;
  readonly #job: Job;
  readonly #buffer = new Float32Array(COLUMN * ROWS_AT_ONCE);
  #file?: FileHandle;

  private constructor(job: Job, region: Region, file: FileHandle) {
    this.#job = job;
    this.region = region;
    this.#file = file;
  }

  /** Gives an empty spill, if the system lets us have one. Without it, a job only takes longer. */
  static open(job: Job, region: Region): Spill | undefined {
    if (diskless.has(job) || region.width * region.height > MAX_FILE_CELLS) return;
    try {
      const file = job.host.files.scratch(), spill = file && new Spill(job, region, file);
      job.onEnd(() => spill?.dispose());
      return spill;
    } catch {
      diskless.add(job);
    }
  }

  /** False once it is closed, which a full disk also does. */
  get isOpen(): boolean {
    return this.#file !== undefined;
  }

  /** Stores a part of a field. The part's sides lie on the sides of columns. */
  async write(field: Field, part: Region): Promise<void> {
    for (const { piece, values, bytes, at } of this.#piecesOf(part)) {
      for (let j = 0; j < piece.height; j++) {
        const from = indexOf(field, piece.x, piece.y + j);
        values.set(field.data.subarray(from, from + piece.width), j * piece.width);
      }
      try {
        for (let done = 0; done < bytes.length;) {
          done += this.#file!.writeAt(bytes.subarray(done), at + done);
        }
      } catch {
        diskless.add(this.#job);
        return this.dispose();
      }
      await this.#job.breathe();
    }
  }

  /** Fills a field with what was stored. */
  async read(out: Field): Promise<void> {
    for (const { piece, values, bytes, at } of this.#piecesOf(out)) {
      for (let done = 0; done < bytes.length;) {
        const count = this.#file!.readAt(bytes.subarray(done), at + done);
        if (!count) throw new Error("a temporary file was cut short");
        done += count;
      }
      const left = Math.max(piece.x, out.x);
      const width = Math.min(piece.x + piece.width, out.x + out.width) - left;
      for (let j = 0, from = left - piece.x; j < piece.height; j++, from += piece.width) {
        out.data.set(values.subarray(from, from + width), indexOf(out, left, piece.y + j));
      }
      await this.#job.breathe();
    }
  }

  dispose(): void {
    this.#file?.close();
    this.#file = undefined;
  }

  /** Gives each stretch of the file that a part touches, with a temporary buffer of its size. */
  *#piecesOf(part: Region) {
    const { x, y, width, height } = this.region, bottom = part.y + part.height;
    for (let left = part.x - (part.x - x) % COLUMN; left < part.x + part.width; left += COLUMN) {
      for (let top = part.y; top < bottom; top += ROWS_AT_ONCE) {
        const right = Math.min(left + COLUMN, x + width);
        const piece = between(left, top, right, Math.min(top + ROWS_AT_ONCE, bottom));
        const values = this.#buffer.subarray(0, piece.width * piece.height);
        const at = (left - x) * height + (top - y) * piece.width;
        yield {
          piece,
          values,
          at: 4 * at,
          bytes: new Uint8Array(values.buffer, 0, values.byteLength),
        };
      }
    }
  }
}

/** The jobs that have found no room for a spill, and so do not try again. */
const diskless = new WeakSet<Job>();
