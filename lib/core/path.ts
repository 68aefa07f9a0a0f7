// The syntax of paths is the platform's, whatever sandbox a job has.

import { type Paths, platformHost } from "./host.ts";

const paths = () => platformHost().files.paths;

export const basename: Paths["basename"] = (path) => paths().basename(path);
export const dirname: Paths["dirname"] = (path) => paths().dirname(path);
export const isAbsolute: Paths["isAbsolute"] = (path) => paths().isAbsolute(path);
export const join: Paths["join"] = (...parts) => paths().join(...parts);
export const relative: Paths["relative"] = (from, to) => paths().relative(from, to);
export const resolve: Paths["resolve"] = (...parts) => paths().resolve(...parts);

/** The names along a path. */
export function namesAlong(path: string): string[] {
  return path.split(paths().sep === "/" ? "/" : /[/\\]/).filter((name) => name !== "");
}

/** A name's extension with its dot, or "". It needs no host, so it works in a browser too. */
export function extname(path: string): string {
  return /[^/\\](\.[^./\\]*)$/.exec(path)?.[1].replace(/^\.$/, "") ?? "";
}
