import assert from "node:assert/strict";
import { join } from "node:path";
import { build, crop, read } from "../../../../../mod.ts";
import { DATA, lacks } from "../../../../support/environment.ts";
import { assertClose, cut, randomFrom } from "../../../../support/maps.ts";
import { bytesOf, hills, readNoting, samplesOf } from "../reading.ts";

const DEPTHS = [["r8", Uint8Array, 255], ["r16", Uint16Array, 65535], ["r32", Float32Array, 900]];

Deno.test("a map with a square's length is offered the width at which its rows join", async () => {
  for (const [format, Type, top] of [...DEPTHS, ["raw", Uint16Array, 65535]]) {
    for (const [width, height] of [[512, 128], [128, 512], [360, 160], [160, 360], [1024, 64]]) {
      const bytes = bytesOf(samplesOf(Type, width, height, hills(0, top)));
      const offer = new RegExp(`give --size ${width}x${height},`);
      await assert.rejects(build(read(bytes, { format })), offer, `${format} ${width}`);
      const side = Math.sqrt(width * height);
      assert.equal((await build(read(bytes, { format, size: side }))).width, side);
    }
  }
  const bytes = bytesOf(samplesOf(Uint16Array, 300, 200, hills(0, 65535)));
  await assert.rejects(build(read(bytes, { format: "raw" })), /no square.*--size 300x200/);
});

Deno.test("square maps of any kind are taken as they are", async () => {
  const random = randomFrom(3), ground = hills(0, 1);
  const kinds = {
    ground,
    noise: () => random(),
    flat: () => 0.5,
    across: (i) => i / 256,
    down: (_, j) => j / 256,
    slope: (i, j) => (i + j) / 512,
    waves: (i, j) => (2 + Math.sin(i * Math.PI / 16) + Math.sin(j * Math.PI / 8)) / 4,
    oblique: (i, j) => (1 + Math.sin(i / 9 + j / 3)) / 2,
    furrows: (i, j) => (1 + Math.sin(i / 200 + j)) / 2,
    repeated: (i, j) => ground(i % 64, j % 64),
    terraces: (i, j) => Math.round(5 * ground(i, j)) / 5,
    cliff: (i, j) => (i < 128 ? 0 : 0.9) + ground(i, j) / 10,
    round: (i) => (1 + 2 * (i % 32)) / 64 + 0.5 / 65535,
    mask: (i, j) => ground(i, j) > 0.5 ? 1 : 0,
    island: (i, j) => Math.max(0, 1 - Math.hypot(i - 60, j - 70) / 20),
    half: (i, j) => j < 128 ? ground(i, j) : 1,
  };
  for (const [name, kind] of Object.entries(kinds)) {
    for (const [format, Type, top] of [...DEPTHS, ["raw", Uint16Array, 65535]]) {
      for (const side of [60, 256]) {
        const data = samplesOf(Type, side, side, (i, j) => top * kind(i, j));
        const range = format === "r32" ? undefined : [0, top], label = `${name} ${format} ${side}`;
        const map = await build(
          read(bytesOf(data), { format, range, endian: top > 255 ? "little" : undefined }),
        )
          .catch((error) => assert.fail(`${label}: ${error.message}`));
        assertClose(map.data, data, 0.01, label);
      }
    }
  }
});

Deno.test("cuts of real maps are told square or not", { ignore: lacks("data") }, async () => {
  const names = ["n44w072.hgt", "png16-london-1280.png", "raw16-mountains-1024.raw"];
  for (const name of [...names, "tif-lidar-roads-slovenia-1m.tif"]) {
    const map = await build(read(join(DATA, "heightmaps", name)));
    for (const [width, height] of [[256, 256], [96, 96], [512, 128], [128, 512], [450, 200]]) {
      const bytes = bytesOf(cut(map, { x: 200, y: 300, width, height }));
      const built = build(read(bytes, { format: "r32" }));
      if (width === height) assert.equal((await built).width, width);
      else await assert.rejects(built, new RegExp(`--size ${width}x${height}`), `${name} ${width}`);
    }
  }
});

Deno.test("a raw image with several channels gives its grey", async () => {
  for (const [Type, top] of [[Uint8Array, 255], [Uint16Array, 65535]]) {
    for (const [width, height, size] of [[64, 64], [65, 65], [90, 40, [90, 40]]]) {
      const grey = samplesOf(Type, width, height, hills(0, top));
      const opaque = grey.map(() => top), holed = grey.map((_, k) => k % width < 9 ? 0 : top);
      for (const [colours, alpha] of [[1, opaque], [1, holed], [3], [3, opaque], [3, holed]]) {
        const planes = [...Array(colours).fill(grey), ...alpha ? [alpha] : []], n = planes.length;
        const planar = Type.from(planes.flatMap((plane) => [...plane]));
        const interleaved = planar.map((_, k) => planes[k % n][Math.floor(k / n)]);
        const expected = Array.from(grey, (one, k) => alpha?.[k] === 0 ? NaN : one / top);
        for (const data of [planar, interleaved]) {
          const label = `${top} ${width} ${n} ${data === planar} ${alpha === holed}`;
          const map = await build(read(bytesOf(data), { format: "raw", size }))
            .catch((error) => assert.fail(`${label}: ${error.message}`));
          assertClose(map.data, expected, 1e-6, label);
        }
      }
    }
  }
  const green = samplesOf(Uint8Array, 64, 64, hills(0, 255));
  const colour = Uint8Array.from([...green].flatMap((one) => [255 - one, one, 9]));
  await assert.rejects(build(read(colour, { format: "raw" })), /--size/);
  const map = await build(read(colour, { format: "raw", channel: "green", range: [0, 255] }));
  assertClose(map.data, green, 1e-4);
});

Deno.test("signed samples are metres, as their look or the option says", async () => {
  const voids = (i, j) => i < 9 ? -32767 : hills(100, 900)(i, j);
  for (const ground of [hills(-600, 900), hills(-90, 90), (i, j) => 14 * i + j - 20, voids]) {
    const data = samplesOf(Int16Array, 64, 64, ground);
    const expected = Array.from(data, (one) => one === -32767 ? NaN : one);
    for (const bytes of [bytesOf(data), bytesOf(data).map((_, k, all) => all[k ^ 1])]) {
      const { map, notes } = await readNoting(bytes, { format: "raw" });
      assertClose(map.data, expected, 0);
      assert.match(notes, /signed, going by/);
      assert.equal((await build(read(bytes, { format: "r16", signed: false }))).relative, true);
    }
  }
  // Its high bytes are all 0 or 255, as an alpha channel's are.
  const quay = samplesOf(Int16Array, 64, 64, (i, j) => hills(0, 40)(i, j) + (i < 30 ? -60 : 30));
  assertClose((await build(read(bytesOf(quay), { format: "raw" }))).data, quay, 0);
  for (const [format, Type] of [["r16", Int16Array], ["r8", Int8Array]]) {
    const data = samplesOf(Type, 64, 64, hills(-120, -5));
    assertClose((await build(read(bytesOf(data), { format, signed: true }))).data, data, 0);
  }
});

Deno.test("one high level over low ground is no sign, and a range means unsigned", async () => {
  const low = hills(700, 4000), pad = (level) => (i, j) => i < 20 && j < 20 ? level : low(i, j);
  const wall = (i, j) => i < 3 ? 255 * 256 : 256 * Math.round(hills(2, 13)(i, j));
  for (const ground of [pad(32768), pad(65500), wall]) {
    const data = samplesOf(Uint16Array, 128, 128, ground);
    const { map, notes } = await readNoting(bytesOf(data), { format: "r16" });
    assertClose(map.data, Array.from(data, (one) => one / 65535), 1e-7);
    assert.match(notes, /unsigned, though .*--signed/);
  }
  const coast = bytesOf(samplesOf(Int16Array, 64, 64, hills(-600, 900)));
  const map = await build(read(coast, { format: "r16", range: [0, 65535] }));
  assertClose(map.data, new Uint16Array(coast.buffer), 0.01);
});

Deno.test("a large file's sign is judged once, whatever part is read", async () => {
  const data = samplesOf(Int16Array, 2048, 2048, (i, j) => (i + j) >> 2);
  const corner = () => build(crop(read(bytesOf(data), { format: "r16" }), { size: 4 }));
  // Row 20 lies between the runs that are sampled.
  data.fill(-32768, 2048 * 20, 2048 * 20 + 40);
  assert.equal((await build(read(bytesOf(data), { format: "r16" }))).relative, true);
  assert.equal((await corner()).relative, true);
  data.set([-7, -5, -2], 2048 * 20 + 40);
  assert.equal((await corner()).relative, false);
});

Deno.test("signed samples too tall for metres are asked about", async () => {
  for (const ground of [hills(-20000, 22000), hills(-32000, 32000)]) {
    const data = samplesOf(Int16Array, 200, 200, ground);
    await assert.rejects(build(read(bytesOf(data), { format: "raw" })), /give --signed/);
    assertClose((await build(read(bytesOf(data), { format: "raw", signed: true }))).data, data, 0);
  }
});

Deno.test("periodic ground, and 8-bit ground enlarged by nearest neighbour, are squares", async () => {
  const kinds = [
    [512, (x, y) => 0.5 + (Math.sin(8 * Math.PI * x) + Math.sin(8 * Math.PI * y)) / 4],
    [256, (x, y) => 0.5 + Math.sin(50 * x + 13 * y) / 2],
    [256, (x, y) => 0.1 + 0.7 * ((Math.floor(8 * x) + Math.floor(8 * y)) % 2)],
  ];
  for (const [side, kind] of kinds) {
    const at = (i, j) => Math.round(65535 * kind(i / (side - 1), j / (side - 1)));
    const bytes = bytesOf(samplesOf(Uint16Array, side, side, at));
    assert.equal((await build(read(bytes, { format: "r16" }))).width, side);
  }
  for (const shift of [1, 2]) {
    const data = samplesOf(Uint8Array, 256, 256, (i, j) => hills(0, 255)(i >> shift, j >> shift));
    assertClose((await build(read(data, { format: "raw", range: [0, 255] }))).data, data, 1e-4);
  }
});
