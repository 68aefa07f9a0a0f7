import { blame, UsageError } from "../core/errors.ts";
import { type Host, platformHost } from "../core/host.ts";
import type { Job } from "../engine/job.ts";
import type { Plan } from "../engine/plan.ts";
import type { Report } from "../engine/report.ts";
import { checkJobOptions, execute, type JobOptions } from "../engine/run.ts";
import { fitterFor } from "../io/targets/fit.ts";
import { settleTiling } from "../io/tiles/layout.ts";

/** How a job is run, apart from the options that its user gives. */
export interface JobSetup {
  /** Default: the platform's, with no sandbox. */
  host?: Host;
  /** Whether anyone will read the report. */
  reporting?: boolean;
  /** Whether some output's name asks for tiles. */
  tiled?: boolean;
}

/** Checks a job's options, settles its tiles and its game engine, and runs it to its end. */
export async function runJob<T>(
  options: JobOptions,
  { host = platformHost(), reporting = false, tiled = false }: JobSetup,
  action: (job: Job, plan: Plan) => Promise<T>,
): Promise<{ result: T; report: Report }> {
  const { world: asked, controls } = checkJobOptions(options);
  if (asked.endless && (asked.for || asked.tileSize)) {
    const problem = `${asked.for ? "for" : "tile-size"} works on a whole map`;
    throw blame("world", new UsageError(`${problem}, so it cannot be used with endless`));
  }
  const world = settleTiling(asked, tiled);
  return await execute({ host, world, controls, reporting, adapt: fitterFor(world) }, action);
}
