// A coordinate system spelled out, whichever way a file gave it.

/** The figure that latitudes and longitudes are measured on. */
export interface Datum {
  /** The radii at the equator and at the poles, in metres. */
  readonly a: number;
  readonly b: number;
  readonly name?: string;
  /** The EPSG code of degrees on it. */
  readonly code?: number;
  /** The Helmert shift to WGS 84, if the file states one. */
  readonly shift?: readonly number[];
}

/** A projection's parameters by PROJ's names, in degrees and metres. */
export type Values = Record<string, number>;

/** All that is needed to find a point on its body. */
export interface Definition {
  /** PROJ's name of the projection, or `longlat`. */
  readonly method: string;
  readonly values: Readonly<Values>;
  readonly datum: Datum;
  /** The prime meridian, in degrees east of Greenwich. */
  readonly meridian: number;
  /** The metres, or degrees, in one unit. */
  readonly unit: number;
  /** Where x and y point, unless that is east and north. */
  readonly axes?: "ws" | "sw";
}

/** Says what is not known of a system. The caller adds its name. */
export class Unknown extends Error {}

/** Radians in a degree. */
export const DEGREE = Math.PI / 180;

/** An ellipsoid's radii. An inverse flattening of 0 stands for a sphere. */
export function ellipsoid(a: number, inverseFlattening: number): Pick<Datum, "a" | "b"> {
  return { a, b: inverseFlattening ? a - a / inverseFlattening : a };
}

/** The datum of GPS, and of degrees that name no other. */
export const WGS_84: Datum = { ...ellipsoid(6378137, 298.257223563), name: "WGS_1984", code: 4326 };

/** Degrees from Greenwich on a datum. */
export function degreesOn(datum: Datum): Definition {
  return { method: "longlat", values: {}, datum, meridian: 0, unit: 1 };
}

/** The parameters of a UTM zone. */
export function utm(zone: number, south: boolean): Values {
  return { lon_0: 6 * zone - 183, k_0: 0.9996, x_0: 500000, y_0: south ? 10000000 : 0 };
}

/** Gives each projection one spelling. Files name the same parameter in several ways. */
export function normalised(definition: Definition): Definition {
  let { method, axes } = definition;
  const values: Values = { lat_0: 0, lon_0: 0, k_0: 1, x_0: 0, y_0: 0, ...definition.values };
  if (method === "polar") {
    // One latitude gives both the pole and the parallel of true scale.
    values.lat_1 ??= values.lat_0;
    [method, values.lat_0] = ["stere", values.lat_1 < 0 ? -90 : 90];
    if (Math.abs(values.lat_1) > 90 - 1e-9) delete values.lat_1;
  } else if (method === "sterea" && Math.abs(values.lat_0) === 90) {
    method = "stere";
  } else if (method === "lcc") {
    values.lat_1 ??= values.lat_0;
    values.lat_2 ??= values.lat_1;
  } else if (method === "aea" || method === "eqdc") {
    values.lat_1 ??= 0;
    values.lat_2 ??= 0;
  } else if (/^(web)?merc$/.test(method)) {
    values.lat_1 ||= values.lat_0;
    values.lat_0 = 0;
  } else if (method === "tmerc" && values.k_0 < 0) {
    [values.k_0, axes] = [-values.k_0, "ws"];
  } else if (method.startsWith("omerc")) {
    values.gamma ??= values.alpha;
    for (const name of ["alpha", "gamma"]) if (values[name] > 180) values[name] -= 360;
    if (method === "omerc" && [values.alpha, values.gamma].every((angle) => angle === 90)) {
      method = "somerc";
    }
  }
  if (method === "ortho" && (values.alpha || values.k_0 !== 1)) {
    throw new Unknown("its orthographic projection is turned or scaled");
  }
  if (["somerc", "krovak", "ortho"].includes(method)) {
    for (const name of ["alpha", "gamma", "lat_1"]) delete values[name];
  }
  if (/merc$|^eqc$|^cea$/.test(method) && !values.lat_1) delete values.lat_1;
  if (values.lat_1 < values.lat_2) [values.lat_1, values.lat_2] = [values.lat_2, values.lat_1];
  const { a, b } = definition.datum;
  const numbers = [a, definition.meridian, definition.unit, ...Object.values(values)];
  if (!numbers.every(Number.isFinite) || !(b > a / 2 && b <= a && definition.unit > 0)) {
    throw new Unknown("its definition is malformed");
  }
  return { ...definition, method, values: method === "longlat" ? {} : values, axes };
}
