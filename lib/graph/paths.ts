import { platformHost } from "../core/host.ts";
import { basename, dirname, isAbsolute, join, relative, resolve } from "../core/path.ts";

/** The folder that the paths in a graph file start from. */
export function folderOf(graphFile: string): string {
  return graphFile === "-" ? resolve() : dirname(platformHost().files.realPath(graphFile));
}

/** A path from a graph file as a user would type it: from the working folder, if it lies within. */
export function fromGraph(path: string, folder: string): string {
  if (path === "-" || path === "" || isAbsolute(path)) return path;
  const absolute = resolve(folder, path);
  const near = relative(resolve(), absolute);
  return climbs(near) || near === "" ? absolute : notAStream(near);
}

/** A path as a graph file holds it: from the file's folder, with forward slashes. */
export function toGraph(path: string, folder: string): string {
  if (path === "-") return path;
  let near = relative(folder, path);
  // After a link, ".." is not the folder that the path shows.
  if (climbs(path) || climbs(near)) {
    near = relative(folder, join(platformHost().files.realPath(dirname(path)), basename(path)));
  }
  return notAStream(near.replaceAll(platformHost().files.paths.sep, "/"));
}

function climbs(path: string): boolean {
  return path.split(/[/\\]/).includes("..");
}

function notAStream(path: string): string {
  return path === "-" ? "./-" : path;
}
