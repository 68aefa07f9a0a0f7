import assert from "node:assert/strict";
import {
  build,
  contours,
  erode,
  filter,
  mesh,
  noise,
  normalize,
  read,
  shade,
  smooth,
  write,
  writeAll,
} from "../../../../mod.ts";
import { scratch } from "../../../support/environment.ts";
import { assertSameBits, mapOf, roughMap } from "../../../support/maps.ts";

const tilesIn = (folder) => folder.list().filter((name) => !/^\.|json$/.test(name));
const last = ({ steps }) => steps.at(-1);

Deno.test("all tiles use one range", async () => {
  using folder = scratch();
  const world = { tileSize: 2, overlap: 1 };
  await write(mapOf(3, 1, (i) => 50 * i), folder.at("{x}_{y}.r16"), world);
  const samples = tilesIn(folder).map((name) => [
    ...new Uint16Array(Deno.readFileSync(folder.at(name)).buffer),
  ]);
  assert.deepEqual(samples, [[0, 32768], [32768, 65535]]);
});

Deno.test("tiles go in folders of their own, beside outputs of the whole map", async () => {
  using folder = scratch();
  const land = smooth(noise());
  const files = [[write, land, folder.at("t/{x}/{y}.png")], [shade, land, folder.at("all.png")]];
  const { steps } = await writeAll(files, { size: [50, 20], tileSize: 20 });
  assert.deepEqual(folder.list(), ["all.png", "t"]);
  assert.equal((await build(read(folder.at("t/2/0.png")))).width, 10);
  assert.equal(steps.find(({ step }) => step === "smooth").changed, 1000);
});

Deno.test("an engine picks the tiles' size, overlap and names", async () => {
  const map = mapOf(100, 50, (_, j) => j);
  for (
    const [engine, name, tileSize, names, side] of [
      ["unity", "a.raw", 60, ["a_0_0.raw", "a_1_0.raw"], 65],
      ["hterrain", "{y}-{x}.raw", undefined, ["0-0.raw"], 513],
    ]
  ) {
    using folder = scratch();
    await write(map, folder.at(name), { for: engine, tileSize });
    assert.deepEqual(tilesIn(folder), names);
    for (const one of names) assert.equal(Deno.statSync(folder.at(one)).size, 2 * side * side);
  }
  using folder = scratch();
  const report = await write(map, folder.at("a.raw"), { for: "unity", tileSize: 33 });
  assert.deepEqual([last(report).import.terrainSize[0], last(report).tiles], [25, 8]);
  assert.deepEqual(last(report).tileSpacing, [25, 25]);
  // Unity counts rows from the south, and neighbours share an edge.
  const [south, north] = await Promise.all(
    [0, 1].map((z) => build(read(folder.at(`a_0_${z}.raw`)))),
  );
  assertSameBits(south.data.subarray(0, 33), north.data.subarray(-33));
});

Deno.test("the report gives Unreal the size of all tiles, and says when the last is short", async () => {
  using folder = scratch();
  const map = mapOf(254, 127, (i) => i);
  const unreal = last(await write(map, folder.at("a.r16"), { for: "unreal", tileSize: 127 }));
  const [across, down] = unreal.tileSides;
  assert.deepEqual([unreal.import.resolution, unreal.lastTile], [[3 * across, down], undefined]);
  const { width, height, bbp } = JSON.parse(Deno.readTextFileSync(folder.at("a_x1_y0.json")));
  assert.deepEqual([width, height, bbp], [across, down, 16]);
  const godot = last(await write(map, folder.at("b.r16"), { for: "terrain3d", tileSize: 64 }));
  assert.deepEqual([godot.import.r16Size, godot.lastTile], [[64, 64], [62, 63]]);
});

Deno.test("what cannot be tiled is refused before anything is written", async () => {
  using folder = scratch();
  const map = roughMap(40, 30);
  await write(map, folder.at("in_0_0.png"));
  for (
    const [output, name, world, message] of [
      [write, "{x}_{y}.png", {}, /needs tile-size/],
      [write, "a.png", { tileSize: 9 }, /needs an output with \{x\} and \{y\}/],
      [write, "a.png", { resume: true }, /resume needs tile-size/],
      [write, "{x}.png", { tileSize: 9 }, /both \{x\} and \{y\}/],
      [write, "{x}{y}.png", { tileSize: 9 }, /more than digits/],
      [write, "{x}_{y}.png", { tileSize: 9, overlap: 5 }, /at most half/],
      [write, "{x}_{y}.png", { tileSize: 9, tile: [5, 0] }, /from 0,0 to 4,3, got 5,0/],
      [write, "{x}_{y}.raw", { for: "unity", overlap: 0 }, /overlap must be 1 for Unity/],
      [write, "in_{x}_{y}.png", { tileSize: 9 }, /is an input/],
      [contours, "{x}_{y}.svg", { tileSize: 9 }, /cannot make tiles/],
    ]
  ) {
    await assert.rejects(output(read(folder.at("in_0_0.png")), folder.at(name), world), message);
  }
  const vast = { size: 2 ** 24, tileSize: 256 };
  await assert.rejects(write(noise(), folder.at("{x}_{y}.png"), vast), /past the limit/);
  assert.deepEqual(folder.list(), ["in_0_0.png"]);
});

Deno.test("resume skips the tiles of the same graph and input, and no others", async () => {
  using folder = scratch();
  const [input, pattern] = [folder.at("in.r16"), folder.at("{x}_{y}.r16")];
  const built = async (options = {}, world = {}) => {
    const job = { tileSize: 20, resume: true, ...world };
    return last(await write(smooth(read(input), options), pattern, job)).tiles;
  };
  await write(roughMap(40, 40, { range: [-50, 50] }), input);
  assert.deepEqual([await built(), await built(), await built({}, { threads: 3 })], [4, 0, 0]);

  const whole = Deno.readFileSync(folder.at("1_0.r16"));
  Deno.writeFileSync(folder.at("1_0.r16"), whole.toReversed());
  Deno.removeSync(folder.at("0_1.r16"));
  Deno.removeSync(folder.at("1_1.json"));
  assert.equal(await built(), 3);
  assert.deepEqual(Deno.readFileSync(folder.at("1_0.r16")), whole);

  const { mtime } = Deno.statSync(input);
  Deno.writeFileSync(input, Deno.readFileSync(input));
  assert.equal(await built(), 0, "the input was saved again, unchanged");
  Deno.writeFileSync(input, Deno.readFileSync(input).with(900, 7));
  Deno.utimeSync(input, mtime, mtime);
  assert.equal(await built(), 4, "the input changed, but kept its size and time");
  const sidecar = folder.at("in.json");
  Deno.writeTextFileSync(sidecar, Deno.readTextFileSync(sidecar).replace("north", "south"));
  assert.equal(await built(), 4, "the input's sidecar changed");
  assert.equal(await built({ strength: 0.5 }), 4);
  assert.equal(await built({ strength: 0.5 }, { seed: 1 }), 4);
  assert.equal(await built({ strength: 0.5 }, { seed: 1, tileSize: 21 }), 4);
  assert.equal(await built({ strength: 0.5 }, { seed: 1, tileSize: 21, resume: false }), 4);
});

Deno.test("resume makes a mesh again when only the overlap has changed", async () => {
  using folder = scratch();
  const world = { size: 20, tileSize: 9, tile: [0, 0], resume: true };
  const built = async (overlap) =>
    last(await mesh(noise(), folder.at("{x}_{y}.glb"), { ...world, overlap })).tiles;
  assert.deepEqual([await built(0), await built(0), await built(1)], [1, 0, 1]);
});

Deno.test("resume does not trust a user's own node", async () => {
  using folder = scratch();
  const own = filter({
    name: "own",
    url: import.meta.url,
    summary: "",
    options: {},
    cell: (h) => h,
  });
  const job = write(own(noise()), folder.at("{x}_{y}.png"), { size: 9, tileSize: 5, resume: true });
  await assert.rejects(job, /your own nodes/);
});

Deno.test("jobs do a whole map's work once, and a damaged cache does no harm", async () => {
  using folder = scratch();
  const terrain = erode(normalize(noise({ wavelength: 50 })));
  const world = { size: 90, tileSize: 30 };
  const entries = () =>
    [...Deno.readDirSync(folder.at(".drumlin-cache"))].filter(({ name }) => !name.includes("."))
      .map(({ name }) => folder.at(`.drumlin-cache/${name}`)).sort();
  const tile = async (x) => {
    await write(terrain, folder.at("{x}_{y}.r32"), { ...world, tile: [x, 1] });
    return Deno.readFileSync(folder.at(`${x}_1.r32`));
  };
  const [first] = await Promise.all([0, 1].map(tile));
  const stamps = () => entries().map((path) => Deno.statSync(path).ino);
  const before = stamps();
  assert.ok(before.length >= 2);
  await tile(2);
  assert.deepEqual(stamps(), before);

  for (const path of entries()) {
    const bytes = Deno.readFileSync(path);
    Deno.writeFileSync(path, bytes.with(-3, bytes.at(-3) ^ 1));
  }
  assert.deepEqual(await tile(0), first);
});

Deno.test("what a user's own node finds is not cached", async () => {
  using folder = scratch();
  for (const level of [0.25, 0.75]) {
    const own = filter({
      name: "own",
      url: import.meta.url,
      summary: "",
      options: {},
      prepare: async ({ input }) => ({ level: await input.once("level", () => level) }),
      cell: (_height, _options, { level }) => level,
    });
    await write(own(noise()), folder.at("{x}_{y}.r32"), { size: 2, tileSize: 2 });
    assert.equal(new Float32Array(Deno.readFileSync(folder.at("0_0.r32")).buffer)[0], level);
  }
});
