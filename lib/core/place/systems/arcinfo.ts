// ArcInfo's older form of a system: a key and a value on each line, and then the parameters.

import { textOfDefinition } from "./text.ts";
import {
  type Datum,
  type Definition,
  degreesOn,
  ellipsoid,
  normalised,
  Unknown,
  utm,
  WGS_84,
} from "./definition.ts";

/** Each projection, and then its parameters in their order. */
const METHODS: Record<string, string | undefined> = {
  ALBERS: "aea lat_1 lat_2 lon_0 lat_0 x_0 y_0",
  LAMBERT: "lcc lat_1 lat_2 lon_0 lat_0 x_0 y_0",
  TRANSVERSE: "tmerc k_0 lon_0 lat_0 x_0 y_0",
  MERCATOR: "merc lon_0 lat_1 x_0 y_0",
  POLAR: "polar lon_0 lat_1 x_0 y_0",
};

const GRS_80 = ellipsoid(6378137, 298.257222101), CLARKE = ellipsoid(6378206.4, 294.9786982);
const INTERNATIONAL = ellipsoid(6378388, 297);

/** By the word after `Datum`, or else after `Spheroid`. */
const DATUMS: Record<string, Datum | undefined> = {
  WGS84: WGS_84,
  NAD83: { ...GRS_80, name: "North_American_Datum_1983", code: 4269 },
  NAD27: { ...CLARKE, name: "North_American_Datum_1927", code: 4267 },
  GDA94: { ...GRS_80, name: "Geocentric_Datum_of_Australia_1994", code: 4283 },
  ED50: { ...INTERNATIONAL, name: "European_Datum_1950", code: 4230 },
  GRS80: GRS_80,
  GRS1980: GRS_80,
  CLARKE1866: CLARKE,
  INT1909: INTERNATIONAL,
  INTERNATIONAL1909: INTERNATIONAL,
};

/** Reads a text that starts with `Projection`. */
export function definitionInList(text: string, unit: number): Definition {
  const word = (key: string) =>
    new RegExp(`^\\s*${key}[ \\t]+(\\S+)`, "im").exec(text)?.[1].toUpperCase() ?? "";
  const [kind, name, figure] = ["Projection", "Datum", "Spheroid"].map(word);
  const shape = DATUMS[figure] ?? (kind === "GEOGRAPHIC" && !name && !figure ? WGS_84 : undefined);
  const datum = DATUMS[name] ?? (shape && name ? { a: shape.a, b: shape.b, name } : shape);
  if (!datum) {
    throw new Unknown(
      name || figure ? `its datum, ${name || figure}, is unknown` : "it names no ellipsoid",
    );
  }
  const globe = degreesOn(datum);
  if (kind === "GEOGRAPHIC") return { ...globe, unit };

  const zone = Number(word("Zone")), [east, north] = ["Xshift", "Yshift"].map((key) => +word(key));
  if (kind === "UTM" && zone) {
    const values = utm(Math.abs(zone), zone < 0 && !north);
    values.x_0 += east * unit;
    values.y_0 += north * unit;
    return { ...globe, method: "tmerc", values, unit };
  }
  const [method, ...names] = METHODS[kind]?.split(" ") ?? [];
  if (!method || east || north) throw new Unknown(`its projection, ${kind}, is not supported`);
  const lines = (text.split(/^\s*Parameters.*/im)[1] ?? "").replace(/\/\*.*/g, "").trim()
    .split(/\s*\n\s*/);
  const values = Object.fromEntries(names.map((name, k) => [name, numberIn(lines[k] ?? "?")]));
  return { ...globe, method, values, unit };
}

/** The same system as well-known text, if it is known. */
export function textOfList(text: string, unit: number): string | undefined {
  try {
    return textOfDefinition(normalised(definitionInList(text, unit)), "unknown");
  } catch (error) {
    if (!(error instanceof Unknown)) throw error;
  }
}

/** A number, or degrees, minutes and seconds. */
function numberIn(line: string): number {
  const size = line.split(/\s+/).reduce((sum, part, k) => sum + Math.abs(+part) / 60 ** k, 0);
  return line.startsWith("-") ? -size : size;
}
