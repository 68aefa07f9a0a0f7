// The unit and the direction of heights, by one rule for every format that has a place.

import type { Tools } from "../../core/definition.ts";
import type { Crs } from "../../core/georeference.ts";
import { figure } from "../../core/text.ts";
import type { HeightUnit } from "./format.ts";
import { metresIn } from "./tiff/units.ts";

/** What one part of a file, or one file beside it, says of the heights. */
export interface Vertical {
  /** The name of their unit. */
  name?: string;
  /** The metres in their unit. */
  metres?: number;
  /** True for depths, and false for heights. */
  down?: boolean;
}

/**
 * The metres of height in one stored unit, which are negative for depths. The user's unit comes
 * first, then the statements in their order. Without any, a map in feet has its heights in feet.
 * A unit of "none" is for weights, which stay as they are stored.
 */
export function metresPerHeight(
  statements: readonly (Vertical | undefined)[],
  crs: Crs | undefined,
  given: HeightUnit | undefined,
  note: Tools["note"],
): number {
  if (given === "none") return 1;
  const said = [{ name: given }, ...statements].filter((one) => one !== undefined) as Vertical[];
  const down = said.find((one) => one.down !== undefined)?.down;
  if (down) note("it holds depths, which became heights");
  return (down ? -1 : 1) * unitOf(said, crs, note);
}

/** Whether a map's coordinates are in one of the feet. */
export function isInFeet(crs?: Crs): boolean {
  return !crs?.geographic && Math.abs((crs?.unit ?? 1) - 0.3048) < 1e-4;
}

function unitOf(said: Vertical[], crs: Crs | undefined, note: Tools["note"]): number {
  const stated = said.map(({ name, metres }) => metres ?? metresIn(name ?? "")).find(Boolean);
  if (stated) {
    if (stated !== 1) note(`its heights are in units of ${figure(stated)} m, and became metres`);
    return stated;
  }
  const name = said.find((one) => one.name)?.name;
  if (name) note(`took its heights for metres, as ${JSON.stringify(name)} is no unit of length`);
  if (name || !isInFeet(crs)) return 1;
  note(
    "its map is in feet and its heights have no unit, so they were taken for feet too " +
      "(if they are metres, give --unit m)",
  );
  return crs!.unit!;
}
