import { chance, hash } from "../../core/hash.ts";
import { BATCH, type Points } from "./points.ts";

/** Lattice steps from one rib to the next. */
const SPACING = 0.8;

/** The share of its lattice cell that a point may lie in. */
const JITTER = 0.7;

/** As far as a point can reach without being missed by the 3 × 3 lattice cells around a place. */
const RADIUS = 1.5 - JITTER / 2;

/** Each point's stripes are closer or wider by a factor in this range, and shifted by up to this. */
const DENSITY = { least: 0.6, most: 1.3 };
const SHIFT = 0.15;

/** The sine in the middle of each step of a turn: it is much quicker to look up than to call. */
const TURN = 1024;
const SINES = new Float64Array(TURN).map((_, k) => Math.sin(2 * Math.PI * (k + 0.5) / TURN));

/**
 * Ribs and gullies that run in a direction which may change from place to place. Each of some
 * scattered points starts a set of stripes, and the phases of neighbouring sets are blended, so
 * ribs fork and join where the sets disagree.
 */
export class Gullies {
  /** At each place: the stripes' phase, which is 0 on a rib. Both are smooth, and fade together. */
  readonly cos = new Float64Array(BATCH);
  readonly sin = new Float64Array(BATCH);
  readonly #seed: number;
  readonly #steps: number;
  /** The lattice is turned at random, so that no direction is favoured. */
  readonly #cos: number;
  readonly #sin: number;
  /** The place, density and phase of each of nine points. */
  readonly #points = new Float64Array(36);
  #column = NaN;
  #row = NaN;

  constructor(seed: number, wavelength: number) {
    this.#seed = seed;
    this.#steps = SPACING / wavelength;
    this.#cos = Math.cos(seed);
    this.#sin = Math.sin(seed);
  }

  /** Finds `cos` and `sin` at some places, for stripes that cross their contours. */
  visit({ count, x, y, acrossX, acrossY }: Points): void {
    const points = this.#points, steps = this.#steps, turnCos = this.#cos, turnSin = this.#sin;
    const { cos: cosAt, sin: sinAt } = this, sines = SINES;
    for (let i = 0; i < count; i++) {
      const u = (x[i] * turnCos - y[i] * turnSin) * steps;
      const v = (x[i] * turnSin + y[i] * turnCos) * steps;
      const perU = (acrossX[i] * turnCos - acrossY[i] * turnSin) * (TURN / SPACING);
      const perV = (acrossX[i] * turnSin + acrossY[i] * turnCos) * (TURN / SPACING);
      const column = Math.floor(u), row = Math.floor(v);
      if (column !== this.#column || row !== this.#row) this.#scatter(column, row);

      let cos = 0, sin = 0, total = 0.01;
      for (let k = 0; k < 36; k += 4) {
        const du = u - points[k], dv = v - points[k + 1];
        const near = RADIUS * RADIUS - du * du - dv * dv;
        if (near <= 0) continue;
        const weight = near * near * near;
        const phase = (du * perU + dv * perV) * points[k + 2] + points[k + 3];
        const whole = phase | 0, angle = (phase - whole - 0.5) * (2 * Math.PI / TURN);
        const s = weight * sines[whole & TURN - 1], c = weight * sines[whole + TURN / 4 & TURN - 1];
        sin += s + angle * c;
        cos += c - angle * s;
        total += weight;
      }
      // Where the sets cancel out, the stripes fade rather than spin round a point.
      const scale = 1 / Math.sqrt(cos * cos + sin * sin + 0.08 * total * total);
      cosAt[i] = cos * scale, sinAt[i] = sin * scale;
    }
  }

  /** A point keeps its slot for as long as it is among the nine, so only new ones are drawn. */
  #scatter(column: number, row: number): void {
    const points = this.#points, oldColumn = this.#column, oldRow = this.#row;
    const left = column - 3 * Math.floor(column / 3) | 0, top = row - 3 * Math.floor(row / 3) | 0;
    for (let b = 0; b < 3; b++) {
      const j = row + b - 1, rowSeed = hash(this.#seed, j);
      for (let a = 0; a < 3; a++) {
        const i = column + a - 1, k = (top + b) % 3 * 12 + (left + a) % 3 * 4;
        if (Math.abs(i - oldColumn) <= 1 && Math.abs(j - oldRow) <= 1) continue;
        const seed = hash(rowSeed, i);
        points[k] = i + 0.5 + JITTER * (chance(seed, 0) - 0.5);
        points[k + 1] = j + 0.5 + JITTER * (chance(seed, 1) - 0.5);
        points[k + 2] = DENSITY.least + (DENSITY.most - DENSITY.least) * chance(seed, 2);
        // Whole turns are added to keep every phase positive.
        points[k + 3] = TURN * (3 + SHIFT * (2 * chance(seed, 3) - 1));
      }
    }
    this.#column = column;
    this.#row = row;
  }
}
