import assert from "node:assert/strict";
import { build, read, write } from "../../../../../mod.ts";
import { lacks, scratch } from "../../../../support/environment.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  randomFrom,
  roughMap,
} from "../../../../support/maps.ts";
import { bandsOf } from "../../../../support/gdal.ts";

const bytesOf = (array) => new Uint8Array(array.buffer);

async function readNoting(bytes, options) {
  let step;
  const map = await build(read(bytes, options), { onReport: ({ steps }) => [step] = steps });
  return { map, step };
}

Deno.test("a 12-byte file asks for its size, and loads with it", async () => {
  const bytes = bytesOf(Uint16Array.of(0, 1, 2, 3, 4, 65535));
  await assert.rejects(build(read(bytes, { format: "r16" })), /12 bytes.*--size/);
  const map = await build(read(bytes, { format: "r16", size: [3, 2] }));
  assert.deepEqual([map.width, map.height, map.relative, map.range], [3, 2, true, [0, 1]]);
  assertClose(map.data, [0, 1, 2, 3, 4, 65535].map((sample) => sample / 65535), 1e-10);
  await assert.rejects(build(read(bytes, { format: "r16", size: 3 })), /take 18 bytes.*cut off/);
  await assert.rejects(build(read(bytes, { format: "r16", size: 2 })), /take 8 bytes.*holds more/);
  await assert.rejects(build(read(bytes.subarray(1), { format: "r32" })), /11 bytes.*cut off/);
});

Deno.test("sample 65535 with range 0..28 is exactly 28 m", async () => {
  const map = await build(read(Uint8Array.of(255, 255), { format: "raw", range: [0, 28] }));
  assert.deepEqual([map.data[0], map.relative], [28, false]);
});

Deno.test("[10, no data, 12] has the range 10..12 and one hole", async () => {
  for (const [marker, nodata] of [[NaN], [-Infinity], [-3.4e38], [-9999, -9999], [0.1, 0.1]]) {
    const bytes = bytesOf(Float32Array.of(10, marker, 12));
    const map = await build(read(bytes, { format: "r32", size: [3, 1], nodata }));
    assert.deepEqual([[...map.data], map.range, map.relative], [[10, NaN, 12], [10, 12], false]);
  }
});

Deno.test("range makes metres of floats from 0 to 1, and refuses floats that are metres", async () => {
  const options = { format: "r32", size: [3, 1], range: [100, 500] };
  const map = await build(read(bytesOf(Float32Array.of(0, 0.25, NaN)), options));
  assert.deepEqual([[...map.data], map.range], [[100, 200, NaN], [100, 500]]);
  await assert.rejects(build(read(bytesOf(Float32Array.of(0, 812, 1)), options)), /holds 812/);
});

Deno.test("GDAL reads what we write, in both byte orders", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const map = roughMap(31, 17);
  for (const [name, type] of [["a.r16", 12], ["b.r32", 4]]) {
    for (const [order, endian] of ["little", "big"].entries()) {
      await write(map, folder.at(name), { endian, range: type === 12 ? [-20, 30] : undefined });
      const header = `ENVI\nsamples = 31\nlines = 17\nbands = 1\ndata type = ${type}\n`;
      Deno.writeTextFileSync(folder.at(`${name}.hdr`), `${header}byte order = ${order}\n`);
      const [samples] = await bandsOf(folder.at(name));
      if (type === 4) assertClose(samples, map.data, 0);
      else assertClose(samples.map((v) => v / 65535 * 50 - 20), map.data, 0.5001 * 50 / 65535);
    }
  }
});

Deno.test("floats and holes come back bit for bit, whole or by region", async () => {
  using folder = scratch();
  const map = roughMap(300, 300, { holes: 0.1 });
  await write(map, folder.at("a.r32"));
  assertSameBits((await build(read(folder.at("a.r32")))).data, map.data);
  const region = { x: 7, y: 250, width: 20, height: 50 };
  const terrain = read(folder.at("a.r32"));
  assertSameBits((await build(terrain, { region })).data, cut(map, region));
});

Deno.test("either byte order reads right, and a stated one is obeyed", async () => {
  const random = randomFrom(4);
  const wave = (i, j) => (1 + Math.sin(i / 11) * Math.cos(j / 13)) / 2;
  const grounds = {
    rough: (i, j) => 60000 * wave(i, j) + 5000 * random(),
    low: (i, j) => Math.round(600 * wave(i, j)),
    voids: (i, j) => random() < 0.01 ? 65535 : Math.round(2000 * wave(i, j)),
    island: (i, j) => Math.max(0, 60000 * wave(i, j) - 45000),
    peak: (i, j) => 60000 * Math.exp(-(i * i + j * j) / 50),
  };
  for (const [name, ground] of Object.entries(grounds)) {
    for (const format of ["r16", "r32"]) {
      const range = format === "r16" ? [0, 65535] : undefined;
      const map = mapOf(64, 64, ground);
      for (const endian of ["little", "big"]) {
        const bytes = await write(map, { format, endian, range });
        const { map: back, step } = await readNoting(bytes, { format, range, nodata: "none" });
        assertClose(back.data, map.data, range ? 0.5 : 0, `${name} ${format} ${endian}`);
        assert.match(step.notes[0], new RegExp(`^${endian}-endian(, since|$)`));
      }
    }
  }
  const big = await write(mapOf(64, 64, grounds.low), { format: "r16", endian: "big" });
  const forced = await build(read(big, { format: "r16", endian: "little", range: [0, 65535] }));
  assertClose(forced.data, new Uint16Array(big.buffer), 0);
});

Deno.test("noise of any size stays little-endian, and a large one is remarked on", async () => {
  const random = randomFrom(9);
  for (let round = 0; round < 200; round++) {
    const side = 1 + round % 20;
    const samples = Uint16Array.from({ length: side * side }, () => 65536 * random());
    const { step } = await readNoting(bytesOf(samples), { format: "r16" });
    assert.equal(step.endian, "little");
    if (side > 15) assert.match(step.notes[0], /looks like noise/);
  }
});
