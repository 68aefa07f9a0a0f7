// Steepest descent on a grid. Hollows drain over their lowest passes, which are found on the graph
// of basins (Cordonnier et al. 2019), so the cost follows the cells and not a heap of them.
//
// Which way water turns cannot be predicted, so the loops count with comparisons, as in
// `count += +(a === b)`, where a branch would be plainer. That makes them about three times as fast.

import type { Pair } from "../../core/grid.ts";
import { Passes } from "./passes.ts";
import { asInts, bytes, floats, ints } from "./scratch.ts";

/** What a point is to the water. An outlet keeps its height; a rim lies beside a hole or an edge. */
export const LAND = 0, OUTLET = 1, RIM = 2, VOID = 3;

/** A loop that takes this many points in a call is compiled once, and not also while it runs. */
export const RUN = 256;

/**
 * The sort scans this many points for sources, and then follows their streams until only so many
 * are left. So points that are close in the order are close in memory, and none waits for the last.
 */
const SCANNED_AT_ONCE = 4096, STREAMS_AT_ONCE = 512;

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
  /** What a diagonal's fall is multiplied by, for each throw of the dice. */
  readonly #slants = new Float64Array(256);
  /** How many points drain to each. One that drains to itself counts too. */
  readonly #donors: Uint8Array;
  readonly #waiting: Uint8Array;
  /** The points of the land that have no lower neighbour. */
  #pits: number[] = [];
  /** How many points drain off the patch or are outlets. They lie at the end of `order`. */
  #exits = 0;

  /** `dice` has a random byte for each point, which evens out the grid's eight directions. */
  constructor(width: number, [x, y]: Pair, kind: Uint8Array, dice: Uint8Array) {
    const count = kind.length, diagonal = Math.sqrt(x * x + y * y);
    this.receiver = ints(count);
    this.distance = floats(count);
    this.area = floats(count);
    this.order = ints(solidCount(kind));
    this.around = Int32Array.of(-1, 1, -width, width, -width - 1, width + 1, 1 - width, width - 1);
    this.lengths = Float64Array.of(x, x, y, y, diagonal, diagonal, diagonal, diagonal);
    for (let n = 0; n < 256; n++) this.#slants[n] = Math.SQRT2 / diagonal / (2 - n / 255);
    this.#kind = kind;
    this.#dice = dice;
    this.#donors = bytes(count);
    this.#waiting = bytes(count);
  }

  /**
   * Routes the water, and pauses between passes. A hollow that is deeper than `lakeDepth` gets no
   * way out. It leaves `area` for `accumulate` to find.
   */
  *route(heights: Float32Array, lakeDepth: number): Generator<void> {
    const { receiver, around } = this, width = around[3];
    this.#donors.fill(0);
    for (let i = 0; i < width; i++) this.#shut(i), this.#shut(heights.length - 1 - i);
    for (let k = width; k < heights.length; k += width) this.#shut(k - 1), this.#shut(k);
    this.#pits = [], this.#exits = 0;
    for (let k = width; k < heights.length - width; k += width) this.#descend(heights, k);
    yield;
    this.#sort();
    const pits = this.#pits;
    if (pits.length > 0) {
      const passes = new Passes(heights, this.#basinsOf(pits), width);
      yield;
      const levels = pits.map((k) => heights[k] + lakeDepth);
      passes.spill(
        levels,
        (inside, outside) => this.#reverse(inside, outside),
        this.#rims(heights),
      );
      this.#pits = pits.filter((k) => receiver[k] === k);
      this.#sort();
    }
    yield;
  }

  /** Makes a point of the frame drain to itself. */
  #shut(k: number): void {
    this.receiver[k] = k, this.#donors[k] = 1;
  }

  /** Rho8 (Fairfield and Leymarie 1991) along a row: diagonals count for more or less at random. */
  #descend(heights: Float32Array, from: number): void {
    const { receiver, distance, around, lengths } = this, kind = this.#kind, dice = this.#dice;
    const width = around[3], perX = 1 / lengths[0], perY = 1 / lengths[2];
    const slants = this.#slants, donors = this.#donors, { order } = this;
    // The nine heights around a point are handed on to the next.
    let a = 0.5, north = heights[from - width], c = heights[from - width + 1];
    let west = 0.5, own = heights[from], east = heights[from + 1];
    let d = 0.5, south = heights[from + width], b = heights[from + width + 1];
    for (let k = from + 1; k < from + width - 1; k++) {
      a = north, north = c, c = heights[k + 1 - width | 0];
      west = own, own = east, east = heights[k + 1 | 0];
      d = south, south = b, b = heights[k + 1 + width | 0];
      let side = -1;
      if (kind[k] === LAND) {
        const corner = Math.min(Math.min(a, b), Math.min(c, d));
        const alongX = (own - Math.min(west, east)) * perX;
        const alongY = (own - Math.min(north, south)) * perY;
        const across = (own - corner) * slants[dice[k]];
        const steepest = Math.max(alongX, alongY, across);
        if (steepest > 0) {
          const sides = +(alongX === steepest) << +(east < west) |
            +(alongY === steepest) << 2 + +(south < north) |
            +(a === corner) << 4 | +(b === corner) << 5 | +(c === corner) << 6 | 128;
          side = 31 - Math.clz32(sides & -sides);
        } else if (steepest !== steepest) side = this.#sideAmongHoles(heights, k);
      } else if (kind[k] === RIM && !this.#fallsOff(heights, k)) {
        side = this.#sideAmongHoles(heights, k);
      }
      let next = k;
      if (side >= 0) next += around[side], distance[k] = lengths[side];
      else if (kind[k] === LAND) this.#pits.push(k), distance[k] = 0;
      else if (kind[k] !== VOID) order[order.length - ++this.#exits] = k, distance[k] = 0;
      receiver[k] = next;
      donors[next]++;
    }
  }

  /** The side of the steepest descent, or −1, for a point that may have void neighbours. */
  #sideAmongHoles(heights: Float32Array, k: number): number {
    let found = -1;
    for (let side = 0, steepest = 0; side < 8; side++) {
      const per = side < 4 ? 1 / this.lengths[side] : this.#slants[this.#dice[k]];
      const fall = (heights[k] - heights[k + this.around[side]]) * per;
      if (fall > steepest) steepest = fall, found = side;
    }
    return found;
  }

  /** Whether the ground at a rim, carried on, falls off it. */
  #fallsOff(heights: Float32Array, k: number): boolean {
    for (let side = 0; side < 4; side++) {
      const step = this.around[side];
      if (this.#kind[k + step] === VOID && heights[k - step] > heights[k]) return true;
    }
    return false;
  }

  /** Kahn's topological sort, with the order as its own queue. Pits and exits come last. */
  #sort(): void {
    const { receiver, order } = this,
      donors = this.#donors,
      waiting = this.#waiting,
      pits = this.#pits;
    const flowing = order.length - this.#exits - pits.length;
    if (flowing === order.length) return;
    // Both loops write one place too far.
    const next = order[flowing];
    waiting.set(donors);
    for (let k = 0, n = 0, count = 0; k < waiting.length;) {
      const end = Math.min(k + SCANNED_AT_ONCE, waiting.length);
      for (; k < end; k++) {
        order[count] = k;
        count += +(donors[k] === 0);
      }
      for (const left = k < waiting.length ? STREAMS_AT_ONCE : 0; n < count - left; n++) {
        const to = order[count] = receiver[order[n]];
        count += +(--waiting[to] === 0);
      }
    }
    order[flowing] = next;
    order.set(pits, flowing);
  }

  /** For each point, the number of its pit from 1, or 0 if it drains. It borrows `area`. */
  #basinsOf(pits: readonly number[]): Int32Array {
    const { receiver, order, area } = this;
    const basin = asInts(area).fill(0);
    pits.forEach((k, n) => basin[k] = n + 1);
    for (let n = order.length - 1; n >= 0; n--) basin[order[n]] = basin[receiver[order[n]]];
    return basin;
  }

  /** The rims, lowest first. They are the way out of a bowl whose every edge slopes inward. */
  *#rims(heights: Float32Array): Generator<number> {
    const rims = this.order.filter((k) => this.#kind[k] === RIM);
    yield* rims.sort((a, b) => heights[a] - heights[b] || a - b);
  }

  /** Turns round the stream from a pass to its pit, so that it runs over the pass, or off a rim. */
  #reverse(inside: number, outside: number): void {
    const { receiver, distance, around, lengths } = this, donors = this.#donors;
    let length = lengths[around.indexOf(outside - inside)] ?? 0;
    if (inside === outside) this.order[this.order.length - ++this.#exits] = inside;
    for (let k = inside, to = outside;;) {
      const was = receiver[k], far = distance[k];
      receiver[k] = to, distance[k] = length;
      donors[to]++, donors[was]--;
      if (was === k) return;
      to = k, k = was, length = far;
    }
  }

  /** Finds `area`. `inflow` is an area that a point drains at least. */
  accumulate(inflow?: Float32Array): void {
    const { order, receiver, area } = this;
    area.fill(1);
    for (let n = 0; n < order.length; n++) {
      const k = order[n], to = receiver[k];
      if (inflow && inflow[k] > area[k]) area[k] = inflow[k];
      if (to !== k) area[to] += area[k];
    }
  }
}

function solidCount(kind: Uint8Array): number {
  let count = 0;
  for (let k = 0; k < kind.length; k++) count += +(kind[k] !== VOID);
  return count;
}
