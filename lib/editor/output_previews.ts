// Runs an output for the stage. What it would save is kept in memory, and no file is touched.

import type { Content } from "../core/definition.ts";
import { type Grid, type Pair, wholeOf } from "../core/grid.ts";
import { Terrain } from "../core/terrain.ts";
import type { TargetName } from "../core/world.ts";
import type { Job } from "../engine/job.ts";
import type { Plan } from "../engine/plan.ts";
import { inputOf, prepare } from "../engine/prepare.ts";
import { gathered } from "../io/files/content.ts";
import { TARGETS } from "../io/targets/targets.ts";
import { type Axes, axesOf } from "../io/vectors/axes.ts";
import { writeOutput } from "../jobs/outputs.ts";

/** The most points that are sent to the page. */
export const MOST_POINTS = 200_000;

/** A running job, and the cells to run an output on. */
interface Running {
  job: Job;
  plan: Plan;
  grid: Grid;
  ownCell?: Pair;
}

/** Some of a file's points, as x and y in metres from the top left and a size, and its count. */
export interface Points {
  data: Float32Array<ArrayBuffer>;
  total: number;
}

/** An output's picture of the whole map as a PNG or, for `splat`, a grey one for each layer. */
export async function picturesOf(
  { node, options, input }: Terrain,
  { job, plan, grid, ownCell }: Running,
  engine?: TargetName,
): Promise<Uint8Array[]> {
  const file = node.name === "splat" ? "{layer}.png" : "preview.png";
  const changes: Record<string, unknown> = { file };
  if (node.name === "normals" && !node.own) {
    // The job has no engine, which would move the picture off the map's cells.
    const green = options.green ?? (engine && TARGETS[engine].green);
    Object.assign(changes, { green, region: undefined, lod: undefined });
  }
  const step = await plan.on(new Terrain(node, { ...options, ...changes }, input), grid, ownCell);
  const pictures: Uint8Array[] = [];
  await writeOutput(job, plan, step, {
    area: wholeOf(step.grid),
    file,
    async save(content, path = file) {
      if (path.endsWith(".png")) pictures.push(await gathered(content, () => job.breathe()));
    },
  });
  return pictures;
}

/** The points that a `scatter` writes. */
export async function pointsOf(
  { node, options, input }: Terrain,
  { job, plan, grid, ownCell }: Running,
): Promise<Points> {
  const step = await plan.on(
    new Terrain(node, { ...options, format: "csv" }, input),
    grid,
    ownCell,
  );
  await prepare(job, plan, step);
  const axes = await job.work(
    step.report,
    (tools) => axesOf(inputOf(job, plan, step.inputs.input, tools), "csv", job.world.for, 1),
  );
  let points: Points;
  await writeOutput(job, plan, step, {
    area: wholeOf(step.grid),
    file: undefined,
    save: async (content) => void (points = await readPoints(content, axes)),
  });
  return points!;
}

/** Keeps every point, or every second, fourth and so on: as many as fit. */
async function readPoints(content: Content, { transform, up }: Axes): Promise<Points> {
  const [left, a, b, top, c, d] = transform, determinant = a * d - b * c;
  const data = new Float32Array(3 * MOST_POINTS);
  // The line of headings is number -1.
  let total = -1, kept = 0, stride = 1;
  for await (const lines of linesOf(content)) {
    for (const line of lines) {
      const number = total++;
      if (number < 0 || number % stride) continue;
      if (kept === MOST_POINTS) {
        [kept, stride] = [kept / 2, stride * 2];
        for (let n = 0; n < kept; n++) data.copyWithin(3 * n, 6 * n, 6 * n + 3);
      }
      // An engine's rows may start with a name.
      const values = line.split(",").slice(-6).map(Number);
      const x = values[0] - left, y = values[3 - up] - top;
      data.set(
        [(d * x - b * y) / determinant, (a * y - c * x) / determinant, values[5]],
        3 * kept++,
      );
    }
  }
  return { data: data.slice(0, 3 * kept), total };
}

async function* linesOf(content: Content): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const piece of content instanceof Uint8Array ? [content] : content) {
    const lines = (rest + decoder.decode(piece)).split("\n");
    rest = lines.pop()!;
    yield lines;
  }
}
