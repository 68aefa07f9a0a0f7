import type { Tools } from "../model/definition.ts";
import type { Field } from "../model/field.ts";
import { checkSize, covers, enclose, type Region, wholeOf } from "../model/grid.ts";
import { finishing, type NodeWork } from "./finish.ts";
import type { Job } from "./job.ts";
import type { Kernel } from "./kernel.ts";
import { threadsFor } from "./parallel.ts";
import { hire } from "./pool.ts";
import { contextOf, reachOf, regionNeeded, type Step } from "./step.ts";

/** Computed heights, which stay valid until they are given back. */
export interface Loan {
  readonly field: Field;
  giveBack(): void;
}

/** Computes a region of a prepared step. Each step above it is computed once, and soon freed. */
export async function evaluate(job: Job, target: Step, region: Region): Promise<Loan> {
  const { needed, uses } = findNeeds(target, region);
  for (const [step, region] of needed) {
    if (!isKept(step)) await job.work(step.report, () => checkSize(region));
  }
  // The workers start while this thread reads the files.
  hire(threadsFor(region, job.world.threads) - 1);

  const fields = new Map<Step, Field>();
  const giveBack = (step: Step) => {
    if (fields.get(step) === step.field) {
      step.loans--;
      dropIfUnwanted(job, step);
    } else job.giveBack(fields.get(step)!.data.buffer);
  };
  for (const [step] of needed) {
    if (!isKept(step)) continue;
    fields.set(step, step.field!);
    step.loans++;
  }
  for (const [step, region] of needed) {
    if (fields.has(step)) continue;
    const out = job.takeField(region);
    await job.work(step.report, (tools) => compute(job, step, out, fields, tools));
    job.advance(step.report, 1);
    fields.set(step, out);
    if (covers(region, wholeOf(step.grid))) {
      step.field = out;
      step.loans++;
      finishReading(job, step);
    }
    for (const input of Object.values(step.inputs)) {
      uses.set(input, uses.get(input)! - 1);
      if (uses.get(input) === 0) giveBack(input);
    }
  }
  return { field: fields.get(target)!, giveBack: () => giveBack(target) };
}

/** Records that a step will read its inputs no more. */
export function finishReading(job: Job, step: Step): void {
  for (const input of Object.values(step.inputs)) {
    input.readers.delete(step);
    dropIfUnwanted(job, input);
  }
}

/** A whole map is kept for as long as a later output or scan is going to read it. */
function isKept(step: Step): boolean {
  return step.field !== undefined;
}

function dropIfUnwanted(job: Job, step: Step): void {
  if (!step.field || step.loans > 0 || step.readers.size > 0) return;
  job.giveBack(step.field.data.buffer);
  step.field = undefined;
}

/** The region needed of each step, inputs first, and how many times each is read. */
function findNeeds(target: Step, region: Region) {
  const regions = new Map([[target, region]]);
  const uses = new Map<Step, number>();
  const needed: [Step, Region][] = [];
  while (regions.size > 0) {
    // All that read a step come after it, so the last step's region is final.
    const [step, region] = regions.entries().reduce((a, b) => a[0].id > b[0].id ? a : b);
    regions.delete(step);
    needed.push([step, region]);
    if (isKept(step)) continue;
    for (const [name, input] of Object.entries(step.inputs)) {
      const wanted = regionNeeded(step, name, region);
      regions.set(input, enclose(wanted, regions.get(input) ?? wanted));
      uses.set(input, (uses.get(input) ?? 0) + 1);
    }
  }
  return { needed: needed.reverse(), uses };
}

async function compute(job: Job, step: Step, out: Field, fields: Map<Step, Field>, tools: Tools) {
  if (step.opened) return await step.opened.read(out, tools);
  const { node, inputs, toInputUnit } = step;
  const mask = inputs.mask &&
    { field: fields.get(inputs.mask)!, top: Math.max(1, inputs.mask.heights!.range[1]) };
  const context = { ...contextOf(step, job.world.seed, (input) => fields.get(input)!), mask };
  const work: NodeWork = {
    out,
    context,
    masking: mask && !node.masksItself ? { ...mask, toInputUnit } : undefined,
    countChange: job.reporting && node.reportsChange === true,
  };
  step.outcomes.length = 0;
  if (node.band) {
    const band = node.band as Kernel<NodeWork, Step["outcomes"][number]>;
    step.outcomes.push(...await tools.parallel(band, out, work, { reach: reachOf(step)[1] }));
    return;
  }
  const result = await node.compute!(out, { ...context, ...tools });
  const changes = work.masking || work.countChange
    ? await tools.parallel(finishing, out, work)
    : [];
  const change = {
    cells: changes.reduce((sum, one) => sum + one!.cells, 0),
    largest: changes.reduce((most, one) => Math.max(most, one!.largest), 0),
  };
  step.outcomes.push({ result, change });
}
