import assert from "node:assert/strict";
import { build, read, smooth, write } from "../../../../mod.ts";
import { cli, lacks, scratch } from "../../../support/environment.ts";
import { roughMap } from "../../../support/maps.ts";

const MAP = roughMap(600, 600);
const CORNER = { region: { x: 0, y: 0, width: 8, height: 8 }, memory: "1M" };

Deno.test("a format that is decoded whole says so if that does not fit", async () => {
  const text = (head) => new TextEncoder().encode(head + `${"7 ".repeat(600)}\n`.repeat(600));
  const files = {
    asc: text("ncols 600\nnrows 600\ncellsize 1\n"),
    pgm: text("P2 600 600 255\n"),
    matrix: text(""),
    hf2: await write(MAP, { format: "hf2" }),
    hfz: await write(MAP, { format: "hfz" }),
  };
  for (const [format, bytes] of Object.entries(files)) {
    const message = /decoded whole \(GeoTIFF.*give --memory/;
    await assert.rejects(build(read(bytes, { format }), CORNER), message, format);
  }
  const stdin = await write(MAP, { format: "r16" });
  const { stderr } = await cli("--memory 1M info - --format r16", { stdin });
  assert.match(stderr, /is a pipe.*give --memory/);
});

Deno.test("GeoTIFF and EXR stream to disk, and are held anywhere else", async () => {
  using folder = scratch();
  for (const format of ["tiff", "exr"]) {
    const file = folder.at(`map.${format}`);
    await write(MAP, file, { memory: "1M" });
    assert.deepEqual(Deno.readFileSync(file), await write(MAP, { format }));
    await assert.rejects(write(MAP, { format, memory: "1M" }), /all 600 × 600 cells at once/);
    await assert.rejects(write(MAP, "-", { format, memory: "1M" }), /all 600 × 600 cells at once/);
  }
});

Deno.test("floats are read once for their range and once for the work", async () => {
  using folder = scratch();
  await write(roughMap(600, 1500), folder.at("map.r32"));
  const { prototype } = Deno.FsFile, { readSync } = prototype;
  let bytes = 0;
  prototype.readSync = function (buffer) {
    const count = readSync.call(this, buffer);
    bytes += count;
    return count;
  };
  try {
    const map = read(folder.at("map.r32"), { endian: "little" });
    await write(smooth(map), folder.at("out.png"), { memory: "4M" });
  } finally {
    prototype.readSync = readSync;
  }
  const passes = bytes / (4 * 600 * 1500);
  assert.ok(passes >= 2 && passes < 2.6, `${passes} passes`);
});

Deno.test("cells past 4 GiB of a file are found", { ignore: lacks("posix") }, async () => {
  using folder = scratch();
  // The file is sparse, so it takes no room.
  using file = Deno.openSync(folder.at("vast.r16"), { write: true, create: true });
  file.seekSync(2 ** 33 - 4, Deno.SeekMode.Start);
  file.writeSync(new Uint8Array(Uint16Array.of(1234, 4321).buffer));
  const region = { x: 65533, y: 65535, width: 3, height: 1 };
  const map = await build(read(folder.at("vast.r16"), { range: [0, 65535] }), { region });
  assert.deepEqual([...map.data], [0, 1234, 4321]);
});
