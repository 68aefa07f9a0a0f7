import { DrumlinError } from "../../core/errors.ts";
import { fileLabel } from "./failure.ts";

/**
 * What is to be done with a path. To look is to see what is there, to list a folder, or to read a
 * file that describes another. An output is a name that a graph gives, which a sidecar is not.
 */
export type Use = "read" | "look" | "output" | "write" | "make folder";

/** Gives the reason why a path must not be used so, if there is one. */
export type Fence = (use: Use, path: string) => string | undefined;

let fence: Fence | undefined;

/** Holds every job of this process to a fence, until the result is disposed of. */
export function raiseFence(raised: Fence): Disposable {
  fence = raised;
  return { [Symbol.dispose]: () => fence = undefined };
}

export function isAdmitted(use: Use, path: string): boolean {
  return fence?.(use, path) === undefined;
}

/** Call it before the system is asked anything about a path that comes from a graph. */
export function admit(use: Use, path: string, by = fence): void {
  const reason = by?.(use, path);
  if (reason === undefined) return;
  const verb = use === "read" || use === "look" ? "read" : "write";
  throw new DrumlinError(`cannot ${verb} ${fileLabel(path, verb)}: ${reason}`);
}
