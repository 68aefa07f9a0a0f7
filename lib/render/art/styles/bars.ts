import { type Colour, mix } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { lightOf, reachOf } from "../marks.ts";
import type { Path, Shape } from "../shapes.ts";
import { discOf, isNight, sunColour, sunOf } from "../sky.ts";
import { clamp, lowest, type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";
import { towers } from "./towers.ts";

/** Below this density, bars are broad enough to stand as towers. */
const TOWERS_BELOW = 0.75;

/** A line screen: upright bars in one ink, which swell in the shade and thin out in the mist. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], palette, unit, settings, crowding } = stage, pitch = pitchOf(stage);
  if (settings.density < TOWERS_BELOW) return towers(ridge, stage, 2 * pitch);
  const lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage), paths = [];
  const near = clamp(ridge.depth), stride = 9 * unit;
  for (let x = pitch / 2; x < width; x += pitch) {
    const topAt = (x: number) => yAt(ridge.crest, x, stage), top = topAt(x), reach = reachAt(x);
    const bottom = lowest(ridge.floor, x - pitch, x + pitch, stage) + 2;
    if (!(Math.min(topAt(x - pitch / 2), top, topAt(x + pitch / 2)) < bottom)) continue;
    const halfAt = (below: number) => {
      const ink = 0.8 + 0.14 * near - (0.34 - 0.14 * near) * lightAt(x, below);
      const mist = clamp(below / (1.25 * reach)) * (1 - 0.4 * near * near) * (1 - 0.7 * crowding);
      return pitch / 2 * clamp(ink * (1 - mist), 0.06, 1);
    };
    paths.push(barOf(x, topAt, Math.max(bottom - top, 0) + stride, stride, halfAt));
  }
  const ink = colourAt(palette.layers, (isNight(palette) ? 0.4 : 0.62) * (1 - ridge.depth));
  const tint = colourAt(palette.layers, 1 - 0.3 * near);
  return [body(ridge, stage, mix(paperOf(stage), tint, 0.3 + 0.45 * near)), { paths, paint: ink }];
}

/** The glow of the sun, as bars that swell toward it, or toward the top of a sky without one. */
export function skyBars(stage: Stage): Shape[] {
  const { size: [width], horizon, unit, palette } = stage, pitch = pitchOf(stage), paths = [];
  const sun = sunOf(stage), night = isNight(palette);
  for (let x = pitch / 2; x < width; x += pitch) {
    const halfAt = (y: number) => {
      if (sun.radius === 0) return pitch / 2 * 0.55 * clamp(1 - y / horizon) ** 2.5;
      const out = Math.hypot(x - sun.x, y - sun.y) - sun.radius;
      return pitch / 2 * 0.5 * clamp(1 - out / (620 * unit)) ** 3;
    };
    paths.push(barOf(x, () => 0, horizon + 200 * unit, 12 * unit, halfAt));
  }
  return [{ paths, paint: sunColour(stage), opacity: night ? 0.6 : 0.8 }, discOf(stage)];
}

function pitchOf({ size: [width], unit, settings: { density } }: Stage): number {
  return width / Math.ceil(width * Math.max(density, 0.1) / (12.5 * unit));
}

/** What shows between the bars. */
function paperOf({ palette }: Stage): Colour {
  return isNight(palette) ? mix(palette.sky.horizon, 0xffffff, 0.45) : palette.sky.horizon;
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
