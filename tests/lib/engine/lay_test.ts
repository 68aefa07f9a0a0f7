import assert from "node:assert/strict";
import { blend, blur, build, constant, fillHoles, filter, levels, resample } from "../../../mod.ts";
import "../../support/environment.ts";
import { assertClose, assertSameBits, mapOf, placed, roughMap } from "../../support/maps.ts";

const level = (width, height, value, options) => mapOf(width, height, () => value, options);
const MAP = placed(level(40, 30, 10, { cell: 10 }), [5e5, 10, 0, 5e6, 0, -10], 32633);

/** Covers columns 5 to 14 and rows 10 to 19 of the map. */
const patchOf = (map, epsg) => placed(map, [5e5 + 50, 2, 0, 5e6 - 100, 0, -2], epsg);
const PATCH = patchOf(level(50, 50, 1, { cell: 2 }), 32633);
const within = (inside, outside) =>
  mapOf(40, 30, (i, j) => i >= 5 && i < 15 && j >= 10 && j < 20 ? inside : outside).data;

const add = (map, other) => blend(map, { with: other, mode: "add" });
const raise = (map, mask) => blend(map, { with: map, mode: "add", mask });

async function notesOf(terrain) {
  let notes;
  await build(terrain, { onReport: ({ steps }) => notes = steps.flatMap((step) => step.notes) });
  return notes.join("\n");
}

Deno.test("a second terrain or a mask is laid by its place, and ends in holes", async () => {
  assertClose((await build(add(MAP, PATCH))).data, within(11, 10), 1e-5);
  assertClose((await build(raise(MAP, PATCH))).data, within(20, 10), 1e-5);
  const { width, data } = await build(add(MAP, PATCH), { resolution: 8 });
  assert.deepEqual([width, data.filter((height) => height > 10.5).length], [8, 4]);
  // A generator has the place of the map that it is sampled on.
  const mask = blend(constant({ value: 0 }), {
    with: constant({ value: 1 }),
    opacity: 1,
    mask: PATCH,
  });
  assertClose((await build(raise(MAP, mask))).data, within(20, 10), 1e-5);
});

Deno.test("it is laid after its own steps, which see its own cells", async () => {
  const own = blur(fillHoles(patchOf(roughMap(50, 50, { cell: 2, holes: 0.2 }), 32633)));
  assertSameBits((await build(add(MAP, own))).data, (await build(add(MAP, await build(own)))).data);
});

Deno.test("another system is converted, and none is taken for the map's, with a note", async () => {
  const degrees = placed(level(20, 20, 1), [14.9, 0.01, 0, 45.25, 0, -0.01], 4326);
  assertClose((await build(add(MAP, degrees))).data, within(11, 11), 1e-5);
  const bare = add(MAP, patchOf(level(50, 50, 1, { cell: 2 })));
  assertClose((await build(bare)).data, within(11, 10), 1e-5);
  assert.match(await notesOf(bare), /to be in EPSG:32633, as it names no system/);
});

Deno.test("one that misses the map, or only touches it, is an error that says where both lie", async () => {
  const beside = placed(PATCH, [5e5 + 400, 2, 0, 5e6, 0, -2], 32633);
  await assert.rejects(
    build(raise(MAP, beside)),
    /blend: .* misses .*from 500400,4999900 to 500500,5000000 in EPSG:32633, and the map from 500000,/,
  );
  await assert.rejects(build(add(MAP, placed(MAP, MAP.geo.transform, 32634))), /misses/);
});

Deno.test("a plain image is stretched, and one with a scale but no place is refused", async () => {
  const image = roughMap(8, 6), stretched = await build(resample(image, { size: [40, 30] }));
  const { data, geo } = await build(add(MAP, image));
  assertClose(data, stretched.data.map((height) => height + 10), 1e-5);
  assert.deepEqual(geo, MAP.geo);
  await assert.rejects(build(add(MAP, roughMap(8, 6, { cell: 3 }))), /does not say where it lies/);
  await assert.rejects(build(add(image, PATCH)), /does not say where it lies/);
  assert.match(await notesOf(raise(image, PATCH)), /stretched .* which has no place/);
});

Deno.test("a region that a patch misses computes none of it", async () => {
  let cells = 0;
  const counting = filter({
    name: "counting",
    url: "",
    summary: "Counts.",
    options: {},
    prepare: ({ input }) => ({ range: input.range }),
    kernel: (out) => void (cells += out.data.fill(1).length),
  });
  await build(add(MAP, counting(PATCH)), { region: { x: 25, y: 0, width: 15, height: 30 } });
  assert.equal(cells, 0);
});

Deno.test("a fine patch off the middle of a coarse map keeps to the memory", async () => {
  const fine = placed(roughMap(700, 700, { cell: 0.1 }), [5e5 + 20, 0.1, 0, 5e6, 0, -0.1], 32633);
  const terrain = add(MAP, levels(fine, { to: [0, 1] }));
  assertSameBits((await build(terrain, { memory: "1M" })).data, (await build(terrain)).data);
});

Deno.test("feather fades from the patch's edge and holes, but not from the map's edge", async () => {
  const isHole = (i, j) => i > 30 || j < 4 || (i === 12 && j === 14) || (i === 20 && j === 22);
  const map = mapOf(40, 30, (i, j) => i === 3 && j === 20 ? NaN : 10, { cell: [2, 3] });
  const patch = mapOf(40, 30, (i, j) => isHole(i, j) ? NaN : 50, { cell: [2, 3] });
  const expected = mapOf(40, 30, (i, j) => {
    let nearest = Infinity;
    for (let k = 0; k < 1200; k++) {
      const [x, y] = [k % 40, Math.floor(k / 40)];
      if (isHole(x, y)) nearest = Math.min(nearest, Math.hypot(2 * (x - i), 3 * (y - j)));
    }
    const t = Math.min(Math.max((nearest - 1) / 13, 0), 1);
    return 10 + 40 * t * t * (3 - 2 * t);
  });
  const { data } = await build(blend(map, { with: patch, feather: 13 }));
  assertClose(data, expected.data, 1e-4);
  assert.deepEqual([data[29 * 40], data[20 * 40 + 3]], [50, 50]);
});
