import { onFile } from "../../io/files/failure.ts";
import { dirname, join } from "../../core/path.ts";
import type { Job } from "../../engine/job.ts";
import { partOf } from "../part.ts";
import type { Step } from "../../engine/step.ts";
import { Staging, type StagingOptions } from "../../io/files/staging.ts";
import { removeStale } from "../../io/files/stale.ts";
import type { Tools } from "../../core/definition.ts";
import { enclose, type Region, wholeOf } from "../../core/grid.ts";
import type { OutputContext } from "../../core/spec.ts";
import { Cache } from "./cache.ts";
import { reportTiles, type Tile } from "../../io/tiles/layout.ts";
import { leftoversOf } from "./leftovers.ts";
import { CACHE_FOLDER, folderOf, nameOf } from "../../io/tiles/names.ts";
import { type TileSet, tileSetsOf } from "./sets.ts";

type EachPart = OutputContext<never>["eachPart"];

/** Looking at this many inputs is cheap beside making a tile. */
const CHECKS_PER_TILE = 64;

/** Takes a job's outputs through their tiles. */
export class Tiling {
  readonly #job: Job;
  readonly #staged: StagingOptions;
  readonly #sets: Map<Step, TileSet>;
  readonly #cache: Cache;
  readonly #leftovers: string[] = [];

  private constructor(job: Job, sets: Map<Step, TileSet>, staged: StagingOptions) {
    this.#job = job;
    this.#staged = staged;
    this.#sets = sets;
    const [{ pattern }] = sets.values();
    this.#cache = new Cache(join(folderOf(pattern), CACHE_FOLDER), job, staged.record);
    job.store ??= this.#cache;
  }

  /** Refuses what is wrong with the request, and gives the job a cache unless it has a store. */
  static async of(job: Job, outputs: readonly Step[], staged: StagingOptions): Promise<Tiling> {
    const { record } = staged;
    const tiling = new Tiling(job, await tileSetsOf(job, record, outputs), staged);
    for (const [step, set] of job.world.tile ? [] : tiling.#sets) {
      await job.work(step.report, async ({ breathe, note }) => {
        const files = await leftoversOf(set, record, tiling.#cache, breathe);
        if (files.length > 0) note("removed the tiles that an earlier, larger map had left");
        for (const file of files) tiling.#leftovers.push(file);
      });
    }
    return tiling;
  }

  /** Takes the digests of the outputs' inputs, before any tile is made from them. */
  async digestInputs(outputs: readonly Step[]): Promise<void> {
    for (const step of outputs) {
      await this.#job.work(step.report, () => this.#cache.digestInputs(step));
    }
  }

  /** Has the tiles of an earlier, larger map go when the job succeeds. */
  removeLeftovers(staging: Staging): void {
    for (const path of this.#leftovers) {
      staging.remove(path);
      staging.beside(path, (beside) => void removeStale(path, beside));
    }
  }

  has(step: Step): boolean {
    return this.#sets.has(step);
  }

  /** The `eachPart` of an output, or nothing if all its tiles are finished. */
  async partsOf(step: Step, { note }: Tools): Promise<EachPart | undefined> {
    const job = this.#job;
    const { pattern, names, tiles } = this.#sets.get(step)!;
    if (tiles.length === 0) {
      return void note(`has no tile ${job.world.tile}`, { file: pattern, tiles: 0, skipped: 0 });
    }
    const waiting = job.world.resume ? await this.#unfinished(step) : tiles;
    const skipped = tiles.length - waiting.length;
    reportTiles(step.grid, job.world, { pattern, tiles, skipped }, note);
    if (waiting.length === 0) return undefined;

    return async (make) => {
      const all = tiles.length > 1 && skipped === 0 ? [wholeOf(step.grid)] : [];
      const { record } = this.#staged, unchecked: [Tile, string, string[]][] = [];
      for (const [index, tile] of waiting.entries()) {
        const file = nameOf(pattern, tile);
        for (const name of names) {
          const folder = dirname(nameOf(name, tile));
          await onFile("write", folder, () => record.files.makeFolder(folder));
        }
        job.ahead = [...all, ...runsFrom(waiting, index)];
        // A receipt vouches for the inputs, so it waits until they are seen to be unchanged.
        const due = tile === waiting.at(-1) ||
          (unchecked.length + 1) * CHECKS_PER_TILE >= record.inputCount;
        const portion = job.portion(index, waiting.length);
        const saved = await Staging.run({ ...this.#staged, owner: file }, async (staging) => {
          await make({ ...partOf(step, tile.area, file, staging), tileSize: job.world.tileSize });
          if (due) record.checkInputs();
        }).finally(portion.dispose);
        unchecked.push([tile, file, saved]);
        for (const done of due ? unchecked.splice(0) : []) {
          await this.#cache.markDone(step, ...done);
        }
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
    this.#cache.tidy(suspects.map((tile) => nameOf(pattern, tile)));
    return waiting;
  }
}

/**
 * Candidate regions to compute ahead: a tile and the unbuilt ones to its right, each region half as
 * long as the one before.
 */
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
