import assert from "node:assert/strict";
import { grow, wholeOf } from "../../../lib/core/grid.ts";
import {
  fillHolesIn,
  overviewOf,
  overviewSamples,
  reachOf,
} from "../../../lib/algorithms/repair/fill.ts";
import { addSamples } from "../../../lib/algorithms/repair/samples.ts";
import { build, fillHoles, levels, noise } from "../../../mod.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  randomFrom,
  roughMap,
} from "../../support/maps.ts";

/** A map with a large disc, a small one and a share of its inner cells missing. */
function holed(map, scattered = 0.05) {
  const random = randomFrom(3);
  const { width, height, cell } = map;
  return mapOf(width, height, (i, j) => {
    const inner = Math.min(i, j, width - 1 - i, height - 1 - j) > 8;
    const gone = Math.hypot(i - width / 2, j - height / 2) < height / 5 ||
      Math.hypot(i - 25, j - 22) < 7 || (inner && random() < scattered);
    return gone ? NaN : map.data[j * width + i];
  }, { cell });
}

/** Fills a region from no more than its reach, as if the map were too large to solve whole. */
function fillInBlocks(map, mostBlocks, region = wholeOf(map)) {
  const samples = overviewSamples(map, mostBlocks);
  const fieldOf = (part) => ({ ...part, data: cut(map, part) });
  for (let y = 0; y < map.height; y += 7) {
    const rows = { x: 0, y, width: map.width, height: Math.min(7, map.height - y) };
    addSamples(samples, fieldOf(rows), rows);
  }
  const out = fieldOf(region), reach = reachOf(samples.side);
  const input = fieldOf(grow(region, [reach, reach], map));
  fillHolesIn(out, input, map, overviewOf(samples, map.cell), map.range);
  return out.data;
}

const rms = (a, b) => Math.sqrt(a.reduce((sum, h, k) => sum + (h - b[k]) ** 2, 0) / a.length);

Deno.test("fill-holes fills every hole within the range, and changes nothing else", async () => {
  for (const [width, height] of ODD_SIZES) {
    for (const holes of [0.1, 0.9]) {
      const map = roughMap(width, height, { holes, cell: [1, 3] });
      map.data[0] = 7;
      const known = map.data.filter((h) => !Number.isNaN(h));
      const { data } = await build(fillHoles(map));
      assertSameBits(data.filter((_, k) => !Number.isNaN(map.data[k])), known);
      assert.ok(data.every((h) => h >= Math.min(...known) && h <= Math.max(...known)));
    }
  }
});

Deno.test("fill-holes continues a plane, however many cells are missing", async () => {
  const plane = mapOf(150, 121, (i, j) => i - 0.5 * j, { cell: [2, 3] });
  for (const scattered of [0, 0.3, 0.9]) {
    const map = holed(plane, scattered);
    assertClose((await build(fillHoles(map))).data, plane.data, 0.1, `${scattered}`);
    assertClose(fillInBlocks(map, 400), plane.data, 0.1, `${scattered} in blocks`);
  }
});

Deno.test("fill-holes leaves no crease at the rim", async () => {
  // A stretched membrane would cut this dome off level, and bend by its slope of 1.2 at the rim.
  const dome = mapOf(120, 120, (i, j) => -((i - 60) ** 2 + (j - 60) ** 2) / 40);
  // A higher cell elsewhere, since the fill stays within the map's heights.
  dome.data[0] = 10;
  const map = holed(dome, 0);
  for (const data of [(await build(fillHoles(map))).data, fillInBlocks(map, 1000)]) {
    const row = data.subarray(60 * 120, 61 * 120);
    const bends = row.subarray(2).map((h, i) => Math.abs(h - 2 * row[i + 1] + row[i]));
    assert.ok(Math.max(...bends) < 0.25, `${Math.max(...bends)}`);
  }
});

Deno.test("a region that is refined from blocks equals the whole", () => {
  const random = randomFrom(5);
  for (const [width, height] of [[701, 45], [45, 701]]) {
    const map = roughMap(width, height, { holes: 0.85, cell: [2, 3] });
    for (const mostBlocks of [9000, 2500, 600]) {
      const whole = { width, data: fillInBlocks(map, mostBlocks) };
      for (let n = 0; n < 3; n++) {
        const [x, y] = [width, height].map((cells) => Math.floor(random() * (cells - 9)));
        const region = { x, y, width: 9, height: 9 };
        assertSameBits(fillInBlocks(map, mostBlocks, region), cut(whole, region));
      }
    }
  }
});

Deno.test("a map past the overview's size is the same on any threads and in a region", async () => {
  const map = holed(roughMap(1100, 1000));
  const whole = await build(fillHoles(map), { threads: 1 });
  const region = { x: 333, y: 401, width: 200, height: 301 };
  assertSameBits((await build(fillHoles(map), { threads: 3, region })).data, cut(whole, region));
});

Deno.test("fill-holes refuses a map with no height", async () => {
  await assert.rejects(build(fillHoles(mapOf(4, 4, () => NaN))), /every cell is a hole/);
});

Deno.test("fill-holes is nearer the truth than GDAL", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const truth = await build(noise().pipe(levels, { to: [0, 500] }), { size: 160, cell: 2 });
  const map = holed(truth);
  Deno.writeFileSync(folder.at("in"), new Uint8Array(map.data.buffer));
  const theirs = await python(
    `d = gdal.GetDriverByName("MEM").Create("", 160, 160, 1, gdal.GDT_Float32)
band = d.GetRasterBand(1)
band.SetNoDataValue(-1)
band.WriteArray(np.nan_to_num(np.fromfile(args[0], "f4").reshape(160, 160), nan=-1))
gdal.FillNodata(band, None, 200, 0)
result = band.ReadAsArray().ravel().tolist()`,
    folder.at("in"),
  );
  assert.ok(rms((await build(fillHoles(map))).data, truth.data) < rms(theirs, truth.data));
});
