import { mixByHue } from "../../palette/colour.ts";
import type { Shape } from "../shapes.ts";
import { discOf, starShape, sunColour, sunOf } from "../sky.ts";
import { cloudStrandsOf, haloOf } from "../sky_tints.ts";
import type { Stage } from "../stage.ts";

/** The sky in smooth tints: a glow, and streaks of cloud that drift across the sun. */
export function skyWash(stage: Stage): Shape[] {
  return [...haloOf(stage, 0.36), starShape(stage), hazyDisc(stage), ...cloudStrandsOf(stage, 0.2)];
}

/** A disc that pales toward the haze at its foot. */
function hazyDisc(stage: Stage): Shape {
  const { y, radius } = sunOf(stage), gold = sunColour(stage);
  const colours = [0, 0.05, 0.25].map((t) => mixByHue(gold, stage.palette.sky.horizon, t));
  return { ...discOf(stage), paint: { top: y - radius, bottom: y + radius + 1, colours } };
}
