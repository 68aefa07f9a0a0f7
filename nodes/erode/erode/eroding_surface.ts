import { chance } from "../../../lib/core/hash.ts";
import { Drainage } from "../../../lib/algorithms/drainage/drainage.ts";
import type { Lattice } from "../../../lib/algorithms/drainage/lattice.ts";
import type { ErosionBounds } from "../../../lib/algorithms/drainage/survey.ts";

/** About the most points whose water counts. A coarser lattice has cut the larger rivers. */
const LARGEST = 70;

/** The stream power below which nothing moves. It spares ridges, which drain one point. */
const THRESHOLD = 0.85;

/** Heights at the points of a lattice, and what rivers do to them. */
export class ErodingSurface {
  readonly lattice: Lattice;
  readonly heights: Float32Array;
  readonly drainage: Drainage;
  readonly bounds: ErosionBounds;

  constructor(lattice: Lattice, heights: Float32Array, bounds: ErosionBounds) {
    this.lattice = lattice;
    this.heights = heights;
    this.drainage = new Drainage(lattice);
    this.bounds = bounds;
  }

  /** Finds where the water goes. The other methods follow the routes that were found last. */
  route(breathe: () => Promise<void>): Promise<void> {
    return this.drainage.route(this.heights, this.bounds.sea, breathe);
  }

  /**
   * One implicit step of the stream power law (Braun and Willett 2013): a bed sinks in proportion
   * to its slope and to the root of the area that it drains. Past an outlet, the ground is taken to
   * fall on at `slopeOutside`.
   */
  incise(rate: number, slopeOutside: number): void {
    const { heights, drainage: { order, receiver, distance, area } } = this;
    const { floor } = this.bounds, { step } = this.lattice;
    for (let n = 0; n < order.length; n++) {
      const k = order[n], isOutlet = receiver[k] === k;
      const below = Math.max(
        floor,
        isOutlet ? heights[k] - slopeOutside * step : heights[receiver[k]],
      );
      if (heights[k] <= below) continue;
      const power = Math.sqrt(area[k] / (1 + area[k] / LARGEST)) - THRESHOLD;
      const incision = rate * power * (isOutlet ? 1 : step / distance[k]);
      heights[k] = (heights[k] + incision * below) / (1 + incision);
    }
  }

  /** Moves each point up or down by a random part of its fall, so that no stream runs straight. */
  roughen(share: number, seed: number): void {
    const { heights, drainage: { order, receiver } } = this;
    for (let n = order.length - 1; n >= 0; n--) {
      const k = order[n], fall = heights[k] - heights[receiver[k]];
      if (fall > 0) {
        heights[k] = Math.max(
          this.bounds.floor,
          heights[k] + share * fall * (chance(seed, k) - 0.5),
        );
      }
    }
  }

  /** Lets banks slide toward the streams below them, by a share of what is steeper than `slope`. */
  slump(slope: number, share: number): void {
    const { heights, drainage: { order, receiver, distance } } = this;
    for (let n = 0; n < order.length; n++) {
      const k = order[n];
      const excess = heights[k] - Math.max(this.bounds.floor, heights[receiver[k]]) -
        slope * distance[k];
      if (excess > 0) heights[k] -= share * excess;
    }
  }

  /** Cuts through what dams a river, by a share of what it takes to fall at `grade` all the way. */
  breach(grade: number, share: number): void {
    const { heights, drainage: { order, receiver, distance } } = this;
    const bed = heights.slice();
    for (let n = order.length - 1; n >= 0; n--) {
      const k = order[n], to = receiver[k];
      if (to !== k) {
        bed[to] = Math.min(bed[to], Math.max(this.bounds.floor, bed[k] - grade * distance[k]));
      }
      heights[k] += share * (bed[k] - heights[k]);
    }
  }

  /**
   * Buries whatever falls by less than `grade` toward its outlet, after raising each river's bed by
   * `thickness(area)`. That leaves a plain between the walls of a valley.
   */
  fill(grade: number, thickness?: (area: number) => number): void {
    const { heights, drainage: { order, receiver, distance, area } } = this;
    for (let n = 0; n < order.length; n++) {
      const k = order[n], to = receiver[k];
      if (heights[k] <= this.bounds.sea) continue;
      // Near the sea there is no room for sediment.
      if (thickness) heights[k] += Math.min(thickness(area[k]), heights[k] - this.bounds.floor);
      if (to === k) continue;
      heights[k] = Math.max(
        heights[k],
        Math.max(this.bounds.floor, heights[to]) + grade * distance[k],
      );
    }
  }

  /**
   * Moves each point toward the plane through its four neighbours, by a share of the way. With
   * `above`, only what lies on top of those heights moves.
   */
  creep(share: number, above?: Float32Array): void {
    const { heights, lattice: { width, height, step, cos, sin, x, y } } = this;
    const old = heights.slice(), { floor } = this.bounds;
    for (let j = 1; j < height - 1; j++) {
      for (let k = j * width + 1; k < (j + 1) * width - 1; k++) {
        const w = k - 1, e = k + 1, n = k - width, s = k + width;
        if (!(old[k] > (above ? Math.max(floor, above[k]) : floor))) continue;
        const along = (old[e] - old[w]) / (2 * step), across = (old[s] - old[n]) / (2 * step);
        const level = (old[w] + old[e] + old[n] + old[s]) / 4 +
          (x[k] - (x[w] + x[e] + x[n] + x[s]) / 4) * (along * cos - across * sin) +
          (y[k] - (y[w] + y[e] + y[n] + y[s]) / 4) * (along * sin + across * cos);
        if (level > floor) heights[k] += share * (level - old[k]);
      }
    }
  }
}
