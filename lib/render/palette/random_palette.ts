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
  indigo:    [2, [.20, .055, 265], [.42, .09, 255], [.74, .055, 240], [.96, .022, 88], [.93, .030, 85], [.62, .19, 33]],
  prussian:  [2, [.22, .05, 255], [.45, .085, 240], [.74, .055, 210], [.95, .035, 88], [.50, .095, 245], [.63, .20, 33]],
  cobalt:    [1.5, [.23, .08, 266], [.47, .14, 260], [.76, .075, 250], [.96, .018, 85], [.94, .025, 80], [.76, .17, 64]],
  pines:     [3, [.21, .04, 190], [.45, .08, 168], [.75, .07, 152], [.96, .030, 98], [.91, .04, 110], [.70, .17, 50]],
  jade:      [3, [.23, .04, 200], [.49, .08, 178], [.75, .065, 165], [.96, .028, 95], [.92, .045, 90], [.63, .18, 33]],
  moss:      [2, [.23, .04, 175], [.49, .085, 146], [.76, .085, 124], [.96, .025, 92], [.92, .035, 88], [.63, .19, 36]],
  petrol:    [3, [.21, .035, 230], [.44, .065, 212], [.73, .05, 198], [.95, .035, 85], [.85, .105, 84], [.64, .17, 36]],
  celadon:   [2, [.24, .045, 235], [.51, .08, 208], [.78, .065, 188], [.96, .025, 95], [.76, .075, 205], [.67, .18, 38]],
  // Earth.
  ochre:     [3.5, [.23, .035, 225], [.52, .055, 155], [.77, .12, 84], [.95, .030, 90], [.91, .035, 88], [.58, .17, 33]],
  clay:      [1.5, [.22, .04, 350], [.50, .135, 389], [.77, .10, 416], [.95, .030, 85], [.89, .06, 78], [.62, .19, 34]],
  mustard:   [1.5, [.19, .04, 265], [.41, .07, 258], [.69, .055, 240], [.94, .05, 92], [.85, .125, 80], [.60, .19, 32]],
  lacquer:   [2, [.19, .035, 370], [.46, .16, 385], [.70, .15, 400], [.95, .025, 82], [.92, .030, 80], [.76, .16, 70]],
  madder:    [2, [.22, .05, 330], [.46, .13, 365], [.74, .095, 382], [.96, .022, 80], [.91, .040, 75], [.74, .16, 62]],
  // Snow.
  snow:      [1, [.23, .05, 258], [.55, .085, 252], [.84, .045, 240], [.975, .012, 95], [.62, .10, 248], [.64, .19, 32]],
  glacier:   [2, [.25, .06, 250], [.55, .10, 232], [.83, .06, 210], [.97, .016, 95], [.84, .055, 220], [.73, .17, 55]],
  // Dusk.
  slate:     [1.5, [.21, .045, 262], [.43, .08, 258], [.70, .06, 262], [.95, .035, 78], [.76, .125, 48], [.62, .19, 33]],
  coral:     [2, [.22, .04, 230], [.46, .07, 212], [.73, .05, 200], [.94, .04, 75], [.78, .115, 40], [.61, .20, 30]],
  heather:   [2.5, [.22, .055, 285], [.44, .095, 298], [.72, .075, 330], [.95, .030, 82], [.88, .07, 70], [.70, .17, 48]],
  afterglow: [1.5, [.19, .045, 265], [.40, .09, 278], [.65, .10, 315], [.83, .12, 58], [.45, .10, 282], [.96, .07, 95]],
  // Night.
  midnight:  [3, [.17, .035, 265], [.35, .07, 258], [.56, .07, 245], [.70, .06, 228], [.21, .055, 264], [.95, .045, 92]],
  aurora:    [2, [.17, .03, 245], [.35, .05, 220], [.54, .065, 198], [.72, .075, 178], [.21, .04, 245], [.88, .12, 88]],
};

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
    haze: mix(along(1), horizon, 0.6),
    ink: night ? mix(sun, horizon, 0.08) : along(0.08),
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
        paper: fromOklch(0.96, 0.02, 88),
        inks: evenly(along(0.15, 0.24), along(0.4, 0.4), along(0.6, 0.54)),
        sun: fromOklch(0.61, 0.19, 32 + turn / 2),
      },
  };
}
