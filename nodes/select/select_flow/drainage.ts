import { sharedFloats, sharedInts } from "../../../lib/core/portable.ts";
import { LowestFirst } from "../../../lib/algorithms/lowest_first.ts";
import type { Lattice } from "./lattice.ts";

const UNSEEN = 0, WAITING = 1, DONE = 2;

/** Slopes to diagonal neighbours count for less, which measurably evens out the directions. */
const DIAGONAL = 0.9;

const POINTS_AT_ONCE = 2 ** 15;

/** Where the water of each point of a lattice goes. */
export class Drainage {
  /** The point that each drains to. An outlet drains to itself. */
  readonly receiver: Int32Array;
  /** The distance to that point, in metres. */
  readonly distance: Float32Array;
  /** The points that drain through each one, itself included. */
  readonly area: Float32Array;
  /** The points that are not holes, each after the one that it drains to. */
  order: Int32Array;
  readonly #lattice: Lattice;
  readonly #state: Uint8Array;
  readonly #queue: LowestFirst;

  constructor(lattice: Lattice) {
    const count = lattice.x.length;
    this.receiver = sharedInts(count);
    this.distance = new Float32Array(count);
    this.area = sharedFloats(count);
    this.order = new Int32Array(count);
    this.#lattice = lattice;
    this.#state = new Uint8Array(count);
    this.#queue = new LowestFirst(count);
  }

  /**
   * Floods the ground from its outlets: the map's edge, the rims of holes, and the sea. Water takes
   * the steepest way down, and leaves a hollow along its floor and over its lowest pass.
   */
  async route(heights: Float32Array, sea: number, breathe: () => Promise<void>): Promise<void> {
    const { receiver, area } = this, order = new Int32Array(this.order.buffer);
    this.#openOutlets(heights, sea);
    let count = 0;
    while (this.#queue.size > 0) {
      count = this.#flood(heights, sea, order, count);
      await breathe();
    }
    this.order = order.subarray(0, count);
    area.fill(1);
    for (let n = count - 1; n >= 0; n--) {
      const k = order[n];
      if (receiver[k] !== k) area[receiver[k]] += area[k];
    }
  }

  /** Priority-flood: adds some more points to the `count` in `order`, and gives the new count. */
  #flood(heights: Float32Array, sea: number, order: Int32Array, count: number): number {
    const { width, x, y } = this.#lattice;
    const { receiver, distance } = this, state = this.#state, queue = this.#queue;
    for (const end = count + POINTS_AT_ONCE; count < end && queue.size > 0;) {
      const k = queue.take();
      const own = heights[k], ownX = x[k], ownY = y[k];
      let best = k, bestSquare = 0, steepest = receiver[k] === k ? 0 : -Infinity;
      for (let middle = k - width; middle <= k + width; middle += width) {
        for (let n = middle - 1; n <= middle + 1; n++) {
          if (state[n] === UNSEEN) {
            state[n] = WAITING;
            queue.add(n, heights[n]);
          } else if (state[n] === DONE) {
            const dx = x[n] - ownX, dy = y[n] - ownY, square = dx * dx + dy * dy;
            const drop = own - heights[n], favour = n !== middle && middle !== k ? DIAGONAL : 1;
            const steepness = favour * drop * Math.abs(drop) / square;
            if (steepness > steepest) steepest = steepness, best = n, bestSquare = square;
          }
        }
      }
      state[k] = DONE;
      receiver[k] = own > sea ? best : k;
      distance[k] = own > sea ? Math.sqrt(bestSquare) : 0;
      order[count++] = k;
    }
    return count;
  }

  #openOutlets(heights: Float32Array, sea: number): void {
    const { width } = this.#lattice, state = this.#state.fill(WAITING);
    for (let k = 0; k < heights.length; k++) {
      this.receiver[k] = k;
      if (Number.isNaN(heights[k])) continue;
      const around = heights[k - 1] + heights[k + 1] + heights[k - width] + heights[k + width];
      if (heights[k] > sea && !Number.isNaN(around)) state[k] = UNSEEN, this.receiver[k] = -1;
      else this.#queue.add(k, heights[k]);
    }
  }
}
