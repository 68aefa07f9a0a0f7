import { clamp } from "../../core/clamp.ts";
import { type Colour, fromOklab, mix, oklabOf } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { colourAt } from "../palette/ramp.ts";
import type { Gradient } from "./shapes.ts";
import type { Ridge, Stage } from "./stage.ts";

/** A layer's own colour, which pales with distance. */
export function colourOfRidge({ depth }: Ridge, { palette }: Stage): Colour {
  return colourAt(palette.layers, 1 - depth);
}

/** The colour of the thickest mist at a layer's foot. */
function mistOf({ depth }: Ridge, { palette }: Stage): Colour {
  return mix(colourAt(palette.layers, 1.45 - depth), palette.haze, 0.45);
}

/** A colour at a layer's summits, which fades into mist at its foot. */
export function misted(colour: Colour, ridge: Ridge, stage: Stage): Gradient {
  const { settings: { haze }, palette, unit, relief, spacing } = stage;
  const mist = mistOf(ridge, stage);
  const share = haze * (1.9 - 1.05 * Math.min(ridge.depth, 1));
  // A far peak that towers over its layer rises out of the haze.
  const towering = clamp((ridge.middle - ridge.top) / (200 * unit) - 0.6) * clamp(1 - ridge.depth);
  const summit = mix(colour, colourAt(palette.layers, 0.3), 0.7 * haze * towering);
  return {
    top: (ridge.top + ridge.middle) / 2,
    bottom: ridge.middle + Math.min(0.3 * relief, 90 * unit) + spacing + 1,
    colours: [0, 0.4, 1].map((t) => mix(summit, mist, t * Math.min(share, 1))),
  };
}

/** A colour in more light (up to 1) or less (down to −1). Its hue leans along the ramp. */
export function lit(colour: Colour, light: number, { palette }: Stage): Colour {
  const [lightness, a, b] = oklabOf(colour);
  const [, towardA, towardB] = oklabOf(colourAt(palette.layers, light > 0 ? 0.65 : 0.25));
  const turn = 0.35 * Math.abs(light);
  return fromOklab(lightness + 0.15 * light, a + (towardA - a) * turn, b + (towardB - b) * turn);
}

/** Ink that is fainter with distance. */
export function inkOf({ depth }: Pick<Ridge, "depth">, stage: Stage): Colour {
  const { palette, settings } = stage, print = printOf(stage);
  if (print) return colourAt(print.inks, 2 * settings.haze * (1 - depth));
  return mix(palette.ink, paperOf(palette), 0.8 * settings.haze * (1 - depth));
}

/** Whether a picture is of strokes alone, on bare paper. */
export function inLines({ settings, pen }: Stage): boolean {
  return settings.style === "lines" || pen !== undefined;
}

/** The ink of the sky in a picture of lines. With no haze, all is in one ink. */
export function accentOf(stage: Stage): Colour {
  const print = printOf(stage);
  return (stage.settings.haze > 0 ? print?.sun : print?.inks[0][1]) ?? stage.palette.ink;
}

/** Whether a picture in lines is of light ink on dark paper. */
export function onDarkPaper(stage: Stage): boolean {
  return oklabOf(printOf(stage)?.paper ?? paperOf(stage.palette))[0] < 0.5;
}

/** The palette's own colours for lines alone, if they apply. A plot has the colours of its pens. */
export function printOf({ palette, settings, pen }: Stage): Palette["print"] {
  return settings.style === "lines" && pen === undefined ? palette.print : undefined;
}

/** The palette's paper, or else the colour of the sky that ink shows best on. */
export function paperOf({ ink, sky, paper }: Palette): Colour {
  return paper ?? boldestOn(ink, sky.horizon, sky.top);
}

/** Whichever of two colours differs more in lightness from a third. */
export function boldestOn(ground: Colour, a: Colour, b: Colour): Colour {
  const [under, first, second] = [ground, a, b].map((colour) => oklabOf(colour)[0]);
  return Math.abs(first - under) >= Math.abs(second - under) ? a : b;
}
