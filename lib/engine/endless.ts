// What works in a world without edges, and the errors for what does not.

import type { Endless, Prepared } from "../core/definition.ts";
import { UsageError } from "../core/errors.ts";
import { blameOn, pastOutputs, type Terrain } from "../core/terrain.ts";
import type { Job } from "./job.ts";
import type { Step } from "./step.ts";
import { plannedInputsOf } from "./weights.ts";

/**
 * Refuses what an endless world cannot have, inputs first. An inset has edges of its own. `passed`
 * gathers the terrains that need no second look.
 */
export async function checkEndless(
  job: Job,
  terrain: Terrain,
  passed: Set<Terrain>,
): Promise<void> {
  if (!job.world.endless || passed.has(terrain)) return;
  await job.breathe();
  for (const [name, input] of plannedInputsOf(terrain)) {
    if (name !== terrain.node.inset?.name) await checkEndless(job, pastOutputs(input), passed);
  }
  checkDeclared(terrain);
  passed.add(terrain);
}

/** Refuses, by name, a node that needs a map with edges. */
function checkDeclared(terrain: Terrain): void {
  const { role } = terrain.node, endless = endlessOf(terrain);
  if (endless === true && role !== "source" && role !== "reshaper") return;
  const problem = role === "source"
    ? "its heights have edges"
    : role === "output"
    ? "it is made of the whole map"
    : role === "reshaper" || endless !== undefined
    ? "it fits itself to the map"
    : "it may count on the map's edges, as its declaration does not set endless";
  const instead = typeof endless === "object"
    ? `; ${endless.instead}`
    : role === "output"
    ? "; normals and mesh take a region, and in the library you can build one and give it that"
    : "";
  const message = `${problem}, so it cannot be used in an endless world${instead}`;
  throw blameOn(terrain, new UsageError(message));
}

/** Refuses what turns out to need a map with edges only once it is prepared. */
export function checkPreparedEndless({ inputs: { mask } }: Step, { finite }: Prepared): void {
  if (finite) {
    throw new UsageError("it fits itself to the map, so it cannot be used in an endless world");
  }
  if (mask?.heights?.looseRange) {
    throw new UsageError(
      "a mask goes by its range, which cannot be measured in an endless world; " +
        "end the mask in clamp with min and max",
    );
  }
}

/**
 * Whether a step can be computed past the map's south edge. One that scans its whole map cannot.
 */
export function extendsSouth(last: Step): boolean {
  const steps = new Set([last]);
  for (const { node: { role }, terrain, prepared = {}, inputs } of steps) {
    const endless = endlessOf(terrain) ?? true;
    const ranged = prepared.range && prepared.overshoot === undefined;
    if (role !== "generator" && !(role === "filter" && ranged)) return false;
    if (prepared.finite || !(typeof endless === "object" ? endless.south : endless)) return false;
    for (const input of Object.values(inputs)) steps.add(input);
  }
  return true;
}

/** What a terrain's node says of a world without edges, if it says anything. */
export function endlessOf({ node: { endless }, options }: Terrain): Endless | undefined {
  return typeof endless === "function" ? endless(options as never) : endless;
}
