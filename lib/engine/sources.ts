import type { Opened, Tools } from "../core/definition.ts";
import { bandOf, type Field } from "../core/field.ts";
import { covers, type Region } from "../core/grid.ts";
import { lazy } from "../core/lazy.ts";
import type { Job } from "./job.ts";
import { type Step, upstreamSteps } from "./step.ts";

const sequential = () => lazy<typeof import("./sequential.ts")>("lib/engine/sequential.ts");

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
  if (step.opened!.sequential) await (await sequential()).spillIfRewound(job, step, rest, tools);
  const out = memory.takeField(region);
  out.data.set(carried);
  if (step.spill && covers(step.spill.region, rest)) await step.spill.read(bandOf(out, rest));
  // A scan knows a heightmap's totals by the very array that was filled; see `copyHeights`.
  else await step.opened!.read(rows ? bandOf(out, rest) : out, tools);
  return out;
}

/**
 * Spills the sources that a pass over an area, which starts with `first`, would read out of order.
 */
export async function spillSources(
  job: Job,
  targets: Step[],
  first: Region,
  area: Region,
): Promise<void> {
  if (!upstreamSteps(targets).some(({ opened }) => opened?.sequential)) return;
  await (await sequential()).spillOutOfOrder(job, targets, first, area);
}

/** The files that a source's heights come from, and the companions that they have or could have. */
export function filesBehind({ origins = [] }: Opened): string[] {
  return origins.flatMap((one) =>
    ArrayBuffer.isView(one) ? [] : typeof one === "string" ? one : one.path
  );
}
