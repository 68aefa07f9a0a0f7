import type { Input, Tools } from "../../core/definition.ts";
import { copyRegion, type Field } from "../../core/field.ts";
import { type Grid, intersection, type Region, squaresOf } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { groundCell } from "../../core/place/ground.ts";
import { layInto } from "../../core/place/lay.ts";
import { type Mapping, mappingOf } from "../../core/place/mapping.ts";
import type { Resource } from "../../core/portable.ts";
import type { Job } from "../../engine/job.ts";
import { BlobStore } from "../../io/files/blob_store.ts";
import { placeOf, type TileNumber, wrapped } from "../../io/formats/web/mercator.ts";

/** The most cells of a terrain that are asked for at once. */
const WINDOW_CELLS = 2 ** 21;

/** The tiles that a map touches at one zoom, as one grid. */
export class Zoom {
  private constructor(
    readonly z: number,
    /** Their columns and rows. Columns may go on past the 180th meridian. */
    readonly block: Region,
    readonly tileSize: number,
    readonly grid: Grid,
  ) {}

  static async of(z: number, block: Region, tileSize: number): Promise<Zoom> {
    const [width, height] = [block.width * tileSize, block.height * tileSize];
    const geo = placeOf([block.x * tileSize, block.y * tileSize], tileSize * 2 ** z);
    const cell = await groundCell(geo, width, height);
    return new Zoom(z, block, tileSize, { width, height, cell, geo });
  }

  /** The tiles that have cells in a region of the grid, row by row, each with its own cells. */
  *tilesIn({ x, y, width, height }: Region): Generator<TileNumber & { area: Region }> {
    const { z, block, tileSize: side } = this;
    for (let top = y - y % side; top < y + height; top += side) {
      for (let left = x - x % side; left < x + width; left += side) {
        const area = { x: left, y: top, width: side, height: side };
        yield { z, x: wrapped(block.x + left / side, z), y: block.y + top / side, area };
      }
    }
  }

  /** All of its tiles. */
  tiles(): Generator<TileNumber & { area: Region }> {
    return this.tilesIn({ ...this.grid, x: 0, y: 0 });
  }
}

/** A terrain's heights at one zoom. Only the tiles that have some are stored. */
export class Level implements Resource {
  readonly zoom: Zoom;
  /** The number of cells that are not holes, and the sum of their heights. */
  readonly tally = { cells: 0, sum: 0, min: Infinity, max: -Infinity };
  readonly #store: BlobStore;
  readonly #keys = new Map<string, number>();

  constructor(zoom: Zoom, tools: Tools) {
    this.zoom = zoom;
    this.#store = new BlobStore(tools, "with no temporary file, it holds all tiles of a zoom");
  }

  /** Fills the level from a placed terrain. */
  async lay(input: Input, job: Job, tools: Tools): Promise<void> {
    const mapping = await mappingOf(this.zoom.grid, input.grid), { memory } = job;
    const most = Math.min(WINDOW_CELLS, memory.limit / 32);
    for (const tile of this.zoom.tiles()) {
      const whole = memory.takeField(tile.area);
      whole.data.fill(NaN);
      for (const [region, needed] of piecesOf(tile.area, mapping, most)) {
        const out = region === tile.area ? whole : memory.takeField(region);
        await input.window(needed, (field) => layInto(out, field, mapping, tools, input.range));
        if (out === whole) continue;
        copyRegion(whole, out, region);
        memory.release(out.data.buffer);
      }
      this.#add(tile, whole.data);
      memory.release(whole.data.buffer);
      await tools.breathe();
    }
  }

  /** Fills the level from the next deeper one. A cell is the mean of the heights under it. */
  async halve(deeper: Level, { memory }: Job, { breathe }: Tools): Promise<void> {
    const side = this.zoom.tileSize;
    const [{ data }, four] = [side, 2 * side]
      .map((cells) => memory.takeField({ x: 0, y: 0, width: cells, height: cells }));
    for (const tile of this.zoom.tiles()) {
      const quarters = [0, 1, 2, 3]
        .map((k) => ({ x: 2 * tile.x + (k & 1), y: 2 * tile.y + (k >> 1) }));
      if (!quarters.some((quarter) => deeper.has(quarter))) continue;
      four.data.fill(NaN);
      quarters.forEach((quarter, k) => {
        const area = { x: (k & 1) * side, y: (k >> 1) * side, width: side, height: side };
        if (deeper.has(quarter)) copyRegion(four, { ...area, data: deeper.rowsOf(quarter) }, area);
      });
      for (let j = 0; j < side; j++) halveRow(data, four.data, j, side);
      this.#add(tile, data);
      await breathe();
    }
    for (const { buffer } of [data, four.data]) memory.release(buffer);
  }

  /** Whether a tile has any height. */
  has({ x, y }: Omit<TileNumber, "z">): boolean {
    return this.#keys.has(`${x} ${y}`);
  }

  /** The heights of a tile that has some, or of some of its rows, valid until the next call. */
  rowsOf({ x, y }: Omit<TileNumber, "z">, first = 0, count = this.zoom.tileSize): Float32Array {
    const row = 4 * this.zoom.tileSize;
    const bytes = this.#store.get(this.#keys.get(`${x} ${y}`)!, first * row, (first + count) * row);
    return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }

  /** Fills a field of the level's grid. */
  read(out: Field): void {
    out.data.fill(NaN);
    for (const tile of this.zoom.tilesIn(out)) {
      if (!this.has(tile)) continue;
      const { area } = tile, part = intersection(area, out), { y, height } = part;
      copyRegion(out, { ...area, y, height, data: this.rowsOf(tile, y - area.y, height) }, part);
    }
  }

  dispose(): void {
    this.#store.dispose();
  }

  #add({ x, y }: TileNumber, data: Float32Array): void {
    const before = this.tally.cells;
    count(data, this.tally);
    if (this.tally.cells === before) return;
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.#keys.set(`${x} ${y}`, this.#store.add(bytes));
  }
}

/** A square in pieces that each need at most so many cells of a terrain, and those cells. */
function* piecesOf(square: Region, mapping: Mapping, most: number): Generator<[Region, Region]> {
  const needed = mapping.sourceRegion(square), cells = needed.width * needed.height;
  const side = Math.max(square.width, square.height);
  if (cells === 0) return;
  if (cells <= most || side <= 32) return yield [square, needed];
  for (const part of squaresOf(square, Math.ceil(side / 2))) yield* piecesOf(part, mapping, most);
}

const halveRow = hotLoop((out: Float32Array, from: Float32Array, j: number, side: number) => {
  for (let i = 0, k = 4 * j * side, below = 2 * side; i < side; i++, k += 2) {
    let sum = from[k] + from[k + 1] + from[k + below] + from[k + below + 1], cells = 4;
    if (Number.isNaN(sum)) {
      sum = cells = 0;
      for (let n = 0; n < 4; n++) {
        const height = from[k + (n & 1) + (n >> 1) * below];
        if (Number.isNaN(height)) continue;
        sum += height;
        cells++;
      }
    }
    out[j * side + i] = sum / cells;
  }
});

const count = hotLoop((data: Float32Array, tally: Level["tally"]) => {
  let cells = 0, sum = 0, min = +tally.min, max = +tally.max;
  for (let k = 0; k < data.length; k++) {
    const height = data[k];
    if (Number.isNaN(height)) continue;
    cells++;
    sum += height;
    if (height < min) min = height;
    if (height > max) max = height;
  }
  Object.assign(tally, { cells: tally.cells + cells, sum: tally.sum + sum, min, max });
});
