import type { Opened, Tools } from "../../../core/definition.ts";
import type { Field } from "../../../core/field.ts";
import type { Region } from "../../../core/grid.ts";
import { NodataGuess, type SampleBand } from "../guess_nodata.ts";
import { type FileReadOptions, type OpenFile, openOne } from "../reading.ts";
import type { Found } from "./find.ts";

/** What a file's header says. The file itself is closed again. */
export interface TileHeader extends Found, Omit<OpenFile, "read" | "close" | "scan"> {
  notes: Parameters<Tools["note"]>[];
  /** The bytes that it takes while open, if it has to be decoded whole. */
  holds: number;
}

/** A tile, and the cells of the whole map that it covers. */
export interface PlacedTile extends Region {
  tile: TileHeader;
}

/** Well below the 256 files that some systems allow a process. */
const MAX_OPEN = 64;

/** Tiles that are decoded whole stay open while they take this much more than the largest. */
const SPARE_BYTES = 2 ** 25;

/** Opens a set's files when they are needed, and keeps open a few that are slow to start again. */
export class FileCache {
  readonly #options: FileReadOptions;
  readonly #open = new Map<TileHeader, Opened>();
  /** One for the set, as a tile may be all no-data, or hold only the floor of a trench. */
  readonly #guess = new NodataGuess((tools) => this.scan(tools));
  readonly #tiles: TileHeader[] = [];
  readonly #recent = new Set<TileHeader>();
  #reserved = 0;
  /** How many of the other files stay open, for a reader that comes back to them at once. */
  keepRecent = 0;

  constructor(options: FileReadOptions) {
    this.#options = options;
  }

  /** Reads each file's header. Memory is counted for those that will be open together. */
  async readHeaders(files: readonly Found[], tools: Tools): Promise<TileHeader[]> {
    const tiles = this.#tiles;
    const reach = (bytes: number, need: string) => {
      if (bytes > this.#reserved) tools.reserve(bytes - this.#reserved, need);
      this.#reserved = Math.max(this.#reserved, bytes);
    };
    for (const found of files) {
      const notes: TileHeader["notes"] = [];
      let holds = 0;
      const { read: _read, scan: _scan, close, ...header } = await openOne(
        found.path,
        this.#options,
        {
          ...tools,
          note: (...note) => void notes.push(note),
          reserve: (bytes, need) => reach(holds += bytes, need),
        },
      );
      close?.();
      tiles.push({ ...found, ...header, notes, holds });
      await tools.breathe();
    }
    const all = tiles.reduce((sum, { holds }) => sum + holds, 0);
    reach(Math.min(all, this.#reserved + SPARE_BYTES), "its tiles have to be decoded whole");
    return tiles;
  }

  /** Calls back with a function that fills fields from a tile, in the tile's own cells. */
  async use(
    tile: TileHeader,
    tools: Tools,
    work: (read: (out: Field) => void | Promise<void>) => Promise<void>,
  ): Promise<void> {
    if (!this.#open.has(tile)) {
      // Evicts the newest: strips visit tiles in a cycle, so evicting the oldest would always miss.
      while (this.#open.size >= MAX_OPEN || this.#held() + tile.holds > this.#reserved) {
        this.close([...this.#open.keys()].at(-1)!);
      }
      this.#open.set(tile, await this.#reopen(tile, tools));
    }
    await work((out) => this.#open.get(tile)!.read(out, tools));
    if (tile.sequential || tile.holds) return;
    this.#recent.delete(tile);
    this.#recent.add(tile);
    if (this.#recent.size > this.keepRecent) this.close([...this.#recent][0]);
  }

  /** The samples of one tile after another. */
  async *scan(tools: Tools): AsyncIterable<SampleBand> {
    for (const tile of this.#tiles) {
      const opened = await this.#reopen(tile, tools);
      try {
        yield* opened.scan(tools);
      } finally {
        opened.close?.();
      }
    }
  }

  /** Closes every file but these. */
  keepOnly(tiles: ReadonlySet<TileHeader> = new Set()): void {
    for (const tile of this.#open.keys()) if (!tiles.has(tile)) this.close(tile);
  }

  close(tile: TileHeader): void {
    this.#open.get(tile)?.close?.();
    this.#open.delete(tile);
    this.#recent.delete(tile);
  }

  #reopen({ path }: TileHeader, tools: Tools): Promise<OpenFile> {
    return openOne(path, this.#options, { ...tools, note() {}, reserve() {} }, this.#guess);
  }

  #held(): number {
    return [...this.#open.keys()].reduce((sum, { holds }) => sum + holds, 0);
  }
}
