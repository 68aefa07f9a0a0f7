// Whether a still has a sun or moon, and where it stands against the skyline.

import { clamp } from "../../../lib/core/clamp.ts";
import { chance, hash } from "../../../lib/core/hash.ts";
import { within } from "../../../lib/render/pick.ts";
import type { Sun } from "../../../lib/render/art/scene.ts";
import { isNight, skylineOf } from "../../../lib/render/art/sky.ts";
import { type Stage, yAt } from "../../../lib/render/art/stage.ts";

/** A sky that is less than this share of the page has no room for a sun or for clouds. */
export const LEAST_SKY = 0.23;

/** How often a day with room for a sun has none. */
const SUNLESS = 0.23;

/** The mean y of the skyline, away from the page's sides. */
export function openSky(stage: Stage): number {
  const skyline = skylineOf(stage), edge = Math.floor(0.18 * skyline.length);
  const middle = skyline.subarray(edge, skyline.length - edge);
  return middle.reduce((sum, y) => sum + y, 0) / middle.length;
}

/**
 * The sun sets evenly in a dip of the skyline, or stands well clear: anything between these looks
 * perched or wedged. With no disc, the light comes from behind the lowest dip.
 */
export function sunFor(stage: Stage): Sun {
  const { size: [width, height], settings, unit } = stage;
  const draw = (which: number) => chance(hash(stage.seed, -1), which);
  const line = skylineOf(stage), skyline = (x: number) => yAt(line, x, stage);
  const places = Array.from({ length: 129 }, (_, k) => width * within([0.18, 0.82], k / 128));
  const best = (score: (x: number) => number) =>
    places.reduce((best, x) => score(x) > score(best) ? x : best);
  /** The lowest that a disc can stand without touching the skyline. */
  const restingAt = (x: number, radius: number) =>
    Math.min(...Array.from({ length: 17 }, (_, k) => {
      const across = k / 8 - 1;
      return skyline(x + across * radius) - radius * Math.sqrt(1 - across * across);
    }));

  const open = openSky(stage);
  const way = draw(0);
  const sized = (low: number, high: number) =>
    settings.sun === undefined
      ? Math.min(clamp(open, 360 * unit, 600 * unit), 0.42 * width) * within([low, high], draw(2))
      : settings.sun * height;
  const third = width * (draw(3) < 0.5 ? 0.3 : 0.7);

  const summit = best((x) => -skyline(x));
  const standsFree = skyline(summit) > 0.1 * height &&
    [-0.15, 0.15].every((aside) =>
      skyline(summit + aside * width) > skyline(summit) + 0.08 * height
    );
  const at = (x: number, y: number, radius: number): Sun => ({
    x,
    y,
    radius,
    side: x < (standsFree ? summit : width / 2) ? -1 : 1,
  });
  const empty = settings.sun === undefined &&
    (open < LEAST_SKY * height || draw(1) < SUNLESS && !isNight(stage.palette));
  if (empty) {
    const x = best(skyline);
    return at(x, skyline(x), 0);
  }
  const fits = (x: number, y: number, radius: number) =>
    y - radius > 0.05 * height && Math.min(x, width - x) - radius > 0.04 * width;

  if (way < 0.85) {
    // A great disc would dwarf low land.
    const radius = sized(0.2, 0.55 * clamp(1.7 * (1 - skyline(summit) / height) - 0.25));
    const rimsAt = (x: number) => [-0.9, 0.9].map((side) => skyline(x + side * radius));
    const levelAt = (x: number) => Math.min(...rimsAt(x)) - 0.22 * radius;
    const cradles = (x: number) => {
      const [left, right] = rimsAt(x), y = levelAt(x);
      return Math.abs(left - right) < 0.3 * radius &&
        skyline(x) > (left + right) / 2 + 0.04 * radius && fits(x, y, radius) &&
        [-0.6, -0.3, 0, 0.3, 0.6].every((across) => {
          const below = (skyline(x + across * radius) - y) / radius;
          return below > 0.15 && below < 0.65;
        }) && [-1.4, 1.4].every((side) => skyline(x + side * radius) > y - 0.4 * radius);
    };
    const x = best((x) => cradles(x) ? skyline(x) - 0.1 * Math.abs(x - third) : -Infinity);
    if (cradles(x) && skyline(x) > open) return at(x, levelAt(x), radius);
  }
  // It shrinks until there is room around it, unless its size was given.
  for (let radius = sized(0.13, 0.26);; radius *= 0.9) {
    const x = best((x) => restingAt(x, 1.5 * radius) - 0.25 * Math.abs(x - third));
    const highest = radius + 0.06 * height, lowest = restingAt(x, 1.4 * radius);
    if (lowest >= highest || settings.sun !== undefined || radius <= 40 * unit) {
      const y = highest + 0.55 * Math.max(lowest - highest, 0);
      return at(x, y, radius);
    }
  }
}
