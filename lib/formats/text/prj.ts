import { DrumlinError } from "../../errors.ts";
import { fileLabel } from "../../files/failure.ts";
import type { Tools } from "../../model/definition.ts";
import type { Crs } from "../../model/georeference.ts";
import type { Grid } from "../../model/grid.ts";
import { figure } from "../../text.ts";
import { statOf, textOf, withExtension } from "../beside.ts";
import type { Raster, Saving } from "../format.ts";
import {
  fitsGlobe,
  looksLikeDegrees,
  placed,
  placedByGuess,
  type Placing,
  placingOf,
} from "../placing.ts";
import { fromMemory, type Size } from "../rasters.ts";
import { metresIn } from "../tiff/units.ts";
import { bareText, crsIn, fullText, heightUnitIn } from "../wkt.ts";

/** Other files that take their coordinate system from a `.prj` with their stem. */
const SHARERS = [".shp", ".bil", ".flt", ".sdat", ".xyz", ".csv", ".tsv", ".txt", ".tfw", ".pgw"];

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

/** Saves the `.prj` of a text grid, if it has a system or would be misread without one. */
export async function savePrj(file: string, grid: Grid, tools: Saving): Promise<void> {
  if ((await statOf(file))?.isFile === false) return;
  const placing = placingOf(grid);
  const { crs = { geographic: false } } = placing;
  const path = withExtension(file, ".prj");
  const old = await textOf(path);
  const named = crs.epsg || crs.keys || (crs.unit ?? 1) !== 1;
  if (!old && !named && looksLikeDegrees(placing, grid) === crs.geographic) return;

  const full = fullText(crs);
  const text = full ?? bareText(crs);
  const was = crsIn(old);
  const same = was?.keys && (crs.epsg ? was.epsg === crs.epsg : fullText(was) === text);
  // An old one for the same system may say more than we can, but our heights are never feet.
  if (same && (metresIn(heightUnitIn(old) ?? "") ?? 1) === 1) return;
  for (const other of old ? SHARERS.map((extension) => withExtension(file, extension)) : []) {
    if (other === file || !await statOf(other)) continue;
    if (old === text) return;
    throw new DrumlinError(
      `the coordinate system of ${fileLabel(file)} would replace ${fileLabel(path)}, ` +
        `which ${fileLabel(other)} uses; pick another name`,
    );
  }
  await tools.save(new TextEncoder().encode(text), path);
  const lack = `, with only the unit (in a GIS, assign ${
    crs.epsg ? `EPSG:${crs.epsg}` : "the input's system"
  }, or write a GeoTIFF)`;
  tools.note(`coordinates in ${fileLabel(path)}${named && !full ? lack : ""}`, { prj: path });
}
