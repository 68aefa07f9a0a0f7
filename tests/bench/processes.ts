import { join } from "node:path";
import { build, levels, mountains, read, waves, write } from "../../mod.ts";
import { PYTHON, ROOT, scratch } from "../support/environment.ts";
import { assertSameWork, figure, medians, row, succeed, timeOf } from "./measure.ts";

const DRUMLIN = [Deno.execPath(), "run", "-RW", join(ROOT, "cli.ts"), "--quiet"];

// `smooth` leaves the cell itself out of the mean.
const OPENCV = `
import sys, cv2, numpy as np
mean = np.full((3, 3), 1 / 8, np.float32)
mean[1, 1] = 0
cv2.imwrite("opencv.png", cv2.filter2D(cv2.imread(sys.argv[1], cv2.IMREAD_UNCHANGED), -1, mean))`;
const VIPS_MEAN = "3 3 8 0\n1 1 1\n1 0 1\n1 1 1\n";

export default async function () {
  using folder = scratch();
  const timer = (program, words = "") => () =>
    timeOf(() => succeed([...program, ...words.split(" ").filter(Boolean)], folder.path));
  const heightsIn = async (name) => (await build(read(folder.at(name)))).data;
  const mebibytesOf = (name) => Deno.statSync(folder.at(name)).size / 2 ** 20;

  // The inputs are as GDAL saves them, not as we do.
  await write(mountains().pipe(levels, { to: [200, 2500] }), folder.at("made.tif"), { size: 4096 });
  const scale = "-ot UInt16 -scale 200 2500 0 65535 made.tif";
  await timer(["gdal_translate"], `-a_nodata none ${scale} plain.png`)();
  // A no-data value makes us look for holes, and makes vips work on an alpha channel as well.
  await timer(["gdal_translate"], `-a_nodata 0 ${scale} nodata.png`)();
  await timer(["gdal_translate"], "-a_srs EPSG:32612 -a_ullr 0 8192 8192 0 made.tif dem.tif")();
  Deno.writeTextFileSync(folder.at("mean.txt"), VIPS_MEAN);

  for (const input of ["plain.png", "nodata.png"]) {
    const job = `read ${input} smooth write out.png`;
    const vips = (output) =>
      timer(["vips"], `conv ${input} ${output} mean.txt --precision integer`);
    const peers = [
      ["OpenCV", "opencv.png", timer([PYTHON, "-c", OPENCV, input])],
      ["vips, fast", "fast.png", vips("fast.png[compression=1,filter=up]")],
      ["vips, default", "default.png", vips("default.png")],
    ];
    const [ours, ...times] = await medians(
      [timer(DRUMLIN, job), ...peers.map((peer) => peer[2])],
      5,
    );
    for (const [k, [name, file]] of peers.entries()) {
      // vips repeats the edge, where the others mirror it.
      assertSameWork(name, await heightsIn("out.png"), await heightsIn(file), 1.01 / 65535, 0.001);
      row(`\`${job}\` / ${name}`, ours, times[k], "ms");
      row(`size of that PNG / ${name}`, mebibytesOf("out.png"), mebibytesOf(file), "MiB");
    }
    const peak = await succeed(["time", "-f", "%M", ...DRUMLIN, ...job.split(" ")], folder.path);
    figure("peak of that job", peak / 1024, "MiB");
  }

  const [shade, gdaldem] = await medians([
    timer(DRUMLIN, "read dem.tif shade out.png --palette grey"),
    timer(["gdaldem"], "hillshade -compute_edges dem.tif gdal.png"),
  ], 5);
  assertSameWork(
    "shade",
    await heightsIn("out.png"),
    await heightsIn("gdal.png"),
    1.01 / 255,
    0.001,
  );
  row("`read dem.tif shade --palette grey` / `gdaldem hillshade`", shade, gdaldem, "ms");

  Deno.writeTextFileSync(folder.at("empty.ts"), "");
  const [small, empty] = await medians([
    timer(DRUMLIN, "--size 256 waves write a.png"),
    timer([Deno.execPath()], "run empty.ts"),
  ], 21);
  assertSameWork(
    "waves",
    await heightsIn("a.png"),
    (await build(waves(), { size: 256 })).data,
    1e-5,
  );
  row("`--size 256 waves write a.png` / an empty Deno script", small, empty, "ms");
}
