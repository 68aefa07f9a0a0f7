// GDAL keeps the holes of a file in any format as a TIFF beside it, in which 0 is a hole.

import { DrumlinError } from "../../core/errors.ts";
import { openBytes } from "../files/bytes.ts";
import type { Tools } from "../../core/definition.ts";
import type { Raster } from "./format.ts";

/** A raster with the holes of its `.msk` file, if it has one. */
export async function withMaskFile(raster: Raster, file: string, tools: Tools): Promise<Raster> {
  for (const path of [`${file}.msk`, `${file}.MSK`]) {
    if (tools.host.files.stat(path)?.kind === "file") return await masked(raster, path, tools);
  }
  return raster;
}

async function masked(raster: Raster, path: string, tools: Tools): Promise<Raster> {
  const [{ BandReader, AS_STORED }, { readDirectories, damaged }, { readImage }] = await Promise
    .all([
      import("./tiff/band.ts"),
      import("./tiff/directory.ts"),
      import("./tiff/image.ts"),
    ]);
  const { width, height, band = 0, mirrored: [backwards, upwards] = [] } = raster;
  const bytes = await openBytes(path, tools, "look");
  try {
    const [tags] = readDirectories(bytes);
    if (!tags) throw damaged(bytes.label, "it holds no image");
    const image = readImage(bytes, tags), { layout } = image;
    if (layout.width !== width || layout.height !== height) {
      throw new DrumlinError(
        `the mask ${bytes.label} has ${layout.width} × ${layout.height} cells, but its map has ` +
          `${width} × ${height}; if it is left from an earlier file, delete it`,
      );
    }
    // One band is for all of the map's bands.
    const mask = new BandReader(bytes, image, {
      ...AS_STORED,
      band: band < image.bands ? band : 0,
    });
    tools.note(`holes from ${bytes.label}`);
    return {
      ...raster,
      solid: false,
      readHeights: undefined,
      async read(out, tools) {
        await raster.read(out, tools);
        const x = backwards ? width - out.x - out.width : out.x, last = out.width - 1;
        for (let j = 0; j < out.height; j++) {
          const y = upwards ? height - 1 - out.y - j : out.y + j;
          const shown = await mask.row({ x, y, width: out.width, height: 1 }, tools);
          for (let i = 0; i <= last; i++) {
            if (shown[backwards ? last - i : i] === 0) out.data[j * out.width + i] = NaN;
          }
        }
      },
      close() {
        mask.close();
        bytes.close();
        raster.close?.();
      },
    };
  } catch (error) {
    bytes.close();
    throw error;
  }
}
