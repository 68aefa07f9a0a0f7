import { basename, dirname, isAbsolute, join } from "node:path";
import { UsageError } from "../errors.ts";
import type { Content } from "../model/definition.ts";
import { piecesOf } from "./content.ts";
import { fileLabel, onFile } from "./failure.ts";
import { admit } from "./fence.ts";
import { LateHeader } from "./late_header.ts";
import { temporaryName } from "./temporary.ts";

/** Where a path's bytes end up. */
interface Target {
  path: string;
  /** What is there now. */
  existing?: Deno.FileInfo;
}

/**
 * The files of one job. Each is written under a temporary name beside its target, and all are
 * renamed at the end, so a failed or cancelled job leaves the old files as they were.
 */
export class Staging implements Disposable {
  readonly #breathe: () => Promise<void>;
  readonly #signal?: AbortSignal;
  readonly #owner?: string;
  readonly #claimed = new Set<string>();
  readonly #checked = new Map<string, Target>();
  readonly #staged = new Map<string, { path: string; target: string }>();

  /**
   * `breathe` is awaited between writes, and throws to cancel. `owner` is the path by which
   * `removeLeftovers` finds all these files; without it, each is found by its own.
   */
  constructor(breathe: () => Promise<void>, signal?: AbortSignal, owner?: string) {
    this.#owner = owner;
    this.#breathe = breathe;
    this.#signal = signal;
    // At once, since a job that is stuck on a pipe may never reach its end.
    signal?.addEventListener("abort", this.#discard);
  }

  [Symbol.dispose](): void {
    this.#signal?.removeEventListener("abort", this.#discard);
    this.#discard();
  }

  /** Finds out, before work starts, whether a path can be saved to. `-` is standard output. */
  async check(path: string): Promise<void> {
    admit("write", path);
    const target = path === "-" ? { path } : await onFile("write", path, () => targetOf(path));
    if (this.#claimed.has(target.path)) {
      throw new UsageError(`${fileLabel(path, "write")} would be written twice`);
    }
    this.#claimed.add(target.path);
    this.#checked.set(path, target);
  }

  /** Whether a path leads to a file that is already checked or saved. */
  async willSave(path: string): Promise<boolean> {
    admit("write", path);
    return await targetOf(path).then((target) => this.#claimed.has(target.path), () => false);
  }

  /** Writes a file's content. It takes its name at `commit`. */
  async save(path: string, content: Content): Promise<void> {
    if (!this.#checked.has(path)) await this.check(path);
    const target = this.#checked.get(path)!;
    this.#checked.delete(path);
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

  /** Gives every saved file its name, and returns those names. */
  async commit(): Promise<string[]> {
    await this.#breathe();
    const paths = [...this.#staged.values()].map(({ path }) => path);
    for (const [temporary, { path, target }] of this.#staged) {
      await onFile("write", path, () => Deno.renameSync(temporary, target));
      this.#staged.delete(temporary);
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

/** Follows symbolic links, even to a file that does not exist yet, so that the links survive. */
async function targetOf(path: string): Promise<Target> {
  const existing = await Deno.stat(path).catch(unlessMissing);
  if (existing?.isDirectory || /[/]$/.test(path)) throw new Error("it is a folder");
  if (existing && !existing.isFile) return { path, existing };
  if (existing) {
    // Renaming would replace even a file that its owner has made read-only.
    (await Deno.open(path, { write: true })).close();
    return { path: await Deno.realPath(path), existing };
  }
  const folder = await Deno.realPath(dirname(path)).catch(unlessMissing);
  if (!folder) throw new Error(`there is no folder ${JSON.stringify(dirname(path))}`);
  if (!await Deno.lstat(path).catch(unlessMissing)) return { path: join(folder, basename(path)) };
  const link = await Deno.readLink(path);
  return targetOf(isAbsolute(link) ? link : join(folder, link));
}

function unlessMissing(error: unknown): undefined {
  if (!(error instanceof Deno.errors.NotFound)) throw error;
}

async function writeAll(file: Pick<Deno.FsFile, "write">, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) done += await file.write(bytes.subarray(done));
}
