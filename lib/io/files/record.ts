import { type Access, checkAccess, type Files } from "../../core/host.ts";
import { fileLabel } from "../../core/text.ts";
import { basename, dirname, extname, join } from "../../core/path.ts";
import { DrumlinError, UsageError } from "../../core/errors.ts";
import type { Companion } from "../../core/definition.ts";
import { onFile } from "./failure.ts";
import { type Destination, destinationOf, tryFolderOf } from "./destination.ts";

/** A file that the job reads. */
interface Read extends Partial<Companion> {
  path: string;
  /** True if the job names it as an input by itself, so that a result may take its place. */
  replaceable: boolean;
}

/** A file that the job writes or removes. */
interface Written extends Partial<Companion> {
  path: string;
  /** True if it appears while the job still reads, as a tile does. */
  early?: boolean;
  saved?: boolean;
}

/**
 * Every file that one job reads or writes, by its real path. It refuses a write that would harm
 * another of them, or that the job's sandbox forbids.
 */
export class FileRecord {
  readonly files: Files;
  readonly #read = new Map<string, Read[]>();
  readonly #written = new Map<string, Written>();
  /** What each input and companion was like when it was opened. */
  readonly #stamps = new Map<string, string>();
  readonly #inputs = new Set<string>();
  readonly #triedFolders = new Set<string>();

  constructor(files: Files) {
    this.files = files;
  }

  /** The number of files that `checkInputs` looks at. */
  get inputCount(): number {
    return this.#inputs.size;
  }

  /** Records a file that holds heights. */
  addInput(path: string, { replaceable = false } = {}): void {
    this.#inputs.add(path);
    if (this.#stamp(path)) this.#addRead({ path, replaceable });
  }

  /** Records a file that has a say in how an input is read, or would have if it were there. */
  addCompanion(companion: Companion): void {
    if (this.#stamp(companion.path)) this.#addRead({ ...companion, replaceable: false });
  }

  /** Records a file that has been read already and must stay, such as the graph itself. */
  keep(path: string): void {
    this.#addRead({ path, replaceable: false });
  }

  /** Refuses to go on if some input is no longer the file that was opened. */
  checkInputs(paths: Iterable<string> = this.#inputs): void {
    for (const path of paths) {
      if (this.#stamps.get(path) === this.#stampOf(path)) continue;
      throw new DrumlinError(`${fileLabel(path)} changed while it was read; run the job again`);
    }
  }

  /** Finds out, before work starts, whether a file can be saved. `-` is standard output. */
  async plan(path: string, { early = false } = {}): Promise<void> {
    const target = await this.#claim({ path, early }, "output", early);
    const folder = dirname(target.path);
    if (path === "-" || target.existing?.kind === "stream" || this.#triedFolders.has(folder)) {
      return;
    }
    await onFile("write", path, () => tryFolderOf(this.files, target, path));
    this.#triedFolders.add(folder);
  }

  /** Records a file that another job is to save. Only its name is checked. */
  promise(path: string): void {
    const file = { path, early: true };
    checkAccess(this.files, "output", path);
    this.#checkAlone(file, this.#keyOf(path));
    this.#written.set(this.#keyOf(path), file);
  }

  /** Gives the destination of a file that is about to be saved, planned or not. */
  async take(file: Pick<Written, "path" | "describes">): Promise<Destination> {
    const planned = this.#written.get(this.#keyOf(file.path));
    if (planned?.path !== file.path || planned.saved || file.describes) {
      return await this.#claim({ ...file, saved: true }, file.describes ? "write" : "output");
    }
    planned.saved = true;
    return await onFile("write", file.path, () => destinationOf(this.files, file.path));
  }

  /** Refuses a companion as `take` would, but does not claim it. */
  async checkSave(companion: Companion): Promise<void> {
    await this.#check(companion, "write", true);
  }

  /** Refuses to remove a file that the job needs. A link goes, and not what it leads to. */
  checkRemoval(file: Pick<Written, "path" | "describes">): void {
    const entry = join(this.files.realPath(dirname(file.path)), basename(file.path));
    for (const read of this.#read.get(this.#folded(entry)) ?? []) {
      if (read.describes && this.#leftToWriter(read, file)) continue;
      throw new UsageError(
        `${fileLabel(file.path)} would be removed with the file that it belongs to, ` +
          "but the job reads it; pick another name",
      );
    }
  }

  /** Whether the job has a file for this path. */
  willSave(path: string): boolean {
    return this.#written.has(this.#keyOf(path));
  }

  /** Whether a companion could be saved at this path. */
  isFree(path: string): boolean {
    return !this.files.refusal("write", path) && !this.willSave(path);
  }

  async #claim(file: Written, access: Access, makesFolders = false): Promise<Destination> {
    const target = await this.#check(file, access, makesFolders);
    this.#written.set(this.#folded(target.path), file);
    return target;
  }

  async #check(file: Written, access: Access, makesFolders = false): Promise<Destination> {
    const { path } = file;
    checkAccess(this.files, access, path);
    const target = await onFile("write", path, () => destinationOf(this.files, path, makesFolders));
    this.#checkAlone(file, this.#folded(target.path));
    return target;
  }

  #checkAlone(file: Written, key: string): void {
    const { path } = file, other = this.#written.get(key);
    if (other) {
      const alias = other.path === path ? "" : `, as it is also ${fileLabel(other.path, "write")}`;
      throw new UsageError(`${fileLabel(path, "write")} would be written twice${alias}`);
    }
    for (const read of this.#read.get(key) ?? []) this.#checkSpared(read, file);
  }

  #addRead(read: Read): void {
    const key = this.#keyOf(read.path), written = this.#written.get(key);
    if (written) this.#checkSpared(read, written);
    this.#read.set(key, [...this.#read.get(key) ?? [], read]);
  }

  #checkSpared(read: Read, file: Written): void {
    if (read.describes ? this.#leftToWriter(read, file) : read.replaceable && !file.early) return;
    const role = read.describes
      ? `says how to read the input ${fileLabel(read.describes)}`
      : `is an input${file.early ? ", which other tiles still need" : " of this job"}`;
    throw new UsageError(`${fileLabel(file.path)} ${role}; pick another name`);
  }

  /** Files with one stem may share a companion's name, and only a format can tell whose it is. */
  #leftToWriter({ describes }: Read, file: Written): boolean {
    return file.describes !== undefined &&
      this.#stemOf(file.describes) === this.#stemOf(describes!);
  }

  /** Whether there is a file. The first look counts. */
  #stamp(path: string): boolean {
    if (!this.#stamps.has(path)) this.#stamps.set(path, this.#stampOf(path));
    return this.#stamps.get(path) !== "";
  }

  /** Without the time of the last change of status, which a backup or an indexer may move. */
  #stampOf(path: string): string {
    const info = this.files.peek(path);
    return info?.kind === "file" ? `${info.size} ${info.inode} ${info.modified}` : "";
  }

  #keyOf(path: string): string {
    const isStream = path === "-" || this.files.peek(path)?.kind === "stream";
    return this.#folded(isStream ? path : this.files.realPath(path));
  }

  #stemOf(path: string): string {
    const key = this.#keyOf(path);
    return key.slice(0, key.length - extname(key).length);
  }

  #folded(path: string): string {
    return this.files.ignoresCase ? path.toLowerCase() : path;
  }
}
