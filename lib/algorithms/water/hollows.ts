// Every hollow of a map, filled to where it spills, at the map's full resolution. The heights are
// read a tile at a time, and only a byte is kept for each cell.

import type { Input, Tools } from "../../core/definition.ts";
import { indexOf } from "../../core/field.ts";
import { checkSize, type Grid } from "../../core/grid.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { cellRow, cellsInRow, cellSizesOf } from "../../core/place/cell_sizes.ts";
import { sharedBuffer, sharedInts } from "../../core/portable.ts";
import { firstFrom } from "../search.ts";
import { type Basins, basinsOf, labelTile, seamCells } from "./basins.ts";
import { descending, type Flow } from "./descent.ts";
import { findingPasses, spill, SPILL_BYTES, type Spills } from "./passes.ts";
import { type Count, overTiles, type Tiled } from "./tiles.ts";

/** Runs of cells along rows. It is plain data, so `prepare` may return it. */
export interface Runs {
  /** The first cell of each, rising, and the cell after its last. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** A map's hollows. Their numbers have gaps, where `area` is 0. */
export interface Hollows {
  readonly flow: Flow;
  /** The square metres in a cell of each row. */
  readonly cellAreas: Float64Array;
  /** The cells that lie under a hollow's level, and the hollow of each run. */
  readonly runs: Runs;
  readonly owners: Int32Array;
  /** By hollow: its spill height, its lowest ground, and its square metres. */
  readonly level: Float32Array;
  readonly floor: Float32Array;
  readonly area: Float64Array;
}

/** The fields of a run as a tile gives it. `FLOOR` is a float32. */
const START = 0, END = 1, HOLLOW = 2, FLOOR = 3, FIELDS = 4;

/** The run that holds a cell, or −1. */
export function runAt({ starts, ends }: Runs, cell: number): number {
  const run = firstFrom(starts, cell + 1) - 1;
  return run >= 0 && cell < ends[run] ? run : -1;
}

/** Refuses a map that is too large, and takes the memory for its ways. */
export function flowOf({ grid, ownCell }: Input, count: Count): Flow {
  const { width, height } = grid;
  checkSize(grid);
  count(width * height + 8 * height);
  const ways = new Uint8Array(sharedBuffer(width * height));
  return { width, height, ways, scale: grid.cell[0] / ownCell[0] };
}

/** Water leaves at the map's edge, beside holes, and where the ground is at or under `sea`. */
export async function findHollows(
  input: Input,
  flow: Flow,
  sea: number,
  count: Count,
  tools: Tools,
): Promise<Hollows> {
  const gather = async <A>(work: Kernel<Tiled<A>, Int32Array>, args: A) => {
    const parts = [];
    for await (const part of overTiles(input, work, args, tools)) {
      // Once as it comes, and once joined to the rest.
      count(2 * part.byteLength), parts.push(part);
    }
    return parts;
  };
  const pits = await joined(await gather(descending, { flow, cell: input.grid.cell, sea }), tools);
  count(4 * seamCells(flow) + SPILL_BYTES * pits.length);
  const basins = await basinsOf(flow, await sorted(pits, flow, tools), tools);
  const passes = pits.length > 0 ? await gather(findingPasses, basins) : [];
  const spills = await spill(basins, await joined(passes, tools), tools);
  const parts = pits.length > 0 ? await gather(flooding, { ...basins, ...spills }) : [];

  const cellAreas = await cellAreasOf(input.grid), { level } = spills;
  const floor = level.slice(), area = new Float64Array(level.length);
  // A counting sort by row, as the tiles of a row come from west to east.
  const places = new Int32Array(flow.height + 1), rowOf = (cell: number) => cell / flow.width | 0;
  for (const part of parts) {
    for (let at = 0; at < part.length; at += FIELDS) places[rowOf(part[at + START]) + 1]++;
  }
  for (let y = 0; y < flow.height; y++) places[y + 1] += places[y];
  const [starts, ends, owners] = [0, 1, 2].map(() => new Int32Array(places[flow.height]));
  for (const part of parts) {
    const floats = new Float32Array(part.buffer);
    for (let at = 0; at < part.length; at += FIELDS) {
      const y = rowOf(part[at + START]), run = places[y]++, own = owners[run] = part[at + HOLLOW];
      starts[run] = part[at + START], ends[run] = part[at + END];
      area[own] += (ends[run] - starts[run]) * cellAreas[y];
      floor[own] = Math.min(floor[own], floats[at + FLOOR]);
    }
    await tools.breathe();
  }
  return { flow, cellAreas, runs: { starts, ends }, owners, level, floor, area };
}

/** Gives the runs of a tile's cells that lie under their hollow's level. */
export const flooding: Kernel<Tiled<Basins & Spills>, Int32Array> = kernel(
  import.meta.url,
  ({ y: n }, args) => {
    const { field, field: { data }, flow, level, hollow } = args, tile = args.tiles[n];
    const labelled = labelTile(args, tile), found: number[] = [];
    for (let j = 0; labelled && j < tile.height; j++) {
      const { basins } = labelled, k = indexOf(field, tile.x, tile.y + j);
      const row = j * labelled.region.width, cell = (tile.y + j) * flow.width + tile.x;
      for (let i = 0; i < tile.width; i++) {
        const basin = basins[row + i], top = level[basin], start = i;
        let floor = data[k + i];
        if (!(floor < top)) continue;
        // A neighbour that is under the level is in the same hollow.
        while (i + 1 < tile.width && data[k + i + 1] < top) floor = Math.min(floor, data[k + ++i]);
        found.push(cell + start, cell + i + 1, hollow[basin], floor);
      }
    }
    const runs = Int32Array.from(found), floats = new Float32Array(runs.buffer);
    for (let at = FLOOR; at < runs.length; at += FIELDS) floats[at] = found[at];
    return runs;
  },
  "hollows.flooding",
);

async function joined(parts: Int32Array[], { breathe }: Tools): Promise<Int32Array> {
  const all = new Int32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts.splice(0)) all.set(part, at), at += part.length, await breathe();
  return all;
}

/** A rising copy of some cells, in shared memory. Rows are sorted one by one, to allow a cancel. */
export async function sorted(
  cells: Int32Array,
  { width, height }: Flow,
  { breathe }: Tools,
): Promise<Int32Array> {
  const places = new Int32Array(height + 1), out = sharedInts(cells.length);
  for (let n = 0; n < cells.length; n++) places[(cells[n] / width | 0) + 1]++;
  for (let y = 0; y < height; y++) places[y + 1] += places[y];
  for (let n = 0; n < cells.length; n++) out[places[cells[n] / width | 0]++] = cells[n];
  for (let y = 0, start = 0; y < height; start = places[y++]) {
    if (places[y] - start > 1) out.subarray(start, places[y]).sort();
    if (y % 256 === 0) await breathe();
  }
  return out;
}

/** Where cells change in size, a row's are taken to be like its middle one. */
async function cellAreasOf(grid: Grid): Promise<Float64Array> {
  const sizes = await cellSizesOf(grid), row = cellRow(1), areas = new Float64Array(grid.height);
  if (!sizes) return areas.fill(grid.cell[0] * grid.cell[1]);
  return areas.map((_, y) => {
    cellsInRow(row, sizes, grid.width >> 1, y);
    return row.x[0] * row.y[0] * Math.sqrt(1 - row.skew[0] * row.skew[0]);
  });
}
