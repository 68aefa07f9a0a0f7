import type { ErodingSurface } from "./eroding_surface.ts";
import { type Lattice, sharedFloats } from "../../../lib/algorithms/drainage/lattice.ts";
import { type Streams, streamsOf } from "../../../lib/algorithms/drainage/streams.ts";

/** An eroded map, as plain data from which any region can be drawn at any resolution. */
export interface Valleys {
  readonly streams: Streams;
  /** The height of the stream at each point. */
  readonly bed: Float32Array;
  /** The slope of the banks at each point. */
  readonly bank: Float32Array;
  readonly sea: number;
  readonly top: number;
}

/** How much steeper banks are than the ground, which makes ribs between the streams. */
export const STEEPER = 1.12;

/** Finishes eroded ground, so that every stream falls all the way to its outlet. */
export function valleysOf(
  ground: ErodingSurface,
  leastGrade: number,
): Valleys {
  const { heights, lattice, drainage, bounds: { sea, top } } = ground;
  for (let k = 0; k < heights.length; k++) heights[k] = Math.min(top, Math.max(sea, heights[k]));
  ground.breach(leastGrade, 1);
  ground.fill(leastGrade);
  const { streams, straighten } = streamsOf(lattice, drainage);
  const bed = straighten(heights), { order, receiver, distance } = drainage;
  // A steep main stream can lift a junction above a gentle tributary.
  for (const k of order) bed[k] = Math.max(bed[k], bed[receiver[k]] + leastGrade * distance[k]);
  return { streams, bed, bank: banksOf(lattice, heights, leastGrade), sea, top };
}

/** A little more than the steepest rise to a neighbour, so that no valley undercuts the next. */
function banksOf({ width, x, y }: Lattice, heights: Float32Array, least: number): Float32Array {
  const bank = sharedFloats(heights.length);
  for (let k = 0; k < heights.length; k++) {
    if (Number.isNaN(heights[k])) continue;
    let steepest = least * least;
    for (let middle = k - width; middle <= k + width; middle += width) {
      for (let n = middle - 1; n <= middle + 1; n++) {
        const rise = heights[n] - heights[k], dx = x[n] - x[k], dy = y[n] - y[k];
        const square = rise * rise / (dx * dx + dy * dy);
        if (square > steepest) steepest = square;
      }
    }
    bank[k] = STEEPER * Math.sqrt(steepest);
  }
  // A floor beside a wall has to rise in time to meet it.
  const own = new Float32Array(bank);
  for (let k = width; k < own.length - width; k++) {
    bank[k] = Math.max(
      own[k],
      Math.max(own[k - 1], own[k + 1], own[k - width], own[k + width]) * 0.6,
    );
  }
  return bank;
}
