// What a still may add to its layers: birds, trees and a lake.

import { PointNoise } from "../../algorithms/noise.ts";
import { chance, hash } from "../../core/hash.ts";
import { type Colour, mix } from "../palette/colour.ts";
import { colourAt } from "../palette/ramp.ts";
import { inkOf } from "./paints.ts";
import { runsOf } from "./profile.ts";
import { type Path, rectangle, type Shape } from "./shapes.ts";
import { skylineOf, sunColour, sunOf } from "./sky.ts";
import { clamp, type Ridge, type Stage, yAt } from "./stage.ts";

/** Half of a bird seen from behind, from the head by the wing's tip to the tail, in half spans. */
// deno-fmt-ignore
const WING = [[0, -0.07], [0.07, -0.05], [0.2, -0.15], [0.38, -0.2], [0.68, -0.13], [1, 0.04], [0.66, -0.03], [0.4, -0.04], [0.2, 0.03], [0.08, 0.12], [0, 0.22]];

/** A skein of birds on the side of the page that has most room, in whichever colour shows there. */
export function birdsOf(stage: Stage): Shape[] {
  const { size: [width, height], unit, palette } = stage, sun = sunOf(stage);
  const skyline = skylineOf(stage), seed = hash(stage.seed, -9);
  const roomAt = (x: number) =>
    Math.min(...[-170, -85, 0, 85, 170].map((aside) => yAt(skyline, x + aside * unit, stage))) -
    (sun.radius > 0 && Math.abs(x - sun.x) < sun.radius + 190 * unit ? height : 0);
  const x = [0.3, 0.7, 0.4, 0.6, 0.2, 0.8].map((share) => share * width)
    .reduce((best, x) => roomAt(x) > roomAt(best) + 40 * unit ? x : best);
  const room = roomAt(x), way = x < width / 2 ? 1 : -1;
  if (room < 300 * unit) return [];
  const y = 0.45 * room;
  const paint = stage.settings.style === "lines"
    ? inkOf({ depth: 1 }, stage)
    : colourAt(palette.layers, 0.05);
  return Array.from({ length: 5 + seed % 2 * 2 }, (_, k) => {
    const draw = (which: number) => chance(hash(seed, k), which) - 0.5;
    const rank = Math.ceil(k / 2), half = unit * (33 - 5 * rank + 6 * draw(0));
    const cx = x + way * unit * (130 - (k % 2 ? 100 : 66) * rank + 20 * draw(1));
    const cy = y + unit * (-30 + (k % 2 ? -8 : 44) * rank + 16 * draw(2));
    const lift = 0.35 + 0.7 * draw(3), bank = -way * 0.2 + 0.4 * draw(4);
    const outline = [...WING, ...WING.map(([u, v]) => [-u, v]).reverse()];
    const path = outline.flatMap(([u, v]) => [
      cx + half * u,
      cy + half * (v - lift * Math.abs(u) + bank * u),
    ]);
    return { paths: [path], paint };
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
