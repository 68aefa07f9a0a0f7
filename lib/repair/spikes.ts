import { type Kernel, kernel } from "../engine/kernel.ts";
import { hotLoop } from "../maths/hot_loop.ts";
import type { Input, Tools } from "../model/definition.ts";
import { type Field, indexOf, rowOf } from "../model/field.ts";
import { covers, type Grid, grow, type Pair } from "../model/grid.ts";
import { AROUND, groundAround, heightAt, heightFromAround } from "./surroundings.ts";

/** How many times the roughness of the ground a spike stands out by, unless the user says. */
export const USUAL_THRESHOLD = 10;

/** The most cells in the top quarter of a spike. A wall, a ditch or a roof has more. */
const TIP_CELLS = 9;

/** How many cells from its tip the damage around a spike is followed. */
const SKIRT = 8;

/** How tall a spike of one cell must be, as a share of what a cluster must. */
const NEEDLE = 0.4;

const REACH = SKIRT + 2 * AROUND + TIP_CELLS;
const SAMPLES = 2 ** 17;
const NEIGHBOURS = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/** A map's spikes and pits. */
export interface Spikes {
  /** Their cells, as rising numbers y × width + x. */
  cells: Float64Array;
  /** The height that each should have. */
  heights: Float32Array;
  /** The lowest and highest of the map's other heights. */
  rest: Pair;
}

interface Search {
  field: Field;
  grid: Grid;
  /** The least roughness that any ground counts as having. */
  rise: number;
  threshold: number;
}

interface Found {
  cells: number[];
  heights: number[];
  rest: [number, number];
}

/** Finds the cells that stand far above or below the ground around them, in the whole map. */
export async function findSpikes(
  input: Input,
  { parallel }: Pick<Tools, "parallel">,
  threshold: number = USUAL_THRESHOLD,
): Promise<Spikes> {
  const rise = await steepRise(input);
  const bands: Found[] = [];
  for await (const { rows, field } of input.strips({ reach: REACH })) {
    const search = { field, grid: input.grid, rise, threshold };
    bands.push(...await parallel(searchingForSpikes, rows, search, { reach: SKIRT + AROUND }));
  }
  return {
    cells: Float64Array.from(bands.flatMap(({ cells }) => cells)),
    heights: Float32Array.from(bands.flatMap(({ heights }) => heights)),
    rest: [
      bands.reduce((low, { rest }) => Math.min(low, rest[0]), Infinity),
      bands.reduce((high, { rest }) => Math.max(high, rest[1]), -Infinity),
    ],
  };
}

/**
 * The rise from one cell to the next on the map's steep ground. Only a rise that lasts for some
 * cells counts, which a spike's does not.
 */
async function steepRise(input: Input): Promise<number> {
  const { width, height } = input.grid;
  const step = Math.ceil(width * height / SAMPLES);
  const rises: number[] = [];
  for await (const { rows, field } of input.strips({ reach: 4 })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      // Each row starts at a place of its own, so that the samples do not fall in columns.
      for (let x = Math.floor(y * Math.SQRT1_2 % 1 * step); x < width; x += step) {
        for (let east = 0; east < 2; east++) {
          const at = (n: number) => heightAt(field, x + n * east, y + n * (1 - east));
          const near = at(1) - at(0), ahead = at(4) - at(0), behind = at(1) - at(-3);
          if (!(near * ahead > 0 && near * behind > 0)) continue;
          rises.push(Math.min(Math.abs(near), Math.abs(ahead), Math.abs(behind)));
        }
      }
    }
  }
  return Float32Array.from(rises).sort()[Math.floor(0.95 * rises.length)] ?? 0;
}

/** Finds the spikes in a band, and heights for them. */
export const searchingForSpikes: Kernel<Search, Found> = kernel(import.meta.url, (band, search) => {
  const { field, grid } = search;
  const marked = grow(band, [0, AROUND], grid);
  const marks = new Uint8Array(marked.width * marked.height);
  const searched = grow(marked, [0, SKIRT], grid);
  for (let y = searched.y; y < searched.y + searched.height; y++) {
    for (const x of summitsInRow(field, y, search.threshold * search.rise * NEEDLE)) {
      for (const [i, j] of spikeAt(search, x, y)) {
        if (covers(marked, { x: i, y: j, width: 1, height: 1 })) marks[indexOf(marked, i, j)] = 1;
      }
    }
  }
  const isSound = (x: number, y: number) => !marks[indexOf(marked, x, y)];
  const found: Found = { cells: [], heights: [], rest: [Infinity, -Infinity] };
  for (let y = band.y; y < band.y + band.height; y++) {
    const rowMarks = marks.subarray(indexOf(marked, 0, y), indexOf(marked, 0, y + 1));
    widenToUnmarked(found.rest, rowOf(field, y, band), rowMarks);
    for (let x = rowMarks.indexOf(1); x >= 0; x = rowMarks.indexOf(1, x + 1)) {
      found.cells.push(y * grid.width + x);
      found.heights.push(heightFromAround(field, x, y, isSound));
    }
  }
  return found;
});

const widenToUnmarked = hotLoop((span: [number, number], row: Float32Array, marks: Uint8Array) => {
  let [low, high] = span;
  for (let x = 0; x < row.length; x++) {
    if (marks[x]) continue;
    if (row[x] < low) low = row[x];
    if (row[x] > high) high = row[x];
  }
  span[0] = low, span[1] = high;
});

/** The columns where a cell is the top or bottom of its neighbours, and might be a spike's tip. */
const summitsInRow = hotLoop((field: Field, y: number, least: number): number[] => {
  const row = rowOf(field, y);
  const columns = [];
  for (let x = 0; x < row.length; x++) {
    const own = row[x];
    if (x > 0 && x + 1 < row.length && (own - row[x - 1]) * (own - row[x + 1]) < 0) continue;
    let above = 0, below = 0;
    for (let j = -1; j <= 1; j++) {
      for (let i = -1; i <= 1; i++) {
        const drop = own - heightAt(field, x + i, y + j);
        if (drop > above) above = drop;
        if (-drop > below) below = -drop;
      }
    }
    if (Math.min(above, below) === 0 && Math.max(above, below) > least / 2) columns.push(x);
  }
  return columns;
});

/** The cells of the spike or pit whose tip is here. There are none if it is ground. */
function spikeAt({ field, rise, threshold }: Search, x: number, y: number): Pair[] {
  const { level, spread } = groundAround(field, x, y);
  const size = heightAt(field, x, y) - level;
  const above = (share: number) => (i: number, j: number) =>
    (heightAt(field, i, j) - level) / size > share;
  // Ground never narrows to one cell, so a needle need not be as tall as a cluster.
  const isNeedle = joined(x, y, above(0.25), 1).length === 1;
  const roughness = Math.max(spread, isNeedle ? rise * NEEDLE : rise);
  if (!(Math.abs(size) > threshold * roughness)) return [];
  if (joined(x, y, above(0.75), TIP_CELLS).length > TIP_CELLS) return [];

  const offset = (i: number, j: number) =>
    Math.max(Math.abs(i - x), Math.abs(j - y)) > SKIRT || Number.isNaN(heightAt(field, i, j))
      ? 0
      : heightAt(field, i, j) - groundAround(field, i, j).level;
  const offBy = (share: number, rises: number) =>
    joined(x, y, (i, j) => Math.abs(offset(i, j)) > Math.max(share * Math.abs(size), rises * rise));
  const body = offBy(0.1, 4);
  // Resampling smears a spike, and leaves ripples of the other sign around it.
  return body.some(([i, j]) => offset(i, j) * size < 0) ? offBy(0.01, 2) : body;
}

/** A cell, and those joined to it that pass a test. It stops once it has more than `most`. */
function joined(
  x: number,
  y: number,
  passes: (x: number, y: number) => boolean,
  most = Infinity,
): Pair[] {
  const cells: Pair[] = [[x, y]];
  const tried = new Set([0]);
  for (const [i, j] of cells) {
    for (const [east, south] of NEIGHBOURS) {
      const key = (j + south - y) * 4 * REACH + i + east - x;
      if (tried.has(key)) continue;
      tried.add(key);
      if (passes(i + east, j + south) && cells.push([i + east, j + south]) > most) return cells;
    }
  }
  return cells;
}
