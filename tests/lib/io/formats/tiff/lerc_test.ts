import assert from "node:assert/strict";
import { build, read } from "../../../../../mod.ts";
import { lacks, scratch } from "../../../../support/environment.ts";
import { checkDamage, checkMade } from "../made.ts";

const SCRIPT = `
ground = hills(70, 45) + np.random.default_rng(1).random((45, 70)) / 50
tiles = ["TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=16"]
def case(bands, options, nodata=None, band=0, **asked):
    name = f"{len(cases)}.tif"
    save(name, bands, options=options, nodata=nodata)
    heights = gdal.Open(name).ReadAsArray().reshape(-1, 45, 70)[band].astype("f8")
    expect(name, np.where(heights == nodata, np.nan, heights), nodata="none", **asked)
kinds = ["COMPRESS=LERC", "COMPRESS=LERC_DEFLATE", "COMPRESS=LERC_ZSTD"]
for k, (type, low, high) in enumerate([("u1", 0, 240), ("i2", -900, 9000), ("u2", 0, 60000),
        ("i4", -9e5, 9e5), ("u4", 0, 9e5), ("f4", -400, 3000), ("f8", -400, 3000)]):
    heights = (low + ground * (high - low)).astype(type)
    case(heights, [kinds[k % 3], "BLOCKYSIZE=16"])
    case(heights, [kinds[(k + 1) % 3], *tiles, "MAX_Z_ERROR=" + ("0.01" if type[0] == "f" else "2")])
    if k > 0:
        bands = np.array([heights, heights[::-1], heights // 2])
        case(bands, [kinds[(k + 2) % 3], *tiles], band=1, channel="green")
        case(bands, [kinds[0], "INTERLEAVE=BAND"], band=2, channel="blue")
floats = (ground * 900).astype("f4")
case(np.where(ground > .5, np.nan, floats), [kinds[0], *tiles])
case(np.where(ground > .5, np.nan, floats), [kinds[2], "MAX_Z_ERROR=0.1"])
case(np.where(ground > .5, -9999, floats), [kinds[1], *tiles, "SPARSE_OK=YES"], nodata=-9999)
case(np.full((45, 70), 7.5, "f4"), [kinds[0]])
save("big.tif", floats, options=[kinds[0], "ENDIANNESS=BIG"])
`;

Deno.test("LERC agrees with GDAL, or is refused", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  assert.equal(await checkMade(folder, SCRIPT), 30);
  await assert.rejects(build(read(folder.at("big.tif"))), /big-endian LERC.*gdal_translate/);
  const bytes = Deno.readFileSync(folder.at("26.tif"));
  await assert.rejects(build(read(bytes.subarray(0, -9))), /cut/);
  await assert.rejects(build(read(bytes.with(-9, ~bytes.at(-9)))), /LERC block does not decode/);
  await checkDamage(bytes, {}, 20);
});
