import type { Tools } from "../../../core/definition.ts";
import type { Crs } from "../../../core/georeference.ts";
import { readCompanions } from "../companions.ts";
import type { Hints, Raster } from "../format.ts";
import { fitsGlobe, placed, placedByGuess, type Placement } from "../placement.ts";
import { fromMemory, type Size } from "../rasters.ts";
import { metresIn } from "../tiff/units.ts";
import { metresPerHeight, type Vertical } from "../vertical.ts";
import type { Gridded } from "./points.ts";

/** A text grid in metres and in its place. Only a file beside it can name its system. */
export async function placedByPrj(
  { size, data, placement, unit: mapUnit }: Gridded,
  own: Vertical | undefined,
  { file, unit }: Hints,
  { host, note }: Tools,
): Promise<Raster> {
  const beside = await readCompanions(host.files, placement && file, 0, { prjFirst: true });
  const { system, vertical: [besideUnit, besideSystem] = [] } = beside;
  if (system?.trim() && !beside.crs) {
    note("ignored its .prj file, which names no coordinate system");
  }
  const crs = beside.crs ?? (mapUnit ? { geographic: false, unit: metresIn(mapUnit) } : undefined);
  const source = beside.crs ? "as its .prj file says" : `in ${mapUnit}, as its header says`;
  const metresPerSample = metresPerHeight([own, besideSystem, besideUnit], crs, unit, note);
  const place = placement && placeIn(crs, source, placement, size, note);
  const unitless = !placement && !unit && !own?.name && data.some((one) => one % 1);
  return { ...fromMemory(size, data), ...place, metresPerSample, unitless };
}

function placeIn(
  crs: Crs | undefined,
  source: string,
  placement: Placement,
  size: Size,
  note: Tools["note"],
) {
  if (!crs || (crs.geographic && !crs.unit && !fitsGlobe(placement, size))) {
    return placedByGuess(placement, size, note);
  }
  note(`coordinates ${source}`);
  const named = crs.geographic || crs.epsg || crs.keys || crs.unit !== 1;
  return placed(placement, size, named ? crs : undefined);
}
