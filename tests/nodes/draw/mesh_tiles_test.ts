import assert from "node:assert/strict";
import validator from "npm:gltf-validator@2.0.0-dev.3.10";
import { mesh, noise } from "../../../mod.ts";
import { assertSolid, drape, readGlb, readStl } from "./mesh/inspect.ts";
import { scratch } from "../../support/environment.ts";
import { assertClose, mapOf, roughMap } from "../../support/maps.ts";

const hills = (i, j) => 50 + 9 * Math.sin(i / 5) * Math.cos(j / 7);
const HILLS = mapOf(33, 27, hills);
const COAST = mapOf(33, 27, (i, j) => i + j < 26 || (i * 7 + j) % 31 === 0 ? NaN : hills(i, j));

async function tilesOf(map, ending, options) {
  using folder = scratch();
  await mesh(map, folder.at(`{x}_{y}.${ending}`), options);
  const names = folder.list().filter((name) => name.endsWith(ending));
  return new Map(names.map((name) => [name, Deno.readFileSync(folder.at(name))]));
}

/** The area of some GLBs' ground, and the length of the edges that have only one face. */
function measure(glbs) {
  const faces = glbs.flatMap(({ faces, positions }) =>
    faces.map((face) => face.map((k) => positions[k]))
  );
  const edges = faces.flatMap(([a, b, c]) => [[a, b], [b, c], [c, a]]);
  const known = new Set(edges.map(String));
  const rim = edges.filter(([a, b]) => !known.has(`${[b, a]}`))
    .reduce((sum, [a, b]) => sum + Math.hypot(a[0] - b[0], a[2] - b[2]), 0);
  const cells = faces.map((face) => face.map(([x, y, z]) => [x + 16, z + 13, y]));
  return { rim, area: drape(cells, HILLS).area };
}

Deno.test("mesh tiles cover the whole mesh's ground, and share each vertex of a seam", async () => {
  for (const map of [HILLS, COAST]) {
    const whole = measure([readGlb(await mesh(map))]);
    for (const [tileSize, overlap] of [[8, 0], [12, 1], [13, 4]]) {
      const files = [...(await tilesOf(map, "glb", { tileSize, overlap })).values()], glbs = [];
      for (const bytes of files) {
        const { issues, info } = await validator.validateBytes(bytes);
        assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
        if (info.drawCallCount) glbs.push(readGlb(bytes));
      }
      if (map === COAST) assert.ok(glbs.length < files.length);
      const joined = measure(glbs);
      assert.equal(joined.area, whole.area);
      assertClose(joined.rim, whole.rim, 1e-6);

      const looks = glbs.flatMap(({ positions, normals, colours }) =>
        positions.map((at, k) => [`${at}`, `${normals[k]} ${colours[k]}`])
      );
      const last = new Map(looks);
      assert.ok(last.size < looks.length);
      for (const [at, look] of looks) assert.equal(look, last.get(at));
    }
  }
});

Deno.test("a seam's normals are those of the slope", async () => {
  const plane = mapOf(9, 9, (i, j) => 2 * i - 3 * j, { cell: [2, 6] });
  for (const bytes of (await tilesOf(plane, "glb", { tileSize: 5 })).values()) {
    for (const normal of readGlb(bytes).normals) {
      normal.forEach((part, k) => assertClose(part, [-1, 1, 0.5][k] / 1.5, 1e-6));
    }
  }
});

Deno.test("a mesh tile built alone is the one built with all", async () => {
  for (const [ending, base] of [["glb"], ["obj"], ["stl", 2]]) {
    const all = await tilesOf(COAST, ending, { tileSize: 12, base });
    const alone = await tilesOf(COAST, ending, { tileSize: 12, base, tile: [1, 1] });
    assert.deepEqual([...alone], [[`1_1.${ending}`, all.get(`1_1.${ending}`)]]);
  }
});

Deno.test("tiles with a base are solids that add up to the whole one", async () => {
  const options = { base: 2, width: 80, maxError: 0 };
  const volumes = async (map) =>
    [...await tilesOf(map, "stl", { ...options, tileSize: 12 })].map(([name, bytes]) => {
      const faces = readStl(bytes);
      if (faces.length === 0) return 0;
      assert.equal(Math.min(...faces.flatMap(({ corners }) => corners.map((at) => at[2]))), 0);
      return assertSolid(faces, name);
    });
  const whole = assertSolid(readStl(await mesh(HILLS, { ...options, format: "stl" })));
  assertClose((await volumes(HILLS)).reduce((a, b) => a + b), whole, whole / 1000);
  assert.equal((await volumes(COAST)).length, 9);
  assert.equal((await volumes(roughMap(23, 19, { holes: 0.4 }))).length, 4);
});

Deno.test("slabs and bars refuse tiles, and a surface past the memory is refused", async () => {
  await assert.rejects(tilesOf(HILLS, "glb", { tileSize: 8, style: "bars" }), /style is bars/);
  await assert.rejects(mesh(noise(), { size: 8000, memory: "256M" }), /8000 × 8000 cells at once/);
});

Deno.test("one tile of a vast world is meshed without a pass over all of it", async () => {
  const world = { size: 2 ** 17, tileSize: 32, tile: [900, 7], base: 1 };
  const [bytes] = (await tilesOf(noise({ octaves: 1 }), "stl", world)).values();
  assertSolid(readStl(bytes));
});
