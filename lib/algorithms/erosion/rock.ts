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

/** The metres from the origin to the first point of a row, along the way that the beds fall. */
function alongDip({ region: { x, y }, grid, erosion: { downDip } }: Ground, j: number): number {
  const offset = sampleOffset(grid);
  return (x + offset) * grid.cell[0] * downDip[0] + (y + j + offset) * grid.cell[1] * downDip[1];
}

/** The same from one point of a row to the next. */
function dipPerColumn({ grid, erosion: { downDip } }: Ground): number {
  return grid.cell[0] * downDip[0];
}

/** How the belts of rock bend, and with them the ribs. */
export function bendsOf(ground: Ground): Float32Array {
  return ground.regional("belts", 8, 4, 0.4);
}

/**
 * Each point's hardness, from 0 to 1. Where `given` has none, hard and soft rock lie in patches and
 * in folded belts. High ground is hard, as it is in nature, so the input's summits stay.
 */
export function hardnessOf(
  ground: Ground,
  bends: Float32Array,
  given?: Float32Array,
): Float32Array {
  const hardness = ground.regional("hardness", 3, 5, 0.55);
  for (let j = 0; j < ground.region.height; j++) addBelts(ground, j, hardness, bends);
  given?.forEach((own, k) => {
    if (own >= 0) hardness[k] = own;
  });
  return hardness;
}

/** Turns a row of noise into hardness. */
function addBelts(ground: Ground, j: number, hardness: Float32Array, bends: Float32Array): void {
  const { input, region: { width }, erosion: { seed, spacing, mean, relief } } = ground;
  const start = alongDip(ground, j) / (BELT * spacing), perRelief = 1 / relief;
  const perColumn = dipPerColumn(ground) / (BELT * spacing);
  let known = NaN, here = 0, next = 0;
  for (let i = 0, k = j * width; i < width; i++, k++) {
    const place = start + i * perColumn + 2 * bends[k], belt = Math.floor(place);
    if (belt !== known) {
      known = belt, here = chance(seed, belt | 0), next = chance(seed, belt + 1 | 0);
    }
    const own = here + (next - here) * Math.min(1, 4 * (place - belt));
    const high = (input[k] - mean) * perRelief;
    const sum = 5 * (hardness[k] + 1.6 * own - 0.45 + 0.2 * high + Math.max(0, high - 0.8));
    hardness[k] = 0.5 + 0.4 * sum / Math.sqrt(1 + sum * sum);
  }
}

/**
 * Adds the grain of steeply tilted rock to some bumps: ribs of a few steps that run along the strike,
 * and come and go.
 */
export function addRibs(ground: Ground, bends: Float32Array, bumps: Float32Array): void {
  const { step, region: { height }, erosion: { seed, strata } } = ground;
  // Ribs would cut across beds that show plainly.
  const most = unit(2 * (1 - strata));
  if (most === 0) return;
  const ribs = {
    seed: hash(seed, Math.round(Math.log2(step) + 0.2)),
    most,
    bends,
    shown: ground.regional("ribs", 5, 2, 0.5),
    wobble: ground.local("ribs", 24, 2, 0.5),
  };
  for (let j = 0; j < height; j++) addRibsToRow(ground, j, ribs, bumps);
  ground.free(ribs.shown, ribs.wobble);
}

type Ribs = Record<"seed" | "most", number> & Record<"bends" | "shown" | "wobble", Float32Array>;

function addRibsToRow(ground: Ground, j: number, ribs: Ribs, bumps: Float32Array): void {
  const { heights, rock, step, region: { width }, erosion: { spacing } } = ground;
  const { most, bends, shown, wobble } = ribs, seed = ribs.seed | 0, apart = 2.2 * step;
  const start = alongDip(ground, j) / apart, perColumn = dipPerColumn(ground) / apart;
  const bent = 1.2 * spacing / apart;
  for (let i = 0, k = j * width; i < width; i++, k++) {
    const plain = Math.min(1, 0.35 + 1.3 * shown[k]);
    if (plain <= 0) continue;
    const place = start + i * perColumn + bent * bends[k] + wobble[k], rib = Math.floor(place);
    const here = chance(seed, rib | 0), next = chance(seed, (rib | 0) + 1 | 0), t = place - rib;
    const share = most * plain * (1 - 0.6 * +(rock[k] < heights[k]));
    bumps[k] += share * (RIB * (here + (next - here) * t * t * (3 - 2 * t) - 0.5) - 0.4 * bumps[k]);
  }
}

/** Tilted and folded beds of hard and soft rock. */
export class Beds {
  readonly #ground: Ground;
  /** Noise that folds the beds, and noise for where they show. */
  readonly #folds: Float32Array;
  readonly #outcrops: Float32Array;
  /** For each bed, where in it the cliff stands and how strong that is, from 0 to 1. */
  readonly #cliffs = new Float64Array(BEDS);
  readonly #strengths = new Float64Array(BEDS);

  constructor(ground: Ground) {
    const { seed, strata } = ground.erosion;
    this.#ground = ground;
    this.#outcrops = ground.regional("outcrops", 2, 3, 0.6);
    this.#folds = ground.regional("folds", 4, 7, 0.52);
    // Near a `strata` of 1, no bed is too weak to show.
    const even = 3 * Math.max(0, strata - 0.85);
    for (let n = 0; n < BEDS; n++) {
      this.#cliffs[n] = 0.25 + 0.5 * chance(hash(seed, n), 0);
      this.#strengths[n] = unit(1.6 * chance(hash(seed, n), 1) - 0.9 + strata + even);
    }
  }

  /**
   * Wears soft beds back and leaves hard ones standing, which makes a cliff at each hard bed and a
   * bench above it. Level ground has no face to wear.
   */
  wearBack(share: number): void {
    const ground = this.#ground, slopes = ground.slopes();
    for (let j = 1; j < ground.region.height - 1; j++) this.#wearRow(j, slopes, share);
    ground.free(slopes);
  }

  #wearRow(j: number, slopes: Float32Array, share: number): void {
    const ground = this.#ground, { heights, rock, floors, kind, step, region: { width } } = ground;
    const { bedding, dip, slope, strata } = ground.erosion, perBed = 1 / bedding;
    const folds = this.#folds, outcrops = this.#outcrops;
    const cliffs = this.#cliffs, strengths = this.#strengths;
    // Faint beds are much folded, and crop out only here and there.
    const fold = 2 * (1.15 - strata), patchy = 3 * strata * (1 - strata);
    const beds = alongDip(ground, j) * dip * perBed, start = beds - BEDS * Math.floor(beds / BEDS);
    const perColumn = dipPerColumn(ground) * dip * perBed;
    for (let i = 1, k = j * width + 1; i < width - 1; i++, k++) {
      const height = heights[k], shown = Math.min(1, 1.3 * strata + patchy * outcrops[k]);
      if (shown <= 0 || kind[k] & 1 || rock[k] < height) continue;
      const place = height * perBed + start + i * perColumn + fold * folds[k];
      const whole = Math.floor(place), t = place - whole, bed = whole & BEDS - 1;
      if (strengths[bed] === 0) continue;
      // A cliff is at least a step wide, and a bed that is thinner than that cannot show.
      const own = slopes[k], rise = own * step * perBed, cliff = cliffs[bed];
      const half = Math.min(0.2, Math.max(0.05, 0.6 * rise));
      const below = cliff - half, above = 1 - cliff - half;
      const saw = t < below ? -t / below : t > 1 - above ? (1 - t) / above : (t - cliff) / half;
      const strength = strengths[bed] * shown * Math.max(0, 1 - rise);
      const face = own / (own + 0.3 * slope);
      const moved = share * strength * face * saw * Math.min(below, above) * bedding;
      // A face retreats by a few steps at most, so a tall cliff is the work of several levels.
      const most = RETREAT * step * (own + 0.1 * slope);
      const worn = height + moved * most / Math.sqrt(most * most + moved * moved);
      heights[k] = Math.max(worn, floors[k]);
    }
  }
}
