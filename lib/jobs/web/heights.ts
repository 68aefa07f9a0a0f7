// What is particular to web tiles of heights, beside those of pictures.

import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import { counted, figure } from "../../core/text.ts";
import type { Step } from "../../engine/step.ts";
import type { OpenWebTiles } from "../../io/formats/web/open.ts";
import type { Encoding } from "../../io/formats/web/tile_json.ts";
import type { Level } from "./level.ts";

/** How `write` makes its tiles. */
export interface HeightTiles {
  /** Its options, with the defaults of web tiles. */
  options: Record<string, unknown>;
  /** Unset for grey tiles. */
  encoding?: Encoding["format"];
  /** True if holes are stored as 0 m, and listed in each tile's mark. */
  listsHoles: boolean;
}

/** What the web tiles that a step starts from were like, if it starts from any. */
export function tilesBehind(step: Step): OpenWebTiles["web"] | undefined {
  while (step.inputs.input) step = step.inputs.input;
  return (step.opened as Partial<OpenWebTiles> | undefined)?.web;
}

/** Settles the encoding. Tiles that were read stay grey, or as fine as they can. */
export function heightTilesOf(step: Step): HeightTiles {
  const given = step.terrain.options, { format = formatLike(tilesBehind(step)), holes } = given;
  if (format === "png" || format === "png8") {
    return { options: { ...given, format }, listsHoles: false };
  }
  if (format !== "terrain-rgb" && format !== "terrarium") {
    throw new UsageError(`web tiles are terrain-rgb, terrarium, png or png8, got ${format}`);
  }
  const options = { ...given, format, holes: holes ?? 0 };
  return { options, encoding: format, listsHoles: holes === undefined };
}

function formatLike(read: OpenWebTiles["web"] | undefined): string {
  if (!read) return "terrain-rgb";
  if (read.grey) return "png";
  const { format, step } = read.encoding ?? {};
  return (step === undefined ? format === "terrain-rgb" : step >= 0.1)
    ? "terrain-rgb"
    : "terrarium";
}

/** Reports the deepest zoom's heights. `figures` are those that `write` gave for it. */
export function reportHeights(
  { options: { format }, encoding }: HeightTiles,
  { min, max }: Level["tally"],
  { range, clipped, relative }: Record<string, unknown>,
  note: Tools["note"],
): void {
  const unit = relative ? "" : " m";
  note(`${format}`, { format, range, clipped });
  if (!encoding) note(`range ${(range as number[]).join(" to ")}${unit}`);
  note(`heights reach ${figure(min)} to ${figure(max)}${unit}`, { min, max });
  if (clipped) note(`clipped ${counted(clipped as number, "cell")} to the range`);
}
