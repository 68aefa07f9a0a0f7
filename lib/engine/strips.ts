import { type Resource, Resources } from "../core/portable.ts";
import { blame, DrumlinError, UsageError } from "../core/errors.ts";
import type { Strip, StripOptions } from "../core/definition.ts";
import { copyRegion, type Field } from "../core/field.ts";
import { covers, grow, type Pair, type Region, squaresOf, wholeOf } from "../core/grid.ts";
import { counted } from "../core/text.ts";
import { evaluate, finishReading, type HeldFields, keepWhole } from "./evaluate.ts";
import type { Job } from "./job.ts";
import { bytesOf } from "./memory.ts";
import { beforeNeeds, costOf, findNeeds, uncomputed } from "./needs.ts";
import { threadsFor } from "./parallel.ts";
import {
  aslant,
  betterInSquares,
  farApart,
  lastFork,
  repeatsSurvey,
  samplesOf,
  type Squares,
} from "./repeats.ts";
import { spillSources } from "./sources.ts";
import { Spill } from "./spill.ts";
import { reachOf, setSpill, type Step } from "./step.ts";

// Fields get half of a job's memory, and the rest is for compressing, the workers and the runtime.
// Only work whose reach leaves no other way takes more.

/** The most cells in one pass over a map: 262,144², which takes some minutes. */
export const MAX_SCANNED_CELLS = 2 ** 36;

/** Cells per thread in a strip that is streamed and not kept. With fewer, threads often wait. */
const PASSING_CELLS = 2 ** 21;

interface PassOptions extends Omit<StripOptions, "beside"> {
  /** True if this pass only measures the map, so that another will follow. */
  survey?: boolean;
  /** Gets a copy of the area. It need not be in shared memory. */
  into?: Field;
}

/** Once a survey's windows have cost this share of a map, it is computed whole for the rest. */
const WINDOWED_SHARE = 1 / 4;

/** Computes an area of some steps, at once if the memory allows, and else in strips. */
export async function* stripsOf(
  job: Job,
  targets: Step[],
  how: PassOptions,
): AsyncGenerator<Strip> {
  const { grid } = targets[0];
  const { area = wholeOf(grid), reach = 0 } = how;
  if (grid.endless && !how.area) {
    throw new UsageError("it has to see the whole map, so it cannot be used in an endless world");
  }
  if (area.width * area.height > MAX_SCANNED_CELLS) {
    throw new DrumlinError(
      `it has to see the whole map, but ${area.width} × ${area.height} is past the limit of ` +
        `${counted(MAX_SCANNED_CELLS, "cell")} (262,144 × 262,144) for that`,
    );
  }
  const margin: Pair = [reach, reach];
  await beforeNeeds(job, targets, grow(area, margin, grid));
  if (how.area && job.ahead.length > 0) {
    await computeAhead(job, targets, grow(area, margin, grid), margin);
  }
  const shrunk = await shrinkFirst(job, targets, grow(area, margin, grid));
  try {
    yield* cut(job, targets, { ...how, area });
  } finally {
    shrunk.dispose();
  }
}

/** Computes a region of a step into one field, strip by strip if need be. */
export async function windowOf(
  job: Job,
  step: Step,
  region: Region,
  survey: boolean,
): Promise<HeldFields> {
  await beforeNeeds(job, [step], region);
  if (survey && repeatsSurvey(job, step, region, WINDOWED_SHARE)) await holdWhole(job, step);
  const shrunk = await shrinkFirst(job, [step], region);
  try {
    return await assemble(job, step, region);
  } finally {
    shrunk.dispose();
  }
}

/** Computes a whole map for later readers: into memory, or else into a spill. */
export async function holdWhole(job: Job, step: Step): Promise<void> {
  const whole = wholeOf(step.grid);
  if (bytesOf(whole) > job.memory.limit / 4 - job.memory.pinned) {
    await spillStrips(job, step, whole);
  } else (await windowOf(job, step, whole, false)).dispose();
}

/** Computes an area of a step into a spill. Tells if that could be done. */
async function spillStrips(job: Job, step: Step, area: Region): Promise<boolean> {
  const spill = Spill.open(job, area);
  if (!spill) return false;
  for await (const { rows, field } of cut(job, [step], { area })) {
    await spill.write(field, rows);
    if (!spill.isOpen) return false;
  }
  return switchToSpill(job, step, spill);
}

/** Computes an area of a step into a spill, in squares. Tells if that could be done. */
async function spillSquares(job: Job, { step, area, side }: Squares): Promise<boolean> {
  const spill = Spill.open(job, area);
  if (!spill) return false;
  await spillSources(job, [step], squaresOf(area, side).next().value, area);
  const count = Math.ceil(area.width / side) * Math.ceil(area.height / side);
  let done = 0;
  for (const square of squaresOf(area, side)) {
    const portion = job.portion(done++, count), result = await evaluate(job, [step], square);
    await spill.write(result.fields[0], square);
    result.dispose();
    portion.dispose();
    if (!spill.isOpen) return false;
  }
  return switchToSpill(job, step, spill);
}

/**
 * Makes a step read from its finished spill, and frees the upstream results that only it needed.
 */
function switchToSpill(job: Job, target: Step, spill: Spill): boolean {
  if (!spill.isOpen) return false;
  const needs = uncomputed(findNeeds(job.memory, [target], spill.region));
  setSpill(target, spill);
  if (!covers(spill.region, wholeOf(target.grid))) return true;
  for (const step of needs.reverse().flatMap(({ step, absorbed }) => [step, ...absorbed])) {
    if (step === target || step.readers.size === 0) finishReading(job, step);
  }
  return true;
}

async function assemble(job: Job, step: Step, region: Region): Promise<HeldFields> {
  if (fits(job, [step], region)) return await evaluate(job, [step], region);
  const { memory } = job;
  memory.check(1.1 * bytesOf(region), `it needs ${region.width} × ${region.height} cells at once`);
  const field = memory.takeField(region);
  for await (const strip of cut(job, [step], { area: region })) {
    copyRegion(field, strip.field, strip.rows);
  }
  if (covers(region, wholeOf(step.grid))) keepWhole(job, step, field);
  return { fields: [field], dispose: () => memory.release(field.data.buffer) };
}

async function* cut(
  job: Job,
  targets: Step[],
  how: PassOptions & { area: Region },
): AsyncGenerator<Strip> {
  const { area, reach = 0, rows: multiple = 1, first } = how;
  const [target] = targets;
  const grown = (rows: Region) => grow(rows, [reach, reach], target.grid);
  const worthSaving = how.survey && covers(area, wholeOf(target.grid)) &&
    !fits(job, targets, area) && repeatsSurvey(job, target, area, 1);
  const fork = worthSaving && lastFork(job, target);
  if (fork) await spillStrips(job, fork.step, fork.region);
  const tallest = await planStrips(job, targets, area, multiple, grown);
  const passing = how.last && first !== "south";
  const height = Math.min(
    tallest,
    passing ? multiple * Math.ceil(passingHeight(job, targets, grown(area)) / multiple) : Infinity,
  );
  const count = Math.ceil(area.height / height);
  const rowsOf = (n: number) => {
    const top = (first === "south" ? count - 1 - n : n) * height;
    return { ...area, y: area.y + top, height: Math.min(height, area.height - top) };
  };
  if (count > 1) await spillSources(job, targets, grown(rowsOf(0)), grown(area));
  const spill = worthSaving ? Spill.open(job, area) : undefined;
  for (let n = 0; n < count; n++) {
    const rows = rowsOf(n);
    const held = new Resources();
    try {
      held.use(job.portion(n, count));
      const result = held.use(await evaluate(job, targets, grown(rows), how.into));
      const [field, ...others] = result.fields;
      await spill?.write(field, rows);
      yield { rows, field, others };
    } finally {
      held.dispose();
    }
  }
  if (spill) switchToSpill(job, target, spill);
}

/** Spills the steps that strips would compute over and over, and gives the height of a strip. */
async function planStrips(
  job: Job,
  targets: Step[],
  area: Region,
  multiple: number,
  grown: (rows: Region) => Region,
): Promise<number> {
  while (!fits(job, targets, grown(area))) {
    const slanting = aslant(job, targets, grown(area));
    if (slanting && await spillSquares(job, slanting)) continue;
    const apart = farApart(job, targets, grown({ ...area, height: 1 }), grown(area));
    if (apart && await spillStrips(job, apart.step, apart.region)) continue;
    const height = stripHeight(job, targets, area, multiple, grown);
    const strip = grown({ ...area, y: area.y + (area.height - height >> 1), height });
    const squares = betterInSquares(job, targets, strip, grown(area), area.height / height);
    if (!squares || !await spillSquares(job, squares)) return height;
  }
  return area.height;
}

/**
 * The strip height for a map that is streamed and never read again. Short strips reuse their
 * buffers, which is faster than touching fresh memory. With no sure gain, there is no limit.
 */
function passingHeight({ memory, world, host }: Job, targets: Step[], region: Region): number {
  const threads = threadsFor(region, world.threads, host.threads);
  const rows = Math.ceil(PASSING_CELLS * threads / region.width);
  if (rows >= region.height || !covers(region, wholeOf(targets[0].grid))) return Infinity;
  const strip = { ...region, y: region.height - rows >> 1, height: rows };
  const needs = findNeeds(memory, targets, strip).filter(({ kept }) => !kept);
  const steps = new Set(needs.map(({ step }) => step));
  const gains = needs.every(({ step, region, spilled }) => {
    const otherReaders = [...step.readers].filter((one) => !steps.has(one)).length;
    // Other files may decode a block again for each strip that touches it.
    const cheap = spilled || (step.opened ? step.opened.sequential : step.node.band);
    return cheap && otherReaders <= (targets.includes(step) ? 1 : 0) &&
      step.grid === targets[0].grid && region.height <= 1.05 * rows;
  });
  return gains && needs.length > 0 ? rows : Infinity;
}

function stripHeight(
  job: Job,
  targets: Step[],
  area: Region,
  multiple: number,
  grown: (rows: Region) => Region,
): number {
  const { memory } = job;
  const uneven = uncomputed(findNeeds(memory, targets, grown(area)))
    .some(({ step }) => step.prepared?.uneven);
  const needsOf = (rows: number) => {
    // A strip in the middle has a margin on both sides.
    const height = Math.min(rows, area.height), y = area.y + (area.height - height >> 1);
    const strips = uneven ? samplesOf(area, area.width, height) : [{ ...area, y, height }];
    return strips.map((strip) => findNeeds(memory, targets, grown(strip)))
      .map((needs) => ({ needs, bytes: costOf(memory, needs).bytes }))
      .reduce((a, b) => b.bytes > a.bytes ? b : a).needs;
  };
  const cost = (rows: number) => costOf(memory, needsOf(rows)).bytes;
  const room = memory.limit / 2 - memory.pinned;
  // Heights that are at hand are not worth strips so thin that most of their work is margin.
  for (const { step, kept } of 2 * cost(multiple) > room ? needsOf(multiple) : []) {
    if (kept && memory.spare(kept) > room / 2) memory.drop(step);
  }
  const least = cost(multiple);
  checkRoom(job, Math.min(1.25 * least, cost(area.height)), needsOf(multiple).map((n) => n.step));
  // Taller strips only pay while they save margins. The pool holds on to each pass's buffers.
  const useful = Math.min(room, Math.max(memory.limit / 4, 16 * least));
  const allowed = Math.min(Math.max(useful, 2 * least), memory.limit - memory.pinned);

  let low = 1, high = Math.ceil(area.height / multiple);
  const most = high;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (cost(middle * multiple) <= allowed) low = middle;
    else high = middle - 1;
  }
  // Strips of one size use the same buffers.
  return multiple * Math.ceil(most / Math.ceil(most / low));
}

function checkRoom({ memory }: Job, bytes: number, steps: Step[]): void {
  const farthest = steps.reduce((a, b) => reachOf(b)[1] > reachOf(a)[1] ? b : a);
  const reach = reachOf(farthest)[1];
  const why = reach > 1 ? `looks ${counted(reach, "cell")} around each cell` : "has very long rows";
  try {
    if (bytes === Infinity) {
      throw new DrumlinError(`it ${why}, which is past the limit of any memory`);
    }
    memory.check(bytes, `it ${why}`);
  } catch (error) {
    throw blame(farthest.node.name, error);
  }
}

function fits({ memory }: Job, targets: Step[], region: Region): boolean {
  const needs = findNeeds(memory, targets, region);
  return needs.every(({ kept }) => kept) ||
    costOf(memory, needs).bytes <= memory.limit / 2 - memory.pinned;
}

/** Computes a tile together with those that come next, so that they share their margins. */
async function computeAhead(job: Job, targets: Step[], tile: Region, margin: Pair): Promise<void> {
  if (findNeeds(job.memory, targets, tile).every(({ kept }) => kept)) return;
  const region = job.ahead.map((region) => grow(region, margin, targets[0].grid))
    .find((region) => covers(region, tile) && fits(job, targets, region));
  if (!region) return;
  const result = await evaluate(job, targets, region);
  targets.forEach((step, n) => job.memory.keep(step, result.fields[n]));
  result.dispose();
}

/** Computes downsampled steps whole first, since a small margin on one is a vast one upstream. */
async function shrinkFirst(job: Job, targets: Step[], region: Region): Promise<Resource> {
  // If this fails, the job's end frees them.
  const results = new Resources();
  if (fits(job, targets, region)) return results;
  for (const { step, region: needed, kept } of findNeeds(job.memory, targets, region)) {
    const small = step.node.role === "reshaper" && bytesOf(needed) <= job.memory.limit / 16;
    if (kept || !small || fits(job, [step], needed)) continue;
    job.memory.keep(step, results.use(await assemble(job, step, needed)).fields[0]);
  }
  return results;
}
