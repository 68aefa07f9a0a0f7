import { WATER_OPTIONS, type WaterOptions } from "../../algorithms/water_level.ts";
import { UsageError } from "../../core/errors.ts";
import { MAX_HEIGHT } from "../../core/field.ts";
import { choice, terrains } from "../../core/options/kinds.ts";
import { metres } from "../../core/options/numbers.ts";
import type { Option } from "../../core/options/option.ts";
import type { Terrain } from "../../core/terrain.ts";
import { counted } from "../../core/text.ts";
import { type AlbedoPreset, PRESETS } from "./presets.ts";

/** Options for `albedo`. */
export interface AlbedoOptions extends WaterOptions {
  /** The climate, or none for only your own layers. */
  preset?: AlbedoPreset | "none";
  /** The height at which snow starts. Default: by the preset, the relief and the latitude. */
  snowLine?: number;
  /** The weight of each layer of your own, read as a mask is. */
  layer?: readonly Terrain[];
  /** A CSS colour for each layer, or several with slashes between, which mottle it. */
  colours?: string | readonly string[];
  /** Each layer covers those before it, or layers share a cell by their weights. */
  mode?: "cover" | "share";
}

/** Those options once they are checked, with a `T` for each terrain. */
export interface Look<T> {
  preset: AlbedoPreset | "none";
  snowLine?: number;
  layer?: readonly T[];
  colours?: readonly string[];
  mode: "cover" | "share";
  water?: T;
  seaLevel?: number;
}

const MOST_LAYERS = 32, LONGEST_COLOURS = 800;

const colours: Option<readonly string[] | undefined> = {
  kind: "text",
  summary: "A CSS colour for each layer, or several with slashes between, which mottle it.",
  allowed: `the colours of up to ${MOST_LAYERS} layers, such as tan/wheat,#555`,
  schema: {
    anyOf: [
      { type: "string" },
      { type: "array", items: { type: "string" }, minItems: 1, maxItems: MOST_LAYERS },
    ],
  },
  parse: (word) => word,
  accept(value) {
    const each = typeof value === "string" && value.length <= MOST_LAYERS * LONGEST_COLOURS
      // Splits at the commas outside brackets. A pasted JSON array loses its punctuation.
      ? value.replace(/[[\]"']/g, "").trim().match(/(?:\([^()]*\)|[^,])+/g)
      : value;
    if (!Array.isArray(each) || each.length < 1 || each.length > MOST_LAYERS) return undefined;
    const texts = Array.from(each, (text) => typeof text === "string" ? text.trim() : "");
    const fit = texts.every((text) => shadesOf(text).length && text.length <= LONGEST_COLOURS);
    return fit ? Object.freeze(texts) : undefined;
  },
};

/** The declarations of {@linkcode AlbedoOptions}. */
export const ALBEDO_OPTIONS = {
  preset: choice(
    "The climate, or none for only your own layers.",
    [...Object.keys(PRESETS) as AlbedoPreset[], "none"],
    { default: "temperate" },
  ),
  snowLine: metres(
    "The height at which snow starts. Default: by the preset, the relief and the latitude.",
    { min: -MAX_HEIGHT, max: MAX_HEIGHT },
  ),
  ...WATER_OPTIONS,
  layer: {
    ...terrains("The weight of each layer of your own, read as a mask is.", { max: MOST_LAYERS }),
    required: false,
  } as Option<readonly Terrain[] | undefined>,
  colours,
  mode: choice("Each layer covers those before it, or layers share a cell by their weights.", [
    "cover",
    "share",
  ], { default: "cover" }),
};

/** The colours of one layer: its text, split at the slashes outside brackets. */
export function shadesOf(text: string): string[] {
  return (text.match(/(?:\([^()]*\)|[^/])+/g) ?? []).map((one) => one.trim()).filter(Boolean);
}

/** Checks the options against each other. */
export function checkLook({ preset, snowLine, layer = [], colours = [] }: Look<Terrain>): void {
  if (layer.length !== colours.length) {
    throw new UsageError(
      `colours must have one entry for each layer, got ${colours.length} for ` +
        `${counted(layer.length, "layer")}; commas part the layers, as in tan/wheat,#555`,
    );
  }
  if (preset !== "none") return;
  if (layer.length === 0) throw new UsageError("preset none needs at least one layer");
  if (snowLine !== undefined) throw new UsageError("preset none has no snow, so no snow-line");
}
