import { checkCancelled } from "../../../lib/engine/bands.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import { intersection, type Region } from "../../../lib/core/grid.ts";
import { widened } from "../../../lib/algorithms/repair/padded.ts";

/** The data term and bounds of a thin-plate fit. Each array is laid out like the heights. */
export interface Constraints {
  /** The height that each cell is pulled toward. */
  target: Float32Array;
  /** The share of its distance from the target that a cell keeps in a sweep. */
  keep: Float32Array;
  low: Float32Array;
  high: Float32Array;
}

/** How far one sweep looks. */
export const SWEEP_REACH = 2;

/**
 * The gradient step. The bending operator's largest eigenvalue is 64, and descent with momentum is
 * stable up to 4/3 over that.
 */
export const RATE = 1.25 / 64;

/**
 * Minimises a thin plate's bending energy, by projected gradient descent with momentum. All cells
 * move at once, so the result does not depend on where the plate begins. It is right within
 * `wanted`, if the plate covers the sweeps' reach around that. Only cells in `within` move, and
 * holes are free edges.
 */
export function minimiseBending(
  plate: Field,
  constraints: Constraints,
  wanted: Region,
  within: Region,
  sweeps: number,
) {
  let ahead = plate.data.slice(), next = plate.data.slice();
  for (let n = 0; n < sweeps; n++) {
    const live = intersection(widened(wanted, SWEEP_REACH * (sweeps - 1 - n)), within);
    checkCancelled();
    const momentum = n / (n + 3);
    for (let y = live.y; y < live.y + live.height; y++) {
      const start = indexOf(plate, live.x, y);
      sweepRow(plate, ahead, next, constraints, start, start + live.width, momentum);
    }
    [ahead, next] = [next, ahead];
  }
}

const sweepRow = hotLoop((
  { data, width }: Field,
  ahead: Float32Array,
  next: Float32Array,
  { target, keep, low, high }: Constraints,
  start: number,
  end: number,
  momentum: number,
) => {
  // The 13 cells of the stencil slide along the row in locals.
  let west2 = ahead[start - 2], west = ahead[start - 1], here = ahead[start];
  let east = ahead[start + 1];
  let besideWest = ahead[start - width - 1] + ahead[start + width - 1];
  let beside = ahead[start - width] + ahead[start + width];
  for (let k = start; k < end; k++) {
    const east2 = ahead[k + 2], besideEast = ahead[k - width + 1] + ahead[k + width + 1];
    let force = 20 * here - 8 * (west + east + beside) + 2 * (besideWest + besideEast) +
      (west2 + east2 + ahead[k - 2 * width] + ahead[k + 2 * width]);
    if (Number.isNaN(force) && !Number.isNaN(here)) force = forceAtRim(ahead, k, width);
    const goal = target[k], floor = low[k], ceiling = high[k];
    let height = goal + keep[k] * (here - RATE * force - goal);
    if (height < floor) height = floor;
    if (height > ceiling) height = ceiling;
    next[k] = height + momentum * (height - data[k]);
    data[k] = height;
    west2 = west, west = here, here = east, east = east2;
    besideWest = beside, beside = besideEast;
  }
});

/** The bending force beside holes, from only the bends and twists that touch no hole. */
function forceAtRim(h: Float32Array, k: number, width: number): number {
  const bend = (at: number, by: number) => h[at - by] - 2 * h[at] + h[at + by] || 0;
  const along = (by: number) => bend(k - by, by) - 2 * bend(k, by) + bend(k + by, by);
  const twist = (x: number, y: number) => h[k] - h[k + x] - h[k + y] + h[k + x + y] || 0;
  return along(1) + along(width) +
    2 * (twist(1, width) + twist(-1, width) + twist(1, -width) + twist(-1, -width));
}
