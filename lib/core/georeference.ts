/**
 * A map from (column, row) to (x, y), in GDAL's order: x = [0] + column · [1] + row · [2], and
 * y = [3] + column · [4] + row · [5]. Whole numbers are the corners of cells.
 */
export type Transform = readonly [number, number, number, number, number, number];

/** A coordinate system. */
export interface Crs {
  /** True if coordinates are longitude and latitude. */
  readonly geographic: boolean;
  /** Its EPSG code, if it has one. */
  readonly epsg?: number;
  /** The metres, or degrees, in one unit of its coordinates. Default: 1. */
  readonly unit?: number;
  /** The GeoTIFF keys that it was read from, by number, so that it can be written back whole. */
  readonly keys?: Readonly<Record<number, number | string | readonly number[]>>;
}

/** Where a grid lies in a coordinate system. */
export interface Georeference {
  /** From cells to map coordinates. */
  readonly transform: Transform;
  /** The coordinate system, if the file names one. */
  readonly crs?: Crs;
}

/** Where a transform takes a point. */
export function apply(t: Transform, column: number, row: number): [number, number] {
  return [t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]];
}

/** The transform that undoes another. */
export function inverse([x, a, b, y, c, d]: Transform): Transform {
  const area = a * d - b * c;
  return [(b * y - d * x) / area, d / area, -b / area, (c * x - a * y) / area, -c / area, a / area];
}

/** The georeference of a new grid, given the map from its cells to those of the old one. */
export function remapped(geo: Georeference, toOld: Transform): Georeference {
  const [, a, b, , c, d] = geo.transform;
  const [x, y] = apply(geo.transform, toOld[0], toOld[3]);
  const [, p, q, , r, s] = toOld;
  return { ...geo, transform: [x, a * p + b * r, a * q + b * s, y, c * p + d * r, c * q + d * s] };
}

/** A GeoTIFF citation that starts like this holds the text of a system that has no keys. */
const CITED = "ESRI PE String = ";

/** The keys that hold a system's text: a model that is user-defined, and a citation. */
export function citing(text: string): Crs["keys"] {
  return { 1024: 32767, 3073: CITED + text };
}

/** The text that GeoTIFF keys hold in place of a definition. */
export function citedText(keys: Crs["keys"]): string | undefined {
  const citation = String(keys?.[3073]);
  return citation.startsWith(CITED) ? citation.slice(CITED.length) : undefined;
}

/** Whether two systems have the same code or the same keys. `sameSystem` sees through spellings. */
export function spelledAlike(a: Crs, b: Crs): boolean {
  if (a.geographic !== b.geographic) return false;
  const [unit, other] = [a.unit ?? 1, b.unit ?? 1];
  if (Math.abs(unit / other - 1) > 1e-9) return false;
  if (a.epsg || b.epsg) return a.epsg === b.epsg;
  // The keys outside this span tell of the raster and of its heights.
  const [own, others] = [a, b].map(({ keys = {} }) =>
    JSON.stringify(Object.entries(keys).filter(([key]) => +key >= 2048 && +key < 4096))
  );
  return own === others;
}

/** Whether the corners of two grids of one size are within a hundredth of a cell of each other. */
export function samePlace(
  a: Georeference,
  b: Georeference,
  { width, height }: { width: number; height: number },
): boolean {
  if (a.crs && b.crs && !spelledAlike(a.crs, b.crs)) return false;
  const slack = Math.hypot(a.transform[1], a.transform[4]) / 100;
  return [[0, 0], [width, 0], [0, height]].every(([column, row]) => {
    const [here, there] = [a, b].map(({ transform }) => apply(transform, column, row));
    return Math.hypot(here[0] - there[0], here[1] - there[1]) <= slack;
  });
}
