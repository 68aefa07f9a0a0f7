import { mix } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { lightOf, reachOf } from "../marks.ts";
import type { Path, Shape } from "../shapes.ts";
import { isNight, skylineOf, sunColour, sunOf, sunShapes } from "../sky.ts";
import { clamp, lowest, type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";
import { towers } from "./towers.ts";

/** Below this density, bars are broad enough to stand as towers. */
const TOWERS_BELOW = 0.75;

/** A line screen: solid ink, cut by upright bars of light that swell on lit slopes and in the mist. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], palette, unit, settings } = stage, pitch = pitchOf(stage);
  if (settings.density < TOWERS_BELOW) return towers(ridge, stage, 2 * pitch);
  const lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage), paths = [];
  const near = clamp(ridge.depth);
  for (let x = pitch / 2; x < width; x += pitch) {
    const top = Math.max(...[-0.5, 0, 0.5].map((k) => yAt(ridge.crest, x + k * pitch, stage)));
    const bottom = lowest(ridge.floor, x - pitch, x + pitch, stage) + 2, reach = reachAt(x);
    if (!(top < bottom)) continue;
    paths.push(barOf(x, top, bottom, 7 * unit, (below) => {
      // Light from either side is let in, or the edge of a shadow would chop the bars.
      const light = [-1, 0, 1].reduce((sum, k) => sum + lightAt(x + 0.14 * k * below, below), 0) /
        3;
      const mist = clamp(below / (1.15 * reach));
      // The nearest layer has no mist, so the picture stands on solid ink.
      const share = (1 - mist) * (0.2 + 0.6 * light) * (1 - 0.3 * near) + mist * (1 - near ** 2.5);
      // Each starts from a point, which leaves the crest whole.
      return pitch / 2 * clamp(share, 0, 0.86) * clamp(below / (14 * unit));
    }));
  }
  const ink = colourAt(palette.layers, 0.62 * (1 - ridge.depth));
  const paint = mix(
    colourAt(palette.layers, 1.25 - 0.75 * near),
    palette.sky.horizon,
    0.6 * (1 - near),
  );
  return [body(ridge, stage, ink), { paths, paint }];
}

/** The sky as bars that swell around the sun. */
export function skyBars(stage: Stage): Shape[] {
  const { size: [width], unit, settings } = stage, sun = sunOf(stage);
  if (settings.density < TOWERS_BELOW || sun.radius === 0) return sunShapes(stage);
  const pitch = pitchOf(stage), skyline = skylineOf(stage), paths = [];
  for (let x = pitch / 2; x < width; x += pitch) {
    const bottom = lowest(skyline, x - pitch, x + pitch, stage);
    paths.push(barOf(x, 0, bottom, 7 * unit, (y) => {
      const beyond = Math.hypot(x - sun.x, y - sun.y) - sun.radius;
      return pitch / 2 * 0.7 * clamp(1 - beyond / (sun.radius + 260 * unit)) ** 2;
    }));
  }
  return [
    { paths, paint: sunColour(stage), opacity: isNight(stage.palette) ? 0.3 : 0.55 },
    ...sunShapes(stage),
  ];
}

function pitchOf({ size: [width], unit, settings: { density } }: Stage): number {
  return width / Math.ceil(width * Math.max(density, 0.1) / (14 * unit));
}

/** An upright bar, whose half width is taken every `stride` pixels below its top. */
function barOf(
  x: number,
  top: number,
  bottom: number,
  stride: number,
  halfAt: (below: number) => number,
): Path {
  const right = [], left = [];
  for (let below = 0; top + below < bottom + stride; below += stride) {
    const half = halfAt(below);
    right.push(x + half, top + below);
    left.push(top + below, x - half);
  }
  return right.concat(left.reverse());
}
