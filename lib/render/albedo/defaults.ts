// Where the sea and the snow are, if the user does not say.

import type { Input } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import type { Field } from "../../core/field.ts";
import type { Grid } from "../../core/grid.ts";
import type { Preset } from "./presets.ts";
import type { Survey } from "./survey.ts";

/** A sea covers at least this share of the map, and so does the land beside it. */
const LEAST_SEA = 0.02;

/** Ground with less relief than this, in metres, is a hill. */
const LEAST_MOUNTAIN = 800;

/** The same where the scale is a guess, which makes the default world only 205 m tall. */
const LEAST_GUESSED = 65;

/** The height of lasting snow in metres, roughly, at each 10° of latitude from the equator. */
const SNOW_LINES = [4800, 4900, 5200, 4700, 3300, 2300, 1400, 800, 300, 0];

/**
 * The sea that a map shows by itself: a level floor at its lowest height or, in metres, ground on
 * both sides of 0.
 */
export function impliedSea({ relative }: Input, { data }: Field): number | undefined {
  let low = Infinity, cells = 0, lowest = 0, sunken = 0;
  for (let k = 0; k < data.length; k++) {
    if (Number.isNaN(data[k])) continue;
    if (data[k] < low) low = data[k], lowest = 0;
    cells++;
    if (data[k] === low) lowest++;
    if (data[k] <= 0) sunken++;
  }
  const isSea = (count: number) => Math.min(count, cells - count) > LEAST_SEA * cells;
  return !relative && isSea(sunken) ? 0 : isSea(lowest) ? low : undefined;
}

/** The snow line in metres, or Infinity. */
export async function usualSnowLine(
  input: Input,
  { snowShare, cold }: Preset,
  { low, high, upland }: Survey,
): Promise<number> {
  if (snowShare === undefined || !(high > low)) return Infinity;
  const line = low + snowShare * (high - low);
  if (cold) return line;
  const latitude = input.relative ? undefined : await latitudeOf(input.grid);
  if (latitude !== undefined) {
    const at = Math.min(Math.abs(latitude) / 10, SNOW_LINES.length - 1), k = Math.floor(at);
    return SNOW_LINES[k] + (at - k) * (SNOW_LINES[Math.ceil(at)] - SNOW_LINES[k]);
  }
  // Heights of no stated scale are taken for mountains, unless they use little of 0..1.
  const least = input.heightGuessed
    ? Math.max(input.metresPerUnit() / 3, LEAST_GUESSED)
    : LEAST_MOUNTAIN;
  return high - low < least ? Infinity : Math.max(line, upland);
}

/** The latitude of a map's centre, if it can be known. */
async function latitudeOf({ geo, width, height }: Grid): Promise<number | undefined> {
  if (!geo?.crs) return undefined;
  const { conversionOf, degreesOf } = await import("../../core/place/system.ts");
  const [x, a, b, y, c, d] = geo.transform;
  try {
    const toDegrees = await conversionOf(geo.crs, await degreesOf(geo.crs));
    const [, latitude] = toDegrees(
      x + (a * width + b * height) / 2,
      y + (c * width + d * height) / 2,
    );
    return Number.isFinite(latitude) ? latitude : undefined;
  } catch (error) {
    if (error instanceof DrumlinError) return undefined;
    throw error;
  }
}
