import { clamp } from "../../core/clamp.ts";
import { PointNoise } from "../../algorithms/noise.ts";
import { chance, hash } from "../../core/hash.ts";
import type { Colour } from "../palette/colour.ts";
import type { Path, Shape } from "./shapes.ts";
import { type Ridge, type Stage, yAt } from "./stage.ts";

/** Stands of firs along a near crest, which are taller the nearer it is. */
export function woodsOf(ridge: Ridge, stage: Stage, paint: Colour): Shape[] {
  if (ridge.depth < 0.45) return [];
  const { size: [width], unit } = stage,
    stands = new PointNoise(ridge.seed, 330 * unit),
    trees = [];
  const bottom = stage.size[1] * (stage.layout?.shore ?? 1) + (stage.layout?.shore ? 30 * unit : 0);
  const tallest = unit * (14 + 95 * ridge.depth ** 4);
  for (let k = 0; k * 0.17 * tallest < width; k++) {
    const seed = hash(ridge.seed, k), x = (k + chance(seed, 0)) * 0.17 * tallest;
    // They dwindle toward the land's foot, where they would have no ground to stand on.
    const ground = clamp((bottom - yAt(ridge.crest, x, stage)) / (50 * unit) - 0.4);
    const grown = ground * clamp(3 * stands.at(x, 50 * unit) + 0.25) *
      (0.5 + 0.5 * chance(seed, 1));
    const foot = yAt(ridge.crest, x, stage) + tallest * 0.14 * (0.4 + chance(seed, 2));
    if (grown > 0.25 && foot < yAt(ridge.floor, x, stage) + tallest) {
      trees.push({ paths: [firOf(x, foot, grown * tallest, seed)], paint });
    }
  }
  return trees;
}

function firOf(x: number, foot: number, height: number, seed: number): Path {
  const path = [x, foot - height], tiers = 8;
  for (const side of [1, -1]) {
    for (let n = 1; n <= tiers; n++) {
      const k = side > 0 ? n : tiers + 1 - n, y = foot - height * (1 - k / tiers);
      const out = side * height * 0.21 * k / tiers * (0.7 + 0.6 * chance(seed, 16 + side * k));
      const tip = [x + out, y], notch = [x + 0.4 * out, y - 0.02 * height];
      path.push(...side > 0 ? [...tip, ...notch] : [...notch, ...tip]);
    }
  }
  return path;
}
