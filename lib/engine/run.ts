import { blame, UsageError } from "../core/errors.ts";
import { WORLD_OPTIONS, type WorldOptions } from "../core/world.ts";
import {
  checkOptions,
  isPlainObject,
  type Options,
  unknownOption,
} from "../core/options/option.ts";
import { counted, figure, quote, suggestion } from "../core/text.ts";
import { settleTiling } from "../io/tiles/layout.ts";
import { type Controls, Job } from "./job.ts";
import { Plan } from "./plan.ts";
import type { Report } from "./report.ts";
import type { Step } from "./step.ts";
import { IN_WORKER } from "./worker.ts";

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
    const forJob = names.includes(name) && !Object.hasOwn(own, name);
    // Any other unknown name gets the step's own message, as in a file or the flags.
    if (!forJob && suggestion(name, names) && !suggestion(name, Object.keys(own))) {
      throw blame(step, unknownOption(name, names));
    }
    (forJob ? job : rest)[name] = value;
  }
  return [job, rest];
}

/** Checks a job's options, and runs it to its end. */
export async function runJob<T>(
  { signal, onProgress, onReport, ...world }: JobOptions,
  reporting: boolean,
  action: (job: Job, plan: Plan) => Promise<T>,
  tiled = false,
): Promise<{ result: T; report: Report }> {
  if (IN_WORKER) {
    throw new UsageError("a file that exports a node must not also build; workers import it");
  }
  const controls = { signal, onProgress, onReport };
  for (const [name, Kind] of Object.entries(CONTROLS)) {
    const value = controls[name as keyof Controls];
    if (value === undefined || value instanceof Kind) continue;
    throw new UsageError(`${name} must be of type ${Kind.name}, got ${quote(value)}`);
  }
  const job = new Job(
    settleTiling(checkOptions("world", WORLD_OPTIONS, world), tiled),
    controls,
    reporting,
  );
  try {
    const plan = new Plan(job);
    const result = await action(job, plan);
    // A terrain's line is about the first grid that it was computed on, and not about an overview.
    const worked = plan.steps.filter(({ outcomes }) => outcomes.length > 0);
    for (const [step] of Map.groupBy(worked, ({ report }) => report).values()) summarise(step);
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
