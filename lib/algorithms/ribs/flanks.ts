// Gives a slope spurs and gullies by moving its contours in and out.

import { hash } from "../../core/hash.ts";
import { PointNoise } from "../noise.ts";
import { BATCH, Points } from "./points.ts";
import { Ribs, WAVELENGTH } from "./ribs.ts";

/** What a slope's spurs and gullies are like. */
export interface Texture {
  /** The wavelength of its spurs, in widths of the slope. */
  spurs: number;
  /** How strongly they move the contours. */
  gullies: number;
  /** Each octave's strength as a share of the one before. */
  detail: number;
  /** 0 leaves spurs knife edges, and 1 rounds them. */
  blunt: number;
  /** How far the top may spread down the slope, as a share of it. At 0 the top stays in place. */
  rim: number;
  /** How far the foot may retreat between spurs, as a share of the slope. */
  foot: number;
}

/** Noise that makes a slope broad in one place and narrow in the next. Its length is in widths. */
const BREADTH = { wavelength: 2.2, strength: 0.9 };

/** Finer gullies branch off at a smaller angle than on open ground, or a slope would look folded. */
const SPLAY = 0.7;

/** Octaves of noise that make spurs crooked and knobbly. Their lengths are in spurs. */
const KNOLLS = {
  wavelength: 0.42,
  octaves: 4,
  finer: 2.13,
  lower: 0.55,
  height: 0.32,
  wiggle: 0.009,
};

export class Flanks {
  readonly #finest: number;
  readonly #ribs: Ribs;
  readonly #breadth: PointNoise;
  readonly #knolls: PointNoise[];
  readonly #bumps = new Float64Array(BATCH);
  /** The places in widths of the slope, and its breadth there. */
  readonly #scaled = { x: new Float64Array(BATCH), y: new Float64Array(BATCH) };
  readonly #breadths = new Float64Array(BATCH);
  readonly #points = new Points();
  /** The place that each of `#points` stands for. */
  readonly #places = new Int32Array(BATCH);

  /** Detail that is finer than two of the map's own cells is left out. */
  constructor(seed: number, cell: number) {
    this.#finest = 2 * cell;
    this.#ribs = new Ribs(seed);
    this.#breadth = new PointNoise(hash(seed, 40), BREADTH.wavelength);
    this.#knolls = Array.from(
      { length: KNOLLS.octaves },
      (_, k) =>
        new PointNoise(hash(seed, 50 + k), WAVELENGTH * KNOLLS.wavelength / KNOLLS.finer ** k),
    );
  }

  /**
   * Changes `share`, which is each place's way up a slope of some `width`, from 0 to 1. `away`
   * points along the fall line, and is shorter than 1 where that is uncertain.
   */
  roughen(
    { x, y, share }: Record<"x" | "y" | "share", Float64Array>,
    { awayX, awayY }: Record<"awayX" | "awayY", Float64Array>,
    count: number,
    width: number,
    { spurs, gullies, detail, blunt, rim, foot }: Texture,
    strength: number,
  ): void {
    const points = this.#points, places = this.#places, scale = WAVELENGTH / spurs;
    const scaled = this.#scaled, breadths = this.#breadths.fill(0, 0, count);
    let used = 0;
    for (let i = 0; i < count; i++) {
      if (share[i] === 0 || share[i] === 1) continue;
      const sure = Math.sqrt(awayX[i] * awayX[i] + awayY[i] * awayY[i]) + 1e-30;
      scaled.x[used] = x[i] / width, scaled.y[used] = y[i] / width;
      points.x[used] = scaled.x[used] * scale, points.y[used] = scaled.y[used] * scale;
      points.acrossX[used] = -awayY[i] / sure, points.acrossY[used] = awayX[i] / sure;
      // Where the fall line turns quickly, as in a corner, ribs would crowd into streaks.
      const steady = Math.max(0, 3 * sure - 2);
      points.room[used] = 1.7 * (1.04 + rim - share[i]) * steady * steady * scale;
      points.rib[used] = 0.3, points.lower[used] = detail, points.blunt[used] = blunt;
      places[used++] = i;
    }
    points.count = used;
    const finest = this.#finest / width * scale, bumps = this.#wiggle(detail, finest);
    this.#ribs.visit(points, SPLAY, finest);
    this.#breadth.addTo(breadths, BREADTH.strength, scaled, used);
    for (let k = 0; k < used; k++) {
      const i = places[k];
      const push = strength * (gullies * (this.#ribs.sum[k] + bumps[k] - 0.1) + breadths[k]);
      const lost = strength * foot * (0.5 - push / Math.sqrt(0.3 + 4 * push * push));
      const v = Math.max(0, (share[i] - lost) / (1 - lost));
      // A Möbius map keeps the foot, the top, and the order of the contours between them.
      const odds = push + Math.sqrt(1 + push * push), moved = v * odds / (1 - v + v * odds);
      share[i] = Math.min(1, moved * (1 + strength * rim * odds));
    }
  }

  /** Gives the knolls' heights, and pushes the points along their contours. */
  #wiggle(detail: number, finest: number): Float64Array {
    const { count, x, y } = this.#points, bumps = this.#bumps.fill(0, 0, count);
    let height = 2 * detail * KNOLLS.height,
      push = KNOLLS.wiggle * WAVELENGTH * WAVELENGTH * KNOLLS.wavelength;
    let wavelength = WAVELENGTH * KNOLLS.wavelength;
    for (const noise of this.#knolls) {
      if (wavelength < finest) break;
      for (let i = 0; i < count; i++) {
        bumps[i] += height * noise.at(x[i], y[i]);
        x[i] += push * noise.slopeY, y[i] -= push * noise.slopeX;
      }
      wavelength /= KNOLLS.finer;
      height *= KNOLLS.lower, push *= KNOLLS.lower / KNOLLS.finer;
    }
    return bumps;
  }
}
