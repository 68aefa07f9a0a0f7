import type { Tools } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import type { Georeference } from "../../core/georeference.ts";
import { fileLabel } from "../../core/text.ts";
import { readCompanions } from "./companions.ts";
import type { Raster } from "./format.ts";
import { markSample } from "./guess_nodata.ts";
import { withGuessedSystem } from "./placement.ts";

/** Gives an image the place and the no-data value that the files beside it state. */
export async function withPlaceBeside(raster: Raster, file: string, tools: Tools): Promise<Raster> {
  const { place, crs, fromPrj, cell, nodata } = await readCompanions(tools.host.files, file, 0);
  if (nodata !== undefined && !raster.scale) raster = withNodata(raster, Number(nodata));
  if (!place) return raster;
  const { transform, label } = place();
  if (raster.turned) {
    throw new DrumlinError(
      `${fileLabel(file)} is turned by its EXIF orientation, which ${label} may or may not allow ` +
        "for; save it again upright, or as a GeoTIFF with gdal_translate",
    );
  }
  const placed = (geo: Georeference) => {
    tools.note(`position from ${label}`);
    return { ...raster, cell, geo };
  };
  // Our own `.aux.xml` leaves nothing to guess, and a `.prj` beside it is another file's.
  if (cell) return placed(crs && !fromPrj ? { transform, crs } : { transform });
  const stated = crs ? { transform, crs } : { transform };
  if (raster.cell && await hasCell(raster, stated)) return placed(stated);
  const notes: Parameters<Tools["note"]>[] = [];
  const geo = crs ? stated : withGuessedSystem(stated, raster, (...note) => void notes.push(note));
  if (raster.cell && !await hasCell(raster, geo)) {
    tools.note(`ignored ${label}, whose cells are not the size that the image states`);
    return raster;
  }
  for (const note of notes) tools.note(...note);
  return placed(geo);
}

/** Whether a place implies the cell that an image states. If not, it is another image's. */
async function hasCell({ cell, width, height }: Raster, geo: Georeference): Promise<boolean> {
  const { groundCell } = await import("../../core/place/ground.ts");
  const implied = await groundCell(geo, width, height);
  return cell!.every((size, axis) => Math.abs(size / implied[axis] - 1) < 0.01);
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
