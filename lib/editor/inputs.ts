import { filesBehind } from "../engine/sources.ts";
import { createHash } from "node:crypto";
import type { Catalogue } from "../core/definition.ts";
import { messageOf } from "../core/errors.ts";
import type { FileInfo, Host } from "../core/host.ts";
import { shapeFilesOf, type Terrain } from "../core/terrain.ts";
import { graphOf } from "../graph/load.ts";
import { runJob } from "../jobs/run.ts";
import { FileWatch, PATHS_PER_TURN, stampOf } from "./file_watch.ts";
import type { GraphDocument, InputsReply } from "./protocol.ts";

type State = Omit<InputsReply[0], "key">;

const MOST_KNOWN = 256;

/** Tells what state a graph's input files are in. A source is opened only if it may have changed. */
export class Inputs {
  readonly #host: Host;
  readonly #catalogue: Catalogue;
  readonly #folder: string;
  readonly #known = new Map<string, { state: State; watch: FileWatch }>();

  /** `folder` is where the paths in a graph start from. */
  constructor(host: Host, catalogue: Catalogue, folder: string) {
    this.#host = host;
    this.#catalogue = catalogue;
    this.#folder = folder;
  }

  async of(document: GraphDocument, signal?: AbortSignal): Promise<InputsReply> {
    const { nodes } = graphOf(document, this.#folder, this.#catalogue, new Map());
    const inputs = new Map<string, State>();
    for (const terrain of nodes.values()) {
      for (const path of shapeFilesOf(terrain, this.#host.files)) {
        inputs.set(path, await this.#stateOf([path]));
      }
      if (terrain.node.role !== "source") continue;
      const key = JSON.stringify([terrain.node.name, terrain.options]);
      inputs.set(key, await this.#stateOfSource(key, terrain, signal));
    }
    return [...inputs].map(([key, state]) => ({ key, ...state }));
  }

  async #stateOfSource(key: string, terrain: Terrain, signal?: AbortSignal): Promise<State> {
    const known = this.#known.get(key);
    if (known && await known.watch.isUnchanged(this.#host)) return known.state;
    const watch = new FileWatch(), paths = [terrain.options.file as string];
    let problem = "";
    watch.add(this.#host.files, paths[0]);
    try {
      await runJob({ signal }, { host: watch.over(this.#host) }, async (_, plan) => {
        const [{ opened }] = await plan.add([terrain]);
        for (const path of filesBehind(opened!)) paths.push(path);
      });
    } catch (error) {
      signal?.throwIfAborted();
      problem = messageOf(error);
    }
    // A user's own source may read its files without the host.
    for (const path of paths) watch.add(this.#host.files, path);
    const state = await this.#stateOf(paths, problem);
    if (this.#known.size >= MOST_KNOWN) this.#known.clear();
    this.#known.set(key, { state, watch });
    return state;
  }

  async #stateOf(paths: string[], problem = ""): Promise<State> {
    const { files } = this.#host, hash = createHash("sha256").update(problem);
    let changed = 0;
    for (const [count, path] of paths.entries()) {
      if (count % PATHS_PER_TURN === PATHS_PER_TURN - 1) await this.#host.yield();
      // Nothing is told of a file that the editor may not read.
      if (files.refusal("look", path)) continue;
      hash.update(path + stampOf(files, path));
      changed = Math.max(changed, changeTimeOf(files.peek(path)));
    }
    return { stamp: hash.digest("hex"), changed };
  }
}

/** Deno cuts `changed` to whole seconds. `modified` is exact, but a copy may keep an old one. */
function changeTimeOf({ changed = 0, modified = 0 }: Partial<FileInfo> = {}): number {
  const isExact = modified >= changed && modified < changed + 1000;
  return Math.min(isExact ? modified : changed + 999, Date.now());
}
