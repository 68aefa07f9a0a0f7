import * as culori from "npm:culori@4.0.2/fn";
import { UsageError } from "../../core/errors.ts";
import { quote, suggestion } from "../../core/text.ts";
import { type Colour, colourOf, mix, oklabOf } from "./colour.ts";
import type { Palette } from "./palette.ts";
import { evenly } from "./ramp.ts";

const rgb = culori.useMode(culori.modeRgb);
const { modeHsl, modeHwb, modeLab, modeLch, modeOklab, modeOklch, modeP3 } = culori;
for (const mode of [modeHsl, modeHwb, modeLab, modeLch, modeOklab, modeOklch, modeP3]) {
  culori.useMode(mode);
}

/** A palette whose ramps are these CSS colours, with a sky and an ink to suit them. */
export function ownPalette(texts: readonly string[]): Palette {
  const colours = texts.map((text) => parseColour(text, "palette"));
  const first = colours[0], last = colours.at(-1)!;
  const [near, far] = [first, last].map((colour) => oklabOf(colour)[0]);
  // The sky carries on where the ramp was heading, unless the last colour leaves no room for that.
  const dark = far < 0.6 && far < near - 0.05;
  const beyond = dark ? 0x000000 : 0xffffff;
  const horizon = far > 0.95 || dark && far < 0.15
    ? mix(last, mix(first, 0x808080, 0.5), 0.25)
    : mix(last, beyond, dark ? 0.6 : 0.75);
  const distance = (colour: Colour) => Math.abs(oklabOf(colour)[0] - oklabOf(horizon)[0]);
  const boldest = colours.reduce((best, one) => distance(one) > distance(best) ? one : best);
  return {
    ground: evenly(...colours),
    layers: colours.length > 1 ? evenly(...colours) : evenly(first, mix(first, horizon, 0.75)),
    sky: { top: mix(horizon, last, 0.35), horizon },
    haze: mix(horizon, last, 0.3),
    ink: distance(boldest) > 0.3 ? boldest : mix(boldest, 0xffffff - beyond, 0.6),
  };
}

/** A CSS colour. `option` is what an error calls its source. */
export function parseColour(text: string, option: string): Colour {
  const parsed = rgb(text.toLowerCase());
  if (!parsed) {
    const hint = suggestion(text, Object.keys(culori.colorsNamed));
    throw new UsageError(`${option} must hold CSS colours, got ${quote(text)}${hint}`);
  }
  const { r = 0, g = 0, b = 0, alpha = 1 } = parsed;
  if (alpha < 1) throw new UsageError(`${option} must hold opaque colours, got ${quote(text)}`);
  return colourOf([r, g, b]);
}
