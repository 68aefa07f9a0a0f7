import { join } from "node:path";
import { build, levels, mountains, read, write } from "../../mod.ts";
import { ROOT, scratch } from "../support/environment.ts";
import { assertSameWork, medians, row, succeed, timeOf } from "./measure.ts";

const DRUMLIN = [Deno.execPath(), "run", "-RW", join(ROOT, "cli.ts"), "--quiet"];

/** Both sides deflate at level 6, after the floating-point predictor. */
const GDALDEM = "slope -compute_edges -co COMPRESS=DEFLATE -co PREDICTOR=3 dem.tif gdal.tif";

export default async function () {
  using folder = scratch();
  const timer = (program, words) => () =>
    timeOf(() => succeed([...program, ...words.split(" ")], folder.path));
  await write(mountains().pipe(levels, { to: [200, 2500] }), folder.at("made.tif"), { size: 4096 });
  const place = "-a_srs EPSG:32612 -a_ullr 480000 4040960 520960 4000000";
  await timer(["gdal_translate"], `${place} made.tif dem.tif`)();

  const job = "read dem.tif slope out.tif";
  const [ours, theirs] = await medians([timer(DRUMLIN, job), timer(["gdaldem"], GDALDEM)], 5);
  const names = ["out.tif", "gdal.tif"];
  // GDAL continues the ground past the edge in another way.
  const region = { x: 1, y: 1, width: 4094, height: 4094 };
  const inner = async (name) => (await build(read(folder.at(name)), { region })).data;
  assertSameWork("slope", await inner(names[0]), await inner(names[1]), 0.01);
  row(`\`${job}\` / \`gdaldem slope\``, ours, theirs, "ms");
  const sizes = names.map((name) => Deno.statSync(folder.at(name)).size / 2 ** 20);
  row("size of that GeoTIFF / GDAL's", ...sizes, "MiB");
}
