import { type Grid, tilesAlong } from "../../core/grid.ts";
import { lazy } from "../../core/lazy.ts";
import type { World } from "../../core/world.ts";
import { checkOutput, namesOf } from "../output_files.ts";
import type { Job } from "../../engine/job.ts";
import type { Step } from "../../engine/step.ts";
import { blame, UsageError } from "../../core/errors.ts";
import type { FileRecord } from "../../io/files/record.ts";
import { quote } from "../../core/text.ts";
import { hasTile, type Tile, tilesOf } from "../../io/tiles/layout.ts";
import { checkNoLeftovers } from "./leftovers.ts";
import { nameOf, patternOf, SPELLED_ZOOM } from "../../io/tiles/names.ts";

/** An output's tiles, and the pattern of their names. */
export interface TileSet {
  pattern: string;
  /** The patterns of its files, which differ from that one if a tile has a file for each layer. */
  names: readonly string[];
  tiles: Tile[];
}

/**
 * The tiles of those outputs that have any, entered in the job's record. `listed` is true if other
 * jobs are to build them.
 */
export async function tileSetsOf(
  job: Job,
  record: FileRecord,
  outputs: readonly Step[],
  { listed = false } = {},
): Promise<Map<Step, TileSet>> {
  const { world } = job, sets = new Map<Step, TileSet>();
  async function add(step: Step) {
    const { node, grid, terrain } = step, { file } = terrain.options;
    const pattern = patternOf(file, world, node.tiles);
    if (!pattern) {
      if (!world.tile) return;
      throw new UsageError(`${quote(file)} is of the whole map, so no one tile makes it`);
    }
    if (!node.tiles) {
      throw new UsageError("it cannot make tiles, so leave {x} and {y} out of its name");
    }
    // Outputs on different grids have different counts of tiles, and one job serves them all.
    const elsewhere = !hasTile(grid, world) && outputs.some(({ grid }) => hasTile(grid, world));
    const tiles = elsewhere ? [] : await withWebNumbers(tilesOf(grid, world), pattern, grid, world);
    const set = { pattern, names: namesOf(terrain, world).names, tiles };
    for (const tile of tiles) {
      for (const path of set.names.map((name) => nameOf(name, tile))) {
        if (listed) record.promise(path);
        else await record.plan(path, { early: true });
      }
      await job.breathe();
    }
    const along = (cells: number) => tilesAlong(cells, world.tileSize!, world.overlap ?? 0);
    if ((listed || world.tile) && !tiles[0]?.onWeb) {
      checkNoLeftovers(record.files, set, [along(grid.width), along(grid.height)]);
    }
    sets.set(step, set);
  }
  for (const step of outputs) {
    await job.work(step.report, () => add(step));
  }
  for (const [step, { pattern, tiles: [first] }] of sets) {
    if (first) await checkOutput(step, world, nameOf(pattern, first), listed ? undefined : record);
  }
  if (sets.size > 0) return sets;
  const problem = "tile-size needs an output with {x} and {y} in its name, such as t_{x}_{y}.png";
  throw blame("world", new UsageError(problem));
}

/** Tiles that are exactly web tiles of the zoom that their name states keep those numbers. */
async function withWebNumbers(
  tiles: Tile[],
  pattern: string,
  grid: Grid,
  world: World,
): Promise<Tile[]> {
  const z = Number(SPELLED_ZOOM.exec(pattern)?.[1]);
  if (!grid.geo || Number.isNaN(z) || world.overlap || world.for) return tiles;
  const { firstTileOf, wrapped } = await lazy<typeof import("../../io/formats/web/mercator.ts")>(
    "lib/io/formats/web/mercator.ts",
  );
  const first = firstTileOf(grid, z, world.tileSize!);
  if (!first) return tiles;
  return tiles.map((tile) => {
    const y = first[1] + tile.y;
    return { ...tile, onWeb: { x: wrapped(first[0] + tile.x, z), y, fromSouth: 2 ** z - 1 - y } };
  });
}
