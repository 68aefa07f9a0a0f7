import assert from "node:assert/strict";
import { Mesh, PlaneGeometry, Raycaster, Vector3 } from "npm:three@0.188.0";
import { build, heightmap, levels, mesh, noise } from "../../../mod.ts";
import { readGlb } from "../../nodes/draw/mesh/inspect.ts";
import { assertClose, mapOf, randomFrom, roughMap } from "../../support/maps.ts";

Deno.test("heightAt and normalAt give a plane exactly, out to the corners of the map", () => {
  const [cell, origin] = [[2, 5], [-1e7 - 3, 40]], random = randomFrom(1);
  const plane = (x, y) => 7 + 0.5 * (x - origin[0]) - 0.25 * (y - origin[1]);
  const atCell = (i, j) => plane(origin[0] + (i + 0.5) * 2, origin[1] + (j + 0.5) * 5);
  const map = mapOf(9, 6, atCell, { cell, origin });
  const inside = Array.from({ length: 200 }, () => [18 * random(), 30 * random()]);
  for (const [east, south] of [[0, 0], [18, 0], [0, 30], [18, 30], [1, 2.5], ...inside]) {
    const [x, y] = [origin[0] + east, origin[1] + south];
    assertClose([map.heightAt(x, y)], [plane(x, y)], 1e-7);
    assertClose(map.normalAt(x, y), new Vector3(-0.5, 1, 0.25).normalize().toArray(), 1e-12);
  }
  for (const [east, south] of [[-0.01, 9], [18.01, 9], [9, -0.01], [9, 30.01], [NaN, 9]]) {
    assert.equal(map.heightAt(origin[0] + east, origin[1] + south), NaN);
    assert.deepEqual(map.normalAt(origin[0] + east, origin[1] + south), [NaN, NaN, NaN]);
  }
});

Deno.test("heightAt and normalAt find what a ray hits on a PlaneGeometry of three.js", () => {
  const map = roughMap(7, 5, { cell: [2, 3], origin: [-20, 8] }), random = randomFrom(2);
  const geometry = new PlaneGeometry(12, 12, 6, 4).rotateX(-Math.PI / 2).translate(-13, 0, 15.5);
  map.data.forEach((height, k) => geometry.attributes.position.setY(k, height));
  for (let n = 0; n < 200; n++) {
    const [x, y] = [-19 + 12 * random(), 9.5 + 12 * random()];
    const ray = new Raycaster(new Vector3(x, 1e4, y), new Vector3(0, -1, 0));
    const [{ point, face }] = ray.intersectObject(new Mesh(geometry));
    assertClose([map.heightAt(x, y)], [point.y], 1e-4);
    assertClose(map.normalAt(x, y), face.normal.toArray(), 1e-5);
  }
});

Deno.test("heightAt finds ground just where a mesh has it, and on the rims of holes", async () => {
  const map = roughMap(14, 11, { holes: 0.2, cell: 0.3 }), random = randomFrom(3);
  const { positions, faces } = readGlb(await mesh(map, { maxError: 0 }));
  const cells = positions.map(([x, , z]) => [Math.round(x / 0.3 + 6.5), Math.round(z / 0.3 + 5)]);
  const at = ([u, v]) => map.heightAt((u + 0.5) * 0.3, (v + 0.5) * 0.3);
  assertClose(cells.map(at), positions.map(([, height]) => height), 1e-4);
  const found = new Set();
  for (let n = 0; n < 2000; n++) {
    const [u, v] = [13 * random(), 10 * random()];
    const leftOf = ([ax, ay], [bx, by]) => (bx - ax) * (v - ay) <= (by - ay) * (u - ax);
    const ground = faces.some((face) =>
      face.every((corner, k) => leftOf(cells[corner], cells[face[(k + 1) % 3]]))
    );
    assert.equal(!Number.isNaN(at([u, v])), ground, `${u}, ${v}`);
    found.add(ground);
  }
  assert.equal(found.size, 2);
});

Deno.test("half a square beside a hole keeps the plane of its three corners", () => {
  for (let hole = 0; hole < 4; hole++) {
    const map = mapOf(2, 2, (i, j) => 2 * j + i === hole ? NaN : 3 * i + 5 * j);
    const [u, v] = [hole % 2 ? 0.2 : 0.8, hole > 1 ? 0.3 : 0.7];
    assertClose([map.heightAt(u + 0.5, v + 0.5)], [3 * u + 5 * v], 1e-12);
    assert.equal(map.heightAt(1.5 - u, 1.5 - v), NaN);
  }
});

Deno.test("a map of one row, one column or one cell is level across it", () => {
  assert.equal(mapOf(3, 1, (i) => 4 * i).heightAt(1, 0.9), 2);
  assert.equal(mapOf(1, 3, (_, j) => 4 * j).heightAt(0.1, 2), 6);
  const one = heightmap({ width: 1, height: 1, data: Float32Array.of(9) });
  assert.deepEqual([one.heightAt(0.2, 1), one.normalAt(0.2, 1)], [9, [0, 1, 0]]);
});

Deno.test("a chunk answers in the world's metres, as the whole map does", async () => {
  const land = noise({ wavelength: 60 }), random = randomFrom(4);
  const region = { x: 30, y: 11, width: 9, height: 9 };
  // With no height given, 1 stands for a fifth of the whole map's width, and not of the chunk's.
  for (const [height, metres] of [[700, 700], [undefined, 20]]) {
    const world = { size: 50, cell: 2, height };
    const whole = await build(levels(land, { to: [0, metres] }), world);
    const chunk = await build(land, { ...world, region });
    assert.deepEqual([chunk.origin, chunk.metresPerUnit], [[60, 22], metres]);
    assert.deepEqual([whole.origin, whole.metresPerUnit], [[0, 0], 1]);
    for (let n = 0; n < 50; n++) {
      const [x, y] = [61 + 16 * random(), 23 + 16 * random()];
      assertClose([chunk.heightAt(x, y)], [whole.heightAt(x, y)], 1e-3);
      assertClose(chunk.normalAt(x, y), whole.normalAt(x, y), 1e-3);
    }
  }
});

Deno.test("chunks of an endless world answer for their own place, at any level", async () => {
  const land = noise({ wavelength: 90 }), world = { endless: true, cell: 3, height: 50 };
  const fine = await build(land, { ...world, region: { x: -40, y: -8, width: 17, height: 17 } });
  const region = { x: -10, y: -2, width: 5, height: 5 };
  const coarse = await build(land, { ...world, region, lod: 2 });
  coarse.data.forEach((height, k) => {
    const [x, y] = [-10 + k % 5, -2 + Math.floor(k / 5)].map((sample) => (4 * sample + 0.5) * 3);
    assertClose([coarse.heightAt(x, y), fine.heightAt(x, y)], [50 * height, 50 * height], 1e-4);
  });
});
