// Sources that can be decoded only from the top. A reader that goes another way gets a spill.

import type { Tools } from "../core/definition.ts";
import { bandOf } from "../core/field.ts";
import { covers, type Region, wholeOf } from "../core/grid.ts";
import { CellSet } from "./cell_set.ts";
import type { Job } from "./job.ts";
import { findNeeds, type Need, uncomputed } from "./needs.ts";
import { regionsOf } from "./repeats.ts";
import { Spill } from "./spill.ts";
import { setSpill, type Step } from "./step.ts";

/** After this many rewinds of a sequential source, its reader is taken to need random access. */
const MOST_RETURNS = 2;

/** The most cells that are decoded at once on their way to a spill. */
const SPILLED_AT_ONCE = 2 ** 21;

/** Records a read, and spills the whole source if it has been rewound too often. */
export async function spillIfRewound(
  job: Job,
  step: Step,
  region: Region,
  tools: Tools,
): Promise<void> {
  if (keepsReturning(step, region)) await decodeToSpill(job, step, wholeOf(step.grid), tools);
}

/** Decodes once what a pass that starts with `first` would read out of order. */
export async function spillOutOfOrder(
  job: Job,
  targets: Step[],
  first: Region,
  area: Region,
): Promise<void> {
  for (const { step, region } of outOfOrder(job, targets, first, area)) {
    const wanted = keepsReturning(step, region) ? wholeOf(step.grid) : region;
    await job.work(step.report, (tools) => decodeToSpill(job, step, wanted, tools));
  }
}

/**
 * The sequential sources that a pass does not read from top to bottom, with what it needs of each.
 */
function outOfOrder(
  { memory }: Job,
  targets: Step[],
  firstStrip: Region,
  area: Region,
): Need[] {
  const first = regionsOf(findNeeds(memory, targets, firstStrip));
  // A first square that needs nothing of a source says nothing of the order of the others.
  const inSquares = firstStrip.width < area.width;
  return uncomputed(findNeeds(memory, targets, area)).filter(({ step, region }) =>
    step.opened?.sequential &&
    (first.has(step) ? !covers(first.get(step)!, { ...region, height: 1 }) : inSquares)
  );
}

/** Records a read, and tells whether a sequential source has been rewound too often. */
function keepsReturning(step: Step, region: Region): boolean {
  const decoding = step.decoding ??= { row: 0, returns: 0, seen: new CellSet() };
  const returns = decoding.seen.add(region).length > 0 && region.y < decoding.row;
  decoding.row = region.y + region.height;
  return returns && ++decoding.returns >= MOST_RETURNS;
}

async function decodeToSpill(job: Job, step: Step, region: Region, tools: Tools): Promise<void> {
  const { memory } = job, spill = Spill.open(job, region);
  if (!spill) return;
  memory.drop(step);
  const rows = Math.ceil(Math.min(SPILLED_AT_ONCE, memory.limit / 16) / region.width);
  const field = memory.takeField({ ...region, height: Math.min(rows, region.height) });
  for (let y = region.y, end = y + region.height; y < end && spill.isOpen; y += rows) {
    const band = bandOf({ ...field, y }, { ...region, y, height: Math.min(rows, end - y) });
    await step.opened!.read(band, tools);
    await spill.write(band, band);
  }
  memory.release(field.data.buffer);
  if (spill.isOpen) setSpill(step, spill);
}
