import type { Tools } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import { fileLabel } from "../../core/text.ts";
import { readCompanions } from "./companions.ts";
import type { Raster } from "./format.ts";
import { markSample } from "./guess_nodata.ts";
import { withGuessedSystem } from "./placement.ts";

/** Gives an image the place and the no-data value that the files beside it state. */
export async function withPlaceBeside(raster: Raster, file: string, tools: Tools): Promise<Raster> {
  const { place, crs, cell, nodata } = await readCompanions(tools.host.files, file, 0);
  if (nodata !== undefined && !raster.scale) raster = withNodata(raster, Number(nodata));
  if (!place) return raster;
  const { transform, label } = place();
  if (raster.turned) {
    throw new DrumlinError(
      `${fileLabel(file)} is turned by its EXIF orientation, which ${label} may or may not allow ` +
        "for; save it again upright, or as a GeoTIFF with gdal_translate",
    );
  }
  tools.note(`position from ${label}`);
  const geo = crs ? { transform, crs } : withGuessedSystem({ transform }, raster, tools.note);
  // A cell size in the image itself may date from before it was given a place.
  return { ...raster, cell, geo };
}

function withNodata(raster: Raster, sample: number): Raster {
  return {
    ...raster,
    solid: false,
    readHeights: undefined,
    async read(out, tools) {
      await raster.read(out, tools);
      markSample(out.data, sample);
    },
  };
}
