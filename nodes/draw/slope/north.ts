import { apply, type Georeference, inverse } from "../../../lib/core/georeference.ts";
import { DrumlinError } from "../../../lib/core/errors.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { conversionOf, degreesOf } from "../../../lib/core/place/system.ts";
import { figure } from "../../../lib/core/text.ts";

/** What aspect is measured from. */
export interface North {
  /** A step that way, in columns and rows. */
  step: Pair;
  /** 1, or -1 if the map shows the ground in a mirror. */
  turn: number;
  /** What the report calls it. */
  name: string;
}

const DEGREES = 180 / Math.PI;

/** Nearer to a pole than this, a system's y axis may point any way and still be its north. */
const POLAR = 55;

/** The north of a grid's system, however the grid is turned or flipped in it. */
export async function northOf(grid: Grid): Promise<North> {
  if (!grid.geo) return { step: [0, -1], turn: 1, name: "the top of the map" };
  const [, a, b, , c, d] = inverse(grid.geo.transform), turn = a * d < b * c ? 1 : -1;
  const plain: North = { step: [b, d], turn, name: "grid north" };
  const axes = await axesOf(grid.geo, grid);
  if (!axes) return grid.geo.crs?.geographic ? { ...plain, name: "north" } : plain;
  const { x, y, latitude } = axes;
  // Some national grids count westward and southward.
  const choices: [bearing: number, step: Pair][] = [[bearingOf(y, 1), [b, d]]];
  if (Math.abs(latitude) < POLAR) {
    choices.push([bearingOf(y, -1), [-b, -d]], [bearingOf(x, 1), [a, c]]);
    choices.push([bearingOf(x, -1), [-a, -c]]);
  }
  const [[bearing, step]] = choices.sort(([one], [other]) => Math.abs(one) - Math.abs(other));
  const off = `${figure(Math.abs(bearing), 3)}° ${bearing > 0 ? "east" : "west"} of true north`;
  return {
    step,
    turn: x[0] * y[1] > x[1] * y[0] ? turn : -turn,
    name: Math.abs(bearing) < 0.05 ? "north" : `grid north (${off} at the map's centre)`,
  };
}

function bearingOf([east, north]: Pair, sign: number): number {
  return Math.atan2(sign * east, sign * north) * DEGREES;
}

/** How far east and north a step along each axis of a projection goes, at a map's centre. */
async function axesOf({ transform, crs }: Georeference, { width, height }: Grid) {
  if (!crs || crs.geographic) return undefined;
  try {
    const toDegrees = await conversionOf(crs, await degreesOf(crs));
    const [u, v] = apply(transform, width / 2, height / 2), [longitude, latitude] = toDegrees(u, v);
    const [x, y] = [toDegrees(u + 1, v), toDegrees(u, v + 1)].map(([east, north]): Pair => [
      ((east - longitude + 540) % 360 - 180) * Math.cos(latitude / DEGREES),
      north - latitude,
    ]);
    // At a pole, every way is south or north.
    return Math.abs(latitude) < 89.9 && Number.isFinite(x[0] + y[0])
      ? { x, y, latitude }
      : undefined;
  } catch (error) {
    // An unknown projection still has its y axis.
    if (error instanceof DrumlinError) return undefined;
    throw error;
  }
}
