import type { Resource } from "../core/portable.ts";
import { discard } from "./buffers.ts";

type Numbers = Float64Array<ArrayBuffer> | Int32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

interface Kind<T> {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** Only addresses are set aside for this, and no memory. */
const MOST_BYTES = 2 ** 32;

/** A list doubles until it is this large, and then grows by this much. */
const STEP_BYTES = 2 ** 22;

/**
 * A typed array that grows in place. Unlike a plain array it leaves no copies behind, and gives its
 * memory back as soon as it is disposed of. Where an engine cannot do that, it grows by copying.
 */
export class List<T extends Numbers> implements Resource {
  /** The values, and spare room after them. Read it again after a `push`. */
  data: T;
  length = 0;
  readonly #Kind: Kind<T>;
  #buffer = emptyBuffer();
  readonly #beforeGrowing?: (bytes: number) => void;

  /** `beforeGrowing` is told how many more bytes are about to be taken, and may throw. */
  constructor(Kind: Kind<T>, beforeGrowing?: (bytes: number) => void) {
    this.#Kind = Kind;
    this.#beforeGrowing = beforeGrowing;
    this.data = new Kind(this.#buffer, 0, 0);
  }

  /** A view of the values that there are now. */
  get values(): T {
    return new this.#Kind(this.#buffer, 0, this.length);
  }

  /** Adds a value, and gives its index. */
  push(value: number): number {
    if (this.length === this.data.length) this.#grow();
    this.data[this.length] = value;
    return this.length++;
  }

  /** Gives an empty list the values of an array that starts its own buffer, with no copy. */
  takeOver(values: T): void {
    this.#buffer = values.buffer;
    this.data = values;
    this.length = values.length;
  }

  /** Moves values that were taken over to where they can grow in place, and frees their array. */
  makeRoom(): void {
    const { values } = this;
    this.#buffer = emptyBuffer();
    this.#resize(values.byteLength);
    this.data.set(values);
    discard(values);
  }

  dispose(): void {
    if (!this.#buffer.resizable) discard(this.data);
    this.#resize(this.length = 0);
  }

  #grow(): void {
    const { byteLength, resizable } = this.#buffer;
    const more = Math.min(Math.max(byteLength, 2 ** 12), resizable ? STEP_BYTES : Infinity);
    this.#beforeGrowing?.(more);
    this.#resize(byteLength + more);
  }

  #resize(bytes: number): void {
    if (this.#buffer.resizable) this.#buffer.resize(bytes);
    else {
      const copy = new Uint8Array(bytes);
      if (bytes > 0) copy.set(new Uint8Array(this.#buffer));
      this.#buffer = copy.buffer;
    }
    this.data = new this.#Kind(this.#buffer, 0, bytes / this.#Kind.BYTES_PER_ELEMENT);
  }
}

function emptyBuffer(): ArrayBuffer {
  try {
    return new ArrayBuffer(0, { maxByteLength: MOST_BYTES });
  } catch {
    // Phones and 32-bit systems have too few addresses.
    return new ArrayBuffer(0);
  }
}
