import { chance, seedOf } from "../../core/hash.ts";
import { fromOklch, mix } from "./colour.ts";
import type { Palette } from "./palette.ts";
import { evenly } from "./ramp.ts";

/**
 * Hues in degrees, of the shadow and of the light, each with how far it may stray. No path between
 * two of them is dark while it is yellow, which would look like mud.
 */
const MOODS = [
  { shadow: 275, light: 425, stray: 20 }, // indigo, through rose, to gold
  { shadow: 255, light: 385, stray: 20 }, // blue, through lilac, to pink
  { shadow: 330, light: 435, stray: 15 }, // plum, through red, to amber
  { shadow: 245, light: 115, stray: 20 }, // navy, through teal, to straw
  { shadow: 195, light: 100, stray: 15 }, // pine, through sage, to cream
  { shadow: 270, light: 205, stray: 20 }, // blue to ice
  { shadow: 15, light: 75, stray: 10 }, // rust to sand
];

const STEPS = [0, 0.2, 0.4, 0.6, 0.8, 1];

/** Colours along one path in Oklch, from a dark shadow to a pale light. The hue turns one way. */
export function randomPalette(seed: number): Palette {
  const own = seedOf(seed, "palette", 0);
  let drawn = 0;
  const between = (low: number, high: number) => low + (high - low) * chance(own, drawn++);

  const mood = MOODS[Math.floor(between(0, MOODS.length))];
  const shadow = mood.shadow + between(-mood.stray, mood.stray);
  const light = mood.light + between(-mood.stray, mood.stray);
  const darkest = between(0.19, 0.28), lightest = between(0.92, 0.96);
  const chroma = between(0.06, 0.135), lag = between(1, 1.6);
  const along = (t: number) => {
    const hue = shadow + (light - shadow) * t ** lag;
    // At the same chroma, greens look louder than reds and blues.
    const calm = 1 - 0.3 * Math.max(0, Math.cos((hue - 150) * Math.PI / 180));
    const swell = 0.4 + 0.6 * Math.sin(Math.PI * t ** 1.2);
    return fromOklch(darkest + (lightest - darkest) * t, chroma * swell * calm, hue);
  };

  const horizon = along(1);
  const cool = Math.abs(light - shadow) > 90 && between(0, 1) < 0.6;
  const top = cool
    ? fromOklch(between(0.7, 0.84), chroma * 0.55, shadow - 10)
    : mix(along(between(0.7, 0.85)), horizon, 0.25);
  return {
    ground: evenly(...STEPS.map((t) => along(0.25 + 0.75 * t))),
    layers: evenly(...STEPS.map((t) => along(0.84 * t))),
    sky: { top, horizon },
    haze: along(0.92),
    ink: along(0),
  };
}
