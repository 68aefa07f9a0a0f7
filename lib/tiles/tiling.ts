import { dirname, join } from "node:path";
import type { Job } from "../engine/job.ts";
import type { Plan } from "../engine/plan.ts";
import type { Step } from "../engine/step.ts";
import { makeFolder } from "../files/folder.ts";
import { Staging } from "../files/staging.ts";
import type { Tools } from "../model/definition.ts";
import { enclose, type Region, wholeOf } from "../model/grid.ts";
import type { OutputContext } from "../model/spec.ts";
import { figure } from "../text.ts";
import { Cache, CACHE_FOLDER } from "./cache.ts";
import type { Tile } from "./layout.ts";
import { folderOf, nameOf } from "./names.ts";
import { type TileSet, tileSetsOf } from "./sets.ts";

type EachPart = OutputContext<never>["eachPart"];

/** Takes a job's outputs through their tiles. */
export class Tiling {
  readonly #job: Job;
  readonly #signal?: AbortSignal;
  readonly #sets: Map<Step, TileSet>;
  readonly #cache: Cache;

  /** Refuses what is wrong with the request, and gives the job its cache. */
  constructor(job: Job, plan: Plan, outputs: readonly Step[], signal?: AbortSignal) {
    this.#job = job;
    this.#signal = signal;
    this.#sets = tileSetsOf(job.world, plan, outputs);
    const [{ pattern }] = this.#sets.values();
    job.store = this.#cache = new Cache(join(folderOf(pattern), CACHE_FOLDER), job);
  }

  has(step: Step): boolean {
    return this.#sets.has(step);
  }

  /** The `eachPart` of an output, or nothing if all its tiles are finished. */
  async partsOf(step: Step, { note }: Tools): Promise<EachPart | undefined> {
    const job = this.#job;
    const { pattern, tiles } = this.#sets.get(step)!;
    if (tiles.length === 0) {
      return void note(`has no tile ${job.world.tile}`, { file: pattern, tiles: 0, skipped: 0 });
    }
    await makeFolder(folderOf(pattern));
    const waiting = job.world.resume ? await this.#unfinished(step) : tiles;
    const skipped = tiles.length - waiting.length;
    const { tile, tileSize, overlap = 0 } = job.world, { x, y, area } = tiles.at(-1)!;
    note(
      (tile ? `tile ${x},${y}` : `${x + 1} × ${y + 1} tiles`) + ` of side ${tileSize}` +
        (overlap ? `, overlap ${overlap}` : "") + (skipped ? `, ${skipped} already done` : ""),
      { file: pattern, tiles: waiting.length, skipped, tileSize, overlap },
    );
    if (area.width < tileSize! || area.height < tileSize!) {
      const lastTile = [area.width, area.height];
      note(`${tile ? "it" : "the last"} has ${lastTile.join(" × ")} cells`, { lastTile });
    }
    if (job.world.for) {
      const tileSpacing = step.grid.cell.map((cell) => cell * (tileSize! - overlap));
      const spacing = tileSpacing.map((metres) => figure(metres, 8)).join(" × ");
      note(`tiles start ${spacing} m apart`, { tileSpacing });
    }
    if (waiting.length === 0) return undefined;

    return async (make) => {
      const all = tiles.length > 1 && skipped === 0 ? [wholeOf(step.grid)] : [];
      for (const [index, tile] of waiting.entries()) {
        using _ = job.portion(index, waiting.length);
        const file = nameOf(pattern, tile);
        using staging = new Staging(() => job.breathe(), this.#signal, file);
        await makeFolder(dirname(file));
        job.ahead = [...all, ...runsFrom(waiting, index)];
        await make({
          area: tile.area,
          file,
          save: (content, path = file) => staging.save(path, content),
          willSave: (path) => staging.willSave(path),
        });
        await this.#cache.markDone(step, tile, file, await staging.commit());
      }
      job.ahead = [];
    };
  }

  async #unfinished(step: Step): Promise<Tile[]> {
    const { pattern, tiles } = this.#sets.get(step)!;
    const waiting = [];
    for (const tile of tiles) {
      if (!await this.#cache.isDone(step, tile, nameOf(pattern, tile))) waiting.push(tile);
      await this.#job.breathe();
    }
    // Each of a thousand jobs whose one tile is done would otherwise list the folder.
    const suspects = this.#job.world.tile ? waiting : tiles;
    await this.#cache.tidy(suspects.map((tile) => nameOf(pattern, tile)));
    return waiting;
  }
}

/** Regions from a tile through its waiting neighbours to the right, each half the one before. */
function runsFrom(tiles: readonly Tile[], start: number): Region[] {
  const { x, y, area } = tiles[start];
  let count = 1;
  while (tiles[start + count]?.y === y && tiles[start + count].x === x + count) count++;
  const runs = [];
  for (; count > 1; count = Math.ceil(count / 2)) {
    runs.push(enclose(area, tiles[start + count - 1].area));
  }
  return runs;
}
