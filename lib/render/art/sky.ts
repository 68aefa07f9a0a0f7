import { mix, oklabOf } from "../palette/colour.ts";
import { chance, hash } from "../../core/hash.ts";
import { circle, type Gradient, type Shape } from "./shapes.ts";
import type { Stage } from "./stage.ts";

/** The sky's colours, down to the horizon. */
export function skyOf({ palette: { sky }, horizon, relief }: Stage): Gradient {
  const colours = [0, 0.3, 0.65, 1].map((t) => mix(sky.top, sky.horizon, t));
  return { top: 0, bottom: Math.max(horizon - 0.45 * relief, 1), colours };
}

/** The sun's centre and radius. They depend on no layer, so they hold still in an animation. */
export function sunOf(stage: Stage): { x: number; y: number; radius: number } {
  const { size: [width, height], horizon, relief, settings, unit } = stage;
  const draw = (which: number) => chance(hash(stage.seed, -1), which);
  const radius = settings.sun === undefined ? unit * (40 + 50 * draw(0)) : height * settings.sun;
  const x = width * (0.5 + (draw(1) < 0.5 ? -1 : 1) * (0.1 + 0.22 * draw(2)));
  const y = Math.max(horizon - relief * (0.8 + 0.3 * draw(3)), radius + 0.06 * height);
  return { x, y, radius };
}

/** Which side the light comes from: −1 for the left, 1 for the right. */
export function sunSide(stage: Stage): number {
  return Math.sign(sunOf(stage).x - stage.size[0] / 2);
}

/** The sun's disc, in a halo. On a sky too pale to show it, it takes a colour of the layers. */
export function sunShapes(stage: Stage): Shape[] {
  const { x, y, radius } = sunOf(stage), { sky, layers } = stage.palette;
  if (radius === 0) return [];
  const pale = oklabOf(sky.top)[0] > 0.92;
  const paint = pale ? mix(sky.top, layers.at(-2)![1], 0.5) : mix(sky.horizon, 0xffffff, 0.75);
  return [[2.1, 0.08], [1.45, 0.14], [1, 0.95]].map(([scale, opacity]) => (
    { paths: [circle(x, y, radius * scale)], paint, opacity }
  ));
}
