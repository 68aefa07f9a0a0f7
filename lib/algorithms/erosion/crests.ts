// Keeps drawn ridges and peaks high while their flanks erode.

import { ease } from "../ease.ts";
import { blur } from "./blur.ts";
import type { Ground } from "./ground.ts";
import { unit } from "./settings.ts";

/** A stretch of a crest in metres, and the width of the flank to each side of it. */
export type Crest = readonly [x: number, y: number, toX: number, toY: number, flank: number];

/** The share of a flank, from its foot, over which the uplift grows to the full. */
const RAMP = 0.6;

/** The share of a flank, from its top, over which the ground goes back toward the input. */
const TOP = 0.5;

/** The most points that this takes, so that finer levels cut their gullies ever nearer the crest. */
const TOP_POINTS = 8;

/**
 * Lifts the ground around crests by the mean of what this level has cut there since `start`. That
 * leaves the valleys their shape. The crest itself goes back to the input, and nothing above it.
 */
export function upliftCrests(ground: Ground, start: Float32Array): void {
  const shares = sharesOf(ground);
  if (!shares) return;
  const { heights, rock, input } = ground;
  const cut = ground.lostSince(start);
  blur(cut, ground);
  for (let k = 0; k < heights.length; k++) {
    const lost = input[k] - heights[k];
    const mean = Math.min(lost, ease(shares.flank[k]) * Math.max(0, cut[k]));
    const lift = mean + ease(shares.top[k]) * (lost - mean);
    if (lift > 0 && ground.moves(k)) heights[k] += lift, rock[k] += lift;
  }
}

/** How far each point is up a flank and its top, from 0. Nothing if no crest reaches the patch. */
function sharesOf({ erosion: { crests = [] }, input, region, grid, step }: Ground) {
  const [cellX, cellY] = grid.cell, { width, height } = region;
  let shares: { flank: Float32Array; top: Float32Array } | undefined;
  for (const [x, y, toX, toY, flank] of crests) {
    const band = Math.min(TOP * flank, TOP_POINTS * step);
    const dx = toX - x, dy = toY - y, square = dx * dx + dy * dy || 1;
    const left = Math.max(0, Math.floor((Math.min(x, toX) - flank) / cellX) - region.x);
    const top = Math.max(0, Math.floor((Math.min(y, toY) - flank) / cellY) - region.y);
    const right = Math.min(width, (Math.max(x, toX) + flank) / cellX - region.x);
    const bottom = Math.min(height, (Math.max(y, toY) + flank) / cellY - region.y);
    for (let j = top; j < bottom; j++) {
      for (let i = left; i < right; i++) {
        const east = (region.x + i + 0.5) * cellX - x, south = (region.y + j + 0.5) * cellY - y;
        const t = unit((east * dx + south * dy) / square), u = east - t * dx, v = south - t * dy;
        const away = Math.sqrt(u * u + v * v), k = j * width + i;
        shares ??= { flank: new Float32Array(input.length), top: new Float32Array(input.length) };
        shares.flank[k] = Math.max(shares.flank[k], (1 - away / flank) / RAMP);
        shares.top[k] = Math.max(shares.top[k], 1 - away / band);
      }
    }
  }
  return shares;
}
