import { python } from "../../../../support/gdal.ts";

/**
 * Runs Python in a folder. There `make(name, array, "OPTION=…")` has GDAL create a TIFF and gives
 * the open dataset, which is saved when it is dropped.
 */
export function withGdal(folder, code) {
  return python(
    `import os
from osgeo import gdal_array, osr
os.chdir(args[0])
random = np.random.default_rng(1)
result = None
def make(name, array, options="", crs=None, transform=None):
    bands = array.reshape((-1,) + array.shape[-2:])
    options = options.split()
    if bands.dtype == np.int8 and not hasattr(gdal, "GDT_Int8"):
        bands, options = bands.view("u1"), options + ["PIXELTYPE=SIGNEDBYTE"]
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(bands.dtype)
    d = gdal.GetDriverByName("GTiff").Create(name, *bands.shape[::-1], kind, options)
    if crs:
        system = osr.SpatialReference()
        system.SetFromUserInput(crs)
        d.SetSpatialRef(system)
    if transform: d.SetGeoTransform(transform)
    for k, band in enumerate(bands): d.GetRasterBand(k + 1).WriteArray(band)
    return d
${code}`,
    folder.path,
  );
}

export const floatsIn = (path) => new Float32Array(Deno.readFileSync(path).buffer);
