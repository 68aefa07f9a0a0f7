import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import type { Grid } from "../../core/grid.ts";
import { Resources } from "../../core/portable.ts";
import type { Part } from "../../core/spec.ts";
import { counted, fileLabel } from "../../core/text.ts";
import type { Job } from "../../engine/job.ts";
import type { Plan } from "../../engine/plan.ts";
import { inputOf, prepare } from "../../engine/prepare.ts";
import { holdWhole } from "../../engine/strips.ts";
import { contextOf, type Step } from "../../engine/step.ts";
import { gathered } from "../../io/files/content.ts";
import type { FileRecord } from "../../io/files/record.ts";
import type { Staging } from "../../io/files/staging.ts";
import { SIGNATURE } from "../../io/formats/png/encode.ts";
import type { TileNumber } from "../../io/formats/web/mercator.ts";
import { marked } from "../../io/formats/png/tile_mark.ts";
import { loadZlib } from "../../io/formats/zlib.ts";
import { MAX_TILES } from "../../io/tiles/layout.ts";
import { isArchive, tileNameOf } from "../../io/tiles/names.ts";
import { expectedOf } from "../expect.ts";
import { namesOf } from "../output_files.ts";
import { type Coverage, coverageOf, degreesAround, fullZoomOf, tilesUnder } from "./coverage.ts";
import { archiveAt, type Destination, filesAt, pathOf } from "./destinations.ts";
import { type HeightTiles, heightTilesOf, reportHeights, tilesBehind } from "./heights.ts";
import { Level, Zoom } from "./level.ts";
import { inputOfLevel, type Shared } from "./level_input.ts";
import { shapesOn } from "./shapes.ts";

/** MapLibre takes tiles to be of this size unless it is told otherwise. */
const TILE_SIZE = 512;
const TILE_SIZES = [16, 4096];

/** A map is laid at most so many zooms above that of its own cells, and halved from there. */
const MOST_SKIPPED = 2;

/** All that is settled before any work. */
interface Layout {
  coverage: Coverage;
  /** From the one that the terrain is laid on, up to zoom 0. */
  zooms: Zoom[];
  /** The deepest that is saved. */
  maxZoom: number;
  heights?: HeightTiles;
  /** By the names of the output's files, of which `splat` may have several. */
  destinations: Map<string, Destination>;
}

/**
 * Takes an output through the tiles of a web map. Its inputs are laid once on the deepest zoom, and
 * each other zoom is made from the one below. The output sees each as a map of its own.
 */
export class WebMap {
  readonly #job: Job;
  readonly #step: Step;
  readonly #layout: Layout;

  private constructor(job: Job, step: Step, layout: Layout) {
    this.#job = job;
    this.#step = step;
    this.#layout = layout;
  }

  /** Refuses what is wrong with the request or its files. */
  static of(job: Job, step: Step, record: FileRecord): Promise<WebMap> {
    return job.work(step.report, async (tools) => {
      const { node, terrain } = step;
      const idle = ["region", "lod"].find((name) => terrain.options[name]);
      if (idle) {
        throw new UsageError(`${idle} is of no use with web tiles; crop the terrain instead`);
      }
      const heights = node.name === "write" ? heightTilesOf(step) : undefined;
      const { coverage, zooms, maxZoom } = await zoomsOf(job, step);
      await node.check?.({
        options: heights?.options ?? terrain.options,
        file: tileNameOf(terrain.options.file as string),
        grid: zooms[0].grid,
        input: expectedOf(step.inputs.input),
      });
      const destinations = new Map<string, Destination>();
      for (const name of namesOf(terrain, job.world).names) {
        const saved = zooms.filter(({ z }) => z <= maxZoom);
        const one = isArchive(name)
          ? archiveAt(name, tools)
          : await filesAt(name, saved, record, tools);
        job.onEnd(() => one.dispose());
        destinations.set(name, one);
      }
      return new WebMap(job, step, { coverage, zooms, maxZoom, heights, destinations });
    });
  }

  /** Stages every tile, and what describes them. */
  async write(plan: Plan, staging: Staging): Promise<void> {
    const job = this.#job, step = this.#step, { zooms, maxZoom } = this.#layout;
    await prepare(job, plan, step);
    await loadZlib();
    await job.work(step.report, async (tools) => {
      const inputs = new Map<Step, Shared & { level?: Level }>(), held = new Resources();
      for (const input of Object.values(step.inputs)) {
        inputs.set(input, {
          original: inputOf(job, plan, input, tools, step.node),
          findings: new Map(),
        });
      }
      let tiles = 0;
      try {
        for (const zoom of zooms) {
          for (const [source, input] of inputs) {
            const deeper = input.level, level = input.level = held.use(new Level(zoom, tools));
            if (deeper) await level.halve(deeper, job, tools);
            else {
              if (!source.spill) await holdWhole(job, source);
              await level.lay(input.original, job, tools);
            }
            deeper?.dispose();
          }
          if (zoom.z > maxZoom) continue;
          tiles += await this.#writeZoom(
            inputs as Map<Step, Shared & { level: Level }>,
            staging,
            tools,
          );
        }
      } finally {
        held.dispose();
      }
      await this.#finish(tiles, staging, tools);
    });
  }

  /** Has the output save one zoom, and counts the tiles. Only the deepest has a say in the report. */
  async #writeZoom(
    inputs: Map<Step, Shared & { level: Level }>,
    staging: Staging,
    tools: Tools,
  ): Promise<number> {
    const job = this.#job, step = this.#step, { heights, maxZoom } = this.#layout;
    const { level } = inputs.get(step.inputs.input)!, { zoom } = level, { z, tileSize } = zoom;
    const tiles = [...zoom.tiles()].filter((tile) => level.has(tile));
    if (tiles.length === 0) throw new UsageError("the terrain has no heights to make tiles of");
    // A tile of heights would state the cell size of its whole zoom's centre.
    const grid: Grid = { ...zoom.grid, cellAssumed: heights && true };
    const shapes = { ...step.shapes };
    for (const name in shapes) {
      shapes[name] = await shapesOn(shapes[name], step.grid, zoom, tools.breathe);
    }
    const context = contextOf({ ...step, shapes }, job.world.seed, (one) => {
      const input = inputs.get(one)!;
      return inputOfLevel(input.level, grid, input, job.memory, tools);
    });
    const name = step.terrain.options.file as string, figures = {};
    const partOf = (tile: typeof tiles[number]): Part => ({
      area: tile.area,
      tileSize,
      file: tileNameOf(pathOf(name, tile)),
      save: async (content, path = tileNameOf(pathOf(name, tile))) => {
        const holes = heights?.listsHoles ? level.rowsOf(tile) : undefined;
        await this.#save(tile, path, await gathered(content), holes, staging);
      },
    });
    const note: Tools["note"] = (text, found) =>
      z === maxZoom && !heights ? tools.note(text, found) : void Object.assign(figures, found);
    await step.node.write!({
      ...context,
      ...tools,
      options: heights?.options ?? context.options,
      grid,
      note,
      file: tileNameOf(name),
      overlap: 0,
      async eachPart(make: (part: Part) => Promise<void>) {
        for (const [index, tile] of tiles.entries()) {
          // The deepest zoom is most of the work, and progress never falls.
          const portion = job.portion(index, tiles.length);
          await make(partOf(tile)).finally(portion.dispose);
        }
      },
    });
    if (heights && z === maxZoom) reportHeights(heights, level.tally, figures, tools.note);
    return tiles.length;
  }

  async #save(
    tile: TileNumber,
    path: string,
    png: Uint8Array,
    heights: Float32Array | undefined,
    staging: Staging,
  ): Promise<void> {
    const found = [...this.#layout.destinations]
      .find(([name]) => tileNameOf(pathOf(name, tile)) === path);
    if (!found || SIGNATURE.some((byte, k) => png[k] !== byte)) {
      throw new UsageError("web tiles are PNG images, which it does not make");
    }
    await found[1].save(tile, marked(png, heights), staging);
  }

  async #finish(tiles: number, staging: Staging, { note }: Tools): Promise<void> {
    const { coverage, zooms: [{ tileSize }], maxZoom, heights, destinations } = this.#layout;
    const { bounds, center } = degreesAround(coverage);
    const side = Math.max(coverage.east - coverage.west, coverage.south - coverage.north);
    const fitting = Math.max(0, Math.min(maxZoom, Math.floor(-Math.log2(side))));
    const zoomText = maxZoom ? `zooms 0 to ${maxZoom}` : "zoom 0";
    note(`${counted(tiles, "web tile")} of side ${tileSize} at ${zoomText}`, {
      tiles,
      tileSize,
      maxZoom,
      bounds,
    });
    if (coverage.north === 0 || coverage.south === 1) {
      note("web maps end at 85.05° north and south");
    }
    const description = { bounds, center: [...center, fitting], maxzoom: maxZoom, tileSize };
    for (const destination of destinations.values()) {
      await destination.finish({ ...description, encoding: heights?.encoding }, staging, note);
      destination.dispose();
    }
    const [{ index }] = destinations.values();
    if (!isArchive(index)) note(`described in ${fileLabel(index, "write")}`, { tileJson: index });
  }
}

async function zoomsOf({ world }: Job, step: Step) {
  const tileSize = world.tileSize ?? tilesBehind(step)?.tileSize ?? TILE_SIZE;
  if (world.tileSize && (tileSize < TILE_SIZES[0] || tileSize > TILE_SIZES[1])) {
    throw new UsageError(
      `tile-size must be from ${TILE_SIZES.join(" to ")} for web tiles, got ${tileSize}`,
    );
  }
  const coverage = await coverageOf(step.grid), full = fullZoomOf(coverage, tileSize);
  const maxZoom = world.maxZoom ?? full, zooms: Zoom[] = [];
  for (let z = Math.max(maxZoom, full - MOST_SKIPPED), count = 0; z >= 0; z--) {
    const block = tilesUnder(coverage, z);
    if ((count += block.width * block.height) > MAX_TILES) {
      throw new UsageError(
        `zooms 0 to ${maxZoom} are past the limit of ${counted(MAX_TILES, "tile")}; ` +
          "give a lower max-zoom or a larger tile-size, or crop the terrain",
      );
    }
    zooms.push(await Zoom.of(z, block, tileSize));
  }
  return { coverage, zooms, maxZoom };
}
