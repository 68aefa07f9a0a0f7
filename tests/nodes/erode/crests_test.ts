import assert from "node:assert/strict";
import { build, erode, levels, noise, raise } from "../../../mod.ts";
import { drainedShare } from "../../support/drainage.ts";
import { assertSameBits } from "../../support/maps.ts";

const highest = ({ data }) => data.reduce((a, b) => Math.max(a, b));
const ridge = (line) =>
  noise({ wavelength: 1500 }).pipe(levels, { to: [0, 30] })
    .pipe(raise, { shapes: [{ line }], height: 400 });

Deno.test("a raised ridge keeps its height while its flanks erode, and drains", async () => {
  const land = ridge([[800, 2200], [2000, 1800], [3300, 2200]]);
  for (const seed of [1, 2]) {
    const world = { size: 128, cell: 32, seed, threads: 1 };
    const before = await build(land, world), after = await build(erode(land), world);
    // A heightmap no longer says where its crests are.
    const plain = await build(erode(before), { seed, threads: 1 });
    assert.ok(highest(after) > 0.8 * highest(before), `${highest(after)}`);
    assert.ok(highest(plain) < 0.7 * highest(before), `${highest(plain)}`);
    assert.ok(after.data.some((height, k) => height < before.data[k] - 60));
    assert.ok(drainedShare(after) >= 0.99);
  }
});

Deno.test("a ridge that is eroded in blocks is the same in any region", async () => {
  const land = ridge([[3000, 3800], [5200, 4300]]), world = { endless: true, cell: 32, threads: 1 };
  const region = { x: 100, y: 112, width: 24, height: 24 }, options = { spacing: 500 };
  const tile = await build(erode(land, options), { ...world, region });
  const rows = { ...region, y: 128, height: 4 };
  const part = await build(erode(land, options), { ...world, region: rows });
  assertSameBits(part.data, tile.data.subarray(24 * 16, 24 * 20));
  assert.ok(highest(tile) > 300, `${highest(tile)}`);
});
