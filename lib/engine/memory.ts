import type { Resource } from "../core/portable.ts";
import { DrumlinError } from "../core/errors.ts";
import type { Field } from "../core/field.ts";
import { checkSize, type Region } from "../core/grid.ts";
import { memoryText } from "../core/options/memory.ts";
import { giveBuffer, releaseSpareBuffers, takeBuffer } from "./buffers.ts";

/** The memory of a job that names none. */
const DEFAULT_MEMORY = 2 ** 30;

/** What a thread takes before any scratch: its heap, and garbage that is not yet collected. */
const THREAD_BYTES = 26 * 2 ** 20;

/** What threads get beyond the limit, so that a few of them run in any memory. */
const THREAD_ALLOWANCE = 64 * 2 ** 20;

/** What an output may hold beyond the limit, so that ordinary pictures are made in any memory. */
const OUTPUT_ALLOWANCE = 48 * 2 ** 20;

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
  /** What outputs hold. Only the part past their allowance is in `#used`. */
  #holding = 0;

  constructor(limit = DEFAULT_MEMORY) {
    this.limit = limit;
  }

  /** The bytes that are in use, apart from fields that are only kept. */
  get pinned(): number {
    return [...this.#kept.values()].reduce((sum, field) => sum - this.spare(field), this.#used);
  }

  /** The bytes that letting go of a kept field would free. */
  spare(field: Field): number {
    const held = this.#held.get(field.data.buffer);
    return held?.users === 1 ? held.bytes : 0;
  }

  /** Takes memory from the pool, for one user. Kept fields make way for it. */
  take(bytes: number): SharedArrayBuffer {
    this.#evict(() => this.#used + bytes > this.limit / 2);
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

  /** Adds a reference to a field, unless it belongs to a store. */
  retain(field: Field): Field {
    const held = this.#held.get(field.data.buffer);
    if (held) held.users++;
    return field;
  }

  /** Drops a reference. With none left, the memory goes back to the pool. */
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

  /** The most bytes that `hold` would grant. */
  get room(): number {
    return Math.max(0, this.limit - this.pinned) + Math.max(0, OUTPUT_ALLOWANCE - this.#holding);
  }

  /** Whether more is in use than the half that fields usually get. */
  get tight(): boolean {
    return this.#holding > OUTPUT_ALLOWANCE && this.#used > this.limit / 2;
  }

  /** Counts memory that an output holds until the result is disposed of, or refuses it. */
  hold(bytes: number, need: string): Resource {
    const excess = (holding: number) => Math.max(0, holding - OUTPUT_ALLOWANCE);
    const add = (more: number) => {
      this.#used += excess(this.#holding + more) - excess(this.#holding);
      this.#holding += more;
    };
    if (bytes > this.room) this.#refuseOutput(bytes, need);
    add(bytes);
    if (this.tight) {
      this.#evict(() => this.#used > this.limit);
      releaseSpareBuffers();
    }
    return { dispose: () => add(-bytes) };
  }

  /** How many threads fit if each takes `scratch` bytes. It is at least 1. */
  threadsWith(scratch: number): number {
    const taken = Math.max(this.#used, this.limit / 2) + Math.min(this.#holding, OUTPUT_ALLOWANCE);
    const threads = (this.limit + THREAD_ALLOWANCE - taken) / (THREAD_BYTES + scratch);
    return Math.max(1, Math.floor(threads));
  }

  /** Refuses scratch that does not fit even for one thread. */
  checkScratch(bytes: number, need: string): void {
    const allowance = Math.max(0, OUTPUT_ALLOWANCE - this.#holding);
    if (bytes > this.limit - this.pinned + allowance) this.#refuseOutput(bytes, need);
  }

  /** Refuses to go past the limit. `need` says what the memory is for. */
  check(bytes: number, need: string): void {
    if (this.pinned + bytes > this.limit) this.#refuse(this.pinned + bytes, need);
  }

  /** Keeps all that is held out of the pool, as some worker may still be writing to it. */
  abandon(): void {
    this.#held.clear();
    this.#kept.clear();
  }

  /**
   * Strips grow with the memory, to half of it or to twice the thinnest, so that is allowed for.
   */
  #refuseOutput(bytes: number, need: string): never {
    const own = Math.max(0, this.#holding + bytes - OUTPUT_ALLOWANCE);
    const fields = this.pinned - Math.max(0, this.#holding - OUTPUT_ALLOWANCE);
    this.#refuse(own + Math.max(own, 2 * fields), need);
  }

  #refuse(enough: number, need: string): never {
    throw new DrumlinError(
      `${need}, and that does not fit in the memory of ${memoryText(this.limit)}; ` +
        `give --memory ${memoryText(enough)} or more`,
    );
  }

  /** Evicts kept fields, oldest first, while memory is short. */
  #evict(short: () => boolean): void {
    for (const [owner, field] of this.#kept) {
      if (!short()) break;
      if (this.spare(field)) this.drop(owner);
    }
  }

  end(): void {
    for (const buffer of this.#held.keys()) giveBuffer(buffer as SharedArrayBuffer);
    this.#held.clear();
    this.#kept.clear();
  }
}
