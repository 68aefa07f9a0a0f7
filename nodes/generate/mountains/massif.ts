import { type Attractor, attractorHeight } from "../../../lib/algorithms/attractors.ts";
import { hash } from "../../../lib/core/hash.ts";
import { Lattice, type Smooth, WIDEST } from "./lattice.ts";
import { NoiseRow } from "./noise_row.ts";
import { BATCH, Points } from "../../../lib/algorithms/ribs/points.ts";
import { ribHeight, Ribs } from "../../../lib/algorithms/ribs/ribs.ts";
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

/**
 * Lattice steps across the map: at least four to the finest rib. A larger map gets one for every
 * few cells, since it would show smaller errors. On a map of 2048 cells, heights differ from the
 * formula's by 0.03% of their range in the median, and by 1% on a few hairline ribs.
 */
const STEPS = { least: 680, most: 4096, cells: 3.02 };

/** A way to find a map's heights in strips of up to `width` columns. */
export interface Strips {
  readonly width: number;
  /** Takes a strip's places. Its function gives their heights in a row, until its next call. */
  open(xs: Float64Array): (y: number) => Float64Array;
}

/**
 * Ground made of peaks and valleys, with lengths in map widths and heights on no set scale. With
 * roughness, it has ridges that branch as eroded ones do: sharp on hard rock, round on soft, and
 * low between the streams of the plain. Yet each point stands alone, with no simulation.
 */
export class Massif implements Smooth {
  /** The ground, floor and relief that `cut` takes, and then the three fields of each octave. */
  readonly fields: readonly Float64Array[];
  readonly #attractors: readonly Attractor[];
  readonly #roughness: number;
  readonly #slopes: Slopes;
  readonly #swell: NoiseRow;
  readonly #rock: NoiseRow;
  readonly #knolls: NoiseRow[];
  readonly #ribs: Ribs;
  readonly #points = new Points();
  readonly #bumps = new Float64Array(BATCH);
  readonly #floor = new Float64Array(BATCH);
  readonly #relief = new Float64Array(BATCH);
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
    const octaves = this.#ribs.octaves.flatMap((
      { height, flank, round },
    ) => [height, flank, round]);
    this.fields = [this.#heights, this.#floor, this.#relief, ...octaves];
  }

  /** The heights at up to `BATCH` places along a row. They last until the next call. */
  along(xs: Float64Array, y: number): Float64Array {
    const heights = this.#heights, count = xs.length;
    if (this.#roughness === 0) {
      for (let i = 0; i < count; i++) heights[i] = bareSum(this.#attractors, xs[i], y);
      return heights;
    }
    this.find(xs, y);
    const ribs = this.#bumps.fill(0, 0, count);
    for (const { height, flank, round } of this.#ribs.octaves) {
      for (let i = 0; i < count; i++) ribs[i] += ribHeight(height[i], flank[i], round[i]);
    }
    cut(heights, this.#floor, this.#relief, ribs, count);
    return heights;
  }

  /**
   * Plans for a map with cells of some size. Where it saves work, the smooth fields are
   * interpolated, and only the creases are found cell by cell.
   */
  strips(cell: number): Strips {
    const fitting = Math.min(Math.max(1 / (STEPS.cells * cell), STEPS.least), STEPS.most);
    const steps = Math.round(Math.max(fitting, 2 / this.#slopes.sharpest));
    if (this.#roughness === 0 || steps * cell > 0.75) {
      return { width: BATCH, open: (xs) => (y) => this.along(xs, y) };
    }
    const width = Math.min(Math.floor(WIDEST / (steps * cell)), 2 * BATCH);
    return { width, open: (xs) => this.#interpolated(xs, steps) };
  }

  #interpolated(xs: Float64Array, steps: number): (y: number) => Float64Array {
    const lattice = new Lattice(this, steps, xs);
    const heights = xs.slice(), floor = xs.slice(), relief = xs.slice(), ribs = xs.slice();
    return (y) => {
      lattice.moveTo(y);
      lattice.read(0, heights), lattice.read(1, floor), lattice.read(2, relief);
      ribs.fill(0);
      for (let field = 3; field < this.fields.length; field += 3) lattice.addRibs(field, ribs);
      cut(heights, floor, relief, ribs, xs.length);
      return heights;
    };
  }

  /** Fills `fields` for up to `BATCH` places along a row. */
  find(xs: Float64Array, y: number): void {
    const roughness = this.#roughness, points = this.#points, heights = this.#heights;
    const count = points.count = xs.length;
    const bumps = this.#wiggle(xs, y);
    this.#slopes.visit(points, xs, y);
    const { height: sum, slope } = this.#slopes, { rib, lower, blunt } = points;
    const swell = this.#swell.visit(xs, y).height, rock = this.#rock.visit(xs, y).height;
    const floor = this.#floor, relief = this.#relief;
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

    this.#ribs.findOctaves(points);
    const { level } = this.#ribs;
    for (let i = 0; i < count; i++) {
      heights[i] += relief[i] * RIB_HEIGHT * level[i];
      floor[i] -= RIB_HEIGHT * level[i];
    }
  }

  /**
   * Gives the knolls' heights, and pushes the points along their contours, which makes ridges
   * crooked without squeezing them.
   */
  #wiggle(xs: Float64Array, row: number): Float64Array {
    const { count, x, y } = this.#points, bumps = this.#bumps.fill(0, 0, count);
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
function cut(
  ground: Float64Array,
  floor: Float64Array,
  relief: Float64Array,
  ribs: Float64Array,
  count: number,
): void {
  for (let i = 0; i < count; i++) {
    const rib = RIB_HEIGHT * ribs[i];
    ground[i] += relief[i] * (rib + 0.75 * softPositive(floor[i] - rib, 0.02));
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
