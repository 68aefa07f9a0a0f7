import type { Tools } from "../../core/definition.ts";
import { DrumlinError, messageOf } from "../../core/errors.ts";
import type { FileHandle } from "../../core/host.ts";
import { type Resource, Resources } from "../../core/portable.ts";

/** So many bytes stay in memory before a temporary file is begun. */
const IN_MEMORY = 2 ** 21;

/** Runs of bytes that wait for later: in a temporary file if there can be one, or else in memory. */
export class BlobStore implements Resource {
  readonly #tools: Pick<Tools, "host" | "hold">;
  readonly #need: string;
  readonly #blobs: (Uint8Array | { at: number; length: number })[] = [];
  readonly #held = new Resources();
  #file?: FileHandle;
  #buffer = new Uint8Array();
  #inMemory = 0;
  #onDisk = 0;

  /** `need` starts the error for want of memory. */
  constructor(tools: Pick<Tools, "host" | "hold">, need: string) {
    this.#tools = tools;
    this.#need = need;
  }

  /** Stores a copy of some bytes, and gives its key. */
  add(bytes: Uint8Array): number {
    const { length } = bytes;
    try {
      if (this.#inMemory + length > IN_MEMORY) this.#file ??= this.#tools.host.files.scratch();
      for (let done = 0; this.#file && done < length;) {
        done += this.#file.writeAt(bytes.subarray(done), this.#onDisk + done);
      }
    } catch (error) {
      throw new DrumlinError(`cannot write a temporary file: ${messageOf(error)}`, {
        cause: error,
      });
    }
    if (this.#file) {
      this.#onDisk += length;
      return this.#blobs.push({ at: this.#onDisk - length, length }) - 1;
    }
    this.#held.use(this.#tools.hold(length, this.#need));
    this.#inMemory += length;
    return this.#blobs.push(new Uint8Array(bytes)) - 1;
  }

  /** The number of bytes under a key. */
  lengthOf(key: number): number {
    return this.#blobs[key].length;
  }

  /** Some or all bytes under a key. They are valid until the next call, and read-only. */
  get(key: number, start = 0, end = this.lengthOf(key)): Uint8Array {
    const blob = this.#blobs[key];
    if (blob instanceof Uint8Array) return blob.subarray(start, end);
    if (this.#buffer.length < end - start) this.#buffer = new Uint8Array(end - start);
    const bytes = this.#buffer.subarray(0, end - start);
    for (let done = 0; done < bytes.length;) {
      const count = this.#file!.readAt(bytes.subarray(done), blob.at + start + done);
      if (!count) throw new DrumlinError("a temporary file was cut short");
      done += count;
    }
    return bytes;
  }

  dispose(): void {
    this.#file?.close();
    this.#file = undefined;
    this.#blobs.length = 0;
    this.#buffer = new Uint8Array();
    this.#held.dispose();
  }
}
