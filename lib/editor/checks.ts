import type { Catalogue } from "../core/definition.ts";
import { messageOf } from "../core/errors.ts";
import type { FileHandle, Host } from "../core/host.ts";
import { type Terrain, upstreamOf } from "../core/terrain.ts";
import { kebabCase } from "../core/text.ts";
import { WORLD_OPTIONS, type WorldOptions } from "../core/world.ts";
import type { Plan } from "../engine/plan.ts";
import { checkRunnable, endsOf, type Graph, outputsOf } from "../graph/graph.ts";
import { graphOf } from "../graph/load.ts";
import { checkOutputs } from "../jobs/outputs.ts";
import { FileWatch } from "./file_watch.ts";
import { PreviewCache } from "./preview_cache.ts";
import type { CheckReply, GraphDocument } from "./protocol.ts";
import { withLazySources } from "./sources.ts";

/** A run stops at its first fault, so each further one costs another pass. */
const MOST_PASSES = 8;

/** Finds what `run` would refuse before any work, with the same code, and writes nothing. */
export class Checks {
  readonly #host: Host;
  readonly #catalogue: Catalogue;
  readonly #folder: string;
  readonly #running: WorldOptions;
  /** Keeps what the scans of files have found, such as their holes. */
  readonly #cache = new PreviewCache();
  #last?: { key: string; watch: FileWatch; reply: CheckReply };
  #queue: Promise<unknown> = Promise.resolve();

  /** `folder` is where the paths in a graph start from, and `running` is how an export is run. */
  constructor(host: Host, catalogue: Catalogue, folder: string, running: WorldOptions = {}) {
    this.#host = withoutTrials(host);
    this.#catalogue = withLazySources(catalogue);
    this.#folder = folder;
    this.#running = running;
  }

  /** A graph's faults. Asking again is cheap while neither it nor any file that counts has changed. */
  of(document: GraphDocument, signal?: AbortSignal): Promise<CheckReply> {
    const turn = this.#queue.then(async () => {
      const key = JSON.stringify({ ...document, view: undefined }), last = this.#last;
      if (last?.key === key && await last.watch.isUnchanged(this.#host)) return last.reply;
      const watch = new FileWatch();
      const reply = await this.#check(document, watch.over(this.#host), signal);
      this.#last = { key, watch, reply };
      return reply;
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  async #check(document: GraphDocument, host: Host, signal?: AbortSignal): Promise<CheckReply> {
    const faults = new Map<string, string>();
    let world: CheckReply["world"];
    try {
      const graph = graphOf(document, this.#folder, this.#catalogue, faults);
      checkRunnable(graph, { needsOutput: false });
      // A graph with no output yet is planned, as it is for `--save`.
      let ends = outputsOf(graph).length > 0 ? outputsOf(graph) : endsOf(graph);
      for (let pass = 0; pass < MOST_PASSES && ends.length > 0; pass++) {
        const fault = await this.#firstFault(graph, ends, host, signal);
        if (!fault) break;
        faults.set(fault.name, fault.message);
        ends = ends.filter((end) => end !== fault.terrain && !readsFrom(end, fault.terrain));
      }
    } catch (error) {
      signal?.throwIfAborted();
      // Once nodes are left out, the world may lack only them, such as the output for its tiles.
      const message = messageOf(error);
      if (faults.size === 0) world = { message, option: optionNamedIn(message) };
    }
    return { faults: Object.fromEntries(faults), world };
  }

  /** Throws a fault that is no node's. */
  async #firstFault(graph: Graph, ends: Terrain[], host: Host, signal?: AbortSignal) {
    const names = new Map(graph.nodes.entries().map(([name, terrain]) => [terrain, name]));
    // The workers are left to the preview.
    const options = { ...graph.world, ...this.#running, threads: 1, signal };
    let planned: Plan | undefined;
    const check = (ends: Terrain[]) =>
      checkOutputs(ends, options, {
        host,
        begin: (job, plan) => {
          planned = plan;
          job.store = { once: this.#cache.storeFor(job, (step) => names.get(step.terrain)!).once };
        },
      });
    try {
      await check(ends);
    } catch (error) {
      signal?.throwIfAborted();
      const message = messageOf(error);
      const used = [...new Set([...upstreamOf(...ends), ...ends])].filter((one) => names.has(one));
      const terrain = used.find((one) => planned?.failedAt(one, error)) ??
        await namedIn(message, used, check);
      signal?.throwIfAborted();
      if (!terrain) throw error;
      return { terrain, name: names.get(terrain)!, message };
    }
  }
}

/** The terrain whose kind starts a message. Of several, it is the first to fail so by itself. */
async function namedIn(
  message: string,
  terrains: Terrain[],
  check: (ends: Terrain[]) => Promise<void>,
): Promise<Terrain | undefined> {
  const suspects = terrains.filter(({ node }) => message.startsWith(`${node.name}: `))
    .sort((a, b) => upstreamOf(a).size - upstreamOf(b).size);
  for (const suspect of suspects.slice(0, -1)) {
    if (await check([suspect]).catch(messageOf) === message) return suspect;
  }
  return suspects.at(-1);
}

/** An output only passes its input on, so a fault of its own does not reach those that follow it. */
function readsFrom(end: Terrain, terrain: Terrain): boolean {
  return terrain.node.role !== "output" && upstreamOf(end).has(terrain);
}

/** The world's faults name the option that is at fault before any other. */
function optionNamedIn(message: string): string | undefined {
  if (!message.startsWith("world: ")) return undefined;
  const keys = new Map(Object.keys(WORLD_OPTIONS).map((key) => [kebabCase(key), key]));
  const words = message.replace(/"(?:[^"\\]|\\.)*"/g, "").split(/[^\w-]+/);
  return keys.get(words.find((word) => keys.has(word)) ?? "");
}

/** A job tries each output's folder with a file that it makes and removes. This host makes none. */
function withoutTrials(host: Host): Host {
  const create = () => ({ close() {} }) as FileHandle;
  return { ...host, files: { ...host.files, create, remove() {} } };
}
