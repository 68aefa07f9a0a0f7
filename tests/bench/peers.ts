// Steps as whole processes, beside the native tool that comes nearest to each.
import { assertSameWork, medians, row } from "./measure.ts";
import { makeInputs } from "./peer_inputs.ts";
import { workplace } from "./shell.ts";
import { sixOctaves } from "./simplex.ts";

/** A peer that takes longer than this runs once. */
const SLOW_MS = 2000;

/** As Drumlin saves a GeoTIFF. SAGA has no such options, and uses LZW. */
const DEFLATE = ["COMPRESS=DEFLATE", "PREDICTOR=3", "NUM_THREADS=ALL_CPUS"];
const deflate = (flag = "-co") => DEFLATE.map((option) => `${flag} ${option}`).join(" ");

/** GRASS links to the files in and out, which is quicker than to import and export them. */
const grass = (input, lines) =>
  `grass --tmp-location ${input} --exec sh -ec 'export GRASS_OVERWRITE=1
    r.external input=${input} output=dem; ${lines}'`;
const LINK_OUT = 'r.external.out directory="$PWD" format=GTiff options=COMPRESS=DEFLATE';

/** Each has our words, the peer's name and line, and a check of `out.tif` and `peer.tif`. */
const jobsFor = ({ dem, onMap, extent, side }) => [{
  ours: "read spiked.tif despike write out.tif",
  name: "GRASS `r.neighbors`, a median that changes every cell",
  peer: grass("spiked.tif", `${LINK_OUT}; r.neighbors dem out=peer.tif method=median nprocs=2`),
  check: bothNear(dem, 50, 1e-4),
}, {
  ours: "read holed.tif fill-holes write out.tif",
  name: "`gdal_fillnodata`, which weighs by distance and leaves creases",
  peer: `gdal_fillnodata.py holed.tif peer.tif -md ${side / 8} -co ${DEFLATE.join(" ")}`,
  check: bothNear(dem, extent / 100, 0.03),
}, {
  ours: "read pitted.tif water --no-rivers --lake-area 0 --lake-depth 0 write out.tif",
  name: "SAGA's Fill Sinks XXL",
  peer: "saga_cmd ta_preprocessor 5 -ELEV pitted.tif -FILLED peer.tif -MINSLOPE 0",
  async check(work, place) {
    const [water, filled, ground] = await mapsIn(place, "out.tif", "peer.tif", "pitted.tif");
    assertSameWork(work, water.map((level, k) => level > ground[k] ? level : ground[k]), filled, 0);
  },
}, {
  ours: "read dem.tif select-flow write out.tif",
  name: "GRASS `r.watershed`, which gives the drained area of every cell",
  peer: grass("dem.tif", `${LINK_OUT}; r.watershed -s -a elevation=dem accumulation=peer.tif`),
  async check(work, place) {
    const [mask, cells] = await mapsIn(place, "out.tif", "peer.tif");
    const onRivers = mask.filter((_, k) => cells[k] > cells.length / 100);
    assertAtLeast(work, onRivers.filter((weight) => weight > 0).length / onRivers.length, 0.7);
  },
}, {
  ours: "read dem.tif slope out.tif --measure aspect",
  name: "`gdaldem aspect`",
  peer: `gdaldem aspect -compute_edges ${deflate()} dem.tif peer.tif`,
  check: alike(1, 0.02),
}, {
  ours: "read dem.tif rotate --angle 30 write out.tif",
  name: "`gdalwarp -r cubic` on all cores, into a file that is ready",
  before: `gdal_create -if out.tif ${deflate()} -co TILED=YES -co SPARSE_OK=YES empty.tif`,
  // Without the scales, GDAL takes a turn for shrinking, and blurs.
  peer: `cp empty.tif peer.tif
    gdalwarp -multi -wo NUM_THREADS=ALL_CPUS -doo NUM_THREADS=ALL_CPUS -r cubic \
      -wo XSCALE=1 -wo YSCALE=1 dem.tif peer.tif`,
  check: alike(1, 0.01),
}, {
  ours: `read dem.tif pad --size ${1.5 * side} write out.tif`,
  name: "`gdal_translate -srcwin`",
  peer: `gdal_translate -srcwin ${-side / 4} ${-side / 4} ${1.5 * side} ${1.5 * side} \
    -a_nodata nan ${deflate()} dem.tif peer.tif`,
  check: alike(0),
}, {
  ours: "read points.csv --cell 5 --crs EPSG:32612 write out.tif",
  name: "`gdal_grid -a linear`",
  peer: `gdal_grid -a linear:radius=0:nodata=-9999 -ot Float32 -outsize ${side} ${side} \
    -txe ${onMap([0, 0])[0]} ${onMap([1, 1])[0]} -tye ${onMap([0, 0])[1]} ${onMap([1, 1])[1]} \
    ${deflate()} points.vrt peer.tif`,
  check: alike(0.01, 0.01),
}, {
  ours: "read dem.tif shade out/{z}/{x}/{y}.png --palette grey --tile-size 256 --max-zoom 15",
  name: "`gdaldem hillshade` and `gdal2tiles` on two cores",
  peer: `gdaldem hillshade -compute_edges dem.tif grey.tif
    gdal2tiles.py --xyz --processes 2 -z 0-15 -w none grey.tif peer`,
  async check(work, place) {
    const tiles = (name) => place.run(`cd ${name}; find . -name '*.png' | sort >&2`);
    if (await tiles("out") !== await tiles("peer")) throw new Error(`${work}: other tiles`);
  },
}, {
  ours: "read dem.tif select-shapes --shapes plots.geojson write out.tif",
  name: "`gdal_rasterize`, which has no part cells",
  peer: `gdal_rasterize -burn 1 -ot Float32 -ts ${side} ${side} \
    -te ${[...onMap([0, 1]), ...onMap([1, 0])].join(" ")} ${deflate()} plots.geojson peer.tif`,
  check: alike(0.75, 0.02),
}, {
  ours: "read dem.tif clip --shapes coast.geojson write out.tif",
  name: "`gdalwarp -cutline`",
  peer: `gdalwarp -overwrite -cutline coast.geojson -dstnodata nan ${deflate()} dem.tif peer.tif`,
  check: alike(0, 1e-5),
}, {
  ours: "read dem.tif river --shapes course.geojson --width 20 --depth 2 write out.tif",
  name: "GRASS `r.carve`, which cuts a channel and no valley",
  peer: grass(
    "dem.tif",
    `${LINK_OUT}; v.in.ogr course.geojson output=course
    r.carve -n raster=dem vector=course output=peer.tif width=20 depth=2`,
  ),
  async check(work, place) {
    for (const map of await mapsIn(place, "out.tif", "peer.tif")) {
      assertAtLeast(work, map.filter((height, k) => height < dem[k] - 1).length, side);
    }
  },
}, {
  ours: "read hills.tif road --shapes ends.geojson --route --max-grade 15 lines out.geojson",
  name: "GRASS `r.walk` and `r.path`, with no limit to grade or turns",
  peer: grass(
    "hills.tif",
    `r.mapcalc "zero = 0"
    r.walk -k elevation=dem friction=zero output=cost outdir=ways memory=1000 \
      start_coordinates=${onMap([0.05, 0.05])} stop_coordinates=${onMap([0.95, 0.95])}
    r.path input=ways vector_path=way start_coordinates=${onMap([0.95, 0.95])}
    v.out.ogr input=way output=peer.geojson format=GeoJSON`,
  ),
  check(work, place) {
    for (const name of ["out.geojson", "peer.geojson"]) {
      const { features } = JSON.parse(Deno.readTextFileSync(place.at(name)));
      assertAtLeast(work, features[0].geometry.coordinates.length, 50);
    }
  },
}, {
  ours: "read dem.tif upres write out.tif",
  name: "`gdal_translate -r lanczos`, which adds no detail",
  peer: `gdal_translate -outsize 200% 200% -r lanczos ${deflate()} dem.tif peer.tif`,
  check: alike(20, 0.01),
}, {
  ours: `read dem.tif stamp --with noisy.tif --at ${extent / 2},${extent / 2} ` +
    `--width ${extent / 2} --base 0 --feather 0 write out.tif`,
  name: "`gdal_translate` and `gdal_calc`, which keep its corners",
  peer: `gdal_translate -outsize 50% 50% -r average -a_nodata none \
      -a_ullr ${[...onMap([0.25, 0.25]), ...onMap([0.75, 0.75])].join(" ")} noisy.tif small.tif
    gdal_calc.py -A dem.tif -B small.tif --extent union --calc A+B/2 --overwrite \
      ${deflate("--co")} --outfile peer.tif`,
  // The corners outside our round rim are 5.4% of the map.
  check: alike(5, 0.06),
}];

/** The peers that would take minutes get a map of half the side. */
const slowJobsFor = ({ dem }) => [{
  ours: "read noisy.tif denoise write out.tif",
  name: "SAGA's Mesh Denoise, with as many passes",
  peer: "saga_cmd grid_filter 10 -INPUT noisy.tif -OUTPUT peer.tif -VITER 3 -ZONLY 1",
  check: bothNear(dem, 5, 0.02),
}, {
  ours: "read dem.tif shade out.tif --palette grey --shadows --altitude 20",
  name: "SAGA's Analytical Hillshading, with hard shadows",
  peer: "saga_cmd ta_lighting 0 -ELEVATION dem.tif -SHADE peer.tif -METHOD 2 -DECLINATION 20",
}, {
  ours: "read dem.tif shade out.tif --palette grey --occlusion",
  name: "SAGA's Sky View Factor on several scales, with no picture",
  peer: "saga_cmd ta_lighting 3 -DEM dem.tif -SVF peer.tif -METHOD 1",
}, {
  ours: "read dem.tif scatter out.csv --spacing 20",
  name: "GRASS `r.random.cells`, which keeps to the cells' centres",
  peer: grass(
    "dem.tif",
    `r.random.cells output=picked distance=20 seed=1; r.mapcalc "heights = if(picked, dem, null())"
    r.out.xyz input=heights output=peer.csv separator=comma`,
  ),
  check(work, place) {
    const counts = ["out.csv", "peer.csv"]
      .map((name) => Deno.readTextFileSync(place.at(name)).split("\n").length);
    assertAtLeast(work, Math.min(...counts) / Math.max(...counts), 0.8);
  },
}];

const unmatchedFor = (side) => [
  "read dem.tif tileable write out.r32",
  ...["distance", "edges", "flat", "craters", "dunes"]
    .map((kind) => `--size ${side} cellular --kind ${kind} write out.r32`),
];

export default async function (side = 2048) {
  await compare(side, jobsFor, unmatchedFor(side));
  await compare(side / 2, slowJobsFor);
}

async function compare(side, jobsFor, unmatched = []) {
  using place = workplace();
  for (const { ours, name, before, peer, check } of jobsFor(await makeInputs(place, side))) {
    const work = `\`${ours.replace(/^read \S+ (?!-)| write \S+$/g, "")}\` at ${side}² / ${name}`;
    if (before) await place.run(`drumlin ${ours}; ${before}`);
    const afresh = (files, line) => place.run(`rm -rf ${files}`).then(place.timer(line));
    let last = 0;
    const times = await medians(
      [
        () => afresh("out out.*", `drumlin ${ours}`),
        async () => last > SLOW_MS ? last : last = await afresh("peer peer.*", peer),
      ],
      3,
      0,
    );
    await check?.(work, place);
    row(work, ...times, "ms");
  }
  if (unmatched.length === 0) return;
  const timers = unmatched.map((job) => place.timer(`drumlin ${job}`));
  const [unit, ...times] = await medians([() => sixOctaves(), ...timers], 3, 0);
  unmatched.forEach((job, k) => row(`\`${job}\` / six octaves`, times[k], unit, "ms"));
}

function mapsIn(place, ...names) {
  return Promise.all(names.map(place.heights));
}

/** A check that both made the same heights and holes, in all but a share of the cells. */
function alike(tolerance, share) {
  const solid = (map) => map.map((height) => Number.isNaN(height) ? -1e9 : height);
  return async (work, place) =>
    assertSameWork(
      work,
      ...(await mapsIn(place, "out.tif", "peer.tif")).map(solid),
      tolerance,
      share,
    );
}

/** A check that both came near to the map as it was before its damage. */
function bothNear(truth, tolerance, share) {
  return async (work, place) => {
    for (const map of await mapsIn(place, "out.tif", "peer.tif")) {
      assertSameWork(work, map, truth, tolerance, share);
    }
  };
}

function assertAtLeast(work, value, least) {
  if (!(value >= least)) throw new Error(`${work}: its check gave ${value}, under ${least}`);
}
