import { checkCancelled } from "../engine/bands.ts";
import { hotLoop } from "../maths/hot_loop.ts";
import { copyRegion, type Field, indexOf, rowOf } from "../model/field.ts";
import { between, type Grid, grow, type Pair, type Region, squaresOf } from "../model/grid.ts";
import { overlap } from "../repair/padded.ts";

/*
 * Settled ground is the nearest surface, by least squares, that has no slope over the limit. It is
 * found as flows between neighbours (Chambolle and Pock 2011, algorithm 2), so what one cell loses
 * another gains. Flows gather speed, which lets a slide n cells long settle in some multiple of n
 * passes, and not of n². Slopes are those of the four right triangles in each square of cells: a
 * limit on the length of a gradient favours no direction, as limits on pairs of cells would.
 */

/** How ground settles. Steepness is the rise over a cell's shorter side, in the input's unit. */
export interface Repose {
  /** The steepness that stands. */
  limit: number;
  /** The steepness from which ground counts as not yet settled. */
  tolerated: number;
  passes: number;
  /** Bounds for the result. */
  range: Pair;
}

/** The cells that are still too steep, and the greatest steepness. */
export interface Unsettled {
  cells: number;
  steepest: number;
}

/** A tile and its margin, inside a ring of holes. A square goes by its top left cell. */
interface Slide extends Region {
  readonly start: Float32Array;
  /** How far each cell has risen. */
  readonly rise: Float64Array;
  /** Where each cell is heading. */
  readonly ahead: Float64Array;
  /** What flows into each cell in this pass. */
  readonly inflow: Float64Array;
  /** The flow along x and y in each of a square's four triangles. */
  readonly flows: Float32Array;
  /** 1 for a square with any flow. */
  readonly flowing: Uint8Array;
  /** The steepness of a rise of 1 along x and y. */
  readonly scale: Pair;
}

const TILE = 1024;

/** How fast the steps shrink. More would overshoot, and less would creep. */
const ACCELERATION = 0.15;

/** A change travels a cell in each pass, and the last look at the slopes takes one more. */
export function talusReach(passes: number): number {
  return passes + 1;
}

/** Fills `out` with the settled ground, and tells what is left of the `counted` cells. */
export function settleTalus(
  out: Field,
  input: Field,
  grid: Grid,
  repose: Repose,
  counted: readonly Region[],
): Unsettled {
  const left: Unsettled = { cells: 0, steepest: 0 };
  for (const tile of squaresOf(out, TILE)) {
    const slide = slideAround(tile, input, grid, talusReach(repose.passes));
    run(slide, tile, grid, repose);
    finish(out, slide, tile, repose);
    for (const part of counted) countSteep(left, slide, overlap(tile, part), repose);
  }
  return left;
}

/** One slide's memory serves the next, as the garbage collector would let several pile up. */
let lastMemory: WeakRef<ArrayBuffer> | undefined;

function clearedMemory(bytes: number): ArrayBuffer {
  const last = lastMemory?.deref();
  if (last && last.byteLength >= bytes) return new Uint8Array(last, 0, bytes).fill(0).buffer;
  // Pages that are never touched take no memory, and the room lets a larger slide use it later.
  const memory = new ArrayBuffer(2 * bytes);
  lastMemory = new WeakRef(memory);
  return memory;
}

function slideAround(tile: Region, input: Field, grid: Grid, reach: number): Slide {
  const inner = grow(tile, [reach, reach], grid);
  const { x, y, width, height } = inner;
  const region = between(x - 1, y - 1, x + width + 1, y + height + 1);
  const cells = region.width * region.height;
  const memory = clearedMemory(61 * cells);
  const start = new Float32Array(memory, 56 * cells, cells).fill(NaN);
  copyRegion({ ...region, data: start }, input, inner);
  const ahead = new Float64Array(memory, 0, cells);
  ahead.set(start);
  const shorter = Math.min(...grid.cell);
  return {
    ...region,
    start,
    ahead,
    rise: new Float64Array(memory, 8 * cells, cells),
    inflow: new Float64Array(memory, 16 * cells, cells),
    flows: new Float32Array(memory, 24 * cells, 8 * cells),
    flowing: new Uint8Array(memory, 60 * cells, cells),
    scale: [shorter / grid.cell[0], shorter / grid.cell[1]],
  };
}

function run(slide: Slide, tile: Region, grid: Grid, { limit, passes }: Repose): void {
  const stiffness = 16 * (slide.scale[0] ** 2 + slide.scale[1] ** 2);
  let step = 1;
  for (let pass = 0; pass < passes; pass++) {
    checkCancelled();
    // Only cells that can still affect the tile are kept up.
    const margin = passes - pass;
    const { x, y, width, height } = grow(tile, [margin, margin], grid);
    const gain = 1 / (stiffness * step), momentum = 1 / Math.sqrt(1 + 2 * ACCELERATION * step);
    let moving = false;
    for (let j = y - 1; j < y + height; j++) {
      const first = indexOf(slide, x, j);
      moving = flowRow(slide, first - 1, first + width, limit, gain) || moving;
      if (j >= y) moveRow(slide, first, first + width, step / (1 + step), momentum);
    }
    if (pass === 0 && !moving) return;
    step *= momentum;
  }
}

/** Updates the flows in a row of squares. Nothing flows to or from a hole. */
const flowRow = hotLoop((slide: Slide, from: number, to: number, limit: number, gain: number) => {
  const { ahead, inflow, flows, flowing, width } = slide;
  const scaleX = slide.scale[0], scaleY = slide.scale[1];
  const friction = gain * limit;
  let any = false;
  for (let k = from; k < to; k++) {
    const a = ahead[k], b = ahead[k + 1], c = ahead[k + width], d = ahead[k + width + 1];
    let top = (a - b) * scaleX, bottom = (c - d) * scaleX;
    let left = (a - c) * scaleY, right = (b - d) * scaleY;
    if (Number.isNaN(top + bottom)) top ||= 0, bottom ||= 0, left ||= 0, right ||= 0;
    if (flowing[k] === 0) {
      const alongX = Math.max(top * top, bottom * bottom);
      if (alongX + Math.max(left * left, right * right) <= limit * limit) continue;
    }
    const f = 8 * k;
    flowing[k] = push(flows, f, gain * top, gain * left, friction) |
      push(flows, f + 2, gain * top, gain * right, friction) |
      push(flows, f + 4, gain * bottom, gain * left, friction) |
      push(flows, f + 6, gain * bottom, gain * right, friction);
    top = (flows[f] + flows[f + 2]) * scaleX;
    bottom = (flows[f + 4] + flows[f + 6]) * scaleX;
    left = (flows[f + 1] + flows[f + 5]) * scaleY;
    right = (flows[f + 3] + flows[f + 7]) * scaleY;
    inflow[k] -= top + left;
    inflow[k + 1] += top - right;
    inflow[k + width] += left - bottom;
    inflow[k + width + 1] += bottom + right;
    any = true;
  }
  return any;
});

/** Speeds a triangle's flow downhill, less friction. Returns 1 if it still flows. */
function push(flows: Float32Array, at: number, x: number, y: number, friction: number): number {
  x += flows[at];
  y += flows[at + 1];
  const speed = Math.sqrt(x * x + y * y);
  const kept = speed > friction ? 1 - friction / speed : 0;
  flows[at] = kept * x;
  flows[at + 1] = kept * y;
  return kept > 0 ? 1 : 0;
}

const moveRow = hotLoop(
  (slide: Slide, from: number, to: number, share: number, momentum: number) => {
    const { start, rise, ahead, inflow } = slide;
    for (let k = from; k < to; k++) {
      const move = share * (inflow[k] - rise[k]);
      inflow[k] = 0;
      rise[k] += move;
      ahead[k] = start[k] + rise[k] + momentum * move;
    }
  },
);

/** Writes a tile's heights. */
function finish(out: Field, slide: Slide, tile: Region, { range: [low, high] }: Repose): void {
  const { start, rise } = slide;
  for (let y = tile.y; y < tile.y + tile.height; y++) {
    const row = rowOf(out, y, tile);
    for (let i = 0, k = indexOf(slide, tile.x, y); i < row.length; i++, k++) {
      row[i] = rise[k] ? Math.min(Math.max(start[k] + rise[k], low), high) : start[k];
    }
  }
}

/** Adds what is still too steep in a region to `left`. */
function countSteep(left: Unsettled, slide: Slide, region: Region, { tolerated }: Repose): void {
  const { start, rise, width, scale: [scaleX, scaleY] } = slide;
  const drop = (k: number, next: number) => start[k] + rise[k] - start[next] - rise[next] || 0;
  for (let y = region.y; y < region.y + region.height; y++) {
    for (let k = indexOf(slide, region.x, y), end = k + region.width; k < end; k++) {
      const steep = Math.sqrt((drop(k, k + 1) * scaleX) ** 2 + (drop(k, k + width) * scaleY) ** 2);
      if (steep > tolerated) left.cells++;
      left.steepest = Math.max(left.steepest, steep);
    }
  }
}
