import type { Files } from "../../core/host.ts";
import { UsageError } from "../../core/errors.ts";
import { glob, type Match } from "../../io/files/glob.ts";
import type { FileRecord } from "../../io/files/record.ts";
import type { Pair } from "../../core/grid.ts";
import { counted, fileLabel } from "../../core/text.ts";
import type { Cache } from "./cache.ts";
import { nameOf } from "../../io/tiles/names.ts";
import type { TileSet } from "./sets.ts";

// Tiles that an earlier, larger build has left would be read as a part of the new map.

/** The files that a build of a whole set is to remove. Only its own unchanged tiles qualify. */
export async function leftoversOf(
  { pattern, names }: TileSet,
  record: FileRecord,
  cache: Cache,
  breathe: () => Promise<void>,
): Promise<string[]> {
  const found: Match[] = [];
  for (const name of names) {
    for (const match of await glob(record.files, name, breathe)) {
      if (!record.willSave(match.path)) found.push(match);
    }
  }
  const files = [];
  for (const { path, numbers } of found) {
    const tile = { x: numbers["{x}"], y: numbers["{y}"], fromSouth: numbers["{-y}"] };
    const own = await cache.filesOf(nameOf(pattern, tile), path);
    if (!own) throw refusal(path, found.length, "Drumlin cannot tell that it wrote this one");
    for (const path of own) record.checkRemoval({ path });
    files.push(...own);
  }
  return files;
}

/** Refuses to add single tiles to a larger set. It lists no folder, as each of many jobs asks. */
export function checkNoLeftovers(files: Files, { names }: TileSet, [columns, rows]: Pair): void {
  const beyond = [{ x: columns, y: 0, fromSouth: 0 }, { x: 0, y: rows, fromSouth: rows }];
  const path = beyond.map((tile) => nameOf(names[0], tile)).find((one) => files.peek(one));
  if (path) throw refusal(path, 1, "a job for one tile removes none");
}

function refusal(path: string, count: number, why: string): UsageError {
  const others = count > 1 ? ` and ${counted(count - 1, "other file")}` : "";
  return new UsageError(
    `${fileLabel(path)}${others} would be read as a part of the new map, but the map has no such ` +
      `tile, and ${why}; delete the old tiles, or pick another name`,
  );
}
