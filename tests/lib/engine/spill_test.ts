import { copyRegion } from "../../../lib/core/field.ts";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as drumlin from "../../../mod.ts";
import { cli, ROOT, run, scratch } from "../../support/environment.ts";
import { assertSameBits, randomFrom } from "../../support/maps.ts";

const { blend, build, crop, curve, flatten, flip, noise, normalize, rotate, write } = drumlin;

/** A source that is decoded from its top, as a PNG is, and how many times over it has been. */
function fromTheTop(width, height) {
  let [next, rows] = [0, 0];
  const open = () => ({
    grid: { width, height, cell: [1, 1] },
    relative: true,
    range: [0, 1],
    holes: false,
    label: "test",
    sequential: true,
    read(out) {
      rows += out.y + out.height - (out.y < next ? 0 : next);
      next = out.y + out.height;
      for (let k = 0; k < out.data.length; k++) {
        out.data[k] =
          (7 * (out.x + k % out.width) + (out.y + Math.floor(k / out.width)) ** 2) % 997 / 997;
      }
    },
  });
  const node = drumlin.source({
    name: "top",
    url: import.meta.url,
    summary: "",
    options: {},
    open,
  });
  return { terrain: node("-"), times: () => rows / height };
}

/** A filter that copies, and how many times over it has read the map, margins included. */
function counter(prepared = {}) {
  let times = 0;
  const node = drumlin.filter({
    name: "count",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ input }) => ({ range: input.range, holes: false, ...prepared }),
    kernel(out, { input, grid }) {
      const margin = 2 * (prepared.reach ?? 0);
      times += Math.min(out.width + margin, grid.width) * (out.height + margin) /
        (grid.width * grid.height);
      copyRegion(out, input);
    },
  });
  return { node, times: () => times };
}

const TURNS = {
  "flip": flip,
  "a quarter turn": rotate,
  "a half turn": (terrain) => rotate(terrain, { angle: 180 }),
  "a turn back, of a part": (terrain) =>
    rotate(crop(terrain, { from: [31, 17], size: [650, 1400] }), { angle: -90 }),
  "a blend with the mirror image": (terrain) => blend(terrain, { with: flip(terrain) }),
};

for (const [name, turn] of Object.entries(TURNS)) {
  Deno.test(`${name} decodes a large sequential file about once`, async () => {
    const { terrain, times } = fromTheTop(701, 1500);
    const { data } = await build(turn(terrain), { memory: "1M" });
    assert.ok(times() <= 1, `${times()}`);
    assertSameBits(data, (await build(turn(terrain))).data);
  });
}

Deno.test("a south-first output decodes a large sequential file once", async () => {
  const { terrain, times } = fromTheTop(701, 1500), options = { format: "r32", rowOrder: "south" };
  const bytes = await write(terrain, { ...options, memory: "2M" });
  assert.equal(times(), 1);
  assert.ok(Buffer.from(bytes).equals(await write(terrain, options)));
});

Deno.test("turned tiles decode a large sequential file a few times, however many", async () => {
  for (const turn of [flip, rotate]) {
    using folder = scratch();
    const { terrain, times } = fromTheTop(1024, 1024);
    await write(turn(terrain), folder.at("{x}_{y}.r32"), { tileSize: 128, memory: "1M" });
    assert.ok(times() <= 3, `${times()}`);
    const corner = await build(turn(terrain), {
      region: { x: 896, y: 384, width: 128, height: 128 },
    });
    assertSameBits(new Float32Array(Deno.readFileSync(folder.at("7_3.r32")).buffer), corner.data);
  }
});

Deno.test("a long chain of surveys computes each step a few times", async () => {
  const { node, times } = counter(), size = [300, 900];
  let terrain = node(noise({ octaves: 1 }));
  for (let k = 0; k < 20; k++) {
    terrain = normalize(curve(terrain, { points: "0:0.1,0.5:0.49,1:1" }));
  }
  const { data } = await build(terrain, { size, memory: "1M" });
  assert.ok(times() < 2.01, `${times()}`);
  assertSameBits(data, (await build(terrain, { size })).data);
});

Deno.test("so does a chain whose surveys are in its masks", async () => {
  const { node, times } = counter(), size = [300, 900];
  let terrain = node(noise({ octaves: 1 }));
  for (let k = 0; k < 8; k++) {
    terrain = curve(terrain, { mask: normalize(drumlin.smooth(terrain)) });
  }
  const { data } = await build(terrain, { size, memory: "1M" });
  assert.ok(times() < 2.5, `${times()}`);
  assertSameBits(data, (await build(terrain, { size })).data);
});

Deno.test("a road's survey does not compute a far-reaching step over and over", async () => {
  const random = randomFrom(4), size = 1000;
  const points = Array.from({ length: 30 }, () => [size * random(), size * random()]);
  const results = [];
  for (const memory of ["1G", "12M"]) {
    const { node, times } = counter({ reach: 100 });
    const road = flatten(node(noise({ octaves: 1 })), { strokes: [{ points, radius: 2 }] });
    results.push((await build(road, { size, memory })).data);
    assert.ok(times() < 2.5, `${times()}`);
  }
  assertSameBits(...results);
});

Deno.test("a slow step with a wide margin is computed in squares, not in slivers", async () => {
  const { node, times } = counter({ reach: 60, slow: true }), size = [2400, 700];
  const terrain = node(drumlin.smooth(noise({ octaves: 1 })));
  const { data } = await build(terrain, { size, memory: "3M" });
  assert.ok(times() < 2, `${times()}`);
  assertSameBits(data, (await build(terrain, { size })).data);
});

Deno.test("a spill needs only -RW and leaves no file, and a job can do without one", async () => {
  using folder = scratch();
  using temporary = scratch();
  const at = { cwd: folder.path, env: { TMPDIR: temporary.path } };
  await write(noise({ octaves: 1 }), folder.at("in.png"), { size: [500, 900] });
  const turned = await write(rotate(drumlin.read(folder.at("in.png"))), { format: "r16" });
  const past = new Date(0);
  Deno.utimeSync(temporary.path, past, past);
  for (const env of [at.env, { TMPDIR: temporary.at("missing") }]) {
    const { code, stderr } = await cli("--memory 3M read in.png rotate write o.r16", {
      ...at,
      env,
    });
    assert.equal(code, 0, stderr);
    assert.ok(Buffer.from(turned).equals(Deno.readFileSync(folder.at("o.r16"))));
  }
  assert.deepEqual(temporary.list(), []);
  if (Deno.build.os !== "windows") assert.ok(Deno.statSync(temporary.path).mtime > past);

  Deno.writeTextFileSync(
    folder.at("pure.ts"),
    `import { build, curve, noise, normalize } from "${pathToFileURL(join(ROOT, "mod.ts"))}";
    const terrain = normalize(curve(normalize(curve(normalize(noise({ octaves: 1 }))))));
    const { data } = await build(terrain, { size: 500, memory: "1M" });
    console.log(data.includes(1));`,
  );
  const { stdout, stderr } = await run(Deno.execPath(), ["run", "--no-prompt", "pure.ts"], at);
  assert.equal(stdout, "true\n", stderr);
});
