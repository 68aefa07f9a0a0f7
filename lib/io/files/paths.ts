import { basename, dirname, join, parse, resolve, sep } from "node:path";
import { admit } from "./fence.ts";

const MAX_LINKS = 40;

/** What parts the names in a path. */
export const SEPARATOR = sep === "/" ? "/" : /[/\\]/;

/** Where a path leads through every link, even one to something that is not there yet. */
export function realPathOf(path: string): string {
  let links = 0;
  function follow(path: string): string {
    // Whatever is wrong with the path is reported by the step that uses it.
    const real = attempt(() => Deno.realPathSync(path));
    if (real || dirname(path) === path) return real ?? resolve(path);
    const place = join(follow(dirname(path)), basename(path));
    const target = attempt(() => Deno.readLinkSync(place));
    if (target === undefined || ++links > MAX_LINKS) return place;
    const { root } = parse(target);
    return target.slice(root.length).split(SEPARATOR)
      .reduce((folder, name) => follow(join(folder, name)), root || dirname(place));
  }
  return follow(path);
}

/** What a path leads to, if anything. */
export function infoOf(path: string): Deno.FileInfo | undefined {
  return attempt(() => Deno.statSync(path));
}

/** The same for a path that comes from a graph, which may be out of bounds. */
export function statOf(path: string): Deno.FileInfo | undefined {
  admit("look", path);
  return infoOf(path);
}

/** What has a name, be it a link that leads nowhere. */
export function entryOf(path: string): Deno.FileInfo | undefined {
  return attempt(() => Deno.lstatSync(path));
}

/** The innermost folder above a path that exists. */
export function existingFolderOf(path: string): string {
  let folder = dirname(path);
  while (!infoOf(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

function attempt<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}
