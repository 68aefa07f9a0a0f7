// Web tiles that lie in files, and the numbers in their names.

import type { Tools } from "../../../core/definition.ts";
import { DrumlinError } from "../../../core/errors.ts";
import type { Files } from "../../../core/host.ts";
import { join } from "../../../core/path.ts";
import { fileLabel } from "../../../core/text.ts";
import { readFile } from "../../files/bytes.ts";
import { onFile } from "../../files/failure.ts";
import { unknownPart } from "../../files/destination.ts";
import { glob, type Match } from "../../files/glob.ts";
import {
  folderOf,
  isPattern,
  nameOf,
  SPELLED_TILE,
  SPELLED_ZOOM,
  tileJsonOf,
} from "../../tiles/names.ts";
import { isMarked, MARK_END } from "../png/tile_mark.ts";
import { encodingIn, readTileJson } from "./tile_json.ts";
import { noSuchZoom, type StoredTile, type TileSet } from "./tile_set.ts";

/** The most that a zoom can be, as in `read`. */
const DEEPEST = 30;

/** Lists one zoom of the files that a name stands for, if they may be web tiles. */
export async function tilesInFiles(
  name: string,
  zoom: number | undefined,
  { host: { files }, breathe }: Tools,
): Promise<TileSet | undefined> {
  const listed = files.stat(name) ? oneFile(name) : await manyFiles(files, name, zoom, breathe);
  if (!listed) return undefined;
  const { pattern, found } = listed, doubtful = zoom === undefined && !name.includes("{z}");
  const zooms = found.map(({ numbers }) => numbers["{z}"]);
  const z = zoom ?? zooms.reduce((a, b) => Math.max(a, b));
  if (!zooms.includes(z)) throw noSuchZoom(name, z, zooms);
  const { json, fromSouth, companions } = await describedBy(files, pattern);
  const across = 2 ** z, paths = new Map<string, string>(), tiles: StoredTile[] = [];
  for (const { path, numbers } of found.filter((_, k) => zooms[k] === z)) {
    const x = numbers["{x}"], row = numbers["{y}"] ?? numbers["{-y}"];
    if (z < 0 || z > DEEPEST || Math.min(x, row) < 0 || Math.max(x, row) >= across) {
      if (doubtful) return undefined;
      throw new DrumlinError(
        `${fileLabel(path)} is no web tile: zoom ${z} has no column ${x} and row ${row}`,
      );
    }
    const y = fromSouth || !("{y}" in numbers) ? across - 1 - row : row;
    const other = paths.get(`${x} ${row}`);
    if (other) {
      throw new DrumlinError(`${fileLabel(other)} and ${fileLabel(path)} have the same numbers`);
    }
    paths.set(`${x} ${row}`, path);
    tiles.push({ z, x, y, file: () => path });
  }
  const marked = doubtful && await hasMark(files, found[0].path);
  // Plain tiles are numbered from 0, 0. On the web, that is a corner of the world.
  const origin = nameOf(pattern, { x: 0, y: 0, fromSouth: 0 }, z);
  const fromOrigin = paths.has("0 0") || (!files.refusal("look", origin) && files.stat(origin));
  if (doubtful && fromOrigin && !json && !marked) return undefined;
  const described = companions.map((path) => ({ path, describes: found[0].path }));
  return {
    tiles,
    doubtful: doubtful && !marked,
    encoding: encodingIn(json),
    origins: [...paths.values(), ...described],
  };
}

async function hasMark(files: Files, path: string): Promise<boolean> {
  if (files.stat(path)?.kind !== "file") return false;
  return isMarked(await onFile("read", path, () => readFile(files, path, "read", MARK_END)));
}

/** Files with all three numbers, and the pattern of their whole set. */
interface Listing {
  pattern: string;
  found: Match[];
}

function oneFile(path: string): Listing | undefined {
  const [, z, , x, y] = SPELLED_TILE.exec(path) ?? [];
  if (!z) return undefined;
  const numbers = { "{z}": Number(z), "{x}": Number(x), "{y}": Number(y) };
  return { pattern: path.replace(SPELLED_TILE, "{z}$2{x}$2{y}"), found: [{ path, numbers }] };
}

async function manyFiles(
  files: Files,
  name: string,
  zoom: number | undefined,
  breathe: Tools["breathe"],
): Promise<Listing | undefined> {
  if (!isPattern(unknownPart(files, name))) return undefined;
  const spelled = SPELLED_ZOOM.exec(name)?.[1], z = spelled ? Number(spelled) : zoom;
  const open = name.includes("{z}");
  if (!open && z === undefined) return undefined;
  // A lower zoom can still be read where all of them together are too many to list.
  let found = open && z !== undefined
    ? await glob(files, name.replaceAll("{z}", `${z}`), breathe)
    : [];
  if (found.length === 0) found = await glob(files, name, breathe);
  if (found.length === 0) throw new DrumlinError(`no file matches ${fileLabel(name)}`);
  for (const { numbers } of found) numbers["{z}"] ??= z!;
  return { pattern: open ? name : name.replace(SPELLED_ZOOM, "{z}"), found };
}

/** What the files beside a set say of it. gdal2tiles leaves the XML if rows count from the south. */
async function describedBy(files: Files, pattern: string) {
  const [metadata, xml] = ["metadata.json", "tilemapresource.xml"]
    .map((name) => join(folderOf(pattern), name));
  const own = tileJsonOf(pattern);
  const json = await readTileJson(files, own) ?? await readTileJson(files, metadata);
  const fromSouth = json?.scheme
    ? json.scheme === "tms"
    : !files.refusal("look", xml) && files.stat(xml) !== undefined;
  const companions = [own, metadata, xml].filter((path) => !files.refusal("look", path));
  return { json, fromSouth, companions };
}
