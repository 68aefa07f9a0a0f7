import { join } from "node:path";
import type { Files } from "../core/host.ts";
import { kindOf } from "./file_kinds.ts";
import type { ReadableReply } from "./protocol.ts";

/** How many folders down the list goes, how long it gets, and how many names are looked at. */
const DEPTH = 2, MOST_FILES = 1000, MOST_NAMES = 20_000;

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The files in and below a folder that a sandbox lets Drumlin read, the nearest first. */
export function readableIn(files: Files, root: string): ReadableReply {
  const found: ReadableReply = { heights: [], shapes: [], partial: false };
  const folders = [{ start: "", depth: 0 }];
  let looked = 0;
  for (const { start, depth } of folders) {
    const names = new Set(namesIn(files, join(root, start)));
    for (const name of names) {
      if (++looked > MOST_NAMES) return { ...found, partial: true };
      if (name.startsWith(".") || name === "node_modules") continue;
      const path = join(root, start, name), kind = kindOf(name, names);
      const entry = files.peek(path)?.kind;
      if (entry === "folder" && depth < DEPTH) {
        folders.push({ start: `${start}${name}/`, depth: depth + 1 });
      }
      if (entry !== "file" || !kind) continue;
      // Each kind has its own limit, so that a set of tiles does not hide the shapes.
      if (found[kind].length === MOST_FILES) found.partial = true;
      else if (!files.refusal("read", path)) found[kind].push(start + name);
    }
  }
  return found;
}

/** A folder that the sandbox or the system refuses has none. */
function namesIn(files: Files, folder: string): string[] {
  try {
    return files.list(folder).sort(byName);
  } catch {
    return [];
  }
}
