import { type Attractor, attractorHeight } from "../../../lib/algorithms/attractors.ts";
import { hash } from "../../../lib/core/hash.ts";
import { NoiseRow } from "./noise_row.ts";
import { BATCH, Points } from "../../../lib/algorithms/ribs/points.ts";
import { Ribs } from "../../../lib/algorithms/ribs/ribs.ts";
import { Slopes } from "./slopes.ts";

// Lengths are in map widths, and heights in the unit below. All were chosen by eye.
const SWELL = { wavelength: 0.25, height: 0.1 };
const ROCK = { wavelength: 0.36 };
const KNOLLS = { wavelength: 0.11, height: 0.05, octaves: 5, finer: 2.13, lower: 0.54 };
/** How far each octave of knolls pushes the ground aside, for each unit of its slope. */
const WIGGLES = [3e-4, 8e-5, 2e-5, 4e-6, 4e-7];
const RIB_HEIGHT = 0.3;

/** The unit of height is the tallest attractor, or more if they would pile up higher than this. */
const HIGHEST = 1.5;

/** The depth of gullies on the plain, as a share of their depth on the peaks. */
const FOOTHILLS = 0.13;

/** What ribs are cut into at some places: its height, where sediment starts, and their scale. */
export type Ground = Readonly<Record<"base" | "floor" | "relief", Float64Array>>;

/**
 * Ground made of peaks and valleys, with lengths in map widths and heights on no set scale. With
 * roughness, it has ridges that branch as eroded ones do: sharp on hard rock, round on soft, and
 * low between the streams of the plain. Yet each point stands alone, with no simulation.
 */
export class Massif {
  /** What `findGround` found last, until `along` is called. */
  readonly ground: Ground = {
    base: new Float64Array(BATCH),
    floor: new Float64Array(BATCH),
    relief: new Float64Array(BATCH),
  };
  readonly points = new Points();
  readonly seed: number;
  /** About the length over which the sharpest rim or tip is rounded. */
  readonly sharpest: number;
  readonly #attractors: readonly Attractor[];
  readonly #roughness: number;
  readonly #slopes: Slopes;
  readonly #swell: NoiseRow;
  readonly #rock: NoiseRow;
  readonly #knolls: NoiseRow[];
  readonly #ribs: Ribs;
  readonly #bumps = new Float64Array(BATCH);
  readonly #heights = new Float64Array(BATCH);

  /** `aspect` is the map's height in widths. */
  constructor(attractors: readonly Attractor[], aspect: number, roughness: number, seed: number) {
    const placed = attractors.map((one) => ({ ...one, y: one.y * aspect }));
    const unit = Math.max(
      ...placed.map(({ magnitude }) => Math.abs(magnitude)),
      ...placed.map(({ x, y }) => Math.abs(bareSum(placed, x, y)) / HIGHEST),
    ) || 1;
    this.#attractors = placed.map(({ x, y, gain, shape, magnitude }) => (
      { x, y, gain, shape, magnitude: magnitude / unit }
    ));
    this.#roughness = roughness;
    this.#slopes = new Slopes(this.#attractors, roughness, seed);
    this.#swell = new NoiseRow(hash(seed, -3), SWELL.wavelength);
    this.#rock = new NoiseRow(hash(seed, -4), ROCK.wavelength);
    this.#knolls = Array.from(
      { length: KNOLLS.octaves },
      (_, k) => new NoiseRow(hash(seed, -20 - k), KNOLLS.wavelength / KNOLLS.finer ** k),
    );
    this.#ribs = new Ribs(seed);
    this.seed = seed;
    this.sharpest = roughness === 0 ? 0 : this.#slopes.sharpest;
  }

  /** The heights at up to `BATCH` places along a row. They last until the next call. */
  along(xs: Float64Array, y: number): Float64Array {
    const heights = this.#heights, count = xs.length;
    if (this.#roughness === 0) {
      for (let i = 0; i < count; i++) heights[i] = bareSum(this.#attractors, xs[i], y);
      return heights;
    }
    this.findGround(xs, y);
    this.#ribs.visit(this.points);
    cut(this.ground, this.#ribs.sum, count, heights);
    return heights;
  }

  /** Fills `ground` and `points`, which are smooth, for up to `BATCH` places along a row. */
  findGround(xs: Float64Array, y: number): void {
    const roughness = this.#roughness, { points } = this;
    const count = points.count = xs.length;
    const bumps = this.#wiggle(xs, y);
    this.#slopes.visit(points, xs, y);
    const { height: sum, slope } = this.#slopes, { rib, lower, blunt } = points;
    const swell = this.#swell.visit(xs, y).height, rock = this.#rock.visit(xs, y).height;
    const { base: heights, floor, relief } = this.ground;
    for (let i = 0; i < count; i++) {
      const base = sum[i] + SWELL.height * roughness * swell[i];
      // The walls of a deep valley are cut as those of a peak are.
      const high = softPositive(base, 0.1) + 0.5 * softPositive(-0.2 - base, 0.05);
      const upland = softSign(high, 0.4), plain = (1 - upland) * (1 - upland);
      const hard = 0.5 + 0.5 * softSign(3 * rock[i] + 12 * bumps[i] + base - 0.4, 0.8);
      const steep = slope[i] / (slope[i] + 8);
      rib[i] = 0.8 * softSign(base - 0.2, 0.22);
      lower[i] = 0.33 + 0.11 * hard + 0.17 * steep + (0.07 + 0.16 * hard) * plain;
      blunt[i] = 0.9 * (1 - hard) * (1 - hard) + 2 * plain;
      floor[i] = -0.16 - 0.35 * high;
      relief[i] = roughness * (FOOTHILLS + (1 - FOOTHILLS) * upland);
      heights[i] = base + roughness * (0.3 + 0.4 * hard + 0.3 * upland) * bumps[i];
    }
  }

  /**
   * Gives the knolls' heights, and pushes the points along their contours, which makes ridges
   * crooked without squeezing them.
   */
  #wiggle(xs: Float64Array, row: number): Float64Array {
    const { count, x, y } = this.points, bumps = this.#bumps.fill(0, 0, count);
    x.set(xs);
    y.fill(row, 0, count);
    for (let k = 0, scale = KNOLLS.height; k < KNOLLS.octaves; k++, scale *= KNOLLS.lower) {
      const { height, slopeX, slopeY } = this.#knolls[k].visit(xs, row);
      const push = this.#roughness * WIGGLES[k];
      for (let i = 0; i < count; i++) {
        bumps[i] += scale * height[i];
        x[i] += push * slopeY[i];
        y[i] -= push * slopeX[i];
      }
    }
    return bumps;
  }
}

/** Cuts ribs into the ground. Sediment fills most of the deepest cuts, which gives valleys floors. */
export function cut(
  { base, floor, relief }: Ground,
  ribs: Float64Array,
  count: number,
  out: Float64Array,
): void {
  for (let i = 0; i < count; i++) {
    const rib = RIB_HEIGHT * ribs[i];
    out[i] = base[i] + relief[i] * (rib + 0.75 * softPositive(floor[i] - rib, 0.02));
  }
}

function bareSum(attractors: readonly Attractor[], x: number, y: number): number {
  let sum = 0;
  for (const one of attractors) {
    sum += attractorHeight(one, Math.sqrt((x - one.x) ** 2 + (y - one.y) ** 2));
  }
  return sum;
}

/** max(value, 0), with the corner rounded over about `width`. */
function softPositive(value: number, width: number): number {
  return 0.5 * (value + Math.sqrt(value * value + width * width));
}

/** The sign of a value, with the step spread over about `width` on each side. */
function softSign(value: number, width: number): number {
  return value / Math.sqrt(value * value + width * width);
}
