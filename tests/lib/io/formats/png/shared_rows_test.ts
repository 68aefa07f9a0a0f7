import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { build, read, smooth, write } from "../../../../../mod.ts";
import { chunk } from "../../../../../lib/io/formats/png/encode.ts";
import { assertSameBits, cut, randomFrom } from "../../../../support/maps.ts";
import { craft } from "./craft.ts";

// Large enough for threads to share, with rows that need padding and a short last batch.
const [width, height] = [2051, 1100];
const HOLE = 513;
const stride = 2 * width;

/** What the PNG specification says that each filter predicts. */
function predicted(filter, left, over, corner) {
  if (filter < 4) {
    return filter === 0 ? 0 : filter === 1 ? left : filter === 2 ? over : left + over >> 1;
  }
  const guess = left + over - corner;
  const a = Math.abs(guess - left), b = Math.abs(guess - over), c = Math.abs(guess - corner);
  return a <= b && a <= c ? left : b <= c ? over : corner;
}

const random = randomFrom(7);
const bytes = new Uint8Array(stride * height).map(() => 256 * random());
const filtered = new Uint8Array((stride + 1) * height);
for (let y = 0; y < height; y++) {
  // Filters that look up come first in a batch, where the row above is in another buffer.
  const filter = filtered[y * (stride + 1)] = y % 64 ? Math.floor(5 * random()) : 4;
  const at = (i, row) => i < 0 || row < 0 ? 0 : bytes[row * stride + i];
  for (let i = 0; i < stride; i++) {
    filtered[y * (stride + 1) + 1 + i] = at(i, y) -
      predicted(filter, at(i - 2, y), at(i, y - 1), at(i - 2, y - 1));
  }
}
const pngOf = (rows, chunks) =>
  craft({ width, height, depth: 16, data: deflateSync(rows, { level: 0 }), chunks });
const samples = new Float32Array(width * height).map((_, i) =>
  bytes[2 * i] << 8 | bytes[2 * i + 1]
);
const range = [0, 65535];

Deno.test("a large 16-bit PNG gives its samples and holes on any threads, in any region", async () => {
  const png = pngOf(filtered, [chunk("tRNS", Uint8Array.of(HOLE >> 8, HOLE & 255))]);
  const expected = samples.map((sample) => sample === HOLE ? NaN : sample);
  assert(expected.includes(NaN));
  for (const threads of [1, 2, 5]) {
    assertSameBits((await build(read(png, { range }), { threads })).data, expected);
  }
  const region = { x: 3, y: 9, width: 2040, height: 1080 };
  const part = await build(read(pngOf(filtered), { range }), { region, threads: 2 });
  assertSameBits(part.data, cut({ width, height, data: samples }, region));
});

Deno.test("a fault far into a large PNG is named", async () => {
  const png = pngOf(filtered.with(1050 * (stride + 1), 9));
  await assert.rejects(build(read(png), { threads: 2 }), /damaged PNG: there is no row filter 9/);
});

Deno.test("a map that passes through in strips is saved as one that is held whole", async () => {
  const terrain = smooth(read(pngOf(filtered)));
  // A strip has 2²¹ cells for each thread.
  const [strips, whole] = [
    await write(terrain, { threads: 1 }),
    await write(terrain, { threads: 3 }),
  ];
  assert.equal(Buffer.compare(strips, whole), 0);
});
