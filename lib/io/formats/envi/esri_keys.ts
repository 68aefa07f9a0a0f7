import type { Transform } from "../../../core/georeference.ts";
import { SAMPLE_READERS } from "../sample_types.ts";
import type { EnviHeader, HeaderKeys } from "./header.ts";

/** Reads a header in ESRI's dialect. One for a `.flt` file has the keys of an ASCII grid. */
export function esriHeader(keys: HeaderKeys, extension: string): EnviHeader {
  const [width, height, bands] = [
    keys.count("ncols"),
    keys.count("nrows"),
    keys.count("nbands", 1),
  ];
  const floats = extension === ".flt" || (!keys.text("nbits") && !!keys.text("cellsize"));
  const bits = keys.count("nbits", floats ? 32 : 8);
  const nodata = keys.number("nodata") ?? keys.number("nodata_value");
  const stated = keys.text("pixeltype")?.[0].toLowerCase().replace("s", "i");
  // GTOPO30 and others show that they are signed only by their no-data value.
  const kind = stated ?? (floats ? "f" : nodata! < 0 ? "i" : "u");
  const type = `${kind}${bits / 8}`;
  if (!SAMPLE_READERS[type]) keys.refuse(`its ${bits}-bit samples are of a type that is not read`);

  const layout = (keys.text("layout") ?? keys.text("interleaving"))?.toLowerCase() ??
    /^\.(bip|bsq)$/.exec(extension)?.[1] ?? "bil";
  const strides = keys.strides(layout, width, height, bands, bits / 8);
  if (layout === "bil") {
    strides.band = Math.max(strides.band, keys.count("bandrowbytes", 0, 0));
    strides.row = bands * strides.band;
  }
  if (layout === "bsq") strides.band += keys.count("bandgapbytes", 0, 0);
  else strides.row = Math.max(strides.row, keys.count("totalrowbytes", 0, 0));

  const order = keys.text("byteorder");
  return {
    width,
    height,
    bands,
    type,
    signUnknown: !stated && kind === "u",
    endian: order === undefined ? undefined : /^m/i.test(order) ? "big" : "little",
    start: keys.count("skipbytes", 0, 0),
    strides,
    nodata,
    transform: transformIn(keys, height),
  };
}

function transformIn(keys: HeaderKeys, height: number): Transform | undefined {
  const [x, y] = ["xdim", "ydim"].map((key) => keys.number(key) ?? keys.number("cellsize"));
  if (x === undefined || y === undefined) return undefined;
  const edge = (key: string, toEdge: number) =>
    keys.text(key) === undefined ? undefined : keys.number(key)! + toEdge;
  const west = edge("ulxmap", -x / 2) ?? edge("xllcenter", -x / 2) ?? edge("xllcorner", 0) ?? 0;
  const north = edge("ulymap", y / 2) ?? edge("yllcenter", (height - 0.5) * y) ??
    edge("yllcorner", height * y) ?? height * y;
  if (!Number.isFinite(west + north + x + y) || x * y === 0) keys.refuse("its cells have no size");
  return [west, x, 0, north, 0, -y];
}
