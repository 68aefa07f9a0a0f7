import { cacheToolsOf } from "../../hosts/cache_tools.ts";
import { sharedBuffer } from "../../core/portable.ts";
import { withExtension } from "../../io/formats/beside.ts";
import { readFile } from "../../io/files/bytes.ts";
import { checkAccess, type FileHandle, type Files } from "../../core/host.ts";
import { join, relative, resolve } from "../../core/path.ts";
import type { Job, Store } from "../../engine/job.ts";
import type { Step } from "../../engine/step.ts";
import { onFile } from "../../io/files/failure.ts";
import { FileRecord } from "../../io/files/record.ts";
import { Staging } from "../../io/files/staging.ts";
import { removeLeftovers } from "../../io/files/temporary.ts";
import type { Definition } from "../../core/definition.ts";
import { isPlainObject } from "../../core/options/option.ts";
import { digestOf, digestOfFile, Fingerprints, stampOf } from "./fingerprint.ts";
import type { Tile } from "../../io/tiles/layout.ts";

const DIGEST_LENGTH = 64;
const LOCK_POLL_MS = 50;

/** What a finished tile was made from, and the digest of each of its files. */
interface Receipt {
  /** Missing if that cannot be known, as with a user's own node. */
  made?: string;
  files: [path: string, digest: string][];
}

/**
 * What the jobs of a tiled build share. An entry is named by a digest of all that it depends on,
 * appears whole, and is checked when read, so it is either right or missing.
 */
export class Cache implements Store {
  readonly #files: Files;
  readonly #folder: string;
  readonly #job: Job;
  readonly #record: FileRecord;
  readonly #fingerprints: Fingerprints;

  constructor(folder: string, job: Job, record: FileRecord) {
    checkAccess(record.files, "make folder", folder);
    this.#files = record.files;
    this.#folder = folder;
    this.#record = record;
    this.#job = job;
    this.#fingerprints = new Fingerprints(job, (path) => this.#digestOfInput(path));
  }

  async once<T>(step: Step, name: string, compute: () => Promise<T>, by?: Definition): Promise<T> {
    const fingerprint = !(by ?? step.node).own && await this.#fingerprints.of(step);
    if (!fingerprint) return await compute();
    return await this.#once(digestOf(this.#files, fingerprint, name), async () => {
      const value = await compute();
      this.#record.checkInputs();
      return value;
    });
  }

  /** Takes the digests of an output's inputs, while they are still the files that were opened. */
  async digestInputs(step: Step): Promise<void> {
    await this.#fingerprints.of(step);
  }

  /** Records the files that a tile of an output has just been given. */
  async markDone(step: Step, tile: Tile, file: string, paths: string[]): Promise<void> {
    const fingerprint = await this.#fingerprints.of(step);
    const receipt: Receipt = { made: fingerprint && this.#made(fingerprint, tile), files: [] };
    for (const path of paths) receipt.files.push([this.#near(path), await this.#digest(path)]);
    await this.#write(this.#receiptName(file), receipt, file);
  }

  /** Whether a tile's files are still those that this very output made. */
  async isDone(step: Step, tile: Tile, file: string): Promise<boolean> {
    const fingerprint = await this.#fingerprints.toResume(step);
    const receipt = (await this.#read<Receipt>(this.#receiptName(file)))?.value;
    if (receipt?.made !== this.#made(fingerprint, tile)) return false;
    for (const [path, digest] of receipt.files) {
      if (await this.#digest(resolve(this.#folder, path)) !== digest) return false;
    }
    return true;
  }

  /** A file of an earlier tile, its companions and its receipt, if it is still as it was written. */
  async filesOf(tile: string, path: string): Promise<string[] | undefined> {
    const name = this.#receiptName(tile);
    const listed = (await this.#read<Receipt>(name))?.value.files ?? [];
    const stem = withExtension(resolve(path), "."), unchanged = [];
    for (const [near, digest] of listed) {
      const one = resolve(this.#folder, near);
      if (one.startsWith(stem) && await this.#digest(one) === digest) unchanged.push(one);
    }
    return unchanged.includes(resolve(path)) ? [...unchanged, join(this.#folder, name)] : undefined;
  }

  /** Removes what a killed job has left of some tiles, their sidecars and their receipts. */
  tidy(files: readonly string[]): void {
    removeLeftovers(this.#files, files, this.#folder);
  }

  /** A mesh ends where its neighbour starts, so the overlap counts even if the area is the same. */
  #made(fingerprint: string, { area }: Tile): string {
    return digestOf(this.#files, fingerprint, area, this.#job.world.overlap ?? 0);
  }

  #receiptName(file: string): string {
    return `${digestOf(this.#files, this.#near(file))}.tile`;
  }

  /** A path from the cache, so that the tiles and their cache can be moved together. */
  #near(path: string): string {
    return relative(this.#folder, path);
  }

  #digest(path: string): Promise<string> {
    return digestOfFile(this.#files, path, () => this.#job.breathe());
  }

  /** Each of a thousand jobs would otherwise read all of a large input. */
  async #digestOfInput(path: string): Promise<string> {
    const stamp = stampOf(this.#files, path);
    const digest = await (stamp ? this.#once(stamp, () => this.#digest(path)) : this.#digest(path));
    this.#record.checkInputs([path]);
    return digest;
  }

  async #once<T>(name: string, compute: () => Promise<T>): Promise<T> {
    let entry = await this.#read<T>(name);
    if (entry) return entry.value;
    const lock = await this.#lock(name);
    try {
      entry = await this.#read<T>(name);
      if (entry) return entry.value;
      const value = await compute();
      await this.#write(name, value);
      return value;
    } finally {
      lock.close();
    }
  }

  /** Makes other jobs wait for this one's result. The system lets go if the process dies. */
  async #lock(name: string): Promise<FileHandle> {
    const path = await this.#pathFor(`${name}.lock`);
    const file = await onFile("write", path, () => this.#files.open(path, "lock"));
    try {
      // Where a disk has no locks, each job does the work, and all get the same result.
      let locked;
      while ((locked = await file.tryLock()) === false) {
        await new Promise((resolve) => setTimeout(resolve, LOCK_POLL_MS));
        await this.#job.breathe();
      }
      if (locked) removeLeftovers(this.#files, [join(this.#folder, name)]);
      return file;
    } catch (error) {
      file.close();
      throw error;
    }
  }

  async #read<T>(name: string): Promise<{ value: T } | undefined> {
    const files = this.#files, path = join(this.#folder, name);
    const bytes = await readFile(files, path, "read").catch(() => new Uint8Array());
    const body = bytes.subarray(DIGEST_LENGTH);
    const stated = new TextDecoder().decode(bytes.subarray(0, DIGEST_LENGTH));
    if (stated === digestOf(files, body)) {
      return { value: shared(cacheToolsOf(files).deserialize(body)) as T };
    }
  }

  async #write(name: string, value: unknown, owner?: string): Promise<void> {
    const files = this.#files,
      body = cacheToolsOf(files).serialize(value),
      path = await this.#pathFor(name);
    const content = [new TextEncoder().encode(digestOf(files, body)), body];
    const staged = { record: new FileRecord(files), breathe: () => this.#job.breathe(), owner };
    await Staging.run(staged, (staging) => staging.save(path, content, this.#folder));
  }

  async #pathFor(name: string): Promise<string> {
    await onFile("write", this.#folder, () => this.#files.makeFolder(this.#folder));
    return join(this.#folder, name);
  }
}

/** The same data with its typed arrays in shared memory, which workers need not copy. */
function shared(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(shared);
  if (isPlainObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, shared(one)]));
  }
  if (!ArrayBuffer.isView(value)) return value;
  const Kind = value.constructor as new (buffer: SharedArrayBuffer) => Uint8Array;
  const copy = new Kind(sharedBuffer(value.byteLength));
  copy.set(value as Uint8Array);
  return copy;
}
