import assert from "node:assert/strict";
import { join } from "node:path";
import * as drumlin from "../../../../mod.ts";
import { cli, lacks, ROOT, run, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertClose, mapOf, roughMap } from "../../../support/maps.ts";

const { build, filter, flyby, noise, read, shade, smooth, source, splat, write, writeAll } =
  drumlin;
const posix = { ignore: lacks("posix") }, gdal = { ignore: lacks("gdal") };

const contentsOf = (folder) =>
  folder.list().filter((name) => Deno.lstatSync(folder.at(name)).isFile)
    .map((name) => [name, Deno.readFileSync(folder.at(name))]);

/** A filter that calls `action` when it is prepared, or computes a band. */
const spy = (when, action) =>
  filter({
    name: "spy",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ input }) => (when === "prepare" && action(), { range: input.range }),
    kernel: (out) => (when === "kernel" && action(), void out.data.fill(0.5)),
  });

async function assertRefused(folder, words, message) {
  const before = contentsOf(folder), { code, stderr } = await cli(words, { cwd: folder.path });
  assert.match(stderr, message, words);
  assert.notEqual(code, 0);
  assert.deepEqual(contentsOf(folder), before);
}

Deno.test("GDAL sees only the new heights of a replaced file", gdal, async () => {
  for (const [name, driver] of [["a.tif", "GTiff"], ["a.png", "PNG"], ["a.asc", "AAIGrid"]]) {
    using folder = scratch();
    const path = folder.at(name);
    await python(
      `m = gdal.GetDriverByName("MEM").Create("", 64, 64, 1, gdal.GDT_UInt16)
m.GetRasterBand(1).Fill(7)
m.SetGeoTransform([500, 2, 0, 900, 0, -2])
options = ["PROFILE=BASELINE", "TFW=YES"] if args[1] == "GTiff" else []
gdal.GetDriverByName(args[1]).CreateCopy(args[0], m, options=options)
d = gdal.Open(args[0])
d.GetRasterBand(1).SetScale(3)
d.BuildOverviews("NEAREST", [2])
d.CreateMaskBand(gdal.GMF_PER_DATASET)
d = result = None`,
      path,
      driver,
    );
    assert.ok([".aux.xml", ".ovr", ".msk"].every((one) => folder.list().includes(name + one)));
    const { steps } = await write(mapOf(64, 64, () => 0, { range: [0, 1] }), path);
    assert.deepEqual(folder.list(), [name]);
    assert.match(steps.at(-1).notes.join(), /removed the \.ovr of the old file/);
    const seen = await python(
      `d = gdal.Open(args[0])
b = d.GetRasterBand(1)
result = [float(b.ReadAsArray(buf_xsize=32, buf_ysize=32).max()), b.GetScale() or 1]`,
      path,
    );
    assert.deepEqual(seen, [0, 1]);
  }
});

Deno.test("a header goes only with the file that it describes, and only on success", async () => {
  const header = "ENVI\nsamples = 4\nlines = 4\nbands = 1\ndata type = 2\nbyte order = 0\n";
  const samples = "ab".repeat(16), failing = spy("kernel", () => assert.fail("broken"))(noise());
  for (
    const [others, old, outcome] of [
      [{ "a.hdr": header }, samples, "removed"],
      [{ "a.raw.hdr": header, "a.bil": samples }, samples, "removed"],
      [{ "a.hdr": header, "a.tif": samples, "a.txt": "notes" }, samples, "removed"],
      [{ "a.hdr": header, "a.dem": samples }, undefined, "kept"],
      [{ "a.hdr": header, "A.BIL": samples }, undefined, "kept"],
      [{ "a.hdr": header, "a.bin": samples }, "short", "kept"],
      [{ "a.hdr": "#?RADIANCE\n" }, samples, "kept"],
      [{ "a.hdr": header, "a.bin": samples }, samples, "refused"],
    ]
  ) {
    using folder = scratch();
    for (const [name, text] of Object.entries({ ...others, ...old && { "a.raw": old } })) {
      Deno.writeTextFileSync(folder.at(name), text);
    }
    const before = folder.list(),
      job = (terrain) => write(terrain, folder.at("a.raw"), { size: 4 });
    await assert.rejects(
      job(failing),
      outcome === "refused" ? /"[^"]*a.bin" may need it/ : /broken/,
    );
    assert.deepEqual(folder.list(), before);
    if (outcome === "refused") continue;
    for (let round = 0; round < 2; round++) await job(noise());
    assert.equal(folder.list().includes(Object.keys(others)[0]), outcome === "kept", `${before}`);
  }
});

Deno.test("a world file stays while it is true, or may be another image's", async () => {
  const { flip, resample } = drumlin;
  for (
    const [name, others, change, kept] of [
      ["a.png", ["a.pgw"], smooth, true],
      ["a.png", ["a.pgw"], (map) => flip(map, { axis: "x" }), false],
      ["a.png", ["a.wld"], (map) => resample(map, { size: 3 }), false],
      ["a.tif", ["a.tfw", "a.jp2"], smooth, false],
      ["a.tif", ["a.wld", "a.jp2"], smooth, true],
    ]
  ) {
    using folder = scratch();
    await write(roughMap(6, 6), folder.at(name));
    for (const other of others) Deno.writeTextFileSync(folder.at(other), "2 0 0 -2 500 900");
    await write(change(read(folder.at(name))), folder.at(name));
    assert.equal(folder.list().includes(others[0]), kept, `${others}`);
  }
});

Deno.test("a PNG's world file stays only if it agrees with the new map's place", async () => {
  for (const [west, kept] of [[499, true], [9000, false]]) {
    using folder = scratch();
    const grid = {
      width: 6,
      height: 6,
      cell: [2, 2],
      geo: { transform: [west, 2, 0, 901, 0, -2] },
    };
    await write(roughMap(6, 6), folder.at("a.png"));
    Deno.writeTextFileSync(folder.at("a.pgw"), "2 0 0 -2 500 900");
    await write(new drumlin.Heightmap(grid, roughMap(6, 6).data, false), folder.at("a.png"));
    assert.equal(folder.list().includes("a.pgw"), kept);
  }
});

Deno.test("Erdas overviews go with the file that they name", gdal, async () => {
  using folder = scratch();
  for (const name of ["a.png", "a.tif"]) await write(roughMap(64, 64), folder.at(name));
  await run("gdaladdo", ["--config", "USE_RRD", "YES", "-ro", folder.at("a.tif"), "2"]);
  await write(roughMap(64, 64), folder.at("a.png"));
  assert.deepEqual(folder.list(), ["a.aux", "a.png", "a.tif"]);
  await write(roughMap(64, 64), folder.at("a.tif"));
  assert.deepEqual(folder.list(), ["a.png", "a.tif"]);
});

Deno.test("no output harms an input, its companion or a member of its set", posix, async () => {
  using folder = scratch();
  await write(roughMap(4, 4), folder.at("sq.r16"));
  await write(roughMap(4, 4), folder.at("a.tif.ovr"), { format: "tiff" });
  for (const x of [0, 1]) await write(mapOf(4, 4, (i) => i + 4 * x), folder.at(`t_${x}_0.png`));
  Deno.symlinkSync("sq.r16", folder.at("link.r16"));
  Deno.writeTextFileSync(folder.at("package.json"), '{ "name": "game", "version": "1.0.0" }');
  Deno.writeTextFileSync(folder.at("lines.json"), '[{ "points": [[1, 1]], "radius": 1 }]');
  for (
    const [words, message] of [
      ["read sq.r16 write b.png --save sq.json", /"sq.json" says how to read the input/],
      ["noise write b.png --save sq.json", /"sq.json" exists and is not a graph/],
      ["noise write b.png --save package.json", /exists and is not a graph/],
      ["read sq.r16 write sq.json --format png", /says how to read the input "sq.r16"/],
      ["read t_0_0.png shade t_0_0.png", /is an input of this job/],
      ["read a.tif.ovr write a.tif", /would be removed .* but the job reads it/],
      ["read t_{x}_{y}.png write t_0_0.png", /is an input of this job/],
      ["compare t_{x}_{y}.png t_{x}_{y}.png --picture t_1_0.png", /is an input of this job/],
      ["noise write link.r16 read sq.r16 write b.png", /written and also read/],
      ["noise smooth-brush --strokes @lines.json write lines.json --format png", /is an input/],
    ]
  ) await assertRefused(folder, words, message);
  for (const seed of [1, 2]) {
    await cli(`--seed ${seed} --size 4 noise --save g.json`, { cwd: folder.path });
    assert.equal(JSON.parse(Deno.readTextFileSync(folder.at("g.json"))).world.seed, seed);
  }
});

Deno.test("a .prj is left to the other files that need it", gdal, async () => {
  using folder = scratch();
  const make = (name, ...options) =>
    python(
      `from osgeo import osr
s = osr.SpatialReference()
s.ImportFromEPSG(32633)
d = gdal.GetDriverByName("GTiff").Create(args[0] + ".tif", 8, 8, 1, gdal.GDT_Float32, args[1:])
d.SetGeoTransform([500000, 30, 0, 4000000, 0, -30])
d.GetRasterBand(1).Fill(40)
if args[1:]: open(args[0] + ".prj", "w").write(s.ExportToWkt())
else: d.SetSpatialRef(s)
d = result = None`,
      folder.at(name),
      ...options,
    );
  await make("dem", "PROFILE=BASELINE", "TFW=YES");
  await make("keyed");
  Deno.writeTextFileSync(folder.at("model.prj"), "<MATLABProject/>");
  const uses = /replace "dem.prj", which "dem.tif" uses/;
  await assertRefused(folder, "read dem.tif scale --extent 500 write dem.asc", uses);
  await assertRefused(folder, "--size 8 noise write dem.asc", uses);
  await assertRefused(folder, "read keyed.tif write model.asc", /holds something else/);
  // One system suits both of the first pair, and a TIFF with its own keys needs no .prj.
  const fine = ["dem.tif write dem.asc", "keyed.tif write keyed.asc"];
  for (const words of [...fine, "keyed.tif scale --extent 500 write keyed.asc"]) {
    const { code, stderr } = await cli(`read ${words}`, { cwd: folder.path });
    assert.equal(code, 0, stderr);
  }
  Deno.removeSync(folder.at("dem.prj"));
  await assertRefused(folder, "read keyed.tif write dem.asc", /"dem.tif" would then use/);
});

Deno.test("tiles whose folders are links to each other are refused", posix, async () => {
  for (const exists of [true, false]) {
    using folder = scratch();
    if (exists) Deno.mkdirSync(folder.at("a"));
    Deno.symlinkSync("a", folder.at("b"));
    const files = [write, shade].map((
      one,
      k,
    ) => [one, noise(), folder.at(`${"ab"[k]}/{x}/{y}.png`)]);
    await assert.rejects(writeAll(files, { size: 8, tileSize: 4 }), /would be written twice/);
    assert.deepEqual(exists ? [...Deno.readDirSync(folder.at("a"))] : [], []);
  }
});

Deno.test("a wildcard or an unknown placeholder never becomes a name", async () => {
  using folder = scratch();
  Deno.mkdirSync(folder.at("{old}"));
  const names = ["*.tif", "a?.png", "{name}.png", "{layer}.png", "{X}_{Y}.png", "a%04d.png"];
  for (const name of names) {
    await assert.rejects(write(noise(), folder.at(name), { size: 4 }), /stands for nothing/);
  }
  for (const name of ["{z}/{x}/{y}.png", "*/{x}_{y}.png"]) {
    await assert.rejects(write(noise(), folder.at(name), { tileSize: 512 }), /stands for nothing/);
  }
  await assertRefused(folder, "noise --save {name}.json", /\{name\} stands for nothing/);
  await write(noise(), folder.at("{old}/50%done.png"), { size: 4 });
  assert.deepEqual(folder.list(), ["{old}"]);
});

Deno.test("fewer frames or layers are not mixed with older ones", async () => {
  using folder = scratch();
  const film = (frames) => flyby(noise(), folder.at("f.png"), { frames, page: 16, size: 16 });
  const weights = (count) =>
    splat(noise(), folder.at("w{layer}.png"), { layer: Array(count).fill(noise()), size: 4 });
  for (const make of [film, weights]) {
    for (const count of [2, 3, 3]) await make(count);
    await assert.rejects(make(2), /(f-0003|w2).png" is left from a longer series/);
  }
});

Deno.test("an input that changes during a job fails it", async () => {
  using folder = scratch();
  const input = folder.at("in.r32");
  await write(roughMap(4, 4), input);
  const change = spy("kernel", () => Deno.writeFileSync(input, new Uint8Array(68)));
  await assert.rejects(write(change(read(input)), folder.at("a.png")), /changed while it was read/);
  assert.deepEqual(folder.list(), ["in.json", "in.r32"]);
});

Deno.test("an input is closed before its replacement takes its name", async () => {
  using folder = scratch();
  const path = folder.at("a.png"), seen = [];
  Deno.writeTextFileSync(path, "old");
  const own = source({
    name: "own",
    url: import.meta.url,
    summary: "",
    options: {},
    open: () => ({
      grid: { width: 2, height: 2, cell: [1, 1] },
      relative: true,
      label: "own",
      read: (out) => void out.data.fill(0),
      close: () => seen.push(Deno.readTextFileSync(path)),
    }),
  });
  await write(own(path), path);
  assert.deepEqual(seen, ["old"]);
});

Deno.test("writes at the same time leave each raw file with its own sidecar", async () => {
  for (let round = 0; round < 12; round++) {
    using folder = scratch();
    const maps = [3, 4, 5, 6].map((width) => mapOf(width, 2 + round % 3, (i) => width * (i + 1)));
    const names = ["a.r16", "a.r16", "a.r32", "a.r8"];
    await Promise.all(maps.map((map, k) => write(map, folder.at(names[k]))));
    for (const name of new Set(names)) {
      const back = await build(read(folder.at(name)));
      assert.equal(names[back.width - 3], name);
      assertClose(back.data, maps[back.width - 3].data, 0.1);
    }
  }
});

Deno.test("a raw file that is written through a link keeps a true sidecar", posix, async () => {
  using folder = scratch();
  await write(mapOf(2, 1, (i) => i), folder.at("real.r16"));
  Deno.symlinkSync("real.r16", folder.at("link.r16"));
  await write(mapOf(2, 1, (i) => 9 * i), folder.at("link.r16"));
  for (const name of ["real.r16", "link.r16"]) {
    assert.deepEqual([...(await build(read(folder.at(name)))).data], [0, 9]);
  }
});

Deno.test("a file that cannot be saved is refused before any step is prepared", async () => {
  using folder = scratch();
  const mask = spy("prepare", () => assert.fail("too late"))(noise());
  const land = smooth(noise(), { mask }), holed = mapOf(4, 4, (i) => i || NaN);
  for (const name of ["b.json", "b.r16.json"]) Deno.writeTextFileSync(folder.at(name), "{}");
  for (
    const [terrain, name, options, world, message] of [
      [land, "a.png", { format: "terrarium" }, {}, /stores metres, but the heights are relative/],
      [
        drumlin.normalize(drumlin.levels(land, { to: [0, 9] })),
        "a.png",
        { format: "terrain-rgb" },
        {},
        /stores metres/,
      ],
      [
        drumlin.levels(land, { to: [0, 9] }),
        "a.png",
        {},
        { for: "terrain3d" },
        /Terrain3D .* write .exr/,
      ],
      [land, "a.raw", { endian: "big" }, { for: "unity" }, /endian must be little/],
      [smooth(holed, { mask }), "a.r16", {}, {}, /holes?, which r16 cannot store/],
      [land, "b.r16", {}, {}, /sidecar .* would replace/],
      [land, "b.json/{x}_{y}.png", {}, { tileSize: 512 }, /not a folder/],
    ]
  ) {
    const files = [[shade, land, folder.at("first.png")], [
      write,
      terrain,
      folder.at(name),
      options,
    ]];
    await assert.rejects(writeAll(files, world), message);
  }
  assert.deepEqual(folder.list(), ["b.json", "b.r16.json"]);
});

Deno.test("a read-only folder is refused before any step is prepared", posix, async () => {
  using folder = scratch();
  Deno.chmodSync(folder.path, 0o555);
  // The superuser may write anywhere, so the program gives that right up once its code is loaded.
  const program = `
    import { filter, noise, write } from "${new URL(`file://${join(ROOT, "mod.ts")}`)}";
    const prepare = () => { throw new Error("too late") };
    const land = filter({ name: "a", url: "", summary: "", options: {}, prepare, cell: (h) => h })(noise());
    await write(land, "/dev/null", { format: "png" }).catch(() => {});
    await write(land, "/dev/null/{x}_{y}.png", { tileSize: 512 }).catch(() => {});
    if (Deno.uid() === 0) process.seteuid(65534);
    for (const [name, world] of [["a.png"], ["new/{x}_{y}.png", { tileSize: 512 }]]) {
      await write(land, name, world).catch((error) => console.log(error.message));
    }`;
  const { stdout, stderr } = await run(Deno.execPath(), ["eval", program], { cwd: folder.path });
  assert.match(
    stdout,
    /"a.png": the system denies access.*\n.*0_0.png": the system denies/,
    stderr,
  );
  Deno.chmodSync(folder.path, 0o755);
});
