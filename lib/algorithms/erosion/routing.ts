// Steepest descent on a grid. Hollows drain over their lowest passes, which are found on the graph
// of basins (Cordonnier et al. 2019), so the cost follows the cells and not a heap of them.

import type { Pair } from "../../core/grid.ts";
import { LowestFirst } from "../lowest_first.ts";

/** What a point is to the water. An outlet keeps its height; a rim lies beside a hole or an edge. */
export const LAND = 0, OUTLET = 1, RIM = 2, VOID = 3;

/** Where the water of each point goes. The outermost points must be `VOID`. */
export class Routing {
  /** The point that each drains to. An outlet drains to itself. */
  readonly receiver: Int32Array;
  /** The distance to that point, in metres. */
  readonly distance: Float32Array;
  /** The points that drain through each one, itself included. */
  readonly area: Float32Array;
  /** The points that are not void, each before the one that it drains to. */
  readonly order: Int32Array;
  /** The steps to the eight neighbours. Each is followed by its opposite. */
  readonly around: Int32Array;
  readonly lengths: Float64Array;
  readonly #kind: Uint8Array;
  readonly #dice: Uint8Array;
  readonly #donors: Uint8Array;

  /** `dice` has a random byte for each point, which evens out the grid's eight directions. */
  constructor(width: number, [x, y]: Pair, kind: Uint8Array, dice: Uint8Array) {
    const count = kind.length, diagonal = Math.sqrt(x * x + y * y);
    this.receiver = new Int32Array(count);
    this.distance = new Float32Array(count);
    this.area = new Float32Array(count);
    this.order = new Int32Array(kind.reduce((sum, one) => sum + +(one !== VOID), 0));
    this.around = Int32Array.of(-1, 1, -width, width, -width - 1, width + 1, 1 - width, width - 1);
    this.lengths = Float64Array.of(x, x, y, y, diagonal, diagonal, diagonal, diagonal);
    this.#kind = kind;
    this.#dice = dice;
    this.#donors = new Uint8Array(count);
  }

  /**
   * Routes the water, and pauses between passes. A hollow that is deeper than `lakeDepth` gets no
   * way out. `inflow` is an area that a point drains at least.
   */
  *route(heights: Float32Array, lakeDepth: number, inflow?: Float32Array): Generator<void> {
    const pits = this.#descend(heights);
    yield;
    this.#sort();
    if (pits.length > 0) {
      yield* this.#spill(heights, pits, lakeDepth);
      this.#sort();
    }
    yield;
    const { order, receiver, area } = this;
    area.fill(1);
    for (let n = 0; n < order.length; n++) {
      const k = order[n], to = receiver[k];
      if (inflow && inflow[k] > area[k]) area[k] = inflow[k];
      if (to !== k) area[to] += area[k];
    }
  }

  /** Rho8 (Fairfield and Leymarie 1991): diagonals count for more or less at random. */
  #descend(heights: Float32Array): number[] {
    const { receiver, distance, around, lengths } = this, kind = this.#kind, dice = this.#dice;
    const width = around[3], [x, , y, , diagonal] = lengths, perX = 1 / x, perY = 1 / y, pits = [];
    const slants = new Float64Array(256).map((_, n) => Math.SQRT2 / diagonal / (2 - n / 255));
    for (let k = 0; k < heights.length; k++) {
      receiver[k] = k;
      const is = kind[k], own = heights[k];
      if (is === VOID || is === OUTLET || (is === RIM && this.#fallsOff(heights, k))) continue;
      let to = k, steepest = 0, length = 0, fall;
      if ((fall = (own - heights[k - 1]) * perX) > steepest) {
        steepest = fall, to = k - 1, length = x;
      }
      if ((fall = (own - heights[k + 1]) * perX) > steepest) {
        steepest = fall, to = k + 1, length = x;
      }
      if ((fall = (own - heights[k - width]) * perY) > steepest) {
        steepest = fall, to = k - width, length = y;
      }
      if ((fall = (own - heights[k + width]) * perY) > steepest) {
        steepest = fall, to = k + width, length = y;
      }
      const slant = slants[dice[k]];
      for (let side = 4; side < 8; side++) {
        const n = k + around[side];
        if ((fall = (own - heights[n]) * slant) > steepest) {
          steepest = fall, to = n, length = diagonal;
        }
      }
      receiver[k] = to;
      distance[k] = length;
      if (to === k && is === LAND) pits.push(k);
    }
    return pits;
  }

  /** Whether the ground at a rim, carried on, falls off it. */
  #fallsOff(heights: Float32Array, k: number): boolean {
    for (let side = 0; side < 4; side++) {
      const step = this.around[side];
      if (this.#kind[k + step] === VOID && heights[k - step] > heights[k]) return true;
    }
    return false;
  }

  /** Kahn's topological sort, which follows each stream as far as its last tributary is in. */
  #sort(): void {
    const { receiver, order } = this, donors = this.#donors.fill(0), kind = this.#kind;
    for (let k = 0; k < receiver.length; k++) if (receiver[k] !== k) donors[receiver[k]]++;
    let count = 0;
    for (let start = 0; start < receiver.length; start++) {
      if (donors[start] !== 0 || kind[start] === VOID) continue;
      for (let k = start;;) {
        order[count++] = k;
        donors[k] = 255;
        const to = receiver[k];
        if (to === k || --donors[to] !== 0) break;
        k = to;
      }
    }
  }

  /** Prim's algorithm over the pits' basins, from the ground that drains. */
  *#spill(heights: Float32Array, pits: number[], lakeDepth: number): Generator<void> {
    const { receiver, order, around } = this;
    // Basin 0 is all that drains. The others' points are kept in linked lists.
    const basin = new Int32Array(this.area.buffer).fill(0), next = new Int32Array(heights.length);
    const first = new Int32Array(pits.length + 1).fill(-1);
    const pass = new Float32Array(pits.length + 1).fill(Infinity);
    const inside = new Int32Array(pits.length + 1).fill(-1), outside = inside.slice();
    const drains = new Uint8Array(pits.length + 1), queue = new LowestFirst(pits.length);
    pits.forEach((k, n) => {
      basin[k] = n + 1;
      pass[n + 1] = heights[k] + lakeDepth;
    });
    for (let n = order.length - 1; n >= 0; n--) {
      const k = order[n], own = basin[k] = basin[receiver[k]];
      if (own) next[k] = first[own], first[own] = k;
    }
    yield;
    for (let own = 1; own <= pits.length; own++) {
      for (let k = first[own]; k >= 0; k = next[k]) {
        if (!(heights[k] < pass[own])) continue;
        for (let side = 0; side < 8; side++) {
          const n = k + around[side];
          if (basin[n] !== 0) continue;
          const height = Math.max(heights[k], heights[n]);
          if (height < pass[own]) pass[own] = height, inside[own] = k, outside[own] = n;
        }
      }
      if (pass[own] < Infinity) queue.add(own, pass[own]);
    }
    for (let taken = 1; queue.size > 0; taken++) {
      if (taken % 2 ** 14 === 0) yield;
      const own = queue.take();
      if (drains[own]) continue;
      drains[own] = 1;
      if (inside[own] >= 0) this.#reverse(inside[own], outside[own]);
      for (let k = first[own]; k >= 0; k = next[k]) {
        for (let side = 0; side < 8; side++) {
          const n = k + around[side], other = basin[n];
          if (other === 0 || drains[other]) continue;
          const height = Math.max(heights[k], heights[n]);
          if (!(height < pass[other])) continue;
          pass[other] = height, inside[other] = n, outside[other] = k;
          queue.add(other, height);
        }
      }
    }
  }

  /** Turns round the stream from a pass to its pit, so that it runs over the pass. */
  #reverse(inside: number, outside: number): void {
    const { receiver, distance, around, lengths } = this;
    for (let k = inside, to = outside;;) {
      const was = receiver[k];
      receiver[k] = to;
      distance[k] = lengths[around.indexOf(to - k)];
      if (was === k) return;
      to = k, k = was;
    }
  }
}
