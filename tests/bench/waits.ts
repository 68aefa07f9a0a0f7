// What users wait for. Jobs choose their own threads, as they do for users.
import { land, WORLD } from "../../examples/endless/world.ts";
import { build, clamp, smooth, write } from "../../mod.ts";
import { assertSameWork, figure, medians, row, startTable, stepTime, timeOf } from "./measure.ts";
import { besideOpenCV } from "./opencv.ts";
import { CORES, dealOut } from "./serial.ts";
import { CLI, workplace } from "./shell.ts";
import { sixOctaves } from "./simplex.ts";

const FRAME_MS = 1000 / 60;

export default async function (side = 2048) {
  using place = workplace();
  const making = `--size ${side} --cell 5 mountains erode levels --to 0,1800 write dem.r32`;
  const [settling, meshing] = [
    `--size ${side / 2} mountains talus write out.r32`,
    "read dem.r32 mesh out.glb",
  ];
  const jobs = [
    `--size ${side} mountains write out.r32`,
    `--size ${side} mountains write out.png`,
    making,
    settling,
    "read dem.r32 denoise write out.r32",
    "read dem.r32 shade out.png --shadows --occlusion",
    meshing,
  ];
  const nameOf = (job) => job === making ? "making `dem.r32`" : `\`${job}\``;

  const timers = jobs.map((job) => place.timer(`drumlin ${job}`));
  const [unit, ...times] = await medians([() => sixOctaves(), ...timers], 3);
  jobs.forEach((job, k) => row(`${nameOf(job)} / six octaves`, times[k], unit, "ms"));
  const report = await place.run(`drumlin ${settling}`);
  if (report.includes("not settled")) throw new Error(report);
  figure("peak of that `mesh`", await place.run(`peak drumlin --quiet ${meshing}`) / 1024, "MiB");

  await shortSlidesRow(place, side);
  await smoothRows(place, 2 * side);
  await infoRow(place);
  await chunkRows(side / 8);

  const shares = [];
  for (const job of jobs) {
    const deal = (cores) => dealOut([CLI, ...job.split(" ")], { cwd: place.path, cores });
    shares.push({ name: nameOf(job), one: (await deal(1)).all, ...await deal(CORES) });
  }
  startTable("The serial part of each job, beside its CPU time on one thread:");
  for (const { name, serial, one } of shares) row(name, serial, one, "ms");
  startTable(`That time, beside the least that its bands allow on ${CORES} cores:`);
  for (const { name, one, span } of shares) row(name, one, span, "ms");
  startTable("The time on two cores, beside what Amdahl's law makes of those figures:");
  shares.forEach(({ name, one, serial }, k) => row(name, times[k], (one + serial) / 2, "ms"));
}

/** Few cells of this ground are too steep, and the rest should cost next to nothing. */
async function shortSlidesRow(place, side) {
  await place.run(`drumlin --size ${side} noise levels --to 0,66 write hills.r32`);
  const timer = place.timer("drumlin read hills.r32 talus write out.r32");
  const [unit, time] = await medians([() => sixOctaves(), timer], 3);
  const [before, after] = [await place.heights("hills.r32"), await place.heights("out.r32")];
  const moved = after.filter((height, k) => height !== before[k]).length / after.length;
  if (!(moved > 0 && moved < 0.02)) throw new Error(`talus moved ${moved} of the gentle ground`);
  row(
    `\`talus\` on gentle noise at ${side}², with a few steep spots / six octaves`,
    time,
    unit,
    "ms",
  );
}

async function smoothRows(place, side) {
  await using peer = await besideOpenCV(side);
  const [library, fresh] = await medians([
    () => timeOf(() => build(smooth(peer.map))),
    () => peer.time("cv2.blur(a, (3, 3))"),
  ]);
  assertSameWork("smooth", (await build(smooth(peer.map))).data, await peer.smoothed(1), 1e-3);
  row("`smooth` from array to new array / `cv2.blur` to a new array", library, fresh, "ms");

  // The steps before it have touched the memory, as Python has too.
  const step = smooth(clamp(clamp(peer.map)), { neighborhood: 8 });
  await write(peer.map, place.at("rough.r32"));
  const [warm, first, theirs] = await medians([
    // Idle workers end, and new ones compile a kernel again, so the time follows an untimed run.
    async () => (await stepTime(step), await stepTime(step)),
    async () => {
      const job = "read rough.r32 smooth --neighborhood 8 write out.r32";
      const { steps } = JSON.parse(await place.run(`drumlin --json ${job} >&2`));
      return steps.find(({ step }) => step === "smooth").milliseconds;
    },
    () => peer.time("cv2.blur(a, (17, 17), b)"),
  ]);
  assertSameWork("smooth", await place.heights("out.r32"), await peer.smoothed(8), 1e-3);
  row("`smooth` as a step with a report, radius 8 / `cv2.blur`", warm, theirs, "ms");
  row("that step in a new process, straight after `read` / `cv2.blur`", first, theirs, "ms");
}

async function infoRow(place) {
  await place.run(`drumlin read dem.r32 write made.tif
    gdal_translate -a_srs EPSG:32612 -co COMPRESS=DEFLATE -co PREDICTOR=3 made.tif dem.tif`);
  // GDAL would keep its figures in an .aux.xml, and only read them the next time.
  const gdalinfo = "gdalinfo --config GDAL_PAM_ENABLED NO -stats dem.tif";
  const times = await medians(["drumlin info dem.tif", gdalinfo].map(place.timer), 11);
  const { min, max, mean } = JSON.parse(await place.run("drumlin info dem.tif --json >&2"));
  const [band] = JSON.parse(await place.run(`${gdalinfo} -json >&2`)).bands;
  assertSameWork("info", [min, max, mean], [band.minimum, band.maximum, band.mean], 0.01);
  row("`info` on `dem` as a deflated GeoTIFF / `gdalinfo -stats`", ...times, "ms");
}

/** Erosion's blocks make some chunks nearly free, so this walks east and then south over many. */
async function chunkRows(side) {
  const times = [];
  for (let n = 0; n <= 24; n++) {
    const [x, y] = [Math.min(n, 12) * side, Math.max(n - 12, 0) * side];
    const region = { x, y, width: side, height: side };
    times.push(await timeOf(() => build(land, { ...WORLD, region })));
  }
  const [first, ...next] = times, mean = next.reduce((sum, time) => sum + time) / next.length;
  const work = `a ${side}² chunk of the endless example`;
  row(`${work}, next to the last: mean / a frame at 60 Hz`, mean, FRAME_MS, "ms");
  row("the worst of those chunks / a frame", Math.max(...next), FRAME_MS, "ms");
  row("the first chunk / a frame", first, FRAME_MS, "ms");
}
