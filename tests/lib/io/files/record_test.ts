import assert from "node:assert/strict";
import { join } from "node:path";
import * as drumlin from "../../../../mod.ts";
import { cli, lacks, ROOT, run, scratch } from "../../../support/environment.ts";
import { mapOf, roughMap } from "../../../support/maps.ts";
import { assertRefused, spy } from "../../../support/refusals.ts";

const { flyby, noise, read, shade, smooth, source, splat, write, writeAll } = drumlin;
const posix = { ignore: lacks("posix") };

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
  for (const name of ["{zoom}/{x}/{y}.png", "*/{x}_{y}.png"]) {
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
