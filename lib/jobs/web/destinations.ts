// Where the tiles of a web map go. All its files appear together, when the job has succeeded.

import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import { dirname } from "../../core/path.ts";
import type { Resource } from "../../core/portable.ts";
import { counted, fileLabel } from "../../core/text.ts";
import { readFile } from "../../io/files/bytes.ts";
import { onFile } from "../../io/files/failure.ts";
import { glob } from "../../io/files/glob.ts";
import type { FileRecord } from "../../io/files/record.ts";
import type { Staging } from "../../io/files/staging.ts";
import { removeStale } from "../../io/files/stale.ts";
import type { TileNumber } from "../../io/formats/web/mercator.ts";
import { type Description, readTileJson, tileJsonFor } from "../../io/formats/web/tile_json.ts";
import { isMarked, MARK_END } from "../../io/formats/png/tile_mark.ts";
import { ArchiveWriter } from "../../io/formats/web/write_archive.ts";
import { nameOf, tileJsonOf } from "../../io/tiles/names.ts";
import type { Zoom } from "./level.ts";

/** Takes the tiles of one name. */
export interface Destination extends Resource {
  /** The file that describes the set. */
  readonly index: string;
  save(tile: TileNumber, png: Uint8Array, staging: Staging): void | Promise<void>;
  finish(description: Description, staging: Staging, note: Tools["note"]): Promise<void>;
}

/** The name of one tile. An archive's tiles all have the archive's. */
export function pathOf(name: string, { z, x, y }: TileNumber): string {
  return nameOf(name, { x, y, fromSouth: 2 ** z - 1 - y }, z);
}

/** A PMTiles archive. */
export function archiveAt(path: string, tools: Tools): Destination {
  const archive = new ArchiveWriter(tools);
  return {
    index: path,
    save: (tile, png) => archive.add(tile, png),
    finish: (description, staging) => staging.save(path, archive.content(description)),
    dispose: () => archive.dispose(),
  };
}

/** A file for each tile, and a TileJSON. It refuses, before any work, what it could not save. */
export async function filesAt(
  pattern: string,
  zooms: readonly Zoom[],
  record: FileRecord,
  { breathe }: Tools,
): Promise<Destination> {
  const { files } = record, index = tileJsonOf(pattern), planned = new Set<string>();
  for (const zoom of zooms) {
    for (const tile of zoom.tiles()) {
      await record.plan(pathOf(pattern, tile), { early: true });
      planned.add(files.realPath(pathOf(pattern, tile)));
      await breathe();
    }
  }
  await record.checkSave({ path: index, describes: pattern });
  if (files.peek(index) && !(await readTileJson(files, index))?.tilejson) {
    throw new UsageError(`${fileLabel(index)} exists and is not a TileJSON; pick another name`);
  }
  // Whatever else fits the pattern would pass for a part of the new set, at any zoom.
  const old = new Map(
    (await glob(files, pattern, breathe)).map(({ path }) => [files.realPath(path), path]),
  );
  async function checkOld(): Promise<void> {
    for (const [real, path] of old) {
      if (!planned.has(real)) record.checkRemoval({ path });
      const start = await onFile("read", path, () => readFile(files, path, "look", MARK_END));
      if (!isMarked(start)) throw foreign(path);
      await breathe();
    }
  }
  await checkOld();
  planned.clear();
  return {
    index,
    async save(tile, png, staging) {
      const path = pathOf(pattern, tile), folder = dirname(path);
      await onFile("write", folder, () => files.makeFolder(folder));
      await staging.save(path, png);
      if (!old.delete(files.realPath(path))) return;
      staging.beside(path, (beside) => void removeStale(path, beside));
    },
    async finish(description, staging, note) {
      await checkOld();
      for (const path of old.values()) {
        staging.remove(path);
        staging.beside(path, (beside) => void removeStale(path, beside));
      }
      if (old.size > 0) note(`removed ${counted(old.size, "tile")} that an earlier map had left`);
      await staging.save(index, tileJsonFor(pattern, description), pattern);
    },
    dispose() {},
  };
}

function foreign(path: string): UsageError {
  return new UsageError(
    `${fileLabel(path)} would be read as a part of the new map or be replaced by it, but Drumlin ` +
      "cannot tell that it wrote this tile; delete the old tiles, or pick another name",
  );
}
