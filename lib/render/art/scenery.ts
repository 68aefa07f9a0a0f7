// What a still may add to its layers: clouds, trees and a lake.

import { PointNoise } from "../../algorithms/noise.ts";
import { chance, hash } from "../../core/hash.ts";
import { type Colour, mix, oklabOf } from "../palette/colour.ts";
import { colourAt } from "../palette/ramp.ts";
import { colourOn } from "./gradient.ts";
import { runsOf } from "./profile.ts";
import { type Path, rectangle, type Shape } from "./shapes.ts";
import { isNight, skyOf, sunColour, sunOf } from "./sky.ts";
import { skylineOf } from "./sky_marks.ts";
import { clamp, type Ridge, type Stage, yAt } from "./stage.ts";

/** Up to three banks of cloud, each in open sky: clear of the sun, the land and the others. */
export function cloudsOf(stage: Stage): Shape[] {
  const { size: [width, height], unit, palette } = stage, sun = sunOf(stage), sky = skyOf(stage);
  const skyline = skylineOf(stage), gap = 40 * unit;
  const taken = sun.radius > 0 ? [{ x: sun.x, y: sun.y, half: sun.radius, rise: sun.radius }] : [];
  const clouds: Shape[] = [];
  for (let k = 0; k < 40 && clouds.length < 3; k++) {
    const seed = hash(hash(stage.seed, -5), k), x = width * chance(seed, 0);
    const half = unit * (460 - 4 * k - 70 * clouds.length) * (0.7 + 0.5 * chance(seed, 1));
    const rise = half * (0.08 + 0.08 * chance(seed, 2));
    const y = rise + gap + 0.4 * height * chance(seed, 3);
    const onLand = skyline.some((land, i) =>
      Math.abs(i * stage.step - x) < half + gap && land < y + rise + gap
    );
    const crowded = taken.some((other) =>
      Math.abs(other.x - x) < other.half + half + gap &&
      Math.abs(other.y - y) < other.rise + rise + gap
    );
    if (onLand || crowded) continue;
    taken.push({ x, y, half, rise });
    // White would not show on a sky of bare paper, so there the sun tints it.
    const behind = colourOn(sky, y);
    const lit = isNight(palette)
      ? mix(behind, palette.sky.horizon, 0.6)
      : oklabOf(behind)[0] > 0.88
      ? mix(behind, sunColour(stage), 0.3)
      : palette.sky.horizon;
    const foot = colourOn(sky, y + rise);
    clouds.push({
      paths: [billowsOf(x, y + rise, half, 2 * rise, seed)],
      paint: { top: y - rise, bottom: y + rise, colours: [lit, mix(lit, foot, 0.3), foot] },
    });
  }
  return clouds;
}

/** The outline of a row of domes on a level foot, which are tallest near the middle. */
function billowsOf(x: number, foot: number, half: number, height: number, seed: number): Path {
  const summit = 0.6 * (chance(seed, 4) - 0.5);
  const domes = Array.from({ length: 13 }, (_, k) => {
    const at = (k + chance(seed, 8 + k) - 6.5) / 8,
      full = clamp(1.1 - Math.abs(at - summit)) ** 1.5;
    return {
      at,
      wide: 0.12 + 0.07 * chance(seed, 24 + k),
      tall: (0.12 + 0.88 * full) * (0.7 + 0.3 * chance(seed, 40 + k)),
    };
  });
  return Array.from({ length: 241 }, (_, k) => k / 120 - 1).flatMap((t) => {
    const tops = domes.map(({ at, wide, tall }) => {
      const rest = 1 - ((t - at) / wide) ** 2;
      return rest > 0 ? tall - Math.min(tall, 0.6) * (1 - Math.sqrt(rest)) : 0;
    });
    return [x + half * t, foot - height * Math.max(...tops)];
  });
}

/** Stands of firs along a near crest, which are taller the nearer it is. */
export function woodsOf(ridge: Ridge, stage: Stage, paint: Colour): Shape[] {
  if (ridge.depth < 0.45) return [];
  const { size: [width], unit } = stage,
    stands = new PointNoise(ridge.seed, 330 * unit),
    trees = [];
  const tallest = unit * (14 + 95 * ridge.depth ** 4);
  for (let k = 0; k * 0.17 * tallest < width; k++) {
    const seed = hash(ridge.seed, k), x = (k + chance(seed, 0)) * 0.17 * tallest;
    const grown = clamp(3 * stands.at(x, 50 * unit) + 0.25) * (0.5 + 0.5 * chance(seed, 1));
    const foot = yAt(ridge.crest, x, stage) + tallest * 0.14 * (0.4 + chance(seed, 2));
    if (grown > 0.25 && foot < yAt(ridge.floor, x, stage) + tallest) {
      trees.push({ paths: [firOf(x, foot, grown * tallest, seed)], paint });
    }
  }
  return trees;
}

/** Water from the shore down, in which ripples mirror the layers and the sun. */
export function lakeOf(stage: Stage, shore: number): Shape[] {
  const { size: [width, height], unit, palette, ridges } = stage, sun = sunOf(stage);
  const top = shore * height,
    gap = 7 * unit,
    stride = 4 * unit,
    columns = Math.ceil(width / stride);
  const summit = Math.min(top - 1, ...ridges.map(({ top }) => top));
  const squash = Math.max((top - summit) / (0.92 * (height - top)), 1);
  const waves = new PointNoise(hash(stage.seed, -6), 90 * unit);
  const mirrored: Path[][] = ridges.map(() => []), glitter: Path[] = [];
  for (let y = top + gap; y < height + gap; y += gap) {
    const out = (y - top) / (height - top), seen = top - (y - top) * squash;
    const sway = (x: number) => unit * (14 + 70 * out) * waves.at(0.4 * x, 9 * y);
    const shown = Array.from({ length: columns + 1 }, (_, i) => {
      const x = i * stride;
      if (waves.at(0.35 * x + 900 * unit, 14 * y) > 0.62 - 0.4 * out) return -1;
      return ridges.findLastIndex(({ crest }) => yAt(crest, x + sway(x), stage) < seen);
    });
    mirrored.forEach((paths, k) => {
      for (const [from, to] of runsOf(Float32Array.from(shown, (n) => n >= k ? 0 : NaN))) {
        const half = (to - from) * stride / 2 + 3 * gap;
        paths.push(lensOf((from + to) * stride / 2, y, half, gap * (0.48 - 0.24 * out)));
      }
    });
    const half = sun.radius * (0.9 - 0.4 * out) * (0.55 + 1.1 * waves.at(0, 23 * y));
    if (half > gap) glitter.push(lensOf(sun.x + sway(sun.x), y, half, 0.3 * gap));
  }
  const { horizon } = palette.sky, deep = mix(horizon, colourAt(palette.layers, 0.85), 0.75);
  return [
    {
      paths: [rectangle(0, top, width, height)],
      paint: { top, bottom: height, colours: [horizon, deep] },
    },
    ...mirrored.map((paths, k) => ({
      paths,
      paint: colourAt(palette.layers, 0.85 - 0.6 * ridges[k].depth),
    })),
    { paths: glitter, paint: sunColour(stage) },
  ];
}

/** A level streak with pointed ends. */
function lensOf(x: number, y: number, half: number, thick: number): Path {
  return Array.from({ length: 48 }, (_, k) => k * Math.PI / 24).flatMap((angle) => {
    const sin = Math.sin(angle);
    return [x + half * Math.cos(angle), y + thick * sin * Math.abs(sin)];
  });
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
