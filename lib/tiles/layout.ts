import { blame, UsageError } from "../errors.ts";
import { between, type Grid, type Region } from "../model/grid.ts";
import type { World } from "../model/world.ts";
import { sideFor, TARGETS } from "../targets/targets.ts";
import { counted } from "../text.ts";

/** One tile of a map. */
export interface Tile {
  /** Its column and row, from 0 at the top left. */
  readonly x: number;
  readonly y: number;
  /** Its row from 0 at the bottom. */
  readonly fromSouth: number;
  readonly area: Region;
}

/** The most tiles that one job builds or lists. */
export const MAX_TILES = 2 ** 20;

/** The number of tiles along a side of a map. The last may be short, but is more than overlap. */
export function tilesAlong(cells: number, size: number, overlap: number): number {
  return Math.max(1, Math.ceil((cells - overlap) / (size - overlap)));
}

/** A world with the tiles that its engine needs. `named` is true if a file's name asks for tiles. */
export function settleTiling(world: World, named: boolean): World {
  let { tileSize, overlap } = world;
  if (world.for && (tileSize || named)) {
    const target = TARGETS[world.for], { tiles } = target;
    if ((overlap ??= tiles.overlap) !== tiles.overlap) {
      throw refusal(`overlap must be ${tiles.overlap} for ${target.title}, got ${overlap}`);
    }
    tileSize = sideFor(target, tileSize ?? tiles.side);
  }
  if (!tileSize) {
    const idle = (["overlap", "tile", "resume"] as const).find((name) => world[name]);
    if (idle || named) throw refusal(`${idle ?? "a name with {x} and {y}"} needs tile-size`);
  } else if (overlap! > tileSize / 2) {
    throw refusal(`overlap must be at most half of tile-size, got ${overlap} and ${tileSize}`);
  }
  return { ...world, tileSize, overlap };
}

/** Whether a map has the tile that the world names, if it names one. */
export function hasTile({ width, height }: Grid, { tileSize, overlap = 0, tile }: World): boolean {
  return !tile || [width, height].every((all, n) => tile[n] < tilesAlong(all, tileSize!, overlap));
}

/** The tiles that a world asks for, row by row: all, or the one that it names. */
export function tilesOf({ width, height }: Grid, { tileSize, overlap = 0, tile }: World): Tile[] {
  const size = tileSize!, stride = size - overlap;
  const [columns, rows] = [width, height].map((cells) => tilesAlong(cells, size, overlap));
  const at = (x: number, y: number): Tile => {
    const [left, top] = [x * stride, y * stride];
    const area = between(left, top, Math.min(left + size, width), Math.min(top + size, height));
    return { x, y, fromSouth: rows - 1 - y, area };
  };
  if (tile) {
    if (tile[0] < columns && tile[1] < rows) return [at(...tile)];
    throw refusal(`tile must be from 0,0 to ${columns - 1},${rows - 1}, got ${tile.join(",")}`);
  }
  if (columns * rows > MAX_TILES) {
    throw refusal(
      `${columns} × ${rows} tiles are past the limit of ${counted(MAX_TILES, "tile")}; ` +
        "give a larger tile-size, or pick one with tile",
    );
  }
  return Array.from({ length: columns * rows }, (_, k) => at(k % columns, Math.floor(k / columns)));
}

function refusal(problem: string): Error {
  return blame("world", new UsageError(problem));
}
