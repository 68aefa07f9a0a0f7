// The smooth tints that several styles lay over a still's sky: the sun's glow, and faint cloud.

import { chance, hash } from "../../core/hash.ts";
import { blend } from "./gradient.ts";
import { variableWidthOutlines } from "./line_width.ts";
import { circle, type Shape } from "./shapes.ts";
import { cloudColour, glowReach, hasGlow, skyOf, sunColour, sunOf } from "./sky.ts";
import type { Stage } from "./stage.ts";
import { streaksOf, windLines } from "./wind.ts";

/** The rings that make a glow look smooth. */
const GLOW_RINGS = 48;

/** The glow around the sun. Paints blend only down the page, so it is of rings, from the outside in. */
export function haloOf(stage: Stage, strength: number): Shape[] {
  if (!hasGlow(stage)) return [];
  const { x, y, radius } = sunOf(stage), sky = skyOf(stage), gold = sunColour(stage);
  const out = (k: number) => radius - 2 * glowReach(stage) * Math.log((k + 1) / (GLOW_RINGS + 1));
  return Array.from({ length: GLOW_RINGS }, (_, k) => {
    const share = strength * ((k + 1) / GLOW_RINGS) ** 2, inner = out(k + 1) - 2;
    return {
      paths: [out(k), inner].filter((ring) => ring > 0).map((ring) => circle(x, y, ring)),
      evenOdd: true,
      paint: {
        ...sky,
        colours: sky.colours.map((colour) => blend(colour, gold, Math.round(256 * share))),
      },
    };
  }).slice(3);
}

/** Streaks of cloud, as faint strands that overlap. */
export function cloudStrandsOf(stage: Stage, opacity: number): Shape[] {
  if (!stage.scenery?.clouds) return [];
  const { unit } = stage, cloudAt = streaksOf(stage), paint = cloudColour(stage);
  return windLines(stage, 4 * unit).map((line, k) => {
    const own = chance(hash(stage.seed, -11), k);
    const paths = variableWidthOutlines(line, (x, y) => unit * 11 * (cloudAt(x, y) - 0.45 * own));
    return { paths, paint, opacity };
  });
}
