// What `draw` picks for a still: where the layers stand on the page, and what is in the sky.

import { chance, hash } from "../../../lib/core/hash.ts";
import { oklabOf } from "../../../lib/render/palette/colour.ts";
import { colourAt } from "../../../lib/render/palette/ramp.ts";
import { within } from "../../../lib/render/pick.ts";
import { COMPOSITIONS } from "../../../lib/render/art/compositions.ts";
import { extremesOf } from "../../../lib/render/art/layers.ts";
import type { ArtStyle } from "../../../lib/render/art/options.ts";
import type { RidgeRecipe } from "../../../lib/render/art/ridge_line.ts";
import type { LayerScene, Layout, Sun } from "../../../lib/render/art/scene.ts";
import { isNight } from "../../../lib/render/art/sky.ts";
import { baseOf, clamp, type Stage, stageOf, yAt } from "../../../lib/render/art/stage.ts";

/** Ground that `ridges` did not make is framed alike for every seed, and evenly spaced. */
const GROUND = { horizon: [0.58, 0.58], summit: [0.26, 0.26], bunching: [0.2, 0.2] } as const;

/** Many layers would cut these styles' marks to slivers, so they are joined unless they were asked for. */
const BANDS: Partial<Record<ArtStyle, number>> = { fill: 8, bars: 6, flow: 10, cells: 5 };

/** How often a style has a lake. Only crags get one, as it would slice smooth hills off. */
const LAKES: Partial<Record<ArtStyle, number>> = { fill: 0.6, trace: 0.5, flow: 0.25 };

/**
 * A still's scene, with all that its settings leave open picked to suit its skyline. Only a
 * composition of `ridges` gets trees or a lake, and not if `shapes` are to lie on its ground.
 */
export function framed(
  scene: LayerScene,
  recipe?: RidgeRecipe,
  given: { layers?: boolean; shapes?: boolean } = {},
): LayerScene {
  const { style, horizon, relief, sun } = scene.settings;
  const draw = (which: number) => chance(hash(scene.seed, -7), which);
  const invented = !!recipe?.arrangement && !given.shapes && !scene.pen;
  const lake = invented && recipe.arrangement?.character === "alpine" &&
    (horizon ?? relief) === undefined && draw(0) < (LAKES[style] ?? 0);
  const laid = {
    ...scene,
    layout: layoutOf(scene, recipe, lake ? within([0.7, 0.78], draw(1)) : undefined),
  };
  // `fill` and `flow` draw other ground as one surface.
  const joined = (recipe?.layersPicked ?? true) && !given.layers &&
    (invented || style === "bars" || style === "cells");
  const clouds = !scene.pen && sun !== 0 && ["fill", "trace"].includes(style);
  const own = sunFor(stageOf(laid));
  return {
    ...laid,
    sun: own,
    bands: joined ? BANDS[style] : undefined,
    scenery: {
      clouds: clouds && (own.radius === 0 || draw(2) < 0.45),
      woods: invented,
    },
  };
}

function layoutOf(scene: LayerScene, recipe?: RidgeRecipe, shore?: number): Layout | undefined {
  if (recipe && !recipe.arrangement) return undefined;
  const ranges = recipe?.arrangement ? COMPOSITIONS[recipe.arrangement.composition] : GROUND;
  const [horizon, summit, bunching] = [ranges.horizon, ranges.summit, ranges.bunching]
    .map((range, k) => within(range, chance(hash(scene.seed, -2), k)));
  const [width, height] = scene.size, given = scene.settings.horizon ?? horizon;
  // The relief at which the highest crest reaches the summit, short of spikes on a narrow page.
  const page = { horizon: given, travel: 1.05 - given, bunching };
  const relief = scene.layers.reduce((least, { heights, depth }) => {
    const room = baseOf(page, depth) - Math.max(summit, shore ? 0.19 : 0) * given / horizon;
    return Math.min(least, room / extremesOf([heights])[1] || least);
  }, Math.min(recipe ? 0.7 : 0.46, 0.6 * width / height));
  return { horizon, relief: Math.max(relief, 0.1), bunching, shore };
}

/**
 * The sun looms behind a pointed summit, sets evenly in a dip of the skyline, or stands well clear.
 * Anything between these looks perched or wedged.
 */
function sunFor(stage: Stage): Sun {
  const { size: [width, height], settings, unit, ridges } = stage;
  const draw = (which: number) => chance(hash(stage.seed, -1), which);
  const skyline = (x: number) =>
    ridges.reduce((least, { crest }) => Math.min(least, yAt(crest, x, stage) || least), height);
  const places = Array.from({ length: 129 }, (_, k) => width * within([0.18, 0.82], k / 128));
  const best = (score: (x: number) => number) =>
    places.reduce((best, x) => score(x) > score(best) ? x : best);
  /** The lowest that a disc can stand without touching the skyline. */
  const restingAt = (x: number, radius: number) =>
    Math.min(...Array.from({ length: 17 }, (_, k) => {
      const across = k / 8 - 1;
      return skyline(x + across * radius) - radius * Math.sqrt(1 - across * across);
    }));

  const open = places.reduce((sum, x) => sum + skyline(x), 0) / places.length;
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
  // Only a summit in strong colour, under clouds or a swirling sky, can do without a sun.
  const [, a, b] = oklabOf(colourAt(stage.palette.layers, 0.5));
  const held = standsFree && Math.hypot(a, b) > 0.085 && skyline(summit) < open - 0.16 * height &&
    ["fill", "flow"].includes(settings.style);
  const empty = held && draw(1) < 0.45 && !isNight(stage.palette) && settings.sun === undefined;
  const fits = (x: number, y: number, radius: number) =>
    y - radius > 0.05 * height && Math.min(x, width - x) - radius > 0.04 * width;

  if (!empty && way < 0.4 && standsFree) {
    const radius = sized(0.36, 0.46),
      y = Math.max(skyline(summit) + 0.3 * radius, radius + 0.06 * height);
    const framesTip = skyline(summit) > y - 0.5 * radius &&
      [-0.4, 0.4].every((side) =>
        skyline(summit + side * radius) > skyline(summit) + 0.22 * radius
      );
    const sidesShow = [-0.9, 0.9].every((side) =>
      skyline(summit + side * radius) > y + 0.2 * radius
    );
    if (framesTip && sidesShow && fits(summit, y, radius)) return at(summit, y, radius);
  }
  if (!empty && way < 0.75) {
    const radius = sized(0.27, 0.35);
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
  for (let radius = sized(0.21, 0.28);; radius *= 0.9) {
    const x = best((x) => restingAt(x, 1.5 * radius) - 0.25 * Math.abs(x - third));
    const highest = radius + 0.06 * height, lowest = restingAt(x, 1.4 * radius);
    if (lowest >= highest || settings.sun !== undefined || radius <= 40 * unit) {
      return at(x, highest + 0.55 * Math.max(lowest - highest, 0), empty ? 0 : radius);
    }
  }
}
