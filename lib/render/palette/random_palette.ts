import { chance, seedOf } from "../../core/hash.ts";
import { weighted, within } from "../pick.ts";
import { type Colour, fromOklch, mix, type Triple } from "./colour.ts";
import type { Palette } from "./palette.ts";
import { evenly } from "./ramp.ts";

/**
 * How often it is picked, and then lightness, chroma and hue in Oklch of the nearest layer, a middle
 * one, the farthest, the sky at the horizon, the top of the sky, and the sun.
 */
type Mood = readonly [number, Triple, Triple, Triple, Triple, Triple, Triple];

/** No mood is dark where it is yellow or orange, which would look like mud. */
// deno-fmt-ignore
const MOODS: Readonly<Record<string, Mood>> = {
  sunset:    [3, [.20, .06, 285], [.45, .14, 325], [.72, .15, 380], [.91, .10, 85], [.62, .12, 305], [.98, .05, 95]],
  afterglow: [3, [.19, .05, 265], [.40, .10, 275], [.66, .11, 320], [.87, .10, 55], [.44, .10, 265], [.97, .06, 90]],
  lagoon:    [3, [.23, .05, 235], [.50, .09, 205], [.78, .08, 180], [.95, .05, 95], [.76, .09, 200], [.99, .02, 95]],
  coral:     [3, [.22, .05, 230], [.46, .08, 210], [.74, .06, 200], [.92, .05, 65], [.76, .13, 25], [.98, .03, 85]],
  pines:     [4, [.21, .04, 190], [.46, .08, 165], [.77, .07, 150], [.96, .04, 100], [.85, .05, 175], [.80, .15, 70]],
  jade:      [3, [.24, .05, 200], [.54, .11, 170], [.75, .10, 150], [.96, .05, 105], [.92, .07, 95], [.68, .18, 32]],
  cobalt:    [3, [.21, .08, 268], [.47, .15, 260], [.77, .09, 240], [.96, .02, 85], [.92, .035, 75], [.66, .20, 33]],
  glacier:   [2, [.25, .06, 255], [.54, .10, 240], [.82, .06, 220], [.97, .015, 200], [.66, .12, 245], [.99, .01, 100]],
  lilac:     [2, [.27, .09, 290], [.55, .13, 295], [.80, .08, 315], [.95, .035, 40], [.78, .08, 275], [.99, .02, 70]],
  blossom:   [2, [.26, .08, 335], [.55, .16, 360], [.80, .10, 370], [.96, .03, 65], [.82, .06, 205], [.99, .015, 80]],
  pearl:     [2, [.38, .08, 265], [.66, .08, 260], [.85, .045, 300], [.97, .02, 50], [.87, .06, 10], [.76, .14, 20]],
  sumi:      [2, [.18, .015, 260], [.46, .02, 250], [.80, .012, 230], [.96, .015, 90], [.93, .02, 85], [.60, .21, 29]],
  gold:      [2, [.20, .06, 275], [.42, .11, 275], [.70, .08, 295], [.95, .07, 95], [.85, .14, 82], [.99, .02, 100]],
  ember:     [2, [.19, .06, 320], [.44, .16, 368], [.70, .17, 398], [.91, .10, 85], [.72, .16, 35], [.98, .04, 95]],
  slate:     [2, [.22, .03, 250], [.44, .05, 245], [.72, .04, 255], [.94, .05, 70], [.80, .10, 45], [.99, .02, 85]],
  sorbet:    [2, [.28, .09, 280], [.56, .10, 240], [.81, .09, 185], [.96, .03, 80], [.83, .08, 335], [.99, .015, 90]],
  garnet:    [2, [.20, .06, 355], [.46, .17, 375], [.75, .11, 382], [.96, .02, 70], [.91, .03, 60], [.82, .14, 78]],
  midnight:  [3, [.17, .04, 270], [.35, .08, 265], [.55, .10, 250], [.66, .09, 232], [.19, .06, 272], [.97, .03, 95]],
  aurora:    [2, [.17, .03, 250], [.35, .06, 225], [.53, .09, 195], [.72, .10, 172], [.19, .05, 262], [.97, .03, 130]],
  nocturne:  [3, [.17, .05, 285], [.35, .10, 295], [.52, .14, 325], [.70, .14, 365], [.20, .07, 282], [.96, .05, 85]],
};

const STEPS = [0, 0.2, 0.4, 0.6, 0.8, 1];

/** One of the moods, turned a little in hue and made more or less vivid. */
export function randomPalette(seed: number): Palette {
  const draw = (which: number) => chance(seedOf(seed, "palette", 0), which);
  const [, near, middle, far, ...sky] = weighted(Object.values(MOODS), ([often]) => often, draw(0));
  const turn = within([-14, 14], draw(1)), vivid = within([0.85, 1.15], draw(2));
  // Yellows and oranges spoil with a small turn, so the sky turns less than the land.
  const [horizon, top, sun] = sky.map(([l, c, h]) => fromOklch(l, c * vivid, h + turn / 3));
  const along = (t: number, lightness?: number): Colour => {
    const [from, to, share] = t < 0.5 ? [near, middle, 2 * t] : [middle, far, 2 * t - 1];
    const [l, c, h] = from.map((start, k) => within([start, to[k]], share));
    return fromOklch(lightness ?? l, c * vivid, h + turn);
  };
  const night = sky[1][0] < 0.3;
  // The straight way from a deep blue to gold is through grey.
  const rosy = !night && sky[1][0] < 0.65 && sky[1][2] > 260;
  return {
    // The ground is lit and shaded later, so it is as light by night as by day.
    ground: evenly(
      ...STEPS.map((t) =>
        mix(along(0.2 + 0.8 * t, within([0.42, 0.86], t)), sun, sky[2][0] > 0.9 ? 0.7 * t ** 4 : 0)
      ),
    ),
    layers: evenly(...STEPS.map((t) => along(t))),
    sky: { top, horizon, sun, ...rosy && { middle: fromOklch(0.73, 0.12, 355 + turn) } },
    haze: mix(along(1), horizon, 0.6),
    ink: night ? mix(sun, horizon, 0.08) : along(0.08),
    print: night || draw(3) < 0.45
      ? {
        paper: along(0.1, 0.22),
        inks: evenly(
          mix(along(1, 0.9), horizon, night ? 0 : 0.5),
          along(0.9, 0.8),
          along(0.6, 0.7),
        ),
        sun: night ? sun : fromOklch(0.93, 0.08, 62 + turn / 2),
      }
      : {
        paper: mix(horizon, 0xffffff, 0.45),
        inks: evenly(along(0.15, 0.24), along(0.4, 0.4), along(0.6, 0.54)),
        sun: fromOklch(0.66, 0.2, 32 + turn),
      },
  };
}
