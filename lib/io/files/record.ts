import { basename, dirname, join, parse } from "node:path";
import { DrumlinError, UsageError } from "../../core/errors.ts";
import type { Companion } from "../../core/definition.ts";
import { fileLabel, onFile } from "./failure.ts";
import { admit, type Fence, isAdmitted, type Use } from "./fence.ts";
import { infoOf, realPathOf } from "./paths.ts";
import { type Target, targetOf, tryFolderOf } from "./target.ts";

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

/** Their usual disks take names in any letter case for one file. */
const IGNORES_CASE = Deno.build.os === "windows" || Deno.build.os === "darwin";

/**
 * Every file that one job reads or writes, by its real path. It refuses a write that would harm
 * another of them, or that the job's sandbox forbids.
 */
export class FileRecord {
  /** What the job may write, if not everything. */
  readonly sandbox?: Fence;
  readonly #read = new Map<string, Read[]>();
  readonly #written = new Map<string, Written>();
  /** What each input and companion was like when it was opened. */
  readonly #stamps = new Map<string, string>();
  readonly #inputs = new Set<string>();
  readonly #triedFolders = new Set<string>();

  constructor(sandbox?: Fence) {
    this.sandbox = sandbox;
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
      if (this.#stamps.get(path) === stampOf(path)) continue;
      throw new DrumlinError(`${fileLabel(path)} changed while it was read; run the job again`);
    }
  }

  /**
   * Finds out, before work starts, whether a file can be saved. `-` is standard output. A `trusted`
   * path is the user's own, and not a graph's.
   */
  async plan(path: string, { early = false, trusted = false } = {}): Promise<void> {
    const target = await this.#claim({ path, early }, trusted ? undefined : "output", early);
    const folder = dirname(target.path);
    if (path === "-" || target.existing?.isFile === false || this.#triedFolders.has(folder)) return;
    await onFile("write", path, () => tryFolderOf(target, path));
    this.#triedFolders.add(folder);
  }

  /** Records a file that another job is to save. Only its name is checked. */
  promise(path: string): void {
    const file = { path, early: true };
    admit("output", path, this.sandbox);
    this.#checkAlone(file, keyOf(path));
    this.#written.set(keyOf(path), file);
  }

  /** Gives the target of a file that is about to be saved, planned or not. */
  async take(file: Pick<Written, "path" | "describes">): Promise<Target> {
    const planned = this.#written.get(keyOf(file.path));
    if (planned?.path !== file.path || planned.saved || file.describes) {
      return await this.#claim({ ...file, saved: true }, file.describes ? "write" : "output");
    }
    planned.saved = true;
    admit("write", file.path);
    return await onFile("write", file.path, () => resolved(file.path));
  }

  /** Refuses a companion as `take` would, but does not claim it. */
  async checkSave(companion: Companion): Promise<void> {
    await this.#check(companion, "write", true);
  }

  /** Refuses to remove a file that the job needs. A link goes, and not what it leads to. */
  checkRemoval(file: Pick<Written, "path" | "describes">): void {
    const entry = join(realPathOf(dirname(file.path)), basename(file.path));
    for (const read of this.#read.get(folded(entry)) ?? []) {
      if (read.describes && this.#leftToWriter(read, file)) continue;
      throw new UsageError(
        `${fileLabel(file.path)} would be removed with the file that it belongs to, ` +
          "but the job reads it; pick another name",
      );
    }
  }

  /** Whether the job has a file for this path. */
  willSave(path: string): boolean {
    return this.#written.has(keyOf(path));
  }

  /** Whether a companion could be saved at this path. */
  isFree(path: string): boolean {
    return isAdmitted("write", path) && !this.sandbox?.("write", path) && !this.willSave(path);
  }

  async #claim(file: Written, use: Use | undefined, makesFolders = false): Promise<Target> {
    const target = await this.#check(file, use, makesFolders);
    this.#written.set(folded(target.path), file);
    return target;
  }

  async #check(file: Written, use: Use | undefined, makesFolders = false): Promise<Target> {
    const { path } = file;
    admit("write", path);
    if (use) admit(use, path, this.sandbox);
    const target = await onFile("write", path, () => resolved(path, makesFolders));
    this.#checkAlone(file, folded(target.path));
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
    const key = keyOf(read.path), written = this.#written.get(key);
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
    return file.describes !== undefined && stemOf(file.describes) === stemOf(describes!);
  }

  /** Whether there is a file. The first look counts. */
  #stamp(path: string): boolean {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
    return this.#stamps.get(path) !== "";
  }
}

function resolved(path: string, makesFolders = false): Target {
  return path === "-" ? { path } : targetOf(path, { makesFolders });
}

function keyOf(path: string): string {
  return path === "-" || infoOf(path)?.isFile === false ? folded(path) : folded(realPathOf(path));
}

function folded(path: string): string {
  return IGNORES_CASE ? path.toLowerCase() : path;
}

function stemOf(path: string): string {
  const { dir, name } = parse(realPathOf(path));
  return folded(join(dir, name));
}

/** Without the time of the last change of status, which a backup or an indexer may move. */
function stampOf(path: string): string {
  const info = infoOf(path);
  return info?.isFile ? `${info.size} ${info.ino} ${info.mtime?.getTime()}` : "";
}
