import { blame, UsageError } from "../core/errors.ts";
import { type Host, platformHost } from "../core/host.ts";
import { lazy } from "../core/lazy.ts";
import type { World } from "../core/world.ts";
import type { Job } from "../engine/job.ts";
import type { Plan } from "../engine/plan.ts";
import type { Report } from "../engine/report.ts";
import { checkJobOptions, execute, type JobOptions } from "../engine/run.ts";

/** How a job is run, apart from the options that its user gives. */
export interface JobSetup {
  /** The host to run in. Default: the platform's, with no sandbox. */
  host?: Host;
  /** Whether anyone will read the report. */
  reporting?: boolean;
  /** Whether some output's name asks for tiles. */
  tiled?: boolean;
  /** Refuses a world that the job's outputs cannot have. */
  checkWorld?(world: World): void;
}

/** Checks a job's options, settles its tiles and its game engine, and runs it to its end. */
export async function runJob<T>(
  options: JobOptions,
  { host = platformHost(), reporting = false, tiled = false, checkWorld }: JobSetup,
  action: (job: Job, plan: Plan) => Promise<T>,
): Promise<{ result: T; report: Report }> {
  const { world: asked, controls } = checkJobOptions(options);
  checkWorld?.(asked);
  if (asked.endless && (asked.for || asked.tileSize)) {
    const problem = `${asked.for ? "for" : "tile-size"} works on a whole map`;
    throw blame("world", new UsageError(`${problem}, so it cannot be used with endless`));
  }
  const fit = asked.for &&
    await lazy<typeof import("../io/targets/fit.ts")>("lib/io/targets/fit.ts");
  const world = fit && (asked.tileSize || tiled) ? fit.fitTiles(asked, asked.for!) : asked;
  checkTiling(world, tiled);
  return await execute({ host, world, controls, reporting, adapt: fit?.fitterFor(world) }, action);
}

/** Refuses options for tiles that do not go together. `named` is true if a name asks for tiles. */
function checkTiling(world: World, named: boolean): void {
  const refusal = (problem: string) => blame("world", new UsageError(problem));
  const { tileSize, overlap } = world;
  if (!tileSize) {
    const idle = (["overlap", "tile", "resume"] as const).find((name) => world[name]);
    if (idle || named) throw refusal(`${idle ?? "a name with {x} and {y}"} needs tile-size`);
  } else if (overlap! > tileSize / 2) {
    throw refusal(`overlap must be at most half of tile-size, got ${overlap} and ${tileSize}`);
  }
}
