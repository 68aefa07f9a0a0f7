import assert from "node:assert/strict";
import { join } from "node:path";
import { build, levels, noise, read, runGraph, warp } from "../mod.ts";
import { landscapes } from "../tools/make_recipes.ts";
import { ROOT, run, scratch } from "./support/environment.ts";
import { assertClose } from "./support/maps.ts";

const EXAMPLES = join(ROOT, "examples");

for (const { name } of Deno.readDirSync(EXAMPLES)) {
  if (!name.endsWith(".ts") || name === "chunk_server.ts") continue;
  Deno.test(`the example ${name} makes the picture beside it`, async () => {
    using folder = scratch();
    const args = ["run", "-RW", "--no-prompt", join(EXAMPLES, name)];
    const { code, stderr } = await run(Deno.execPath(), args, { cwd: folder.path });
    assert.equal(code, 0, stderr);
    const picture = name.replace(/ts$/, "png");
    const [made, kept] = await Promise.all(
      [folder.at(picture), join(EXAMPLES, picture)].map((path) =>
        build(read(path, { channel: "green" }))
      ),
    );
    assertClose(made.data, kept.data, 1.5 / 255, picture);
  });
}

Deno.test("the chunk server streams the world's own cells, and checks coordinates", async () => {
  const flags = ["-R", "--allow-net=127.0.0.1", "--unstable-no-legacy-abort"];
  const args = ["run", ...flags, join(EXAMPLES, "chunk_server.ts"), "0"];
  await using server = new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn();
  const [line] = await Array.fromAsync(server.stdout.pipeThrough(firstText()));
  const get = (path, options) => fetch(new URL(`/chunks/${path}`, line), options);
  await assert.rejects(get("1/1", { signal: AbortSignal.timeout(1) }).then((one) => one.bytes()));

  const land = noise({ wavelength: 900 }).pipe(warp).pipe(levels, { to: [0, 300] });
  for (const [x, y] of [[70000, -12], [-8e6, 8e6]]) {
    const region = { x: 128 * x, y: 128 * y, width: 129, height: 129 };
    const { data } = await build(land, { endless: true, seed: 7, region });
    assert.deepEqual(new Float32Array(await (await get(`${x}/${y}`)).arrayBuffer()), data);
  }
  for (
    const [path, status] of [["8000001/0", 400], ["0/-8000001", 400], ["0.5/0", 404], ["0", 404]]
  ) {
    const response = await get(path);
    await response.body.cancel();
    assert.equal(response.status, status, path);
  }
});

function firstText() {
  return new TransformStream({
    transform(bytes, controller) {
      controller.enqueue(new TextDecoder().decode(bytes));
      controller.terminate();
    },
  });
}

Deno.test("the demo task makes a terrain and its picture", async () => {
  using folder = scratch();
  const { tasks } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  const args = tasks.demo.split(" ").slice(1).map((word) =>
    word === "cli.ts" ? join(ROOT, word) : word
  );
  const { code, stderr } = await run(Deno.execPath(), args, { cwd: folder.path });
  assert.equal(code, 0, stderr);
  assert.deepEqual(folder.list(), ["demo-look.png", "demo.png"]);
});

async function assertLike(picture, name) {
  const [made, kept] = await Promise.all(
    [picture, join(ROOT, "docs/images/recipes", `${name}.jpg`)]
      .map((path) => build(read(path, { channel: "green" }), { resolution: 48 })),
  );
  const apart = made.data.reduce((sum, green, k) => sum + Math.abs(green - kept.data[k]), 0);
  assert.ok(apart / made.data.length < 0.06, `${apart / made.data.length} apart`);
}

for (const name of landscapes()) {
  Deno.test(`the recipe ${name} makes a heightmap, and the picture in the manual`, async () => {
    using folder = scratch();
    Deno.copyFileSync(join(EXAMPLES, "recipes", `${name}.json`), folder.at("recipe.json"));
    await runGraph(folder.at("recipe.json"), { resolution: 384 });
    assert.equal((await build(read(folder.at(`${name}.png`)))).width, 384);
    await assertLike(folder.at(`${name}-look.png`), name);
  });
}

Deno.test("the level recipe makes a river through a lake, a road with a bridge, and trees", async () => {
  using folder = scratch();
  Deno.copyFileSync(join(EXAMPLES, "recipes/level.json"), folder.at("level.json"));
  const { steps } = await runGraph(folder.at("level.json"), { resolution: 257 });
  const [river, road] = ["river", "road"].map((name) => steps.find(({ step }) => step === name));
  assert.match(river.notes.join(), /a lake at/);
  assert.ok(road.steepestGrade <= 12 && road.bridges > 0);
  assert.ok(Deno.readTextFileSync(folder.at("level-trees.csv")).split("\n").length > 10_000);
  await assertLike(folder.at("level-look.png"), "level");
});

Deno.test("the trail recipe makes a print of 160 mm", async () => {
  using folder = scratch();
  for (const name of ["trail.json", "trail.geojson", "trail-outline.svg"]) {
    Deno.copyFileSync(join(EXAMPLES, "recipes", name), folder.at(name));
  }
  const { steps } = await runGraph(folder.at("trail.json"), { resolution: 200 });
  assert.match(steps.find(({ step }) => step === "mesh").notes.join(), /\b160 × /);
});
