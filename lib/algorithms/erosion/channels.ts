// Cutting rivers' beds and floodplains into the ground.

import type { Ground } from "./ground.ts";
import type { Site } from "./rates.ts";
import { pointAt, type Station, widthOf } from "./rivers.ts";
import type { Erosion } from "./settings.ts";

/** The widest half of a bed and of a floodplain, in steps. A coarser level has cut wider ones. */
const WIDEST_BED = 3, WIDEST_PLAIN = 6;

/** The steps over which a low bank is spread, so that it shows no stairs, and a high one fades. */
const LOW_BANK = 1.2, HIGH_BANK = 2;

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
  const length = dx * dx + dy * dy, alongX = dx / (length || 1), alongY = dy / (length || 1);
  const level = above + from.bed, fall = to.bed - from.bed, perWall = 1 / wall, perBank = 1 / bank;
  // Where a bank is high enough to reach further than a low one, the floor is narrow.
  const high = LOW_BANK * bank * perWall;
  const reach = Math.max(half + LOW_BANK, half / (1 + high * high) + HIGH_BANK);
  const radius = reach + Math.sqrt(length) / 2, middleX = x + dx / 2, middleY = y + dy / 2;
  const top = Math.max(1, Math.ceil(Math.min(y, to.y) - reach) | 0);
  const bottom = Math.min(height - 2, Math.floor(Math.max(y, to.y) + reach) | 0);
  // Past the end of this reach, a floodplain is left to the next, which lies lower.
  const perEast = above > 0 && to.next && Math.abs(dx) > 0.01 ? 1 / dx : 0;
  for (let j = top; j <= bottom; j++) {
    const chord = Math.sqrt(Math.max(0, radius * radius - (j - middleY) * (j - middleY)));
    const across = Math.min(chord, reach + Math.abs(dx) / 2);
    const end = x + (length - (j - y) * dy) * perEast;
    const left = Math.max(1, Math.ceil(Math.max(middleX - across, perEast < 0 ? end : 0)) | 0);
    const right = Math.floor(Math.min(width - 2, middleX + across, perEast > 0 ? end : width)) | 0;
    for (let i = left, k = j * width + left; i <= right; i++, k++) {
      const t = Math.min(1, Math.max(0, (i - x) * alongX + (j - y) * alongY));
      const own = heights[k], tall = own - (level + t * fall);
      if (!(tall > 0)) continue;
      const east = i - x - t * dx, south = j - y - t * dy, square = east * east + south * south;
      // Most points lie beyond the bank, which shows with no root or division.
      const narrowed = 1 + tall * perWall * tall * perWall;
      const edge = half + narrowed * Math.min(HIGH_BANK, Math.max(LOW_BANK, tall * perBank));
      if (square * narrowed * narrowed >= edge * edge || kind[k] & 1) continue;
      const out = Math.max(0, Math.sqrt(square) - half / narrowed), faded = out * (1 / HIGH_BANK);
      const low = Math.min(out * bank, tall * Math.min(1, out * (1 / LOW_BANK)));
      const rise = Math.max(low, tall * faded * faded);
      heights[k] = Math.max(own + share * (rise - tall), floors[k]);
      // A floodplain is the river's own sediment, down to its bed.
      if (above > 0 && out === 0) rock[k] = Math.min(rock[k], heights[k] - above);
    }
  }
}
