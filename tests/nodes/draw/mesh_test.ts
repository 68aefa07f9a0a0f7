import assert from "node:assert/strict";
import validator from "npm:gltf-validator@2.0.0-dev.3.10";
import { mesh, noise, ridges, UsageError } from "../../../mod.ts";
import { assertSolid, cross, dot, drape, minus } from "./mesh/inspect.ts";
import { readGlb, readStl } from "./mesh/inspect.ts";
import { cli, scratch } from "../../support/environment.ts";
import { assertClose, mapOf, roughMap } from "../../support/maps.ts";

const STYLES = ["surface", "slabs", "bars"];

const MAPS = {
  tiny: roughMap(2, 2),
  three: roughMap(3, 3),
  level: mapOf(9, 7, () => 1234.5),
  rough: roughMap(40, 31, { cell: [2, 3] }),
  fewHoles: roughMap(40, 31, { cell: [30, 7], holes: 0.03 }),
  manyHoles: roughMap(23, 19, { holes: 0.4 }),
  ring: mapOf(41, 37, (i, j) => Math.abs(Math.hypot(i - 20, j - 18) - 13) < 7 ? i - j : NaN),
  split: mapOf(20, 21, (i, j) => j === 10 || i === 0 ? NaN : i * j / 40 - 300),
};

const stl = async (map, options) => readStl(await mesh(map, { format: "stl", ...options }));
const along = (faces, axis) => faces.flatMap(({ corners }) => corners.map((at) => at[axis]));

Deno.test("every GLB passes the Khronos validator, as one mesh with a camera", async () => {
  const jobs = Object.values(MAPS).flatMap((map) =>
    STYLES.flatMap((style) => [[map, { style }], [map, { style, base: 2 }]])
  );
  // One vertex short of the reserved 16-bit index, and on it.
  for (const width of [255, 256]) jobs.push([roughMap(width, 512 - width), { maxError: 0 }]);
  for (const [map, options] of jobs) {
    const { issues, info } = await validator.validateBytes(await mesh(map, options));
    assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
    assert.equal(info.drawCallCount, 1);
  }
});

Deno.test("every solid is watertight, and faces outward", async () => {
  const speck = mapOf(5, 5, (i) => 8000 + i, { cell: 0.001 });
  assertSolid(await stl(speck, { style: "bars" }), "a speck at a great height");
  const seeded = Array.from({ length: 12 }, (_, seed) => [
    `seed ${seed}`,
    roughMap(9 + seed, 14, { seed, holes: seed / 24, cell: [1 + seed % 3, 2] }),
  ]);
  for (const [name, map] of [...Object.entries(MAPS), ...seeded]) {
    for (const style of STYLES) {
      for (const base of style === "surface" ? [2] : [2, undefined]) {
        assertSolid(await stl(map, { style, base }), `${name}, ${style}, base ${base}`);
      }
    }
  }
});

Deno.test("a surface is within its bound at every cell, and covers all but the holes", async () => {
  const relative = mapOf(33, 20, (i, j) => Math.sin(i * j / 50) ** 2, { relative: true });
  for (const map of [...Object.values(MAPS), relative]) {
    const { width, height, data, cell } = map;
    const world = map === relative ? { height: 70 } : {};
    const ground = new Set();
    let expectedArea = 0;
    for (let k = 0; k + width < data.length; k++) {
      const known = [k, k + 1, k + width, k + width + 1].filter((at) => !Number.isNaN(data[at]));
      if (k % width === width - 1 || known.length < 3) continue;
      expectedArea += known.length / 2 - 1;
      known.forEach((at) => ground.add(at));
    }
    for (const maxError of [0, 0.5, 4]) {
      const { positions, faces } = readGlb(await mesh(map, { maxError, ...world }));
      const onGrid = positions.map(([x, y, z]) => [
        Math.round(x / cell[0] + (width - 1) / 2),
        Math.round(z / cell[1] + (height - 1) / 2),
        y,
      ]);
      const { heights, area } = drape(faces.map((face) => face.map((v) => onGrid[v])), map);
      assert.equal(area, expectedArea);
      heights.forEach((found, k) => {
        assert.equal(found.length > 0, ground.has(k));
        assertClose(found, found.map(() => data[k] * (world.height ?? 1)), maxError + 1e-5);
      });
    }
  }
});

Deno.test("a plane is two triangles, with its own normal, and north is -z", async () => {
  const plane = mapOf(31, 21, (i, j) => 100 + i - 3 * j, { cell: [2, 4] });
  const options = { exaggeration: 2, maxError: 0, palette: "black,#808080" };
  const { positions, normals, colours, faces } = readGlb(await mesh(plane, options));
  assert.equal(faces.length, 2);
  const summit = positions.findIndex(([, y]) => y === 260);
  assert.deepEqual(positions[summit], [30, 260, -40]);
  assertClose(colours[summit], [0.2159, 0.2159, 0.2159], 1e-4);
  for (const normal of normals) assertClose(normal, [-1, 1, 1.5].map((v) => v / 4.25 ** 0.5), 1e-6);
  const corners = (await stl(plane)).flatMap(({ corners }) => corners);
  assert.deepEqual(corners.find(([, , z]) => z === 130), [30, 40, 130]);
});

Deno.test("a base gives millimetres, which a GLB states in metres", async () => {
  const ramp = mapOf(11, 5, (i) => 900 + 2 * i, { cell: [10, 20] });
  const faces = await stl(ramp, { base: 3, width: 50 });
  assertClose([assertSolid(faces)], [50 * 40 * (3 + 10 / 2)], 0.01);
  assert.deepEqual([Math.min(...along(faces, 2)), Math.max(...along(faces, 2))], [0, 13]);
  const { positions } = readGlb(await mesh(ramp, { base: 3, width: 50 }));
  assertClose([Math.max(...positions.map(([x]) => x))], [0.025], 1e-7);
});

Deno.test("slabs and bars stand at the heights of each band's centre", async () => {
  const map = mapOf(100, 30, (_, j) => j);
  // The floor lies 1.5 m under the lowest layer, which is at 5 m.
  const section = 1.5 + 11.5 + 21.5;
  for (const [style, length] of [["slabs", 100], ["bars", 75]]) {
    const volume = assertSolid(await stl(map, { style, layers: 3, gap: 0.25, bars: 10 }));
    assertClose([volume], [section * 7.5 * length], 0.1);
  }
  const boxes = await stl(ridges({ layers: 5 }), { style: "bars", bars: 7, size: 64 });
  assert.equal(boxes.length, 5 * 7 * 12);
});

Deno.test("a slab's top is within its bound at every cell", async () => {
  const map = roughMap(200, 1);
  const tops = (await stl(map, { style: "slabs", maxError: 1.5 })).filter((f) => f.normal[2] > 0);
  const points = [...new Map(tops.flatMap(({ corners }) => corners.map(([x, , z]) => [x, z])))]
    .sort(([a], [b]) => a - b);
  assert.ok(points.length < 100);
  const line = map.data.map((_, i) => {
    const x = i - 99.5, k = points.findIndex(([at]) => at >= x);
    const [[x0, z0], [x1, z1]] = [points[k - 1], points[k]];
    return z0 + (z1 - z0) * (x - x0) / (x1 - x0);
  });
  assertClose(line, map.data, 1.5001);
});

Deno.test("the camera sees the whole mesh, and the mesh fills its view", async () => {
  for (const map of [MAPS.rough, MAPS.fewHoles, MAPS.level, roughMap(3, 60)]) {
    const { json: { nodes, cameras: [{ perspective }] }, positions } = readGlb(await mesh(map));
    const { translation, rotation: [x, y, z, w] } = nodes.find(({ camera }) => camera === 0);
    const reach = positions.map((position) => {
      const v = minus(position, translation), t = cross([-x, -y, -z], v).map((c) => 2 * c);
      const [right, up, back] = cross([-x, -y, -z], t).map((c, k) => v[k] + w * t[k] + c);
      assert.ok(-back > perspective.znear && -back < perspective.zfar);
      const offAxis = Math.max(Math.abs(right) / perspective.aspectRatio, Math.abs(up));
      return offAxis / -back / Math.tan(perspective.yfov / 2);
    });
    assert.ok(Math.max(...reach) < 1 && Math.max(...reach) > 0.5);
  }
});

Deno.test("an OBJ has the GLB's faces, and normals on their outer side", async () => {
  for (const style of STYLES) {
    const text = new TextDecoder().decode(await mesh(MAPS.ring, { style, format: "obj" }));
    const rows = (kind) =>
      text.split("\n").map((line) => line.split(/ |\/\//)).filter(([word]) => word === kind)
        .map((words) => words.slice(1).map(Number));
    const [v, vn, f] = ["v", "vn", "f"].map(rows);
    const { positions, faces } = readGlb(await mesh(MAPS.ring, { style }));
    assert.equal(f.length, faces.length);
    f.forEach((face, n) => {
      const [a, b, c] = [0, 2, 4].map((k) => v[face[k] - 1].slice(0, 3));
      assertClose([a, b, c].flat(), faces[n].flatMap((k) => positions[k]), 1e-5);
      assert.ok(dot(vn[face[1] - 1], cross(minus(b, a), minus(c, a))) > 0);
    });
  }
});

Deno.test("mesh says why it cannot make something", async () => {
  for (
    const [terrain, options, message] of [
      [roughMap(1, 9), {}, /at least 2 × 2 cells, got 1 × 9/],
      [roughMap(9, 1), { base: 1 }, /at least 2 × 2 cells, got 9 × 1/],
      [mapOf(4, 4, () => NaN), {}, /all holes/],
      [mapOf(4, 4, () => NaN), { style: "bars" }, /all holes/],
      [mapOf(4, 4, (i, j) => (i + j) % 2 ? NaN : 1), {}, /so many holes/],
      [noise(), { size: 9000 }, /up to 67,108,864 cells/],
      [noise(), { width: 50 }, /needs base/],
    ]
  ) await assert.rejects(mesh(terrain, options), message);
  using folder = scratch();
  await assert.rejects(mesh(noise(), folder.at("a.gltf")), UsageError);
  await assert.rejects(mesh(noise(), folder.at("a.stl"), { format: "obj" }), /says stl/);
  assert.deepEqual(folder.list(), []);
});

Deno.test("the command line takes the format from the name", async () => {
  using folder = scratch();
  const words = "--size 32 noise mesh A.STL --base 2 mesh b.glb --palette navy,#fc9";
  const { code, stderr } = await cli(words, { cwd: folder.path });
  assert.equal(code, 0, stderr);
  assertSolid(readStl(Deno.readFileSync(folder.at("A.STL"))));
  assert.ok(readGlb(Deno.readFileSync(folder.at("b.glb"))).faces.length > 2);
});

Deno.test("a print's report counts the voids that go through it, and not the outside", async () => {
  const tunnelsOf = async (isHole, options = { base: 2 }) => {
    let steps;
    const map = mapOf(20, 20, (i, j) => isHole(i, j) ? NaN : i * j % 7);
    await mesh(map, { ...options, onReport: (report) => ({ steps } = report) });
    return steps.at(-1).tunnels;
  };
  const outside = (i, j) => i + j < 6 || i === 12;
  const voids = (i, j) => outside(i, j) || (j === 10 && (i === 5 || i === 16));
  assert.equal(await tunnelsOf(outside), undefined);
  assert.equal(await tunnelsOf(voids), 2);
  assert.equal(await tunnelsOf(voids, {}), undefined);
});
