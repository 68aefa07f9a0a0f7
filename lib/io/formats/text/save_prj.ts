import type { Files } from "../../../core/host.ts";
import { fileLabel } from "../../../core/text.ts";
import { DrumlinError } from "../../../core/errors.ts";
import { type Bytes, onDisk } from "../../files/bytes.ts";
import { citedText, type Crs } from "../../../core/georeference.ts";
import { lazy } from "../../../core/lazy.ts";
import type { Grid } from "../../../core/grid.ts";
import { siblingsOf, textOf, withExtension } from "../beside.ts";
import type { Saving } from "../format.ts";
import { looksLikeDegrees, placementOf } from "../placement.ts";
import { readDirectories } from "../tiff/directory.ts";
import { readGeoreference, readKeys } from "../tiff/geokeys.ts";
import { parseMetadata } from "../tiff/metadata.ts";
import { TAG } from "../tiff/tags.ts";
import { metresIn } from "../tiff/units.ts";
import { isInFeet } from "../vertical.ts";
import { bareText, crsIn, verticalIn, withMetres } from "../wkt.ts";

const TEXT = /\.(xyz|csv|tsv|txt)$/i;

/** Saves the `.prj` of a text grid, if it has a system or would be misread without one. */
export async function savePrj(file: string, grid: Grid, tools: Saving): Promise<void> {
  const { files } = tools, placement = placementOf(grid);
  const { crs = { geographic: false } } = placement;
  const path = withExtension(file, ".prj");
  const old = await textOf(files, path);
  const named = crs.epsg || crs.keys || (crs.unit ?? 1) !== 1;
  if (!old && !named && looksLikeDegrees(placement, grid) === crs.geographic) return;

  const full = citedText(crs.keys) ?? (named ? await systemText(crs) : undefined);
  const flat = full ?? bareText(crs);
  // On a map in feet, heights with no unit would be taken for feet.
  const feet = isInFeet(crs), text = feet ? withMetres(flat) : flat;
  const was = crsIn(old);
  const same = was?.keys && (crs.epsg ? was.epsg === crs.epsg : citedText(was.keys) === flat);
  // An old one for the same system may say more than we can, but our heights are never feet or
  // depths.
  const { name = "", metres = metresIn(name) ?? (feet ? NaN : 1), down } = verticalIn(old);
  if (old === text || (same && metres === 1 && !down)) return;
  const refusal = (problem: string) =>
    new DrumlinError(
      `the coordinate system of ${fileLabel(file)} would ${problem}; pick another name`,
    );
  if (!was && files.peek(path)?.size) {
    throw refusal(`replace ${fileLabel(path)}, which holds something else`);
  }
  for (const other of siblingsOf(files, file)) {
    // Without a .prj, a text file of that stem may be anything.
    if ((!old && TEXT.test(other)) || !await takesPrj(files, other)) continue;
    throw refusal(
      old
        ? `replace ${fileLabel(path)}, which ${fileLabel(other)} uses`
        : `go in ${fileLabel(path)}, which ${fileLabel(other)} would then use`,
    );
  }
  await tools.save(new TextEncoder().encode(text), path);
  const lack = `, with only the unit (in a GIS, assign ${
    crs.epsg ? `EPSG:${crs.epsg}` : "the input's system"
  }, or write a GeoTIFF)`;
  tools.note(`coordinates in ${fileLabel(path)}${named && !full ? lack : ""}`, { prj: path });
}

async function systemText(crs: Crs): Promise<string | undefined> {
  type Systems = typeof import("../../../core/place/system.ts");
  return (await lazy<Systems>("lib/core/place/system.ts")).textOfSystem(crs);
}

/** Whether a file has coordinates whose system only a `.prj` can name. */
async function takesPrj(files: Files, file: string): Promise<boolean> {
  const has = (...endings: string[]) => endings.some((one) => files.peek(withExtension(file, one)));
  if (TEXT.test(file) || /\.(shp|asc|sdat)$/i.test(file)) return true;
  if (!/\.tiff?$/i.test(file)) return has(".hdr", ".pgw", ".jgw", ".wld");
  let bytes: Bytes | undefined;
  try {
    bytes = onDisk(file, await files.open(file, "look"));
    const [tags] = readDirectories(bytes);
    const own = readGeoreference(file, tags, readKeys(file, tags));
    if (own?.crs || parseMetadata(tags.text(TAG.gdalMetadata) ?? "", 0).stamp) return false;
    return own !== undefined || has(".tfw", ".tifw", ".tiffw", ".wld");
  } catch {
    // One that cannot be read may need it.
    return true;
  } finally {
    bytes?.close();
  }
}
