import { type Colour, mix, oklabOf } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { colourAt, evenly } from "../palette/ramp.ts";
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
  const { top, horizon: low, middle = mix(top, low, 0.5) } = palette.sky;
  const stops = evenly(top, middle, low), ease = isNight(palette) ? 1.8 : 1.1;
  const colours = Array.from({ length: 9 }, (_, k) => colourAt(stops, (k / 8) ** ease));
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
  return {
    kind: isNight(stage.palette) ? "moon" : "sun",
    x,
    y,
    radius,
    side: x < width / 2 ? -1 : 1,
  };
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

/** The stars, and the sun or moon in a halo, or in the marks that a style has for one. */
export function sunShapes(stage: Stage, marks?: Shape[]): Shape[] {
  const sun = sunOf(stage), { x, y, radius, kind } = sun, paint = sunColour(stage);
  if (radius === 0) return marks ?? [];
  const stars = starsOf(stage).map(([x, y, size]) =>
    size > 2.6 * stage.unit ? sparkle(x, y, 3.4 * size) : circle(x, y, size)
  );
  // A sun that is darker than its sky is a flat disc, as in a print.
  const glows = oklabOf(paint)[0] > 0.85 && kind !== "crescent";
  const halo = (glows ? [1, 0.62, 0.34, 0.14] : []).map((reach) => (
    {
      paths: [circle(x, y, radius + reach * (0.7 * radius + 90 * stage.unit))],
      paint,
      opacity: 0.09,
    }
  ));
  return [{ paths: stars, paint, opacity: 0.85 }, ...marks ?? halo, {
    paths: [discOf(sun, stage)],
    paint,
  }];
}

/** The sun or moon as lines `gap` apart, which the ridges have yet to cut. */
export function sunLines(stage: Stage, gap: number): Path[] {
  const sun = sunOf(stage), { x, y, radius } = sun, paths = [];
  if (sun.kind === "crescent" && radius > 0) {
    const count = Math.ceil((1 - HOLLOW) * radius / gap);
    for (let k = 0; k <= count; k++) paths.push(arcOf(sun, stage, 1 - (1 - HOLLOW) * k / count));
  } else for (let ring = radius; ring > stage.unit; ring -= gap) paths.push(circle(x, y, ring));
  return paths;
}

/** The brighter stars, as crosses. */
export function starLines(stage: Stage): Path[] {
  return starsOf(stage).filter(([, , size]) => size > 1.3 * stage.unit).flatMap(([x, y, size]) => {
    const arm = 3.6 * size - 2.4 * stage.unit;
    return [[x - arm, y, x + arm, y], [x, y - arm, x, y + arm]];
  });
}

/** How far a crescent's inner edge bulges, as a share of its radius. */
const HOLLOW = 0.45;

function discOf(sun: Sun, stage: Stage): Path {
  if (sun.kind !== "crescent") return circle(sun.x, sun.y, sun.radius);
  return [...arcOf(sun, stage, 1), ...arcOf(sun, stage, HOLLOW, -1)];
}

/** An arc from one horn of a crescent to the other. The horns face the page's middle. */
function arcOf({ x, y, radius }: Sun, stage: Stage, bulge: number, way = 1): Path {
  const side = sunSide(stage), [cos, sin] = [Math.cos(0.5), Math.sin(0.5)], horns = -0.35;
  const centre = (bulge * bulge - 1) / (2 * (bulge - horns)), own = bulge - centre;
  const reach = way * Math.acos((horns - centre) / own);
  return Array.from({ length: 49 }, (_, k) => reach * (k / 24 - 1)).flatMap((angle) => {
    const out = radius * (centre + own * Math.cos(angle)), along = radius * own * Math.sin(angle);
    return [x + side * (out * cos - along * sin), y + out * sin + along * cos];
  });
}

/** The x, y and radius of each star, at most one in a square. They thin out toward the horizon. */
function starsOf(stage: Stage): [number, number, number][] {
  const { size: [width], horizon, relief, unit } = stage, sun = sunOf(stage), pitch = 58 * unit;
  if (sun.kind === "sun" || sun.radius === 0) return [];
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

function sparkle(x: number, y: number, arm: number): Path {
  const waist = 0.2 * arm;
  return [[0, -arm], [waist, -waist], [arm, 0], [waist, waist], [0, arm], [-waist, waist], [
    -arm,
    0,
  ], [-waist, -waist]]
    .flatMap(([east, down]) => [x + east, y + down]);
}
