import assert from "node:assert/strict";
import { terrainOf } from "../../../../lib/engine/node.ts";
import { sideFor, SIZES } from "../../../../lib/io/targets/targets.ts";
import { runOutputs } from "../../../../lib/jobs/outputs.ts";
import { constant, lines, scatter, write } from "../../../../mod.ts";
import { scratch } from "../../../support/environment.ts";
import { withLines } from "../../../support/made_lines.ts";
import { mapOf, roughMap } from "../../../support/maps.ts";
import { nearestPair, rowsOf } from "../../../support/points.ts";
import { filesFor, IMPORTERS } from "./importers.ts";

const cos = (degrees) => Math.cos(degrees * Math.PI / 180);
const sin = (degrees) => Math.sin(degrees * Math.PI / 180);

/** A square's height between its corners, which are numbered as in the engines: 10 is along x. */
const split = (h00, h10, h01, h11, s, t) =>
  s > t ? h00 + s * (h10 - h00) + t * (h11 - h10) : h00 + t * (h01 - h00) + s * (h11 - h01);
const fromNorthEast = (nw, ne, sw, se, s, t) => split(sw, se, nw, ne, s, 1 - t);
const GODOT = {
  place: ({ x, y, z }) => [x, z, y],
  front: (yaw) => [-sin(yaw), -cos(yaw)],
};

/** For each engine: a row's metres east, south and up, the way a model faces, and its squares. */
const ENGINES = {
  unreal: {
    place: ({ x, y, z }) => [x / 100, y / 100, z / 100],
    front: (yaw) => [cos(yaw), sin(yaw)],
    square: () => split,
  },
  unity: {
    place: ({ x, y, z }) => [x, -z, y],
    front: (yaw) => [sin(yaw), -cos(yaw)],
    square: () => fromNorthEast,
  },
  terrain3d: {
    ...GODOT,
    square: () => (nw, ne, sw, se, s, t) =>
      (nw * (1 - s) + ne * s) * (1 - t) + (sw * (1 - s) + se * s) * t,
  },
  hterrain: { ...GODOT, square: (i, j) => (i + j) % 2 ? fromNorthEast : split },
};

function assertOnTerrain(row, terrain, engine, tolerance) {
  const { width, height, spacing, corner, at } = terrain, place = ENGINES[engine].place(row);
  const [u, v] = spacing.map((metres, axis) => place[axis] / metres - corner[axis]);
  assert.ok(Math.min(u, v, width - 1 - u, height - 1 - v) > -0.01, `${engine}: off the terrain`);
  const i = Math.max(0, Math.min(width - 2, Math.floor(u)));
  const j = Math.max(0, Math.min(height - 2, Math.floor(v)));
  const corners = [at(i, j), at(i + 1, j), at(i, j + 1), at(i + 1, j + 1)];
  const ground = ENGINES[engine].square(i, j)(...corners, u - i, v - j);
  assert.ok(Math.abs(ground - place[2]) < tolerance, `${engine}: ${place} is not at ${ground}`);
}

const tilesFor = (engine) => ({
  tileSize: sideFor(SIZES[engine], 64),
  overlap: SIZES[engine].tiles.overlap,
});

for (const [engine, { place, front }] of Object.entries(ENGINES)) {
  Deno.test(`points and lines lie on the terrain that ${engine} imports`, async () => {
    for (const [width, height, cell] of [[190, 50, [1.5, 2]], [64, 64, [3, 3]]]) {
      const map = roughMap(width, height, { cell });
      const plain = await scatter(map, { spacing: 7 });
      const turns = new Map(rowsOf(plain).map((one) => [`${one.size}`, []]));
      for (const one of rowsOf(plain)) turns.get(`${one.size}`).push(one.turn);
      for (
        const world of [
          { for: engine },
          ...width > height ? [{ for: engine, ...tilesFor(engine) }] : [],
        ]
      ) {
        using folder = scratch();
        const terrain = IMPORTERS[engine](await filesFor(map, world));
        await scatter(map, folder.at("a.csv"), { ...world, spacing: 7 });
        const rows = folder.list().filter((name) => name.endsWith(".csv"))
          .flatMap((name) => rowsOf(Deno.readFileSync(folder.at(name))));
        const lost = rowsOf(plain).length - rows.length;
        assert.ok(lost >= 0 && lost < 0.04 * rows.length, `${lost} points are lost`);
        assert.ok(nearestPair(rows.map((row) => place(row).slice(0, 2))) >= 7);
        if (engine === "unreal") assert.equal(new Set(rows.map(({ id }) => id)).size, rows.length);
        for (const row of rows) {
          assertOnTerrain(row, terrain, engine, 0.01);
          const [east, south] = front(row.yaw);
          const faces = (turn) => Math.hypot(east - sin(turn), south + cos(turn)) < 1e-6;
          assert.ok(turns.get(`${row.scale}`).some(faces));
        }
      }

      const heightAt = (x, y) => x / 2 - y / 3, world = { for: engine };
      const plane = mapOf(
        width,
        height,
        (i, j) => heightAt((i + 0.5) * cell[0], (j + 0.5) * cell[1]),
        { cell },
      );
      const points = [[20, 30], [150, 40], [60, 90]].map(([x, y]) => [x, y, 4, heightAt(x, y)]);
      const terrain = IMPORTERS[engine](await filesFor(plane, world));
      const rows = rowsOf(await lines(withLines(plane, [{ points }]), world));
      assert.deepEqual(rows.map((row) => row.width), Array(3).fill(engine === "unreal" ? 400 : 4));
      for (const row of rows) assertOnTerrain(row, terrain, engine, 0.02);
    }
  });
}

Deno.test("points and lines move with tiles that Terrain3D lays around its origin", async () => {
  using folder = scratch();
  const world = { for: "terrain3d", size: [1280, 64], tileSize: 64, tile: [0, 0] };
  const { steps } = await write(constant(), folder.at("a.exr"), world);
  assert.deepEqual(steps.at(-1).import.importPosition, [-640, 0]);
  await scatter(constant(), folder.at("a.csv"), { ...world, spacing: 5 });
  const rows = rowsOf(Deno.readFileSync(folder.at("a_0_0.csv")));
  assert.ok(rows.length > 50 && rows.every(({ x }) => x >= -640 && x <= -576));

  const points = [[0.5, 0.5, 4, 0], [100.5, 9.5, 4, 0]];
  const nodes = [
    terrainOf(write.definition, { file: folder.at("b.exr") }, constant()),
    terrainOf(lines.definition, { file: folder.at("b.csv") }, withLines(constant(), [{ points }])),
  ];
  await runOutputs(nodes, { ...world, tile: undefined });
  const line = rowsOf(Deno.readFileSync(folder.at("b.csv")));
  assert.deepEqual(line.map(({ x, z }) => [x, z]), [[-640, 0], [-540, 9]]);
});
