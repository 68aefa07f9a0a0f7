import { blame, UsageError } from "../../core/errors.ts";
import type { Tools } from "../../core/definition.ts";
import { between, type Grid, type Region, tilesAlong } from "../../core/grid.ts";
import type { World } from "../../core/world.ts";
import { SIZES, TARGETS } from "../targets/targets.ts";
import { counted, figure } from "../../core/text.ts";

/** One tile of a map. */
export interface Tile {
  /** Its column and row, from 0 at the top left. */
  readonly x: number;
  readonly y: number;
  /** Its row from 0 at the bottom. */
  readonly fromSouth: number;
  readonly area: Region;
  /** The numbers in its name, if it is a web tile. */
  readonly onWeb?: Pick<Tile, "x" | "y" | "fromSouth">;
}

/** The most tiles that one job builds or lists. */
export const MAX_TILES = 2 ** 20;

/** Whether a map has the tile that the world names, if it names one. */
export function hasTile(grid: Grid, world: World): boolean {
  const { tile } = world;
  return !tile || axesOf(grid, world).every(({ count }, n) => tile[n] < count);
}

/** The tiles that a world asks for, row by row: all, or the one that it names. */
export function tilesOf(grid: Grid, world: World): Tile[] {
  const { tile } = world, [across, down] = axesOf(grid, world);
  const [columns, rows] = [across.count, down.count];
  const at = (x: number, y: number): Tile => {
    const [left, top] = [x * across.step, y * down.step];
    const right = Math.min(left + across.side, grid.width);
    const bottom = Math.min(top + down.side, grid.height);
    return { x, y, fromSouth: rows - 1 - y, area: between(left, top, right, bottom) };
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

/** Reports the number and size of an output's tiles, and how an engine places them. */
export function reportTiles(
  grid: Grid,
  world: World,
  { pattern, tiles, skipped }: { pattern: string; tiles: readonly Tile[]; skipped: number },
  note: Tools["note"],
): void {
  const { x, y, area } = tiles.at(-1)!;
  const { tile, tileSize, overlap = 0 } = world, axes = axesOf(grid, world);
  const tileSides = axes.map(({ side }) => side), [width, height] = tileSides;
  note(
    (tile ? `tile ${x},${y}` : `${x + 1} × ${y + 1} tiles`) +
      (width === height ? ` of side ${width}` : ` of ${width} × ${height} cells`) +
      (overlap ? `, overlap ${overlap}` : "") + (skipped ? `, ${skipped} already done` : ""),
    { file: pattern, tiles: tiles.length - skipped, skipped, tileSize, overlap, tileSides },
  );
  if (area.width < width || area.height < height) {
    const lastTile = [area.width, area.height];
    note(`${tile ? "it" : "the last"} has ${lastTile.join(" × ")} cells`, { lastTile });
  }
  if (!world.for) return;
  const tileSpacing = axes.map(({ step }, axis) => step * grid.cell[axis]);
  const inMetres = `tiles start ${tileSpacing.map((one) => figure(one, 8)).join(" × ")} m apart`;
  note(TARGETS[world.for].placing?.(axes[0].step) ?? inMetres, { tileSpacing });
}

/** Along x and y: a tile's side, the cells from one tile's start to the next, and the tiles. */
function axesOf({ width, height }: Grid, { for: engine, tileSize, overlap = 0 }: World) {
  return [width, height].map((cells) => {
    const side = (engine && SIZES[engine].tiles.sideAlong?.(cells, tileSize!)) ?? tileSize!;
    return { side, step: side - overlap, count: tilesAlong(cells, side, overlap) };
  });
}

function refusal(problem: string): Error {
  return blame("world", new UsageError(problem));
}
