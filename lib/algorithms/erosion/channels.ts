// Cutting rivers' beds and floodplains into the ground.

import type { Ground } from "./ground.ts";
import type { Site } from "./rates.ts";
import { pointAt, type Station, widthOf } from "./rivers.ts";
import type { Erosion } from "./settings.ts";

/** The widest half of a bed and of a floodplain, in steps. A coarser level has cut wider ones. */
const WIDEST_BED = 3, WIDEST_PLAIN = 6;

/** A river that drains fewer points than this has no more of a bed than any stream. */
const CHANNEL_POINTS = 400;

/** A level floor along a reach. */
interface Floor {
  /** Half its width, in steps. */
  readonly half: number;
  /** Its height over the river's bed. */
  readonly above: number;
  /** Beside a wall of this height it is only half as wide, so a river in mountains has a gorge. */
  readonly wall: number;
}

/** How far a river's floodplain lies above its bed. */
export function bankOf(area: number, erosion: Erosion): number {
  return 0.7 * erosion.amount * erosion.slope * widthOf(area, erosion);
}

/** Cuts each river's floodplain, which is wider in soft rock, and its bed. */
export function cutChannels(ground: Ground, stations: readonly Station[], site: Site): void {
  const { erosion, step } = ground;
  for (const one of stations) {
    const k = pointAt(ground, one.x, one.y);
    if (!one.next || k < 0 || one.area < CHANNEL_POINTS * step * step) continue;
    const room = (1.2 - site.hardness[k]) * Math.max(0, 1 + 1.5 * site.swell[k]);
    const half = Math.min(WIDEST_PLAIN, 7 * erosion.sediment * one.width * room);
    if (half > 0.5) {
      const wall = erosion.slope * step * half;
      cutReach(ground, one, { half, above: bankOf(one.area, erosion), wall });
    }
    if (one.width > 0.1) {
      cutReach(ground, one, {
        half: Math.min(WIDEST_BED, one.width / 2),
        above: 0,
        wall: Infinity,
      });
    }
  }
}

/** Cuts a floor between steep banks, from a station to the next. */
function cutReach(ground: Ground, from: Station, { half, above, wall }: Floor): void {
  const { erosion, step, heights, rock, floors, kind, region: { width, height } } = ground;
  const { x, y } = from, to = from.next!, dx = to.x - x, dy = to.y - y;
  const bank = 0.8 * erosion.steepest * step, share = Math.min(1, 2 * erosion.weathering);
  const radius = half + 2, perSquare = 1 / (dx * dx + dy * dy || 1), perWall = 1 / wall;
  const level = above + from.bed, fall = to.bed - from.bed;
  const left = Math.max(1, Math.ceil(Math.min(x, to.x) - radius) | 0);
  const right = Math.min(width - 2, Math.floor(Math.max(x, to.x) + radius) | 0);
  const top = Math.max(1, Math.ceil(Math.min(y, to.y) - radius) | 0);
  const bottom = Math.min(height - 2, Math.floor(Math.max(y, to.y) + radius) | 0);
  for (let j = top; j <= bottom; j++) {
    for (let i = left, k = j * width + left; i <= right; i++, k++) {
      if (kind[k] & 1) continue;
      const t = Math.min(1, Math.max(0, ((i - x) * dx + (j - y) * dy) * perSquare));
      const east = i - x - t * dx, south = j - y - t * dy, square = east * east + south * south;
      const own = heights[k], tall = Math.max(0, own - (level + t * fall)), walls = tall * perWall;
      // Two steps out, or under the floor, nothing is cut. That is quicker to work out than to skip.
      const out = Math.min(2, Math.max(0, Math.sqrt(square) - half / (1 + walls * walls)));
      // A low bank is spread over a step, so that it shows no stairs. A high one fades out.
      const low = Math.min(out * bank, tall * Math.min(1, out * (1 / 1.2)));
      const rise = Math.max(low, 0.25 * tall * out * out);
      heights[k] = Math.max(own + share * (rise - tall), floors[k]);
      // A floodplain is the river's own sediment, down to its bed.
      if (above > 0 && out === 0 && tall > 0) rock[k] = Math.min(rock[k], heights[k] - above);
    }
  }
}
