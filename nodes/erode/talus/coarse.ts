import { sharedFloats } from "../../../lib/core/portable.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { type Grid, type Region, wholeOf } from "../../../lib/core/grid.ts";
import { coarserSizes, spansOf } from "../../../lib/core/place/cell_sizes.ts";
import { type Fluxes, noFluxes } from "./fluxes.ts";
import { PASSES, type Repose, settleTalus } from "./settle.ts";

// A pass carries ground one cell, so long slides are found on coarser grids first, and each grid
// starts from the flows of the one above it (cascadic multigrid).

/** The first coarse grid has this many times fewer cells each way, and about this many at most. */
const [FIRST_FACTOR, MOST_CELLS] = [4, 2 ** 20];

/** A slide of this many cells settles without help. */
const SHORT_SLIDE = 24;

/** A tile of a larger world does not wait for a survey, whose cells would be too wide to help. */
const LARGEST_MAP = 2 ** 30;

interface Level {
  grid: Grid;
  field: Field;
}

/** The flows that settle a coarse copy of the map, unless all its slides are short. */
export async function longSlides(
  input: Input,
  repose: Repose,
  tools: Pick<Tools, "parallel" | "breathe">,
): Promise<Fluxes | undefined> {
  const { grid, range: [low, high] } = input, cells = grid.width * grid.height;
  const { sizes } = repose;
  const least = sizes ? Math.min(...spansOf(sizes).flat()) / Math.min(...grid.cell) : 1;
  if (high - low <= SHORT_SLIDE * least * repose.limit || cells > LARGEST_MAP) return undefined;
  const factor = Math.max(FIRST_FACTOR, Math.sqrt(cells / MOST_CELLS));
  const levels = [await averaged(grid, factor, input.strips(), tools)];
  const settle = (level: Level, how: Partial<Repose>, fluxes?: Fluxes) => {
    const ratio = Math.min(...level.grid.cell) / Math.min(...grid.cell);
    const [limit, tolerated] = [ratio * repose.limit, ratio * repose.tolerated];
    const whole = wholeOf(level.grid), coarse = { ...repose, limit, tolerated, ...how };
    coarse.sizes &&= coarserSizes(sizes!, [grid.width / whole.width, grid.height / whole.height]);
    const work = { input: level.field, grid: level.grid, repose: coarse, counted: [whole] };
    return settleTalus(whole, { ...work, fluxes }, tools);
  };
  // Half of what the map's own passes amount to there, to be on the safe side.
  const passes = Math.ceil(PASSES / factor / 2);
  if ((await settle(levels[0], { passes })).cells === 0) return undefined;

  for (let [last] = levels; Math.max(last.grid.width, last.grid.height) > SHORT_SLIDE;) {
    const strips = [{ rows: last.field, field: last.field }];
    levels.unshift(last = await averaged(last.grid, 2, strips, tools));
  }
  let guess: Fluxes | undefined;
  for (const level of levels) {
    const fluxes = noFluxes(level.grid);
    await settle(level, { guess }, fluxes);
    guess = fluxes;
  }
  return guess;
}

/** A map's mean in larger cells. One with enough holes for a line across it is a hole. */
async function averaged(
  from: Grid,
  factor: number,
  strips: AsyncIterable<{ rows: Region; field: Field }> | { rows: Region; field: Field }[],
  { breathe }: Pick<Tools, "breathe">,
): Promise<Level> {
  const [width, height] = [from.width, from.height].map((cells) => Math.ceil(cells / factor));
  const [wide, high] = [from.width / width, from.height / height];
  // For each cell, the sum of its heights, and how many there are.
  const sums = new Float64Array(2 * width * height), line = new Float64Array(2 * width);
  for await (const { rows, field } of strips) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      sumRow(line, rowOf(field, y, rows), wide);
      for (let j = Math.floor(y / high); j < Math.min((y + 1) / high, height); j++) {
        const share = Math.min(y + 1, (j + 1) * high) - Math.max(y, j * high);
        for (let i = 0; i < line.length; i++) sums[j * line.length + i] += share * line[i];
      }
      await breathe();
    }
  }
  const grid: Grid = { width, height, cell: [from.cell[0] * wide, from.cell[1] * high] };
  const data = sharedFloats(width * height);
  const least = wide * high - 0.49 * Math.max(wide, high) - 0.1;
  for (let k = 0; k < data.length; k++) {
    data[k] = sums[2 * k + 1] > least ? sums[2 * k] / sums[2 * k + 1] : NaN;
  }
  return { grid, field: { ...wholeOf(grid), data } };
}

const sumRow = hotLoop((sums: Float64Array, row: Float32Array, wide: number) => {
  for (let i = 0; 2 * i < sums.length; i++) {
    const from = i * wide, to = Math.min(from + wide, row.length);
    let sum = 0, count = 0;
    for (let x = Math.floor(from); x < to; x++) {
      const share = Math.min(x + 1, to) - Math.max(x, from);
      if (!Number.isNaN(row[x])) sum += share * row[x], count += share;
    }
    sums[2 * i] = sum, sums[2 * i + 1] = count;
  }
});
