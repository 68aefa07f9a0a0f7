import { build, levels, mountains, read, write } from "../../mod.ts";
import { cli, PYTHON, run, scratch } from "../support/environment.ts";
import { assertSameWork, medians, row } from "./measure.ts";

// `smooth` leaves the cell itself out of the mean.
const PEER = `
import sys, cv2, numpy as np
from osgeo import gdal
source = gdal.Open("dem.tif")
mean = np.full((3, 3), 1 / 8, np.float32)
mean[1, 1] = 0
heights = cv2.filter2D(source.ReadAsArray(), -1, mean)
options = ["COMPRESS=DEFLATE", "PREDICTOR=3", *sys.argv[1:]]
out = gdal.GetDriverByName("GTiff").Create("peer.tif", 4096, 4096, 1, gdal.GDT_Float32, options)
out.SetGeoTransform(source.GetGeoTransform())
out.SetProjection(source.GetProjection())
out.GetRasterBand(1).WriteArray(heights)
out = None
`;

const INPUTS = {
  "deflate tiles": "-co COMPRESS=DEFLATE -co PREDICTOR=3 -co TILED=YES",
  "LZW strips": "-co COMPRESS=LZW",
};

/** GDAL as it comes, and set to use threads. Both sides deflate at level 6. */
const PEERS = {
  "": [],
  " on all cores": ["NUM_THREADS=ALL_CPUS", "TILED=YES"],
};

async function timed(start) {
  const started = performance.now();
  const { code, stderr } = await start();
  if (code !== 0) throw new Error(stderr);
  return performance.now() - started;
}

export default async function () {
  using folder = scratch();
  const here = { cwd: folder.path };
  const terrain = mountains().pipe(levels, { to: [200, 2500] });
  await write(terrain, folder.at("made.tif"), { size: 4096 });
  for (const [input, options] of Object.entries(INPUTS)) {
    const words = `-a_srs EPSG:32612 -a_ullr 0 40960 40960 0 ${options} made.tif dem.tif`;
    await timed(() => run("gdal_translate", words.split(" "), here));
    const [ours, ...theirs] = await medians([
      () => timed(() => cli("read dem.tif smooth write out.tif", here)),
      ...Object.values(PEERS).map((more) => () =>
        timed(() => run(PYTHON, ["-c", PEER, ...more], here))
      ),
    ], 3);
    const [a, b] = [
      await build(read(folder.at("out.tif"))),
      await build(read(folder.at("peer.tif"))),
    ];
    assertSameWork("GeoTIFF", a.data, b.data, 1e-2);
    for (const [k, peer] of Object.keys(PEERS).entries()) {
      const work = `\`read dem.tif smooth write out.tif\`, ${input} / GDAL${peer} and OpenCV`;
      row(work, ours, theirs[k], "ms");
    }
  }
  await timed(() => run(PYTHON, ["-c", PEER], here));
  const [ours, theirs] = ["out.tif", "peer.tif"].map((name) => Deno.statSync(folder.at(name)).size);
  row("size of that GeoTIFF / GDAL's", ours / 2 ** 20, theirs / 2 ** 20, "MiB");
}
