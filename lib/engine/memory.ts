import { DrumlinError } from "../errors.ts";
import type { Field } from "../model/field.ts";
import { checkSize, type Region } from "../model/grid.ts";
import { memoryText } from "../options/memory.ts";
import { giveBuffer, takeBuffer } from "./buffers.ts";

/** The memory of a job that names none. */
export const DEFAULT_MEMORY = 2 ** 30;

/** The bytes of a region's heights. */
export function bytesOf({ width, height }: Pick<Region, "width" | "height">): number {
  return 4 * width * height;
}

/** The shared memory that one job holds, and the fields that it keeps for later. */
export class Memory {
  readonly limit: number;
  readonly #held = new Map<ArrayBufferLike, { bytes: number; users: number }>();
  /** Oldest first. */
  readonly #kept = new Map<object, Field>();
  #used = 0;

  constructor(limit = DEFAULT_MEMORY) {
    this.limit = limit;
  }

  /** The bytes that are in use, apart from fields that are only kept. */
  get pinned(): number {
    return this.#kept.values().reduce((sum, field) => sum - this.spare(field), this.#used);
  }

  /** The bytes that letting go of a kept field would free. */
  spare(field: Field): number {
    const held = this.#held.get(field.data.buffer);
    return held?.users === 1 ? held.bytes : 0;
  }

  /** Takes memory from the pool, for one user. Kept fields make way for it. */
  take(bytes: number): SharedArrayBuffer {
    for (const [owner, field] of this.#kept) {
      if (this.#used + bytes <= this.limit / 2) break;
      if (this.spare(field)) this.drop(owner);
    }
    const buffer = takeBuffer(bytes);
    this.#held.set(buffer, { bytes, users: 1 });
    this.#used += bytes;
    return buffer;
  }

  takeField({ x, y, width, height }: Region): Field {
    checkSize({ width, height });
    const data = new Float32Array(this.take(4 * width * height), 0, width * height);
    return { x, y, width, height, data };
  }

  /** Counts one more user of a field, unless it is a store's. */
  retain(field: Field): Field {
    const held = this.#held.get(field.data.buffer);
    if (held) held.users++;
    return field;
  }

  /** Counts one user less. With none left, the memory goes back to the pool. */
  release(buffer: ArrayBufferLike): void {
    const held = this.#held.get(buffer);
    if (!held || --held.users > 0) return;
    this.#held.delete(buffer);
    this.#used -= held.bytes;
    giveBuffer(buffer as SharedArrayBuffer);
  }

  /** Keeps a field in place of its owner's last one, for as long as there is room. */
  keep(owner: object, field: Field): void {
    this.retain(field);
    this.drop(owner);
    this.#kept.set(owner, field);
  }

  keptBy(owner: object): Field | undefined {
    return this.#kept.get(owner);
  }

  drop(owner: object): void {
    const field = this.#kept.get(owner);
    if (this.#kept.delete(owner)) this.release(field!.data.buffer);
  }

  /** Counts memory that something else holds until the job ends, or refuses it. */
  reserve(bytes: number, need: string): void {
    this.check(bytes, need);
    this.#used += bytes;
  }

  /** Refuses to go past the limit. `need` says what the memory is for. */
  check(bytes: number, need: string): void {
    if (this.pinned + bytes <= this.limit) return;
    throw new DrumlinError(
      `${need}, and that does not fit in the memory of ${memoryText(this.limit)}; ` +
        `give --memory ${memoryText(this.pinned + bytes)} or more`,
    );
  }

  end(): void {
    for (const buffer of this.#held.keys()) giveBuffer(buffer as SharedArrayBuffer);
    this.#held.clear();
    this.#kept.clear();
  }
}
