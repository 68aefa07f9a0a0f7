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
  // Inks on paper, with one accent.
  sumi:      [1.5, [.17, .02, 265], [.42, .028, 258], [.77, .025, 240], [.96, .018, 90], [.93, .022, 85], [.58, .21, 29]],
  indigo:    [1.5, [.20, .055, 265], [.42, .09, 255], [.74, .055, 240], [.96, .022, 88], [.93, .030, 85], [.62, .19, 33]],
  cobalt:    [1.5, [.23, .08, 266], [.47, .14, 260], [.76, .075, 250], [.96, .018, 85], [.94, .025, 80], [.79, .16, 76]],
  pines:     [2, [.21, .04, 190], [.45, .08, 168], [.75, .07, 152], [.96, .030, 92], [.92, .04, 88], [.79, .15, 76]],
  jade:      [2, [.23, .04, 200], [.49, .08, 178], [.75, .065, 165], [.96, .025, 80], [.92, .035, 60], [.72, .14, 24]],
  moss:      [1.5, [.23, .04, 175], [.49, .085, 146], [.76, .085, 124], [.96, .025, 92], [.92, .035, 88], [.65, .18, 40]],
  ochre:     [2.5, [.23, .035, 225], [.52, .055, 155], [.77, .12, 84], [.95, .030, 90], [.91, .035, 88], [.62, .16, 40]],
  lacquer:   [1.5, [.19, .035, 370], [.46, .16, 385], [.70, .15, 400], [.95, .025, 82], [.92, .030, 80], [.78, .15, 74]],
  heather:   [1.5, [.22, .055, 285], [.44, .095, 298], [.72, .075, 330], [.95, .030, 82], [.90, .045, 70], [.70, .15, 46]],
  // A coloured sky, with a pale sun.
  prussian:  [1.5, [.22, .05, 255], [.45, .085, 240], [.74, .055, 210], [.92, .055, 82], [.46, .095, 245], [.98, .03, 92]],
  petrol:    [2, [.21, .035, 230], [.44, .065, 212], [.70, .06, 198], [.90, .095, 88], [.77, .15, 72], [.98, .025, 95]],
  coral:     [2, [.22, .04, 230], [.46, .07, 212], [.70, .06, 200], [.88, .075, 62], [.68, .16, 30], [.97, .035, 90]],
  vermilion: [1.5, [.19, .04, 265], [.38, .07, 262], [.62, .07, 268], [.84, .12, 68], [.60, .19, 33], [.96, .05, 92]],
  mesa:      [1.5, [.24, .05, 365], [.52, .14, 390], [.76, .12, 416], [.87, .05, 165], [.56, .09, 215], [.98, .03, 92]],
  blossom:   [1.5, [.23, .04, 200], [.46, .07, 180], [.72, .06, 168], [.87, .065, 42], [.72, .12, 10], [.98, .02, 85]],
  snow:      [1, [.23, .05, 258], [.55, .085, 252], [.78, .055, 245], [.89, .055, 55], [.55, .11, 252], [.99, .015, 95]],
  // Dusk.
  slate:     [1, [.21, .045, 262], [.43, .08, 258], [.70, .06, 262], [.95, .035, 78], [.76, .125, 48], [.62, .19, 33]],
  madder:    [1.5, [.22, .05, 320], [.44, .13, 358], [.68, .14, 385], [.88, .10, 72], [.66, .15, 22], [.96, .08, 96]],
  afterglow: [2, [.19, .045, 265], [.40, .07, 280], [.67, .075, 315], [.88, .07, 56], [.52, .06, 275], [.96, .075, 92]],
  // Night.
  midnight:  [2.2, [.17, .035, 265], [.35, .07, 258], [.56, .07, 245], [.70, .06, 228], [.21, .055, 264], [.94, .07, 90]],
  aurora:    [1.5, [.17, .03, 245], [.35, .05, 220], [.54, .065, 198], [.72, .075, 178], [.21, .04, 245], [.88, .12, 88]],
  plum:      [1.5, [.17, .04, 285], [.35, .08, 295], [.55, .10, 320], [.72, .11, 365], [.23, .07, 282], [.93, .07, 80]],
};

const CREAM = fromOklch(0.96, 0.02, 88);
const STEPS = [0, 0.2, 0.4, 0.6, 0.8, 1];

/** One of the moods, turned a little in hue and made more or less vivid. */
export function randomPalette(seed: number): Palette {
  const draw = (which: number) => chance(seedOf(seed, "palette", 0), which);
  const [, near, middle, far, ...sky] = weighted(Object.values(MOODS), ([often]) => often, draw(0));
  const turn = within([-8, 8], draw(1)), vivid = within([0.85, 1.15], draw(2));
  // Yellows and oranges spoil with a small turn, so the sky turns less than the land.
  const [horizon, top, sun] = sky.map(([l, c, h]) => fromOklch(l, c * vivid, h + turn / 3));
  const along = (t: number, lightness?: number): Colour => {
    const [from, to, share] = t < 0.5 ? [near, middle, 2 * t] : [middle, far, 2 * t - 1];
    const [l, c, h] = from.map((start, k) => within([start, to[k]], share));
    return fromOklch(lightness ?? l, c * vivid, h + turn);
  };
  const accent = ([l, c, h]: Triple) => fromOklch(Math.max(l - 0.04, 0.6), 1.1 * c, h + turn / 3);
  const night = sky[1][0] < 0.3;
  return {
    // The ground is lit and shaded later, so it is as light by night as by day.
    ground: evenly(
      ...STEPS.map((t) =>
        mix(along(0.2 + 0.8 * t, within([0.42, 0.86], t)), sun, sky[2][0] > 0.9 ? 0.7 * t ** 4 : 0)
      ),
    ),
    layers: evenly(...STEPS.map((t) => along(t))),
    sky: { top, horizon, sun },
    haze: mix(along(1, sky[0][0] - 0.1), horizon, 0.45),
    ink: night ? mix(sun, horizon, 0.08) : along(0.08),
    paper: night ? undefined : CREAM,
    print: night || draw(3) < 0.2
      ? {
        paper: along(0.1, 0.22),
        inks: evenly(
          mix(along(1, 0.9), horizon, night ? 0 : 0.5),
          along(0.9, 0.8),
          along(0.6, 0.7),
        ),
        sun: night ? sun : fromOklch(0.87, 0.13, 84 + turn / 2),
      }
      : {
        paper: CREAM,
        inks: evenly(along(0.15, 0.24), along(0.4, 0.4), along(0.6, 0.54)),
        // A pale sun would not show on paper, so the sky lends its colour.
        sun: accent(sky[2][0] < 0.9 ? sky[2] : sky[1][2] < 120 ? sky[1] : [0.76, 0.14, 62]),
      },
  };
}
