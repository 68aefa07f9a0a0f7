import type { Tools } from "../../../core/definition.ts";
import { UsageError } from "../../../core/errors.ts";
import { lazy } from "../../../core/lazy.ts";
import type { Crs } from "../../../core/georeference.ts";
import { readCompanions } from "../companions.ts";
import type { Hints, Raster } from "../format.ts";
import { fitsGlobe, placed, placedByGuess, type Placement } from "../placement.ts";
import { fromMemory, type Size } from "../rasters.ts";
import { metresIn } from "../tiff/units.ts";
import { metresPerHeight, type Vertical } from "../vertical.ts";
import type { Gridded } from "./points.ts";

/** A text grid in metres and in its place. Only the user or a file beside it can name its system. */
export async function placedByPrj(
  { size, data, placement, unit: mapUnit }: Gridded,
  own: Vertical | undefined,
  { file, unit, crs: name }: Hints,
  { host, note }: Tools,
): Promise<Raster> {
  const beside = await readCompanions(host.files, placement && file, 0, { prjFirst: true });
  const { system, vertical: [besideUnit, besideSystem] = [] } = beside;
  const given = name && placement ? await systemGiven(name) : undefined;
  if (
    given?.geographic && Math.abs(placement!.south) * (given.unit ?? 1) > 90 + placement!.step[1]
  ) {
    throw new UsageError(`its crs is in degrees, but its y of ${placement!.south} is no latitude`);
  }
  if (system?.trim() && !beside.crs && !given) {
    note("ignored its .prj file, which names no coordinate system");
  }
  const crs = given ?? beside.crs ??
    (mapUnit ? { geographic: false, unit: metresIn(mapUnit) } : undefined);
  const source = beside.crs ? "as its .prj file says" : `in ${mapUnit}, as its header says`;
  const metresPerSample = metresPerHeight([own, besideSystem, besideUnit], crs, unit, note);
  const place = placement &&
    (given ? placed(placement, size, given) : placeIn(crs, source, placement, size, note));
  const unitless = !placement && !unit && !own?.name && data.some((one) => one % 1);
  return { ...fromMemory(size, data), ...place, metresPerSample, unitless };
}

/** The system that the user gives. */
export async function systemGiven(name: string): Promise<Crs> {
  const { systemNamed } = await lazy<typeof import("../../../core/place/system.ts")>(
    "lib/core/place/system.ts",
  );
  return await systemNamed(name);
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
