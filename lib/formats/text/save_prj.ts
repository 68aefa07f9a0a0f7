import { DrumlinError } from "../../errors.ts";
import { fileLabel } from "../../files/failure.ts";
import type { Grid } from "../../model/grid.ts";
import { statOf, textOf, withExtension } from "../beside.ts";
import type { Saving } from "../format.ts";
import { looksLikeDegrees, placingOf } from "../placing.ts";
import { metresIn } from "../tiff/units.ts";
import { bareText, crsIn, fullText, heightUnitIn } from "../wkt.ts";

/** Other files that take their coordinate system from a `.prj` with their stem. */
const SHARERS = [".shp", ".bil", ".flt", ".sdat", ".xyz", ".csv", ".tsv", ".txt", ".tfw", ".pgw"];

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
