import { noteSeaAboveAll, waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import type { Input } from "../../../lib/core/definition.ts";
import type { Grid, Pair, Region } from "../../../lib/core/grid.ts";
import { seedOf } from "../../../lib/core/hash.ts";
import type { OutputContext } from "../../../lib/core/spec.ts";
import { counted } from "../../../lib/core/text.ts";
import { weightNote } from "../../../lib/engine/weights.ts";
import { TARGETS } from "../../../lib/io/targets/targets.ts";
import { axesOf, cornerOn, unfitted } from "../../../lib/io/vectors/axes.ts";
import { collectionOf } from "../../../lib/io/vectors/geojson.ts";
import { type Block, scatterBlock, type Scattering } from "./block.ts";
import { latticeOf } from "./lattice.ts";
import { checkCount } from "./limit.ts";
import { csvRecords, geojsonRecords } from "./records.ts";

interface Options {
  spacing: number;
  density?: Input;
  water?: Input;
  seaLevel?: number;
  sizes: Pair;
  variant: number;
  format?: "csv" | "geojson";
}

type Tools = Omit<OutputContext<unknown>, "input" | "options">;

/** The side of a block in cells of the lattice. Smaller ones spend more on their margins. */
const BLOCK_SIDE = 320;

/**
 * The cells in a band of blocks, which is held at once. A very wide map may have more, to get a few
 * rows: each band repeats the work of its margins.
 */
const [BAND_CELLS, WIDE_BAND_CELLS, FEW_ROWS] = [2 ** 20, 2 ** 23, 32];

/** The most blocks whose text is held at once, and about the bytes that each takes meanwhile. */
const [MOST_BLOCKS, BLOCK_BYTES] = [16, 2 ** 24];

/** One block at a time, and about the bytes that a thread allocates for it. */
const SPLIT = { rows: 1, scratch: BLOCK_BYTES };

/** Saves the points of the map, or of each tile. */
export async function savePoints(input: Input, options: Options, tools: Tools): Promise<void> {
  const { spacing, density, water, sizes, variant, format } = options, { engine, note } = tools;
  const { grid } = input, map = unfitted(input).grid, space = engine && TARGETS[engine].space;
  const axes = axesOf(input, format!, engine, Math.min(0.001, spacing / 2000));
  const collection = format === "geojson" ? await collectionOf(map) : undefined;
  const records = collection ? geojsonRecords(axes, collection) : csvRecords(axes, space);
  const scattering: Scattering = {
    lattice: await latticeOf(map, spacing, engine !== undefined),
    seed: seedOf(tools.seed, `scatter ${spacing}`, variant),
    corner: cornerOn(grid, map),
    metresPerUnit: input.metresPerUnit(),
    sizes,
    axes,
    records,
  };
  const level = waterLevelOf(input, options), top = Math.max(1, density?.range[1] ?? 1);
  noteSeaAboveAll(input, options.seaLevel, note);
  const beside = [density, water].filter((other) => other !== undefined);
  const [across, down] = scattering.lattice.step.map((metres, axis) =>
    BLOCK_SIDE * metres / grid.cell[axis]
  );
  // On an engine's own cells, a bank slopes into the water over ground that the map has as dry.
  const finer = Math.max(map.cell[0] / grid.cell[0], map.cell[1] / grid.cell[1]);
  const reach = water && map !== grid ? Math.ceil(0.7 * finer) : 0;
  let total = 0;

  async function* fileOf(area: Region): AsyncGenerator<Uint8Array> {
    const own = ownPartOf(area, grid, scattering.corner, tools), before = total;
    const cells = Math.max(BAND_CELLS, Math.min(WIDE_BAND_CELLS, FEW_ROWS * area.width));
    const rows = Math.max(1, Math.floor(Math.min(down, cells / area.width)));
    yield new TextEncoder().encode(records.start);
    for await (const strip of input.strips({ area, reach: 1 + reach, rows, beside })) {
      const fields = {
        grid,
        surface: space?.surface ?? "north-east",
        heights: strip.field,
        density: density && { field: strip.others[0], top },
        water: level && { field: water && strip.others.at(-1), level, reach },
      };
      const all = bandsOf(strip.rows, rows, area, own).flatMap((band) =>
        blocksOf(band, across, down)
      );
      const most = Math.max(1, Math.min(MOST_BLOCKS, Math.floor(tools.room() / 2 / BLOCK_BYTES)));
      for (let n = 0; n < all.length; n += most) {
        const blocks = all.slice(n, n + most), work = { scattering, fields, blocks };
        // A row stands for a block, and its width for the cells of other work that take as long.
        const region = {
          x: 0,
          y: 0,
          width: costOf(blocks[0], across, down),
          height: blocks.length,
        };
        for (
          const { text, count } of await tools.parallel(scatterBlock, region, work, SPLIT)
        ) {
          yield total === before ? text.subarray(records.between.length) : text;
          total += count;
        }
      }
    }
    yield new TextEncoder().encode(records.end);
  }

  await tools.eachPart(async ({ area, save }) => {
    checkCount(area, grid, spacing);
    await save(fileOf(area));
  });
  note(`placed ${counted(total, "point")}, at least ${spacing} m apart`, { points: total });
  for (const text of [axes.note, collection?.note]) if (text) note(text);
  const weight = density && !density.relative && weightNote(density);
  if (weight) note(`in its density, ${weight}`);
}

/**
 * The ground whose points go in a tile's file. Neighbours meet in the middle of their overlap or,
 * in an engine, at a vertex. An engine's terrain ends at its outer vertices, and may pass the map.
 */
function ownPartOf(area: Region, grid: Grid, corner: Pair, { engine, overlap }: Tools): Block {
  const axes = [[area.x, area.width, grid.width], [area.y, area.height, grid.height]];
  const [[left, right], [top, bottom]] = axes.map(([start, length, all], axis) => {
    const shift = engine ? 0.5 : overlap / 2, rim = Math.max(engine ? 0.5 : 0, corner[axis]);
    return [
      Math.max(rim, start > 0 ? start + shift : 0),
      Math.min(all - rim, start + length < all ? start + length - overlap + shift : all),
    ];
  });
  return [left, top, right, bottom];
}

/** A strip's share of a file's own ground, in bands of `rows`, which no other strips would change. */
function bandsOf(strip: Region, rows: number, area: Region, own: Block): Block[] {
  return Array.from({ length: Math.ceil(strip.height / rows) }, (_, n) => {
    const top = strip.y + n * rows,
      bottom = top + rows < area.y + area.height ? top + rows : Infinity;
    return [own[0], Math.max(own[1], top), own[2], Math.min(own[3], bottom)];
  });
}

function blocksOf(band: Block, across: number, down: number): Block[] {
  return cut(band[1], band[3], down).flatMap(([top, bottom]) =>
    cut(band[0], band[2], across).map(([left, right]): Block => [left, top, right, bottom])
  );
}

/** A span in equal parts, none longer than `most`. */
function cut(start: number, end: number, most: number): Pair[] {
  const count = Math.max(0, Math.ceil((end - start) / most));
  const edge = (n: number) => n === count ? end : start + (end - start) * n / count;
  return Array.from({ length: count }, (_, n) => [edge(n), edge(n + 1)]);
}

function costOf([left, top, right, bottom]: Block, across: number, down: number): number {
  return Math.ceil(2 ** 19 * (right - left) / across * (bottom - top) / down);
}
