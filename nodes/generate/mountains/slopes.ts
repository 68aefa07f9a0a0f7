import type { Attractor } from "../../../lib/algorithms/attractors.ts";
import { hash } from "../../../lib/core/hash.ts";
import { NoiseRow } from "./noise_row.ts";
import { BATCH, type Points } from "../../../lib/algorithms/ribs/points.ts";
import { raise } from "./power.ts";

// Lengths are in map widths.
const BEND = { wavelength: 0.4, push: 0.14 };
const SUMMIT = 0.07;

/** Streams on the plain run from peaks and to valleys, as if each had a skirt this steep. */
const SKIRT = 0.1;

/** The attractors' sum, bent by noise and with rims and tips rounded, so that its slope is smooth. */
export class Slopes {
  /** At each place: the sum, and its slope in heights for each map width. */
  readonly height = new Float64Array(BATCH);
  readonly slope = new Float64Array(BATCH);
  /** About the length over which the sharpest rim or tip is rounded. */
  readonly sharpest: number;
  readonly #rim: number;
  readonly #tip: number;
  readonly #attractors: readonly Attractor[];
  readonly #roughness: number;
  readonly #bendX: NoiseRow;
  readonly #bendY: NoiseRow;
  /** The places, once bent. */
  readonly #u = new Float64Array(BATCH);
  readonly #v = new Float64Array(BATCH);
  readonly #squares = new Float64Array(BATCH);
  readonly #powers = new Float64Array(BATCH);
  readonly #slopeU = new Float64Array(BATCH);
  readonly #slopeV = new Float64Array(BATCH);
  readonly #curvature = new Float64Array(BATCH);

  constructor(attractors: readonly Attractor[], roughness: number, seed: number) {
    this.#attractors = attractors;
    this.#roughness = roughness;
    this.#rim = 0.3 * roughness + 1e-9;
    this.#tip = 3e-5 * roughness + 1e-18;
    this.sharpest = Math.min(
      Math.sqrt(this.#tip),
      ...attractors.map(({ gain, shape }) => this.#rim * gain ** (-1 / shape) / shape),
    );
    this.#bendX = new NoiseRow(hash(seed, -1), BEND.wavelength);
    this.#bendY = new NoiseRow(hash(seed, -2), BEND.wavelength);
  }

  /** Also gives the points their contours and room. (xs, y) are their places before any wiggle. */
  visit(points: Points, xs: Float64Array, y: number): void {
    const { count, acrossX, acrossY, room } = points;
    const bendX = this.#bendX.visit(xs, y), bendY = this.#bendY.visit(xs, y);
    const slopeU = this.#slopeU.fill(0, 0, count), slopeV = this.#slopeV.fill(0, 0, count);
    const curvature = this.#curvature.fill(1e-100, 0, count);
    this.height.fill(0, 0, count);
    const push = BEND.push * this.#roughness;
    for (let i = 0; i < count; i++) {
      this.#u[i] = points.x[i] + push * bendX.height[i];
      this.#v[i] = points.y[i] + push * bendY.height[i];
    }
    for (const one of this.#attractors) this.#add(one, count);

    for (let i = 0; i < count; i++) {
      const slopeX = slopeU[i] + push * (slopeU[i] * bendX.slopeX[i] + slopeV[i] * bendY.slopeX[i]);
      const slopeY = slopeV[i] + push * (slopeU[i] * bendX.slopeY[i] + slopeV[i] * bendY.slopeY[i]);
      const slope = this.slope[i] = Math.sqrt(slopeX * slopeX + slopeY * slopeY + 1e-300);
      acrossX[i] = -slopeY / slope;
      acrossY[i] = slopeX / slope;
      room[i] = slope / curvature[i];
    }
  }

  #add({ x, y, gain, shape, magnitude }: Attractor, count: number): void {
    const rim = this.#rim, tip = this.#tip;
    const u = this.#u, v = this.#v, squares = this.#squares, powers = this.#powers;
    for (let i = 0; i < count; i++) {
      squares[i] = (u[i] - x) * (u[i] - x) + (v[i] - y) * (v[i] - y) + tip;
    }
    raise(squares, count, 0.5 * shape, powers);

    const slopeU = this.#slopeU, slopeV = this.#slopeV, curvature = this.#curvature;
    const sum = this.height, skirt = SKIRT * magnitude;
    for (let i = 0; i < count; i++) {
      const fall = gain * powers[i];
      const root = Math.sqrt((1 - fall) * (1 - fall) + rim * rim);
      const height = 0.5 * (1 - fall + root) * magnitude;
      // The slope is taken as gentle near a summit, so that close ones steer the ribs as one crest.
      const pull = (height * fall * shape + skirt * root) / (root * (squares[i] + SUMMIT * SUMMIT));
      sum[i] += height;
      slopeU[i] -= pull * (u[i] - x);
      slopeV[i] -= pull * (v[i] - y);
      curvature[i] += Math.abs(pull);
    }
  }
}
