import { runJob } from "../../../lib/jobs/run.ts";
import assert from "node:assert/strict";
import { expectedOf } from "../../../lib/jobs/expect.ts";
import { prepare } from "../../../lib/engine/prepare.ts";
import { takesInput } from "../../../lib/engine/node.ts";
import { build, heightmap } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { mapOf, randomFrom } from "../../support/maps.ts";
import { casesOf, terrainFor } from "../../support/node_cases.ts";

Deno.test("what is expected of each node is what it gives", async () => {
  const { data } = mapOf(67, 53, (i, j) => i === 30 && j === 30 ? NaN : (i * i + j) / 5000);
  const nodes = [...CATALOGUE.values()].filter((node) =>
    takesInput(node) && node.role !== "output"
  );
  for (const node of nodes) {
    for (const relative of [true, false]) {
      const map = heightmap({ width: 67, height: 53, cell: [1.5, 2], data, relative });
      for (const options of (await casesOf(node, map, randomFrom(1))).slice(0, 2)) {
        const terrain = terrainFor(node, node.name === "clamp" ? { max: 0.5 } : options, map);
        const { result: expected } = await runJob({}, {}, async (job, plan) => {
          const [step] = await plan.add([terrain]);
          await prepare(job, plan, plan.steps[0]);
          return expectedOf(step);
        });
        const built = await build(terrain);
        assert.equal(expected.relative, built.relative, node.name);
        assert.ok(built.data.filter(Number.isNaN).length >= (expected.holes ?? 0), node.name);
      }
    }
  }
});
