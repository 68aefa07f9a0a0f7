import { apply, type Crs, type Georeference } from "../../core/georeference.ts";
import type { Pair } from "../../core/grid.ts";

/** The WGS 84 ellipsoid: the equator's radius in metres, and the square of the eccentricity. */
const RADIUS = 6378137;
const ECCENTRICITY_SQUARED = 0.00669437999014;
const DEGREE = Math.PI / 180;

/** The codes of Web Mercator, old and new, and of World Mercator. */
const MERCATOR = [3857, 3785, 900913, 102100, 102113, 3395];

/** The size on the ground, in metres, of the cell at the centre of a map. */
export function groundCell(geo: Georeference, width: number, height: number): Pair {
  const [, a, b, , c, d] = geo.transform;
  const [, y] = apply(geo.transform, width / 2, height / 2);
  const [east, north] = metresPerUnit(geo.crs, y);
  return [Math.hypot(a * east, c * north), Math.hypot(b * east, d * north)];
}

function metresPerUnit(crs: Crs | undefined, y: number): readonly number[] {
  const unit = crs?.unit ?? 1;
  if (crs?.geographic) return metresPerDegree(y * unit * DEGREE).map((metres) => metres * unit);
  // Mercator's metres are too long by 1 / cos(latitude), which is this cosh.
  const stretch = MERCATOR.includes(crs?.epsg ?? 0) ? Math.cosh(y * unit / RADIUS) : 1;
  return [unit / stretch, unit / stretch];
}

function metresPerDegree(latitude: number): Pair {
  const squash = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude) ** 2;
  const across = RADIUS / Math.sqrt(squash) * DEGREE;
  return [across * Math.cos(latitude), across * (1 - ECCENTRICITY_SQUARED) / squash];
}
