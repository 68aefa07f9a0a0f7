import assert from "node:assert/strict";
import validator from "npm:gltf-validator@2.0.0-dev.3.10";
import { albedo, build, clip, erode, mesh, noise } from "../../../mod.ts";
import { lacks, ROOT, run, scratch } from "../../support/environment.ts";
import { renderedTip, SPIKE, SPIKE_CAMERA, tipIn, tipSeenBy } from "../../support/spike.ts";
import { assertClose, mapOf, randomFrom } from "../../support/maps.ts";
import { assertSolid, drape, readGlb, readStl } from "./mesh/inspect.ts";
import { pixelsOf } from "./pixels.ts";

const SIZE = { width: 41, height: 33 };
const field = (heightAt, options) => mapOf(SIZE.width, SIZE.height, heightAt, options);

/** Rough ground with a sea at 2 m, a lake, and a shallow river that crosses the slopes. */
function landscape(seed, holes = 0) {
  const random = randomFrom(seed), phase = 6 * random();
  const ground = field((i, j) =>
    random() < holes ? NaN : 0.4 * i + 3 * Math.sin(i / 4 + phase) * Math.cos(j / 5) + random()
  );
  const water = field((i, j) => {
    if (Math.hypot(i - 30, j - 9) < 7) return 13;
    return Math.abs(j - 24 - 3 * Math.sin(i / 5)) < 1 ? ground.data[41 * j + i] + 0.1 : NaN;
  });
  const levels = ground.data.map((height, k) => {
    const level = Math.max(2, water.data[k] || 0);
    return level >= height ? level : NaN;
  });
  return { ground, water, levels };
}

/** The heights of some meshes over each cell. */
function over(meshes) {
  const faces = meshes.flatMap(({ faces, positions }) =>
    faces.map((face) => face.map((k) => positions[k]).map(([x, y, z]) => [x + 20, z + 16, y]))
  );
  return drape(faces, SIZE).heights;
}

async function filesOf(map, options) {
  using folder = scratch();
  await mesh(map, folder.at(options.tileSize ? "{x}_{y}.glb" : "m.glb"), options);
  const files = folder.list().filter((name) => name.endsWith(".glb"))
    .map((name) => Deno.readFileSync(folder.at(name)));
  for (const bytes of files) {
    const { issues } = await validator.validateBytes(bytes);
    assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
  }
  return files;
}

Deno.test("water is over the ground on wet cells and under it on dry ones, in any tiles", async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const { ground, water, levels } = landscape(seed, seed > 6 ? 0.03 : 0);
    const maxError = [0, 0.3, 2][seed % 3], tileSize = seed % 2 ? 17 : undefined;
    const files = await filesOf(ground, { water, seaLevel: 2, maxError, tileSize });
    const lands = files.map((bytes) => readGlb(bytes));
    const sheets = files.filter((_, n) => lands[n].json.meshes[1]).map((one) => readGlb(one, 1));
    const [land, sheet] = [lands, sheets].map(over);
    levels.forEach((level, k) => {
      const label = `seed ${seed}, cell ${k}`;
      assertClose(land[k], land[k].map(() => ground.data[k]), maxError + 1e-5, label);
      if (isNaN(level)) return assert.ok(sheet[k].every((z) => z <= land[k][0] + 1e-5), label);
      if (land[k].length === 0) return;
      assert.ok(sheet[k].length > 0 && sheet[k].every((z) => z > land[k][0]), label);
      assertClose(sheet[k], sheet[k].map(() => level), maxError / 5 + 1e-5, label);
      assertClose(sheet[k], sheet[k].map(() => sheet[k][0]), 1e-5, `a crack at ${label}`);
    });
    if (seed > 6) continue;
    // Away from the sides of a file, the water's rim lies on dry cells, and so under the ground.
    for (const { faces, positions } of sheets) {
      const edges = faces.flatMap(([a, b, c]) => [[a, b], [b, c], [c, a]]);
      const known = new Set(edges.map(String));
      for (const [a] of edges.filter(([a, b]) => !known.has(`${b},${a}`))) {
        const i = positions[a][0] + 20, j = positions[a][2] + 16, step = tileSize ?? 1e9;
        if (i % step && j % step && i < 40 && j < 32) assert.ok(isNaN(levels[41 * j + i]));
      }
    }
  }
});

Deno.test("a sea is two translucent triangles, clear of a bed that is stored at its level", async () => {
  const island = field((i, j) => Math.max(0, 12 - Math.hypot(i - 20, j - 16)));
  const bytes = await mesh(island, { seaLevel: 0 }), sea = readGlb(bytes, 1);
  assert.deepEqual([sea.faces.length, ...sea.positions.map(([, y]) => y)], [2, 0, 0, 0, 0]);
  assert.equal(sea.json.materials[1].alphaMode, "BLEND");
  assert.ok(over([readGlb(bytes)])[0][0] < 0);
  const { at } = pixelsOf(readGlb(await mesh(island, { seaLevel: 6 }), 1).png);
  const [deep, shallow, dry] = [at(0, 16), at(13, 16), at(20, 16)];
  assert.ok(deep[3] > shallow[3] && shallow[3] > 0 && dry[3] === 0 && deep[0] < shallow[0]);
  assert.equal(readGlb(await mesh(island, { seaLevel: -1 })).json.meshes.length, 1);

  const obj = new TextDecoder().decode(await mesh(island, { seaLevel: 6, format: "obj" }));
  const points = obj.match(/^v .*/gm), corners = obj.split("o Water")[1].match(/\d+(?=\/\/)/g);
  assert.deepEqual(corners.map((n) => points[n - 1].split(" ")[2]), Array(6).fill("6"));
  const region = { x: -9, y: 5, width: 9, height: 9 };
  const far = await mesh(noise(), { endless: true, region, lod: 2, seaLevel: 1, height: 50 });
  assert.deepEqual(readGlb(far, 1).positions.map(([, y]) => y), [50, 50, 50, 50]);
});

Deno.test("a print is one solid with its water, whole or in tiles", async () => {
  const { ground, water, levels } = landscape(3), print = { base: 2, maxError: 0 };
  const top = field((i, j) => levels[41 * j + i] || ground.data[41 * j + i]);
  const wet = { ...print, water, seaLevel: 2 }, stl = await mesh(ground, { ...wet, format: "stl" });
  assert.deepEqual(stl, await mesh(top, { ...print, format: "stl" }));
  using folder = scratch();
  await mesh(ground, folder.at("{x}_{y}.stl"), { ...wet, tileSize: 24 });
  const volumes = folder.list().filter((name) => name.endsWith(".stl"))
    .map((name) => assertSolid(readStl(Deno.readFileSync(folder.at(name))), name));
  assertClose([volumes.reduce((a, b) => a + b) / assertSolid(readStl(stl), "whole")], [1], 1e-3);
  const { json, png } = readGlb((await filesOf(ground, { ...wet, albedo: true }))[0]);
  const [red, , blue] = pixelsOf(png).at(30, 9);
  assert.ok(json.meshes.length === 1 && blue > red + 10);
});

Deno.test("a clipped print is a solid whose outline follows the polygon, not the cells", async () => {
  const polygon = Array.from({ length: 90 }, (_, n) => [
    20.5 + 14.3 * Math.cos(n * Math.PI / 45),
    16.5 + 14.3 * Math.sin(n * Math.PI / 45),
  ]);
  const disc = clip(field((i, j) => i + j / 3), { shapes: [{ polygon }] });
  const faces = readStl(await mesh(disc, { format: "stl", base: 2, width: 28.6 }));
  assertSolid(faces, "disc");
  const walls = faces.filter(({ normal }) => normal[2] === 0);
  const radii = walls.map(({ corners: [[x, y]] }) => Math.hypot(x, y));
  // Steps of cells would be a cell deep, and their walls 22° or more off the circle's.
  assert.ok(Math.max(...radii) - Math.min(...radii) < 0.35, `${radii}`);
  for (const { normal: [east, north], corners: [[x, y]] } of walls) {
    assert.ok((east * x + north * y) / Math.hypot(x, y) > Math.cos(15 * Math.PI / 180));
  }
});

Deno.test("each vertex finds its own cell in a texture of any size, tile or scale", async () => {
  // Red grows to the east and green to the south, by a tenth of the way for each 4 m.
  const ramp = (weightAt) => field(weightAt, { range: [0, 1] });
  const layer = [ramp((i) => i / 80), ramp((_, j) => j / 80), ramp((i, j) => 1 - (i + j) / 80)];
  const look = { preset: "none", mode: "share", layer, colours: "#f00,#0f0,#000" };
  const { ground } = landscape(1), region = { x: 5, y: 7, width: 20, height: 9 };
  const cases = [{}, { texture: 123 }, { texture: 20 }, { tileSize: 24 }, {
    tileSize: 24,
    texture: 50,
  }];
  for (const options of [...cases, { region }, { base: 1, width: 80 }]) {
    for (const bytes of await filesOf(ground, { albedo: look, maxError: 1, ...options })) {
      const { json, positions, uvs, colours, png } = readGlb(bytes),
        { width, height, at } = pixelsOf(png);
      const [left, , top] = json.nodes[0].translation ?? [0, 0, 0], unit = options.base ? 500 : 1;
      assert.equal(colours, undefined);
      assert.equal(json.materials[0].pbrMetallicRoughness.metallicFactor, 0);
      if (!options.tileSize && !options.region) assert.equal(width, options.texture ?? 41);
      positions.forEach(([x, , z], n) => {
        const found = at(Math.floor(uvs[n][0] * width), Math.floor(uvs[n][1] * height)).slice(0, 2);
        const cell = [unit * x + left + 20, unit * z + top + 16];
        const slack = options.texture ? 0.4 + 30 / options.texture : 0.2;
        assertClose(found.map((byte) => byte * 80 / 255), cell, slack, JSON.stringify(options));
      });
    }
  }
  const { png } = readGlb(await mesh(ground, { albedo: true }));
  assert.deepEqual(pixelsOf(png).data, pixelsOf(await albedo(ground)).data);
});

Deno.test("a texture of another size shows the valleys that the mesh has", async () => {
  const world = { size: 48, cell: 10, height: 150 }, eroded = erode(noise());
  const heights = await build(eroded, world);
  const look = { albedo: { snowLine: 1e4 }, seaLevel: 0.2, texture: 96 };
  const [own, built] = [
    await mesh(eroded, { ...look, ...world }),
    await mesh(heights, { ...look, height: 150 }),
  ]
    .map((bytes) => pixelsOf(readGlb(bytes).png).data);
  assertClose(own, built, 1);
});

Deno.test("mesh refuses an albedo or water that it could not show", async () => {
  const region = { x: 0, y: 0, width: 4, height: 4 };
  for (
    const [options, message] of [
      [{ albedo: true, format: "stl" }, /only a GLB/],
      [{ albedo: true, format: "obj" }, /only a GLB/],
      [{ albedo: true, palette: "dusk" }, /only one of them/],
      [{ albedo: true, style: "bars" }, /surface takes an albedo/],
      [{ albedo: true, endless: true, region }, /endless.*build a region/],
      [{ seaLevel: 0, style: "slabs" }, /surface takes water/],
      [{ texture: 64 }, /needs albedo/],
    ]
  ) await assert.rejects(mesh(noise(), { size: 8, ...options }), message);
});

Deno.test(
  "Blender shows a GLB's colours in their places, and through its camera a point where render does",
  { ignore: lacks("blender") },
  async () => {
    using folder = scratch();
    const corner = (east, south) => field((i, j) => +(i > 20 === east && j > 16 === south));
    const layer = [corner(false, false), corner(true, false), corner(false, true)];
    const look = { preset: "none", layer, colours: "#c86432,#3278c8,#50a03c" };
    await mesh(landscape(1).ground, folder.at("m.glb"), { albedo: look, seaLevel: 2 });
    await mesh(SPIKE, folder.at("spike.glb"), SPIKE_CAMERA);
    const { stdout, stderr } = await run("blender", [
      ...[
        "-b",
        "--factory-startup",
        "-t",
        "1",
        "-P",
        `${ROOT}tests/nodes/draw/mesh/open_in_blender.py`,
      ],
      ...["--", folder.at("m.glb"), folder.at("r.png"), "32", "[[-9, 9], [9, 9], [-9, -9]]"],
      ...[folder.at("spike.glb"), folder.at("spike.png")],
    ]);
    const found = /^FOUND (.*)/m.exec(stdout);
    assert.ok(found, stdout + stderr);
    const { colours, blend } = JSON.parse(found[1]);
    assertClose(colours.flat(), [200, 100, 50, 50, 120, 200, 80, 160, 60], 1.5);
    assert.deepEqual(blend, { Terrain: "OPAQUE", Water: "BLEND" });
    const tip = tipIn(Deno.readFileSync(folder.at("spike.png")));
    assertClose(tip, await renderedTip(SPIKE_CAMERA, [320, 180]), 1);
    assertClose(tip, tipSeenBy(SPIKE_CAMERA, [320, 180]), 1.5);
  },
);
