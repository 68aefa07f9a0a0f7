/*
 * Noise is a cubic B-spline over a square lattice of random heights. That spline is close to a
 * Gaussian, so the noise has no favoured direction and no zeros on the lattice, and yet it
 * separates into x and y: a row costs one cubic for each cell.
 */
import { type Grid, type Region, sampleOffset } from "../core/grid.ts";
import { chance, hash } from "../core/hash.ts";

/** Lattice steps from one hilltop to the next, on average. */
const STEPS_PER_WAVE = 3;

/** Just under 2, so that no two octaves' lattices line up. */
const OCTAVE_RATIO = 1.987;

/** The standard deviation of one octave: that of the lattice times the spline's sum of squares. */
const DEVIATION = 151 / 315 / Math.sqrt(3);

/** The sum that makes a fractal noise. */
export interface Fractal {
  kind: "fbm" | "ridged" | "billow";
  /** Of the first octave, in metres. */
  wavelength: number;
  octaves: number;
  /** Each octave's height as a share of the one before. */
  roughness: number;
}

/**
 * Fractal noise for the columns of `span`, strictly between −1 and 1. The function that it returns
 * gives the map's row `y`, in an array that its next call overwrites.
 */
export function fractalRows(
  { kind, wavelength, octaves, roughness }: Fractal,
  seed: number,
  span: Region,
  grid: Grid,
): (y: number) => Float64Array {
  const layers = Array.from(
    { length: octaves },
    (_, k) => new Octave(hash(seed, k), wavelength / OCTAVE_RATIO ** k, span, grid),
  );
  const heights = layers.map((_, k) => roughness ** k);
  const folded = kind !== "fbm";
  // The mean and deviation of a bell curve's absolute value are 0.8 and 0.6 of its deviation.
  const mean = folded ? 0.8 * DEVIATION * heights.reduce((sum, height) => sum + height) : 0;
  const deviation = (folded ? 0.6 : 1) * DEVIATION * Math.hypot(...heights);
  const scale = (kind === "ridged" ? -1 : 1) / (2.2 * deviation);
  const row = new Float64Array(span.width);
  return (y) => {
    row.fill(-mean);
    for (let k = 0; k < octaves; k++) layers[k].add(row, y, heights[k], folded);
    squash(row, scale);
    return row;
  };
}

/** A soft clip: nearly linear for common values, and bends rare ones toward ±1. */
function squash(row: Float64Array, scale: number): void {
  for (let i = 0; i < row.length; i++) {
    const value = row[i] * scale;
    const square = value * value;
    row[i] = value / Math.sqrt(Math.sqrt(1 + square * square));
  }
}

/** One octave along rows. What depends only on x is worked out once. */
class Octave {
  readonly #seed: number;
  readonly #stepY: number;
  readonly #shiftY: number;
  readonly #offset: number;
  /** The lattice columns that the cells need. Where cells are coarser, it skips the others. */
  readonly #columns: Int32Array;
  /** For each cell, the first of its four columns, and its place between the middle two. */
  readonly #first: Int32Array;
  readonly #place: Float64Array;
  /** The four lattice rows from `#top` down. */
  readonly #lattice: Float64Array[];
  #top = NaN;
  readonly #cubics: Float64Array;

  constructor(seed: number, wavelength: number, span: Region, grid: Grid) {
    const [cellX, cellY] = grid.cell, offset = this.#offset = sampleOffset(grid);
    const stepX = cellX * STEPS_PER_WAVE / wavelength;
    const shiftX = chance(seed, -1);
    const first = this.#first = new Int32Array(span.width);
    const place = this.#place = new Float64Array(span.width);
    const columns: number[] = [];
    for (let i = 0, before = -Infinity; i < span.width; i++) {
      const at = (span.x + i + offset) * stepX + shiftX;
      const column = Math.floor(at);
      for (let k = Math.max(0, 4 - (column - before)); k < 4; k++) columns.push((column | 0) + k);
      before = column;
      first[i] = columns.length - 4;
      place[i] = at - column;
    }
    this.#seed = seed;
    this.#stepY = cellY * STEPS_PER_WAVE / wavelength;
    this.#shiftY = chance(seed, -2);
    this.#columns = new Int32Array(columns);
    this.#lattice = [0, 1, 2, 3].map(() => new Float64Array(columns.length));
    this.#cubics = new Float64Array(4 * columns.length);
  }

  add(row: Float64Array, y: number, height: number, folded: boolean): void {
    const at = (y + this.#offset) * this.#stepY + this.#shiftY;
    const top = Math.floor(at);
    if (top !== this.#top) this.#moveTo(top);
    this.#fitCubics(at - top, height);
    const first = this.#first, place = this.#place, cubics = this.#cubics;
    let known = -1, a = 0.5, b = 0.5, c = 0.5, d = 0.5;
    for (let i = 0; i < row.length; i++) {
      if (first[i] !== known) {
        const k = (known = first[i]) << 2;
        a = cubics[k], b = cubics[k + 1], c = cubics[k + 2], d = cubics[k + 3];
      }
      const t = place[i], value = a + t * (b + t * (c + t * d));
      row[i] += folded ? Math.abs(value) : value;
    }
  }

  #moveTo(top: number): void {
    const columns = this.#columns;
    for (let k = top - this.#top === 1 ? 3 : 0; k < 4; k++) {
      const heights = this.#lattice.shift()!;
      const rowSeed = hash(this.#seed, (top | 0) + k);
      for (let i = 0; i < heights.length; i++) heights[i] = hash(rowSeed, columns[i]) / 2 ** 31;
      this.#lattice.push(heights);
    }
    this.#top = top;
  }

  /** Blends the lattice rows at `t`, and stores the cubic of each run of four columns. */
  #fitCubics(t: number, height: number): void {
    const [r0, r1, r2, r3] = this.#lattice;
    const cubics = this.#cubics;
    const s = 1 - t, scale = height / 36;
    const w0 = s * s * s * scale, w1 = (4 + t * t * (3 * t - 6)) * scale;
    const w3 = t * t * t * scale, w2 = (4 + s * s * (3 * s - 6)) * scale;
    let a = 0, b = 0, c = 0;
    for (let i = 0; i < r0.length; i++) {
      const d = w0 * r0[i] + w1 * r1[i] + w2 * r2[i] + w3 * r3[i];
      if (i >= 3) {
        const k = i - 3 << 2;
        cubics[k] = a + 4 * b + c;
        cubics[k + 1] = 3 * (c - a);
        cubics[k + 2] = 3 * (a + c - 2 * b);
        cubics[k + 3] = d - a + 3 * (b - c);
      }
      a = b;
      b = c;
      c = d;
    }
  }
}

/** One octave at any point, with its slope. It is quickest for points that lie close together. */
export class PointNoise {
  /** The slope at the last point. */
  slopeX = 0.5;
  slopeY = 0.5;
  readonly #seed: number;
  readonly #steps: number;
  readonly #lattice = new Float64Array(16);
  #left = NaN;
  #top = NaN;

  constructor(seed: number, wavelength: number) {
    this.#seed = seed;
    this.#steps = STEPS_PER_WAVE / wavelength;
  }

  /** The noise at a point, from −1 to 1. */
  at(x: number, y: number): number {
    const lattice = this.#lattice, steps = this.#steps;
    const left = Math.floor(x * steps), top = Math.floor(y * steps);
    if (left !== this.#left || top !== this.#top) this.#load(left, top);
    const u = x * steps - left, v = y * steps - top;
    const a = spline(lattice[0], lattice[4], lattice[8], lattice[12], v);
    const b = spline(lattice[1], lattice[5], lattice[9], lattice[13], v);
    const c = spline(lattice[2], lattice[6], lattice[10], lattice[14], v);
    const d = spline(lattice[3], lattice[7], lattice[11], lattice[15], v);
    this.slopeX = steps * splineSlope(a, b, c, d, u);
    this.slopeY = steps * spline(
      splineSlope(lattice[0], lattice[4], lattice[8], lattice[12], v),
      splineSlope(lattice[1], lattice[5], lattice[9], lattice[13], v),
      splineSlope(lattice[2], lattice[6], lattice[10], lattice[14], v),
      splineSlope(lattice[3], lattice[7], lattice[11], lattice[15], v),
      u,
    );
    return spline(a, b, c, d, u);
  }

  /** Adds the noise at some points to `sums`. It finds no slopes, and is quickest along rows. */
  addTo(
    sums: Float64Array,
    strength: number,
    { x, y }: Record<"x" | "y", Float64Array>,
    count: number,
  ): void {
    const lattice = this.#lattice, steps = this.#steps;
    let a = 0, b = 0, c = 0, d = 0;
    for (let i = 0; i < count; i++) {
      const left = Math.floor(x[i] * steps);
      if (i === 0 || y[i] !== y[i - 1] || left !== this.#left) {
        const top = Math.floor(y[i] * steps), v = y[i] * steps - top;
        if (left !== this.#left || top !== this.#top) this.#load(left, top);
        a = spline(lattice[0], lattice[4], lattice[8], lattice[12], v);
        b = spline(lattice[1], lattice[5], lattice[9], lattice[13], v);
        c = spline(lattice[2], lattice[6], lattice[10], lattice[14], v);
        d = spline(lattice[3], lattice[7], lattice[11], lattice[15], v);
      }
      sums[i] += strength * spline(a, b, c, d, x[i] * steps - left);
    }
  }

  #load(left: number, top: number): void {
    for (let k = 0; k < 16; k++) {
      this.#lattice[k] = hash(hash(this.#seed, top + (k >> 2)), left + (k & 3)) / 2 ** 31;
    }
    this.#left = left;
    this.#top = top;
  }
}

function spline(a: number, b: number, c: number, d: number, t: number): number {
  return (a + 4 * b + c +
    t * (3 * (c - a) + t * (3 * (a + c - 2 * b) + t * (d - a + 3 * (b - c))))) *
    (1 / 6);
}

function splineSlope(a: number, b: number, c: number, d: number, t: number): number {
  return 0.5 * (c - a + t * (2 * (a + c - 2 * b) + t * (d - a + 3 * (b - c))));
}
