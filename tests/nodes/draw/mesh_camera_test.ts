import assert from "node:assert/strict";
import validator from "npm:gltf-validator@2.0.0-dev.3.10";
import { mesh, noise, runGraph, write } from "../../../mod.ts";
import { oneLiner } from "../../../lib/editor/one_liner.ts";
import { catalogueOf } from "../../../lib/core/definition.ts";
import { graphOf } from "../../../lib/graph/load.ts";
import { documentOf } from "../../../lib/graph/save.ts";
import { scratch } from "../../support/environment.ts";
import { assertClose } from "../../support/maps.ts";
import { COARSE_SPIKE as SPIKE, SPIKE_CAMERA, TIP, tipSeenBy } from "../../support/spike.ts";
import { cross, minus, readGlb } from "./mesh/inspect.ts";

const PAGE = [1600, 900];

/** Where a GLB's camera has its highest vertex, by the glTF specification's rules. */
function tipOf(bytes) {
  const { json: { nodes, cameras: [{ perspective }] }, positions } = readGlb(bytes);
  const { translation, rotation: [x, y, z, w] } = nodes.find(({ camera }) => camera === 0);
  const top = positions.reduce((a, b) => b[1] > a[1] ? b : a);
  const v = minus(top, minus(translation, nodes[0].translation ?? [0, 0, 0]));
  const t = cross([-x, -y, -z], v).map((c) => 2 * c);
  const [right, up, back] = cross([-x, -y, -z], t).map((c, k) => v[k] + w * t[k] + c);
  assert(-back > perspective.znear && -back < perspective.zfar);
  const focal = PAGE[1] / 2 / Math.tan(perspective.yfov / 2) / -back;
  return [PAGE[0] / 2 + focal * right, PAGE[1] / 2 - focal * up];
}

Deno.test("a GLB's camera is in the map's metres, whatever becomes of the model", async () => {
  using folder = scratch();
  const wanted = tipSeenBy(SPIKE_CAMERA, PAGE), region = { x: 30, y: 5, width: 20, height: 12 };
  for (const options of [{}, { base: 3, width: 80 }, { region }, { region, base: 1 }]) {
    assertClose(tipOf(await mesh(SPIKE, { ...SPIKE_CAMERA, ...options })), wanted, 0.01);
  }
  await mesh(SPIKE, folder.at("{x}_{y}.glb"), { ...SPIKE_CAMERA, tileSize: 32 });
  assertClose(tipOf(Deno.readFileSync(folder.at("1_0.glb"))), wanted, 0.01);

  const target = [TIP[0], TIP[2]];
  for (const options of [{ exaggeration: 3, base: 2 }, { region, seaLevel: 520 }, { pitch: 90 }]) {
    assertClose(tipOf(await mesh(SPIKE, { target, ...options })), [800, 450], 0.01);
  }
  const far = { endless: true, size: 16, region: { x: 5000, y: -90, width: 9, height: 9 } };
  const { positions, json } = readGlb(await mesh(noise(), far));
  const top = positions.reduce((a, b) => b[1] > a[1] ? b : a);
  const place = [0, 2].map((k) => top[k] + json.nodes[0].translation[k]);
  assertClose(tipOf(await mesh(noise(), { ...far, target: place })), [800, 450], 0.1);
});

Deno.test("a path is a valid animation of the camera, above the ground", async () => {
  const path = [{ polygon: [[50, 50], [550, 60], [435, 184], [100, 400]] }];
  for (const options of [{}, { style: "bars", base: 2, target: [300, 240] }]) {
    const bytes = await mesh(SPIKE, { path, seconds: 4, altitude: 20, ...options });
    const { issues, info } = await validator.validateBytes(bytes);
    assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
    assert.equal(info.animationCount, 1);
    if (options.base) continue;
    const { json: { animations: [{ samplers }], accessors }, vectors } = readGlb(bytes);
    assert.deepEqual(accessors[samplers[0].input].max, [4]);
    const keys = vectors(samplers[0].output);
    for (const [x, y, z] of keys) {
      const ground = Math.max(500, 620 - 1.5 * Math.hypot(x + 300 - TIP[0], z + 240 - TIP[2]));
      assert(y >= ground + 19.9 && Math.abs(x) < 300 && Math.abs(z) < 240);
    }
    assert(keys.some(([x]) => x < -150) && keys.some(([x]) => x > 150));
  }
});

Deno.test("options of the camera that contradict, or would be idle, are refused", async () => {
  const path = [{ line: [[0, 0], [9, 9]] }];
  for (
    const [options, message] of [
      [{ ...SPIKE_CAMERA, from: "west" }, /leave out from/],
      [{ ...SPIKE_CAMERA, pitch: 0 }, /leave out pitch/],
      [{ view: SPIKE_CAMERA, target: [1, 1] }, /view and target both/],
      [{ view: true }, /needs a graph with a saved view/],
      [{ position: [1] }, /three numbers/],
      [{ fov: 20, format: "stl" }, /fov is for the camera of a GLB/],
      [{ path, position: [1, 1] }, /path and position both/],
      [{ seconds: 3 }, /needs path/],
    ]
  ) await assert.rejects(mesh(SPIKE, options), message);
});

Deno.test("a graph's saved view is used, saved as it was, and spelled out in a command", async () => {
  using folder = scratch();
  const model = { type: "mesh", input: "map", options: { file: "m.glb", view: true } };
  const nodes = { map: { type: "read", options: { file: "map.tif" } }, model };
  const document = { version: 1, nodes, view: { camera: SPIKE_CAMERA } };
  await write(SPIKE, folder.at("map.tif"));
  Deno.writeTextFileSync(folder.at("g.json"), JSON.stringify(document));
  await runGraph(folder.at("g.json"));
  assertClose(tipOf(Deno.readFileSync(folder.at("m.glb"))), tipSeenBy(SPIKE_CAMERA, PAGE), 0.01);

  nodes.map = { type: "noise" };
  const catalogue = catalogueOf([noise, mesh]), graph = graphOf(document, folder.at(""), catalogue);
  assert.equal(documentOf(graph, folder.at("")).nodes.model.options.view, true);
  assert((await oneLiner(graph, catalogue)).includes(`--view=${JSON.stringify(SPIKE_CAMERA)}`));
  assert.throws(() => graphOf({ version: 1, nodes }, undefined, catalogue), /"model".*saved view/);
});
