import { dirname, extname, join } from "../../core/path.ts";
import { UsageError } from "../../core/errors.ts";
import { TILE_SUFFIXES, type World } from "../../core/world.ts";
import { quote } from "../../core/text.ts";
import type { Tile } from "./layout.ts";

/** Where a tile's column, its row, its row from the south, or its zoom goes in a name. */
export const PLACEHOLDER = /\{(x|y|-y|z)\}/g;

/** A zoom that is spelled out before `{x}` and `{y}`. */
export const SPELLED_ZOOM = /(?<=^|[\\/_-])(\d\d?)(?=([\\/_-])\{x\}\2\{-?y\})/;

/** The end of one web tile's path. */
export const SPELLED_TILE = /(?<=^|[\\/_-])(\d\d?)([\\/_-])(\d+)\2(\d+)(?=(@\dx)?\.\w+$)/;

/** The name of the cache's folder, which lies beside the tiles. */
export const CACHE_FOLDER = ".drumlin-cache";

/** Whether a file's name stands for a set of tiles. */
export function isPattern(file: unknown): file is `${string}{x}${string}` {
  const found = typeof file === "string" ? file.match(PLACEHOLDER) : null;
  if (!found) return false;
  if (!found.includes("{x}") || !found.some((one) => one.includes("y"))) {
    throw new UsageError(`a name for tiles must have both {x} and {y}, got ${quote(file)}`);
  }
  // Tile 1,11 and tile 11,1 would have one name.
  if (/\{(x|-?y)\}\d*\{(x|-?y)\}/.test(file as string)) {
    throw new UsageError(`{x} and {y} need more than digits between them, got ${quote(file)}`);
  }
  if (/\{z\}\d*\{(x|-?y)\}|\{(x|-?y)\}\d*\{z\}/.test(file as string)) {
    throw new UsageError(
      `{z} needs more than digits between it and {x} or {y}, got ${quote(file)}`,
    );
  }
  return true;
}

/** Whether a name is that of a PMTiles archive. */
export function isArchive(file: string): boolean {
  return /\.pmtiles$/i.test(file);
}

/** Whether a name stands for Web Mercator tiles at every zoom. */
export function isWebName(file: unknown): boolean {
  return typeof file === "string" && (file.includes("{z}") || isArchive(file));
}

/** The name that an output is shown for its web tiles. Those in an archive are PNG images. */
export function tileNameOf(file: string): string {
  return isArchive(file) ? `${file}.png` : file;
}

/** The TileJSON of a pattern. Sets that share a folder differ in their patterns' other text. */
export function tileJsonOf(pattern: string): string {
  const start = pattern.slice(0, pattern.search(PLACEHOLDER)).search(/[^\\/]*$/);
  const words = pattern.slice(start).replace(/\.\w+$/, "").replace(PLACEHOLDER, "/")
    .match(/(?:[\p{L}\p{N}]|\{layer\})+/gu) ?? [];
  return join(folderOf(pattern), [...words, "tiles.json"].join("."));
}

/** The pattern of an output's tiles, if it has any. An engine's tiles get the names that it needs. */
export function patternOf(file: unknown, world: World, canTile?: boolean): string | undefined {
  if (isWebName(file)) return;
  if (isPattern(file)) return file;
  if (!(canTile && world.for && world.tileSize) || typeof file !== "string" || file === "-") return;
  const stem = file.slice(0, file.length - extname(file).length);
  return stem + TILE_SUFFIXES[world.for] + extname(file);
}

/** The name of one tile. */
export function nameOf(pattern: string, tile: Omit<Tile, "area">, z = 0): string {
  const { x, y, fromSouth } = tile.onWeb ?? tile;
  const numbers: Record<string, number> = { x, y, "-y": fromSouth, z };
  return pattern.replace(PLACEHOLDER, (_, axis) => `${numbers[axis]}`);
}

/** The innermost folder that holds all the tiles of a pattern. */
export function folderOf(pattern: string): string {
  return dirname(`${pattern.slice(0, pattern.search(PLACEHOLDER))}_`);
}
