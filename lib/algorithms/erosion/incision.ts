// Streams cutting their beds. Water is shared among all lower neighbours (Freeman 1991), since
// valleys that follow only the steepest would run along the grid.

import type { Ground } from "./ground.ts";
import { RIM, VOID } from "./routing.ts";

/** About the most points whose water counts. A coarser level has cut the larger rivers. */
const LARGEST = 300;

/** A stream stops cutting at this share of the usual slope. */
const GENTLEST = 0.03;

export class Incision {
  /** The points that drain through each one, as the last `cut` found them. */
  readonly area: Float32Array;
  readonly #ground: Ground;
  /** Each point comes before all that are lower and beside it. */
  readonly #order: Int32Array;
  /** For each point, a bit for each neighbour that is lower. */
  readonly #lower: Uint8Array;
  readonly #higher: Uint8Array;
  readonly #perSquare: Float64Array;

  constructor(ground: Ground) {
    const count = ground.heights.length;
    this.#ground = ground;
    this.area = new Float32Array(count);
    this.#order = new Int32Array(ground.routing.order.length);
    this.#lower = new Uint8Array(count);
    this.#higher = new Uint8Array(count);
    this.#perSquare = ground.routing.lengths.map((length) => 1 / (length * length));
  }

  /**
   * One implicit step of the stream power law (Braun and Willett 2013): a bed sinks in proportion
   * to its slope and to the root of the area that it drains, less a threshold.
   */
  *cut(rate: Float32Array, threshold: Float32Array): Generator<void> {
    this.#compare();
    this.#gather();
    yield;
    this.#sink(rate, threshold);
  }

  #compare(): void {
    const { heights, region: { width } } = this.#ground, lower = this.#lower, higher = this.#higher;
    for (let k = width + 1; k < heights.length - width - 1; k++) {
      const own = heights[k], a = heights[k - 1], b = heights[k + 1];
      const c = heights[k - width], d = heights[k + width];
      const e = heights[k - width - 1], f = heights[k + width + 1];
      const g = heights[k - width + 1], h = heights[k + width - 1];
      lower[k] = +(a < own) | +(b < own) << 1 | +(c < own) << 2 | +(d < own) << 3 |
        +(e < own) << 4 | +(f < own) << 5 | +(g < own) << 6 | +(h < own) << 7;
      higher[k] = +(a > own) + +(b > own) + +(c > own) + +(d > own) +
        +(e > own) + +(f > own) + +(g > own) + +(h > own);
    }
  }

  /** Kahn's topological sort, with the order as its own queue. */
  #gather(): void {
    const { heights, kind, carried, routing: { around } } = this.#ground, area = this.area.fill(1);
    const order = this.#order,
      lower = this.#lower,
      higher = this.#higher,
      perSquare = this.#perSquare;
    const shares = new Float64Array(8);
    let count = 0;
    for (let start = 0, next = 0; start < heights.length; start++) {
      if (higher[start] !== 0 || kind[start] === VOID) continue;
      order[count++] = start;
      while (next < count) {
        const k = order[next++], own = heights[k];
        higher[k] = 255;
        let total = 0;
        for (let sides = lower[k]; sides; sides &= sides - 1) {
          const side = 31 - Math.clz32(sides & -sides), fall = own - heights[k + around[side]];
          total += shares[side] = fall * fall * perSquare[side];
        }
        const each = carried * area[k] / total;
        for (let sides = lower[k]; sides; sides &= sides - 1) {
          const side = 31 - Math.clz32(sides & -sides), n = k + around[side];
          area[n] += each * shares[side];
          if (--higher[n] === 0) order[count++] = n;
        }
      }
    }
  }

  #sink(rate: Float32Array, threshold: Float32Array): void {
    const ground = this.#ground, { heights, kind, step, routing: { around, lengths } } = ground;
    const order = this.#order, lower = this.#lower, perSquare = this.#perSquare, { area } = this;
    const { floor, slope, relief } = ground.erosion,
      perLargest = 1 / LARGEST,
      gentlest = GENTLEST * slope;
    for (let n = order.length - 1; n >= 0; n--) {
      const k = order[n], own = heights[k];
      const share = rate[k] * (Math.sqrt(area[k] / (1 + area[k] * perLargest)) - threshold[k]);
      if (share <= 0 || !ground.moves(k)) continue;
      let total = 0, drop = 0, run = 0;
      for (let sides = lower[k]; sides; sides &= sides - 1) {
        const side = 31 - Math.clz32(sides & -sides), fall = own - heights[k + around[side]];
        const weight = fall * fall * perSquare[side];
        total += weight, drop += weight * fall, run += weight * lengths[side];
      }
      if (kind[k] === RIM && ground.routing.receiver[k] === k) {
        // Past the rim, the ground is taken to fall on gently.
        heights[k] = Math.max(
          Math.min(own, floor + 0.3 * relief),
          own - Math.min(share, 1) * 0.2 * slope * step,
        );
      } else if (drop > gentlest * run) {
        const cut = share * step * total / run;
        ground.set(k, own - (drop - gentlest * run) / total * cut / (1 + cut));
      }
    }
  }
}
