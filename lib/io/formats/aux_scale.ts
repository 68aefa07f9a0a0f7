// GDAL keeps a scale and an offset in an `.aux.xml` file if the format has no room for them.

import type { Tools } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import { figure, fileLabel } from "../../core/text.ts";
import { readCompanions } from "./companions.ts";
import type { Raster } from "./format.ts";
import type { FileReadOptions } from "./reading.ts";
import { metresPerHeight } from "./vertical.ts";

/** Applies the scale in a file's `.aux.xml`, unless the user or the file itself gives one. */
export async function withAuxScale(
  raster: Raster,
  { file, channel, range, unit: given }: FileReadOptions,
  { host, note }: Tools,
): Promise<Raster> {
  if (range || raster.scale || raster.scaling || raster.range || channel === "alpha") return raster;
  const band = ["red", "green", "blue"].indexOf(channel ?? "red");
  const { scale = 1, offset = 0, vertical = [], crs } = await readCompanions(
    host.files,
    file,
    band,
  );
  if (scale === 1 && offset === 0) return raster;
  const label = fileLabel(`${file}.aux.xml`);
  if (!Number.isFinite(scale + offset)) {
    throw new DrumlinError(`the scale or offset in ${label} is no number; correct or delete it`);
  }
  note(`scale ${figure(scale)} and offset ${figure(offset)} from ${label}`);
  const unit = raster.metresPerSample ?? metresPerHeight(vertical, crs, given, note);
  const [metresPerSample, metresAtZero] = [scale * unit, offset * unit + 0];
  if (raster.top === undefined) {
    return { ...raster, metresPerSample, metresAtZero, relative: false, unitless: false };
  }
  const heightOf = (sample: number) => sample * metresPerSample + metresAtZero;
  return { ...raster, scale: { relative: false, heightOf } };
}
