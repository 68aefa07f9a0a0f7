import type { Beside, Content } from "../../core/definition.ts";
import { piecesOf } from "./content.ts";
import { failureOn, onFile } from "./failure.ts";
import { LateHeader } from "./late_header.ts";
import { FileRecord } from "./record.ts";
import { type Target, unlessMissing } from "./target.ts";
import { temporaryName } from "./temporary.ts";

/** Options for {@linkcode Staging}. */
export interface StagingOptions {
  /** The job's files. Default: no others. */
  record?: FileRecord;
  signal?: AbortSignal;
  /** The path by which `removeLeftovers` finds all these files. Default: each by its own. */
  owner?: string;
}

/** A companion's name depends on what is on disk, so the commits of a process take turns. */
let lastCommit: Promise<unknown> = Promise.resolve();

/**
 * Files that appear together. Each is written under a temporary name beside its target, and all
 * are renamed at the end, so a failed or cancelled job leaves the old files as they were.
 */
export class Staging implements Disposable {
  readonly #breathe: () => Promise<void>;
  readonly #record: FileRecord;
  readonly #signal?: AbortSignal;
  readonly #owner?: string;
  readonly #staged = new Map<string, { path: string; target: string }>();
  readonly #removed = new Set<string>();
  readonly #last: (() => void | Promise<void>)[] = [];

  /** `breathe` is awaited between writes, and throws to cancel. */
  constructor(breathe: () => Promise<void>, { record, signal, owner }: StagingOptions = {}) {
    this.#breathe = breathe;
    this.#record = record ?? new FileRecord();
    this.#signal = signal;
    this.#owner = owner;
    // At once, since a job that is stuck on a pipe may never reach its end.
    signal?.addEventListener("abort", this.#discard);
  }

  [Symbol.dispose](): void {
    this.#signal?.removeEventListener("abort", this.#discard);
    this.#discard();
  }

  /** Writes a file's content, or that of a companion of `describes`. It gets its name at `commit`. */
  async save(path: string, content: Content, describes?: string): Promise<void> {
    const target = await this.#record.take({ path, describes });
    const file = path === "-"
      ? undefined
      : await onFile("write", path, () => this.#open(path, target));
    const put = async (pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>) => {
      for await (const piece of pieces) {
        await onFile("write", path, () => writeAll(file ?? Deno.stdout, piece));
        await this.#breathe();
      }
    };
    try {
      if (content instanceof LateHeader && file?.statSync().isFile) {
        await put(content.draft());
        file.seekSync(0, Deno.SeekMode.Start);
        await put([content.header()]);
      } else await put(piecesOf(content));
    } finally {
      file?.close();
    }
  }

  /** Has a file removed at `commit`. */
  remove(path: string, describes?: string): void {
    this.#record.checkRemoval({ path, describes });
    this.#removed.add(path);
  }

  /** Has `action` save or remove a file's companions, at the start of `commit`. */
  beside(file: string, action: (beside: Beside) => void | Promise<void>): void {
    this.#last.push(() =>
      action({
        save: (content, path) => this.save(path, content, file),
        remove: (path) => this.remove(path, file),
        isFree: (path) => this.#record.isFree(path),
      })
    );
  }

  /** Gives every saved file its name, and returns those names. */
  commit(): Promise<string[]> {
    const turn = lastCommit.then(async () => {
      for (const action of this.#last.splice(0)) await action();
      await this.#breathe();
      return this.#rename();
    });
    lastCommit = turn.catch(() => {});
    return turn;
  }

  /** With no pause, so that nothing in this process sees some of the files without the others. */
  #rename(): string[] {
    const paths = [...this.#staged.values()].map(({ path }) => path);
    let current = "";
    try {
      for (const [temporary, { path, target }] of this.#staged) {
        current = path;
        Deno.renameSync(temporary, target);
        this.#staged.delete(temporary);
      }
      for (current of this.#removed) unlessMissing(() => Deno.removeSync(current));
    } catch (error) {
      throw failureOn("write", current, error);
    }
    return paths;
  }

  /** Removes what was not committed. */
  readonly #discard = (): void => {
    for (const temporary of this.#staged.keys()) {
      try {
        Deno.removeSync(temporary);
      } catch {
        // The job's own error is the one to report.
      }
    }
  };

  async #open(path: string, { path: target, existing }: Target): Promise<Deno.FsFile> {
    // A pipe or a device has no old content to keep, and must not be replaced by a file.
    if (existing && !existing.isFile) return await Deno.open(target, { write: true });
    const temporary = temporaryName(target, this.#owner ?? path);
    const mode = existing?.mode ? existing.mode & 0o777 : undefined;
    const file = await Deno.open(temporary, { write: true, createNew: true, mode });
    this.#staged.set(temporary, { path, target });
    // The umask has taken bits off the mode that the old file had.
    if (mode !== undefined && Deno.build.os !== "windows") await Deno.chmod(temporary, mode);
    return file;
  }
}

async function writeAll(file: Pick<Deno.FsFile, "write">, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) done += await file.write(bytes.subarray(done));
}
