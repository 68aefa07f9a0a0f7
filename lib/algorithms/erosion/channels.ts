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
  const { erosion, step, heights, rock, region: { width, height } } = ground, to = from.next!;
  const bank = 0.8 * erosion.steepest * step,
    radius = half + 2,
    share = Math.min(1, 2 * erosion.weathering);
  const dx = to.x - from.x, dy = to.y - from.y, square = dx * dx + dy * dy || 1;
  const left = Math.max(1, Math.ceil(Math.min(from.x, to.x) - radius));
  const right = Math.min(width - 2, Math.max(from.x, to.x) + radius);
  const bottom = Math.min(height - 2, Math.max(from.y, to.y) + radius);
  for (let j = Math.max(1, Math.ceil(Math.min(from.y, to.y) - radius)); j <= bottom; j++) {
    for (let i = left, k = j * width + left; i <= right; i++, k++) {
      const t = Math.min(1, Math.max(0, ((i - from.x) * dx + (j - from.y) * dy) / square));
      const tall = heights[k] - (above + from.bed + t * (to.bed - from.bed));
      if (!(tall > 0) || !ground.moves(k)) continue;
      const east = i - from.x - t * dx, south = j - from.y - t * dy;
      const out = Math.max(
        0,
        Math.sqrt(east * east + south * south) - half / (1 + tall * tall / (wall * wall)),
      );
      if (out >= 2) continue;
      // A low bank is spread over a step, so that it shows no stairs. A high one fades out.
      const rise = Math.max(
        Math.min(out * bank, tall * Math.min(1, out / 1.2)),
        tall * out * out / 4,
      );
      ground.set(k, heights[k] + share * (rise - tall));
      // A floodplain is the river's own sediment, down to its bed.
      if (out === 0 && above > 0) rock[k] = Math.min(rock[k], heights[k] - above);
    }
  }
}
