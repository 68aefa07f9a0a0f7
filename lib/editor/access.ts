import { namesAlong } from "../core/path.ts";
import type { AccessRule } from "../hosts/sandbox.ts";
import type { Files } from "../core/host.ts";
import { shellLine } from "../core/shell.ts";
import { allows, ANY_ACCESS, grantsFor, READING } from "../graph/allowed.ts";

/** What the editor may use, from the command line alone: a graph cannot widen it. */
export interface AllowedPaths {
  folder: string;
  /** Files, patterns and folders that may be read. */
  inputs: readonly string[];
  /** Those that may also be written. */
  outputs: readonly string[];
  /** The graph file, if there is one yet. */
  graphFile(): string | undefined;
}

/** Keeps jobs to some paths. Its messages reveal nothing about the files outside them. */
export function accessRule(
  files: Files,
  { folder, inputs, outputs, graphFile }: AllowedPaths,
): AccessRule {
  const grants = [
    ...[folder, ...outputs].flatMap((path) => grantsFor(files, path, ANY_ACCESS)),
    ...inputs.flatMap((path) => grantsFor(files, path, READING)),
  ];
  return (access, path) => {
    if (path === "-") return "the editor has no standard streams; name a file";
    // Whether such a path works would tell whether the folders along it exist.
    if (namesAlong(path).includes("..")) return 'an absolute path must have no ".." in it';
    if (!allows(files, grants, access, path)) {
      return "it leads outside the graph's folder; to use it, start view with " +
        shellLine(["--allow", path]);
    }
    if (access === "look") return undefined;
    const info = files.peek(path), graph = graphFile();
    if (info?.kind === "stream") return "it is a device or a pipe, not a file";
    if (access !== "read" && graph && isSame(files.realPath(path), graph)) {
      return "it is the graph file itself; pick another name";
    }
  };
}

/** Some disks take names in any letter case for the same file. */
function isSame(a: string, b: string): boolean {
  try {
    const [one, other] = [a, b].map((path) => Deno.statSync(path));
    return a === b || (!!one.ino && one.ino === other.ino && one.dev === other.dev);
  } catch {
    return a === b;
  }
}
