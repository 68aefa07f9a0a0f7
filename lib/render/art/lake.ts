// A lake below a still's land, in whose ripples the layers and the sun are mirrored.

import { clamp } from "../../core/clamp.ts";
import { PointNoise } from "../../algorithms/noise.ts";
import { hash } from "../../core/hash.ts";
import { mix } from "../palette/colour.ts";
import { colourAt } from "../palette/ramp.ts";
import { variableWidthStrokes } from "./line_width.ts";
import { accentOf, inkOf, inLines } from "./paints.ts";
import { runsOf } from "./profile.ts";
import { type Path, rectangle, type Shape } from "./shapes.ts";
import { sunColour, sunOf } from "./sky.ts";
import { type Stage, yAt } from "./stage.ts";

/** The distance between two rows of ripples, and between two points of a row, in units. */
const [GAP, STRIDE] = [7, 4];

/** Water from the shore down. `shore` is a share of the page's height. */
export function lakeOf(stage: Stage, shore: number): Shape[] {
  return (inLines(stage) ? engraved : painted)(stage, waterOf(stage, shore));
}

type Water = ReturnType<typeof waterOf>;

function waterOf(stage: Stage, shore: number) {
  const { size: [width, height], unit, ridges } = stage, sun = sunOf(stage), top = shore * height;
  const summit = Math.min(top - 1, ...ridges.map(({ top }) => top));
  const squash = Math.max((top - summit) / (0.92 * (height - top)), 1);
  const waves = new PointNoise(hash(stage.seed, -6), 90 * unit);
  const outAt = (y: number) => (y - top) / (height - top);
  const sway = (x: number, y: number) => unit * (14 + 70 * outAt(y)) * waves.at(0.4 * x, 9 * y);
  const steps = (length: number, step: number) =>
    Array.from({ length: Math.ceil(length / step) + 1 }, (_, k) => k * step);
  return {
    top,
    /** From 0 at the shore to 1 at the foot of the page. */
    outAt,
    xs: steps(width, STRIDE * unit),
    ys: steps(height - top, GAP * unit).slice(1).map((y) => top + y),
    /** Long crests and troughs, from about −1 to 1. */
    swellAt: (x: number, y: number) => waves.at(0.35 * x + 900 * unit, 14 * y),
    /** The index of the ridge that is mirrored at a place, or −1 for the sky. */
    seenAt: (x: number, y: number) =>
      ridges.findLastIndex(({ crest }) =>
        yAt(crest, x + sway(x, y), stage) < top - (y - top) * squash
      ),
    /** The middle and the half width of the sun's track. */
    glitterAt: (y: number) => [
      sun.x + sway(sun.x, y),
      sun.radius * (0.9 - 0.4 * outAt(y)) * (0.55 + 1.1 * waves.at(0, 23 * y)),
    ],
  };
}

/** Streaks of each layer's colour, on water that deepens toward the viewer. */
function painted(stage: Stage, water: Water): Shape[] {
  const { size: [width, height], unit, palette: { layers, sky }, ridges } = stage, gap = GAP * unit;
  const { top, xs } = water,
    mirrored: Path[][] = ridges.map(() => []),
    glitter = [],
    open: Path[] = [];
  for (const y of water.ys) {
    const out = water.outAt(y), swells = xs.map((x) => water.swellAt(x, y));
    const seen = xs.map((x, i) => swells[i] > 0.62 - 0.4 * out ? -1 : water.seenAt(x, y));
    const streaks = (where: (i: number) => boolean, thick: number) =>
      runsOf(Float32Array.from(xs, (_, i) => where(i) ? 0 : NaN)).map(([from, to]) => {
        // One that reaches the page's side runs on past it, so that it does not taper there.
        const left = from > 0 ? xs[from] : -0.2 * width, right = xs[to] ?? 1.2 * width;
        return lensOf((left + right) / 2, y, (right - left) / 2 + 3 * gap, thick);
      });
    mirrored.forEach((paths, k) =>
      paths.push(...streaks((i) => seen[i] >= k, gap * (0.48 - 0.24 * out)))
    );
    open.push(...streaks((i) => seen[i] < 0 && swells[i] > 0.1, 0.16 * gap));
    const [x, half] = water.glitterAt(y);
    if (half > gap) glitter.push(lensOf(x, y, half, 0.3 * gap));
  }
  const colours = [sky.horizon, mix(sky.horizon, colourAt(layers, 1), 0.6), colourAt(layers, 0.8)];
  return [
    { paths: [rectangle(0, top, width, height)], paint: { top, bottom: height, colours } },
    { paths: open, paint: sky.horizon, opacity: 0.45 },
    ...mirrored.map((paths, k) => ({
      paths,
      paint: colourAt(layers, 0.66 - 0.46 * ridges[k].depth),
    })),
    { paths: glitter, paint: sunColour(stage) },
  ];
}

/** Level lines, which swell where they mirror the land, and give way to the sun's track. */
function engraved(stage: Stage, water: Water): Shape[] {
  const { size: [width], unit, ridges } = stage;
  const rows = water.ys.map((y) => water.xs.flatMap((x) => [Math.min(x, width), y]));
  const glitterAt = (x: number, y: number) => {
    const [middle, half] = water.glitterAt(y);
    return half > 0 ? clamp(2 - 1.6 * Math.abs(x - middle) / half) : 0;
  };
  const weightAt = (x: number, y: number) => {
    const seen = ridges[water.seenAt(x, y)], own = seen ? 0.42 + 0.3 * seen.depth : 0.1;
    return own * (1 - 1.3 * water.swellAt(x, y)) * (1 - glitterAt(x, y));
  };
  return [
    {
      paths: [[0, water.top, width, water.top]],
      paint: inkOf({ depth: 1 }, stage),
      stroke: 3 * unit,
    },
    ...variableWidthStrokes(rows, weightAt, 4.2 * unit, inkOf({ depth: 0.35 }, stage)),
    ...variableWidthStrokes(rows, glitterAt, 4.4 * unit, accentOf(stage)),
  ];
}

/** A level streak with pointed ends. */
function lensOf(x: number, y: number, half: number, thick: number): Path {
  return Array.from({ length: 48 }, (_, k) => k * Math.PI / 24).flatMap((angle) => {
    const sin = Math.sin(angle);
    return [x + half * Math.cos(angle), y + thick * sin * Math.abs(sin)];
  });
}
