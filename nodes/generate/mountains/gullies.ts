import { chance, hash } from "../../../lib/core/hash.ts";

/** Lattice steps from one rib to the next. */
const SPACING = 0.8;

/** The share of its lattice cell that a point may lie in. */
const JITTER = 0.7;

/** As far as a point can reach without being missed by the 3 × 3 lattice cells around a place. */
const RADIUS = 1.5 - JITTER / 2;

/** A turn and a quarter of the sine, which is much quicker to look up than to call. */
const TURN = 1024;
const SINES = new Float64Array(TURN * 1.25 + 1).map((_, k) => Math.sin(2 * Math.PI * k / TURN));

/**
 * Ribs and gullies that run in a direction which may change from place to place. Each of some
 * scattered points starts a set of stripes, and the phases of neighbouring sets are blended, so
 * ribs fork and join where the sets disagree.
 */
export class Gullies {
  /** At the last place: near 1 on a rib, near −1 in a gully, with straight flanks between. */
  height = NaN;
  /** At the last place: how the flank rises across the stripes, from −1 to 1. */
  flank = NaN;
  readonly #seed: number;
  readonly #steps: number;
  /** The lattice is turned at random, so that no direction is favoured. */
  readonly #cos: number;
  readonly #sin: number;
  readonly #points = new Float64Array(18);
  #column = NaN;
  #row = NaN;

  constructor(seed: number, wavelength: number) {
    this.#seed = seed;
    this.#steps = SPACING / wavelength;
    this.#cos = Math.cos(seed);
    this.#sin = Math.sin(seed);
  }

  /** Looks at a place. (acrossX, acrossY) is the unit vector at right angles to the stripes. */
  visit(x: number, y: number, acrossX: number, acrossY: number): void {
    const u = (x * this.#cos - y * this.#sin) * this.#steps;
    const v = (x * this.#sin + y * this.#cos) * this.#steps;
    const perU = (acrossX * this.#cos - acrossY * this.#sin) * (TURN / SPACING);
    const perV = (acrossX * this.#sin + acrossY * this.#cos) * (TURN / SPACING);
    const column = Math.floor(u), row = Math.floor(v);
    if (column !== this.#column || row !== this.#row) this.#scatter(column, row);

    const points = this.#points;
    let cos = 0, sin = 0, total = 0.01;
    for (let k = 0; k < 18; k += 2) {
      const du = u - points[k], dv = v - points[k + 1];
      const near = RADIUS * RADIUS - du * du - dv * dv;
      if (near <= 0) continue;
      const weight = near * near * near;
      const phase = du * perU + dv * perV + 2 * TURN;
      const whole = phase | 0, t = phase - whole;
      const s = whole & TURN - 1, c = s + TURN / 4;
      sin += weight * (SINES[s] + t * (SINES[s + 1] - SINES[s]));
      cos += weight * (SINES[c] + t * (SINES[c + 1] - SINES[c]));
      total += weight;
    }
    // Where the sets cancel out, the stripes fade rather than spin round a point.
    const length = Math.sqrt(cos * cos + sin * sin + 0.08 * total * total);
    this.height = cos / (length + Math.abs(sin));
    this.flank = -sin / length;
  }

  #scatter(column: number, row: number): void {
    for (let k = 0; k < 9; k++) {
      const i = column + k % 3 - 1, j = row + Math.floor(k / 3) - 1;
      const seed = hash(hash(this.#seed, j), i);
      this.#points[2 * k] = i + 0.5 + JITTER * (chance(seed, 0) - 0.5);
      this.#points[2 * k + 1] = j + 0.5 + JITTER * (chance(seed, 1) - 0.5);
    }
    this.#column = column;
    this.#row = row;
  }
}
