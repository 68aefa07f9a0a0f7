import { type PaletteChoice, paletteOption, type PaletteValue } from "../palette/palette.ts";
import { choice } from "../../core/options/kinds.ts";
import { fraction, number } from "../../core/options/numbers.ts";
import type { Option } from "../../core/options/option.ts";

/** A way to draw layers. */
export type ArtStyle = "fill" | "lines" | "bars" | "trace" | "flow" | "cells" | "stack";

/** The styles that work on any terrain. */
export const STYLES: readonly ArtStyle[] = [
  "fill",
  "lines",
  "bars",
  "trace",
  "flow",
  "cells",
  "stack",
];

/** The options that `draw` and `flyby` share. */
export interface ArtOptions<Style = ArtStyle> {
  /** How the layers are drawn. */
  style?: Style;
  /** A named palette, random for one made from the seed, or your own colours from near to far. */
  palette?: PaletteChoice;
  /** The height from the lowest ground to the highest, as a share of the page's height. */
  relief?: number;
  /** Where the farthest layer stands, as a share of the way down the page. */
  horizon?: number;
  /** How much mist lies at the foot of each layer. */
  haze?: number;
  /** The width of a line along each crest, in thousandths of the page's height. */
  outline?: number;
  /** Multiplies the number of bars, particles, strokes, cells, or lines under a crest. */
  density?: number;
  /** The sun's radius, as a share of the page's height; 0 leaves it out. Default: random. */
  sun?: number;
}

/** The checked options that decide a picture's shapes. */
export interface ArtSettings {
  readonly style: ArtStyle;
  readonly relief?: number;
  readonly horizon?: number;
  readonly haze: number;
  readonly outline?: number;
  readonly density: number;
  readonly sun?: number;
}

/** Declarations for {@linkcode ArtOptions}. */
export const ART_OPTIONS:
  & { readonly [K in keyof Required<ArtSettings>]: Option<ArtSettings[K]> }
  & { readonly palette: Option<PaletteValue> } = {
    style: choice("How the layers are drawn.", STYLES, { default: "fill" }),
    palette: paletteOption(
      "A named palette, random for one made from the seed, or your own colours from near to far.",
      { default: "random" },
    ),
    relief: fraction(
      "The height from the lowest ground to the highest, as a share of the page's height.",
    ),
    horizon: fraction("Where the farthest layer stands, as a share of the way down the page."),
    haze: fraction("How much mist lies at the foot of each layer.", { default: 0.5 }),
    outline: number("The width of a line along each crest, in thousandths of the page's height.", {
      min: 0,
      max: 20,
    }),
    density: number(
      "Multiplies the number of bars, particles, strokes, cells, or lines under a crest.",
      { default: 1, min: 0, max: 4 },
    ),
    sun: number(
      "The sun's radius, as a share of the page's height; 0 leaves it out. Default: random.",
      { min: 0, max: 0.5 },
    ),
  };
