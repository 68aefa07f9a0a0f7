import type { Tools } from "../../../core/definition.ts";
import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Grid } from "../../../core/grid.ts";
import { groundCell } from "../../../core/place/ground.ts";
import { fileLabel } from "../../../core/text.ts";
import { NodataGuess, type SampleBand } from "../guess_nodata.ts";
import { type FileReadOptions, type OpenFile, openOne } from "../reading.ts";
import { liesAt, placeOf } from "./mercator.ts";
import type { Encoding } from "./tile_json.ts";
import type { StoredTile, TileSet } from "./tile_set.ts";

/** Decoded tiles are kept while they take no more than this, since strips and windows overlap. */
const KEPT_BYTES = 2 ** 24;

/** The longest side of a tile, which is decoded whole. */
const MAX_TILE_SIDE = 2 ** 13;

type Notes = Parameters<Tools["note"]>[];

/** Decodes the tiles of a set, and holds them to be like the first. */
export class TileReader {
  /** The first tile's header. */
  readonly first: OpenFile;
  readonly encoding?: Encoding;
  readonly #name: string;
  readonly #tiles: readonly StoredTile[];
  readonly #options: FileReadOptions;
  readonly #kept = new Map<StoredTile, Float32Array>();
  /** One for the set, as a tile may be all no-data. */
  readonly #guess = new NodataGuess((tools) => this.scan(tools));

  private constructor(name: string, set: TileSet, first: OpenFile, options: FileReadOptions) {
    this.first = first;
    this.encoding = isWebEncoding(options) ? encodingOf(options) : undefined;
    this.#name = name;
    this.#tiles = set.tiles;
    this.#options = options;
  }

  /** Settles the encoding by the first tile. Gives nothing for what proves to be a plain set. */
  static async of(name: string, set: TileSet, given: FileReadOptions, tools: Tools) {
    const [tile] = set.tiles;
    async function header(options: FileReadOptions) {
      const notes: Notes = [];
      const noting: Tools = { ...tools, note: (...note) => void notes.push(note), reserve() {} };
      const first = await named(name, tile, () => openOne(tile.file(), options, noting));
      first.close?.();
      return { first, notes };
    }
    const free = !given.format && !given.channel;
    // An image that cannot be opened without an encoding has no mark.
    const own = free ? await header(given).catch(() => undefined) : undefined;
    const mark = own?.notes.find(([, figures]) => figures?.encoding)?.[1];
    const stated = mark ? encodingOf({ ...mark, format: mark.encoding }) : free && set.encoding;
    const options = { ...given, ...stated, ...encodingOf(given) };
    if (set.doubtful && !isWebEncoding(options)) return undefined;
    const { first, notes } = own && (mark || !stated) ? own : await header(options);
    const { width, height } = first.grid;
    if (set.doubtful && !await fitsNumber(first.grid, tile, given)) return undefined;
    if (width !== height || width > MAX_TILE_SIDE) {
      throw new DrumlinError(
        `${labelOf(name, tile)} has ${width} × ${height} cells, but a web tile is square, with ` +
          `at most ${MAX_TILE_SIDE} on a side`,
      );
    }
    checkPlace(first, tile);
    tools.reserve(Math.max(KEPT_BYTES, 8 * width * height), "its tiles are decoded whole");
    if (stated && !mark) tools.note(`${stated.format}, as the metadata says`);
    for (const note of notes) tools.note(...note);
    return new TileReader(name, set, first, options);
  }

  /** All of a tile's heights, which are valid until the next call, and read-only. */
  async heightsOf(tile: StoredTile, tools: Tools): Promise<Float32Array> {
    const kept = this.#kept, cells = this.first.grid.width ** 2;
    const [oldest] = 4 * cells * (kept.size + 1) > KEPT_BYTES ? kept.keys() : [];
    const known = kept.has(tile), owner = known ? tile : oldest;
    const data = kept.get(owner) ?? new Float32Array(cells);
    kept.delete(owner);
    if (!known) await this.#decode(tile, data, tools);
    kept.set(tile, data);
    return data;
  }

  /** The samples of one tile after another. */
  async *scan(tools: Tools): AsyncIterable<SampleBand> {
    for (const tile of this.#tiles) {
      const opened = await named(this.#name, tile, () => this.#open(tile, tools));
      try {
        yield* opened.scan(tools);
      } finally {
        opened.close?.();
      }
    }
  }

  #decode(tile: StoredTile, data: Float32Array, tools: Tools): Promise<void> {
    return named(this.#name, tile, async () => {
      const opened = await this.#open(tile, tools);
      const { width, height } = opened.grid;
      try {
        const out = { x: 0, y: 0, width, height, data };
        await opened.read(out, tools);
      } finally {
        opened.close?.();
      }
    });
  }

  async #open(tile: StoredTile, tools: Tools): Promise<OpenFile> {
    const quiet = { ...tools, note() {}, reserve() {} };
    const opened = await openOne(tile.file(), this.#options, quiet, this.#guess);
    const [own, usual] = [opened, this.first].map(({ grid, relative }) =>
      `${grid.width} × ${grid.height} cells of ${relative ? "relative heights" : "metres"}`
    );
    try {
      if (own !== usual) {
        throw new DrumlinError(
          `${opened.label} has ${own}, but ${labelOf(this.#name, this.#tiles[0])} has ${usual} ` +
            "(is one left from another set?)",
        );
      }
      checkPlace(opened, tile);
      return opened;
    } catch (error) {
      opened.close?.();
      throw error;
    }
  }
}

/** Whether a file is square, and any place or cell size that it states is that of its number. */
async function fitsNumber(grid: Grid, tile: StoredTile, given: FileReadOptions): Promise<boolean> {
  const { width: side, height, geo, cell, cellAssumed } = grid;
  if (side !== height) return false;
  if (geo) return liesAt(geo, side, tile);
  if (cellAssumed || given.cell) return true;
  const place = placeOf([tile.x * side, tile.y * side], side * 2 ** tile.z);
  return (await groundCell(place, side, side)).every((size, k) =>
    Math.abs(cell[k] / size - 1) < 0.01
  );
}

function checkPlace({ label, grid: { geo, width } }: OpenFile, tile: StoredTile): void {
  if (!geo || liesAt(geo, width, tile)) return;
  throw new DrumlinError(
    `${label} states a place other than that of web tile ${tile.z}/${tile.x}/${tile.y}; ` +
      "to lay the files by their own places, read them with * in place of the numbers",
  );
}

function isWebEncoding({ format, step }: FileReadOptions): boolean {
  return step !== undefined || format === "terrain-rgb" || format === "terrarium";
}

/** Those of some options that make up an encoding, and are set. */
function encodingOf(options: object): Encoding {
  const entries = Object.entries(options)
    .filter(([key, value]) => ["format", "base", "step"].includes(key) && value !== undefined);
  return Object.fromEntries(entries) as Encoding;
}

function labelOf(name: string, { z, x, y }: StoredTile): string {
  return `tile ${z}/${x}/${y} of ${fileLabel(name)}`;
}

/** Has errors call an archive's tile by its numbers, since its bytes have no name. */
async function named<T>(name: string, tile: StoredTile, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const nameless = fileLabel(new Uint8Array());
    if (!(error instanceof DrumlinError) || !error.message.includes(nameless)) throw error;
    const Kind = error instanceof UsageError ? UsageError : DrumlinError;
    throw new Kind(error.message.replace(nameless, () => labelOf(name, tile)), { cause: error });
  }
}
