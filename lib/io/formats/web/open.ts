import type { Tools } from "../../../core/definition.ts";
import { DrumlinError, UsageError } from "../../../core/errors.ts";
import { copyRegion, type Field } from "../../../core/field.ts";
import { checkSize, intersection, MAX_SIDE, type Pair, type Region } from "../../../core/grid.ts";
import { groundCell } from "../../../core/place/ground.ts";
import { counted, fileLabel } from "../../../core/text.ts";
import type { Bytes } from "../../files/bytes.ts";
import { isArchive } from "../../tiles/names.ts";
import { type FileReadOptions, idleZoom, type OpenFile } from "../reading.ts";
import { FORMATS } from "../table.ts";
import { tilesInFiles } from "./find.ts";
import { blockOf, placeOf, wrapped } from "./mercator.ts";
import { tilesInArchive } from "./read_archive.ts";
import type { Encoding } from "./tile_json.ts";
import { TileReader } from "./tile_reader.ts";
import type { StoredTile, TileSet } from "./tile_set.ts";

/** Open web tiles. `web` is what it takes to write them again as they are. */
export interface OpenWebTiles extends OpenFile {
  web: { tileSize: number; encoding?: Encoding; grey: boolean };
}

/** A map past so many cells must have a tile in one of so many places. */
const FEW_CELLS = 2 ** 28, SPARSEST = 100;

/** Opens a name as Web Mercator tiles, if it is some. `unpacked` is an archive out of a .gz or .zip. */
export async function openWebTiles(
  name: string,
  { zoom, shared, crs, ...options }: FileReadOptions,
  tools: Tools,
  unpacked?: Bytes,
): Promise<OpenWebTiles | undefined> {
  const set = unpacked || isArchive(name)
    ? await tilesInArchive(name, zoom, tools, unpacked)
    : await tilesInFiles(name, zoom, tools);
  if (!set && zoom !== undefined) throw idleZoom(name);
  if (!set) return undefined;
  try {
    const reader = await TileReader.of(name, set, options, tools);
    if (reader && crs !== undefined) {
      throw new UsageError("crs is of no use with web tiles, which are always in Web Mercator");
    }
    return reader && await asMap(fileLabel(name), set, reader, { ...options, shared }, tools);
  } catch (error) {
    set.close?.();
    throw error;
  }
}

async function asMap(
  label: string,
  { tiles, origins, close }: TileSet,
  reader: TileReader,
  options: FileReadOptions,
  { note }: Tools,
): Promise<OpenWebTiles> {
  const { format, relative, range, unitless, grid: { width: side } } = reader.first;
  const [{ z }] = tiles, block = blockOf(tiles), shared = options.shared ?? usualOverlap(side);
  if (shared > side / 2) {
    throw new UsageError(`shared must be at most half of a tile's side, got ${shared}`);
  }
  // A margin lies outside its tile. With an odd overlap, samples lie on the tiles' edges.
  const step = side - shared, margin = shared >> 1, odd = shared & 1;
  const [width, height] = [block.width * step + odd, block.height * step + odd];
  if (width * height > Math.max(FEW_CELLS, SPARSEST * tiles.length * step ** 2)) {
    throw new DrumlinError(
      `the tiles of ${label} lie too far apart: the map would be ${width} × ${height} cells, ` +
        `with less than 1 in ${SPARSEST} of them there; give a lower --zoom`,
    );
  }
  checkSize({ width, height }, DrumlinError, MAX_SIDE ** 2);
  const corner: Pair = [block.x * step - odd / 2, block.y * step - odd / 2];
  const geo = placeOf(corner, step * 2 ** z);
  note(`${counted(tiles.length, "web tile")} at zoom ${z}`, { zoom: z, tiles: tiles.length });
  if (shared && options.shared === undefined) {
    note(`neighbours share ${counted(shared, "cell")} (--shared overrules that)`, { shared });
  }
  const byPlace = new Map(
    tiles.map((tile) => [`${wrapped(tile.x - block.x, z)} ${tile.y - block.y}`, tile]),
  );

  function* tilesIn({ x, y, width, height }: Region): Generator<[StoredTile, Region]> {
    for (let row = Math.floor((y - odd) / step); row * step < y + height; row++) {
      for (let column = Math.floor((x - odd) / step); column * step < x + width; column++) {
        const tile = byPlace.get(`${column} ${row}`), cells = step + odd;
        if (tile) yield [tile, { x: column * step, y: row * step, width: cells, height: cells }];
      }
    }
  }

  return {
    label,
    format,
    relative,
    range,
    unitless,
    grid: { width, height, geo, cell: options.cell ?? await groundCell(geo, width, height) },
    web: {
      tileSize: step,
      encoding: reader.encoding,
      grey: !reader.encoding && FORMATS[format].image === true,
    },
    // A file counts by its content, so where each lies has to be stated as well.
    origins: [Float64Array.from(tiles.flatMap(({ x, y }) => [x, y])), ...origins],
    scan: (tools) => reader.scan(tools),
    async read(out, tools) {
      out.data.fill(NaN);
      for (const [tile, area] of tilesIn(out)) {
        const data = await reader.heightsOf(tile, tools);
        const field: Field = {
          x: area.x - margin,
          y: area.y - margin,
          width: side,
          height: side,
          data,
        };
        copyRegion(out, field, intersection(area, out));
      }
    },
    close,
  };
}

/** Tiles of 257, 514 or 516 pixels are those of 256 or 512 with a common edge or a margin. */
function usualOverlap(side: number): number {
  const excess = side - 2 ** Math.floor(Math.log2(side));
  return side > 128 && [1, 2, 4].includes(excess) ? excess : 0;
}
