import { dirname, join } from "node:path";
import { existingFolderOf, infoOf, realPathOf } from "./paths.ts";
import { temporaryName } from "./temporary.ts";

/** Where a path's bytes end up. */
export interface Target {
  /** The real path, so that links to the file survive when it is replaced. */
  path: string;
  /** What is there now. */
  existing?: Deno.FileInfo;
}

/** Finds where a path leads, and throws if no file can be saved there. */
export function targetOf(path: string, { makesFolders = false } = {}): Target {
  const existing = unlessMissing(() => Deno.statSync(path));
  if (existing?.isDirectory || path.endsWith("/")) throw new Error("it is a folder");
  if (existing && !existing.isFile) return { path, existing };
  // Renaming would replace even a file that its owner has made read-only.
  if (existing) Deno.openSync(path, { write: true }).close();
  const real = realPathOf(path);
  if (!existing && !makesFolders && !infoOf(dirname(real))) {
    const folder = infoOf(dirname(path)) ? dirname(real) : dirname(path);
    throw new Error(`there is no folder ${JSON.stringify(folder)}`);
  }
  return { path: real, existing };
}

/** Throws unless a target's folder takes new files. Only trying tells that on every system. */
export function tryFolderOf({ path }: Target, owner: string): void {
  const trial = temporaryName(join(existingFolderOf(path), "trial"), owner);
  Deno.openSync(trial, { write: true, createNew: true }).close();
  Deno.removeSync(trial);
}

/** Does something with a file, and gives nothing if there is none. */
export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
