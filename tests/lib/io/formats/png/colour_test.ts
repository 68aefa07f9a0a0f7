import assert from "node:assert/strict";
import { join } from "node:path";
import { build, read, shade, waves, write } from "../../../../../mod.ts";
import { DATA, lacks, scratch } from "../../../../support/environment.ts";
import { bandsOf } from "../../../../support/gdal.ts";
import { assertClose, mapOf, roughMap } from "../../../../support/maps.ts";
import { craft } from "./craft.ts";

const CODES = {
  "terrain-rgb": { step: 0.1, metres: (r, g, b) => -10000 + (65536 * r + 256 * g + b) * 0.1 },
  terrarium: { step: 1 / 256, metres: (r, g, b) => 256 * r + g + b / 256 - 32768 },
};

async function notesOf(terrain) {
  let notes;
  await build(terrain, { onReport: ({ steps }) => notes = steps[0].notes.join("; ") });
  return notes;
}

Deno.test("real tiles read as their manifest says, and are named without a format", {
  ignore: lacks("data"),
}, async () => {
  const files = JSON.parse(Deno.readTextFileSync(join(DATA, "manifest.json")))
    .filter(({ name }) => /^terra(inrgb|rium)/.test(name));
  assert(files.length >= 8);
  for (const { name, facts } of files) {
    const path = join(DATA, "heightmaps", name);
    const format = facts.value_is.split(", ")[1];
    const { width, height, data, range, relative } = await build(read(path, { format }));
    assert.deepEqual([width, height, relative], [facts.width, facts.height, false]);
    assertClose(range, [facts.min, facts.max], 2e-4, name);
    assertClose([data.reduce((sum, h) => sum + h) / data.length], [facts.mean], 1e-4, name);
    for (const [x, y, value] of facts.probes) assertClose([data[y * width + x]], [value], 2e-4);
    await assert.rejects(build(read(path)), new RegExp(`seems to be a .* --format ${format},`));
    const other = Object.keys(CODES).find((code) => code !== format);
    assert.match(await notesOf(read(path, { format: other })), /though it seems to be/);
  }
});

Deno.test("GDAL gets our heights and holes from both codes, and so do we", {
  ignore: lacks("gdal"),
}, async () => {
  using folder = scratch();
  const path = folder.at("a.png");
  for (const [format, { step, metres }] of Object.entries(CODES)) {
    for (const holes of [0, 0.1]) {
      const map = roughMap(31, 17, { holes, cell: 3 });
      await write(map, path, { format });
      const [red, green, blue, alpha] = await bandsOf(path);
      assert.equal(alpha !== undefined, holes > 0);
      const seen = red.map((r, i) => alpha?.[i] === 0 ? NaN : metres(r, green[i], blue[i]));
      assertClose(seen, map.data, 0.501 * step, format);
      const back = await build(read(path));
      assertClose(back.data, seen, 1e-5, format);
      assert.deepEqual([back.relative, back.cell], [false, [3, 3]]);
    }
  }
});

Deno.test("heights beyond a code never wrap, and relative ones are refused", async () => {
  const map = mapOf(3, 1, (i) => [-40000, 3000.7, 2e6][i]);
  for (const [format, { step, metres }] of Object.entries(CODES)) {
    let clipped;
    const png = await write(map, { format, onReport: (r) => clipped = r.steps.at(-1).clipped });
    const expected = [metres(0, 0, 0), 3000.7, metres(255, 255, 255)];
    assertClose((await build(read(png))).data, expected, step / 2);
    assert.equal(clipped, 2);
    await assert.rejects(write(waves(), { format, size: 4 }), /stores metres.*levels --to/);
    await assert.rejects(build(read(await write(map), { format })), /16-bit grey, but/);
  }
});

Deno.test("a picture is called a picture", async () => {
  const sky = craft({ width: 2, type: 2, rows: [[0, 135, 206, 235, 140, 210, 238]] });
  const blue = craft({ width: 1, type: 2, rows: [[0, 0, 0, 255]] });
  for (const png of [sky, blue, await shade(waves(), { size: 64, palette: "terrain" })]) {
    await assert.rejects(build(read(png)), /seems to be a picture.*--channel red, green or blue/);
  }
});

Deno.test("png8 keeps range and holes in 8 bits", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const path = folder.at("a.png");
  await write(mapOf(4, 1, (i) => [100, 151, NaN, 355][i]), path, { format: "png8" });
  assert.deepEqual(await bandsOf(path), [[0, 51, 0, 255], [255, 255, 0, 255]]);
  assertClose((await build(read(path))).data, [100, 151, NaN, 355], 1e-4);
  await write(mapOf(2, 1, (i) => i), path, { format: "png8" });
  assert.deepEqual(await bandsOf(path), [[0, 255]]);
});

Deno.test("a shape that is only in alpha never passes as level ground", async () => {
  const strokes = [
    craft({ width: 3, type: 4, rows: [[0, 255, 0, 0, 51, 0, 255]] }),
    craft({ width: 3, type: 6, rows: [[0, 0, 0, 0, 0, 130, 130, 130, 51, 128, 128, 128, 255]] }),
    craft({ width: 3, type: 6, rows: [[0, 0, 0, 0, 0, 255, 0, 0, 51, 255, 0, 0, 255]] }),
  ];
  for (const png of strokes) {
    await assert.rejects(build(read(png)), /shape is in its transparency.*--channel alpha/);
    assertClose((await build(read(png, { channel: "alpha" }))).data, [0, 0.2, 1], 1e-7);
  }
  const cutOut = craft({ width: 2, type: 4, rows: [[0, 0, 0, 0, 255]] });
  assert.match(await notesOf(read(cutOut)), /level ground with holes.*--channel alpha/);
});
