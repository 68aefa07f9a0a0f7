import { type Colour, distance, mix, mixByHue, oklabOf } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { chance, hash } from "../../core/hash.ts";
import { printOf } from "./paints.ts";
import type { Sun } from "./scene.ts";
import { circle, type Gradient, type Path, type Shape } from "./shapes.ts";
import type { Stage } from "./stage.ts";

/** A sky that is less light than this has stars. */
const NIGHT = 0.35;

/** The least distance in Oklab at which a disc shows on the low sky. Higher up, it takes twice this. */
const DISTINCT = 0.03;

/** Whether a palette's sky is dark enough for a moon and stars. */
export function isNight({ sky }: Palette): boolean {
  return oklabOf(sky.top)[0] < NIGHT;
}

/** Whether a palette's sky is so pale that nothing paler would show on it. */
export function isBarePaper({ sky }: Palette): boolean {
  return oklabOf(sky.top)[0] > 0.86;
}

/** How light the top of the page is, from 0 to 1. */
function skyLightness(stage: Stage): number {
  return oklabOf(printOf(stage)?.paper ?? stage.palette.sky.top)[0];
}

/** The sky's colours, down to the horizon. */
export function skyOf({ palette, horizon, relief }: Stage): Gradient {
  const { top, horizon: low } = palette.sky;
  // By day the top's colour is a band that soon gives way to paper, as in a woodblock print.
  const share = (t: number) => isNight(palette) ? t ** 2.2 : 1 - (1 - t) ** 2.4;
  // Straight across, opposite hues would meet in grey; round the hues, they would be garish.
  const colours = Array.from({ length: 13 }, (_, k) => share(k / 12))
    .map((t) => mix(mixByHue(top, low, t), mix(top, low, t), 0.55));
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
  const { sky, layers, ink } = palette;
  if (sky.sun !== undefined) return sky.sun;
  const shows = (sun: Colour) =>
    distance(sun, sky.top) >= 2 * DISTINCT && distance(sun, sky.horizon) >= DISTINCT;
  const pale = mix(sky.horizon, 0xffffff, isNight(palette) ? 0.9 : 0.75);
  if (oklabOf(sky.top)[0] <= 0.92 && shows(pale)) return pale;
  const tints = layers.slice(0, -1).map(([, colour]) => mix(sky.top, colour, 0.5));
  return tints.findLast(shows) ?? mix(sky.top, ink, 0.5);
}

/** Whether the sun glows. One that borrows a dark colour of the land would only smudge the sky. */
export function hasGlow(stage: Stage): boolean {
  const { sun, horizon } = stage.palette.sky;
  return sun !== undefined || oklabOf(sunColour(stage))[0] >= oklabOf(horizon)[0];
}

/** The colour of a streak of cloud: paler than a coloured sky, and of the sun's on bare paper. */
export function cloudColour(stage: Stage): Colour {
  const { palette } = stage, { top, horizon } = palette.sky, sun = sunColour(stage);
  if (isNight(palette)) return mix(top, horizon, 0.7);
  return isBarePaper(palette) ? mixByHue(sun, horizon, 0.3) : mix(horizon, 0xffffff, 0.45);
}

/** How much the sky glows at a place, from 1 at the sun's rim down to 0. With no disc, it is wider. */
export function glowOf(stage: Stage): (x: number, y: number) => number {
  if (!hasGlow(stage)) return () => 0;
  const { x: sunX, y: sunY, radius } = sunOf(stage), reach = glowReach(stage);
  return (x, y) => Math.exp(-Math.max(Math.hypot(x - sunX, y - sunY) - radius, 0) / reach);
}

/** The distance over which the glow falls to 1 / e. */
export function glowReach(stage: Stage): number {
  return (sunOf(stage).radius > 0 ? 150 : 300) * stage.unit;
}

/** The stars, as dots. */
export function starShape(stage: Stage): Shape {
  const paths = starsOf(stage).map(([x, y, size]) => circle(x, y, 0.8 * size));
  return { paths, paint: sunColour(stage), opacity: 0.85 };
}

/** The sun or moon as a flat disc. */
export function discOf(stage: Stage): Shape {
  const { x, y, radius } = sunOf(stage);
  return { paths: radius > 0 ? [circle(x, y, radius)] : [], paint: sunColour(stage) };
}

/** The sun or moon as rings `gap` apart, which the ridges have yet to cut. */
export function sunLines(stage: Stage, gap: number): Path[] {
  const { x, y, radius } = sunOf(stage), paths = [];
  // Each starts a little further round, or their joins would line up as a seam.
  for (let ring = radius; ring > stage.unit; ring -= gap) {
    paths.push(circle(x, y, ring, 0.5 * paths.length));
  }
  return paths;
}

/** The x, y and radius of each star, at most one in a square. They thin out toward the horizon. */
export function starsOf(stage: Stage): [number, number, number][] {
  const { size: [width], horizon, relief, unit } = stage, sun = sunOf(stage), pitch = 58 * unit;
  if (skyLightness(stage) >= NIGHT || stage.settings.sun === 0) return [];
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
