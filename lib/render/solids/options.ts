// The options of slabs and bars, which meshes and perspective pictures share.

import type { Input } from "../../core/definition.ts";
import { integer, number } from "../../core/options/numbers.ts";
import type { Option } from "../../core/options/option.ts";
import { ridgesBehind } from "../art/layers.ts";

/** How a map is cut into solids. */
export interface Solids {
  style: "slabs" | "bars";
  layers?: number;
  bars: number;
  gap: number;
}

/** The most boxes in a row. */
const MAX_BARS = 512;

/** The options that shape the solids. */
export const SOLID_OPTIONS: { bars: Option<number>; gap: Option<number> } = {
  bars: integer("Boxes in each row of bars.", { default: 48, min: 1, max: MAX_BARS }),
  gap: number(
    "The share of the room that is left empty between slabs or bars.",
    { default: 0.2, min: 0.01, max: 0.99 },
  ),
};

/** Nothing for a surface. With no style, `ridges` is slabs unless water or an albedo covers it. */
export function solidsOf(
  style: Solids["style"] | "surface" | undefined,
  { layers, bars, gap }: Omit<Solids, "style">,
  input: Input,
  covered: boolean,
): Solids | undefined {
  style ??= ridgesBehind(input) && !covered ? "slabs" : "surface";
  return style === "surface" ? undefined : { style, layers, bars, gap };
}
