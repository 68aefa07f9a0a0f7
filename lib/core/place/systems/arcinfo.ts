// ArcInfo's older form of a system: a key and a value on each line, and then the parameters.

import { type Definition, degreesOn, Unknown, utm, WGS_84 } from "./definition.ts";
import { definitionOfCode } from "./codes.ts";

/** Each projection, and then its parameters in their order. */
const METHODS: Record<string, string | undefined> = {
  ALBERS: "aea lat_1 lat_2 lon_0 lat_0 x_0 y_0",
  LAMBERT: "lcc lat_1 lat_2 lon_0 lat_0 x_0 y_0",
  TRANSVERSE: "tmerc k_0 lon_0 lat_0 x_0 y_0",
  MERCATOR: "merc lon_0 lat_1 x_0 y_0",
  POLAR: "polar lon_0 lat_1 x_0 y_0",
};

/** The codes of degrees on each datum or, without a datum, on each ellipsoid. */
const DEGREES: Record<string, number | undefined> = {
  WGS84: 4326,
  WGS72: 4322,
  NAD83: 4269,
  NAD27: 4267,
  GDA94: 4283,
  EUR: 4230,
  ED50: 4230,
  GRS80: 4019,
  GRS1980: 4019,
  CLARKE1866: 4008,
  INT1909: 4022,
  INTERNATIONAL1909: 4022,
  AIRY: 4001,
  BESSEL: 4004,
  KRASOVSKY: 4024,
};

/** Reads a text that starts with `Projection`. */
export async function definitionInList(text: string, unit: number): Promise<Definition> {
  const word = (key: string) =>
    new RegExp(`^\\s*${key}[ \\t]+(\\S+)`, "im").exec(text)?.[1].toUpperCase() ?? "";
  const kind = word("Projection"), code = DEGREES[word("Datum")] ?? DEGREES[word("Spheroid")];
  const named = word("Datum") || word("Spheroid");
  if (!code && (named || kind !== "GEOGRAPHIC")) {
    throw new Unknown(named ? `its datum, ${named}, is unknown` : "it names no ellipsoid");
  }
  let globe = code ? await definitionOfCode(code) : degreesOn(WGS_84);
  if (word("Datum") && !DEGREES[word("Datum")]) {
    globe = degreesOn({ a: globe.datum.a, b: globe.datum.b, name: named });
  }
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

/** A number, or degrees, minutes and seconds. */
function numberIn(line: string): number {
  const size = line.split(/\s+/).reduce((sum, part, k) => sum + Math.abs(+part) / 60 ** k, 0);
  return line.startsWith("-") ? -size : size;
}
