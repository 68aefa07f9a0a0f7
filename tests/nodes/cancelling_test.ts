import assert from "node:assert/strict";
import { join } from "node:path";
import { CATALOGUE } from "../../nodes/catalogue.ts";
import { ROOT, run } from "../support/environment.ts";

/** The CPU time that each case gets before it is cancelled. More reaches a node's later stages. */
const SECONDS = Deno.env.get("DRUMLIN_CANCEL_SECONDS") ?? "0.15";

const PROBE = join(ROOT, "tests/support/cancel_probe.ts");
const THREADS = [1, 2];

/** The probes count their own CPU time, so they can run side by side. */
let probes;
const probe = (threads) => run(Deno.execPath(), ["run", "-A", PROBE, `${threads}`, SECONDS]);

for (const [k, threads] of THREADS.entries()) {
  Deno.test(`every node stops within a second at its costliest, on ${threads} threads`, async () => {
    const { code, stdout, stderr } = (await (probes ??= Promise.all(THREADS.map(probe))))[k];
    assert.equal(code, 0, stderr);
    const runs = stdout.trim().split("\n").map((line) => JSON.parse(line));
    const ran = new Set(runs.filter(({ refused }) => !refused).map(({ node }) => node));
    assert.deepEqual([...ran], [...CATALOGUE.keys()], "some node refused every case");
    assert.ok(runs.some(({ cancelled }) => cancelled));
    assert.deepEqual(runs.filter(({ unheard }) => unheard > threads), []);
  });
}
