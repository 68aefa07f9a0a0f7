import { groupBy } from "../core/portable.ts";
import type { Host } from "../core/host.ts";
import { blame, UsageError } from "../core/errors.ts";
import { type World, WORLD_OPTIONS, type WorldOptions } from "../core/world.ts";
import {
  checkOptions,
  isPlainObject,
  type Options,
  unknownOption,
} from "../core/options/option.ts";
import { counted, figure, quote, suggestion } from "../core/text.ts";
import { type Controls, Job } from "./job.ts";
import { type Adapter, Plan } from "./plan.ts";
import type { Report } from "./report.ts";
import type { Step } from "./step.ts";
import { inWorker } from "./worker.ts";

/** The world to build in, and the means to follow and stop the work. */
export interface JobOptions extends WorldOptions, Controls {}

const CONTROLS = { signal: AbortSignal, onProgress: Function, onReport: Function };

/** Splits a step's options into the job's and its own. Its own win where both have a name. */
export function splitJobOptions(step: string, given: unknown, own: Options): [JobOptions, object] {
  const names = [...Object.keys(WORLD_OPTIONS), ...Object.keys(CONTROLS)];
  const job: Record<string, unknown> = {}, rest: Record<string, unknown> = {};
  if (!isPlainObject(given ??= {})) {
    throw new UsageError(`${step}: options must be an object, got ${quote(given)}`);
  }
  for (const [name, value] of Object.entries(given as object)) {
    const isOwn = Object.hasOwn(own, name), forJob = !isOwn && names.includes(name);
    // Any other unknown name gets the step's own message, as in a file or the flags.
    if (!forJob && !isOwn && suggestion(name, names) && !suggestion(name, Object.keys(own))) {
      throw blame(step, unknownOption(name, names));
    }
    (forJob ? job : rest)[name] = value;
  }
  return [job, rest];
}

/** All that a job is handed. */
export interface Execution {
  host: Host;
  world: World;
  controls: Controls;
  /** Whether anyone will read the report. */
  reporting: boolean;
  adapt?: Adapter;
}

/** Checks a job's options, and splits them into the world and the controls. */
export function checkJobOptions(
  { signal, onProgress, onReport, ...world }: JobOptions,
): Pick<Execution, "world" | "controls"> {
  if (inWorker()) {
    throw new UsageError("a file that exports a node must not also build; workers import it");
  }
  const controls = { signal, onProgress, onReport };
  for (const [name, Kind] of Object.entries(CONTROLS)) {
    const value = controls[name as keyof Controls];
    if (value === undefined || value instanceof Kind) continue;
    throw new UsageError(`${name} must be of type ${Kind.name}, got ${quote(value)}`);
  }
  return { world: checkOptions("world", WORLD_OPTIONS, world), controls };
}

/** Runs a job to its end. */
export async function execute<T>(
  { host, world, controls, reporting, adapt }: Execution,
  action: (job: Job, plan: Plan) => Promise<T>,
): Promise<{ result: T; report: Report }> {
  const job = new Job(host, world, controls, reporting);
  try {
    const plan = new Plan(job, adapt);
    const result = await action(job, plan);
    // A terrain's line is about the first grid that it was computed on, and not about an overview.
    const worked = plan.steps.filter(({ outcomes }) => outcomes.length > 0);
    for (const [step] of groupBy(worked, ({ report }) => report).values()) summarise(step);
    return { result, report: job.conclude() };
  } finally {
    job.end();
  }
}

/** Adds to a step's report what its kernel found. */
function summarise({ node, terrain, outcomes, prepared, heights, report }: Step): void {
  if (node.reportsChange) {
    const changed = outcomes.reduce((sum, { change }) => sum + change!.cells, 0);
    const largestChange = outcomes.reduce((most, { change }) => Math.max(most, change!.largest), 0);
    const most = `, by at most ${figure(largestChange, 3)}${heights!.relative ? "" : " m"}`;
    report.notes.unshift(`changed ${counted(changed, "cell")}${changed ? most : ""}`);
    Object.assign(report, { changed, largestChange });
  }
  const results = outcomes.map(({ result }) => result);
  const note = node.report?.(results, { options: terrain.options, prepared });
  if (note) report.notes.push(note);
}
