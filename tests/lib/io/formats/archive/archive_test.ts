import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { denoHost } from "../../../../../lib/hosts/deno.ts";
import { gathered } from "../../../../../lib/io/files/content.ts";
import { scriptZlib } from "../../../../../lib/io/formats/pako.ts";
import { openOne } from "../../../../../lib/io/formats/reading.ts";
import { build, read, waves, write } from "../../../../../mod.ts";
import { lacks, scratch } from "../../../../support/environment.ts";
import { checkDamage, checkMade } from "../made.ts";

const SCRIPT = `
import gzip, os, zipfile
def take(name):
    data = open(name, "rb").read()
    os.remove(name)
    return data
def pack(name, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method, compresslevel=1) as archive:
        for inner, data in files.items(): archive.writestr(inner, data)
def write(name, data): open(name, "wb").write(data)
ground = (hills(40, 30) * 900).astype("i2")
save("dem.bil", ground, "EHdr")
bil = {name: take(name) for name in ["dem.bil", "dem.hdr", "dem.prj"]}
save("dem.asc", ground, "AAIGrid")
asc, prj = take("dem.asc"), take("dem.prj")
save("dem.tif", ground, options=["PROFILE=BASELINE", "TFW=YES"])
tif = {name: take(name) for name in ["dem.tif", "dem.tfw"]}
pack("bil.zip", {"a/" + name.replace("hdr", "HDR"): data for name, data in bil.items()})
pack("stored.zip", bil, zipfile.ZIP_STORED)
pack("tif.zip", {**tif, "dem.prj": prj, "readme.txt": "1 2", "dem.jpg": "", "dem.png": "",
    "a_thumb.png": "", "__MACOSX/._dem.tif": ""})
pack("two.zip", {"a.asc": asc, "b.asc": asc})
pack("other.zip", {"dem.img": "EHFA_HEADER_TAG", "dem.jpg": ""})
pack("text.zip", {"dem.txt": asc + b" " * 2 ** 16, "shade.png": ""})
pack("bzip.zip", bil, zipfile.ZIP_BZIP2)
write("beside.asc.gz", gzip.compress(asc)); write("beside.prj", prj)
write("both.asc.gz", gzip.compress(asc[:999]) + gzip.compress(asc[999:]))
write("both.prj.gz", gzip.compress(prj))
for name in ["bil.zip", "stored.zip", "tif.zip", "two.zip/b.asc", "beside.asc.gz", "both.asc.gz",
    "wide.zip"]: expect(name, ground)
tiles = (hills(2401, 1201) * 900).astype(">i2")
pack("N44W072.SRTMGL3.hgt.zip", {"N44W072.hgt": tiles[:, :1201].tobytes()})
pack("N44W071.hgt.zip", {"N44W071.hgt": tiles[:, 1200:].tobytes()})
expect("*.hgt.zip", tiles)
os.mkdir("set")
for name in ["N44W072.SRTMGL3.hgt.zip", "N44W071.hgt.zip"]: os.link(name, "set/" + name)
expect("set", tiles)
west, east = asc, asc.replace(b"500000.0", b"501200.0")
pack("pair.zip", {"t/w.asc": west, "t/w.prj": prj, "t/e.asc": east, "t/e.prj": prj})
expect("pair.zip/*/*.asc", np.hstack([ground, ground]))
zipfile.ZIP64_LIMIT = zipfile.ZIP_FILECOUNT_LIMIT = 1
pack("wide.zip", bil)
`;

Deno.test("files in a .zip or a .gz", { ignore: lacks("gdal") }, async (t) => {
  using folder = scratch();
  const open = (name, options) => build(read(folder.at(name), options));
  const bytesOf = (name) => Deno.readFileSync(folder.at(name));
  const central = (bytes) => new TextDecoder("latin1").decode(bytes).indexOf("PK\x01\x02");

  await t.step("give what they give unpacked", async () => {
    assert.equal(await checkMade(folder, SCRIPT), 10);
    for (const name of ["bil.zip", "tif.zip", "beside.asc.gz", "both.asc.gz"]) {
      const { geo } = await open(name);
      assert.deepEqual(geo.transform, [500000, 30, 0, 4000000, 0, -30], name);
      assert.ok(geo.crs, name);
    }
    assert.equal((await build(read(bytesOf("bil.zip")))).width, 40);
  });

  await t.step("name every file that has a say, for the cache", async () => {
    const tools = { host: denoHost(), note() {}, reserve() {}, async breathe() {} };
    const originsOf = async (name) => {
      const { origins, close } = await openOne(folder.at(name), {}, tools);
      close();
      return origins.map((one) => one.path ?? one);
    };
    assert.deepEqual(await originsOf("two.zip/a.asc"), [folder.at("two.zip")]);
    const origins = await originsOf("both.asc.gz");
    for (const name of ["both.asc.gz", "both.prj", "both.prj.gz"]) {
      assert.ok(origins.includes(folder.at(name)), name);
    }
  });

  await t.step("are refused with the reason", async () => {
    await assert.rejects(open("two.zip"), /"a.asc", "b.asc".*pick one, as in .*two.zip\/a.asc/);
    await assert.rejects(open("two.zip/c.asc"), /holds no "c.asc"/);
    await assert.rejects(open("other.zip"), /ERDAS.*gdal_translate '\/vsizip\//);
    await assert.rejects(open("text.zip"), /pick one/);
    await assert.rejects(open("bzip.zip"), /bzip2/);
    const zip = bytesOf("bil.zip"), at = central(zip);
    await assert.rejects(build(read(zip.with(at + 8, 1))), /encrypted/);
    await assert.rejects(build(read(zip.with(at + 16, ~zip[at + 16]))), /CRC/);
    await assert.rejects(build(read(zip.with(at + 27, 127))), /past the limit of 512 MiB/);
    await assert.rejects(build(read(zip.subarray(0, -30))), /cut off/);
    const gzip = bytesOf("beside.asc.gz"), options = { format: "asc" };
    await assert.rejects(build(read(gzip.subarray(0, -3), options)), /cut off/);
    await assert.rejects(build(read(gzip.with(-6, ~gzip.at(-6)), options)), /CRC/);
    // A damaged companion must not pass for an absent one.
    const stored = bytesOf("stored.zip"), last = central(stored) - 9;
    await assert.rejects(build(read(stored.with(last, ~stored[last]))), /dem.prj.*CRC/);
  });

  await t.step("give no other heights when damaged", async () => {
    const { data } = await open("wide.zip");
    await checkDamage(bytesOf("wide.zip"), {}, 30, (map) => assert.deepEqual(map.data, data));
  });
});

Deno.test("gzip in JavaScript reads several members, and refuses a cut-off one", async () => {
  const [a, b] = ["one ", "two"].map((text) => gzipSync(text));
  const textOf = async (...chunks) =>
    new TextDecoder().decode(await gathered(scriptZlib.gunzipStream(chunks)));
  assert.equal(await textOf(a, b), "one two");
  assert.equal(await textOf(Uint8Array.of(...a, ...b.subarray(0, 12)), b.subarray(12)), "one two");
  await assert.rejects(textOf(a, b.subarray(0, -2)));
  await assert.rejects(textOf(Uint8Array.of(...a, ...b.subarray(0, -2))));
});

Deno.test("write refuses a name that promises another kind of file", async () => {
  using folder = scratch();
  const save = async (name, format) => await write(waves(), folder.at(name), { format, size: 8 });
  for (const format of [undefined, "tiff"]) {
    await assert.rejects(save("a.tif.gz", format), /would not be packed/);
  }
  await assert.rejects(save("a.webp", "terrarium"), /only as a PNG/);
  assert.deepEqual(folder.list(), []);
});
