import { createHash } from "node:crypto";
import type { Catalogue } from "../core/definition.ts";
import { messageOf } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { shapeFilesOf, type Terrain } from "../core/terrain.ts";
import { graphOf } from "../graph/load.ts";
import { runJob } from "../jobs/run.ts";
import { FileWatch, stampOf } from "./file_watch.ts";
import type { GraphDocument, InputsReply } from "./protocol.ts";
import { filesBehind } from "./sources.ts";

/** The files that a source was found to read, or why it could not be opened. */
interface Found {
  paths: string[];
  problem?: string;
}

const MOST_KNOWN = 256;

/** Tells what state a graph's input files are in. A source is opened only if it may have changed. */
export class Inputs {
  readonly #host: Host;
  readonly #catalogue: Catalogue;
  readonly #folder: string;
  readonly #known = new Map<string, Found & { watch: FileWatch }>();

  /** `folder` is where the paths in a graph start from. */
  constructor(host: Host, catalogue: Catalogue, folder: string) {
    this.#host = host;
    this.#catalogue = catalogue;
    this.#folder = folder;
  }

  async of(document: GraphDocument, signal?: AbortSignal): Promise<InputsReply> {
    const { nodes } = graphOf(document, this.#folder, this.#catalogue, new Map());
    const inputs = new Map<string, Found>();
    for (const terrain of nodes.values()) {
      for (const path of shapeFilesOf(terrain, this.#host.files)) {
        inputs.set(path, { paths: [path] });
      }
      if (terrain.node.role !== "source") continue;
      const key = JSON.stringify([terrain.node.name, terrain.options]);
      inputs.set(key, await this.#find(key, terrain, signal));
    }
    return [...inputs].map(([key, found]) => ({ key, ...this.#stateOf(found) }));
  }

  async #find(key: string, terrain: Terrain, signal?: AbortSignal): Promise<Found> {
    const known = this.#known.get(key);
    if (known && await known.watch.isUnchanged(this.#host)) return known;
    const watch = new FileWatch(), paths = [terrain.options.file as string];
    let problem: string | undefined;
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
    if (this.#known.size >= MOST_KNOWN) this.#known.clear();
    this.#known.set(key, { paths, problem, watch });
    return { paths, problem };
  }

  #stateOf({ paths, problem = "" }: Found) {
    const { files } = this.#host, hash = createHash("sha256").update(problem);
    let changed = 0;
    // Nothing is told of a file that the editor may not read.
    for (const path of paths.filter((path) => !files.refusal("look", path))) {
      hash.update(path + stampOf(files, path));
      changed = Math.max(changed, files.peek(path)?.changed ?? 0);
    }
    return { stamp: hash.digest("hex"), changed };
  }
}
