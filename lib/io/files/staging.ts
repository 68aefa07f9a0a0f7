import type { FileHandle, Files } from "../../core/host.ts";
import type { Beside, Content } from "../../core/definition.ts";
import { LateHeader, piecesOf } from "./content.ts";
import { failureOn, onFile } from "./failure.ts";
import type { FileRecord } from "./record.ts";
import type { Destination } from "./destination.ts";
import { temporaryName } from "./temporary.ts";

/** Options for {@linkcode Staging}. */
export interface StagingOptions {
  /** The job's files. */
  record: FileRecord;
  /** Is awaited between writes, and throws to cancel. */
  breathe(): Promise<void>;
  signal?: AbortSignal;
  /** The path by which `removeLeftovers` finds all these files. Default: each file's own path. */
  owner?: string;
}

/** A companion's name depends on what is on disk, so the commits of a process take turns. */
let lastCommit: Promise<unknown> = Promise.resolve();

/**
 * Files that appear together. Each is written under a temporary name beside its target, and all
 * are renamed at the end, so a failed or cancelled job leaves the old files as they were.
 */
export class Staging {
  readonly #breathe: () => Promise<void>;
  readonly #record: FileRecord;
  readonly #files: Files;
  readonly #owner?: string;
  readonly #staged = new Map<string, { path: string; target: string }>();
  readonly #removed = new Set<string>();
  readonly #besides: { last: boolean; run(): void | Promise<void> }[] = [];

  private constructor({ record, breathe, owner }: StagingOptions) {
    this.#breathe = breathe;
    this.#record = record;
    this.#files = record.files;
    this.#owner = owner;
  }

  /** Has `save` stage some files, and commits them if it succeeds. Gives their names. */
  static async run(
    options: StagingOptions,
    save: (staging: Staging) => Promise<void>,
  ): Promise<string[]> {
    const staging = new Staging(options);
    // At once, since a job that is stuck on a pipe may never reach its end.
    options.signal?.addEventListener("abort", staging.#discard);
    try {
      await save(staging);
      return await staging.#commit();
    } finally {
      options.signal?.removeEventListener("abort", staging.#discard);
      staging.#discard();
    }
  }

  /**
   * Writes a file's content, or that of a companion of `describes`. It gets its name at the commit.
   */
  async save(path: string, content: Content, describes?: string): Promise<void> {
    const target = await this.#record.take({ path, describes });
    const file = await onFile("write", path, () => this.#open(path, target));
    const put = async (pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>) => {
      for await (const piece of pieces) {
        await onFile("write", path, () => writeAll(piece, file.write));
        await this.#breathe();
      }
    };
    try {
      if (content instanceof LateHeader && target.existing?.kind !== "stream") {
        await put(content.draft());
        await onFile("write", path, () => writeAll(content.header(), file.writeAt));
      } else await put(piecesOf(content));
    } finally {
      file.close();
    }
  }

  /** Has a file removed at the commit. */
  remove(path: string, describes?: string): void {
    this.#record.checkRemoval({ path, describes });
    this.#removed.add(path);
  }

  /**
   * Has `action` save or remove a file's companions, at the start of the commit. One that comes
   * `last` sees which have been saved anew.
   */
  beside(
    file: string,
    action: (beside: Beside) => void | Promise<void>,
    { last = false } = {},
  ): void {
    const run = () =>
      action({
        files: this.#files,
        save: (content, path) => this.save(path, content, file),
        remove: (path) => this.remove(path, file),
        isFree: (path) => this.#record.isFree(path),
      });
    this.#besides.push({ last, run });
  }

  /** Gives every saved file its name, and returns those names. */
  #commit(): Promise<string[]> {
    const turn = lastCommit.then(async () => {
      for (const { run } of this.#besides.splice(0).sort((a, b) => +a.last - +b.last)) await run();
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
        this.#files.rename(temporary, target);
        this.#staged.delete(temporary);
      }
      for (current of this.#removed) {
        if (this.#files.peek(current, { link: true })) this.#files.remove(current);
      }
    } catch (error) {
      throw failureOn("write", current, error);
    }
    return paths;
  }

  /** Removes what was not committed. */
  readonly #discard = (): void => {
    for (const temporary of this.#staged.keys()) {
      try {
        this.#files.remove(temporary);
      } catch {
        // The job's own error is the one to report.
      }
    }
  };

  async #open(path: string, { path: target, existing }: Destination): Promise<FileHandle> {
    // A pipe or a device has no old content to keep, and must not be replaced by a file.
    if (existing?.kind === "stream") return await this.#files.open(target, "write");
    const temporary = temporaryName(target, this.#owner ?? path);
    const file = this.#files.create(temporary, { target, mode: existing?.mode });
    this.#staged.set(temporary, { path, target });
    return file;
  }
}

async function writeAll(
  bytes: Uint8Array,
  write: (rest: Uint8Array, done: number) => number | Promise<number>,
): Promise<void> {
  for (let done = 0; done < bytes.length;) done += await write(bytes.subarray(done), done);
}
