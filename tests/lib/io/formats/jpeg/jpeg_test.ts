import assert from "node:assert/strict";
import { join } from "node:path";
import { encode } from "npm:jpeg-js@0.4.4";
import { build, DrumlinError, read, write } from "../../../../../mod.ts";
import { DATA, lacks, scratch } from "../../../../support/environment.ts";
import { bandsOf, python } from "../../../../support/gdal.ts";
import { assertClose, mapOf, randomFrom } from "../../../../support/maps.ts";

const range = [0, 255];

function jpegOf(width, height, colourAt) {
  const pixel = (_, k) => [...colourAt(k % width, Math.floor(k / width)), 255];
  const data = Uint8Array.from(Array.from({ length: width * height }, pixel).flat());
  return Buffer.from(encode({ width, height, data }, 95).data);
}

const RAMP = jpegOf(24, 16, (i, j) => Array(3).fill(3 * i + 10 * j));
const FRAME = RAMP.indexOf("\xff\xc0", 0, "latin1");

// The standard lets decoders round their inverse transforms differently, by one level.
Deno.test("the real JPEG is within a level of GDAL's reading", {
  ignore: lacks("data", "gdal"),
}, async () => {
  const path = join(DATA, "heightmaps", "jpeg-denali-512.jpg");
  assertClose((await build(read(path, { range }))).data, (await bandsOf(path))[0], 1.001);
});

Deno.test("libjpeg's grey and progressive files read as GDAL reads them", {
  ignore: lacks("gdal"),
}, async () => {
  using folder = scratch();
  await write(mapOf(37, 21, (i, j) => i * j), folder.at("a.png"), { format: "png8" });
  for (const progressive of ["ON", "OFF"]) {
    const code = "gdal.Translate(args[1], args[0], creationOptions=['PROGRESSIVE=' + args[2]])\n" +
      "result = gdal.Open(args[1]).ReadAsArray().ravel().tolist()";
    const expected = await python(code, folder.at("a.png"), folder.at("a.jpg"), progressive);
    assertClose((await build(read(folder.at("a.jpg"), { range }))).data, expected, 1.001);
  }
});

Deno.test("each EXIF orientation shows as in a viewer", async () => {
  const stored = await build(read(RAMP));
  const [right, bottom] = [23, 15];
  // For each orientation, the stored pixel that is shown at (x, y).
  const sources = [
    (x, y) => [x, y],
    (x, y) => [right - x, y],
    (x, y) => [right - x, bottom - y],
    (x, y) => [x, bottom - y],
    (x, y) => [y, x],
    (x, y) => [y, bottom - x],
    (x, y) => [right - y, bottom - x],
    (x, y) => [right - y, x],
  ];
  for (const [k, source] of sources.entries()) {
    const tiffs = [
      `4d4d002a000000080001011200030000000100${"0" + (k + 1)}000000000000`,
      `49492a000800000001001201030001000000${"0" + (k + 1)}00000000000000`,
    ];
    for (const tiff of tiffs) {
      const exif = Buffer.from(`ffe10022457869660000${tiff}`, "hex");
      const map = await build(read(Buffer.concat([RAMP.subarray(0, 2), exif, RAMP.subarray(2)])));
      const at = ([i, j]) => stored.data[j * 24 + i];
      const expected = mapOf(...k < 4 ? [24, 16] : [16, 24], (x, y) => at(source(x, y)));
      assert.equal(map.width, expected.width);
      assertClose(map.data, expected.data, 0, `orientation ${k + 1}`);
    }
  }
});

Deno.test("a colour JPEG needs a channel, and none is written", async () => {
  const orange = jpegOf(8, 8, () => [200, 100, 0]);
  await assert.rejects(build(read(orange)), /seems to be a picture.*--channel/);
  assertClose((await build(read(orange, { channel: "green", range }))).data.slice(0, 1), [100], 2);
  await assert.rejects(write(read(RAMP), "a.jpg"), /jpeg can be read but not written/);
});

Deno.test("a huge claim, an odd kind and a cut-off file are refused by name", async () => {
  const patched = (at, hex, padding = 0) => {
    const bytes = Buffer.concat([RAMP, Buffer.alloc(padding)]);
    bytes.write(hex, FRAME + at, "hex");
    return bytes;
  };
  await assert.rejects(build(read(patched(5, "10001000"))), /cannot hold 4096 × 4096/);
  await assert.rejects(build(read(patched(5, "40004000", 2 ** 20))), /past the limit/);
  await assert.rejects(build(read(patched(4, "0c"))), /12-bit/);
  await assert.rejects(build(read(patched(1, "c9"))), /arithmetic/);
  for (let length = 3; length < RAMP.length; length += 3) {
    await assert.rejects(build(read(RAMP.subarray(0, length))), /cut off/, `${length}`);
  }
});

Deno.test("a mutated JPEG gives a result or a clear error", async () => {
  const random = randomFrom(3);
  let refused = 0;
  for (let round = 0; round < 600; round++) {
    const bytes = Buffer.from(RAMP);
    for (let k = 0; k <= round % 3; k++) {
      bytes[Math.floor(random() * bytes.length)] = 256 * random();
    }
    await build(read(bytes, { format: "jpeg", channel: "red" })).then(
      (map) => assert(map.data.every((height) => height >= 0 && height <= 1)),
      (error) => {
        assert(error.cause instanceof DrumlinError && /JPEG|cut off/.test(error), error);
        refused++;
      },
    );
  }
  assert(refused > 20 && refused < 600);
});
