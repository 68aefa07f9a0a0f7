import { sharedFloats } from "../../../lib/core/portable.ts";
import { ease } from "../../../lib/algorithms/ease.ts";
import type { Input } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import {
  cellRow,
  cellsInRow,
  type CellSizes,
  cellSizesOf,
  coarserSizes,
} from "../../../lib/core/place/cell_sizes.ts";
import { Drainage } from "./drainage.ts";
import { heightsAt, type Lattice, MOST_STEPS, scatter } from "./lattice.ts";
import { eachReach, endCell, firstCell, type Streams, streamsOf } from "./streams.ts";
import { averaged, cellsAcross, coarsened, readOn, seaOf, sideOf } from "./survey.ts";

/** A map's rivers, as plain data from which any region can be drawn. */
export interface Rivers {
  readonly streams: Streams;
  /** At each point: how fully the river is selected, and half its width in metres. */
  readonly weight: Float32Array;
  readonly radius: Float32Array;
  /** The largest radius. */
  readonly widest: number;
  readonly sea: number;
}

/** A river fades in from this share of the area that selects it in full. */
const FAINTEST = 0.2;

/** Where cells change in size, their areas are taken in this many blocks along each side. */
const BLOCKS = 256;

/** Finds the rivers that drain at least `min` square metres. The sea is in the map's own unit. */
export async function findRivers(
  input: Input,
  options: { min?: number; width?: number; seaLevel?: number },
  breathe: () => Promise<void>,
): Promise<Rivers> {
  const { grid } = input, side = sideOf(grid);
  const {
    min = Math.max(side * side / 1000, 200 * grid.cell[0] * grid.cell[1]),
    width = side / 150,
  } = options;
  const steps = Math.max(1, Math.min(MOST_STEPS, cellsAcross(grid)));
  // Read twice as fine, which is where `erode` has all of its valleys.
  const fine = await readOn(input, coarsened(grid, 2 * MOST_STEPS), breathe);
  const source = averaged(fine, coarsened(grid, steps));
  const sea = seaOf(source, input.range[0], options.seaLevel);
  const lattice = scatter(grid, steps, 0), drainage = new Drainage(lattice);
  await breathe();
  await drainage.route(heightsAt(lattice, source), sea, breathe);
  const sizes = await cellSizesOf(grid);
  if (sizes) weighByGround(drainage, lattice, grid, sizes);

  const weight = sharedFloats(lattice.x.length), radius = sharedFloats(lattice.x.length);
  const largest = drainage.area.reduce((most, points) => Math.max(most, points));
  const narrowest = 0.6 * Math.hypot(...grid.cell);
  const widest = Math.max(narrowest, Math.min(width, side / 20) / 2);
  for (const k of drainage.order) {
    const share = drainage.area[k] * lattice.step ** 2 / min;
    if (share <= FAINTEST) continue;
    weight[k] = ease(1 - Math.log(share) / Math.log(FAINTEST));
    radius[k] = Math.max(narrowest, widest * (drainage.area[k] / largest) ** 0.3);
  }
  await breathe();
  return { streams: streamsOf(lattice, drainage), weight, radius, widest, sea };
}

/** Counts each point in the drained areas by the ground that it stands for, as cells differ. */
function weighByGround(
  { area, order, receiver }: Drainage,
  { x, y, extent }: Lattice,
  { width, height }: Grid,
  sizes: CellSizes,
): void {
  const blocks = coarserSizes(sizes, [width / BLOCKS, height / BLOCKS]), row = cellRow(BLOCKS);
  const usual = extent[0] * extent[1] / BLOCKS ** 2;
  const weights = Array.from({ length: BLOCKS }, (_, j) => {
    cellsInRow(row, blocks, 0, j);
    return row.x.map((side, i) => side * row.y[i] * Math.sqrt(1 - row.skew[i] ** 2) / usual);
  });
  const blockAt = (share: number) => Math.max(0, Math.min(Math.floor(share * BLOCKS), BLOCKS - 1));
  for (const k of order) area[k] = weights[blockAt(y[k] / extent[1])][blockAt(x[k] / extent[0])];
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n];
    if (receiver[k] !== k) area[receiver[k]] += area[k];
  }
}

/** Fills `out` with weights: full within half a river's radius, and none beyond one and a half. */
export function drawRivers(out: Field, input: Field, grid: Grid, rivers: Rivers): void {
  const { streams, streams: { x, y, receiver }, sea } = rivers, [cellX, cellY] = grid.cell;
  const data = out.data.fill(0);
  eachReach(streams, out, grid, 1.5 * rivers.widest, (from) => {
    const to = receiver[from], weight = rivers.weight[from], radius = rivers.radius[from];
    if (weight === 0 || to === from) return;
    const runX = x[to] - x[from], runY = y[to] - y[from], square = runX * runX + runY * runY;
    const margin = 1.5 * radius, left = firstCell(x[from], x[to], margin, cellX, out.x);
    const right = endCell(x[from], x[to], margin, cellX, out.x + out.width);
    const bottom = endCell(y[from], y[to], margin, cellY, out.y + out.height);
    for (let j = firstCell(y[from], y[to], margin, cellY, out.y); j < bottom; j++) {
      for (let i = left, k = (j - out.y) * out.width + left - out.x; i < right; i++, k++) {
        if (data[k] >= weight) continue;
        const dx = (i + 0.5) * cellX - x[from], dy = (j + 0.5) * cellY - y[from];
        const place = Math.min(1, Math.max(0, (dx * runX + dy * runY) / square || 0));
        const away = Math.sqrt((dx - place * runX) ** 2 + (dy - place * runY) ** 2);
        data[k] = Math.max(data[k], weight * ease(1.5 - away / radius));
      }
    }
  });
  for (let j = out.y; j < out.y + out.height; j++) {
    const row = rowOf(out, j), heights = rowOf(input, j, out);
    for (let i = 0; i < row.length; i++) {
      if (!(heights[i] > sea)) row[i] = Number.isNaN(heights[i]) ? NaN : 0;
    }
  }
}
