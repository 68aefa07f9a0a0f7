import assert from "node:assert/strict";
import { join } from "node:path";
import { CATALOGUE } from "../../nodes/catalogue.ts";
import { ROOT, run } from "../support/environment.ts";

/** The CPU time that each case gets before it is cancelled. More reaches a node's later stages. */
const SECONDS = Deno.env.get("DRUMLIN_CANCEL_SECONDS") ?? "0.15";

for (const threads of [1, 2]) {
  Deno.test(`every node stops within a second at its costliest, on ${threads} threads`, async () => {
    const probe = join(ROOT, "tests/support/cancel_probe.ts");
    const args = ["run", "-A", probe, `${threads}`, SECONDS];
    const { code, stdout, stderr } = await run(Deno.execPath(), args);
    assert.equal(code, 0, stderr);
    const runs = stdout.trim().split("\n").map((line) => JSON.parse(line));
    const ran = new Set(runs.filter(({ refused }) => !refused).map(({ node }) => node));
    assert.deepEqual([...ran], [...CATALOGUE.keys()], "some node refused every case");
    assert.ok(runs.some(({ cancelled }) => cancelled));
    assert.deepEqual(runs.filter(({ unheard }) => unheard > threads), []);
  });
}
