import { dirname, extname } from "../../core/path.ts";
import { UsageError } from "../../core/errors.ts";
import { TILE_SUFFIXES, type World } from "../../core/world.ts";
import { quote } from "../../core/text.ts";
import type { Tile } from "./layout.ts";

/** Where a tile's column, its row, or its row from the south goes in a name. */
export const PLACEHOLDER = /\{(x|y|-y)\}/g;

/** The name of the cache's folder, which lies beside the tiles. */
export const CACHE_FOLDER = ".drumlin-cache";

/** Whether a file's name stands for a set of tiles. */
export function isPattern(file: unknown): file is `${string}{x}${string}` {
  const found = typeof file === "string" ? file.match(PLACEHOLDER) : null;
  if (!found) return false;
  if (!found.includes("{x}") || found.every((one) => one === "{x}")) {
    throw new UsageError(`a name for tiles must have both {x} and {y}, got ${quote(file)}`);
  }
  // Tile 1,11 and tile 11,1 would have one name.
  if (/\{(x|-?y)\}\d*\{(x|-?y)\}/.test(file as string)) {
    throw new UsageError(`{x} and {y} need more than digits between them, got ${quote(file)}`);
  }
  return true;
}

/** The pattern of an output's tiles, if it has any. An engine's tiles get the names that it needs. */
export function patternOf(file: unknown, world: World, canTile?: boolean): string | undefined {
  if (isPattern(file)) return file;
  if (!(canTile && world.for && world.tileSize) || typeof file !== "string" || file === "-") return;
  const stem = file.slice(0, file.length - extname(file).length);
  return stem + TILE_SUFFIXES[world.for] + extname(file);
}

/** The name of one tile. */
export function nameOf(pattern: string, { x, y, fromSouth }: Omit<Tile, "area">): string {
  const numbers: Record<string, number> = { x, y, "-y": fromSouth };
  return pattern.replace(PLACEHOLDER, (_, axis) => `${numbers[axis]}`);
}

/** The innermost folder that holds all the tiles of a pattern. */
export function folderOf(pattern: string): string {
  return dirname(`${pattern.slice(0, pattern.search(PLACEHOLDER))}_`);
}
