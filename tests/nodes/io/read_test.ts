import assert from "node:assert/strict";
import { join } from "node:path";
import { build, read, UsageError, write } from "../../../mod.ts";
import { cli, DATA, lacks, run, scratch } from "../../support/environment.ts";
import { assertSameBits, mapOf, roughMap } from "../../support/maps.ts";

Deno.test("real PNG and raw heightmaps read as their manifest says", {
  ignore: lacks("data"),
}, async () => {
  const files = JSON.parse(Deno.readTextFileSync(join(DATA, "manifest.json")))
    .filter(({ name }) => /^(png|raw)/.test(name));
  assert(files.length >= 12);
  for (const { name, facts } of files) {
    const path = join(DATA, "heightmaps", name);
    const range = [0, facts.sample_type === "uint8" ? 255 : 65535];
    const { width, height, data } = await build(read(path, { range }));
    let min = Infinity, max = -Infinity, sum = 0;
    for (const h of data) [min, max, sum] = [Math.min(min, h), Math.max(max, h), sum + h];
    const expected = [facts.width, facts.height, facts.min, facts.max];
    assert.deepEqual([width, height, min, max], expected, name);
    assert(Math.abs(sum / data.length - facts.mean) < 1e-6, name);
    for (const [x, y, value] of facts.probes) assert.equal(data[y * width + x], value, name);
    if (!name.startsWith("raw")) continue;
    const swapped = Buffer.from(Deno.readFileSync(path)).swap16();
    assertSameBits((await build(read(swapped, { format: "raw", range }))).data, data, name);
  }
});

Deno.test("extensions count in any case, and a PNG is known whatever its name", async () => {
  using folder = scratch();
  const map = mapOf(2, 2, (i, j) => 65535 * i * j);
  for (const name of ["A.PNG", "b.R16", "c.Raw", "d.R32"]) {
    await write(map, folder.at(name));
    assert((await build(read(folder.at(name)))).data[3] >= 1);
  }
  for (const name of ["map", "map.raw", "map.png.download"]) {
    Deno.copyFileSync(folder.at("A.PNG"), folder.at(name));
    assertSameBits((await build(read(folder.at(name)))).data, map.data);
  }
});

Deno.test("nodata names a stored sample", async () => {
  const bytes = new Uint8Array(Uint16Array.of(0, 5, 0, 65535).buffer);
  const options = { format: "r16", range: [100, 200] };
  const { data } = await build(read(bytes, { ...options, nodata: 0 }));
  assert.deepEqual([...data].map(Number.isNaN), [true, false, true, false]);
  for (const nodata of [-9999, 0.5, 65536]) {
    await assert.rejects(
      build(read(bytes, { ...options, nodata })),
      /whole number from 0 to 65535/,
    );
  }
});

Deno.test("a wrong request is refused before any file is opened", () => {
  const refused = (file, options, message) =>
    assert.throws(() => read(file, options), (e) => e instanceof UsageError && message.test(e));
  refused(
    "a.png",
    { size: 4 },
    /read: size is of no use with png; it is for r8, r16, raw, r32 and envi/,
  );
  refused("a.png", { endian: "big" }, /endian is of no use/);
  refused("a", { format: "r32", channel: "red" }, /channel is of no use with r32/);
  refused("a.tif", { signed: true }, /signed is of no use with tiff/);
  refused("a.tif", { nodata: "no" }, /nodata must be a number or none/);
  refused("a.raw", { size: 100000 }, /100000 × 100000 is past the limit/);
  refused("a.raw", { format: "pgn" }, /did you mean "png"/);
});

Deno.test("a file that cannot be read is named, with the cause", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("empty.png"), "");
  for (const name of ["page.png", "a.abc"]) {
    Deno.writeTextFileSync(folder.at(name), "<html></html>");
  }
  const cases = [
    ["missing.png", /cannot read ".*missing.png": there is no such file/],
    ["empty.png", /empty.png" is empty/],
    ["page.png", /page.png" is not a PNG/],
    ["a.abc", /cannot tell the format of ".*a.abc".*--format/],
    [".", /it is a folder/],
  ];
  for (const [name, message] of cases) await assert.rejects(build(read(folder.at(name))), message);
});

Deno.test("standard input and output carry a map", async () => {
  const png = await write(roughMap(300, 200, { cell: 2 }));
  const { code, bytes, stderr } = await cli("read - write -", { stdin: png });
  assert.equal(code, 0, stderr);
  assert.deepEqual(bytes, png);
});

Deno.test(
  "a named pipe is read and written, not replaced",
  { ignore: lacks("posix") },
  async () => {
    using folder = scratch();
    const pipe = folder.at("pipe.r32");
    await run("mkfifo", [pipe]);
    const map = roughMap(200, 200);
    const [back] = await Promise.all([build(read(pipe)), write(map, pipe)]);
    assertSameBits(back.data, map.data);
    assert(Deno.statSync(pipe).isFifo);
  },
);
