import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { between, type Grid, type Pair, type Region } from "../../../lib/core/grid.ts";
import { type Fluxes, fluxRow } from "./fluxes.ts";

/**
 * A tile and its margin, inside a ring of holes. It holds only the last few `rows` that were loaded.
 * A square goes by its top left cell.
 */
export interface Slide extends Region {
  readonly rows: number;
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

/** The memory that a slide takes for each cell that it holds. */
export const SLIDE_BYTES = 61;

/** One slide's memory serves the next, as the garbage collector would let several pile up. */
let lastMemory: WeakRef<ArrayBuffer> | undefined;

function memoryOf(bytes: number): ArrayBuffer {
  const last = lastMemory?.deref();
  if (last && last.byteLength >= bytes) return last;
  // Pages that are never touched take no memory, and the room lets a larger slide use it later.
  const memory = new ArrayBuffer(2 * bytes);
  lastMemory = new WeakRef(memory);
  return memory;
}

/** A slide around a region, with no row loaded yet. */
export function slideAround({ x, y, width, height }: Region, grid: Grid, rows: number): Slide {
  const region = between(x - 1, y - 1, x + width + 1, y + height + 1);
  const cells = region.width * Math.min(rows, region.height);
  const memory = memoryOf(SLIDE_BYTES * cells), shorter = Math.min(...grid.cell);
  return {
    ...region,
    rows,
    ahead: new Float64Array(memory, 0, cells),
    rise: new Float64Array(memory, 8 * cells, cells),
    inflow: new Float64Array(memory, 16 * cells, cells),
    flows: new Float32Array(memory, 24 * cells, 8 * cells),
    start: new Float32Array(memory, 56 * cells, cells),
    flowing: new Uint8Array(memory, 60 * cells, cells),
    scale: [shorter / grid.cell[0], shorter / grid.cell[1]],
  };
}

/** Where the map's cell (x, y) is in a slide's arrays. */
export function placeOf(slide: Slide, x: number, y: number): number {
  return (y - slide.y) % slide.rows * slide.width + x - slide.x;
}

/** Puts a row of ground at rest in place of the oldest. */
export function loadRow(slide: Slide, y: number, input: Field): void {
  const from = placeOf(slide, slide.x, y), to = from + slide.width;
  slide.start.fill(NaN, from, to);
  if (y > slide.y && y < slide.y + slide.height - 1) {
    slide.start.set(
      rowOf(input, y, between(slide.x + 1, y, slide.x + slide.width - 1, y)),
      from + 1,
    );
  }
  slide.ahead.set(slide.start.subarray(from, to), from);
  for (const values of [slide.rise, slide.inflow, slide.flowing]) values.fill(0, from, to);
  slide.flows.fill(0, 8 * from, 8 * to);
}

/**
 * Gives the function that starts the squares above a newly loaded row with the flows of a coarser
 * grid. It tells whether any flows.
 */
export function starter(slide: Slide, guess: Fluxes, grid: Grid): (y: number) => boolean {
  const { start, flows, flowing, width, scale: [scaleX, scaleY] } = slide;
  let [east, south, eastAbove, southAbove] = [0, 0, 0, 0].map(() => new Float64Array(width));
  // Four triangles lie along each side between two cells, and share its flux.
  const shareOf = (flux: number, a: number, b: number, scale: number) =>
    Number.isNaN(start[a] + start[b]) ? 0 : flux / (4 * scale);
  return (y) => {
    [east, south, eastAbove, southAbove] = [eastAbove, southAbove, east, south];
    fluxRow(east, guess, "east", grid, slide.x, y);
    fluxRow(south, guess, "south", grid, slide.x, y);
    if (y === slide.y) return false;
    const row = placeOf(slide, slide.x, y), above = placeOf(slide, slide.x, y - 1);
    let any = false;
    for (let i = 0, k = above, n = row; i < width - 1; i++, k++, n++) {
      const top = shareOf(eastAbove[i], k, k + 1, scaleX),
        bottom = shareOf(east[i], n, n + 1, scaleX);
      const left = shareOf(southAbove[i], k, n, scaleY);
      const right = shareOf(southAbove[i + 1], k + 1, n + 1, scaleY);
      if (!(top || bottom || left || right)) continue;
      const f = 8 * k;
      flows[f] = flows[f + 2] = top, flows[f + 4] = flows[f + 6] = bottom;
      flows[f + 1] = flows[f + 5] = left, flows[f + 3] = flows[f + 7] = right;
      flowing[k] = 1, any = true;
    }
    return any;
  };
}

/** Notes what the cells of a region's row pass on. */
export function saveFluxes(to: Fluxes, slide: Slide, { x, width }: Region, y: number): void {
  const { flows, scale: [scaleX, scaleY] } = slide;
  for (let i = x; i < x + width; i++) {
    const own = 8 * placeOf(slide, i, y),
      above = 8 * placeOf(slide, i, y - 1),
      k = y * to.width + i;
    to.east[k] = scaleX * (flows[own] + flows[own + 2] + flows[above + 4] + flows[above + 6]);
    to.south[k] = scaleY * (flows[own + 1] + flows[own + 5] + flows[own - 5] + flows[own - 1]);
  }
}

/** Updates the flows in a row of squares. Nothing flows to or from a hole. */
export const flowRow = hotLoop(
  (slide: Slide, y: number, x: number, end: number, limit: number, gain: number) => {
    const { ahead, inflow, flows, flowing } = slide;
    const from = placeOf(slide, x, y) | 0, to = from + end - x | 0;
    const below = placeOf(slide, x, y + 1) - from | 0;
    const scaleX = slide.scale[0], scaleY = slide.scale[1];
    const friction = gain * limit;
    let any = false;
    for (let k = from; k < to; k++) {
      const a = ahead[k], b = ahead[k + 1], c = ahead[k + below], d = ahead[k + below + 1];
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
      inflow[k + below] += left - bottom;
      inflow[k + below + 1] += bottom + right;
      any = true;
    }
    return any;
  },
);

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

/** Moves some cells of a row toward what has flowed into them. */
export const moveRow = hotLoop(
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
