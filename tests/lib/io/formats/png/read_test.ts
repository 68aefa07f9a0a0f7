import assert from "node:assert/strict";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { build, DrumlinError, read, write } from "../../../../../mod.ts";
import { inspect } from "../../../../../lib/jobs/inspect.ts";
import { chunk, SIGNATURE, uint32 } from "../../../../../lib/io/formats/png/encode.ts";
import { DATA, lacks, scratch } from "../../../../support/environment.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  randomFrom,
  roughMap,
} from "../../../../support/maps.ts";
import { python } from "../../../../support/gdal.ts";
import { craft } from "./craft.ts";

const samplesOf = async (
  png,
  options,
) => [...(await build(read(png, { range: [0, 255], ...options }))).data];

const RGBA_BY_GDAL = `
result = []
for path in args:
    d = gdal.Open(path)
    band = d.GetRasterBand(1)
    a = d.ReadAsArray().reshape(d.RasterCount, -1).astype(int)
    top = 2 ** int(band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE") or gdal.GetDataTypeSize(band.DataType)) - 1
    table = band.GetColorTable()
    if table:
        a, top = np.array([table.GetColorEntry(int(i)) for i in a[0]]).T, 255
    elif len(a) % 2:
        key = d.GetMetadataItem("NODATA_VALUES")
        key = [int(v) for v in key.split()] if key else [band.GetNoDataValue()]
        a = np.vstack([a, np.where((a.T == key).all(1), 0, top)])
    if len(a) == 2: a = a[[0, 0, 0, 1]]
    result.append(dict(width=d.RasterXSize, height=d.RasterYSize, top=top, rgba=a.tolist()))
`;

Deno.test("every channel and hole of PngSuite is what GDAL reads", {
  ignore: lacks("data", "gdal"),
}, async () => {
  const folder = join(DATA, "pngsuite");
  const paths = [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith(".png"))
    .map(({ name }) => join(folder, name));
  assert(paths.length > 150);
  // GDAL 3.6 swaps the bytes of interlaced 16-bit images, so it reads their plain twins instead.
  const twins = paths.map((path) => path.replace(/(bas|bga)i(\d\w16\.png)$/, "basn$2"));
  const seen = { grey: 0, colour: 0, holes: 0 };
  for (
    const [k, { width, height, top, rgba }] of (await python(RGBA_BY_GDAL, ...twins)).entries()
  ) {
    const path = paths[k];
    const alpha = rgba[3];
    const channel = (c) => rgba[c].map((v, i) => c < 3 && alpha[i] === 0 ? NaN : v / top);
    const names = ["red", "green", "blue", "alpha"].slice(0, alpha.some((a) => a < top) ? 4 : 3);
    for (const [c, name] of names.entries()) {
      const map = await build(read(path, { channel: name }));
      assert.deepEqual([map.width, map.height, map.relative], [width, height, true], path);
      assertClose(map.data, channel(c), 1e-7, `${path} ${name}`);
    }
    const grey = alpha.every((a, i) =>
      !a || rgba[0][i] === rgba[1][i] && rgba[1][i] === rgba[2][i]
    );
    if (grey) assertClose((await build(read(path))).data, channel(0), 1e-7, path);
    else await assert.rejects(build(read(path)), /(in|one) colour.*--channel/, path);
    seen[grey ? "grey" : "colour"]++;
    seen.holes += +alpha.includes(0);
  }
  assert(Object.values(seen).every((count) => count > 10), JSON.stringify(seen));
});

Deno.test("large PNGs from libpng, with all its filters, read exactly", {
  ignore: lacks("gdal"),
}, async () => {
  using folder = scratch();
  for (const [bands, width] of [[1, 701], [1, 700], [4, 333]]) {
    await python(
      `b, w = int(args[2]), int(args[3])
y, x = np.mgrid[:500, :w]
r = np.random.default_rng(1)
a = np.where(y < 200, r.integers(0, 65536, x.shape), 30000 + 20000 * np.sin(x / 40) * np.cos(y / 9))
a = np.where(y % 7 == 3, x * 3, a).astype("<u2")
a.tofile(args[1])
d = gdal.GetDriverByName("MEM").Create("", w, 500, b, gdal.GDT_UInt16)
for k in range(b): d.GetRasterBand(k + 1).WriteArray(a if k < 3 else a | 1)
gdal.GetDriverByName("PNG").CreateCopy(args[0], d)
result = 0`,
      ...[folder.at("a.png"), folder.at("a.bin"), bands, width].map(String),
    );
    const { data } = await build(read(folder.at("a.png"), { range: [0, 65535] }));
    assertClose(data, new Uint16Array(Deno.readFileSync(folder.at("a.bin")).buffer), 0);
  }
});

Deno.test("the Sub filter is undone at every width", async () => {
  const random = randomFrom(3);
  for (let width = 1; width < 8; width++) {
    const bytes = Array.from({ length: 2 * width }, () => Math.floor(256 * random()));
    const row = [1, ...bytes.map((byte, i) => byte - (bytes[i - 2] ?? 0) & 255)];
    const expected = Array.from({ length: width }, (_, i) => bytes[2 * i] * 256 + bytes[2 * i + 1]);
    const png = craft({ width, depth: 16, rows: [row] });
    assert.deepEqual(await samplesOf(png, { range: [0, 65535] }), expected);
  }
});

Deno.test("windows of one open file are right in any order", async () => {
  const png = await write(roughMap(401, 700));
  const whole = await build(read(png));
  const random = randomFrom(5);
  const upTo = (limit) => Math.floor(random() * limit);
  await inspect(read(png), {}, async (input) => {
    for (const y of [0, 50, 100, 400, 650, 649, 10, 10, 650, 0]) {
      const region = { x: upTo(300), y, width: 1 + upTo(100), height: 50 };
      await input.window(region, (field) => {
        const within = { ...region, x: region.x - field.x, y: y - field.y };
        assertSameBits(cut(field, within), cut(whole, region));
      });
    }
  });
});

Deno.test("slight colour noise is grey, and colour is refused wherever the region is", async () => {
  const noisy = craft({ width: 2, type: 2, rows: [[0, 10, 11, 9, 200, 200, 202]] });
  assert.deepEqual(await samplesOf(noisy), [10, 200]);
  const coloured = craft({ width: 2, type: 2, rows: [[0, 10, 10, 10, 200, 90, 30]] });
  const region = { x: 0, y: 0, width: 1, height: 1 };
  await assert.rejects(build(read(coloured), { region }), /in colour.*--channel/);
  assert.deepEqual(await samplesOf(coloured, { channel: "green" }), [10, 90]);
  await assert.rejects(samplesOf(coloured, { channel: "alpha" }), /has no alpha channel/);
});

Deno.test("only a fully transparent cell is a hole, whatever its colour", async () => {
  const rows = [[0, 7, 7, 7, 255, 255, 0, 0, 0, 9, 9, 9, 1, 8, 8, 8, 255]];
  assert.deepEqual(await samplesOf(craft({ width: 4, type: 6, rows })), [7, NaN, 9, 8]);
});

Deno.test("a PNG cut off anywhere says so", async () => {
  const png = await write(roughMap(5, 4));
  for (let length = 8; length < png.length; length++) {
    await assert.rejects(build(read(png.subarray(0, length))), /read: the data is cut off after/);
  }
});

Deno.test("damage is named", async () => {
  const good = { width: 2, rows: [[0, 1, 2]] };
  const flipped = craft(good);
  flipped[44] ^= 1;
  const wrongSum = deflateSync(Uint8Array.of(0, 1, 2));
  wrongSum[wrongSum.length - 1] ^= 1;
  const cases = [
    [flipped, /IDAT chunk fails its checksum/],
    [craft({ ...good, data: wrongSum }), /does not inflate/],
    [craft({ ...good, data: deflateSync(Uint8Array.of(0, 1, 2)).subarray(0, 4) }), /damaged/],
    [craft({ ...good, height: 2 }), /ends too soon/],
    [craft({ width: 2, rows: [[5, 1, 2]] }), /no row filter 5/],
    [craft({ ...good, depth: 3 }), /no colour type 0 with 3 bits/],
    [craft({ ...good, width: 0 }), /size is 0 × 1/],
    [craft({ ...good, type: 3 }), /palette is missing/],
    [craft({ ...good, type: 3, chunks: [chunk("PLTE", new Uint8Array(6))] }), /not in its palette/],
    [craft({ ...good, chunks: [chunk("CgBI")] }), /unknown vital chunk, CgBI/],
    [craft({ ...good, width: 100000, height: 100000 }), /100000 × 100000 is past the limit/],
    [craft({ ...good, width: 20000, height: 20000 }), /cannot hold 20000 × 20000/],
  ];
  for (const [png, message] of cases) await assert.rejects(build(read(png)), message);
});

Deno.test("data beyond the image, and bytes beyond the end, are left alone", async () => {
  const data = deflateSync(new Uint8Array(2 ** 25).fill(4, 1, 3));
  assert.deepEqual(await samplesOf(craft({ width: 2, data })), [4, 4]);
  const png = craft({ width: 1, rows: [[0, 8]] });
  assert.deepEqual(await samplesOf(Uint8Array.of(...png, 13, 10)), [8]);
});

Deno.test("a mutated PNG with good checksums gives a map or a clear error", async () => {
  const random = randomFrom(11);
  const upTo = (limit) => Math.floor(random() * limit);
  const outcomes = { read: 0, refused: 0 };
  for (let round = 0; round < 400; round++) {
    const raw = Uint8Array.from({ length: 400 }, () => upTo(4));
    const parts = {
      IHDR: Uint8Array.of(...uint32(5), ...uint32(6), 8, [0, 2, 3, 4, 6][upTo(5)], 0, 0, upTo(2)),
      PLTE: new Uint8Array(30),
      tRNS: new Uint8Array([2, 6][upTo(2)]),
      pCAL: Buffer.from("h\0\0\0\0\0\0\0\0\x7f\0\x02m\x001\x002"),
      sCAL: Buffer.from("\x013\x004"),
      IDAT: deflateSync(raw),
    };
    const victim = Object.values(parts)[upTo(6)];
    victim[upTo(victim.length)] = upTo(2) ? upTo(256) : upTo(17);
    const chunks = Object.entries(parts).map(([type, data]) => chunk(type, data));
    await build(read(Buffer.concat([SIGNATURE, ...chunks, chunk("IEND")]))).then(
      () => outcomes.read++,
      (error) => {
        assert(error.cause instanceof DrumlinError, error.message);
        outcomes.refused++;
      },
    );
  }
  assert(outcomes.read > 50 && outcomes.refused > 50, JSON.stringify(outcomes));
});
