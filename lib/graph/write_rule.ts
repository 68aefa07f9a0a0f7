import { type AccessRule, sandboxed } from "../hosts/sandbox.ts";
import { type Files, type Host, platformHost } from "../core/host.ts";
import { basename, extname, namesAlong, relative } from "../core/path.ts";
import { shellLine } from "../core/shell.ts";
import { FORMAT_NAMES, FORMATS } from "../io/formats/table.ts";
import { allows, ANY_ACCESS, grantsFor, READING } from "./allowed.ts";
import { folderOf } from "./paths.ts";

/** The extensions of heightmaps, pictures, films, meshes, points and lines that Drumlin writes. */
const WRITTEN = [
  ...FORMAT_NAMES.flatMap((name) => FORMATS[name].write ? FORMATS[name].extensions : []),
  ...[".svg", ".geojson", ".csv", ".gif", ".y4m", ".glb", ".stl", ".obj", ".pmtiles"],
];

/** The host that a graph file is run in. */
export function hostForGraph(graphFile: string, allow: readonly string[]): Host {
  const host = platformHost();
  return sandboxed(host, writeRule(host.files, [folderOf(graphFile), "."], allow));
}

/**
 * What a graph may write, since it may be someone else's: within some folders, where it replaces
 * only the kinds of file that Drumlin makes, and whatever the user allows.
 */
export function writeRule(
  files: Files,
  folders: readonly string[],
  allow: readonly string[],
): AccessRule {
  const roots = folders.map(files.realPath);
  const near = roots.flatMap((folder) => grantsFor(files, folder, ANY_ACCESS));
  const allowed = allow.flatMap((path) => grantsFor(files, path, ANY_ACCESS));
  return (access, path) => {
    if (READING.includes(access) || path === "-" || allows(files, allowed, access, path)) {
      return undefined;
    }
    const place = files.realPath(path);
    const refusal = (problem: string) =>
      `${problem}; if you trust the graph, give ${shellLine(["--allow", path])}`;
    if (!allows(files, near, access, path)) {
      return refusal("it leads outside the graph's folder and the working folder");
    }
    if (access !== "output") {
      const renamed = files.peek(path, { link: true })?.kind === "link" &&
        basename(place) !== basename(path);
      return renamed ? refusal("it is a link to a file of another name") : undefined;
    }
    if (WRITTEN.includes(extname(place).toLowerCase())) return undefined;
    if (files.peek(place)) return refusal("it is not a kind of file that Drumlin writes");
    // Shells and other programs run the hidden files that they find.
    const isHidden = (root: string) =>
      namesAlong(relative(root, place)).some((name) => name.startsWith("."));
    return roots.every(isHidden) ? refusal("it would be a hidden file") : undefined;
  };
}
