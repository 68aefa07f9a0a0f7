import assert from "node:assert/strict";
import { noise, write } from "../../../../mod.ts";
import { fittedGrid } from "../../../../lib/io/targets/fit.ts";
import { sideFor, SIZES, TARGETS } from "../../../../lib/io/targets/targets.ts";
import { tilesOf } from "../../../../lib/io/tiles/layout.ts";
import { scratch } from "../../../support/environment.ts";
import { mapOf, randomFrom } from "../../../support/maps.ts";
import { assertLandscape, assertRegions, filesFor, IMPORTERS } from "./importers.ts";

/** A number whose logarithm is evenly spread. */
const between = (random, low, high) => low * (high / low) ** random();

/** A tilted plane, with cells and heights of any usual magnitude. One in six is level. */
function randomGround(random) {
  const [width, height] = [0, 1].map(() => Math.round(between(random, 12, 200)));
  const size = between(random, 0.05, 300);
  const cell = [size, random() < 0.5 ? size : size * between(random, 0.5, 2)];
  const relief = random() < 1 / 6 ? 0 : between(random, 0.05, 9000);
  const base = (random() < 0.5 ? -1 : 1) * between(random, 0.01, 11000);
  // By cells from the centre. Past the outermost cells' centres, the height is held.
  const share = (cells, all) => Math.max(-0.5, Math.min(0.5, cells / (all - 1)));
  const heightAt = (i, j) => base + relief * (0.3 * share(i, width) - 0.7 * share(j, height));
  const map = mapOf(width, height, (i, j) => heightAt(i - (width - 1) / 2, j - (height - 1) / 2), {
    cell,
  });
  return { map, width, height, cell, relief, base, heightAt };
}

function assertGround(terrain, { width, height, cell, relief, base, heightAt }, engine) {
  const { spacing } = terrain, counts = [terrain.width, terrain.height];
  const extents = [width * cell[0], height * cell[1]];
  for (const [axis, extent] of extents.entries()) {
    const span = (counts[axis] - 1) * spacing[axis];
    assert.ok(span > extent - 1.51 * Math.max(spacing[axis], cell[axis]), "ground is lost");
    if (engine !== "unreal") assert.ok(span < extent + spacing[axis], "ground is added");
  }
  // Within a few samples of the edge, resampling rounds off the bend where the height is held.
  const [marginX, marginY] = [0, 1].map((axis) => 2 * Math.max(1, spacing[axis] / cell[axis]));
  const exact = relief / 3e4 + Math.abs(base) * 3e-6 + 0.001 + (engine === "hterrain" ? 0.04 : 0);
  const aliasing = relief * Math.max(marginX / width, marginY / height);
  const shrunk = spacing[0] > cell[0] || spacing[1] > cell[1];
  for (let j = 0; j < counts[1]; j++) {
    for (let i = 0; i < counts[0]; i++) {
      const x = (i - (counts[0] - 1) / 2) * spacing[0] / cell[0];
      const y = (j - (counts[1] - 1) / 2) * spacing[1] / cell[1];
      const inside = Math.abs(x) < width / 2 - marginX && Math.abs(y) < height / 2 - marginY;
      const error = Math.abs(terrain.at(i, j) - heightAt(x, y));
      const allowed = exact + aliasing * (!inside ? 0.5 : shrunk ? 0.05 : 0);
      if (!(error <= allowed)) assert.fail(`${error} m off at ${i}, ${j}, with ${allowed} allowed`);
    }
  }
}

for (const tiled of [false, true]) {
  Deno.test(`each importer rebuilds random ground from ${tiled ? "tiles" : "a file"}`, async () => {
    for (const [seed, [engine, load]] of Object.entries(IMPORTERS).entries()) {
      const random = randomFrom(seed + 10 * tiled + 1);
      for (let round = 0; round < (tiled ? 12 : 25); round++) {
        const ground = randomGround(random);
        const tileSize = tiled ? sideFor(SIZES[engine], 64) : undefined;
        const world = { for: engine, tileSize, overlap: tileSize && SIZES[engine].tiles.overlap };
        try {
          assertGround(load(await filesFor(ground.map, world)), ground, engine);
        } catch (error) {
          // Ground of a few metres may be too small for Godot's plugins.
          const small = Math.min(ground.width * ground.cell[0], ground.height * ground.cell[1]) < 3;
          if (small && /vertices are .* m apart/.test(error.message)) continue;
          const { width, height, cell, relief, base } = ground;
          throw new Error(`${engine}: ${[width, height, cell, relief, base]}`, { cause: error });
        }
      }
    }
  });
}

Deno.test("Unreal gets square cells, equal tiles and a size that it takes, for any map", () => {
  const random = randomFrom(5);
  for (let round = 0; round < 200; round++) {
    const tileSize = round % 2 ? SIZES.unreal.sides[Math.floor(random() * 7)] : undefined;
    const width = Math.round(between(random, 1, tileSize ? 40 * tileSize : 30000) % 130000) || 1;
    const height = random() < 0.3 ? width : Math.ceil(width * between(random, 0.1, 1));
    const cell = [30, random() < 0.7 ? 30 : between(random, 15, 60)];
    const grid = fittedGrid({ width, height, cell }, { engine: "unreal", tileSize });
    const label = `${[width, height, cell, tileSize]}`;
    assertLandscape(grid.width, grid.height, tileSize);
    assert.equal(grid.cell[0], grid.cell[1]);
    assert.ok(grid.width * grid.cell[0] >= width * cell[0], label);
    assert.ok(grid.height * grid.cell[1] >= height * cell[1], label);
    const samples = Math.max(width * cell[0], height * cell[1]) / Math.min(...cell);
    if (samples < 7000) assert.ok(Math.max(grid.width, grid.height) >= Math.floor(samples), label);
    if (!tileSize) continue;
    const areas = tilesOf(grid, { for: "unreal", tileSize }).map(({ area }) => area);
    assert.equal(new Set(areas.map(({ width, height }) => `${width} ${height}`)).size, 1, label);
    assert.ok(Math.max(areas[0].width, areas[0].height) <= tileSize * 9 / 8, label);
  }
});

Deno.test("two tiles along a side add up to a size that Unreal takes", () => {
  const world = { for: "unreal", tileSize: 1009 };
  const grid = fittedGrid({ width: 2018, height: 2018, cell: [1, 1] }, {
    ...world,
    engine: "unreal",
  });
  assert.deepEqual([grid.width, grid.height], [2160, 2160]);
  assert.deepEqual(tilesOf(grid, world).map(({ area }) => area.width), [1080, 1080, 1080, 1080]);
});

Deno.test("every file of any map lies within Terrain3D's regions", () => {
  const random = randomFrom(6), { settings } = TARGETS.terrain3d, { sides } = SIZES.terrain3d;
  for (let round = 0; round < 300; round++) {
    const [width, height] = [0, 1].map(() => Math.round(between(random, 500, 40000)));
    const tileSize = round % 3 ? sides[Math.floor(random() * 6)] : undefined;
    const fitted = (tileSize) =>
      fittedGrid({ width, height, cell: [1, 1] }, { engine: "terrain3d", tileSize });
    const whole = fitted();
    if (Math.max(whole.width, whole.height) > 32 * tileSize) {
      assert.throws(() => fitted(tileSize), /need a --tile-size of at least/);
      continue;
    }
    const tiles = tileSize ? tilesOf(fitted(tileSize), { tileSize }) : [];
    for (const { area } of tileSize ? tiles : [{ area: { ...whole, x: 0, y: 0 } }]) {
      assertRegions(settings({ format: "r16", whole, area, tileSize, range: [0, 1] }));
    }
  }
});

Deno.test("the report says how Terrain3D's tiles differ, in vertices", async () => {
  using folder = scratch();
  const world = { for: "terrain3d", size: [150, 128], cell: 30, tileSize: 64 };
  const report = (await write(noise(), folder.at("a.r16"), world)).steps.at(-1).notes.join("; ");
  assert.match(report, /import position grows by 64 vertices/);
  assert.match(
    report,
    /for tile 0,0: vertex spacing = 30, region size = 64, import position = 0 0/,
  );
  assert.match(report, /r16 size is 22 wide in the last column(;|$)/);
  assert.doesNotMatch(report, /m apart/);
});

Deno.test("what an engine cannot hold is refused, with what to do", async () => {
  using folder = scratch();
  for (
    const [name, world, message] of [
      ["a.exr", { for: "terrain3d", size: 100, cell: 0.001 }, /2 to 1638400 m.*scale --extent/],
      ["a.exr", { for: "terrain3d", size: 2000, cell: 1000 }, /got 2000000 m.*scale --extent/],
      ["a.exr", { for: "terrain3d", size: 4000, tileSize: 64 }, /tile-size of at least 128/],
      ["a.bin", { for: "terrain3d", format: "r16" }, /must end in .r16 or .raw/],
      ["a.raw", { for: "hterrain", size: 65, cell: 0.005 }, /at least 0.01 m apart/],
      ["a.exr", { for: "hterrain", size: 65, height: 0.001 }, /larger --height/],
      ["a.raw", { for: "unity", size: 1201, cell: 90 }, /100000 m wide.*give --tile-size/],
      ["a.raw", { for: "unity", size: 33, height: 20000 }, /10000 m tall.*scale --extent/],
      ["a.png", { for: "unreal", size: 140000, tileSize: 1009 }, /at most 130560 cells/],
      ["a_{x}_{y}.png", { for: "unreal" }, /names that end in _x\{x\}_y\{y\}/],
      ["a_x{x}_y{-y}.png", { for: "unreal" }, /names that end in/],
      ["v2_x{x}_y{y}.png", { for: "unreal" }, /take "v2" in .* for a tile's number/],
    ]
  ) {
    await assert.rejects(write(noise(), folder.at(name), world), message);
  }
  assert.deepEqual(folder.list(), []);
});
