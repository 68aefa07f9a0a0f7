// The systems that most elevation files are in. They need no table of codes, which is slow to load.

const WGS_84 = `SPHEROID["WGS_1984",6378137.0,298.257223563]`;
const GRS_80 = `SPHEROID["GRS_1980",6378137.0,298.257222101]`;
const CLARKE = `SPHEROID["Clarke_1866",6378206.4,294.9786982]`;

/** The usual datums of elevation files. UTM zone n has the code `north` or `south` plus n. */
const DATUMS = [
  { epsg: 4326, name: "WGS_1984", shape: WGS_84, zones: 60, north: 32600, south: 32700 },
  { epsg: 4269, name: "North_American_1983", shape: GRS_80, zones: 23, north: 26900 },
  { epsg: 4258, name: "ETRS_1989", shape: GRS_80, zones: 37, north: 25800 },
  { epsg: 4267, name: "North_American_1927", shape: CLARKE, zones: 22, north: 26700 },
];

/** The EPSG code of degrees on one of the usual datums, or of a UTM zone on it. */
export function codeOfSystem(name: string, zone?: number, north = true): number | undefined {
  const datum = DATUMS.find((datum) => datum.name === name);
  if (!datum || zone === undefined) return datum?.epsg;
  const first = north ? datum.north : datum.south;
  return first && zone >= 1 && zone <= datum.zones ? first + zone : undefined;
}

/** Adds an EPSG code to a system's text. */
export function withCode(text: string, epsg: number): string {
  return `${text.slice(0, -1)},AUTHORITY["EPSG","${epsg}"]]`;
}

/** One of the usual systems as text, in Esri's dialect. */
export function usualText(epsg: number): string | undefined {
  const coded = (text: string) => withCode(text, epsg);
  for (const { epsg: own, name, shape, zones, north, south } of DATUMS) {
    const globe = globeText(`GCS_${name}`, `D_${name}`, shape);
    if (epsg === own) return coded(globe);
    if (epsg === 3857) {
      const values = { Central_Meridian: 0, Standard_Parallel_1: 0, Auxiliary_Sphere_Type: 0 };
      const kind = "Mercator_Auxiliary_Sphere";
      return coded(mapText(`${name}_Web_${kind}`, globe, kind, values));
    }
    for (const [half, first = NaN] of [["N", north], ["S", south]] as const) {
      const zone = epsg - first;
      if (!(zone >= 1 && zone <= zones)) continue;
      return coded(mapText(`${name}_UTM_Zone_${zone}${half}`, globe, "Transverse_Mercator", {
        False_Easting: 500000,
        False_Northing: half === "S" ? 10000000 : 0,
        Central_Meridian: 6 * zone - 183,
        Scale_Factor: 0.9996,
        Latitude_Of_Origin: 0,
      }));
    }
  }
}

/** Degrees on a datum, as text. */
export function globeText(name: string, datum: string, shape: string = WGS_84): string {
  return `GEOGCS["${name}",DATUM["${datum}",${shape}],PRIMEM["Greenwich",0.0],` +
    `UNIT["Degree",0.0174532925199433]]`;
}

function mapText(name: string, globe: string, kind: string, values: Record<string, number>) {
  const list = Object.entries(values).map(([key, value]) => `PARAMETER["${key}",${value}]`);
  return `PROJCS["${name}",${globe},PROJECTION["${kind}"],${list},UNIT["Meter",1.0]]`;
}
