import type { Host } from "../core/host.ts";
import { collectAfter } from "./garbage.ts";
import { runJob } from "../jobs/run.ts";
import { usualSpan } from "../render/span.ts";
import type { Job } from "../engine/job.ts";
import type { Plan } from "../engine/plan.ts";
import { inputOf, prepare } from "../engine/prepare.ts";
import type { Step } from "../engine/step.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { gathered } from "../io/files/content.ts";
import { endsOf, type Graph } from "../graph/graph.ts";
import { graphOf } from "../graph/load.ts";
import type { Catalogue } from "../core/definition.ts";
import { copyRegion } from "../core/field.ts";
import { type Grid, type Pair, resized, wholeOf } from "../core/grid.ts";
import { LINES } from "../core/shapes/feature.ts";
import { terrainOf } from "../engine/node.ts";
import { pastOutputs, Terrain, upstreamOf } from "../core/terrain.ts";
import type { TargetName } from "../core/world.ts";
import { namesTiles, writeOutput } from "../jobs/outputs.ts";
import { quote } from "../core/text.ts";
import { alignmentOf } from "./alignment.ts";
import { outlinesOf } from "./outlines.ts";
import { picturesOf, pointsOf } from "./output_previews.ts";
import { PreviewCache } from "./preview_cache.ts";
import type {
  HeightsRequest,
  OutlinesReply,
  OutlinesRequest,
  OutputRequest,
  PictureRequest,
  PreviewInfo,
} from "./protocol.ts";
import { withLazySources } from "./sources.ts";

/** The longer side of a preview, in cells. A map that is not much larger is not made coarse. */
const SIDES = { coarse: 384, full: 4096 };
const WORTH_SHRINKING = 1.5;

/** The longer side of the preview of a `render`, in pixels. */
const PAGES = { draft: 480, full: 1280 };

/** Heights in metres look like needles on cells that are too small. */
const CELL_ASSUMED = "took a cell as 1 m, as the file does not say: set cell";

/** A preview that failed, and what is wrong with each node. */
export class PreviewError extends Error {
  constructor(message: string, readonly faults: Record<string, string>) {
    super(message);
  }
}

/** What a preview is of. */
interface Subject extends Pick<HeightsRequest, "document" | "node"> {
  /** True if the node is an output that is to be run. */
  runs?: boolean;
  /** True if it is run on the grid of the world's game engine. */
  fitted?: boolean;
}

/** The running job of a preview, and the terrain that it shows. */
interface PreviewContext {
  job: Job;
  plan: Plan;
  terrain: Terrain;
  /** The node that was asked for, which is not the terrain if it is an output. */
  asked: Terrain;
  engine?: TargetName;
  /** The grid that the terrain has when the graph is run. */
  grid: Grid;
  ownCell?: Pair;
}

/** Computes what the editor shows, one request at a time, and only what has changed. */
export class Previews {
  readonly #host: Host;
  readonly #catalogue: Catalogue;
  readonly #folder: string;
  readonly #threads?: number;
  readonly #cache = new PreviewCache();
  #queue: Promise<unknown> = Promise.resolve();

  /** `folder` is where the paths in a graph start from. */
  constructor(host: Host, catalogue: Catalogue, folder: string, threads?: number) {
    this.#host = host;
    this.#catalogue = withLazySources(catalogue);
    this.#folder = folder;
    this.#threads = threads;
  }

  /** A node's heights. At full detail they are those that a run of the graph gives it. */
  async heights(
    request: HeightsRequest,
    signal?: AbortSignal,
  ): Promise<{ info: PreviewInfo; data: Float32Array }> {
    const { result: { data, ...info }, ...diagnostics } = await this.#enqueue(
      request,
      signal,
      async (context) => {
        const { job, plan, terrain, grid } = context;
        const full = within(grid, SIDES.full);
        const step = await stepOf(request, context);
        await prepare(job, plan, step);
        // An extra reader keeps the step's heights in memory for the scans below.
        step.readers.add(step);
        return await job.work(step.report, async (tools) => {
          const input = inputOf(job, plan, step, { ...tools, note() {} });
          const { width, height, cell } = step.grid, { range, relative } = input;
          const data = new Float32Array(width * height);
          for await (const { rows, field } of input.strips()) {
            copyRegion({ ...wholeOf(step.grid), data }, field, rows);
          }
          const [span, metresPerUnit] = [await usualSpan(input), input.metresPerUnit()];
          const size = [grid.width, grid.height] as const;
          const ownCell = context.ownCell ?? (await plan.naturalGridOf(terrain)).cell;
          const [across, down] = size.map((cells, n) =>
            Math.round(cells * grid.cell[n] / ownCell[n])
          );
          const final = width === full.width && height === full.height;
          const alignment = await alignmentOf(terrain, plan);
          const made = input.tag(LINES);
          const built = made &&
            outlinesOf(made.map(({ path }) => ({ kind: "line", label: "", paths: [path] }))).lines;
          return {
            data,
            alignment,
            built,
            width,
            height,
            cell,
            range,
            span,
            relative,
            metresPerUnit,
            size,
            ownSize: [across, down] as const,
            final,
          };
        });
      },
    );
    return { info: { ...info, ...diagnostics }, data };
  }

  /** What an output would save: its pictures, or its points. */
  async output(request: OutputRequest, signal?: AbortSignal): Promise<FormData> {
    const scatters = request.document.nodes[request.node]?.type === "scatter";
    const form = new FormData();
    await this.#enqueue({ ...request, runs: true, fitted: scatters }, signal, async (context) => {
      const { asked, engine } = context, grid = gridAt(request.detail, context.grid);
      if (asked.node.role !== "output") throw new UsageError(`${quote(request.node)} is no output`);
      if (scatters) {
        // Points are thinned afterwards, so even a map that is shown reduced has the file's own.
        const cells = request.detail === "full" ? context : { ...context, grid };
        const { data, total } = await pointsOf(asked, cells);
        form.set("points", new Blob([data]));
        return form.set("total", String(total));
      }
      for (const png of await picturesOf(asked, { ...context, grid }, engine)) {
        form.append("picture", new Blob([png as Uint8Array<ArrayBuffer>]));
      }
    });
    return form;
  }

  /** The shapes that a node has read. They are known before the node runs, and so if it fails. */
  async outlines(request: OutlinesRequest, signal?: AbortSignal): Promise<OutlinesReply> {
    const { result } = await this.#enqueue(request, signal, async (context) => {
      const { shapes } = await context.plan.on(context.asked, context.grid, context.ownCell);
      const asked = Object.entries(shapes).filter(([key]) => request.options.includes(key));
      return outlinesOf(asked.flatMap(([, features]) => features));
    });
    return result;
  }

  /** The PNG that a `render` makes, or that `draw` makes of another node's terrain. */
  async picture(request: PictureRequest, signal?: AbortSignal): Promise<Uint8Array> {
    let png: Uint8Array;
    await this.#enqueue(request, signal, async ({ job, plan, terrain, asked, grid, ownCell }) => {
      // On paper, a picture would otherwise have the pixels for a printer.
      const options = { page: [1600, 1000], ...request.options, file: "-", format: "png" };
      const drawing = asked.node.name === "render" && !asked.node.own
        ? reduced(asked, request.draft ? PAGES.draft : PAGES.full)
        : terrainOf(this.#catalogue.get("draw")!, options, terrain);
      const step = await plan.on(drawing, grid, ownCell);
      await writeOutput(job, plan, step, {
        area: wholeOf(step.grid),
        file: undefined,
        save: async (content) => void (png = await gathered(content, () => job.breathe())),
      });
    });
    return png!;
  }

  #enqueue<T>(
    request: Subject,
    signal: AbortSignal | undefined,
    work: (context: PreviewContext) => Promise<T>,
  ) {
    const turn = this.#queue.then(() => {
      const started = performance.now();
      return this.#run(request, signal, work).finally(() =>
        collectAfter(this.#host, performance.now() - started)
      );
    });
    this.#queue = turn.then(() => {}, () => {});
    return turn;
  }

  async #run<T>(
    { document, node, runs, fitted }: Subject,
    signal: AbortSignal | undefined,
    work: (context: PreviewContext) => Promise<T>,
  ): Promise<{ result: T } & Pick<PreviewInfo, "reports" | "faults">> {
    signal?.throwIfAborted();
    const faults = new Map<string, string>();
    const graph = graphOf(document, this.#folder, this.#catalogue, faults);
    const failure = (message: string) => new PreviewError(message, Object.fromEntries(faults));
    if (!graph.nodes.has(node)) {
      if (!Object.hasOwn(document.nodes, node)) throw failure(`there is no node ${quote(node)}`);
      throw failure(faults.get(node) ?? `${quote(node)} is made from a node that has a fault`);
    }
    const asked = graph.nodes.get(node)!, terrain = pastOutputs(asked);
    const names = new Map(graph.nodes.entries().map(([name, terrain]) => [terrain, name]));
    const slotOf = ({ terrain }: Step) => names.get(terrain) ?? `${names.get(terrain.input!)}+`;

    // World options for writing and running do not affect a preview.
    const { size, cell, resolution, height, seed, for: engine, tileSize, overlap } = graph.world;
    const world = { size, cell, resolution, height, seed, threads: this.#threads, signal };
    const { result: { result, plan } } = await runJob(
      fitted && engine ? { ...world, for: engine, tileSize, overlap } : world,
      { host: this.#host, reporting: true, tiled: fitted && !!engine && namesTiles([asked]) },
      async (job, plan) => {
        job.store = this.#cache.storeFor(job, slotOf);
        try {
          const { grid, ownCell } = await gridOf(terrain, graph, plan, signal);
          return { result: await work({ job, plan, terrain, asked, engine, grid, ownCell }), plan };
        } catch (error) {
          signal?.throwIfAborted();
          const culprit = names.keys().find((one) => plan.failedAt(one, error));
          // What is run of an output is a copy, under another file name.
          if (!culprit && runs) faults.set(node, messageOf(error));
          if (culprit) faults.set(names.get(culprit)!, messageOf(error));
          throw failure(messageOf(error));
        }
      },
    );
    const reports = [...upstreamOf(terrain)].flatMap((one) => {
      const notes = plan.reportOf(one)?.notes;
      const opened = plan.steps.find((step) => step.terrain === one)?.opened;
      if (opened?.grid.cellAssumed) return [[names.get(one)!, [CELL_ASSUMED, ...notes ?? []]]];
      return notes ? [[names.get(one)!, notes]] : [];
    });
    return { result, reports: Object.fromEntries(reports), faults: Object.fromEntries(faults) };
  }
}

/** A `render` on a page of the same shape, with at most `side` pixels each way. */
function reduced({ node, options, input }: Terrain, side: number): Terrain {
  const full = options.page as Pair, scale = Math.min(1, side / Math.max(...full));
  const page = full.map((pixels) => Math.max(1, Math.round(pixels * scale)));
  return new Terrain(node, { ...options, page, file: "-" }, input);
}

/** A generator lies on the grid of the file that it is combined with downstream. */
async function gridOf(
  terrain: Terrain,
  graph: Graph,
  plan: Plan,
  signal?: AbortSignal,
): Promise<Pick<PreviewContext, "grid" | "ownCell">> {
  const own = await plan.gridOf(terrain);
  if (own.anchored) return own;
  for (const end of endsOf(graph).filter((end) => upstreamOf(end).has(terrain))) {
    // A fault downstream must not keep this node from being shown.
    const further = await plan.gridOf(end).catch(() => signal?.throwIfAborted());
    if (!further?.anchored) continue;
    await plan.on(pastOutputs(end), further.grid);
    const step = plan.steps.find((step) => step.terrain === terrain);
    if (step) return step;
  }
  return own;
}

/** The step whose heights are asked for. */
async function stepOf(
  { detail, port }: HeightsRequest,
  { plan, terrain, asked, grid, ownCell }: PreviewContext,
): Promise<Step> {
  const step = await plan.on(port === undefined ? terrain : asked, gridAt(detail, grid), ownCell);
  if (port === undefined) return step;
  if (!Object.hasOwn(step.inputs, port)) throw new UsageError(`there is no input ${quote(port)}`);
  return step.inputs[port];
}

function gridAt(detail: HeightsRequest["detail"], grid: Grid): Grid {
  return detail === "coarse"
    ? within(grid, SIDES.coarse, WORTH_SHRINKING)
    : within(grid, SIDES.full);
}

/** Shrinks a grid to a longer side of `side`, unless it is already within `slack` times that. */
function within(grid: Grid, side: number, slack = 1): Grid {
  const longer = Math.max(grid.width, grid.height);
  if (longer <= side * slack) return grid;
  const [width, height] = [grid.width, grid.height]
    .map((cells) => Math.max(1, Math.round(cells * side / longer)));
  return resized(grid, width, height);
}
