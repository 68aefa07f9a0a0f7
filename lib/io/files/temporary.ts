import type { Files } from "../../core/host.ts";
import { basename, dirname, join, resolve } from "../../core/path.ts";

/** This much of a name goes into a temporary one, which then fits in 255 bytes. */
const NAME_LENGTH = 60;

/** A hidden name beside a target, which no other job has, marked with the path that it is for. */
export function temporaryName(target: string, owner: string): string {
  const [name, unique] = [basename(target).slice(0, NAME_LENGTH), crypto.randomUUID().slice(0, 8)];
  return join(dirname(target), `.${name}.${markOf(owner)}-${unique}.part`);
}

/** Removes the temporary files that a killed job has left for some paths, there or in `elsewhere`. */
export function removeLeftovers(
  files: Files,
  owners: readonly string[],
  ...elsewhere: string[]
): void {
  if (owners.length === 0) return;
  const marks = new Set(owners.map(markOf));
  for (const folder of new Set([...owners.map((path) => dirname(path)), ...elsewhere])) {
    try {
      for (const name of files.list(folder)) {
        const [, mark] = /^\..*\.([\da-f]+)-[\da-f]{8}\.part$/s.exec(name) ?? [];
        if (marks.has(mark)) files.remove(join(folder, name));
      }
    } catch {
      // A leftover that stays does no harm, and a faulty folder is reported when it is written to.
    }
  }
}

/** The FNV-1a hash of a path, with 64 bits so that no two of a million tiles share one. */
function markOf(path: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(resolve(path))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16);
}
