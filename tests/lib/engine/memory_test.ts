import { copyRegion } from "../../../lib/core/field.ts";
import assert from "node:assert/strict";
import { CellSet } from "../../../lib/engine/cell_set.ts";
import { blur, build, filter, noise, resample, smooth, source, write } from "../../../mod.ts";
import { assertSameBits, randomFrom } from "../../support/maps.ts";

/** A source of a size, and the regions that were read from it. */
function watched(width, height, sequential = false) {
  const reads = [];
  const open = () => ({
    grid: { width, height, cell: [1, 1] },
    relative: true,
    range: [0, 1],
    holes: false,
    label: "test",
    sequential,
    read({ data, ...region }) {
      reads.push(region);
      for (let k = 0; k < data.length; k++) {
        data[k] =
          ((region.x + k % region.width) * 7 + region.y + Math.floor(k / region.width)) % 13 / 13;
      }
    },
  });
  const node = source({ name: "watched", url: import.meta.url, summary: "", options: {}, open });
  return {
    terrain: node("-"),
    reads,
    cells: () => reads.reduce((n, r) => n + r.width * r.height, 0),
  };
}

Deno.test("no field is larger than the memory allows", async () => {
  let largest = 0;
  const watch = filter({
    name: "watch",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ input }) => ({ range: input.range, holes: false }),
    kernel(out, { input }) {
      largest = Math.max(largest, input.data.byteLength);
      copyRegion(out, input);
    },
  });
  await write(watch(noise()), { size: 2000, memory: "8M", format: "r16" });
  assert.ok(largest > 2 ** 19 && 2 * largest <= 8 * 2 ** 20, `${largest}`);
});

Deno.test("a file that is decoded from the top is read once, in order", async () => {
  const { terrain, reads, cells } = watched(500, 2000, true);
  await write(smooth(terrain, { neighborhood: 20 }), { memory: "2M", format: "r32" });
  assert.ok(reads.length > 3);
  assert.equal(cells(), 500 * 2000);
});

Deno.test("a large map that is shrunk is read about once, whatever follows", async () => {
  const { terrain, cells } = watched(2000, 2000);
  const small = blur(resample(terrain, { size: 50 }), { radius: 600 });
  const { data } = await build(small, { memory: "8M" });
  assert.ok(cells() < 1.5 * 2000 * 2000, `${cells()}`);
  assertSameBits(data, (await build(small)).data);
});

Deno.test("a reach that cannot fit is refused, with a memory that serves", async () => {
  const wide = smooth(noise(), { neighborhood: 300 });
  const error = await build(wide, { size: 1000, memory: "1M" }).catch((error) => error);
  const [, memory] = /^smooth: it looks 300 cells around.*--memory (\w+) or more/.exec(
    error.message,
  );
  await build(wide, { size: 1000, memory });
});

Deno.test("memory is typed as people type it", async () => {
  for (const memory of ["512M", "512mb", "0.5 GiB", 2 ** 29]) {
    await build(noise(), { size: 2, memory });
  }
  for (const memory of ["512", 512, "lots", "0G"]) {
    await assert.rejects(build(noise(), { memory }), /memory must be a size of at least 1M/);
  }
});

Deno.test("progress rises evenly through the strips", async () => {
  const seen = [];
  const onProgress = ({ fraction }) => seen.push(fraction);
  await write(smooth(noise()), { size: 2000, memory: "4M", format: "r16", onProgress });
  assert.ok(Math.abs(seen[seen.length >> 1] - 0.5) < 0.15);
});

Deno.test("a coverage gives each cell once", () => {
  const random = randomFrom(3), below = (limit) => Math.floor(random() * limit);
  const [coverage, asked, given] = [new CellSet(), new Set(), []];
  const cellsOf = ({ x, y, width, height }) =>
    Array.from(
      { length: width * height },
      (_, k) => `${x + k % width},${y + Math.floor(k / width)}`,
    );
  for (let round = 0; round < 60; round++) {
    const region = { x: below(30), y: below(30), width: 1 + below(9), height: 1 + below(9) };
    for (const cell of cellsOf(region)) asked.add(cell);
    given.push(...coverage.add(region).flatMap(cellsOf));
  }
  assert.deepEqual(given.sort(), [...asked].sort());
});
