import type { Opened, Tools } from "../core/definition.ts";
import { bandOf, type Field } from "../core/field.ts";
import { covers, type Region, wholeOf } from "../core/grid.ts";
import { CellSet } from "./cell_set.ts";
import type { Job } from "./job.ts";
import { Spill } from "./spill.ts";
import { setSpill, type Step } from "./step.ts";

/** After this many rewinds of a sequential source, its reader is taken to need random access. */
const MOST_RETURNS = 2;

/** The most cells that are decoded at once on their way to a spill. */
const SPILLED_AT_ONCE = 2 ** 21;

/** Reads a region of a source. */
export async function readSource(
  job: Job,
  step: Step,
  region: Region,
  tools: Tools,
): Promise<Field> {
  const { memory } = job;
  // Rows that the last strip had too are carried over, so that a file is decoded only once.
  const last = memory.keptBy(step);
  const goesOn = last?.x === region.x && last.width === region.width && last.y <= region.y;
  const rows = goesOn ? Math.max(0, last.y + last.height - region.y) : 0;
  const carried = rows ? bandOf(last!, { ...region, height: rows }).data.slice() : [];
  memory.drop(step);
  const rest = { ...region, y: region.y + rows, height: region.height - rows };
  if (keepsReturning(step, rest)) await decodeToSpill(job, step, wholeOf(step.grid), tools);
  const out = memory.takeField(region);
  out.data.set(carried);
  if (step.spill && covers(step.spill.region, rest)) await step.spill.read(bandOf(out, rest));
  // A scan knows a heightmap's totals by the very array that was filled; see `copyHeights`.
  else await step.opened!.read(rows ? bandOf(out, rest) : out, tools);
  return out;
}

/**
 * Decodes a region of a sequential source once, for a reader that will not go from top to bottom.
 */
export function spillSource(job: Job, step: Step, region: Region): Promise<void> {
  const wanted = keepsReturning(step, region) ? wholeOf(step.grid) : region;
  return job.work(step.report, (tools) => decodeToSpill(job, step, wanted, tools));
}

/** Records a read, and tells whether a sequential source has been rewound too often. */
function keepsReturning(step: Step, region: Region): boolean {
  if (!step.opened!.sequential) return false;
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

/** The files that a source's heights come from, and the companions that they have or could have. */
export function filesBehind({ origins = [] }: Opened): string[] {
  return origins.flatMap((one) =>
    ArrayBuffer.isView(one) ? [] : typeof one === "string" ? one : one.path
  );
}
