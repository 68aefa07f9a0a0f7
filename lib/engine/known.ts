import { blame, UsageError, withOrigin } from "../core/errors.ts";
import type { Opened } from "../core/definition.ts";
import { describeGrid, type Grid, resized, sameGrid } from "../core/grid.ts";
import type { OpenShapes } from "../core/options/option.ts";
import { mapInputs, pastOutputs, type Terrain } from "../core/terrain.ts";
import { worldGrid } from "../core/world.ts";
import { type Anchor, sharedAnchor } from "./anchor.ts";
import type { Job } from "./job.ts";
import type { StepReport } from "./report.ts";
import type { Step } from "./step.ts";
import { plannedInputsOf } from "./weights.ts";

/** What is known of a terrain whatever grid it is built on. Equal terrains share one. */
export interface Known {
  readonly id: number;
  readonly anchor?: Anchor;
  readonly opened?: Opened;
  /** Its line in the report, whatever grids it is built on. */
  report?: StepReport;
  readonly steps: Map<string, Step>;
  /** Its shapes, once they have been read, by option name. */
  shapes?: Record<string, OpenShapes>;
}

/** The terrains of a job. It opens their files, and merges what is described twice. */
export class KnownTerrains {
  readonly #job: Job;
  /** By terrain, and by a key that equal terrains share. */
  readonly #known = new Map<Terrain | string, Known>();
  readonly #identities = new Map<unknown, number>();
  readonly #open: Opened[] = [];
  #worldGridUsed = false;
  #firstFile?: Anchor;

  constructor(job: Job) {
    this.#job = job;
  }

  /** Opens the files behind a terrain, and settles its grid. */
  async learn(terrain: Terrain): Promise<Known> {
    if (this.#known.has(terrain)) return this.#known.get(terrain)!;
    // Unwinds the stack, which a long chain would otherwise overflow.
    await this.#job.breathe();
    const inputs = new Map<string, Known>();
    for (const [name, input] of plannedInputsOf(terrain)) {
      inputs.set(name, await this.learn(pastOutputs(input)));
    }
    const key = this.#keyOf(terrain, inputs);
    try {
      const known = this.#known.get(key) ??
        { id: this.#known.size, steps: new Map(), ...await this.#anchorOf(terrain, inputs) };
      this.#known.set(key, known).set(terrain, known);
      return known;
    } catch (error) {
      throw withOrigin(terrain, error);
    }
  }

  /** What has been learnt of a terrain, if it has been met. */
  get(terrain: Terrain): Known | undefined {
    return this.#known.get(terrain);
  }

  /** The grid that a terrain has by itself: its anchor's, or else the world's. */
  naturalGrid({ anchor }: Known): Grid {
    this.#worldGridUsed ||= !anchor;
    return anchor?.grid ?? worldGrid(this.#job.world);
  }

  /** The grid of a reshaper's input from which it makes `grid`, if there is one. */
  async gridBefore(
    { node, options, input }: Terrain,
    own: Anchor,
    grid: Grid,
  ): Promise<Grid | undefined> {
    const natural = this.naturalGrid(await this.learn(pastOutputs(input!)));
    if (sameGrid(own.grid, grid)) return natural;
    const [width, height] = [natural.width, natural.height]
      .map((cells) => Math.max(1, Math.round(cells * grid.width / own.grid.width)));
    const from = resized(natural, width, height);
    try {
      return sameGrid(await node.grid!({ options, from }), grid) ? from : undefined;
    } catch {
      // Options in cells may not fit the other grid.
      return undefined;
    }
  }

  /** Refuses a size or a cell of the world that no terrain has taken. */
  checkWorldUsed(): void {
    const { world } = this.#job;
    const unused = (["size", "cell"] as const).find((name) => world[name] && !this.#worldGridUsed);
    if (unused && this.#firstFile) {
      const { label, grid } = this.#firstFile;
      const advice = `use resample, or give read the ${unused} that a file does not state`;
      const problem = `nothing would use ${unused}, since ${label} brings its own grid`;
      throw blame("world", new UsageError(`${problem} (${describeGrid(grid)}); ${advice}`));
    }
  }

  /** Closes the sources. */
  close(): void {
    for (const opened of this.#open.splice(0)) opened.close?.();
  }

  #keyOf({ node, options }: Terrain, inputs: Map<string, Known>): string {
    const plain = Object.entries(mapInputs(options, (_, name) => inputs.get(name)!.id))
      .map(([name, value]) => [name, ArrayBuffer.isView(value) ? this.#identity(value) : value]);
    return JSON.stringify([this.#identity(node), plain, inputs.get("input")?.id]);
  }

  #identity(value: unknown): number {
    if (!this.#identities.has(value)) this.#identities.set(value, this.#identities.size);
    return this.#identities.get(value)!;
  }

  async #anchorOf(terrain: Terrain, inputs: Map<string, Known>): Promise<Partial<Known>> {
    const { node, options } = terrain;
    if (node.role === "source") {
      const report = this.#job.addStep(node.name, options.file);
      const opened = await this.#job.work(
        report,
        (tools) => node.open!({ ...tools, options, file: options.file }),
      );
      this.#open.push(opened);
      this.#firstFile ??= opened;
      return { anchor: opened, opened, report };
    }
    try {
      if (node.role !== "reshaper") {
        const onMap = [...inputs].filter(([name]) => name !== node.inset?.name);
        return { anchor: sharedAnchor(onMap.map(([name, { anchor }]) => [name, anchor])) };
      }
      const input = inputs.get("input")!;
      const label = `${input.anchor?.label ?? "the world"} after ${node.name}`;
      const grid = await node.grid!({ options, from: this.naturalGrid(input) });
      return { anchor: { grid, label } };
    } catch (error) {
      throw blame(node.name, error);
    }
  }
}
