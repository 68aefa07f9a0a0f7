import assert from "node:assert/strict";
import { noise, shade, UsageError } from "../../../mod.ts";
import { lacks, PYTHON, run, scratch } from "../../support/environment.ts";
import { assertClose, cut, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";

const gdal = { ignore: lacks("gdal") };

const READ = `
import json, sys
from osgeo import gdal
gdal.UseExceptions()
pictures = [gdal.Open(path) for path in sys.argv[1:]]
print(json.dumps([{
  "bands": picture.ReadAsArray().reshape(picture.RasterCount, -1).tolist(),
  "clear": picture.GetRasterBand(1).GetNoDataValue(),
} for picture in pictures]))`;

/** Shades each `[terrain, options]`, and gives the pictures as GDAL reads them. */
async function pictures(...jobs) {
  using folder = scratch();
  const paths = jobs.map((_, k) => folder.at(`${k}.png`));
  for (const [k, [terrain, options]] of jobs.entries()) await shade(terrain, paths[k], options);
  return JSON.parse((await run(PYTHON, ["-c", READ, ...paths])).stdout);
}

Deno.test("shade's grey agrees with gdaldem hillshade", gdal, async () => {
  using folder = scratch();
  const map = roughMap(40, 31, { cell: [2, 3] });
  const header = "ncols 40\nnrows 31\nxllcorner 0\nyllcorner 0\ndx 2\ndy 3\n";
  Deno.writeTextFileSync(folder.at("in.asc"), `${header}${map.data.join(" ")}\n`);
  for (
    const [flags, options] of [
      [[], {}],
      [["-az", "100", "-alt", "20", "-z", "2.5"], {
        azimuth: 100,
        altitude: 20,
        exaggeration: 2.5,
      }],
    ]
  ) {
    await run("gdaldem", ["hillshade", ...flags, folder.at("in.asc"), folder.at("out.tif")]);
    const [theirs] = JSON.parse((await run(PYTHON, ["-c", READ, folder.at("out.tif")])).stdout);
    const [ours] = await pictures([map, { palette: "grey", keepGrid: true, ...options }]);
    assert.equal(ours.bands.length, 1);
    const [a, b] = [ours, theirs].map(({ bands: [data] }) =>
      cut({ width: 40, data }, { x: 1, y: 1, width: 38, height: 29 })
    );
    assertClose(a, b, 1);
    assert.ok(a.filter((value, k) => value !== b[k]).length < a.length / 100);
  }
});

Deno.test("shade lights a plane evenly up to edges and holes, which are clear", gdal, async () => {
  const plane = mapOf(9, 7, (i, j) => i === 4 && j === 3 ? NaN : i + 1.5 * j, { cell: [2, 3] });
  const [grey, coloured] = await pictures([plane, { palette: "grey", keepGrid: true }], [plane, {
    keepGrid: true,
  }]);
  const lit = Math.round(1 + 254 * (Math.SQRT1_2 + 0.5) / Math.sqrt(1.5));
  assertClose(grey.bands[0], plane.data.map((h) => Number.isNaN(h) ? 0 : lit), 0);
  assert.equal(grey.clear, 0);
  assertClose(coloured.bands[3], plane.data.map((h) => Number.isNaN(h) ? 0 : 255), 0);
});

Deno.test("shade draws odd grids, level ground and nothing but holes", gdal, async () => {
  const maps = ODD_SIZES.flatMap((size) =>
    [0, 0.3, 1].map((holes) => roughMap(...size, { holes }))
  );
  (await pictures(...maps.map((map) => [map]))).forEach(({ bands }, k) => {
    assertClose(bands[1].map(Math.sign), maps[k].data.map((h) => +!Number.isNaN(h)), 0);
  });
});

Deno.test("shade spreads its palette over the heights really reached", gdal, async () => {
  const ramp = mapOf(50, 1, (i) => 500 + i, { range: [0, 9000] });
  const [{ bands: [red, green, blue] }] = await pictures([ramp, { exaggeration: 0 }]);
  assert.ok(green[0] > red[0] + 20 && green[0] > blue[0] + 20, "the lowest is green");
  assert.ok(Math.min(red[49], green[49], blue[49]) > 225, "the highest is white");
});

Deno.test("shade steepens a faint map only when nothing gives its scale", async () => {
  const ramp = (options) => mapOf(20, 5, (i) => i * i / 361 / 16, options);
  const faint = ramp({ relative: true });
  assert.deepEqual(await shade(faint), await shade(faint, { exaggeration: 8 }));
  assert.deepEqual(await shade(faint, { height: 50 }), await shade(ramp(), { exaggeration: 50 }));
  assert.deepEqual(await shade(ramp()), await shade(ramp(), { exaggeration: 1 }));
});

Deno.test("shade writes the same bytes on any number of threads", async () => {
  const [one, three] = await Promise.all(
    [1, 3].map((threads) => shade(noise(), { size: [900, 700], threads })),
  );
  assert.deepEqual(one, three);
});

Deno.test("shade refuses a name that promises another format", async () => {
  using folder = scratch();
  const refusal = await shade(noise(), folder.at("look.jpg")).catch((error) => error);
  assert.ok(refusal instanceof UsageError);
  assert.match(refusal.message, /must end in \.png/);
  await shade(noise(), folder.at("LOOK.PNG"), { size: 2 });
  assert.deepEqual(folder.list(), ["LOOK.PNG"]);
});

Deno.test("a few spikes change neither shade's colours nor its light", gdal, async () => {
  const ramp = (spike) =>
    mapOf(400, 400, (i, j) => j < 2 && i % 8 === 0 ? spike : i / 4000, { relative: true });
  const [mild, wild] = await pictures([ramp(0.2)], [ramp(1)]);
  const lastRow = ({ bands }) => bands.map((band) => band.slice(-400));
  assert.deepEqual(lastRow(wild), lastRow(mild));
  assert.ok(lastRow(wild).every((band) => band[398] > 200), "the top of the ramp is pale");
});

Deno.test("shade lights the sea flat, and starts both palettes at the shore", gdal, async () => {
  const coast = mapOf(100, 1, (i) => i - 49.5);
  const [grey, wet, dry] = await pictures(
    [coast, { palette: "grey", seaLevel: 0 }],
    [coast, { seaLevel: 0, exaggeration: 0, shadows: true, occlusion: true }],
    [mapOf(51, 1, (i) => Math.max(0, i - 0.5)), { exaggeration: 0 }],
  );
  assert.deepEqual(new Set(grey.bands[0].slice(0, 50)), new Set([181]));
  const [red, , blue] = wet.bands;
  assert.ok(red.slice(0, 50).every((value, i) => blue[i] > value + 40), "water is blue");
  assert.ok(red[0] < red[25] && red[25] < red[49], "deep water is darker");
  wet.bands.forEach((band, k) => assertClose(band.slice(50), dry.bands[k].slice(1), 0));
});

Deno.test("shade's shadows and occlusion darken, on odd grids and round holes", gdal, async () => {
  const maps = [...ODD_SIZES, [30, 20]].flatMap((size) =>
    [0.3, 1].map((holes) => roughMap(...size, { holes }))
  );
  const all = await pictures(
    ...maps.flatMap((map) =>
      [{}, { shadows: true }, { occlusion: true }].map((
        more,
      ) => [map, { palette: "grey", ...more }])
    ),
  );
  all.forEach(({ bands: [values] }, k) => {
    const [plain] = all[k - k % 3].bands;
    assert.ok(values.every((value, i) => value <= plain[i] && value > 0 === plain[i] > 0));
  });
  for (const k of [-5, -4]) assert.notDeepEqual(all.at(k), all.at(-6));
});

Deno.test("shade says when the sea misses the map's heights", async () => {
  let notes;
  await shade(noise(), {
    size: 8,
    seaLevel: 30,
    onReport: ({ steps }) => notes = steps.at(-1).notes,
  });
  assert.match(notes.join(), /the sea covers all of the map/);
});
