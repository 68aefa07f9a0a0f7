import type { Tools } from "../../model/definition.ts";
import type { Crs } from "../../model/georeference.ts";
import { figure } from "../../text.ts";
import { textOf, withExtension } from "../beside.ts";
import type { Raster } from "../format.ts";
import { fitsGlobe, placed, placedByGuess, type Placing } from "../placing.ts";
import { fromMemory, type Size } from "../rasters.ts";
import { metresIn } from "../tiff/units.ts";
import { crsIn, heightUnitIn } from "../wkt.ts";

/** A text grid with its cell and position. Only a `.prj` file beside it can name their units. */
export async function placedByPrj(
  placing: Placing,
  size: Size,
  data: Float32Array,
  file: string | undefined,
  { note }: Tools,
): Promise<Raster> {
  const text = file && file !== "-" ? await textOf(withExtension(file, ".prj")) : "";
  const crs = crsIn(text);
  if (text.trim() && !crs) note("ignored its .prj file, which names no coordinate system");
  const unit = metresIn(heightUnitIn(text) ?? "");
  if (unit && unit !== 1) {
    note(`its heights are in units of ${figure(unit)} m, and became metres`);
  } else if (!unit && (crs?.unit ?? 1) !== 1) {
    note("its map is not in metres, but its heights have no unit and were taken for metres");
  }
  const place = placeIn(crs, placing, size, note);
  return { ...fromMemory(size, data), ...place, metresPerSample: unit };
}

function placeIn(crs: Crs | undefined, placing: Placing, size: Size, note: Tools["note"]) {
  if (!crs || (crs.geographic && !fitsGlobe(placing, size))) {
    return placedByGuess(placing, size, note);
  }
  note("coordinates as its .prj file says");
  const named = crs.geographic || crs.epsg || crs.keys || crs.unit !== 1;
  return placed(placing, size, named ? crs : undefined);
}
