import assert from "node:assert/strict";
import validator from "npm:gltf-validator@2.0.0-dev.3.10";
import { build, mesh, noise, normals, read, runGraph, UsageError, warp } from "../../../mod.ts";
import { cli, scratch } from "../../support/environment.ts";
import { assertClose, assertSameBits, cut, roughMap } from "../../support/maps.ts";
import { assertSolid, readGlb, readStl } from "./mesh/inspect.ts";

const LAND = noise({ wavelength: 120 }).pipe(warp, { amount: 8 });
const ENDLESS = { endless: true, cell: [2, 3], height: 60 };
const regionAt = (x, y, width, height = width) => ({ x, y, width, height });

async function channelsOf(png) {
  using folder = scratch();
  Deno.writeFileSync(folder.at("a.png"), await png);
  const of = (channel) => build(read(folder.at("a.png"), { channel }));
  return await Promise.all(["red", "green", "blue"].map(of));
}

/** A GLB's vertices where its node puts them. */
function placed(bytes) {
  const glb = readGlb(bytes), { translation = [0, 0, 0] } = glb.json.nodes[0];
  return { ...glb, positions: glb.positions.map((at) => at.map((v, k) => v + translation[k])) };
}

Deno.test("a region's normal map is that part of the whole one", async () => {
  const holed = roughMap(40, 31, { holes: 0.1 });
  for (const [terrain, world] of [[holed, {}], [LAND, { size: [40, 31] }]]) {
    const whole = await channelsOf(normals(terrain, world));
    for (const region of [regionAt(0, 0, 9), regionAt(13, 7, 1, 20), regionAt(30, 21, 10)]) {
      const part = await channelsOf(normals(terrain, { ...world, region }));
      part.forEach(({ data }, k) => assertSameBits(data, cut(whole[k], region)));
    }
  }
});

Deno.test("an endless world's normal map has no rim, at any level", async () => {
  for (const lod of [0, 3]) {
    const around = await build(LAND, { ...ENDLESS, lod, region: regionAt(-21, -6, 22) });
    const whole = await channelsOf(normals(around, { height: ENDLESS.height }));
    const part = await channelsOf(
      normals(LAND, { ...ENDLESS, lod, region: regionAt(-20, -5, 20) }),
    );
    part.forEach(({ data }, k) => assertSameBits(data, cut(whole[k], regionAt(1, 1, 20))));
  }
});

Deno.test("meshes of neighbouring regions share every vertex of their border", async () => {
  const cases = [
    [{ size: 64 }, 7, 9],
    [ENDLESS, -16, -5],
    [{ ...ENDLESS, lod: 2 }, -16, -5],
    [{ ...ENDLESS, lod: 11 }, -16, -5],
    [ENDLESS, -1e9, 1e9],
  ];
  for (const [world, x, y] of cases) {
    const borders = [];
    for (const left of [x, x + 16]) {
      const bytes = await mesh(LAND, { ...world, region: regionAt(left, y, 17) });
      const { issues } = await validator.validateBytes(bytes);
      assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
      const { positions, normals, colours } = placed(bytes);
      const edge = Math[left === x ? "max" : "min"](...positions.map(([east]) => east));
      borders.push(
        positions.flatMap((at, k) => at[0] === edge ? `${at} ${normals[k]} ${colours[k]}` : []),
      );
    }
    assert.equal(borders[0].length, 17);
    assert.deepEqual(borders[0].sort(), borders[1].sort());
  }
});

Deno.test("a region's mesh lies where heightAt finds the ground of an endless world", async () => {
  for (const [x, lod] of [[-30, 0], [-30, 3], [1e9, 0]]) {
    const options = { ...ENDLESS, lod, region: regionAt(x, -4, 12, 9) };
    const map = await build(LAND, options);
    const { positions } = placed(await mesh(LAND, { ...options, maxError: 0 }));
    assert.equal(positions.length, 12 * 9);
    assert.equal(Math.min(...positions.map(([east]) => east)), (x * 2 ** lod + 0.5) * 2);
    assertClose(positions.map(([x, , z]) => map.heightAt(x, z)), positions.map(([, y]) => y), 1e-4);
  }
});

Deno.test("a region's mesh lies on that of the whole map, in each format", async () => {
  const map = roughMap(20, 15, { cell: 2 }), options = { maxError: 0, region: regionAt(11, 2, 6) };
  const whole = new Set(placed(await mesh(map, { maxError: 0 })).positions.map(String));
  const obj = new TextDecoder().decode(await mesh(map, { ...options, format: "obj" }));
  const formats = [
    placed(await mesh(map, options)).positions,
    readStl(await mesh(map, { ...options, format: "stl" })).flatMap(({ corners }) => corners).map((
      [x, y, z],
    ) => [x, z, -y]),
    obj.match(/^v .*/gm).map((line) => line.split(" ").slice(1, 4).map(Math.fround)),
  ];
  for (const positions of formats) {
    assert.equal(new Set(positions.map(String).filter((at) => whole.has(at))).size, 36);
  }
  assertSolid(readStl(await mesh(map, { ...options, format: "stl", base: 2 })));
});

Deno.test("a region can be cut from a map that is too large for one file", async () => {
  const options = { size: 2 ** 24, region: regionAt(9e6, 70, 9) };
  assert.equal((await channelsOf(normals(noise(), options)))[0].width, 9);
  const { positions } = placed(await mesh(noise(), options));
  assert.equal(Math.min(...positions.map(([east]) => east)), 9e6 - (2 ** 24 - 1) / 2);
});

Deno.test("flags and graph files make the same regions as the library", async () => {
  using folder = scratch();
  const flags = "--region -8,-3,9,7 --lod 1";
  const words = `--endless --save graph.json noise normals a.png ${flags} mesh a.glb ${flags}`;
  const { code, stderr } = await cli(words, { cwd: folder.path });
  assert.equal(code, 0, stderr);
  const options = { endless: true, lod: 1, region: regionAt(-8, -3, 9, 7) };
  const check = async () => {
    for (const [name, output] of [["a.png", normals], ["a.glb", mesh]]) {
      assert.deepEqual(Deno.readFileSync(folder.at(name)), await output(noise(), options));
      Deno.removeSync(folder.at(name));
    }
  };
  await check();
  await runGraph(folder.at("graph.json"));
  await check();
});

Deno.test("regions that cannot be made are refused, and leave no file", async () => {
  using folder = scratch();
  const region = regionAt(0, 0, 8), far = regionAt(6e5, 0, 8);
  const both = [
    ["a", { endless: true }, /give it a region/],
    ["a", { size: 7, region }, /within the map's 7 × 7 cells/],
    ["a", { region: "1,2,3" }, /four numbers such as/],
    ["a", { lod: 1 }, /lod needs an endless world/],
    ["a", { endless: true, region: regionAt(2 ** 30, 0, 8) }, /region must lie from/],
    ["{x}_{y}", { size: 16, tileSize: 8, region }, /cannot be cut into tiles/],
  ];
  const cases = [
    ...both.map(([name, ...rest]) => [normals, `${name}.png`, ...rest]),
    ...both.map(([name, ...rest]) => [mesh, `${name}.glb`, ...rest]),
    [mesh, "a.glb", { region, style: "bars" }, /only the style surface takes a region/],
    [mesh, "a.glb", { region: regionAt(0, 0, 1, 5) }, /at least 2 × 2 cells, got 1 × 5/],
    [mesh, "a.glb", { endless: true, region, base: 2 }, /with a base, build a region/],
    [mesh, "a.glb", { endless: true, region: regionAt(0, 0, 9000) }, /give a smaller region/],
    [mesh, "a.stl", { endless: true, region: far }, /too coarse .* use GLB/],
    [mesh, "a.obj", { endless: true, region: far }, /too coarse .* use GLB/],
  ];
  for (const [output, name, options, message] of cases) {
    await assert.rejects(output(LAND, folder.at(name), options), (error) => {
      assert.match(error.message, message);
      return error instanceof UsageError;
    });
    assert.deepEqual(folder.list(), []);
  }
});
