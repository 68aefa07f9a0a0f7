import { DrumlinError, UsageError } from "../core/errors.ts";
import type {
  Definition,
  Heights,
  Input,
  Prepared,
  Statistics,
  Tag,
  Tools,
} from "../core/definition.ts";
import type { Pair } from "../core/grid.ts";
import { isPlainObject } from "../core/options/option.ts";
import type { Files } from "../core/host.ts";
import { shapeFilesOf } from "../core/terrain.ts";
import { figure, quote } from "../core/text.ts";
import { checkPreparedEndless, endlessOf, extendsSouth } from "./endless.ts";
import type { Job } from "./job.ts";
import type { Plan } from "./plan.ts";
import { filesBehind } from "./sources.ts";
import { scan } from "./statistics.ts";
import { contextOf, gridSeenBy, reachOf, type Step, upstreamSteps } from "./step.ts";
import { stretch } from "./stretch.ts";
import { MAX_SCANNED_CELLS, stripsOf, windowOf } from "./strips.ts";
import { fileBehind, weightNote } from "./weights.ts";

const GENERATED: Heights = { range: [0, 1], relative: true, holes: true };

/** The step behind each input, which nodes do not see. */
const STEPS = new WeakMap<Input, Step>();

/** What `memo` has made, for as long as the step or the terrain is in use. */
const MEMOS = new WeakMap<object, Map<string, unknown>>();

/** Prepares a step and all that it reads, inputs first, which settles each one's range. */
export async function prepare(job: Job, plan: Plan, target: Step): Promise<void> {
  for (const step of upstreamSteps([target], ({ heights }) => heights !== undefined)) {
    if (step.heights || step.node.role === "output") continue;
    await job.work(step.report, (tools) => prepareStep(job, plan, step, tools));
  }
}

/** A prepared step as `reader` sees it. Scans are timed and noted as the work of `tools`' owner. */
export function inputOf(
  job: Job,
  plan: Plan,
  step: Step,
  tools: Tools,
  reader?: Definition,
): Input {
  async function once<T>(name: string, find: () => Promise<T>, finder?: Definition): Promise<T> {
    if (!step.findings.has(name)) {
      step.findings.set(name, await (job.store?.once(step, name, find, finder) ?? find()));
    }
    return step.findings.get(name) as T;
  }
  const surveys = () => reader?.role !== "output" && step.readers.size > 0;
  const input: Input = {
    ...step.heights!,
    grid: reader ? gridSeenBy(reader, step.grid) : step.grid,
    ownCell: step.ownCell,
    fromFile: step.fromFile,
    tag: (tag, how) => findTag(step, tag, how?.inherited),
    history: (tag) => historyOf(step, tag, tools.note),
    metresPerUnit: () => input.relative ? relativeHeight(job, step, tools, reader) : 1,
    heightGuessed: step.heights?.relative === true && isHeightGuessed(job, step),
    get extendsSouth() {
      return extendsSouth(step);
    },
    get extendsAllWays() {
      return extendsSouth(step) &&
        upstreamSteps([step]).every(({ terrain }) => endlessOf(terrain) === true);
    },
    statistics: () => once("statistics", () => scan(input, tools)),
    once: (name, find) => once(name, find, reader),
    async window(region, use) {
      const result = await windowOf(job, step, region, surveys());
      try {
        return await use(result.fields[0]);
      } finally {
        result.dispose();
      }
    },
    strips: ({ beside = [], ...how } = {}) =>
      stripsOf(job, [step, ...beside.map((other) => STEPS.get(other)!)], {
        ...how,
        survey: surveys(),
      }),
    async on(grid, how) {
      const other = how?.matching && upstreamSteps([step]).some(({ node }) => node.surveys)
        ? plan.resampled(step, grid)
        : await plan.on(step.terrain, grid, step.ownCell);
      await prepare(job, plan, other);
      return inputOf(job, plan, other, tools, reader);
    },
    upstream: (name) => step.inputs[name] && inputOf(job, plan, step.inputs[name], tools, reader),
    maker(tag) {
      if (findTag(step, tag) !== undefined) return input;
      const { role, band } = step.node;
      const inPlace = role === "filter" && band && !reachOf(step).some(Boolean);
      const alone = Object.keys(step.inputs).every((name) => name === "input" || name === "mask");
      return inPlace && alone ? input.upstream("input")!.maker(tag) : undefined;
    },
    jobHas: (name) => plan.steps.some(({ node }) => node.name === name),
    memo: (name, make) => memoOf(job, step, name, make),
  };
  STEPS.set(input, step);
  return input;
}

function memoOf<T>({ world, host }: Job, step: Step, name: string, make: () => T): T {
  const owner = world.endless && step.grid.endless ? step.terrain : step;
  const key = JSON.stringify([
    name,
    world.seed,
    world.size,
    world.resolution,
    step.ownCell,
    step.relativeHeight,
    owner === step ? [] : filesUnder(step, host.files).map((path) => host.files.stat(path)),
  ]);
  const memos = MEMOS.get(owner) ?? new Map<string, unknown>();
  MEMOS.set(owner, memos);
  if (!memos.has(key)) memos.set(key, make());
  return memos.get(key) as T;
}

/** The files of heights and of shapes that a step is made from. */
function filesUnder(step: Step, files: Files): string[] {
  return upstreamSteps([step]).flatMap(({ terrain, opened }) => [
    ...shapeFilesOf(terrain, files),
    ...opened ? filesBehind(opened) : [],
  ]);
}

function findTag<T>(last: Step, { name }: Tag<T>, inherited = false): T | undefined {
  for (let step: Step | undefined = last; step; step = inherited ? step.inputs.input : undefined) {
    const value = step.prepared?.tags?.[name];
    if (value !== undefined) return value as T;
  }
}

function historyOf<T>(last: Step, tag: Tag<T>, note: Tools["note"]): (T | undefined)[] {
  const values: (T | undefined)[] = [];
  let moved: string | undefined;
  for (let step: Step | undefined = last; step; step = step.inputs.input) {
    const value = findTag(step, tag);
    if (value !== undefined) values.unshift(moved ? undefined : value);
    if (value !== undefined && moved) {
      note(`left out the ${tag.name} of ${step.node.name}, as ${moved} has moved the ground since`);
    }
    const { role, shiftsGround, name } = step.node;
    if (shiftsGround || (role === "reshaper" && step.node !== stretch.definition)) moved = name;
  }
  return values;
}

async function prepareStep(job: Job, plan: Plan, step: Step, tools: Tools): Promise<void> {
  const recalled = await job.store?.recall?.(step);
  step.recalled = recalled?.field;
  for (const outcome of recalled?.outcomes ?? []) step.outcomes.push(outcome);
  const measure = () => measureStep(step, inputOf(job, plan, step, tools));
  if (step.opened) {
    const { range, relative, holes } = step.opened;
    step.heights = range && holes !== undefined
      ? { range: rounded(range), relative, holes }
      : measured(await measure(), relative, range);
    if (!step.terrain.options.weights || !job.reporting) return;
    // An image's range is that of its format, so only its cells show that it is all but black.
    const note = weightNote(step.heights, relative ? (await measure()).max : undefined);
    if (note) tools.note(note);
    return;
  }

  const ask = async () => {
    const notes: Parameters<Tools["note"]>[] = [];
    const noting: Tools = { ...tools, note: (...note) => void notes.push(note) };
    const context = contextOf(
      step,
      job.world.seed,
      (other) => inputOf(job, plan, other, noting, step.node),
    );
    return { prepared: await step.node.prepare?.({ ...context, ...noting }) ?? {}, notes };
  };
  // A store that holds whole maps is in memory, so it is worth asking about every node.
  const store = step.node.surveys || job.store?.recall ? job.store : undefined;
  const { prepared, notes } = await (store?.once(step, "prepared", ask) ?? ask());
  // A terrain's line is about the first grid that it was prepared on, and not about an overview.
  for (const note of job.noted.has(step.report) ? [] : notes) tools.note(...note);
  job.noted.add(step.report);
  const { mask } = step.inputs;
  // A file says this for itself.
  const note = mask && !mask.heights!.relative && !fileBehind(mask.terrain) &&
    weightNote(mask.heights!);
  if (note) tools.note(`in its mask, ${note}`);
  step.prepared = prepared;
  step.view = (tools) => inputOf(job, plan, step, tools, step.node);
  checkPrepared(step, prepared);
  if (step.grid.endless) checkPreparedEndless(step, prepared);
  const { range, relative, holes, looseRange } = statedHeights(job, step, tools);
  step.heights = range && (prepared.overshoot === undefined || step.grid.endless)
    ? { range: rounded(range), relative, holes, looseRange }
    : measured(await measure(), relative, range);
}

/** What a node says of its heights, with the defaults and the effect of its mask. */
function statedHeights(job: Job, step: Step, tools: Tools) {
  const { input, mask } = step.inputs, prepared = step.prepared!;
  const before = input?.heights ?? GENERATED;
  let { range = input ? undefined : before.range, relative = before.relative } = prepared;
  let { holes = true, looseRange = Object.values(step.inputs).some(hasLooseRange) } = prepared;
  if (range && prepared.overshoot && step.grid.endless) {
    range = [range[0] - prepared.overshoot, range[1] + prepared.overshoot];
    looseRange = true;
  }
  if (mask) {
    // Where the weight is 0 the input comes out as it is, so the result keeps the input's unit.
    if (relative !== before.relative) {
      const metres = relativeHeight(job, step, tools);
      step.toInputUnit = relative ? metres : 1 / metres;
    }
    const [low, high] = range ? rounded(range).map((bound) => bound * step.toInputUnit) : [];
    range &&= union([low, high], before.range);
    relative = before.relative;
    holes ||= before.holes;
    looseRange ||= hasLooseRange(input);
  }
  return { range, relative, holes, looseRange };
}

function hasLooseRange({ heights }: Step): boolean {
  return heights!.looseRange === true;
}

/** Refuses prepared data that cannot be copied to workers, even when the job has one thread. */
function checkPrepared({ node }: Step, prepared: Prepared): void {
  if ([prepared.reach ?? 0].flat().some((cells) => !(cells >= 0))) {
    throw new DrumlinError(`the reach must be at least 0, got ${quote(prepared.reach)}`);
  }
  const values = new Set<unknown>(node.band ? [prepared] : []);
  for (const value of values) {
    if (Object(value) !== value || ArrayBuffer.isView(value)) continue;
    if (!Array.isArray(value) && !isPlainObject(value)) {
      throw new DrumlinError(
        `prepare must return plain objects, arrays and typed arrays, got ${quote(value)}`,
      );
    }
    for (const inner of Object.values(value)) if (Object(inner) === inner) values.add(inner);
  }
}

async function measureStep(step: Step, input: Input): Promise<Statistics> {
  if (step.grid.endless) {
    throw new UsageError("an endless world cannot be measured, so prepare must return a range");
  }
  if (step.grid.width * step.grid.height > MAX_SCANNED_CELLS) {
    throw new DrumlinError("the map is too large to measure, so prepare must return a range");
  }
  // Read by the step itself, the measured map is kept even if it is the job's last.
  step.readers.add(step);
  const statistics = await input.statistics();
  if (step.readers.size > 1) step.readers.delete(step);
  return statistics;
}

function measured({ min, max, holes }: Statistics, relative: boolean, stated?: Pair): Heights {
  const found: Pair = Number.isNaN(min) ? stated ?? [0, 0] : [min, max];
  return { range: rounded(union(found, stated ?? found)), relative, holes: holes > 0 };
}

function union(a: Pair, b: Pair): Pair {
  return [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}

/** Rounds a range to float32. Rounding is monotonic, so it still bounds the rounded heights. */
function rounded(range: Pair): Pair {
  const [low, high] = range.map(Math.fround);
  if (Number.isFinite(low) && Number.isFinite(high) && low <= high) return [low, high];
  throw new DrumlinError(`the range must be finite, the lower bound first, got ${quote(range)}`);
}

function isHeightGuessed({ world }: Job, { grid }: Step): boolean {
  return (grid.relativeHeight ?? world.height) === undefined;
}

function relativeHeight(job: Job, step: Step, { note }: Tools, reader?: Definition): number {
  const metres = step.relativeHeight;
  if (isHeightGuessed(job, step)) {
    // After a step that has a `height`, the flag would be that step's.
    const where = reader?.options.height ? ", before the first step" : "";
    note(`took a relative height of 1 as ${figure(metres)} m (set it with --height${where})`, {
      assumedHeight: metres,
    });
  }
  return metres;
}
