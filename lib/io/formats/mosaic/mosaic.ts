import { groupBy } from "../../../core/portable.ts";
import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Tools } from "../../../core/definition.ts";
import { type Field, rowOf } from "../../../core/field.ts";
import { checkSize, intersection, MAX_SIDE, type Pair } from "../../../core/grid.ts";
import { counted, fileLabel } from "../../../core/text.ts";
import { type FileReadOptions, type OpenFile, openOne } from "../reading.ts";
import { scratchBytes } from "../scratch.ts";
import { cellOf, checkAdjoining, checkHeights, sizeOf } from "./agree.ts";
import { TileIndex } from "./tile_index.ts";
import { checkNumbers, layByNumber } from "./by_number.ts";
import { layByPosition } from "./by_position.ts";
import { findFiles } from "./find.ts";
import { FileCache, type PlacedTile, type TileHeader } from "./file_cache.ts";

const BAND_CELLS = 2 ** 17;

/** A tile up to this height is cheap to decode again from its top for a strip's margin. */
const LOW_TILE = 2049;

/** Opens the files of a folder or a pattern as one map. */
export async function openMosaic(
  name: string,
  { shared, ...options }: FileReadOptions,
  tools: Tools,
): Promise<OpenFile> {
  const files = await findFiles(tools.host.files, name, tools.breathe);
  if (files.length === 1) return await openOne(files[0].path, options, tools);
  if (files[0].place) checkNumbers(files);
  const cache = new FileCache(options);
  try {
    const tiles = await cache.readHeaders(files, tools);
    checkHeights(tiles);
    const { laid, geo } = await layOut(tiles, shared, cache, tools);
    const size = sizeOf(laid);
    checkSize(size, DrumlinError, MAX_SIDE ** 2);
    const tileIndex = new TileIndex(laid);
    checkAdjoining(laid, tileIndex);
    const cell = cellOf(tiles, { ...size, geo });
    tools.note(counted(tiles.length, "file"), { files: tiles.length });
    passNotes(tiles, tools.note);
    const memory = scratchBytes();
    return {
      label: fileLabel(name),
      format: tiles[0].format,
      grid: { ...size, cell, cellAssumed: tiles.every(({ grid }) => grid.cellAssumed), geo },
      relative: tiles[0].relative,
      unitless: tiles.every(({ unitless }) => unitless),
      scan: (tools) => cache.scan(tools),
      range: rangeOf(tiles),
      holes: tileIndex.complete && tiles.every(({ holes }) => holes === false) ? false : undefined,
      sequential: tiles.some(({ sequential, grid }) => sequential && grid.height > LOW_TILE),
      // A file counts by its content, so where each lies has to be stated as well.
      origins: [
        Float64Array.from(laid.flatMap(({ x, y }) => [x, y])),
        ...tiles.flatMap(({ origins }) => origins!),
      ],
      read: (out, tools) => fill(out, tileIndex.within(out), cache, memory, tools),
      close: () => cache.keepOnly(),
    };
  } catch (error) {
    cache.keepOnly();
    throw error;
  }
}

async function layOut(
  tiles: TileHeader[],
  shared: number | undefined,
  cache: FileCache,
  tools: Tools,
) {
  if (tiles.some(({ grid }) => grid.geo)) {
    if (shared === undefined) return layByPosition(tiles);
    throw new UsageError("shared is of no use with files that say where they lie; leave it out");
  }
  if (tiles[0].place) {
    return { laid: await layByNumber(tiles, shared, cache, tools), geo: undefined };
  }
  throw new UsageError(
    `${tiles[0].label} and ${tiles[1].label} do not say where they lie; if their names do, ` +
      "put {x} and {y} for the column and row, as in 'tiles/t_{x}_{y}.png'",
  );
}

/**
 * Fills a field from the tiles. Where they overlap the later one wins, unless it has a hole there.
 */
async function fill(
  out: Field,
  laid: PlacedTile[],
  cache: FileCache,
  memory: (length: number) => Uint8Array,
  tools: Tools,
): Promise<void> {
  out.data.fill(NaN);
  cache.keepOnly(new Set(laid.map(({ tile }) => tile)));
  for (const one of laid) {
    const part = intersection(one, out), { width } = part;
    const rows = Math.ceil(BAND_CELLS / width), end = part.y + part.height;
    await cache.use(one.tile, tools, async (read) => {
      for (let y = part.y; y < end; y += rows) {
        const height = Math.min(rows, end - y);
        const data = new Float32Array(memory(4 * width * height).buffer, 0, width * height);
        await read({ x: part.x - one.x, y: y - one.y, width, height, data });
        for (let j = 0; j < height; j++) overlay(rowOf(out, y + j, part), data, j * width);
      }
    });
    if (end < out.y + out.height) cache.close(one.tile);
  }
}

function overlay(row: Float32Array, heights: Float32Array, start: number): void {
  for (let i = 0; i < row.length; i++) {
    if (!Number.isNaN(heights[start + i])) row[i] = heights[start + i];
  }
}

function rangeOf(tiles: readonly TileHeader[]): Pair | undefined {
  return tiles.map(({ range }) => range)
    .reduce((a, b) => a && b && [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
}

/** Reports each kind of note once, with its file's name unless it holds for all files. */
function passNotes(tiles: readonly TileHeader[], note: Tools["note"]): void {
  const all = tiles.flatMap(({ label, notes }) => notes.map(([text]) => ({ label, text })));
  for (const kind of groupBy(all, ({ text }) => text.replace(/".*"|[\d.,]+/g, "")).values()) {
    const [{ label, text }] = kind;
    const others = kind.length > 1 ? ` and ${kind.length - 1} more` : "";
    if (kind.length < tiles.length) note(`${label}${others}: ${text}`);
    else note(kind.every((one) => one.text === text) ? text : `${text}, and so on for each file`);
  }
}
