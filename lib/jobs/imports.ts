// deno-fmt-ignore-file
// Made by `deno task docs`.

import { addImports } from "../core/lazy.ts";
import { addFiles } from "../hosts/detect.ts";

/** Gives back what it is given, which can then read and write in a bundle or with no permission. */
export function withImports<T>(value: T): T {
  addFiles();
  addImports({
    "lib/algorithms/erosion/crests.ts": () => import("../algorithms/erosion/crests.ts"),
    "lib/algorithms/erosion/kept_lakes.ts": () => import("../algorithms/erosion/kept_lakes.ts"),
    "lib/algorithms/erosion/lake_cover.ts": () => import("../algorithms/erosion/lake_cover.ts"),
    "lib/core/place/cell_lattice.ts": () => import("../core/place/cell_lattice.ts"),
    "lib/core/place/ground.ts": () => import("../core/place/ground.ts"),
    "lib/core/place/proj4.ts": () => import("../core/place/proj4.ts"),
    "lib/core/place/systems/esri_codes.ts": () => import("../core/place/systems/esri_codes.ts"),
    "lib/core/place/systems/key_codes.ts": () => import("../core/place/systems/key_codes.ts"),
    "lib/engine/lay.ts": () => import("../engine/lay.ts"),
    "lib/engine/sequential.ts": () => import("../engine/sequential.ts"),
    "lib/core/place/part_grid.ts": () => import("../core/place/part_grid.ts"),
    "lib/core/place/system.ts": () => import("../core/place/system.ts"),
    "lib/io/formats/archive/archive.ts": () => import("../io/formats/archive/archive.ts"),
    "lib/io/formats/aux_scale.ts": () => import("../io/formats/aux_scale.ts"),
    "lib/io/formats/bitmap/bmp.ts": () => import("../io/formats/bitmap/bmp.ts"),
    "lib/io/formats/bitmap/tga.ts": () => import("../io/formats/bitmap/tga.ts"),
    "lib/io/formats/bitmap/webp.ts": () => import("../io/formats/bitmap/webp.ts"),
    "lib/io/formats/envi/envi.ts": () => import("../io/formats/envi/envi.ts"),
    "lib/io/formats/exr/exr.ts": () => import("../io/formats/exr/exr.ts"),
    "lib/io/formats/exr/read.ts": () => import("../io/formats/exr/read.ts"),
    "lib/io/formats/foreign.ts": () => import("../io/formats/foreign.ts"),
    "lib/io/formats/hf2/hf2.ts": () => import("../io/formats/hf2/hf2.ts"),
    "lib/io/formats/hgt.ts": () => import("../io/formats/hgt.ts"),
    "lib/io/formats/image_place.ts": () => import("../io/formats/image_place.ts"),
    "lib/io/formats/jpeg/jpeg.ts": () => import("../io/formats/jpeg/jpeg.ts"),
    "lib/io/formats/mosaic/mosaic.ts": () => import("../io/formats/mosaic/mosaic.ts"),
    "lib/io/formats/npy.ts": () => import("../io/formats/npy.ts"),
    "lib/io/formats/pako.ts": () => import("../io/formats/pako.ts"),
    "lib/io/formats/pgm.ts": () => import("../io/formats/pgm.ts"),
    "lib/io/formats/placement.ts": () => import("../io/formats/placement.ts"),
    "lib/io/formats/png/png.ts": () => import("../io/formats/png/png.ts"),
    "lib/io/formats/png/read.ts": () => import("../io/formats/png/read.ts"),
    "lib/io/formats/raw/raw.ts": () => import("../io/formats/raw/raw.ts"),
    "lib/io/formats/raw/read.ts": () => import("../io/formats/raw/read.ts"),
    "lib/io/formats/terragen.ts": () => import("../io/formats/terragen.ts"),
    "lib/io/formats/text/asc.ts": () => import("../io/formats/text/asc.ts"),
    "lib/io/formats/text/text.ts": () => import("../io/formats/text/text.ts"),
    "lib/io/formats/tiff/colours.ts": () => import("../io/formats/tiff/colours.ts"),
    "lib/io/formats/tiff/fzstd.ts": () => import("../io/formats/tiff/fzstd.ts"),
    "lib/io/formats/tiff/lerc.ts": () => import("../io/formats/tiff/lerc.ts"),
    "lib/io/formats/tiff/tiff.ts": () => import("../io/formats/tiff/tiff.ts"),
    "lib/io/formats/web/open.ts": () => import("../io/formats/web/open.ts"),
    "lib/io/formats/with_cell.ts": () => import("../io/formats/with_cell.ts"),
    "lib/io/formats/world_file.ts": () => import("../io/formats/world_file.ts"),
    "lib/io/shapes/gpx.ts": () => import("../io/shapes/gpx.ts"),
    "lib/io/shapes/option.ts": () => import("../io/shapes/option.ts"),
    "lib/io/shapes/read.ts": () => import("../io/shapes/read.ts"),
    "lib/io/shapes/svg/read.ts": () => import("../io/shapes/svg/read.ts"),
    "lib/io/shapes/xml.ts": () => import("../io/shapes/xml.ts"),
    "lib/io/targets/importer.ts": () => import("../io/targets/importer.ts"),
    "lib/io/formats/outdated.ts": () => import("../io/formats/outdated.ts"),
    "lib/io/formats/web/mercator.ts": () => import("../io/formats/web/mercator.ts"),
    "lib/io/targets/fit.ts": () => import("../io/targets/fit.ts"),
    "lib/jobs/tiles/tiling.ts": () => import("./tiles/tiling.ts"),
    "lib/jobs/web/web_map.ts": () => import("./web/web_map.ts"),
  });
  return value;
}
