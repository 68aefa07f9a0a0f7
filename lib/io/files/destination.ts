import type { FileInfo, Files } from "../../core/host.ts";
import { dirname, join } from "../../core/path.ts";
import { temporaryName } from "./temporary.ts";

/** Where a path's bytes end up. */
export interface Destination {
  /** The real path, so that links to the file survive when it is replaced. */
  path: string;
  /** What is there now. */
  existing?: FileInfo;
}

/** Finds where a path leads, and throws if no file can be saved there. */
export async function destinationOf(
  files: Files,
  path: string,
  makesFolders = false,
): Promise<Destination> {
  const existing = path === "-" ? { kind: "stream", size: 0 } as const : files.peek(path);
  if (existing?.kind === "folder" || path.endsWith("/")) throw new Error("it is a folder");
  if (existing?.kind === "stream") return { path, existing };
  const real = files.realPath(path);
  // Renaming would replace even a read-only file. If there is none, the system says why not.
  await files.open(real, "write").then((file) => file.close(), (error) => {
    if (!isMissing(error)) throw error;
  });
  if (!existing && !makesFolders && !files.peek(dirname(real))) {
    const folder = files.peek(dirname(path)) ? dirname(real) : dirname(path);
    throw new Error(`there is no folder ${JSON.stringify(folder)}`);
  }
  return { path: real, existing };
}

/** Throws unless a destination's folder takes new files. Only trying tells that on every system. */
export function tryFolderOf(files: Files, { path }: Destination, owner: string): void {
  const trial = temporaryName(join(existingFolderOf(files, path), "trial"), owner);
  files.create(trial, { target: path }).close();
  files.remove(trial);
}

/** The part of a path that can hold wildcards. A folder that exists is taken as it is spelled. */
export function unknownPart(files: Files, path: string): string {
  const folder = existingFolderOf(files, path);
  return path.startsWith(folder) ? path.slice(folder.length) : path;
}

/** The innermost folder above a path that exists. */
function existingFolderOf(files: Files, path: string): string {
  let folder = dirname(path);
  while (!files.peek(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/** Whether an error says that there is no such file. */
function isMissing(error: unknown): boolean {
  return (error as { code?: string }).code === "ENOENT";
}
