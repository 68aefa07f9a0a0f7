import assert from "node:assert/strict";
import { runOutputs } from "../../../lib/jobs/outputs.ts";
import { terrainOf } from "../../../lib/engine/node.ts";
import { blend, blur, build, heightmap, levels, noise, resample, smooth } from "../../../mod.ts";
import { filter, read, smoothCurvature, UsageError, warp, waves, write } from "../../../mod.ts";
import { cli, scratch } from "../../support/environment.ts";
import { assertClose, assertSameBits, mapOf, roughMap } from "../../support/maps.ts";
import { calls, counting, double } from "../../support/own_nodes.ts";

Deno.test("a built heightmap is the caller's own, and the next build sees changes to it", async () => {
  const map = await build(waves(), { size: [8, 4] });
  assert.ok(map.data.buffer instanceof ArrayBuffer);
  map.data[5] = 7;
  map.data[6] = -Infinity;
  map.data[7] = 3.4e38;
  const again = await build(map);
  assert.deepEqual([...again.data.slice(5, 8)], [7, NaN, NaN]);
  assert.deepEqual([again.range, again.relative], [[0, 7], true]);
});

Deno.test("terrains are frozen, and keep no link to the options that they were given", () => {
  const to = [0, 5];
  const terrain = waves().pipe(levels, { to });
  to[1] = 9;
  assert.deepEqual(terrain.options.to, [0, 5]);
  assert.throws(() => terrain.options.gamma = 2, TypeError);
  assert.throws(() => terrain.input = waves(), TypeError);
});

Deno.test("a generator takes the grid of the map that it is combined with", async () => {
  const map = roughMap(9, 5, { cell: [2, 3] });
  const mixed = await build(blend(waves(), { with: map, opacity: 0 }), { height: 1 });
  assertSameBits(mixed.data, (await build(waves(), { size: [9, 5], cell: [2, 3] })).data);
});

Deno.test("two grids, or a size or cell that nothing would use, are errors", async () => {
  const map = roughMap(9, 5);
  await assert.rejects(
    build(blend(map, { with: roughMap(4, 4, { cell: 1 }) })),
    /9 × 5.*4 × 4.*resample/,
  );
  await assert.rejects(build(smooth(map), { size: 64 }), /nothing would use size/);
  await assert.rejects(
    build(smooth(map, { mask: waves() }), { cell: 2 }),
    /nothing would use cell/,
  );
  await build(blend(map, { with: resample(roughMap(18, 10, { cell: 0.5 }), { cell: 1 }) }));
});

Deno.test("resolution builds the same ground with other cells", async () => {
  const fine = await build(noise(), { size: [30, 20], cell: 8, resolution: 90 });
  const plain = await build(noise(), { size: [30, 20], cell: 8 });
  assert.deepEqual([fine.width, fine.height], [90, 60]);
  assertClose(
    mapOf(30, 20, (i, j) => fine.data[(3 * j + 1) * 90 + 3 * i + 1]).data,
    plain.data,
    1e-6,
  );
  const preview = await build(mapOf(8, 4, (i) => i), { resolution: 4 });
  assert.deepEqual([preview.height, preview.cell, preview.data[1]], [2, [2, 2], 2.5]);
});

Deno.test("a mask weighs by the top of its range, and is stretched to fit", async () => {
  const map = mapOf(4, 1, () => 10, { range: [0, 10] });
  const lower = async (mask) => [...(await build(levels(map, { to: [0, 0], mask }))).data];
  assert.deepEqual(await lower(mapOf(4, 1, (i) => [0, 100, 200, NaN][i])), [10, 5, 0, 10]);
  assert.deepEqual(await lower(mapOf(4, 1, (i) => [0, 0.25, 0.5, -3][i])), [10, 7.5, 5, 10]);
  assert.deepEqual(await lower(mapOf(2, 7, (i) => i)), [10, 7.5, 2.5, 0]);
});

Deno.test("a masked result keeps its input's unit", async () => {
  const map = mapOf(2, 1, () => 1, { relative: true });
  const mask = mapOf(2, 1, (i) => i);
  const result = await build(levels(map, { to: [0, 300], mask }), { height: 100 });
  assert.deepEqual([[...result.data], result.relative, result.range], [[1, 3], true, [0, 3]]);
});

Deno.test("the report says when the world's height is a guess", async () => {
  const notes = async (world) => {
    let report;
    await build(smoothCurvature(waves()), { ...world, onReport: (r) => report = r });
    return report.steps[1].notes.join();
  };
  assert.match(await notes({ size: [100, 2] }), /height of 1 as 20 m/);
  assert.match(await notes({ size: [100, 2], cell: 30 }), /height of 1 as 256 m/);
  assert.doesNotMatch(await notes({ size: [100, 2], height: 9 }), /height of 1/);
});

Deno.test("a node that is used twice is computed once, also across outputs and scans", async () => {
  using folder = scratch();
  const shared = () => counting(waves());
  const joined = blend(blur(shared()), { with: double(shared()), mask: shared() });
  const outputs = [[shared(), "a.png"], [joined, "b.png"], [joined, "c.r32"]]
    .map(([input, name]) => terrainOf(write.definition, { file: folder.at(name) }, input));
  calls.rows = 0;
  await runOutputs(outputs, { size: 20, threads: 1 });
  assert.equal(calls.rows, 20);
  assert.deepEqual(folder.list(), ["a.png", "b.png", "c.json", "c.r32"]);
});

Deno.test("a node that declares no range is measured", async () => {
  const result = await build(double(mapOf(3, 1, (i) => [10, NaN, 12][i])));
  assert.deepEqual([[...result.data], result.range], [[20, NaN, 24], [20, 24]]);
});

Deno.test("chunks of a vast world join without a seam", async () => {
  const terrain = noise().pipe(warp).pipe(smooth, { neighborhood: 3 }).pipe(smoothCurvature);
  const chunk = (y, height) =>
    build(terrain, { size: 2 ** 24, region: { x: 2 ** 24 - 16, y, width: 16, height } });
  const [both, top, bottom] = await Promise.all([
    chunk(9e6, 32),
    chunk(9e6, 16),
    chunk(9e6 + 16, 16),
  ]);
  assertSameBits(Float32Array.of(...top.data, ...bottom.data), both.data);
  assert.ok(new Set(both.data).size > 400);
});

Deno.test("a size past the limit, or a region off the map, is refused", async () => {
  await assert.rejects(build(waves(), { size: 100_000 }), /100000 × 100000 is past the limit/);
  const region = { x: 60, y: 0, width: 5, height: 1 };
  await assert.rejects(build(waves(), { size: 64, region }), UsageError);
  const wide = smooth(waves(), { neighborhood: 1e6 });
  await assert.rejects(build(wide, { size: 2 ** 24, region }), /past the limit/);
  assert.throws(() => heightmap({ width: 3, height: 2, data: new Float32Array(5) }), /6 heights/);
});

Deno.test("a chain of thousands of nodes, or of many joins, builds", async () => {
  let chain = roughMap(2, 2), joins = chain;
  for (let n = 0; n < 5000; n++) chain = smooth(chain, { strength: 0 });
  for (let n = 0; n < 60; n++) joins = blend(joins, { with: joins });
  for (const terrain of [chain, joins]) {
    assertSameBits((await build(terrain)).data, roughMap(2, 2).data);
  }
});

const own = (parts) =>
  filter({ name: "own", url: import.meta.url, summary: "", options: {}, ...parts });

Deno.test("holes that a user's node makes are kept, though it does not declare them", async () => {
  const flood = own({
    prepare: ({ input }) => ({ range: input.range }),
    cell: (h) => h < 2 ? NaN : h,
  });
  const png = await write(blur(flood(mapOf(6, 1, (i) => i))));
  assert.deepEqual([...(await build(read(png))).data].map(Number.isNaN), [
    true,
    true,
    false,
    false,
    false,
    false,
  ]);
});

Deno.test("a node that would go wrong on workers is refused on one thread too", async () => {
  const cell = (height) => height;
  for (
    const [parts, message] of [
      [{ cell, prepare: () => ({ deep: [{ cell }] }) }, /own: prepare must return plain/],
      [{ cell, prepare: () => ({ when: new class {}() }) }, /own: prepare must return plain/],
      [{ cell, prepare: () => ({ reach: NaN }) }, /own: the reach/],
      [{ kernel: () => Promise.resolve() }, /own: a kernel must not be async/],
    ]
  ) await assert.rejects(build(own(parts)(roughMap(2, 2))), message);
});

Deno.test("wrong arguments to the library are named", async () => {
  await assert.rejects(build(waves(), 512), /options must be an object, got 512/);
  await assert.rejects(build(waves), /must be a terrain, got a function$/);
  await assert.rejects(build(waves(), { regoin: {} }), /did you mean "region"/);
  await assert.rejects(write(waves(), { szie: 3 }), /did you mean "size"/);
  await assert.rejects(build(waves(), { signal: new AbortController() }), /AbortSignal/);
  assert.throws(() => read("a.png", 5), /options must be an object/);
});

Deno.test("an output of a generator lies on the grid that the generator is used on", async () => {
  using folder = scratch();
  await write(roughMap(9, 5), folder.at("a.png"));
  const job = "read a.png blend --with [ noise write n.png ] write b.png";
  assert.equal((await cli(job, { cwd: folder.path })).code, 0);
  assert.equal((await build(read(folder.at("n.png")))).width, 9);
});

Deno.test("a job cannot read what it has yet to write", async () => {
  using folder = scratch();
  await write(roughMap(9, 5), folder.at("a.png"));
  const { code, stderr } = await cli("noise write a.png read ./a.png write b.png", {
    cwd: folder.path,
  });
  assert.deepEqual([code, folder.list()], [2, ["a.png"]]);
  assert.match(stderr, /written and also read/);
});

Deno.test("a node's figures cannot replace its line's own fields", async () => {
  const noting = filter({
    name: "noting",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ note }) => void note("hello", { step: 3, notes: 4, own: 5 }),
    cell: (height) => height,
  });
  let line;
  await build(noting(waves()), { size: 2, onReport: ({ steps }) => line = steps.at(-1) });
  assert.deepEqual([line.step, line.notes, line.own], ["noting", ["hello"], 5]);
});
