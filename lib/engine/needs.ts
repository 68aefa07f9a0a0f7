import { covers, enclose, isEmpty, MAX_CELLS, type Region } from "../core/grid.ts";
import type { Job } from "./job.ts";
import { bytesOf, type Memory } from "./memory.ts";
import { regionNeeded, type Step, upstreamSteps } from "./step.ts";
import type { Field } from "../core/field.ts";

/** The region that one step must compute for a request, and where its heights come from. */
export interface Need {
  readonly step: Step;
  readonly region: Region;
  /** Its heights, if they are at hand. */
  readonly kept?: Field;
  /** True if its heights are read from its spill. */
  readonly spilled?: boolean;
  /** How many times it is read. Being asked for counts as once. */
  readonly uses: number;
  /** The steps whose fields it is computed from. One of which it needs no cell is left out. */
  readonly inputs: Step["inputs"];
  /** The upstream steps that are fused into it, nearest first. */
  readonly absorbed: readonly Step[];
}

/** The fields that a node which computes in several passes borrows, unless it says otherwise. */
const SCRATCH_FIELDS = 2;

/** Propagates a requested region upstream. Gives each step's need, in dependency order. */
export function findNeeds(memory: Memory, targets: readonly Step[], region: Region): Need[] {
  const open = new Map<Step, { region: Region; uses: number }>();
  const ask = (step: Step, region: Region) => {
    const before = open.get(step) ?? { region, uses: 0 };
    open.set(step, { region: enclose(region, before.region), uses: before.uses + 1 });
  };
  for (const step of targets) ask(step, region);
  const needs: Need[] = [];
  while (open.size > 0) {
    // All that read a step come after it, so the last step's region is final.
    const [step, { region, uses }] = [...open.entries()].reduce((a, b) =>
      a[0].id > b[0].id ? a : b
    );
    open.delete(step);
    const kept = step.recalled ?? memory.keptBy(step);
    if (kept && covers(kept, region)) {
      needs.push({ step, region, kept, uses, inputs: {}, absorbed: [] });
      continue;
    }
    if (step.spill && covers(step.spill.region, region)) {
      needs.push({ step, region, spilled: true, uses, inputs: {}, absorbed: [] });
      continue;
    }
    const absorbed = absorbedBy(memory, step), inputs: Record<string, Step> = {};
    for (const [name, input] of Object.entries((absorbed.at(-1) ?? step).inputs)) {
      const needed = regionNeeded(step, name, region);
      const optional = name === "input" ? step.node.needs : name === step.node.inset?.name;
      if (optional && isEmpty(needed)) continue;
      inputs[name] = input;
      ask(input, needed);
    }
    needs.push({ step, region: widened(memory, step, region), uses, inputs, absorbed });
  }
  return needs.reverse();
}

/** Lets the steps that are slow to name their needs work them out, while a cancel can be heard. */
export async function beforeNeeds(
  job: Job,
  targets: readonly Step[],
  region: Region,
): Promise<void> {
  const steps = upstreamSteps(targets).reverse();
  if (!steps.some(({ node }) => node.beforeNeeds)) return;
  const regions = new Map(targets.map((step) => [step, region]));
  for (const step of steps) {
    const asked = regions.get(step);
    if (!asked) continue;
    await step.node.beforeNeeds?.(asked, { prepared: step.prepared, breathe: () => job.breathe() });
    for (const [name, input] of Object.entries(step.inputs)) {
      const needed = regionNeeded(step, name, asked);
      if (!isEmpty(needed)) regions.set(input, enclose(needed, regions.get(input) ?? needed));
    }
  }
}

/** The needs that take work, as their heights are neither in memory nor on disk. */
export function uncomputed(needs: readonly Need[]): Need[] {
  return needs.filter(({ kept, spilled }) => !kept && !spilled);
}

/** The affine steps to fuse into this one: consecutive ones before it that have no other reader. */
function absorbedBy(memory: Memory, step: Step): Step[] {
  const isAffine = ({ prepared, inputs }: Step) => prepared?.affine && !inputs.mask;
  const absorbed = [];
  for (let one = step; isAffine(one) && isAffine(one = one.inputs.input);) {
    if (one.readers.size > 1 || one.recalled || one.spill || memory.keptBy(one)) break;
    absorbed.push(one);
  }
  return absorbed;
}

/** Widens a region to whole rows for a sequential source, so that neighbouring tiles reuse them. */
function widened(memory: Memory, { opened, grid }: Step, region: Region): Region {
  const rows = { ...region, x: 0, width: grid.width };
  return opened?.sequential && bytesOf(rows) <= memory.limit / 4 ? rows : region;
}

/** The peak memory, in bytes, of computing some needs, and the step that runs at that peak. */
export function costOf(memory: Memory, needs: readonly Need[]): { bytes: number; step: Step } {
  const left = new Map(needs.map((need) => [need.step, { ...need }]));
  let live = needs.reduce((sum, { kept }) => sum + (kept ? memory.spare(kept) : 0), 0);
  let peak = { bytes: live, step: needs.at(-1)!.step };
  for (const { step, region, kept, spilled, inputs } of needs) {
    if (kept) continue;
    if (region.width * region.height > MAX_CELLS) return { bytes: Infinity, step };
    live += bytesOf(region);
    const fields = spilled ? 0 : step.prepared?.scratch ?? (step.node.compute ? SCRATCH_FIELDS : 0);
    const bytes = live + (fields && fields * bytesOf(regionNeeded(step, "input", region)));
    if (bytes > peak.bytes) peak = { bytes, step };
    for (const input of Object.values(inputs)) {
      const need = left.get(input)!;
      if (--need.uses === 0 && !need.kept && !input.opened?.sequential) {
        live -= bytesOf(need.region);
      }
    }
  }
  return peak;
}
