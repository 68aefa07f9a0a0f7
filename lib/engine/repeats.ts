import { intersection, type Region, wholeOf } from "../core/grid.ts";
import type { Job } from "./job.ts";
import { costOf, findNeeds, type Need, uncomputed } from "./needs.ts";
import { COLUMN } from "./spill.ts";
import { reachOf, regionNeeded, type Step } from "./step.ts";

// The ways in which a map that is larger than memory would be computed again and again. Each is
// mended by a spill, which costs about as much as one cheap step.

/** An area of a step to compute in squares. */
export interface Squares {
  step: Step;
  area: Region;
  side: number;
}

/**
 * How many times over a step may read its input, through overlapping margins, before it is computed
 * in squares instead of strips.
 */
const MOST_REPEATS = { slow: 2, quick: 4 };

/**
 * Records a survey (a pass that only measures) of a region. True if the step's result should now be
 * saved: earlier surveys have already computed this share of some step, or this one computes that
 * share of a slow step.
 */
export function repeatsSurvey(
  { memory }: Job,
  target: Step,
  region: Region,
  share: number,
): boolean {
  let repeats = false;
  for (const { step, region: needed } of uncomputed(findNeeds(memory, [target], region))) {
    // Such a file is as quick to read as a spill.
    if (step.opened && !step.opened.sequential) continue;
    const before = step.surveyed ?? 0;
    step.surveyed = before + cellsOf(needed);
    repeats ||=
      (step.prepared?.slow ? step.surveyed : before) >= share * cellsOf(wholeOf(step.grid));
  }
  return repeats;
}

/**
 * The nearest step upstream of a surveyed one that has other readers, as where a mask branches off.
 */
export function lastFork({ memory }: Job, target: Step): Need | undefined {
  const needs = uncomputed(findNeeds(memory, [target], wholeOf(target.grid)));
  const steps = new Set(needs.flatMap(({ step, absorbed }) => [step, ...absorbed]));
  return needs.findLast(({ step }) =>
    step !== target && !step.opened && [...step.readers].some((one) => !steps.has(one))
  );
}

/**
 * A reshaper that reads a step far from where another reader does, as when a map is blended with
 * its mirror image. Each strip would need all that lies between the two.
 */
export function farApart(
  { memory }: Job,
  targets: Step[],
  row: Region,
  area: Region,
): Need | undefined {
  const needs = findNeeds(memory, targets, row), together = regionsOf(needs);
  const found = uncomputed(needs).find(({ step, region }) =>
    step.node.role === "reshaper" &&
    findNeeds(memory, [step], region).some(({ step, region, kept }) =>
      !kept && cellsOf(together.get(step) ?? region) > 8 * cellsOf(region)
    )
  );
  return found &&
    uncomputed(findNeeds(memory, targets, area)).find(({ step }) => step === found.step);
}

/**
 * The step with the longest reach, if strips are so thin that most of its work is margin, and
 * squares in the same memory would waste much less.
 */
export function betterInSquares(
  { memory }: Job,
  targets: Step[],
  strip: Region,
  area: Region,
  strips: number,
): Squares | undefined {
  const needs = findNeeds(memory, targets, strip), all = findNeeds(memory, targets, area);
  const [inStrip, inAll] = [regionsOf(needs), regionsOf(all)];
  const [farthest] = uncomputed(all).filter(({ step }) => inStrip.has(step) && reachOf(step)[1] > 0)
    .sort((a, b) => reachOf(b.step)[1] - reachOf(a.step)[1]);
  if (!farthest) return undefined;
  const { step, region } = farthest, { input } = step.inputs;
  if (!inStrip.has(input)) return undefined;
  const repeats = strips * cellsOf(inStrip.get(input)!) / cellsOf(inAll.get(input)!);
  if (repeats <= MOST_REPEATS[step.prepared?.slow ? "slow" : "quick"]) return undefined;

  const middle = (side: number) => {
    const [width, height] = [Math.min(side, region.width), Math.min(side, region.height)];
    const x = region.x + (region.width - width >> 1), y = region.y + (region.height - height >> 1);
    return { x, y, width, height };
  };
  const room = costOf(memory, needs).bytes;
  const fits = (side: number) =>
    costOf(memory, findNeeds(memory, [step], middle(side))).bytes <= room;
  let side = 0;
  while (side < region.width && fits(side + COLUMN)) side += COLUMN;
  if (side === 0) return undefined;
  const [x, y] = reachOf(step);
  const inSquares = (1 + 2 * x / side) * (1 + 2 * y / side);
  return 1.25 * inSquares < repeats ? { step, area: region, side } : undefined;
}

/**
 * A step whose rows run aslant through its input or inset, if each strip would need so much of
 * it that squares cost much less.
 */
export function aslant({ memory }: Job, targets: Step[], area: Region): Squares | undefined {
  for (const { step, region, inputs } of uncomputed(findNeeds(memory, targets, area))) {
    const name = step.node.inset?.name ?? "input";
    if (!step.prepared?.uneven || !inputs[name]) continue;
    const room = memory.limit / 4;
    const fit = (parts: Region[]) =>
      parts.every((part) => costOf(memory, findNeeds(memory, [step], part)).bytes <= room);
    const read = (parts: Region[]) =>
      parts.reduce((sum, part) => sum + cellsOf(regionNeeded(step, name, part)), 0) /
      parts.reduce((sum, part) => sum + cellsOf(part), 0);
    let rows = region.height;
    while (rows >= 1 && !fit(samplesOf(region, region.width, rows))) rows >>= 1;
    if (rows === region.height) continue;
    let side = COLUMN * 2 ** Math.floor(Math.log2(Math.sqrt(room / 4) / COLUMN));
    while (side > COLUMN && !fit(samplesOf(region, side, side))) side /= 2;
    side = Math.max(side, COLUMN);
    const inStrips = rows ? read(samplesOf(region, region.width, rows)) : Infinity;
    if (inStrips > 2 * read(samplesOf(region, side, side))) return { step, area: region, side };
  }
}

/** The most parts of an area that are looked at to judge them all. */
const MOST_SAMPLES = 100;

/** An area cut into parts of a size or, if there are very many, an even spread of them. */
export function samplesOf(area: Region, width: number, height: number): Region[] {
  const [across, down] = [Math.ceil(area.width / width), Math.ceil(area.height / height)];
  const columns = Math.min(across, Math.sqrt(MOST_SAMPLES));
  const rows = Math.min(down, Math.floor(MOST_SAMPLES / columns));
  return Array.from({ length: columns * rows }, (_, k) => {
    const x = area.x + width * Math.floor((k % columns + 0.5) * across / columns);
    const y = area.y + height * Math.floor((Math.floor(k / columns) + 0.5) * down / rows);
    return intersection({ x, y, width, height }, area);
  });
}

export function regionsOf(needs: readonly Need[]): Map<Step, Region> {
  return new Map(needs.map(({ step, region }) => [step, region]));
}

function cellsOf({ width, height }: Pick<Region, "width" | "height">): number {
  return width * height;
}
