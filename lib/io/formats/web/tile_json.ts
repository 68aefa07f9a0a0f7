// TileJSON 3.0, with the `encoding` and `tileSize` that MapLibre takes from it.

import type { Files } from "../../../core/host.ts";
import { basename, namesAlong, relative, resolve } from "../../../core/path.ts";
import { isPlainObject } from "../../../core/options/option.ts";
import { readFile } from "../../files/bytes.ts";
import { folderOf } from "../../tiles/names.ts";

/** How colours hold heights, in the options of `read`. */
export interface Encoding {
  format: "terrain-rgb" | "terrarium";
  base?: number;
  step?: number;
}

/** What a TileJSON, or an archive's header and metadata, says of a set. */
export interface Description {
  /** West, south, east and north, in degrees. */
  bounds: readonly number[];
  /** Longitude, latitude and zoom. */
  center: readonly number[];
  maxzoom: number;
  tileSize: number;
  encoding?: Encoding["format"];
}

/** Metadata of heights is far smaller than this. */
export const MAX_METADATA_BYTES = 2 ** 22;

/** The metadata that a TileJSON and an archive have in common. */
export function metadataOf({ encoding, ...set }: Description): object {
  const named = encoding === "terrain-rgb" ? "mapbox" : encoding;
  return { format: "png", minzoom: 0, ...set, encoding: named };
}

/**
 * A pattern's TileJSON. MapLibre resolves the tiles' address against its page, and not against this
 * file, so the address is the one from a page beside their folder.
 */
export function tileJsonFor(pattern: string, description: Description): Uint8Array {
  const folder = resolve(folderOf(pattern));
  const address = [basename(folder), ...namesAlong(relative(folder, resolve(pattern)))]
    .filter(Boolean).map(encodeURIComponent).join("/").replace(/%7B-?([xyz])%7D/g, "{$1}");
  const json = {
    tilejson: "3.0.0",
    tiles: [address],
    scheme: pattern.includes("{y}") ? "xyz" : "tms",
    ...metadataOf(description),
  };
  return new TextEncoder().encode(`${JSON.stringify(json, null, 2)}\n`);
}

/** The object in some JSON, if it is one. */
export function parseMetadata(bytes: Uint8Array): Record<string, unknown> | undefined {
  try {
    const json = JSON.parse(new TextDecoder().decode(bytes));
    return isPlainObject(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

/** The TileJSON at a path, if there is one. */
export async function readTileJson(files: Files, path: string) {
  if (files.refusal("look", path) || files.stat(path)?.kind !== "file") return undefined;
  const json = parseMetadata(await readFile(files, path, "look", MAX_METADATA_BYTES));
  // The tilesets of games list `tiles` too, but not as addresses.
  const addresses = Array.isArray(json?.tiles) && typeof json.tiles[0] === "string";
  return json?.tilejson || addresses || json?.encoding ? json : undefined;
}

/** The encoding that metadata names, if it is one that can be read. */
export function encodingIn(metadata: Record<string, unknown> = {}): Encoding | undefined {
  const { encoding, redFactor, greenFactor, blueFactor: step, baseShift = 0 } = metadata;
  if (encoding === "terrarium") return { format: encoding };
  if (encoding === "mapbox" || encoding === "terrain-rgb") return { format: "terrain-rgb" };
  if (encoding !== "custom" || typeof step !== "number" || typeof baseShift !== "number") return;
  const isDigit = (factor: unknown, weight: number) =>
    Math.abs(Number(factor) / (weight * step) - 1) < 1e-9;
  const plain = step > 0 && isDigit(redFactor, 65536) && isDigit(greenFactor, 256);
  return plain ? { format: "terrain-rgb", base: -baseShift, step } : undefined;
}
