// Runs nodes at their costliest options and cancels them. For each run it prints, as a line of JSON,
// the most CPU time in which a cancel would have gone unheard. CPU time does not grow when the
// machine is busy, and in a process of its own no other test adds to it. It cancels by a real SIGINT,
// since a thread that lets timers run may still not hear a signal.
//
//   deno run -A tests/support/cancel_probe.ts THREADS SECONDS_BEFORE_CANCEL [NODE…]

import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { DrumlinError } from "../../lib/core/errors.ts";
import { takesInput } from "../../lib/engine/node.ts";
import { camelCase } from "../../lib/core/text.ts";
import * as drumlin from "../../mod.ts";
import { CATALOGUE } from "../../nodes/catalogue.ts";
import { randomFrom, roughMap } from "./maps.ts";
import { casesOf, inputFor, terrainFor } from "./node_cases.ts";

const [threads, seconds] = Deno.args.map(Number), names = Deno.args.slice(2);
const SIDE = 1024;
const map = roughMap(SIDE, SIDE, { holes: 0.001 });

function cpu() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Stops the case in hand. */
let stop;
const POSIX = Deno.build.os !== "windows";
if (POSIX) Deno.addSignalListener("SIGINT", () => stop.abort());

/** Wide strokes, each a scribble over one spot, so that none of their pieces can be skipped. */
const STROKES = [200, 500, 800].map((at) => ({
  points: Array.from({ length: 4000 }, (_, k) => [at + k % 2, at]),
  radius: SIDE,
}));

const SHAPES = STROKES.flatMap(({ points }) => [
  { line: points, width: 2 * SIDE },
  { polygon: points.map(([x, y], k) => [x + k / 20, k % 2 ? y : SIDE - y + 9]) },
]);

/** Changes to a node's options: every count at its most, every number at its most, and at its least. */
function extremesOf(node) {
  const [counts, most, least] = [[], [], []];
  for (const [name, { schema, kind }] of Object.entries(node.options)) {
    const { type, minimum, exclusiveMinimum, maximum } = schema.anyOf?.[0] ?? schema;
    const low = minimum ?? exclusiveMinimum + 1e-3;
    if (name === "strokes") counts.push([name, STROKES]);
    if (kind === "shapes") counts.push([name, SHAPES]);
    if (kind === "flag") counts.push([name, true]), most.push([name, true]);
    if (maximum !== undefined) (type === "integer" ? counts : most).push([name, maximum]);
    if (Number.isFinite(low) && type !== "integer") least.push([name, low]);
  }
  return [counts, most, least].filter((changes, k) => k === 0 || changes.length > 0);
}

function start(node, options, signal) {
  if (node.role === "output") {
    return drumlin[camelCase(node.name)](inputFor(node, map), { ...options, threads, signal });
  }
  const terrain = terrainFor(node, options, takesInput(node) ? map : undefined);
  return drumlin.build(terrain, {
    threads,
    signal,
    ...node.role === "generator" && { size: SIDE },
  });
}

/** Runs a case. If it is refused, each half of the changes is tried. Tells if any ran. */
async function probe(node, given, changes, begin = start) {
  stop = new AbortController();
  const began = cpu();
  let last = began, unheard = 0, cancelled = false;
  const listen = () => {
    unheard = Math.max(unheard, cpu() - last);
    if (cancelled) return;
    last = cpu();
    cancelled = last - began > seconds;
    if (cancelled) POSIX ? Deno.kill(Deno.pid, "SIGINT") : stop.abort();
  };
  const timer = setInterval(listen, 5);
  let refused = false;
  try {
    await begin(node, { ...given, ...Object.fromEntries(changes) }, stop.signal);
  } catch (error) {
    refused = error !== stop.signal.reason;
    if (refused && !(error instanceof DrumlinError)) throw error;
  }
  clearInterval(timer);
  // Workers that go on after the job has ended have not stopped either.
  for (let before = 0; stop.signal.aborted && cpu() - before > 0.004 && cpu() - last < 5;) {
    before = cpu();
    await sleep(10);
  }
  listen();
  // A signal that is still on its way must not stop the next case.
  while (cancelled && !stop.signal.aborted) await sleep(1);
  const label = Deno.inspect(Object.fromEntries(changes), { depth: 0, breakLength: Infinity });
  console.log(JSON.stringify({ node: node.name, label, unheard, cancelled, refused }));
  const half = changes.length >> 1;
  let ran = !refused;
  for (const part of refused && half ? [changes.slice(0, half), changes.slice(half)] : []) {
    ran = await probe(node, given, part) || ran;
  }
  return ran;
}

for (const node of CATALOGUE.values()) {
  if (names.length > 0 && !names.includes(node.name)) continue;
  // An output's cases are its styles and formats, which share little code.
  const cases = await casesOf(node, map, randomFrom(1));
  for (const [k, given] of cases.slice(0, node.role === "output" ? Infinity : 1).entries()) {
    const extremes = extremesOf(node).slice(0, k === 0 && threads === 1 ? Infinity : 1);
    let ran = false;
    for (const changes of extremes) ran = await probe(node, given, changes) || ran;
    if (!ran) await probe(node, given, []);
  }
}
// Many long bands on the calling thread, for a step that waits for the whole map.
if (names.length === 0 || names.includes("normalize")) {
  const terrain = drumlin.normalize(drumlin.mountains());
  const begin = (_, options, signal) => drumlin.build(terrain, { ...options, threads, signal });
  await probe(CATALOGUE.get("normalize"), {}, [["size", 4096]], begin);
}
Deno.exit();
