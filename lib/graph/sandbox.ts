import { basename, extname, relative } from "node:path";
import { shellLine } from "../core/shell.ts";
import type { Fence } from "../io/files/fence.ts";
import { entryOf, infoOf, realPathOf, SEPARATOR } from "../io/files/paths.ts";
import { FORMAT_NAMES, FORMATS } from "../io/formats/table.ts";
import { allows, ANY_USE, grantsFor } from "./allowed.ts";
import { folderOf } from "./paths.ts";

/** The extensions of heightmaps, pictures, films and meshes that Drumlin writes. */
const WRITTEN = [
  ...FORMAT_NAMES.flatMap((name) => FORMATS[name].write ? FORMATS[name].extensions : []),
  ...[".svg", ".geojson", ".gif", ".y4m", ".glb", ".stl", ".obj"],
];

/** What a graph file may write when it is run. */
export function sandboxFor(graphFile: string, allow: readonly string[]): Fence {
  return sandboxOf([folderOf(graphFile), "."], allow);
}

/**
 * What a graph may write, since it may be someone else's: within some folders, where it replaces
 * only the kinds of file that Drumlin makes, and whatever the user allows.
 */
export function sandboxOf(folders: readonly string[], allow: readonly string[]): Fence {
  const roots = folders.map(realPathOf);
  const near = roots.flatMap((folder) => grantsFor(folder, ANY_USE));
  const allowed = allow.flatMap((path) => grantsFor(path, ANY_USE));
  return (use, path) => {
    if (path === "-" || allows(allowed, use, path)) return undefined;
    const place = realPathOf(path);
    const refusal = (problem: string) =>
      `${problem}; if you trust the graph, give ${shellLine(["--allow", path])}`;
    if (!allows(near, use, path)) {
      return refusal("it leads outside the graph's folder and the working folder");
    }
    if (use !== "output") {
      const renamed = entryOf(path)?.isSymlink && basename(place) !== basename(path);
      return renamed ? refusal("it is a link to a file of another name") : undefined;
    }
    if (WRITTEN.includes(extname(place).toLowerCase())) return undefined;
    if (infoOf(place)) return refusal("it is not a kind of file that Drumlin writes");
    // Shells and other programs run the hidden files that they find.
    const isHidden = (root: string) =>
      relative(root, place).split(SEPARATOR).some((name) => name.startsWith("."));
    return roots.every(isHidden) ? refusal("it would be a hidden file") : undefined;
  };
}
