// What `draw` picks for a still: where the layers stand on the page, and what is in the sky.

import { chance, hash } from "../../../lib/core/hash.ts";
import { mix } from "../../../lib/render/palette/colour.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import { within } from "../../../lib/render/pick.ts";
import { COMPOSITIONS } from "../../../lib/render/art/compositions.ts";
import { extremesOf } from "../../../lib/render/art/layers.ts";
import type { ArtStyle } from "../../../lib/render/art/options.ts";
import type { RidgeRecipe } from "../../../lib/render/art/ridge_line.ts";
import type { Clouds, LayerScene, Layout } from "../../../lib/render/art/scene.ts";
import { isNight } from "../../../lib/render/art/sky.ts";
import { baseOf, type Stage, stageOf } from "../../../lib/render/art/stage.ts";
import { LEAST_SKY, openSky, sunFor } from "./sun.ts";

/** Ground that `ridges` did not make is framed alike for every seed, and evenly spaced. */
const GROUND = { horizon: [0.58, 0.58], summit: [0.26, 0.26], bunching: [0.2, 0.2] } as const;

/** Many layers would cut these styles' marks to slivers, so they are joined unless they were asked for. */
const BANDS: Partial<Record<ArtStyle, number>> = {
  fill: 8,
  lines: 10,
  bars: 6,
  trace: 10,
  flow: 10,
  cells: 5,
};

/** How often a style has a lake. */
const LAKES: Partial<Record<ArtStyle, number>> = {
  fill: 0.65,
  lines: 0.4,
  bars: 0.45,
  trace: 0.5,
  flow: 0.35,
};

/**
 * A still's scene, with all that its settings leave open picked to suit its skyline. Only a
 * composition of `ridges` gets trees or a lake, and not if `shapes` are to lie on its ground.
 */
export function framed(
  scene: LayerScene,
  recipe?: RidgeRecipe,
  given: { layers?: boolean; shapes?: boolean } = {},
): LayerScene {
  const { settings: { style, horizon, relief, sun, density }, size: [, height], palette } = scene;
  const draw = (which: number) => chance(hash(scene.seed, -7), which);
  const arrangement = given.shapes || scene.pen ? undefined : recipe?.arrangement;
  const invented = !!arrangement;
  const crestsOnly = style === "lines" && density === 0;
  // A lake would slice smooth hills off, squash folds flat, and leave a plain no land.
  const lake = !crestsOnly && arrangement?.character === "alpine" &&
    !["folds", "plain"].includes(arrangement.composition) &&
    (horizon ?? relief) === undefined && draw(0) < (LAKES[style] ?? 0);
  const layout = layoutOf(scene, recipe, lake ? within([0.7, 0.78], draw(1)) : undefined);
  // The other styles draw other ground as one surface.
  const joined = (recipe?.layersPicked ?? true) && !given.layers &&
    (invented || style === "bars" || style === "cells");
  const stage = stageOf({ ...scene, layout }), own = sunFor(stage), sky = openSky(stage) / height;
  const neither = own.radius === 0 && sun === undefined;
  const clouds = sun === undefined && !crestsOnly
    ? cloudsFor(stage, neither, sky, draw(2))
    : undefined;
  const bands = joined ? BANDS[style] : undefined;
  return {
    ...scene,
    layout,
    palette: neither && sky < LEAST_SKY ? withFarGlow(palette) : palette,
    sun: own,
    bands: bands && Math.round(bands * Math.max(2 * stage.travel / height, 1)),
    scenery: {
      clouds,
      woods: invented && draw(4) < 0.65,
      engraved: invented,
    },
  };
}

/** Clouds stand in for a sun, if there is room, in a form that suits the marks. Streaks may cross one. */
function cloudsFor(stage: Stage, neither: boolean, sky: number, share: number): Clouds | undefined {
  const { style } = stage.settings;
  if (sky < LEAST_SKY) return undefined;
  if (stage.pen || style === "cells") return neither ? "billows" : undefined;
  // Lines and strokes circle a sun, and streaks would cross them.
  return neither || style !== "lines" && style !== "flow" && share < 2.2 * sky
    ? "streaks"
    : undefined;
}

/**
 * Where the land fills the page, its farthest layers take the light that the sky would have had.
 * Only a random palette has a sun and inks for this, so colours that were chosen stay as they are.
 */
function withFarGlow(palette: Palette): Palette {
  const { layers, sky, print } = palette;
  if (!print || sky.sun === undefined) return palette;
  const light = mix(sky.horizon, sky.sun, 0.35), [near, middle] = print.inks.map(([, ink]) => ink);
  return {
    ...palette,
    layers: [...layers.map(([place, colour]) => [0.72 * place, colour] as const), [1, light]],
    print: { ...print, inks: [[0, near], [0.35, middle], [0.9, print.sun]] },
  };
}

function layoutOf(scene: LayerScene, recipe?: RidgeRecipe, shore?: number): Layout | undefined {
  if (recipe && !recipe.arrangement) return undefined;
  const ranges = recipe?.arrangement ? COMPOSITIONS[recipe.arrangement.composition] : GROUND;
  const draw = (which: number) => chance(hash(scene.seed, -2), which);
  // The skyline rises with the horizon, as when a camera tilts down.
  const [level, top] = [ranges.horizon, ranges.summit].map((range) => within(range, draw(0)));
  // Land that would fill the page makes room for a sun that was asked for, and by night for the moon.
  const sun = scene.settings.sun ?? (isNight(scene.palette) ? 0.12 : 0);
  const drop = sun && recipe ? Math.max(Math.min(0.12 + sun, 0.3) - top, 0) : 0;
  const horizon = level + drop * (1 - level), summit = top + drop;
  const bunching = within(ranges.bunching, draw(2));
  const [width, height] = scene.size, given = scene.settings.horizon ?? horizon;
  // The relief at which the highest crest reaches the summit, short of spikes on a narrow page.
  const page = { horizon: given, travel: 1.05 - given, bunching };
  const relief = scene.layers.reduce((least, { heights, depth }) => {
    const room = baseOf(page, depth) - (shore ? Math.max(summit, 0.19) : summit) * given / horizon;
    return Math.min(least, room / extremesOf([heights])[1] || least);
  }, Math.min(recipe ? 0.7 : 0.46, 0.6 * width / height));
  return { horizon, relief: Math.max(relief, 0.1), bunching, shore };
}
