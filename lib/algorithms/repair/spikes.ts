import { type Kernel, kernel } from "../../core/kernel.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { indexOf, rowOf } from "../../core/field.ts";
import { covers, type Grid, grow, type Pair } from "../../core/grid.ts";
import { cellSizesOf } from "../../core/place/cell_sizes.ts";
import { roughnessOf } from "./roughness.ts";
import { type Search, SKIRT, SPIKE_REACH, spikesInRow, USUAL_THRESHOLD } from "./spike_shape.ts";
import { AROUND, heightFromAround } from "./surroundings.ts";

const REACH = AROUND + SKIRT + SPIKE_REACH;

/** A map's spikes and pits. */
export interface Spikes {
  /** Their cells, as rising numbers y × width + x. */
  cells: Float64Array;
  /** The height that each should have. */
  heights: Float32Array;
  /** The lowest and highest of the map's other heights. */
  rest: Pair;
}

type Work = Search & { grid: Grid };

interface Found {
  cells: number[];
  heights: number[];
  rest: [number, number];
}

/** Finds the cells that stand far above or below the ground around them, in the whole map. */
export async function findSpikes(
  input: Input,
  tools: Pick<Tools, "parallel" | "breathe">,
  threshold: number = USUAL_THRESHOLD,
): Promise<Spikes> {
  const { grid } = input, roughness = await roughnessOf(input, tools);
  const inMetres = !input.relative && !grid.cellAssumed;
  const cell: Pair = inMetres ? grid.cell : [0, 0];
  const sizes = inMetres ? await cellSizesOf(grid) : undefined;
  const split = { reach: SKIRT + AROUND, slow: true };
  const bands: Found[] = [];
  for await (const { rows, field } of input.strips({ reach: REACH })) {
    const search = { ...roughness, field, grid, cell, sizes, threshold };
    bands.push(...await tools.parallel(searchingForSpikes, rows, search, split));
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

/** Finds the spikes in a band, and heights for them. */
export const searchingForSpikes: Kernel<Work, Found> = kernel(import.meta.url, (band, search) => {
  const { field, grid } = search;
  const marked = grow(band, [0, AROUND], grid);
  const marks = new Uint8Array(marked.width * marked.height);
  const searched = grow(marked, [0, SKIRT], grid);
  for (let y = searched.y; y < searched.y + searched.height; y++) {
    for (const cells of spikesInRow(search, y)) {
      checkCancelled();
      for (const [i, j] of cells) {
        if (covers(marked, { x: i, y: j, width: 1, height: 1 })) marks[indexOf(marked, i, j)] = 1;
      }
    }
  }
  const isSound = (x: number, y: number) => !marks[indexOf(marked, x, y)];
  const found: Found = { cells: [], heights: [], rest: [Infinity, -Infinity] };
  for (let y = band.y; y < band.y + band.height; y++) {
    checkCancelled();
    const rowMarks = marks.subarray(indexOf(marked, 0, y), indexOf(marked, 0, y + 1));
    const row = rowOf(field, y, band);
    widenToUnmarked(found.rest, row, rowMarks);
    for (let x = rowMarks.indexOf(1); x >= 0; x = rowMarks.indexOf(1, x + 1)) {
      const height = heightFromAround(field, x, y, isSound);
      // A cell between ripples is bent, but may be sound.
      if (Math.abs(height - row[x]) <= 2 * search.bend) {
        found.rest = [Math.min(found.rest[0], row[x]), Math.max(found.rest[1], row[x])];
        continue;
      }
      found.cells.push(y * grid.width + x);
      found.heights.push(height);
    }
  }
  return found;
}, "spikes.searchingForSpikes");

const widenToUnmarked = hotLoop((span: [number, number], row: Float32Array, marks: Uint8Array) => {
  let low = +span[0], high = +span[1];
  for (let x = 0, count = row.length | 0; x < count; x++) {
    if (marks[x]) continue;
    if (row[x] < low) low = row[x];
    if (row[x] > high) high = row[x];
  }
  span[0] = low, span[1] = high;
});
