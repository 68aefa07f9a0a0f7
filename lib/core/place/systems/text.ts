// Definitions from and to well-known text: OGC's versions 1 and 2, and Esri's.

import { type Definition, DEGREE, ellipsoid, Unknown, type Values } from "./definition.ts";
import { childrenOf, codeOf, find, type Tree, treeOf, unitOf } from "./tree.ts";

/** The names of each projection. The first is the one that GDAL writes. */
const METHODS: Record<string, string> = {
  aea: "Albers_Conic_Equal_Area Albers Albers_Equal_Area",
  aeqd: "Azimuthal_Equidistant Modified_Azimuthal_Equidistant",
  bonne: "Bonne",
  cass: "Cassini_Soldner Cassini",
  cea: `Cylindrical_Equal_Area Lambert_Cylindrical_Equal_Area Behrmann
    Lambert_Cylindrical_Equal_Area_Spherical`,
  col_urban: "Colombia_Urban IGAC_Plano_Cartesiano",
  eck6: "Eckert_VI",
  eqc: `Equirectangular Equidistant_Cylindrical Plate_Carree Equidistant_Cylindrical_Spherical
    Equidistant_Cylindrical_Ellipsoidal`,
  eqdc: "Equidistant_Conic",
  eqearth: "Equal_Earth",
  gnom: "Gnomonic",
  krovak: "Krovak Krovak_North_Orientated",
  labrd: "Laborde_Oblique_Mercator",
  laea: "Lambert_Azimuthal_Equal_Area",
  lcc: `Lambert_Conformal_Conic_2SP Lambert_Conformal_Conic_1SP Lambert_Conformal_Conic
    Lambert_Conic_Conformal_1SP Lambert_Conic_Conformal_2SP`,
  merc: "Mercator_1SP Mercator_2SP Mercator Mercator_variant_A Mercator_variant_B",
  mill: "Miller_Cylindrical",
  moll: "Mollweide",
  nzmg: "New_Zealand_Map_Grid",
  omerc: `Hotine_Oblique_Mercator_Azimuth_Center Hotine_Oblique_Mercator_variant_B
    Rectified_Skew_Orthomorphic_Center Oblique_Mercator`,
  omerc_natural: `Hotine_Oblique_Mercator Hotine_Oblique_Mercator_variant_A
    Hotine_Oblique_Mercator_Azimuth_Natural_Origin Rectified_Skew_Orthomorphic_Natural_Origin`,
  ortho: "Orthographic Local",
  polar: `Polar_Stereographic Polar_Stereographic_variant_A Polar_Stereographic_variant_B
    Stereographic_North_Pole Stereographic_South_Pole`,
  poly: "Polyconic American_Polyconic",
  robin: "Robinson",
  sinu: "Sinusoidal",
  somerc: "Swiss_Oblique_Cylindrical",
  stere: "Stereographic",
  sterea: "Oblique_Stereographic Double_Stereographic",
  tmerc: `Transverse_Mercator Transverse_Mercator_South_Orientated Gauss_Kruger
    Transverse_Mercator_Complex`,
  webmerc: "Mercator_Auxiliary_Sphere Popular_Visualisation_Pseudo_Mercator",
};

/** The names of each parameter, likewise. The last three turn Esri's Krovak. */
const PARAMETERS: Record<string, string> = {
  lat_0: `latitude_of_origin latitude_of_center central_parallel latitude_of_natural_origin
    latitude_of_false_origin latitude_of_projection_centre`,
  lon_0: `central_meridian longitude_of_center longitude_of_origin longitude_of_natural_origin
    longitude_of_false_origin longitude_of_projection_centre`,
  lat_1: `standard_parallel_1 latitude_of_1st_standard_parallel latitude_of_standard_parallel
    pseudo_standard_parallel_1 latitude_of_pseudo_standard_parallel`,
  lat_2: "standard_parallel_2 latitude_of_2nd_standard_parallel",
  alpha: "azimuth azimuth_of_initial_line azimuth_at_projection_centre colatitude_of_cone_axis",
  gamma: "rectified_grid_angle angle_from_rectified_to_skew_grid xy_plane_rotation",
  k_0: `scale_factor scale_factor_at_natural_origin scale_factor_on_initial_line
    scale_factor_at_projection_centre scale_factor_on_pseudo_standard_parallel`,
  x_0: "false_easting easting_at_false_origin easting_at_projection_centre",
  y_0: "false_northing northing_at_false_origin northing_at_projection_centre",
  h_0: "height projection_plane_origin_height",
  x_scale: "x_scale",
  y_scale: "y_scale",
};

/** A name without its case and punctuation. */
export function plain(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d+]/g, "");
}

function keyOf(table: Record<string, string>, name: string): string | undefined {
  const wanted = plain(name);
  return Object.keys(table).find((key) => table[key].split(/\s+/).map(plain).includes(wanted));
}

/** Reads a text that starts with a projected or geographic system. */
export function definitionInText(text: string): Definition {
  const tree = treeOf(text), globe = find(tree, /^(BASE)?GEO[GD]CR?S$/);
  const datum = find(globe, /^(DATUM|ENSEMBLE)$/), shape = find(datum, /^(SPHEROID|ELLIPSOID)$/);
  if (!tree || !datum || !shape) throw new Unknown("its text gives no ellipsoid");
  if (find(tree, /^DERIVINGCONVERSION$/)) throw new Unknown("its pole is rotated");
  const degrees = (radians = DEGREE) => Number((radians / DEGREE).toPrecision(12));
  const angle = degrees(unitOf(globe)), prime = find(globe, /^PRIMEM$/);
  const base = {
    datum: {
      ...ellipsoid(Number(shape.items[1]) * (unitOf(shape) ?? 1), Number(shape.items[2])),
      name: datum.items[0],
      code: codeOf(globe),
      shift: find(datum, /^TOWGS84$/)?.items.map(Number),
    },
    // In version 1, GDAL and Esri give it in degrees, whatever the system's unit.
    meridian: Number(prime?.items[1] ?? 0) * degrees(unitOf(prime)),
  };
  if (tree === globe) return { ...base, method: "longlat", values: {}, unit: angle };

  const unit = unitOf(tree) ?? 1, conversion = childrenOf(tree, /^CONVERSION$/)[0] ?? tree;
  const name = find(conversion, /^(PROJECTION|METHOD)$/)?.items[0] ?? "";
  let method = keyOf(METHODS, name);
  if (!method) throw new Unknown(`its projection, ${JSON.stringify(name)}, is not supported`);
  // Version 1 has no name for Web Mercator, so GDAL adds a remark.
  if (method === "merc" && text.includes("+nadgrids=@null")) method = "webmerc";
  const values: Values = /^behrmann$/i.test(name) ? { lat_1: 30 } : {};
  for (const parameter of childrenOf(conversion, /^PARAMETER$/)) {
    const [label = "", value] = parameter.items, key = keyOf(PARAMETERS, label);
    if (!key && Number(value) === 0) continue;
    if (!key) throw new Unknown(`its parameter ${JSON.stringify(label)} is not supported`);
    const own = unitOf(parameter);
    const size = /^[xyh]_0/.test(key) ? own ?? unit : own ? degrees(own) : angle;
    values[key] = Number(value) * (/^k_0|scale/.test(key) ? 1 : size);
  }
  const { x_scale: turned, y_scale: _, ...kept } = values;
  const southern = /south.orientated/i.test(name) ? "ws" : turned === 1 ? "sw" : undefined;
  return { ...base, method, values: kept, unit, axes: axesOf(tree) ?? southern };
}

/** As in GDAL, x is the easting even where a system lists its northing first. */
function axesOf(tree: Tree): Definition["axes"] {
  const axes = childrenOf(tree, /^AXIS$/).slice(0, 2).map(({ items }) => items[1]?.[0]).join("")
    .toLowerCase();
  if (axes === "ws" || axes === "sw") return axes;
  if (/w|es|se/.test(axes)) throw new Unknown("its axes are mirrored");
}

/** What GDAL calls a projection. */
export function nameOfMethod(method: string): string {
  return METHODS[method].split(/\s/)[0];
}

/** A definition as text of version 1, in GDAL's dialect. */
export function textOfDefinition(definition: Definition, label: string): string {
  const { method, datum, meridian, unit, axes } = definition, values = { ...definition.values };
  const quoted = (name = "unknown") => `"${name.replace(/["\r\n]/g, " ")}"`;
  const flattening = datum.a === datum.b ? 0 : +(datum.a / (datum.a - datum.b)).toPrecision(12);
  const globe = (name: string, angle: number, id = "") =>
    `GEOGCS[${quoted(name)},DATUM[${quoted(datum.name)},` +
    `SPHEROID["unknown",${datum.a},${flattening}]${
      datum.shift ? `,TOWGS84[${datum.shift}]` : ""
    }],` +
    `PRIMEM["${meridian ? "unknown" : "Greenwich"}",${meridian}],` +
    `UNIT["${angle === 1 ? "degree" : "unknown"}",${angle * DEGREE}]${id}]`;
  if (method === "longlat") return globe(label, unit);

  let name = nameOfMethod(method);
  if (method === "stere" && Math.abs(values.lat_0) === 90) {
    [name, values.lat_0] = ["Polar_Stereographic", values.lat_1 ?? values.lat_0];
    delete values.lat_1;
  } else if (method === "somerc") {
    [name, values.alpha, values.gamma] = ["Hotine_Oblique_Mercator_Azimuth_Center", 90, 90];
  } else if (method === "lcc" && values.k_0 !== 1) {
    name = "Lambert_Conformal_Conic_1SP";
    for (const key of ["lat_1", "lat_2"]) delete values[key];
  } else if (method === "merc" && values.lat_1) name = "Mercator_2SP";
  else if (method === "tmerc" && axes) name += "_South_Orientated";
  else if (method === "krovak") [values.alpha, values.lat_1] = [30.2881397527778, 78.5];
  if (values.k_0 === 1) delete values.k_0;
  const parameters = Object.entries(values).map(([key, value]) =>
    `PARAMETER["${PARAMETERS[key].split(/\s/)[0]}",${/^[xyh]_0/.test(key) ? value / unit : value}]`
  );
  const directions = [...axes ?? ""].map((axis) =>
    axis === "w" ? `,AXIS["Westing",WEST]` : `,AXIS["Southing",SOUTH]`
  );
  const id = datum.code ? `,AUTHORITY["EPSG","${datum.code}"]` : "";
  return `PROJCS[${quoted(label)},${globe("unknown", 1, id)},PROJECTION["${name}"],${parameters},` +
    `UNIT["${unit === 1 ? "metre" : "unknown"}",${unit}]${directions.join("")}]`;
}
