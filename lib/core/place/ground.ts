// How large a cell is on the ground.

import { apply, type Georeference, type Transform } from "../georeference.ts";
import type { Pair } from "../grid.ts";
import { type Datum, type Definition, DEGREE, degreesOn, WGS_84 } from "./systems/definition.ts";
import { projectionOf } from "./systems/projection.ts";
import { definitionOf } from "./systems/resolve.ts";

/** A cell on the ground: its sides in metres, and the cosine of the angle between them. */
export type CellShape = readonly [x: number, y: number, skew: number];

type Measure = (column: number, row: number) => CellShape;

/** A nominal or square cell is kept if it is this close to the true one. */
const CLOSE = 0.004;

/** Half the span that a cell is measured over, in radii: far above a projection's rounding. */
const REACH = 1e-5;

/**
 * Measures the true cell around a point, which is given in columns and rows. It is NaN where the
 * point is off the globe. A system with no projection, or an unknown one, is taken for flat.
 */
export async function cellMeasureOf(geo: Georeference): Promise<Measure> {
  const { transform, crs } = geo, [, a, b, , c, d] = transform, unit = crs?.unit ?? 1;
  const definition = await definitionOf(crs);
  if (crs?.geographic) return inDegrees(transform, definition ?? { ...degreesOn(WGS_84), unit });
  if (definition) return await projected(transform, definition);
  const flat = shapeOf([a * unit, c * unit], [b * unit, d * unit]);
  return () => flat;
}

function shapeOf(u: number[], v: number[]): CellShape {
  const [x, y] = [Math.hypot(...u), Math.hypot(...v)];
  return [x, y, u.reduce((sum, part, k) => sum + part * v[k], 0) / (x * y) + 0];
}

function inDegrees(transform: Transform, { datum, unit }: Definition): Measure {
  const [, a, b, , c, d] = transform, e2 = 1 - (datum.b / datum.a) ** 2;
  return (column, row) => {
    const degrees = apply(transform, column, row)[1] * unit, latitude = degrees * DEGREE;
    if (!(Math.abs(degrees) <= 90 + 1e-9)) return [NaN, NaN, NaN];
    const squash = 1 - e2 * Math.sin(latitude) ** 2;
    const across = datum.a / Math.sqrt(squash) * DEGREE * unit;
    const [east, north] = [across * Math.cos(latitude), across * (1 - e2) / squash];
    return shapeOf([a * east, c * north], [b * east, d * north]);
  };
}

/** Distances are taken in space, where neither a pole nor the 180th meridian is special. */
async function projected(transform: Transform, definition: Definition): Promise<Measure> {
  const { toDegrees } = await projectionOf(definition), { datum, unit } = definition;
  const at = (i: number, j: number) => inSpace(datum, toDegrees(...apply(transform, i, j)));
  // Robinson's is a table, with small jumps between its rows.
  const reach = (definition.method === "robin" ? 100 : 1) * REACH * datum.a;
  const [across, down] = nominalCell(transform, unit).map((side) => reach / side);
  function side(column: number, row: number, i: number, j: number): number[] {
    let [before, after, span] = [at(column - i, row - j), at(column + i, row + j), 2 * (i + j)];
    // At the map's edge, only one side is on the globe.
    if (Number.isNaN(before[0])) [before, span] = [at(column, row), i + j];
    else if (Number.isNaN(after[0])) [after, span] = [at(column, row), i + j];
    return after.map((value, k) => (value - before[k]) / span);
  }
  return (column, row) => shapeOf(side(column, row, across, 0), side(column, row, 0, down));
}

function inSpace({ a, b }: Datum, [longitude, latitude]: Pair): number[] {
  const [lon, lat, flat] = [longitude * DEGREE, latitude * DEGREE, (b / a) ** 2];
  const normal = a / Math.sqrt(1 - (1 - flat) * Math.sin(lat) ** 2), ring = normal * Math.cos(lat);
  return [ring * Math.cos(lon), ring * Math.sin(lon), normal * flat * Math.sin(lat)];
}

function nominalCell([, a, b, , c, d]: Transform, unit: number): Pair {
  return [Math.hypot(a * unit, c * unit), Math.hypot(b * unit, d * unit)];
}

/**
 * A grid's `cell`: that at the map's centre, or the nominal one where that is as good. It is NaN
 * for degrees that are off the globe.
 */
export async function groundCell(geo: Georeference, width: number, height: number): Promise<Pair> {
  return await measuredCell(geo, width, height) ??
    (geo.crs?.geographic ? [NaN, NaN] : nominalCell(geo.transform, geo.crs?.unit ?? 1));
}

/** Like `groundCell`, but nothing for a map that is off the globe. */
export async function measuredCell(
  geo: Georeference,
  width: number,
  height: number,
): Promise<Pair | undefined> {
  const definition = await definitionOf(geo.crs);
  const nominal = nominalCell(geo.transform, definition?.unit ?? geo.crs?.unit ?? 1);
  if (definition && nearMeridian(definition, apply(geo.transform, width / 2, height / 2))) {
    return nominal;
  }
  const measure = await cellMeasureOf(geo);
  let [x, y] = measure(width / 2, height / 2);
  if (geo.crs?.geographic) return x > 0 ? [x, y] : undefined;
  // The centre of a corner of a world map may be off the globe.
  for (let k = 0; k < 25 && !(x * y > 0); k++) {
    [x, y] = measure(...[k % 5, Math.floor(k / 5)].map((n, axis) => (
      [2, 1, 3, 0, 4][n] / 4 * (axis ? height : width)
    )) as [number, number]);
  }
  if (!(x * y > 0)) return undefined;
  const close = (cell: Pair) =>
    Math.max(Math.abs(cell[0] / x - 1), Math.abs(cell[1] / y - 1)) < CLOSE;
  // Web Mercator's cells are square only on a sphere, but programs expect them to be.
  const scale = Math.sqrt(x / nominal[0] * y / nominal[1]);
  const candidates: Pair[] = [nominal, [nominal[0] * scale, nominal[1] * scale]];
  return candidates.find(close) ?? [x, y];
}

/** Whether a transverse Mercator, such as UTM, is true to scale at a point. This needs no library. */
function nearMeridian({ method, values, datum, unit, axes }: Definition, [x, y]: Pair): boolean {
  if (method !== "tmerc" || axes || Math.abs(y * unit - values.y_0) > 1.5 * datum.a) return false;
  const scale = values.k_0 * Math.cosh((x * unit - values.x_0) / datum.a);
  return Math.abs(scale - 1) < 0.9 * CLOSE;
}
