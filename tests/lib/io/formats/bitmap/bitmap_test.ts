import assert from "node:assert/strict";
import { build, read } from "../../../../../mod.ts";
import { lacks, scratch } from "../../../../support/environment.ts";
import { checkDamage, checkMade } from "../made.ts";

const ignore = lacks("gdal", "ffmpeg");

const SCRIPT = `
import cv2, subprocess
W, H = 37, 23
grey = (hills(W, H) * 256).astype("u1")
steps = grey // 16 * 17
levels = dict(range=[0, 255])
shown = np.where(hills(W, H) > .8, 0, 255).astype("u1")
holed = np.where(shown, grey, np.nan)
def write(name, *parts): open(name, "wb").write(b"".join(parts))
def runs(row, most):
    start = 0
    for k in range(1, len(row) + 1):
        if k == len(row) or k - start == most or np.any(row[k] != row[start]):
            yield k - start, row[start]
            start = k

# As ffmpeg saves them.
cv2.imwrite("steps.png", steps)
cv2.imwrite("holed.png", np.dstack([grey] * 3 + [shown]))
outputs = []
for form in ["gray", "bgr24", "bgra"]:
    for name, flags in [("f.bmp", []), ("f.tga", ["-rle", "0"]), ("r.tga", [])]:
        outputs += ["-map", "0", "-pix_fmt", form, *flags, form + name]
        expect(form + name, steps, **levels)
subprocess.run(["ffmpeg", "-v", "error", "-i", "steps.png", "-i", "holed.png", *outputs,
    "-map", "1", "holed.tga", "-map", "1", "spare.bmp"], check=True)
expect("holed.tga", holed, **levels)
expect("spare.bmp", grey, **levels)
expect("spare.bmp", shown, channel="alpha", **levels)

# Rarer kinds, made here and decoded by OpenCV and GDAL.
def bmp(name, bits, coding, rows, body, extra=b"", size=40):
    head = struct.pack("<IiiHHI20x", size, W, rows, 1, bits, coding) if size > 12 else \\
        struct.pack("<IHHHH", 12, W, rows, 1, bits)
    start = 14 + len(head + extra)
    write(name, b"BM", struct.pack("<I4xI", start + len(body), start), head, extra, body)
def padded(rows): return b"".join(bytes(row) + bytes(-len(bytes(row)) % 4) for row in rows)
def palette(count, step=4): return b"".join(bytes([255 - k * 255 // (count - 1)] * step) for k in range(count))
few = grey // 16
pairs = lambda row: bytes(a << 4 | b for a, b in zip(row[::2], [*row[1::2], 0]))
bmp("1.bmp", 1, 0, H, padded(np.packbits(grey > 128, 1)), palette(2))
bmp("4.bmp", 4, 0, H, padded(map(pairs, few)), palette(16))
bmp("down.bmp", 8, 0, -H, padded(grey), palette(256))
bmp("os2.bmp", 8, 0, H, padded(grey), palette(256, 3), 12)
bmp("runs8.bmp", 8, 1, H, b"".join(b"\\0\\5" + bytes(row[:5]) + b"\\0" + b"".join(
    bytes([n, v]) for n, v in runs(row[5:], 255)) + b"\\0\\0" for row in few) + b"\\0\\1", palette(256))
bmp("runs4.bmp", 4, 2, H, b"".join(b"\\0\\5" + pairs(row[:5]) + b"\\0" + b"".join(
    bytes([n, v * 17]) for n, v in runs(row[5:], 255)) + b"\\0\\0" for row in few) + b"\\0\\1", palette(16))
for name in ["1", "4", "down", "os2", "runs8", "runs4"]:
    expect(name + ".bmp", cv2.imread(name + ".bmp")[..., 2], **levels)
masks = struct.pack("<4I", 255 << 24, 255 << 16, 255 << 8, 255) + bytes(52)
bmp("masks.bmp", 32, 3, -H, np.dstack([shown] + [grey] * 3).tobytes(), masks, 108)
expect("masks.bmp", holed, **levels)
bmp("unused.bmp", 32, 3, -H, np.dstack([0 * shown] + [grey] * 3).tobytes(), masks, 108)
expect("unused.bmp", grey, **levels)

def tga(name, kind, bits, flags, body, colours=b""):
    write(name, struct.pack("<BBBHHB4xHHBB", 2, len(colours) > 0, kind, 0, len(colours) // 3,
        24 * (len(colours) > 0), W, H, bits, flags), b"id", colours, body)
tga("up.tga", 3, 8, 0, grey.tobytes())
tga("mapped.tga", 1, 8, 32, grey.tobytes(), palette(256, 3))
tga("across.tga", 11, 8, 0, b"".join(bytes([127 + n, v]) for n, v in runs(steps.ravel(), 128)))
expect("up.tga", gdal.Open("up.tga").ReadAsArray(), **levels)
expect("mapped.tga", 255 - grey, **levels)
expect("across.tga", steps[::-1], **levels)
tga("left.tga", 3, 8, 48, grey.tobytes())
expect("left.tga", grey[:, ::-1], **levels)
tga("spare.tga", 2, 32, 32, np.dstack([grey] * 3 + [shown]).tobytes())
tga("unused.tga", 2, 32, 40, np.dstack([grey] * 3 + [0 * shown]).tobytes())
for name in ["spare.tga", "unused.tga"]: expect(name, grey, **levels)

lossless = [cv2.IMWRITE_WEBP_QUALITY, 101]
for count in [1, 2, 3, 5, 17, 256]:
    image = (hills(67, 35) * count).astype("u1") * (255 // max(1, count - 1))
    cv2.imwrite(f"{count}.webp", image, lossless)
    expect(f"{count}.webp", image, **levels)
cv2.imwrite("holed.webp", np.dstack([grey] * 3 + [shown]), lossless)
expect("holed.webp", holed, **levels)
cv2.imwrite("lossy.webp", grey, [cv2.IMWRITE_WEBP_QUALITY, 100])
cv2.imwrite("grey.jpg", grey)

# Each code in each container.
def colours(n): return np.dstack([n & 255, n >> 8 & 255, n >> 16 & 255]).astype("u1")
ground = hills(W, H) * 300 - 40
for code, zero, per, options in [("rgb", 100000, 10, dict(format="terrain-rgb")),
        ("terrarium", 2 ** 23, 256, dict(format="terrarium")),
        ("fine", 10 ** 6, 100, dict(format="terrain-rgb", step=.01)),
        ("own", 25000, 50, dict(base=-500, step=.02))]:
    n = (ground * per + zero).astype("i4")
    for ending in ["png", "webp", "bmp", "tif"]:
        cv2.imwrite(f"{code}.{ending}", colours(n), lossless if ending == "webp" else [])
        expect(f"{code}.{ending}", (n - zero) / per, **options)
n = (ground * 100).astype("i4")
cv2.imwrite("gsi.png", colours(np.where(shown, n, 2 ** 23)))
expect("gsi.png", np.where(shown, n / 100, np.nan), base=0, step=.01, signed=True)
n = np.where(shown, ground * 10 + 100000, 0).astype("i4") & ~15
bands = colours(n)[..., ::-1].transpose(2, 0, 1)
save("placed.tif", bands, nodata=0, options=["INTERLEAVE=BAND", "TILED=YES"])
save("alpha.tif", np.concatenate([bands, [shown]]), options=["ALPHA=YES", "COMPRESS=LERC"])
for name in ["placed.tif", "alpha.tif"]:
    expect(name, np.where(shown, (n - 100000) / 10, np.nan), format="terrain-rgb")
`;

Deno.test("BMP, TGA, WebP and coded colours", { ignore }, async (t) => {
  using folder = scratch();
  const open = (name, options) => build(read(folder.at(name), options));
  const bytesOf = (name) => Deno.readFileSync(folder.at(name));

  await t.step("agree with other programs", async () => {
    assert.equal(await checkMade(folder, SCRIPT), 52);
  });

  await t.step("a GeoTIFF of codes keeps its place", async () => {
    const map = await open("placed.tif", { format: "terrain-rgb" });
    assert.deepEqual(map.geo.transform, [500000, 30, 0, 4000000, 0, -30]);
  });

  await t.step("what would be wrong is refused with the reason", async () => {
    for (const name of ["rgb.webp", "rgb.bmp", "rgb.tif", "placed.tif"]) {
      await assert.rejects(open(name), /seems to be a Terrain-RGB tile.*--format terrain-rgb/);
    }
    await assert.rejects(open("lossy.webp", { format: "terrarium" }), /lossy WebP.*noise/);
    await assert.rejects(open("grey.jpg", { format: "terrarium" }), /JPEG.*noise/);
    await assert.rejects(open("up.tga", { format: "terrarium" }), /is 8-bit grey/);
    await assert.rejects(open("gsi.png", { base: 0, step: 0.01 }), /give --signed/);
    assert.throws(() => read("a.png", { step: 0.01 }), /base and step go together/);
    assert.throws(() => read("a", { format: "r16", base: 0, step: 1 }), /no use with r16/);
  });

  await t.step("a cut-off file is refused, and a damaged one does no harm", async () => {
    for (const name of ["down.bmp", "runs4.bmp", "mapped.tga", "across.tga", "256.webp"]) {
      const bytes = bytesOf(name), options = { format: name.split(".")[1] };
      for (const length of [17, bytes.length >> 1, bytes.length - 8]) {
        await assert.rejects(build(read(bytes.subarray(0, length), options)), /cut off/, name);
      }
      await checkDamage(bytes, options, 12);
    }
    // Its chunk is whole, but the pixels in it are not.
    const short = bytesOf("256.webp").slice(0, -20);
    new DataView(short.buffer).setUint32(16, short.length - 20, true);
    await assert.rejects(build(read(short)), /do not decode/);
  });
});

Deno.test("text that starts with BM is no bitmap", async () => {
  const text = new TextEncoder().encode("BM 12, a survey of the marks\n1,2\n3,4\n");
  using folder = scratch();
  Deno.writeFileSync(folder.at("a.csv"), text);
  assert.deepEqual([...(await build(read(folder.at("a.csv")))).data], [1, 2, 3, 4]);
});
