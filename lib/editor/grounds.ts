import { shellLine } from "../core/shell.ts";
import type { Fence } from "../io/files/fence.ts";
import { infoOf, realPathOf, SEPARATOR } from "../io/files/paths.ts";
import { allows, ANY_USE, grantsFor, READING } from "../graph/allowed.ts";

/** What the editor may use, from the command line alone: a graph's content has no say. */
export interface Grounds {
  folder: string;
  /** Files, patterns and folders that may be read. */
  inputs: readonly string[];
  /** Those that may also be written. */
  outputs: readonly string[];
  /** The graph file, if there is one yet. */
  graphFile(): string | undefined;
}

/** Keeps jobs within some grounds. Its reasons are the same whatever lies outside them. */
export function fenceAround({ folder, inputs, outputs, graphFile }: Grounds): Fence {
  const grants = [
    ...[folder, ...outputs].flatMap((path) => grantsFor(path, ANY_USE)),
    ...inputs.flatMap((path) => grantsFor(path, READING)),
  ];
  return (use, path) => {
    if (path === "-") return "the editor has no standard streams; name a file";
    // Whether such a path works would tell whether the folders along it exist.
    if (path.split(SEPARATOR).includes("..")) return 'an absolute path must have no ".." in it';
    if (!allows(grants, use, path)) {
      return "it leads outside the graph's folder; to use it, start view with " +
        shellLine(["--allow", path]);
    }
    if (use === "look") return undefined;
    const info = infoOf(path), graph = graphFile();
    if (info && !info.isFile && !info.isDirectory) return "it is a device or a pipe, not a file";
    if (use !== "read" && graph && isSame(realPathOf(path), graph)) {
      return "it is the graph file itself; pick another name";
    }
  };
}

/** Some disks take names in any letter case for the same file. */
function isSame(a: string, b: string): boolean {
  const [one, other] = [a, b].map(infoOf);
  return a === b || (!!one?.ino && one.ino === other?.ino && one.dev === other.dev);
}
