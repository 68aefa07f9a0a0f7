import { UsageError } from "../../core/errors.ts";
import type { Option } from "../../core/options/option.ts";
import { quote, suggestion } from "../../core/text.ts";
import type { Colour } from "./colour.ts";
import { type PaletteName, PALETTES } from "./named_palettes.ts";
import type { Stops } from "./ramp.ts";
import { randomPalette } from "./random_palette.ts";

export type { PaletteName };

/** The colours of a picture, as plain numbers that can go to a worker. */
export interface Palette {
  /** The ground, from the lowest (0) to the highest (1). */
  readonly ground: Stops;
  /** Layers, from the nearest (0) to the farthest (1). The haze is already in it. */
  readonly layers: Stops;
  /** The sky, which is also the paper behind lines. A `sun` that it lacks is made to suit. */
  readonly sky: {
    readonly top: Colour;
    readonly horizon: Colour;
    readonly sun?: Colour;
  };
  /** What distant ground fades into. */
  readonly haze: Colour;
  /** Lines and outlines. It stands out against the sky. */
  readonly ink: Colour;
  /** What that ink is plotted on, if the sky is too strong a colour. */
  readonly paper?: Colour;
  /** The colours of a drawing in lines alone, if they are not the ink on the sky. */
  readonly print?: {
    readonly paper: Colour;
    /** From the nearest layer (0) to the farthest (1). */
    readonly inks: Stops;
    readonly sun: Colour;
  };
}

/** A palette's name, `random`, or CSS colours as an array or with commas between them. */
export type PaletteChoice =
  | PaletteName
  | "random"
  | (string & Record<never, never>)
  | readonly string[];

/** A checked choice: a name, or the user's colours. */
export type PaletteValue = PaletteName | "random" | readonly string[];

const MOST_COLOURS = 256;
const LONGEST_COLOUR = 100;

/** Declares a palette. `also` gives names that the node handles itself. */
export function paletteOption<const Also extends string = never>(
  summary: string,
  rules: { default: PaletteName | "random"; also?: readonly Also[] },
): Option<PaletteValue | NoInfer<Also>> {
  const names = [...Object.keys(PALETTES), "random", ...rules.also ?? []];
  const allowed = `${names.join(", ")}, or up to ${MOST_COLOURS} CSS colours such as navy,#fc9`;
  const colours = { type: "array", items: { type: "string" }, minItems: 1, maxItems: MOST_COLOURS };
  return {
    kind: "text",
    summary,
    default: rules.default,
    allowed,
    schema: { anyOf: [{ enum: names }, { type: "string" }, colours] },
    parse: (word) => word,
    accept(value, name) {
      if (typeof value !== "string") return acceptColours(value);
      const word = value.trim().toLowerCase();
      if (names.includes(word)) return word as PaletteName;
      if (/^[\w -]*$/.test(word) && !/^[\da-f]{6}$/.test(word)) {
        const hint = suggestion(word, names) || " (one colour's name needs a comma after it)";
        throw new UsageError(`${name} must be ${allowed}, got ${quote(value)}${hint}`);
      }
      return acceptColours(splitColours(value));
    },
  };
}

/** The colours that a checked choice stands for. Only `random` uses the seed. */
export async function paletteOf(value: PaletteValue, seed: number): Promise<Palette> {
  if (value === "random") return randomPalette(seed);
  if (typeof value === "string") return { ground: PALETTES[value].layers, ...PALETTES[value] };
  const { ownPalette } = await import("./own_palette.ts");
  return ownPalette(value);
}

/** Splits at the commas outside brackets. A pasted JSON array loses its punctuation. */
function splitColours(text: string): string[] | undefined {
  if (text.length > MOST_COLOURS * LONGEST_COLOUR) return undefined;
  const parts = text.replace(/[[\]"']/g, "").match(/(?:\([^()]*\)|[^,])+/g) ?? [];
  return parts.filter((part) => part.trim());
}

function acceptColours(value: unknown): readonly string[] | undefined {
  if (!Array.isArray(value) || value.length < 1 || value.length > MOST_COLOURS) return undefined;
  const texts = Array.from(value, (text) => typeof text === "string" ? text.trim() : "");
  return texts.every((text) => text && text.length <= LONGEST_COLOUR)
    ? Object.freeze(texts)
    : undefined;
}
