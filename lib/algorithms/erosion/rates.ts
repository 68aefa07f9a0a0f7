// How fast each process works at each point of a level. This is where one place comes to differ
// from the next. All figures were chosen by eye, beside real ground.

import type { Ground } from "./ground.ts";
import { addRibs } from "./rock.ts";
import { unit } from "./settings.ts";

/** The rates of one level, with a value for each point. */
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

/** From 0 where gullies are cut on this level, to 1 where they are too fine for the ground. */
function smoothnessAt({ depth, erosion }: Ground, { hardness, soil }: Site, k: number): number {
  const finest = erosion.style.branching + 7 * (erosion.gullies - 0.5) + 1.5 * soil[k] + 1 -
    2 * hardness[k];
  return unit(0.5 + (depth - finest) / 2.5);
}

/**
 * Adds bumps of a few steps, so that no stream runs straight and no two are evenly spaced. Gives
 * the rates for the work that follows.
 */
export function roughen(ground: Ground, site: Site): Rates {
  const { heights, rock, step, depth, erosion } = ground, { hardness, soil, swell } = site;
  const { amount, weathering, gullies, style, slope, steepest, top, relief } = erosion;
  const slopes = ground.slopes(), bumps = ground.local("bumps", 5, 2, 0.6), share = shareOf(ground);
  addRibs(ground, bumps);
  const rounds = Math.max(
    2,
    Math.ceil(style.creep),
    Math.round(8 / (1 + Math.max(0, depth) ** 2 / 9)),
  );
  // Slopes are gentler over long distances, which leaves room for finer levels to add theirs.
  const headroom = 1 - 0.15 / (1 + Math.max(0, depth) / 2);
  const floats = () => new Float32Array(heights.length);
  const rates = {
    rounds,
    incision: floats(),
    threshold: floats(),
    creep: floats(),
    rounding: floats(),
    limits: floats(),
    rebound: floats(),
  };
  const cut = 1.8 * amount * share * style.incision / rounds;
  // A style rounds its hills, and does not level them.
  const creep = 1.4 * weathering * (1 + (style.creep - 1) * unit(depth / 2 - 0.5)) / rounds;
  for (let k = 0; k < heights.length; k++) {
    if (!ground.moves(k)) continue;
    const hard = hardness[k], smooth = smoothnessAt(ground, site, k), height = heights[k];
    const soft = 1.27 - 0.54 * hard, deep = 1 + Math.max(0, -soil[k]);
    // The more sediment there is, the sooner it heals.
    const buried = rock[k] < height, lasting = buried ? 2 - 2 * erosion.sediment : 1;
    rates.incision[k] = cut * soft * (1 - (1 - 2 * style.rills * gullies) * smooth) *
      Math.min(1, lasting);
    rates.threshold[k] = 0.85 + smooth * smooth;
    rates.creep[k] = Math.min(0.9, creep * soft * deep * (0.6 + 2.4 * smooth * (1 - smooth)));
    rates.rounding[k] = Math.min(
      0.9,
      weathering * 0.3 * (1 - soil[k]) * Math.max(1, style.creep * unit(depth - 2)),
    );
    const limit = (0.8 + 0.2 * unit(1.3 * hard)) * unit(0.8 + 0.3 * bumps[k] + 0.25 * swell[k]);
    rates.limits[k] = 1 - weathering * (1 - headroom * limit);
    rates.rebound[k] = (0.7 + 0.3 * hard) * unit((top - height) / relief + 0.15);

    const bare = buried ? 0 : slopes[k] / (1 + slopes[k] / (3 * slope));
    const onSlope = 1.8 * bare * Math.max(0.3, 1 - slopes[k] / steepest) *
      (1 - 0.8 * (1 - gullies) * smooth);
    const size = weathering * share * style.roughness * (0.75 + hard / 2) *
      (onSlope + 0.3 * slope * lasting) * step;
    // A trench in the input is deepened, since a bump could dam it and turn its river aside.
    const trench = unit(2 * trenchAt(ground, k) / (slope * step) - 0.6);
    const bump = bumps[k] - trench * (bumps[k] + 3);
    // Near the top, bumps only go down.
    ground.set(k, height + size * bump - Math.max(0, size - Math.max(0, top - height)));
    rock[k] += heights[k] - height;
  }
  return rates;
}

/** How far the input lies under the mean of its two neighbours, along the row or the column. */
function trenchAt({ input, region: { width } }: Ground, k: number): number {
  const sides = Math.max(input[k - 1] + input[k + 1], input[k - width] + input[k + width]);
  return sides / 2 - input[k] || 0;
}

/** Adds the grain that measured ground has. Gives limits for the `slide` that must follow. */
export function addGrain(ground: Ground, { soil, swell }: Site): Float32Array {
  const { heights, rock, step, erosion: { weathering, style, slope, gullies, sediment } } = ground;
  const grain = ground.local("grain", 8, 3, 0.8), slopes = ground.slopes();
  const size = weathering * style.roughness * step * Math.min(1, 2 * gullies);
  for (let k = 0; k < heights.length; k++) {
    const rise = size * grain[k] *
      ((rock[k] < heights[k] ? 0.14 * (1 - sediment) : 0.07) * slope + 0.18 * slopes[k]) *
      Math.max(0.1, 1 + 1.2 * soil[k] + swell[k]);
    grain[k] = 1 - 0.08 * weathering * (1 - grain[k]);
    if (!ground.moves(k)) continue;
    ground.set(k, heights[k] + rise);
    rock[k] += rise;
  }
  return grain;
}
