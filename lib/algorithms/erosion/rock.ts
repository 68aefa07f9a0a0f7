// The rock under a patch: how hard it is, and its beds.

import { sampleOffset } from "../../core/grid.ts";
import { chance, hash } from "../../core/hash.ts";
import type { Ground } from "./ground.ts";
import { unit } from "./settings.ts";

/** The beds repeat after this many, which keeps their numbers small far from the origin. */
const BEDS = 256;

/** The width of a belt of one rock, in spacings of the valleys. */
const BELT = 1.5;

/** The height of ribs, beside bumps of about 1. */
const RIB = 2.4;

/** The most steps by which one level wears a face back. */
const RETREAT = 2;

/** Calls `visit` with each point, and its metres along the way that the beds fall. */
function eachAlongDip(ground: Ground, visit: (k: number, metres: number) => void): void {
  const { region: { x, y, width, height }, grid, erosion: { downDip } } = ground;
  const offset = sampleOffset(grid), perColumn = grid.cell[0] * downDip[0];
  for (let j = 0, k = 0; j < height; j++) {
    const south = (y + j + offset) * grid.cell[1] * downDip[1];
    for (let i = 0; i < width; i++) visit(k++, (x + i + offset) * perColumn + south);
  }
}

/**
 * Each point's hardness, from 0 to 1. Where `given` has none, hard and soft rock lie in patches and
 * in folded belts. High ground is hard, as it is in nature, so the input's summits stay.
 */
export function hardnessOf(ground: Ground, given?: Float32Array): Float32Array {
  const { input, erosion: { seed, spacing, mean, relief } } = ground;
  const hardness = ground.regional("hardness", 3, 5, 0.55),
    bends = ground.regional("belts", 8, 4, 0.4);
  eachAlongDip(ground, (k, metres) => {
    const place = metres / (BELT * spacing) + 2 * bends[k], belt = Math.floor(place);
    const here = chance(seed, belt | 0), next = chance(seed, belt + 1 | 0);
    const own = here + (next - here) * Math.min(1, 4 * (place - belt)),
      high = (input[k] - mean) / relief;
    const sum = 5 * (hardness[k] + 1.6 * own - 0.45 + 0.2 * high + Math.max(0, high - 0.8));
    hardness[k] = given && given[k] >= 0 ? given[k] : 0.5 + 0.4 * sum / Math.sqrt(1 + sum * sum);
  });
  return hardness;
}

/**
 * Adds the grain of steeply tilted rock to some bumps: ribs of a few steps that run along the strike,
 * and come and go.
 */
export function addRibs(ground: Ground, bumps: Float32Array): void {
  const { heights, rock, step, erosion: { seed, spacing, strata } } = ground,
    own = hash(seed, Math.round(Math.log2(step) + 0.2));
  const bends = ground.regional("belts", 8, 4, 0.4), shown = ground.regional("ribs", 5, 2, 0.5);
  const wobble = ground.local("ribs", 24, 2, 0.5), apart = 2.2 * step;
  // Ribs would cut across beds that show plainly.
  const most = unit(2 * (1 - strata));
  eachAlongDip(ground, (k, metres) => {
    const place = (metres + 1.2 * spacing * bends[k]) / apart + wobble[k], rib = Math.floor(place);
    const here = chance(own, rib | 0), next = chance(own, rib + 1 | 0), t = place - rib;
    const share = most * unit(0.35 + 1.3 * shown[k]) * (rock[k] < heights[k] ? 0.4 : 1);
    bumps[k] += share * (RIB * (here + (next - here) * t * t * (3 - 2 * t) - 0.5) - 0.4 * bumps[k]);
  });
}

/** Tilted and folded beds of hard and soft rock. */
export class Beds {
  readonly #ground: Ground;
  /** A point's place among the beds, less its height, in beds. */
  readonly #offsets: Float32Array;
  /** How plainly the beds show, from 0 to 1. */
  readonly #shown: Float32Array;

  /** Faint beds are much folded, and crop out only here and there. */
  constructor(ground: Ground) {
    const { strata, bedding, dip } = ground.erosion, fold = 2 * (1.15 - strata);
    this.#ground = ground;
    const shown = this.#shown = ground.regional("outcrops", 2, 3, 0.6);
    const offsets = this.#offsets = ground.regional("folds", 4, 7, 0.52);
    eachAlongDip(ground, (k, metres) => {
      const beds = metres * dip / bedding;
      offsets[k] = beds - BEDS * Math.floor(beds / BEDS) + fold * offsets[k];
      shown[k] = unit(strata * (1.3 + 3 * (1 - strata) * shown[k]));
    });
  }

  /**
   * Wears soft beds back and leaves hard ones standing, which makes a cliff at each hard bed and a
   * bench above it. Level ground has no face to wear.
   */
  wearBack(share: number): void {
    const ground = this.#ground,
      { heights, rock, step, erosion: { seed, bedding, slope, strata } } = ground;
    const slopes = ground.slopes(), offsets = this.#offsets, shown = this.#shown;
    // Near a `strata` of 1, no bed is too weak to show.
    const even = 3 * Math.max(0, strata - 0.85);
    for (let k = 0; k < heights.length; k++) {
      if (shown[k] === 0 || !ground.moves(k) || rock[k] < heights[k]) continue;
      const place = heights[k] / bedding + offsets[k], whole = Math.floor(place), t = place - whole;
      const bed = hash(seed, whole & BEDS - 1), cliff = 0.25 + 0.5 * chance(bed, 0);
      // A cliff is at least a step wide, and a bed that is thinner than that cannot show.
      const rise = slopes[k] * step / bedding, half = Math.min(0.2, Math.max(0.05, 0.6 * rise));
      const below = cliff - half, above = 1 - cliff - half;
      const saw = t < below ? -t / below : t > 1 - above ? (1 - t) / above : (t - cliff) / half;
      const strength = unit(1.6 * chance(bed, 1) - 0.9 + strata + even) * shown[k] * unit(1 - rise);
      const face = slopes[k] / (slopes[k] + 0.3 * slope);
      const moved = share * strength * face * saw * Math.min(below, above) * bedding;
      // A face retreats by a few steps at most, so a tall cliff is the work of several levels.
      const most = RETREAT * step * (slopes[k] + 0.1 * slope);
      ground.set(k, heights[k] + moved * most / Math.sqrt(most * most + moved * moved));
    }
  }
}
