import { groupBy } from "../../../core/portable.ts";
import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Opened, Tools } from "../../../core/definition.ts";
import { type Georeference, remapped, samePlace } from "../../../core/georeference.ts";
import { checkSize, MAX_SIDE, type Pair } from "../../../core/grid.ts";
import { counted, fileLabel } from "../../../core/text.ts";
import { type FileReadOptions, type OpenFile, openOne } from "../reading.ts";
import { scratchBytes } from "../../../core/scratch.ts";
import { cellOf, checkAdjoining, checkHeights, sizeOf } from "./agree.ts";
import { TileIndex } from "./tile_index.ts";
import { checkNumbers, layByNumber } from "./by_number.ts";
import { geoOf, layByPosition, type Layer } from "./by_position.ts";
import { fill } from "./fill.ts";
import { findFiles } from "./find.ts";
import { FileCache, type PlacedTile, type TileHeader } from "./file_cache.ts";

/** Files on one grid, which may lie nowhere. */
type Layout = Pick<Layer, "laid"> & { geo?: Georeference };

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
    const layers = await layOut(tiles, shared, cache, tools), range = rangeOf(tiles);
    for (const { laid } of layers) checkAdjoining(laid);
    tools.note(counted(tiles.length, "file"), { files: tiles.length });
    passNotes(tiles, tools.note);
    const { grid, ...heights } = layers.length === 1
      ? await joined(layers[0], cache)
      : await (await import("./layered.ts")).layered(layers as Layer[], range, cache, tools.note);
    checkSize(grid, DrumlinError, MAX_SIDE ** 2);
    const cellAssumed = tiles.every(({ grid }) => grid.cellAssumed);
    return {
      ...heights,
      label: fileLabel(name),
      format: tiles[0].format,
      grid: { ...grid, cell: options.cell ?? grid.cell, cellAssumed },
      relative: tiles[0].relative,
      unitless: tiles.every(({ unitless }) => unitless),
      scan: (tools) => cache.scan(tools),
      range,
      sequential: tiles.some(({ sequential, grid }) => sequential && grid.height > LOW_TILE),
      // A file counts by its content, so where each lies has to be stated as well.
      origins: [
        ...layers.flatMap(({ laid }) => [
          Float64Array.from(laid.flatMap(({ x, y }) => [x, y])),
          ...laid.flatMap(({ tile }) => tile.origins!),
        ]),
      ],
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
): Promise<Layout[]> {
  const model = tiles.find(({ grid }) => grid.geo);
  if (tiles[0].place && !(model && tiles.every((tile) => geoOf(tile, model)))) {
    const laid = await layByNumber(tiles, shared, cache, tools);
    return [{ laid, geo: agreedPlace(laid) }];
  }
  if (!model) {
    throw new UsageError(
      `${tiles[0].label} and ${tiles[1].label} do not say where they lie; if their names do, ` +
        "put {x} and {y} for the column and row, as in 'tiles/t_{x}_{y}.png'",
    );
  }
  if (shared !== undefined) {
    if (!tiles[0].place) {
      throw new UsageError("shared is of no use with files that say where they lie; leave it out");
    }
    tools.note("the tiles say where they lie, so --shared was not needed");
  }
  return await layByPosition(tiles);
}

/** The place of numbered tiles of which only some have one, if those agree. */
function agreedPlace(laid: PlacedTile[]): Georeference | undefined {
  const places = laid.flatMap(({ tile: { grid: { geo } }, x, y }) =>
    geo ? [remapped(geo, [-x, 1, 0, -y, 0, 1])] : []
  );
  return places.every((geo) => samePlace(geo, places[0], laid[0])) ? places[0] : undefined;
}

/** Files on one grid, as one map. */
async function joined(
  { laid, geo }: Layout,
  cache: FileCache,
): Promise<Pick<Opened, "grid" | "holes" | "read">> {
  const tiles = laid.map(({ tile }) => tile), size = sizeOf(laid);
  const tileIndex = new TileIndex(laid), memory = scratchBytes();
  return {
    grid: { ...size, cell: await cellOf(tiles, { ...size, geo }), geo },
    holes: tileIndex.complete && tiles.every(({ holes }) => holes === false) ? false : undefined,
    read(out, tools) {
      const within = tileIndex.within(out);
      cache.keepOnly(new Set(within.map(({ tile }) => tile)));
      return fill(out, within, cache, memory, tools);
    },
  };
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
