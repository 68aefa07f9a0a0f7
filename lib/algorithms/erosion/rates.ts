// How fast each process works at each point of a level. This is where one place comes to differ
// from the next. All figures were chosen by eye, beside real ground.

import type { Ground } from "./ground.ts";
import { addRibs } from "./rock.ts";
import { unit } from "./settings.ts";

/** The rates of one level, with a value for each point. They are 0 where it cannot move. */
export interface Rates {
  /** How often streams cut and soil creeps. */
  readonly rounds: number;
  /** For `Incision`, in one round. */
  readonly incision: Float32Array;
  readonly threshold: Float32Array;
  /** For `creep`: in one round, and once after a slide. */
  readonly creep: Float32Array;
  readonly rounding: Float32Array;
  /** For `slide`. */
  readonly limits: Float32Array;
  /** For `rebound`. */
  readonly rebound: Float32Array;
}

/** What decides the rates at each point. */
export interface Site {
  /** From 0 to 1. */
  readonly hardness: Float32Array;
  /** From −1 for deep soil, which is smooth, to 1 for bare ground, which is gullied. */
  readonly soil: Float32Array;
  /** Noise of about a valley's width. */
  readonly swell: Float32Array;
}

/** The share of its work that a level does: none if its step is twice the coarsest that counts. */
export function shareOf({ depth }: Ground): number {
  return unit(1 + depth);
}

/**
 * Adds bumps of a few steps, so that no stream runs straight and no two are evenly spaced. Gives
 * the rates for the work that follows, and frees `bends`.
 */
export function roughen(ground: Ground, site: Site, bends: Float32Array): Rates {
  const { depth, region: { height }, erosion: { style } } = ground;
  const slopes = ground.slopes(), bumps = ground.local("bumps", 5, 2, 0.6);
  const smoothness = ground.plane(), finer = Math.max(0, depth);
  addRibs(ground, bends, bumps);
  ground.free(bends);
  const rates = {
    rounds: Math.max(2, Math.ceil(style.creep), Math.round(8 / (1 + finer * finer / 9))),
    incision: ground.plane().fill(0),
    threshold: ground.plane().fill(0),
    creep: ground.plane().fill(0),
    rounding: ground.plane().fill(0),
    limits: ground.plane().fill(0),
    rebound: ground.plane().fill(0),
  };
  for (let j = 1; j < height - 1; j++) {
    rateGullies(ground, j, site, rates, smoothness);
    rateSlopes(ground, j, site, rates, bumps);
    addBumps(ground, j, site, bumps, slopes, smoothness);
  }
  ground.free(slopes, bumps, smoothness);
  return rates;
}

/** The share of a bump that lasts. The more sediment there is, the sooner it heals. */
function lastingOf(buried: number, sediment: number): number {
  return 1 + buried * (1 - 2 * sediment);
}

/**
 * Sets a row's rates of incision and creep, and its smoothness: from 0 where gullies are cut on this
 * level, to 1 where they are too fine for the ground.
 */
function rateGullies(
  ground: Ground,
  j: number,
  { hardness, soil }: Site,
  { rounds, incision, threshold, creep }: Rates,
  smoothness: Float32Array,
): void {
  const { heights, rock, kind, depth, region: { width } } = ground;
  const { amount, weathering, gullies, sediment, style } = ground.erosion;
  const cut = 1.8 * amount * shareOf(ground) * style.incision / rounds;
  // A style rounds its hills, and does not level them.
  const crept = 1.4 * weathering * (1 + (style.creep - 1) * unit(depth / 2 - 0.5)) / rounds;
  const beyond = depth - (style.branching + 7 * (gullies - 0.5) + 1);
  const spared = 1 - 2 * style.rills * gullies;
  for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
    if (kind[k] & 1) continue;
    const hard = hardness[k], bare = soil[k], soft = 1.27 - 0.54 * hard;
    const smooth = Math.min(1, Math.max(0, 0.5 + 0.4 * (beyond - 1.5 * bare + 2 * hard)));
    const lasting = lastingOf(+(rock[k] < heights[k]), sediment), deep = 1 - Math.min(0, bare);
    smoothness[k] = smooth;
    incision[k] = cut * soft * (1 - spared * smooth) * Math.min(1, lasting);
    threshold[k] = 0.85 + smooth * smooth;
    creep[k] = Math.min(0.9, crept * soft * deep * (0.6 + 2.4 * smooth * (1 - smooth)));
  }
}

/** Sets a row's other rates. */
function rateSlopes(
  ground: Ground,
  j: number,
  { hardness, soil, swell }: Site,
  { rounding, limits, rebound }: Rates,
  bumps: Float32Array,
): void {
  const { heights, kind, depth, region: { width } } = ground;
  const { weathering, style, top, relief } = ground.erosion, perRelief = 1 / relief;
  const rounded = weathering * 0.3 * Math.max(1, style.creep * unit(depth - 2));
  // Slopes are gentler over long distances, which leaves room for finer levels to add theirs.
  const headroom = 1 - 0.15 / (1 + Math.max(0, depth) / 2);
  for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
    if (kind[k] & 1) continue;
    const hard = hardness[k], firm = 0.8 + 0.2 * Math.min(1, 1.3 * hard);
    const limit = firm * Math.min(1, 0.8 + 0.3 * bumps[k] + 0.25 * swell[k]);
    const room = Math.min(1, Math.max(0, (top - heights[k]) * perRelief + 0.15));
    rounding[k] = Math.min(0.9, rounded * (1 - soil[k]));
    limits[k] = 1 - weathering * (1 - headroom * Math.max(0, limit));
    rebound[k] = (0.7 + 0.3 * hard) * room;
  }
}

function addBumps(
  ground: Ground,
  j: number,
  { hardness }: Site,
  bumps: Float32Array,
  slopes: Float32Array,
  smoothness: Float32Array,
): void {
  const { heights, rock, input, floors, kind, step, region: { width } } = ground;
  const { weathering, gullies, sediment, style, slope, steepest, top } = ground.erosion;
  const scale = weathering * shareOf(ground) * style.roughness * step, calm = 0.8 * (1 - gullies);
  const perSteepest = 1 / steepest, perRise = 1 / (slope * step), steep = 3 * slope;
  for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
    if (kind[k] & 1) continue;
    const height = heights[k], own = slopes[k], buried = +(rock[k] < height);
    const bare = (1 - buried) * own * steep / (steep + own);
    const onSlope = 1.8 * bare * Math.max(0.3, 1 - own * perSteepest) * (1 - calm * smoothness[k]);
    const size = scale * (0.75 + 0.5 * hardness[k]) *
      (onSlope + 0.3 * slope * lastingOf(buried, sediment));
    // A trench in the input is deepened, since a bump could dam it and turn its river aside.
    const across = input[k - 1 | 0] + input[k + 1 | 0];
    const under = Math.max(across, input[k - width | 0] + input[k + width | 0]) - 2 * input[k];
    const trench = under === under ? Math.min(1, Math.max(0, under * perRise - 0.6)) : 0;
    const bump = bumps[k] - trench * (bumps[k] + 3);
    // Near the top, bumps only go down.
    const rough = height + size * bump - Math.max(0, size - Math.max(0, top - height));
    const kept = heights[k] = Math.fround(Math.max(rough, floors[k]));
    rock[k] += kept - height;
  }
}

/** Adds the grain that measured ground has. Gives limits for the `slide` that must follow. */
export function addGrain(ground: Ground, site: Site): Float32Array {
  const grain = ground.local("grain", 8, 3, 0.8), slopes = ground.slopes();
  for (let j = 1; j < ground.region.height - 1; j++) addGrainToRow(ground, j, site, grain, slopes);
  ground.free(slopes);
  return grain;
}

/** Turns the row of `grain` into limits. */
function addGrainToRow(
  ground: Ground,
  j: number,
  { soil, swell }: Site,
  grain: Float32Array,
  slopes: Float32Array,
): void {
  const { heights, rock, floors, kind, step, region: { width } } = ground;
  const { weathering, style, slope, gullies, sediment } = ground.erosion;
  const size = weathering * style.roughness * step * Math.min(1, 2 * gullies);
  for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
    const height = heights[k], own = grain[k];
    grain[k] = 1 - 0.08 * weathering * (1 - own);
    if (kind[k] & 1) continue;
    const level = 0.07 * slope * lastingOf(+(rock[k] < height), sediment);
    const rise = size * own * (level + 0.18 * slopes[k]) *
      Math.max(0.1, 1 + 1.2 * soil[k] + swell[k]);
    heights[k] = Math.max(height + rise, floors[k]);
    rock[k] += rise;
  }
}
