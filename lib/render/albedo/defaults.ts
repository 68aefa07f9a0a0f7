// Where the sea and the snow are, if the user does not say.

import { spreadNearest } from "../../algorithms/nearest.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import type { Field } from "../../core/field.ts";
import type { Grid } from "../../core/grid.ts";
import type { Crs } from "../../core/georeference.ts";
import type { Preset } from "./presets.ts";
import type { Survey } from "./survey.ts";

/** A sea covers at least this share of the map, and so does the land beside it. */
const LEAST_SEA = 0.02;

/** Ground with less relief than this, in metres, is a hill. */
const LEAST_MOUNTAIN = 800;

/** The same where the scale is a guess, which makes the default world only 205 m tall. */
const LEAST_GUESSED = 65;

/** The height of lasting snow in metres, roughly, at each 10° of latitude from the equator. */
const NORTHERN_SNOW = [4800, 4900, 5200, 4700, 3300, 2300, 1400, 800, 300, 0],
  SOUTHERN_SNOW = [4800, 5000, 5400, 4500, 2400, 1100, 300, 0, 0, 0];

/** Latitudes are found in this many steps across a map. An even number has a point at the centre. */
const STEPS = 36;

/**
 * The sea that a map shows by itself: in metres, ground on both sides of 0, or else a level floor at
 * its lowest height. Files store a sea as level ground, but what a generator left level is land.
 */
export function impliedSea({ relative, fromFile }: Input, { data }: Field): number | undefined {
  let low = Infinity, cells = 0, lowest = 0, sunken = 0, zero = 0;
  for (let k = 0; k < data.length; k++) {
    if (Number.isNaN(data[k])) continue;
    if (data[k] < low) low = data[k], lowest = 0;
    cells++;
    if (data[k] === low) lowest++;
    if (data[k] <= 0) sunken++;
    if (data[k] === 0) zero++;
  }
  const isSea = (count: number) => Math.min(count, cells - count) > LEAST_SEA * cells;
  if (!relative && isSea(sunken) && (fromFile || zero <= LEAST_SEA * cells)) return 0;
  return fromFile && isSea(lowest) ? low : undefined;
}

/** One snow line for the whole map. */
export function levelSnow(line: number): Field {
  return { x: 0, y: 0, width: 1, height: 1, data: Float32Array.of(line) };
}

/** The snow line in metres, at points from edge to edge of the map. Nothing if it has no snow. */
export async function usualSnowLines(
  input: Input,
  { snowShare, cold }: Preset,
  { low, high, upland }: Survey,
  tools: Pick<Tools, "breathe">,
): Promise<Field | undefined> {
  if (snowShare === undefined || !(high > low)) return undefined;
  const line = low + snowShare * (high - low);
  if (cold) return levelSnow(line);
  const latitudes = input.relative ? undefined : await latitudesOf(input.grid, tools);
  if (latitudes) return { ...latitudes, data: latitudes.data.map(snowLineAt) };
  // Heights of no stated scale are taken for mountains, unless they use little of 0..1.
  const least = input.heightGuessed
    ? Math.max(input.metresPerUnit() / 3, LEAST_GUESSED)
    : LEAST_MOUNTAIN;
  return high - low < least ? undefined : levelSnow(Math.max(line, upland));
}

function snowLineAt(latitude: number): number {
  const lines = latitude < 0 ? SOUTHERN_SNOW : NORTHERN_SNOW;
  const at = Math.min(Math.abs(latitude) / 10, lines.length - 1), k = Math.floor(at);
  return lines[k] + (at - k) * (lines[Math.ceil(at)] - lines[k]);
}

/** The latitudes at points from edge to edge of a map, if they can be known. */
async function latitudesOf(
  grid: Grid,
  { breathe }: Pick<Tools, "breathe">,
): Promise<Field | undefined> {
  const { geo } = grid, points = STEPS + 1;
  if (!geo?.crs) return undefined;
  const toDegrees = await conversionToDegrees(geo.crs).catch(unlessUnknown);
  if (!toDegrees) return undefined;
  const [x, a, b, y, c, d] = geo.transform;
  const data = new Float32Array(points * points).map((_, k) => {
    const i = k % points / STEPS * grid.width, j = Math.floor(k / points) / STEPS * grid.height;
    try {
      const [, latitude] = toDegrees(x + a * i + b * j, y + c * i + d * j);
      return Number.isFinite(latitude) ? latitude : NaN;
    } catch (error) {
      return unlessUnknown(error) ?? NaN;
    }
  });
  if (data.every(Number.isNaN)) return undefined;
  // The corners of a world map can lie off the globe.
  const latitudes = { x: 0, y: 0, width: points, height: points, data };
  await spreadNearest(latitudes, new Float32Array(data.length), [1, 1], breathe);
  return latitudes;
}

async function conversionToDegrees(crs: Crs) {
  const { conversionOf, degreesOf } = await import("../../core/place/system.ts");
  return await conversionOf(crs, await degreesOf(crs));
}

/** Throws any error but ours, which means that a system or a place cannot be converted. */
function unlessUnknown(error: unknown): undefined {
  if (!(error instanceof DrumlinError)) throw error;
}
