import { type Colour, mix, mixByHue, oklabOf } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { chance, hash } from "../../core/hash.ts";
import type { Sun } from "./scene.ts";
import { circle, type Gradient, type Path, type Shape } from "./shapes.ts";
import type { Stage } from "./stage.ts";

/** Whether a palette's sky is dark enough for a moon and stars. */
export function isNight({ sky }: Palette): boolean {
  return oklabOf(sky.top)[0] < 0.35;
}

/** The sky's colours, down to the horizon. */
export function skyOf({ palette, horizon, relief }: Stage): Gradient {
  const { top, horizon: low } = palette.sky;
  // By day the top's colour is a band that soon gives way to paper, as in a woodblock print.
  const share = (t: number) => isNight(palette) ? t ** 2.2 : 1 - (1 - t) ** 2.4;
  const colours = Array.from({ length: 13 }, (_, k) => mixByHue(top, low, share(k / 12)));
  return { top: 0, bottom: Math.max(horizon - 0.25 * relief, 1), colours };
}

/** The scene's sun or moon. If it has none, one that depends on no layer, and so holds still. */
export function sunOf(stage: Stage): Sun {
  if (stage.sun) return stage.sun;
  const { size: [width, height], horizon, relief, settings, unit } = stage;
  const draw = (which: number) => chance(hash(stage.seed, -1), which);
  const radius = settings.sun === undefined ? unit * (40 + 50 * draw(0)) : height * settings.sun;
  const x = width * (0.5 + (draw(1) < 0.5 ? -1 : 1) * (0.1 + 0.22 * draw(2)));
  const y = Math.max(horizon - relief * (0.8 + 0.3 * draw(3)), radius + 0.06 * height);
  return { x, y, radius, side: x < width / 2 ? -1 : 1 };
}

/** Which side the light comes from: −1 for the left, 1 for the right. */
export function sunSide(stage: Stage): number {
  return sunOf(stage).side;
}

/** The palette's sun. Without one, it is pale, or a colour of the layers on a sky too pale for that. */
export function sunColour({ palette }: Stage): Colour {
  const { sky, layers } = palette;
  if (sky.sun !== undefined) return sky.sun;
  if (oklabOf(sky.top)[0] > 0.92) return mix(sky.top, layers.at(-2)![1], 0.5);
  return mix(sky.horizon, 0xffffff, isNight(palette) ? 0.9 : 0.75);
}

/** The stars, and the sun or moon as a flat disc. */
export function sunShapes(stage: Stage): Shape[] {
  const stars = starsOf(stage).map(([x, y, size]) => circle(x, y, 0.8 * size));
  return [{ paths: stars, paint: sunColour(stage), opacity: 0.85 }, discOf(stage)];
}

/** The sun or moon alone. */
export function discOf(stage: Stage): Shape {
  const { x, y, radius } = sunOf(stage);
  return { paths: radius > 0 ? [circle(x, y, radius)] : [], paint: sunColour(stage) };
}

/** The sun or moon as rings `gap` apart, which the ridges have yet to cut. */
export function sunLines(stage: Stage, gap: number): Path[] {
  const { x, y, radius } = sunOf(stage), paths = [];
  for (let ring = radius; ring > stage.unit; ring -= gap) paths.push(circle(x, y, ring));
  return paths;
}

/** The brighter stars, as crosses. */
export function starLines(stage: Stage): Path[] {
  return starsOf(stage).filter(([, , size]) => size > 1.3 * stage.unit).flatMap(([x, y, size]) => {
    const arm = 3.6 * size - 2.4 * stage.unit;
    return [[x - arm, y, x + arm, y], [x, y - arm, x, y + arm]];
  });
}

/** The x, y and radius of each star, at most one in a square. They thin out toward the horizon. */
function starsOf(stage: Stage): [number, number, number][] {
  const { size: [width], horizon, relief, unit } = stage, sun = sunOf(stage), pitch = 58 * unit;
  if (!isNight(stage.palette) || sun.radius === 0) return [];
  const stars: [number, number, number][] = [], bottom = horizon - 0.3 * relief;
  for (let row = 0; row * pitch < bottom; row++) {
    for (let column = 0; column * pitch < width; column++) {
      const draw = (which: number) => chance(hash(hash(hash(stage.seed, -3), row), column), which);
      const x = (column + 0.1 + 0.8 * draw(0)) * pitch, y = (row + 0.3 + 0.8 * draw(1)) * pitch;
      const clear = Math.hypot(x - sun.x, y - sun.y) > 1.3 * sun.radius + 30 * unit;
      if (clear && draw(2) < 0.8 * (1 - y / bottom)) {
        stars.push([x, y, unit * (1.1 + 1.8 * draw(3) ** 3)]);
      }
    }
  }
  return stars;
}
