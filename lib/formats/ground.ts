import { apply, type Georeference } from "../model/georeference.ts";
import type { Pair } from "../model/grid.ts";

/** The WGS 84 ellipsoid: the equator's radius in metres, and the square of the eccentricity. */
const RADIUS = 6378137;
const ECCENTRICITY_SQUARED = 0.00669437999014;
const DEGREE = Math.PI / 180;

/** The size on the ground, in metres, of the cell at the centre of a map. */
export function groundCell(geo: Georeference, width: number, height: number): Pair {
  const [, a, b, , c, d] = geo.transform;
  const [, y] = apply(geo.transform, width / 2, height / 2);
  const [east, north] = geo.crs?.geographic ? metresPerDegree(y * DEGREE) : [1, 1];
  return [Math.hypot(a * east, c * north), Math.hypot(b * east, d * north)];
}

function metresPerDegree(latitude: number): Pair {
  const squash = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude) ** 2;
  const across = RADIUS / Math.sqrt(squash) * DEGREE;
  return [across * Math.cos(latitude), across * (1 - ECCENTRICITY_SQUARED) / squash];
}
