import { mix } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { lightOf, reachOf } from "../marks.ts";
import { lit } from "../paints.ts";
import { woodsOf } from "../scenery.ts";
import type { Path, Shape } from "../shapes.ts";
import { isNight, sunColour } from "../sky.ts";
import { clamp, lowest, type Ridge, type Stage, yAt } from "../stage.ts";
import { body, washOf } from "./fill.ts";
import { towers } from "./towers.ts";

/** Below this density, bars are broad enough to stand as towers. */
const TOWERS_BELOW = 0.75;

/** A line screen: upright bars of light on solid ink, which swell on lit slopes and die out in shade. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], palette, unit, settings } = stage, pitch = pitchOf(stage);
  if (settings.density < TOWERS_BELOW) return towers(ridge, stage, 2.5 * pitch);
  const lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage), paths = [];
  const near = clamp(ridge.depth), stride = 7 * unit;
  for (let x = pitch / 2; x < width; x += pitch) {
    const topAt = (x: number) => yAt(ridge.crest, x, stage),
      top = topAt(x),
      reach = (1.15 + 0.5 * near) * reachAt(x);
    const bottom = lowest(ridge.floor, x - pitch, x + pitch, stage) + 2;
    if (!(Math.min(topAt(x - pitch / 2), top, topAt(x + pitch / 2)) < bottom)) continue;
    const halfAt = (below: number) => {
      // Light from either side is let in, or the edge of a shadow would chop the bars.
      const around = [-1, 0, 1].reduce((sum, k) => sum + lightAt(x + 0.14 * k * below, below), 0);
      const light = clamp(0.42 + 0.2 * around);
      // Each starts from a point, which leaves the crest whole.
      const taper = clamp(below / (12 * unit)) * clamp(1 - below / reach);
      return pitch / 2 * (0.92 - 0.25 * near) * light * taper;
    };
    paths.push(barOf(x, topAt, clamp(bottom - top, 0, reach), stride, halfAt));
  }
  const ink = colourAt(palette.layers, 0.58 * (1 - ridge.depth) + 0.04);
  const glow = mix(palette.sky.horizon, sunColour(stage), isNight(palette) ? 0.6 : 0.12);
  const paint = mix(colourAt(palette.layers, 1 - 0.45 * near), glow, 0.8 * (1 - near));
  // Pale mist on dark ink would be grey.
  const mist = mix(palette.haze, colourAt(palette.layers, 1 - 0.4 * near), 0.4 + near);
  return [
    body(ridge, stage, washOf(ink, ridge, stage, mist)),
    { paths, paint },
    ...stage.scenery?.woods ? woodsOf(ridge, stage, lit(ink, -0.35, stage)) : [],
  ];
}

function pitchOf({ size: [width], unit, settings: { density } }: Stage): number {
  return width / Math.ceil(width * Math.max(density, 0.1) / (11 * unit));
}

/** A bar that hangs from a line. Its half width is taken every `stride` pixels down. */
function barOf(
  x: number,
  topAt: (x: number) => number,
  length: number,
  stride: number,
  halfAt: (below: number) => number,
): Path {
  const top = topAt(x), halves = [];
  for (let below = 0; below < length + stride; below += stride) halves.push(halfAt(below));
  const path = [x, top];
  for (const side of [1, -1]) {
    const corner = topAt(x + 0.99 * side * halves[0]);
    for (let n = 0; n < halves.length; n++) {
      const k = side > 0 ? n : halves.length - 1 - n;
      path.push(x + side * halves[k], k ? Math.max(top + k * stride, corner) : corner);
    }
  }
  return path;
}
