import assert from "node:assert/strict";
import {
  blend,
  build,
  constant,
  erode,
  levels,
  noise,
  radial,
  selectErosion,
} from "../../../mod.ts";
import { downhill, drainedShare } from "../../support/drainage.ts";
import { assertSameBits } from "../../support/maps.ts";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

Deno.test("a tile of a large world drains, and matches its neighbour", async () => {
  // Just so large that its two finest levels are eroded in blocks, under coarser ones that are whole.
  const land = erode(noise({ wavelength: 3000 })), size = [9000, 500];
  const [tile, wider] = await Promise.all([
    build(land, { size, region: { x: 4200, y: 100, width: 300, height: 300 } }),
    build(land, { size, region: { x: 4100, y: 200, width: 400, height: 1 } }),
  ]);
  assert.ok(drainedShare(tile) >= 0.99);
  assertSameBits(wider.data.subarray(100), tile.data.subarray(100 * 300, 101 * 300));
});

Deno.test("a world of 2²⁴ cells, or an endless one, keeps its hills and has no seam", async () => {
  const region = { x: 8_000_000 - 60, y: 512 * 9000 - 60, width: 120, height: 120 };
  // Wider hills take more levels, which cost less in an endless world's small blocks.
  for (const [extent, wavelength] of [[{ size: 2 ** 24 }, 80], [{ endless: true }, 200]]) {
    const land = noise({ wavelength }).pipe(levels, { to: [0, 0.175 * wavelength] });
    const world = { ...extent, cell: 4 }, eroded = erode(land);
    const [before, tile] = [
      await build(land, { ...world, region }),
      await build(eroded, { ...world, region }),
    ];
    const spread = ({ data }) => Math.sqrt(mean(data.map((h) => h * h)) - mean(data) ** 2);
    assert.ok(Math.abs(spread(tile) / spread(before) - 1) < 0.3);
    assert.ok(mean(tile.data.map((h, k) => Math.abs(h - before.data[k]))) > 0.1 * spread(before));
    // Blocks meet between rows 59 and 60.
    const kink = (j) =>
      mean(
        tile.data.subarray(120 * j, 120 * (j + 1)).map((h, i) =>
          Math.abs(tile.data[120 * (j - 1) + i] + tile.data[120 * (j + 1) + i] - 2 * h)
        ),
      );
    assert.ok(kink(59) + kink(60) < 0.75 * [56, 57, 62, 63].reduce((sum, j) => sum + kink(j), 0));
    // A new terrain shares no blocks with the first.
    const part = await build(erode(land), {
      ...world,
      region: { ...region, y: region.y + 70, height: 9 },
    });
    assertSameBits(part.data, tile.data.subarray(120 * 70, 120 * 79));
  }
});

Deno.test("a small island in a vast sea is eroded, and one that is not found is refused", async () => {
  const cone = radial({ shape: "cone", radius: 2000 });
  const island = blend(noise({ wavelength: 300 }), { with: cone, mode: "multiply" })
    .pipe(levels, { to: [0, 300] });
  const around = (at) => ({ x: at, y: at, width: 64, height: 64 });
  for (const size of [2200, 2 ** 24]) {
    const world = { size, cell: 10, region: around(size / 2) };
    const [before, after] = [await build(island, world), await build(erode(island), world)];
    const moved = mean(after.data.map((h, k) => Math.abs(h - before.data[k])));
    assert.ok(moved > 2 && moved < 0.5 * mean(before.data), `${size}: ${moved}`);
  }
  const speck = radial({ shape: "cone", radius: 20, center: [1e6 + 30, 1e6 + 30] });
  await assert.rejects(build(erode(speck), { size: 2 ** 24, region: around(1e6) }), /Crop/);
});

Deno.test("gentle ground drains and has no seam, with two levels in blocks and narrow margins", async () => {
  const land = noise({ wavelength: 3000 }).pipe(levels, { to: [0, 100] }), size = 1300;
  const map = await build(erode(land), { size, cell: 5 }), { data } = map;
  assert.ok(drainedShare(map) >= 0.998);
  // Each block drains by itself, so pits can lie only beside the 13,000 cells of lines between them.
  const isInner = (k) => k > size && k < size * (size - 1) && (k + 1) % size > 1;
  const { length: pits } = data.filter((_, k) => isInner(k) && downhill(map, k) < 0);
  assert.ok(pits <= 10, `${pits} pits`);
  // Blocks of both levels meet between rows 511 and 512.
  const bend = (k) => Math.abs(data[k - size] + data[k + size] - 2 * data[k]);
  const kink = (j) => mean(Array.from({ length: size }, (_, i) => bend(j * size + i)));
  assert.ok(mean([511, 512].map(kink)) < 1.2 * mean([508, 509, 514, 515].map(kink)));
});

Deno.test("an endless chunk leaves out nothing that select-erosion or a mask needs", async () => {
  const land = noise({ wavelength: 40 }), eroded = erode(land);
  const world = { endless: true, cell: 4, region: { x: 8, y: 8, width: 32, height: 32 } };
  const { data: heights } = await build(eroded, world);
  const fresh = erode(land);
  for (const kind of ["wear", "deposit"]) {
    const { data } = await build(selectErosion(eroded, { kind }), world);
    assert.ok(mean(data) > 0.01);
    assertSameBits(data, (await build(selectErosion(fresh, { kind }), world)).data);
  }
  assertSameBits((await build(eroded, world)).data, heights);
  const spared = erode(land, { mask: constant({ value: 0 }) });
  assertSameBits((await build(spared, world)).data, (await build(land, world)).data);
});

Deno.test("steep ground is not much rougher across the edges of blocks than within them", async () => {
  const side = 384, region = { x: 0, y: 0, width: side, height: side };
  const land = noise({ kind: "ridged", wavelength: 1500 }).pipe(levels, { to: [0, 700] });
  const { data } = await build(erode(land, { style: "glacial" }), {
    endless: true,
    cell: 4,
    region,
  });
  /** The RMS of the steps that the slopes beside them do not explain, on some lines of both axes. */
  const stepsOn = (lines) => {
    const steps = lines.flatMap((at) =>
      [[1, side], [side, 1]].flatMap(([across, along]) =>
        Array.from({ length: side }, (_, n) => {
          const [a, b, c, d] = [-2, -1, 0, 1].map((k) => data[(at + k) * across + n * along]);
          return c - b - (d - c + b - a) / 2;
        })
      )
    );
    return Math.hypot(...steps) / Math.sqrt(steps.length);
  };
  const [edges, within] = [[128, 256], [90, 110, 150, 170, 218, 238, 278, 298]].map(stepsOn);
  // The ratio is 1.2 as measured, and 1.7 with a margin that is a sixth narrower.
  assert.ok(edges < 1.35 * within, `${edges} on the edges, and ${within} within`);
});
