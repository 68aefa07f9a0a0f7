import { sharedFloats } from "../../../lib/core/portable.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Grid, Region } from "../../../lib/core/grid.ts";
import { wake } from "./awake.ts";
import { placeOf, type Slide, squaresAt } from "./slide.ts";
import type { Squares } from "./squares.ts";

/** The height that each cell of a grid has passed to its neighbours to the east and the south. */
export interface Fluxes {
  width: number;
  height: number;
  east: Float32Array;
  south: Float32Array;
}

/** Fluxes of 0 on a grid, in memory that threads share. */
export function noFluxes({ width, height }: Grid): Fluxes {
  const zeros = () => sharedFloats(width * height);
  return { width, height, east: zeros(), south: zeros() };
}

/** Notes what the cells of a region's row pass on. */
export function saveFluxes(to: Fluxes, slide: Slide, { x, width }: Region, y: number): void {
  for (const run of squaresAt(slide, y)) {
    saveRun(to, slide, y, Math.max(x, run.start), Math.min(x + width, run.end), run);
  }
}

/** The squares to the north and the west count as having this run's shape, as they nearly do. */
const saveRun = hotLoop(
  (to: Fluxes, slide: Slide, y: number, x: number, end: number, run: Squares) => {
    const { east, south } = to, slant = slantOf(run);
    const first = slide.flows[0], second = slide.flows[1];
    let own = 4 * placeOf(slide, x, y), above = 4 * placeOf(slide, x, y - 1);
    for (let k = y * to.width + x, stop = k + end - x; k < stop; k++, own += 4, above += 4) {
      const along = first[own] + second[own + 2] + first[above + 2] + second[above];
      const across = first[own + 1] - second[own + 3] + first[above + 3] - second[above + 1];
      east[k] = along + slant * across;
      south[k] = first[own + 1] - second[own + 1] + first[own - 1] - second[own - 1];
    }
  },
);

/** The flux to the east that comes with a flow of 1 along y, where squares are skewed. */
function slantOf({ scaleX, scaleY, lean }: Squares): number {
  return lean * scaleX / scaleY;
}

/** The fluxes of a row of a slide's cells. */
type FluxRow = Record<"east" | "south", Float64Array>;

/**
 * Gives the function that starts the squares above a newly loaded row with the flows of a coarser
 * grid.
 */
export function starter(slide: Slide, guess: Fluxes, grid: Grid): (y: number) => void {
  const zeros = () => new Float64Array(slide.width);
  let [upper, lower] = [0, 0].map((): FluxRow => ({ east: zeros(), south: zeros() }));
  const east = interpolator(guess, "east", grid, slide);
  const south = interpolator(guess, "south", grid, slide);
  return (y) => {
    [upper, lower] = [lower, upper];
    east(lower.east, y), south(lower.south, y);
    if (y === slide.y) return;
    for (const run of squaresAt(slide, y - 1)) startRun(slide, y - 1, run, upper, lower);
  };
}

const startRun = hotLoop(
  (slide: Slide, y: number, run: Squares, upper: FluxRow, lower: FluxRow) => {
    const { heights, target } = slide, slant = slantOf(run);
    const first = slide.flows[0], second = slide.flows[1];
    const row = placeOf(slide, slide.x, y), below = placeOf(slide, slide.x, y + 1) - row;
    const end = Math.min(run.end - slide.x, slide.width - 1);
    let from = end;
    for (let i = run.start - slide.x; i < end; i++) {
      const k = row + i, n = k + below, f = 4 * k;
      const a = heights[k], b = heights[k + 1], c = heights[n], d = heights[n + 1];
      // Four triangles lie along each side between two cells, and two of them are in this square.
      const top = Number.isNaN(a + b) ? 0 : 0.25 * upper.east[i];
      const bottom = Number.isNaN(c + d) ? 0 : 0.25 * lower.east[i];
      const left = Number.isNaN(a + c) ? 0 : 0.25 * upper.south[i];
      const right = Number.isNaN(b + d) ? 0 : 0.25 * upper.south[i + 1];
      if (top === 0 && bottom === 0 && left === 0 && right === 0) {
        if (from < i) wake(slide, y, slide.x + from, slide.x + i);
        from = end;
        continue;
      }
      from = Math.min(from, i);
      if (slant !== 0 && Number.isNaN(a + b + c + d)) continue;
      first[f] = top - slant * left, first[f + 1] = left;
      first[f + 2] = bottom - slant * right, first[f + 3] = right;
      second[f] = bottom - slant * left, second[f + 1] = -left;
      second[f + 2] = top - slant * right, second[f + 3] = -right;
      target[k] -= 2 * (top + left), target[k + 1] += 2 * (top - right);
      target[n] += 2 * (left - bottom), target[n + 1] += 2 * (bottom + right);
    }
    if (from < end) wake(slide, y, slide.x + from, slide.x + end);
  },
);

/** Gives the function that interpolates one of the two fluxes along a row of a finer grid. */
function interpolator(coarse: Fluxes, toward: "east" | "south", fine: Grid, span: Region) {
  const { width, height, [toward]: values } = coarse, isEast = toward === "east";
  const wide = fine.width / width, high = fine.height / height;
  // A flux lies on a cell's far side along its own axis, and at its middle along the other.
  const across = tapsOf(span.x, span.width, wide, width, isEast);
  const down = tapsOf(span.y, span.height, high, height, !isEast), scale = isEast ? wide : high;
  return (out: Float64Array, y: number) =>
    interpolateRow(out, values, width, across, down, y - span.y, scale);
}

/** For each fine cell along an axis, two coarse cells and their weights. */
interface Taps {
  cells: Int32Array;
  weights: Float64Array;
}

function tapsOf(first: number, length: number, ratio: number, count: number, along: boolean): Taps {
  const cells = new Int32Array(2 * length), weights = new Float64Array(2 * length);
  const shift = along ? 1 : 0.5;
  for (let n = 0; n < length; n++) {
    const at = (first + n + shift) / ratio - shift, before = Math.floor(at);
    for (let tap = 0; tap < 2; tap++) {
      cells[2 * n + tap] = Math.min(Math.max(before + tap, 0), count - 1);
      // Nothing crosses the map's edge.
      weights[2 * n + tap] = along && before + tap < 0 ? 0 : 1 - Math.abs(before + tap - at);
    }
  }
  return { cells, weights };
}

const interpolateRow = hotLoop((
  out: Float64Array,
  values: Float32Array,
  width: number,
  { cells, weights }: Taps,
  down: Taps,
  row: number,
  scale: number,
) => {
  const above = width * down.cells[2 * row], ofAbove = scale * down.weights[2 * row];
  const below = width * down.cells[2 * row + 1], ofBelow = scale * down.weights[2 * row + 1];
  for (let n = 0; n < out.length; n++) {
    const left = cells[2 * n], right = cells[2 * n + 1];
    out[n] = weights[2 * n] * (ofAbove * values[above + left] + ofBelow * values[below + left]) +
      weights[2 * n + 1] * (ofAbove * values[above + right] + ofBelow * values[below + right]);
  }
});
