import { type Colour, mix, mixByHue, oklabOf } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { chance, hash } from "../../core/hash.ts";
import { printOf } from "./paints.ts";
import type { Sun } from "./scene.ts";
import { circle, type Gradient, type Path, type Shape } from "./shapes.ts";
import type { Stage } from "./stage.ts";

/** A sky that is less light than this has stars. */
const NIGHT = 0.35;

/** A crescent's thickness, in radii. */
const SICKLE = 0.46;

/** Whether a palette's sky is dark enough for a moon and stars. */
export function isNight({ sky }: Palette): boolean {
  return oklabOf(sky.top)[0] < NIGHT;
}

/** How light the top of the page is, from 0 to 1. */
export function skyLightness(stage: Stage): number {
  return oklabOf(printOf(stage)?.paper ?? stage.palette.sky.top)[0];
}

/** The sky's colours, down to the horizon. */
export function skyOf({ palette, horizon, relief }: Stage): Gradient {
  const { top, horizon: low } = palette.sky;
  // By day the top's colour is a band that soon gives way to paper, as in a woodblock print.
  const share = (t: number) => isNight(palette) ? t ** 2.2 : 1 - (1 - t) ** 2.4;
  const colours = Array.from({ length: 13 }, (_, k) => mixByHue(top, low, share(k / 12)));
  return { top: 0, bottom: Math.max(horizon - 0.25 * relief, 1), colours };
}

/** At each point of a crest, the y below which the layers hide the sky. */
export function skylineOf({ ridges, size: [, height] }: Stage): Float32Array {
  const skyline = new Float32Array(ridges[0]?.crest.length ?? 1).fill(height);
  for (const { crest } of ridges) {
    for (let i = 0; i < crest.length; i++) if (crest[i] < skyline[i]) skyline[i] = crest[i];
  }
  return skyline;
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
  const sun = sunOf(stage), { x, y, radius, crescent } = sun;
  const outline = crescent ? [...arcOf(sun, 0, 1), ...arcOf(sun, 1, -1)] : circle(x, y, radius);
  return { paths: radius > 0 ? [outline] : [], paint: sunColour(stage) };
}

/** The sun or moon as rings or arcs at most `gap` apart, which the ridges have yet to cut. */
export function sunLines(stage: Stage, gap: number): Path[] {
  const sun = sunOf(stage), { x, y, radius, crescent } = sun, paths = [];
  if (crescent) {
    const gaps = Math.ceil(SICKLE * radius / gap);
    return Array.from({ length: gaps + 1 }, (_, k) => arcOf(sun, k / gaps, k % 2 ? -1 : 1));
  }
  for (let ring = radius; ring > stage.unit; ring -= gap) paths.push(circle(x, y, ring));
  return paths;
}

/**
 * An arc from one horn of a crescent to the other, one `way` or back. `inward` is 0 for its outer
 * edge and 1 for its inner. It opens toward the middle of the page, and a little upward.
 */
function arcOf({ x, y, radius, side }: Sun, inward: number, way: number): Path {
  const [horn, half] = [Math.cos(2), Math.sin(2)], belly = 1 - SICKLE * inward;
  const centre = (belly * belly - 1) / (2 * (belly - horn)), span = Math.atan2(half, horn - centre);
  const [cos, sin] = [Math.cos(0.45), Math.sin(0.45)];
  return Array.from({ length: 65 }, (_, k) => way * span * (k / 32 - 1)).flatMap((angle) => {
    const u = centre + (belly - centre) * Math.cos(angle), v = (belly - centre) * Math.sin(angle);
    return [x + side * radius * (u * cos - v * sin), y + radius * (u * sin + v * cos)];
  });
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
  if (skyLightness(stage) >= NIGHT || stage.settings.sun === 0 || stage.scenery?.clouds) return [];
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
