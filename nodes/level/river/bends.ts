/*
 * The shape of meanders. A river's heading, not its offset, swings like a sine (a sine-generated
 * curve), which gives round loops with narrow necks. These are the first terms of that curve's
 * Fourier series, with noise in the length and size of each bend. Two shears then bend the whole
 * train, and a shear cannot make it cross itself. Lengths are in wavelengths / 2π.
 */

import { PointNoise } from "../../../lib/algorithms/noise.ts";
import { hash } from "../../../lib/core/hash.ts";

/** The largest swing of a bend, and how far the train of bends wanders and leans. */
const SWING = 4.7, WANDER = 3.2, LEAN = 0.7;

/** The farthest that a bend lies to the side of its line. */
export const FARTHEST = 1.2 * SWING + WANDER;

export class Bends {
  readonly #pace: PointNoise;
  readonly #size: PointNoise;
  readonly #lean: PointNoise;
  readonly #wander: PointNoise;
  readonly #kinks: PointNoise;
  #travelled = 0;
  #phase: number;

  constructor(seed: number) {
    [this.#pace, this.#size, this.#lean, this.#wander, this.#kinks] = [11, 9, 14, 24, 8]
      .map((wavelength, k) => new PointNoise(hash(seed, k), wavelength));
    this.#phase = hash(seed, 5) / 2 ** 29;
  }

  /**
   * Goes a `step` along the line, and tells how far ahead and aside the river lies. `size` and
   * `wander` are from 0 to 1, and `room` is how far aside it may go.
   */
  next(step: number, size: number, wander: number, room: number): [number, number] {
    const s = this.#travelled += step, quick = 0.92 + 0.42 * softSign(5 * this.#pace.at(s, 0));
    const phase = this.#phase += step * quick;
    const fits = softSign(1.15 * room / (0.8 * size * SWING + 0.6 * wander * WANDER));
    const swing = fits * size * SWING * (0.56 + 0.44 * softSign(5 * this.#size.at(s, 0)));
    const sin = sine(phase), cos = sine(phase + Math.PI / 2), full = swing * swing;
    let aside = swing * sin * (1 - 0.007 * full / (1 + 0.06 * full) * (3 - 4 * sin * sin));
    let ahead = -2 * sin * cos * 0.25 * full / (1 + 0.17 * full) / Math.max(quick, 0.85);
    // Loops lean, most of them upstream.
    ahead += fits * (LEAN * this.#lean.at(s + ahead, 0.7 * aside) * aside - 0.04 * aside * aside);
    const drift = 2.6 * this.#wander.at(s + ahead, 0) + 0.7 * this.#kinks.at(s + ahead, 0);
    aside += fits * wander * WANDER * softSign(drift);
    return [ahead, aside];
  }
}

function softSign(value: number): number {
  return value / Math.sqrt(1 + value * value);
}

/** The sine to three digits. `Math.sin` differs between runtimes, and this decides a river's cells. */
function sine(angle: number): number {
  const turns = angle / (2 * Math.PI), t = turns - Math.round(turns);
  const parabola = 8 * t * (1 - 2 * Math.abs(t));
  return parabola * (0.775 + 0.225 * Math.abs(parabola));
}
