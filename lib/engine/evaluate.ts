import type { Resource } from "../core/portable.ts";
import type { Kernel } from "../core/kernel.ts";
import { composed } from "../core/affine.ts";
import type { Tools } from "../core/definition.ts";
import { copyRegion, type Field } from "../core/field.ts";
import { covers, type Region, wholeOf } from "../core/grid.ts";
import { finishing, type NodeWork } from "./finish.ts";
import type { Job } from "./job.ts";
import { bytesOf } from "./memory.ts";
import { findNeeds, type Need } from "./needs.ts";
import { readSource } from "./sources.ts";
import { contextOf, reachOf, regionNeeded, setSpill, type Step } from "./step.ts";

/** Computed heights, which stay valid until they are disposed of. */
export interface HeldFields extends Resource {
  readonly fields: readonly Field[];
}

/**
 * Computes a region of some prepared steps. Each upstream step runs once, and is freed after its
 * last reader. `into` gets a copy of the first step's region, band by band where it can.
 */
export async function evaluate(
  job: Job,
  targets: readonly Step[],
  region: Region,
  into?: Field,
): Promise<HeldFields> {
  const { memory } = job;
  const needs = findNeeds(memory, targets, region);
  // The workers start while this thread reads the files.
  if (needs.some(({ step, kept }) => step.opened && !kept)) job.startWorkers(region);
  const last = needs.find(({ step }) => step === targets[0])!;
  // In a report, a copy made between bands would count as the step's time.
  const byBands = last.step.node.band && !last.kept && !last.spilled && !job.reporting;

  const uses = new Map(needs.map(({ step, uses }) => [step, uses]));
  const fields = new Map<Step, Field>();
  const used = (step: Step) => {
    uses.set(step, uses.get(step)! - 1);
    if (uses.get(step) === 0) memory.release(fields.get(step)!.data.buffer);
  };
  for (const { step, kept } of needs) if (kept) fields.set(step, memory.retain(kept));
  for (const need of needs) {
    const { step, region, kept, inputs, absorbed } = need;
    if (kept) continue;
    const copy = byBands && need === last ? into : undefined;
    const out = await job.work(step.report, (tools) => computeNeed(job, need, tools, fields, copy));
    for (const done of [...absorbed, step]) job.advance(done.report, 1);
    fields.set(step, out);
    if (covers(region, wholeOf(step.grid))) {
      keepWhole(job, step, out);
      for (const done of absorbed) finishReading(job, done);
    } else if (step.opened?.sequential && !need.spilled) memory.keep(step, out);
    Object.values(inputs).forEach(used);
  }
  if (into && !byBands) copyRegion(into, fields.get(last.step)!, region);
  return {
    fields: targets.map((step) => fields.get(step)!),
    dispose: () => targets.forEach(used),
  };
}

/** Caches a whole map for as long as a later output or scan is going to read it. */
export function keepWhole(job: Job, step: Step, field: Field): void {
  job.store?.remember?.(step, field);
  if (step.readers.size > 0) job.memory.keep(step, field);
  finishReading(job, step);
}

/** Records that a step will read its inputs no more. */
export function finishReading(job: Job, step: Step): void {
  for (const input of Object.values(step.inputs)) {
    input.readers.delete(step);
    if (input.readers.size > 0) continue;
    job.memory.drop(input);
    setSpill(input);
  }
}

async function computeNeed(
  job: Job,
  need: Need,
  tools: Tools,
  fields: Map<Step, Field>,
  into?: Field,
): Promise<Field> {
  const { step, region, spilled } = need;
  if (!spilled) {
    return await (step.opened
      ? readSource(job, step, region, tools)
      : compute(job, need, tools, fields, into));
  }
  const out = job.memory.takeField(region);
  await step.spill!.read(out);
  return out;
}

/** Whether a reshaper downsamples so much that one band of its result is slow. */
function shrinksMuch(step: Step, region: Region): boolean {
  if (step.node.role !== "reshaper") return false;
  const read = bytesOf(regionNeeded(step, "input", region));
  return read > 2 ** 26 && read > 128 * bytesOf(region);
}

async function compute(
  job: Job,
  { step, region, inputs, absorbed }: Need,
  tools: Tools,
  fields: Map<Step, Field>,
  into?: Field,
): Promise<Field> {
  const { node, toInputUnit } = step;
  const out = job.memory.takeField(region);
  const mask = inputs.mask &&
    { field: fields.get(inputs.mask)!, top: Math.max(1, inputs.mask.heights!.range[1]) };
  // A cell is computed again for each strip that it is near, but counted once.
  const fresh = job.reporting && (node.reportsChange || node.report) ? step.seen.add(region) : [];
  const seen = contextOf({ ...step, inputs }, job.world.seed, (input) => fields.get(input)!);
  // They would be copied to every thread for every strip.
  for (const name in step.shapes) delete seen.options[name];
  for (const { prepared } of absorbed) {
    seen.prepared = {
      ...seen.prepared,
      affine: composed(prepared!.affine!, seen.prepared!.affine!),
    };
  }
  if (node.needs) seen.input ??= { x: 0, y: 0, width: 0, height: 0, data: new Float32Array() };
  const context = { ...seen, mask, counted: fresh };
  const work: NodeWork = {
    out,
    context,
    masking: mask && !node.masksItself ? { ...mask, toInputUnit } : undefined,
    counted: node.reportsChange ? fresh : [],
  };
  if (node.band) {
    const band = node.band as Kernel<NodeWork, Step["outcomes"][number]>;
    const split = {
      reach: reachOf(step)[1],
      slow: step.prepared?.slow || shrinksMuch(step, region),
      finished: into && ((band: Region) => copyRegion(into, out, band)),
    };
    const outcomes = await tools.parallel(band, out, work, split);
    if (fresh.length > 0) step.outcomes.push(...outcomes);
    return out;
  }
  const result = await node.compute!(out, { ...context, ...tools, self: step.view!(tools) });
  const changes = work.masking || work.counted.length > 0
    ? await tools.parallel(finishing, out, work)
    : [];
  const change = {
    cells: changes.reduce((sum, one) => sum + one!.cells, 0),
    largest: changes.reduce((most, one) => Math.max(most, one!.largest), 0),
  };
  if (fresh.length > 0) step.outcomes.push({ result, change });
  return out;
}
