import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { between, type Grid, type Region } from "../../../lib/core/grid.ts";
import { type Fluxes, fluxRow } from "./fluxes.ts";
import { byColumn, type Squares } from "./squares.ts";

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
  /** The shapes of each row's squares. */
  readonly squares: Squares[][];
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
export function slideAround({ x, y, width, height }: Region, rows: number): Slide {
  const region = between(x - 1, y - 1, x + width + 1, y + height + 1);
  const cells = region.width * Math.min(rows, region.height);
  const memory = memoryOf(SLIDE_BYTES * cells);
  return {
    ...region,
    rows,
    ahead: new Float64Array(memory, 0, cells),
    rise: new Float64Array(memory, 8 * cells, cells),
    inflow: new Float64Array(memory, 16 * cells, cells),
    flows: new Float32Array(memory, 24 * cells, 8 * cells),
    start: new Float32Array(memory, 56 * cells, cells),
    flowing: new Uint8Array(memory, 60 * cells, cells),
    squares: [],
  };
}

/** Where the map's cell (x, y) is in a slide's arrays. */
export function placeOf(slide: Slide, x: number, y: number): number {
  return (y - slide.y) % slide.rows * slide.width + x - slide.x;
}

/** The shapes of the squares in a row that is held. */
export function squaresAt(slide: Slide, y: number): Squares[] {
  return slide.squares[(y - slide.y) % slide.rows];
}

/** Puts a row of ground at rest in place of the oldest. */
export function loadRow(slide: Slide, y: number, input: Field, squares: Squares[]): void {
  slide.squares[(y - slide.y) % slide.rows] = squares;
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
  const { start, flows, flowing, width } = slide;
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
    const squares = byColumn(squaresAt(slide, y - 1));
    let any = false;
    for (let i = 0, k = above, n = row; i < width - 1; i++, k++, n++) {
      const { scaleX, scaleY, lean } = squares[i];
      const top = shareOf(eastAbove[i], k, k + 1, scaleX),
        bottom = shareOf(east[i], n, n + 1, scaleX);
      const left = shareOf(southAbove[i], k, n, scaleY);
      const right = shareOf(southAbove[i + 1], k + 1, n + 1, scaleY);
      if (!(top || bottom || left || right)) continue;
      const f = 8 * k;
      flows[f] = flows[f + 2] = top, flows[f + 4] = flows[f + 6] = bottom;
      flows[f + 1] = flows[f + 5] = left, flows[f + 3] = flows[f + 7] = right;
      if (lean) { for (let at = f; at < f + 8; at += 2) flows[at] -= lean * flows[at + 1]; }
      flowing[k] = 1, any = true;
    }
    return any;
  };
}

/** Notes what the cells of a region's row pass on. */
export function saveFluxes(to: Fluxes, slide: Slide, { x, width }: Region, y: number): void {
  const { flows } = slide;
  const [upper, lower] = [y - 1, y].map((row) => byColumn(squaresAt(slide, row)));
  const eastward = (at: number, { lean }: Squares) => flows[at] + lean * flows[at + 1];
  for (let i = x; i < x + width; i++) {
    const own = 8 * placeOf(slide, i, y),
      above = 8 * placeOf(slide, i, y - 1),
      k = y * to.width + i;
    const here = lower[i - slide.x], north = upper[i - slide.x], west = lower[i - slide.x - 1];
    const ofNorth = north.scaleX / here.scaleX, ofWest = west.scaleY / here.scaleY;
    to.east[k] = here.scaleX * (eastward(own, here) + eastward(own + 2, here) +
      ofNorth * eastward(above + 4, north) + ofNorth * eastward(above + 6, north));
    to.south[k] = here.scaleY *
      (flows[own + 1] + flows[own + 5] + ofWest * flows[own - 5] + ofWest * flows[own - 1]);
  }
}

/** Updates the flows in a row of squares. Nothing flows to or from a hole. */
export const flowRow = hotLoop(
  (slide: Slide, y: number, x: number, end: number, run: Squares, limit: number, gain: number) => {
    const { ahead, inflow, flows, flowing } = slide;
    const from = placeOf(slide, x, y) | 0, to = from + end - x | 0;
    const below = placeOf(slide, x, y + 1) - from | 0;
    const { scaleX, scaleY } = run;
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

/** As `flowRow`, for squares whose sides do not meet at right angles on the ground. */
export const skewedFlowRow: typeof flowRow = hotLoop((slide, y, x, end, run, limit, gain) => {
  const { ahead, inflow, flows, flowing } = slide, { scaleX, scaleY, lean } = run;
  const from = placeOf(slide, x, y) | 0, to = from + end - x | 0;
  const below = placeOf(slide, x, y + 1) - from | 0;
  // Beside a hole, a triangle may have only its slanting side, whose own slope then counts.
  const slanting = scaleY / Math.hypot(1, lean);
  let any = false;
  for (let k = from; k < to; k++) {
    const resting = flowing[k] === 0;
    let moving = 0;
    for (let triangle = 0; triangle < 4; triangle++) {
      const west = triangle < 2 ? k : k + below, north = k + (triangle & 1);
      const dropX = ahead[west] - ahead[west + 1], dropY = ahead[north] - ahead[north + below];
      const hasX = dropX === dropX, hasY = dropY === dropY;
      const leaning = hasX && hasY ? lean : 0, perY = hasX ? scaleY : slanting;
      const along = hasX ? dropX * scaleX : 0, across = hasY ? dropY * perY + leaning * along : 0;
      if (resting && along * along + across * across <= limit * limit) continue;
      const f = 8 * k + 2 * triangle;
      moving |= push(flows, f, gain * along, gain * across, gain * limit);
      const east = hasX ? (flows[f] + leaning * flows[f + 1]) * scaleX : 0;
      const south = hasY ? flows[f + 1] * perY : 0;
      inflow[west] -= east, inflow[west + 1] += east;
      inflow[north] -= south, inflow[north + below] += south;
      any = true;
    }
    flowing[k] = moving;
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
