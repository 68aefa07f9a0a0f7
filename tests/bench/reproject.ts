import { build, levels, mountains, read, write } from "../../mod.ts";
import { cli, run, scratch } from "../support/environment.ts";
import { assertSameWork, medians, row, timeOf } from "./measure.ts";

/** Where the map lies, and the system that it is put into. */
const CASES = {
  "UTM to Web Mercator": ["EPSG:32612 -a_ullr 600000 4540960 640960 4500000", "EPSG:3857"],
  "degrees to UTM": ["EPSG:4326 -a_ullr 10 47 11 46", "EPSG:32632"],
};

const DEFLATE = "-co COMPRESS=DEFLATE -co PREDICTOR=3";

/** `-multi` alone overlaps reading with warping. The rest puts all of the work on all cores. */
const PEERS = {
  "": "",
  " on all cores": " -wo NUM_THREADS=ALL_CPUS -co NUM_THREADS=ALL_CPUS -co TILED=YES",
};

function timed(start) {
  return timeOf(async () => {
    const { code, stderr } = await start();
    if (code !== 0) throw new Error(stderr);
  });
}

export default async function () {
  using folder = scratch();
  const here = { cwd: folder.path };
  const gdal = (program, words) => timed(() => run(program, words.split(" "), here));
  await write(mountains().pipe(levels, { to: [200, 2500] }), folder.at("made.tif"), { size: 4096 });
  for (const [name, [place, crs]] of Object.entries(CASES)) {
    await gdal("gdal_translate", `-a_srs ${place} ${DEFLATE} -co TILED=YES made.tif dem.tif`);
    const ours = () => timed(() => cli(`read dem.tif reproject --crs ${crs} write out.tif`, here));
    await ours();
    // GDAL gets the same grid, so that both sides do the same work.
    const { width, height, data, geo } = await build(read(folder.at("out.tif")));
    const [west, step, , north] = geo.transform;
    const extent = [west, north - height * step, west + width * step, north].join(" ");
    const warp = `-overwrite -multi -r cubic -dstnodata nan -t_srs ${crs} -te ${extent} ` +
      `-ts ${width} ${height} ${DEFLATE}`;
    const [own, ...theirs] = await medians([
      ours,
      ...Object.values(PEERS).map((more) => () =>
        gdal("gdalwarp", `${warp}${more} dem.tif peer.tif`)
      ),
    ], 3);
    const peer = await build(read(folder.at("peer.tif")));
    const solid = (heights) => heights.map((height) => height || 0);
    assertSameWork(name, solid(data), solid(peer.data), 1, 0.01);
    for (const [k, peer] of Object.keys(PEERS).entries()) {
      row(`\`reproject\`, ${name} / \`gdalwarp -multi -r cubic\`${peer}`, own, theirs[k], "ms");
    }
  }
}
