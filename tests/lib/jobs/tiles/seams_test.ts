import assert from "node:assert/strict";
import { takesInput } from "../../../../lib/engine/node.ts";
import * as drumlin from "../../../../mod.ts";
import { CATALOGUE } from "../../../../nodes/catalogue.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertSameBits, randomFrom, roughMap } from "../../../support/maps.ts";
import { casesOf, terrainFor } from "../../../support/node_cases.ts";
import { areasOf, assertTilesMatch, inLeastMemory } from "../../../support/tiles.ts";

const { blend, build, erode, noise, read, write } = drumlin;
const CELL = [1.5, 2];
const withRole = (...roles) => [...CATALOGUE.values()].filter(({ role }) => roles.includes(role));

const small = roughMap(67, 53, { cell: CELL, holes: 0.02 });

async function caseOf(node, map, random) {
  const [options] = await casesOf(node, map, random);
  const world = node.role === "generator" ? { size: [map.width, map.height], cell: CELL } : {};
  return { terrain: terrainFor(node, options, takesInput(node) ? map : undefined), world };
}

// The strips of every node are in every_node_memory_test.ts.
for (const node of withRole("generator", "source", "filter", "reshaper")) {
  Deno.test(`${node.name} is the same in tiles`, async () => {
    const { terrain, world } = await caseOf(node, small, randomFrom(1));
    const tiles = { ...world, tileSize: 23, overlap: node.name.length % 2 };
    await assertTilesMatch(terrain, await build(terrain, world), tiles, node.name);
  });
}

Deno.test("random graphs, with erode in them, are the same in tiles", async () => {
  const random = randomFrom(6);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const filters = withRole("filter").filter(({ name }) => name !== "blend");
  for (let round = 0; round < 14; round++) {
    const made = [small, blend(small, { with: noise({ wavelength: 40, seed: round }) })];
    for (let count = 0; count < 5; count++) {
      const node = count === round % 5 ? erode.definition : pick(filters);
      const [options] = await casesOf(node, small, random);
      const input = random() < 0.3 ? blend(made.at(-1), { with: pick(made) }) : made.at(-1);
      const mask = random() < 0.3 ? pick(made) : undefined;
      // Options in metres need heights in metres, which a selector does not give.
      made.push(terrainFor(node, { ...options, mask }, drumlin.levels(input, { to: [-15, 28] })));
    }
    const last = pick(withRole("reshaper"));
    // A place is for the graph's start, so a node that needs one gets the heights built.
    const before = last.name === "reproject" ? await build(made.at(-1)) : made.at(-1);
    const terrain = terrainFor(last, (await casesOf(last, small, random))[0], before);
    const world = { tileSize: pick([13, 19, 31]), overlap: pick([0, 1, 4]) };
    await assertTilesMatch(terrain, await build(terrain), world, `graph ${round}`);
  }
});

Deno.test("each format is written and read in strips with the same result", async () => {
  using folder = scratch();
  const map = drumlin.smooth(roughMap(300, 2000, { cell: CELL }), { neighborhood: 9 });
  const kinds = [["png"], ["r16"], ["r16", { rowOrder: "south" }], ["r32"], ["tif"], ["exr"]];
  for (const [extension, options] of [...kinds, ["npy"], ["asc"], ["hfz"]]) {
    const [whole, cut] = ["whole", "cut"].map((name) => folder.at(`${name}.${extension}`));
    const { steps: [, { changed }] } = await write(map, whole, options);
    const report = await inLeastMemory((memory) => write(map, cut, { ...options, ...memory }));
    assert.deepEqual(Deno.readFileSync(cut), Deno.readFileSync(whole), extension);
    assert.equal(report.steps[1].changed, changed);

    const again = drumlin.blur(read(cut), { radius: 5 });
    const inStrips = await inLeastMemory((memory) => build(again, memory));
    assertSameBits(inStrips.data, (await build(again)).data, extension);
  }
});

Deno.test(
  "pictures in tiles have the whole picture's pixels",
  { ignore: lacks("gdal") },
  async () => {
    using folder = scratch();
    const map = roughMap(150, 110, { cell: CELL, holes: 0.002 });
    const cases = [
      [drumlin.shade, { keepGrid: true }],
      [drumlin.shade, {
        keepGrid: true,
        shadows: true,
        occlusion: true,
        seaLevel: 0,
        altitude: 15,
      }],
      [drumlin.normals, {}],
      [drumlin.splat, { layer: [drumlin.selectSlope(map), drumlin.selectHeight(map)] }],
      [write, {}],
      [write, { format: "terrarium" }],
    ];
    const areas = [...areasOf(map, 64, 1)];
    for (const [n, [output, options]] of cases.entries()) {
      await output(map, folder.at(`${n}.png`), options);
      for (const [x, y] of areas) {
        const tile = { tileSize: 64, overlap: 1, tile: [x, y] };
        await output(map, folder.at(`${n}_{x}_{y}.png`), { ...options, ...tile });
      }
    }
    const unequal = await python(
      `at = lambda name: gdal.Open(f"{args[0]}/{name}.png").ReadAsArray()
result = [(n, x, y) for n in range(int(args[1])) for x, y, a in json.loads(args[2])
  if not np.array_equal(at(f"{n}_{x}_{y}"),
    at(n)[..., a["y"]:a["y"] + a["height"], a["x"]:a["x"] + a["width"]])]`,
      folder.path,
      `${cases.length}`,
      JSON.stringify(areas),
    );
    assert.deepEqual(unequal, []);
  },
);
