import assert from "node:assert/strict";
import { apply, inverse } from "../../../lib/core/georeference.ts";
import { build, levels, pad, read, rotate, write } from "../../../mod.ts";
import { scratch } from "../../support/environment.ts";
import { assertClose, assertSameBits, mapOf, placed, roughMap } from "../../support/maps.ts";

Deno.test("rotate turns the ground clockwise, and the place follows", async () => {
  const plane = (x, y) => 0.3 * x + 0.1 * y, transform = [100, 2, 0, 900, 0, -3];
  const map = mapOf(40, 20, (i, j) => plane(2 * i - 39, 3 * j - 28.5), { cell: [2, 3] });
  for (const angle of [30, -100, 0.5, 225]) {
    const out = await build(rotate(placed(map, transform), { angle }));
    const [cos, sin] = [Math.cos(angle * Math.PI / 180), Math.sin(angle * Math.PI / 180)];
    assert.deepEqual(out.cell, [2, 2]);
    assert.equal(out.width, Math.ceil(40 * Math.abs(cos) + 30 * Math.abs(sin)));
    const expected = mapOf(out.width, out.height, (i, j) => {
      const [u, v] = [2 * i + 1 - out.width, 2 * j + 1 - out.height];
      const [x, y] = [u * cos + v * sin, v * cos - u * sin];
      const at = apply(inverse(transform), ...apply(out.geo.transform, i + 0.5, j + 0.5));
      assertClose(at, [x / 2 + 20, y / 3 + 10], 1e-9);
      const height = Math.min(Math.max(plane(x, y), map.range[0]), map.range[1]);
      return Math.abs(x) < 40 && Math.abs(y) < 30 ? height : NaN;
    });
    assertClose(out.data, expected.data, 1e-4, `${angle}°`);
  }
});

Deno.test("a PNG is turned by 45° in a memory that holds no strip's part of it", async () => {
  using folder = scratch();
  await write(roughMap(800, 800), folder.at("in.png"));
  const terrain = read(folder.at("in.png")).pipe(levels, { to: [0, 9] }).pipe(rotate, {
    angle: 45,
  });
  await write(terrain, folder.at("out.r32"), { memory: "1M" });
  assert.deepEqual(
    Deno.readFileSync(folder.at("out.r32")),
    await write(terrain, { format: "r32" }),
  );
});

Deno.test("pad puts the map where it is told, and fills the rest", async () => {
  const map = placed(mapOf(2, 2, (i, j) => 1 + i + 2 * j), [50, 1, 0, 70, 0, -1]), _ = NaN;
  for (
    const [options, heights, corner] of [
      [{}, [_, 1, 2, _, _, _, 3, 4, _, _, _, _, _, _, _], [49, 70]],
      [{ align: "bottom-right", level: -7 }, [...Array(8).fill(-7), 1, 2, -7, -7, -7, 3, 4], [
        47,
        71,
      ]],
      [{ align: "bottom", fill: "edge" }, [1, 1, 2, 2, 2, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4], [49, 71]],
      [{ align: "top-left", fill: "level" }, [1, 2, 0, 0, 0, 3, 4, ...Array(8).fill(0)], [50, 70]],
    ]
  ) {
    const { data, geo } = await build(pad(map, { size: [5, 3], ...options }));
    assertSameBits(data, Float32Array.from(heights));
    assert.deepEqual(apply(geo.transform, 0, 0), corner);
  }
  await assert.rejects(build(pad(map, { size: [1, 9] })), /cannot hold the map's 2 × 2/);
  assert.throws(() => pad(map, { size: 9, fill: "edge", level: 1 }), /does not go with/);
});
