// Copies files into the graph's folder: all of them or none, and never in the place of another.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { checkAccess, type Files } from "../core/host.ts";
import { onFile } from "../io/files/failure.ts";
import { temporaryName } from "../io/files/temporary.ts";
import { besideOf, isRaw } from "../io/formats/beside.ts";

/** A file to copy. Its content is read after that of the file before it. */
export interface Incoming {
  name: string;
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

interface Received {
  name: string;
  temporary: string;
  size: number;
  digest: string;
}

/** The names of the files that have a say in how a file is read, packed or not. */
export function companionsOf(name: string): string[] {
  return [name, name.replace(/\.(gz|zip)$/i, "")].flatMap((one) => besideOf(one, isRaw(one)));
}

/**
 * Gives the name that each file has in the folder. Files with one stem, such as a heightmap and its
 * sidecar, keep one. The names in `taken` are left to others.
 */
export async function store(
  files: Files,
  folder: string,
  incoming: readonly Incoming[],
  taken: readonly string[] = [],
): Promise<string[]> {
  const received: Received[] = [], made: string[] = [], names = new Map<Received, string>();
  try {
    for (const { name, content } of incoming) {
      const path = join(folder, name);
      const one = { name, temporary: temporaryName(path, path), size: 0, digest: "" };
      received.push(one);
      await onFile("write", name, () => receive(one, content));
    }
    for (const set of Map.groupBy(received, ({ name }) => stemOf(name)).values()) {
      const { number, isThere } = await placeFor(set, files, folder, taken);
      for (const one of set) {
        const name = numbered(one.name, number), path = join(folder, name);
        names.set(one, name);
        if (isThere) continue;
        checkAccess(files, "write", path);
        await onFile("write", name, () => {
          // Renaming alone would replace a file that has just appeared.
          Deno.openSync(path, { write: true, createNew: true }).close();
          made.push(path);
          Deno.renameSync(one.temporary, path);
        });
      }
    }
    made.length = 0;
    return received.map((one) => names.get(one)!);
  } finally {
    const spare = [...made, ...received.map(({ temporary }) => temporary)];
    await Promise.allSettled(spare.map((path) => Deno.remove(path)));
  }
}

async function receive(one: Received, content: Incoming["content"]): Promise<void> {
  using file = await Deno.open(one.temporary, { write: true, createNew: true });
  const hash = createHash("sha256");
  for await (const piece of content) {
    hash.update(piece);
    for (let at = 0; at < piece.length;) at += await file.write(piece.subarray(at));
    one.size += piece.length;
  }
  await file.sync();
  one.digest = hash.digest("hex");
}

/** The first number under which a set of files is there already, or can be put. */
async function placeFor(
  set: readonly Received[],
  files: Files,
  folder: string,
  taken: readonly string[],
): Promise<{ number: number; isThere: boolean }> {
  // Some disks take names in any letter case for the same file.
  const lower = (name: string) => name.normalize().toLowerCase();
  const others = Map.groupBy([...files.list(folder), ...taken].map(lower), stemOf);
  for (let number = 1;; number++) {
    const names = set.map(({ name }) => numbered(name, number));
    const paths = names.map((name) => join(folder, name));
    const same = await Promise.all(set.map((one, k) => holds(files, paths[k], one)));
    const isTaken = names.some((name) => taken.some((other) => lower(other) === lower(name)));
    if (same.every(Boolean) && !isTaken) return { number, isThere: true };
    // Neither may a new file be read by an old one's header, nor an old one by a new one's.
    const meets = (name: string, other: string) =>
      name === other || companionsOf(name).includes(other) || companionsOf(other).includes(name);
    const near = others.get(stemOf(names[0])) ?? [];
    if (!names.some((name) => near.some((other) => meets(lower(name), other)))) {
      return { number, isThere: false };
    }
  }
}

async function holds(files: Files, path: string, { size, digest }: Received): Promise<boolean> {
  const info = files.refusal("read", path) ? undefined : files.peek(path);
  if (info?.kind !== "file" || info.size !== size) return false;
  const hash = createHash("sha256"), file = await Deno.open(path).catch(() => undefined);
  for await (const piece of file?.readable ?? []) hash.update(piece);
  return hash.digest("hex") === digest;
}

function stemOf(name: string): string {
  return name.split(".")[0].toLowerCase();
}

/** The number goes before the first dot, so `a.tif` and `a.tif.aux.xml` stay a pair. */
function numbered(name: string, number: number): string {
  return number > 1 ? name.replace(/\.|$/, `-${number}$&`) : name;
}
