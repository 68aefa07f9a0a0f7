import { extname } from "node:path";
import { openBytes } from "../../files/bytes.ts";
import type { Tools } from "../../model/definition.ts";
import type { Crs } from "../../model/georeference.ts";
import type { Raster } from "../format.ts";
import { fitsGlobe, placed, placedByGuess, type Placing } from "../placing.ts";
import { type Size, textAt } from "../rasters.ts";

/** The cell and position of a text grid. Only a `.prj` file beside it can name their unit. */
export async function placedByPrj(
  placing: Placing,
  size: Size,
  file: string | undefined,
  tools: Tools,
): Promise<Pick<Raster, "cell" | "geo">> {
  const crs = file && file !== "-" ? crsIn(await prjBeside(file, tools)) : undefined;
  if (!crs || (crs.geographic && !fitsGlobe(placing, size))) {
    return placedByGuess(placing, size, tools.note);
  }
  tools.note("coordinates as its .prj file says");
  return placed(placing, size, crs);
}

async function prjBeside(file: string, { breathe }: Tools): Promise<string> {
  const extension = extname(file);
  const path = file.slice(0, file.length - extension.length) +
    (/^\.[A-Z]+$/.test(extension) ? ".PRJ" : ".prj");
  if (!await Deno.stat(path).then(({ isFile }) => isFile, () => false)) return "";
  const bytes = await openBytes(path, breathe);
  try {
    return textAt(bytes, 0, 2 ** 14);
  } finally {
    bytes.close();
  }
}

/** Reads well-known text, as far as a cell's size on the ground depends on it. */
function crsIn(text: string): Crs | undefined {
  const [, kind] = /(GEOG|PROJ)CS\[/.exec(text) ?? [];
  if (!kind) return undefined;
  const flat = text.split("VERT")[0];
  const code = Number(/AUTHORITY\["EPSG", ?"(\d+)"\]\s*\][\s,]*$/.exec(flat)?.[1]) || undefined;
  if (kind === "GEOG") {
    return { geographic: true, epsg: code ?? (/WGS.(19)?84/.test(flat) ? 4326 : undefined) };
  }
  const unit = Number([...flat.matchAll(/UNIT\["[^"]*", ?([\d.]+)/g)].at(-1)?.[1]) || 1;
  const web = /Mercator_Auxiliary_Sphere|Pseudo.Mercator/.test(flat);
  return { geographic: false, epsg: code ?? (web ? 3857 : undefined), unit };
}
