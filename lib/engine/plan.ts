import { blame, originOf, UsageError, withOrigin } from "../core/errors.ts";
import type { Opened } from "../core/definition.ts";
import { coarsened, describeGrid, type Grid, type Pair, resized, sameGrid } from "../core/grid.ts";
import { lazy } from "../core/lazy.ts";
import type { OpenShapes } from "../core/options/option.ts";
import {
  blameOn,
  mapInputs,
  pastOutputs,
  shapesOf,
  type Terrain,
  upstreamOf,
} from "../core/terrain.ts";
import { guessHeight, worldGrid } from "../core/world.ts";
import { type Anchor, identical, sharedAnchor, stretchNote } from "./anchor.ts";
import { CellSet } from "./cell_set.ts";
import type { Job } from "./job.ts";
import type { StepReport } from "./report.ts";
import { endlessOf, type Step } from "./step.ts";
import { canStretch, stretch } from "./stretch.ts";
import { plannedInputsOf, weightsOf } from "./weights.ts";

type Laying = typeof import("./lay.ts");

type Cells = Pick<Step, "grid" | "ownCell">;

/** What is known of a terrain whatever grid it is built on. Equal terrains share one. */
interface Known {
  readonly id: number;
  readonly anchor?: Anchor;
  readonly opened?: Opened;
  /** Its line in the report, whatever grids it is built on. */
  report?: StepReport;
  readonly steps: Map<string, Step>;
  /** Its shapes, once they have been read, by option name. */
  shapes?: Record<string, OpenShapes>;
}

/** Changes terrains on their way out of a job, to suit whatever takes them. */
export interface Adapter {
  /** The terrain that an output reads in place of the one that it was given. */
  substitute(output: Terrain, given: Terrain): Terrain;
  /** The reshaper, if any, that a terrain goes through last, and its grid. */
  reshape(terrain: Terrain, grid: Grid): { terrain: Terrain; grid: Grid } | undefined;
}

/** Turns terrains into steps: opens files, settles grids, and merges what is described twice. */
export class Plan {
  /** Every step, inputs first. */
  readonly steps: Step[] = [];
  readonly #job: Job;
  readonly #adapt?: Adapter;
  readonly #known = new Map<Terrain | string, Known>();
  readonly #identities = new Map<unknown, number>();
  /** The grid on which a later step reads what an output passes on. */
  readonly #passedOn = new Map<Terrain, [Grid, ownCell: Pair]>();
  readonly #adaptations = new Map<Step, Step>();
  readonly #resamplings = new Map<string, Step>();
  readonly #open: Opened[] = [];
  /** The terrains that have been found to work in an endless world. */
  readonly #endless = new Set<Terrain>();
  #worldGridUsed = false;
  #firstFile?: Anchor;

  constructor(job: Job, adapt?: Adapter) {
    this.#adapt = adapt;
    this.#job = job;
    job.onEnd(() => this.close());
  }

  /** Closes the sources. */
  close(): void {
    for (const opened of this.#open.splice(0)) opened.close?.();
  }

  /** Plans the terrains that a job is to build, each on its own grid. `lod` is for endless ones. */
  async add(terrains: readonly Terrain[], lod = 0): Promise<Step[]> {
    const { world } = this.#job;
    const ownGrid = async (terrain: Terrain) =>
      coarsened((await this.gridOf(terrain)).grid, world.endless ? lod : 0);
    // Files first: an output of a generator lies on the grid of the file that it is combined with.
    const planned = new Map<Terrain, Step>();
    for (const terrain of terrains) {
      await this.#checkEndless(terrain);
      if (!(await this.#learn(terrain)).anchor) continue;
      planned.set(terrain, await this.on(terrain, await ownGrid(terrain)));
    }
    // Likewise, an output within an inset lies on the inset's grid.
    for (const terrain of [...terrains].reverse()) {
      if (planned.has(terrain) || this.#passedOn.has(terrain) || !hasInsetOutput(terrain)) continue;
      await this.on(terrain, await ownGrid(terrain));
    }
    const steps = [];
    for (const terrain of terrains) {
      const [grid, ownCell] = this.#passedOn.get(terrain) ?? [await ownGrid(terrain)];
      const step = planned.get(terrain) ?? await this.on(terrain, grid, ownCell);
      steps.push(step.node.role === "output" ? step : this.#adapted(step));
    }
    const unused = (["size", "cell"] as const).find((name) => world[name] && !this.#worldGridUsed);
    if (unused && this.#firstFile) {
      const { label, grid } = this.#firstFile;
      const advice = `use resample, or give read the ${unused} that a file does not state`;
      const problem = `nothing would use ${unused}, since ${label} brings its own grid`;
      throw blame("world", new UsageError(`${problem} (${describeGrid(grid)}); ${advice}`));
    }
    return steps;
  }

  /** The grid that a terrain has by itself, and whether a file or a reshaper sets it. */
  async gridOf(terrain: Terrain): Promise<{ grid: Grid; anchored: boolean }> {
    await this.#checkEndless(terrain);
    const known = await this.#learn(terrain), { resolution } = this.#job.world;
    const grid = this.#naturalGrid(known);
    return { grid: resolution ? resized(grid, resolution) : grid, anchored: !!known.anchor };
  }

  /** The grid that a terrain has by itself, whatever the world's resolution. */
  async naturalGridOf(terrain: Terrain): Promise<Grid> {
    return this.#naturalGrid(await this.#learn(terrain));
  }

  /** A terrain's line in the report. */
  reportOf(terrain: Terrain): StepReport | undefined {
    return (this.#known.get(terrain) ?? this.#known.get(weightsOf(terrain) ?? terrain))?.report;
  }

  /** Whether an error is a terrain's own, and not that of one which it reads. */
  failedAt(terrain: Terrain, error: unknown): boolean {
    const origin = originOf(error);
    return origin !== undefined &&
      [terrain, weightsOf(terrain), this.reportOf(terrain)].some((one) => one === origin);
  }

  /**
   * The step that computes a terrain on a grid. `ownCell` is that of the map that it is part of.
   */
  async on(terrain: Terrain, grid: Grid, ownCell?: Pair): Promise<Step> {
    const known = await this.#learn(terrain);
    const cells = { grid, ownCell: ownCell ?? this.#naturalGrid(known).cell };
    const key = JSON.stringify(cells);
    if (!known.steps.has(key)) known.steps.set(key, await this.#makeStep(terrain, known, cells));
    return known.steps.get(key)!;
  }

  /** The step that resamples another's result to a grid. It counts on that one's line of the report. */
  resampled(input: Step, grid: Grid, ownCell: Pair = input.ownCell): Step {
    const cells = { grid, ownCell }, key = JSON.stringify([input.id, cells]);
    const step = this.#resamplings.get(key) ??
      this.#push(stretch(input.terrain), cells, { input }, { report: input.report });
    this.#resamplings.set(key, step);
    return step;
  }

  async #makeStep(terrain: Terrain, known: Known, cells: Cells): Promise<Step> {
    const { anchor } = known, { grid, ownCell } = cells;
    const { role } = terrain.node;
    const inputGrid = role === "reshaper" ? await this.#gridBefore(terrain, anchor!, grid) : grid;
    if (!inputGrid || (role === "source" && !sameGrid(anchor!.grid, grid))) {
      const input = await this.on(terrain, anchor!.grid);
      return this.#push(stretch(terrain), cells, { input });
    }
    const built = terrain.node.builtOnce &&
      [...known.steps.values()].find((one) => one.prepared && canStretch(one.grid, grid));
    if (built) return this.resampled(built, grid, ownCell);
    const inputCell = role === "reshaper"
      ? this.#naturalGrid(await this.#learn(pastOutputs(terrain.input!))).cell
      : ownCell;
    const inputs: Record<string, Step> = {}, notes: string[] = [];
    for (const [name, given] of plannedInputsOf(terrain)) {
      const input = pastOutputs(given);
      if (name === terrain.node.inset?.name) {
        inputs[name] = await this.#read(given, ...await this.#insetCells(terrain, input, cells));
        continue;
      }
      let placed;
      try {
        placed = await (name === "input"
          ? this.#reduced(terrain, inputGrid, grid)
          : this.#laid(input, role === "reshaper" ? undefined : anchor, inputGrid));
      } catch (error) {
        throw blameOn(terrain, error);
      }
      if (placed) {
        inputs[name] = placed;
        continue;
      }
      const read = role === "output" && this.#adapt?.substitute(terrain, given) || given;
      inputs[name] = await this.#read(read, inputGrid, inputCell);
      const other = name === "input" ? undefined : (await this.#learn(input)).anchor;
      const note = other && stretchNote(name, other, anchor?.grid ?? inputGrid);
      if (note) notes.push(note);
    }
    if (role === "output") {
      for (const name in inputs) {
        inputs[name] = this.#adapted(inputs[name]);
      }
    }
    const step = role === "output"
      ? this.#push(terrain, inputs.input, inputs)
      : this.#push(terrain, cells, inputs, known);
    step.report.notes.push(...notes.filter((note) => !step.report.notes.includes(note)));
    for (const [name, value] of shapesOf(terrain)) {
      step.shapes[name] = await this.#job.work(step.report, async (tools) => {
        const opened = known.shapes ??= {};
        opened[name] ??= await terrain.node.options[name].open!(value, tools);
        return await opened[name](grid, tools.note, step.grid);
      });
    }
    return step;
  }

  /** The step for an input. The outputs that pass it on will lie on the same grid. */
  #read(given: Terrain, grid: Grid, ownCell: Pair): Promise<Step> {
    for (; given.node.role === "output"; given = given.input!) {
      this.#passedOn.set(given, [grid, ownCell]);
    }
    return this.on(given, grid, ownCell);
  }

  /** The grid of a terrain's inset, and its cell when the map is built at its own resolution. */
  async #insetCells({ node, options }: Terrain, inset: Terrain, map: Cells): Promise<[Grid, Pair]> {
    const brought = (await this.#learn(inset)).anchor?.grid;
    const gridFor = (cell: Pair) => node.inset!.grid({ options, cell, brought });
    return [gridFor(map.grid.cell), (brought ?? gridFor(map.ownCell)).cell];
  }

  /**
   * A second input that has a place, laid on the grid of the map that reads it. Nothing if it is on
   * that map's cells already, or if either has no place.
   */
  async #laid(input: Terrain, main: Anchor | undefined, grid: Grid): Promise<Step | undefined> {
    const { anchor } = await this.#learn(input);
    // A placed map may itself be stretched over one that has no place.
    const own = main?.grid.geo ? main.grid : grid;
    if (!anchor?.grid.geo || !own.geo || identical(anchor.grid, own)) return undefined;
    const { layingOf } = await lazy<Laying>("lib/engine/lay.ts");
    const to = own === grid || identical(own, grid) ? grid : resized(own, grid.width, grid.height);
    const laid = await layingOf(input, anchor, { grid: own, label: main?.label ?? "the map" }, to);
    return laid && await this.on(laid, to);
  }

  /** The input of a node that lays it by its place, shrunk first if the new cells are far larger. */
  async #reduced({ node, input }: Terrain, from: Grid, to: Grid): Promise<Step | undefined> {
    if (!node.laysByPlace) return undefined;
    const { reducedFor } = await lazy<Laying>("lib/engine/lay.ts");
    const reduced = await reducedFor(pastOutputs(input!), from, to);
    return reduced && await this.on(reduced.terrain, reduced.grid);
  }

  #adapted(step: Step): Step {
    if (!this.#adaptations.has(step)) {
      const to = this.#adapt?.reshape(step.terrain, step.grid);
      this.#adaptations.set(
        step,
        to ? this.#push(to.terrain, { ...step, ...to }, { input: step }) : step,
      );
    }
    return this.#adaptations.get(step)!;
  }

  /** The grid of a reshaper's input from which it makes `grid`, if there is one. */
  async #gridBefore({ node, options, input }: Terrain, own: Anchor, grid: Grid) {
    const natural = this.#naturalGrid(await this.#learn(pastOutputs(input!)));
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

  #push(
    terrain: Terrain,
    { grid, ownCell }: Cells,
    inputs: Step["inputs"],
    known: Partial<Known> = {},
  ): Step {
    const { node, options } = terrain;
    const step: Step = {
      id: this.steps.length,
      terrain,
      node,
      grid,
      ownCell,
      fromFile: inputs.input?.fromFile ?? node.role === "source",
      inputs,
      opened: known.opened,
      shapes: {},
      report: known.report ??= this.#job.addStep(node.name, options.file),
      relativeHeight: grid.relativeHeight ?? this.#job.world.height ??
        (inputs.input ?? known.opened)?.relativeHeight ??
        guessHeight(grid),
      readers: new Set(),
      findings: new Map(),
      seen: new CellSet(),
      toInputUnit: 1,
      outcomes: [],
    };
    for (const input of Object.values(inputs)) input.readers.add(step);
    this.steps.push(step);
    return step;
  }

  /** Refuses what an endless world cannot have, inputs first. An inset has edges of its own. */
  async #checkEndless(terrain: Terrain): Promise<void> {
    if (!this.#job.world.endless || this.#endless.has(terrain)) return;
    await this.#job.breathe();
    for (const [name, input] of plannedInputsOf(terrain)) {
      if (name !== terrain.node.inset?.name) await this.#checkEndless(pastOutputs(input));
    }
    try {
      checkEndless(terrain);
    } catch (error) {
      throw withOrigin(terrain, error);
    }
    this.#endless.add(terrain);
  }

  async #learn(terrain: Terrain): Promise<Known> {
    if (this.#known.has(terrain)) return this.#known.get(terrain)!;
    // Unwinds the stack, which a long chain would otherwise overflow.
    await this.#job.breathe();
    const inputs = new Map<string, Known>();
    for (const [name, input] of plannedInputsOf(terrain)) {
      inputs.set(name, await this.#learn(pastOutputs(input)));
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
      const grid = await node.grid!({ options, from: this.#naturalGrid(input) });
      return { anchor: { grid, label } };
    } catch (error) {
      throw blame(node.name, error);
    }
  }

  #naturalGrid({ anchor }: Known): Grid {
    this.#worldGridUsed ||= !anchor;
    return anchor?.grid ?? worldGrid(this.#job.world);
  }
}

function hasInsetOutput(terrain: Terrain): boolean {
  const insets = [...upstreamOf(terrain)]
    .flatMap(({ node: { inset }, options }) => inset ? [options[inset.name] as Terrain] : []);
  return [...upstreamOf(...insets)].some(({ node }) => node.role === "output");
}

/** Refuses, by name, a node that needs a map with edges. */
function checkEndless(terrain: Terrain): void {
  const { name, role } = terrain.node, endless = endlessOf(terrain);
  if (endless === true && role !== "source" && role !== "reshaper") return;
  const problem = role === "source"
    ? "its heights have edges"
    : role === "output"
    ? "it is made of the whole map"
    : role === "reshaper" || endless !== undefined
    ? "it fits itself to the map"
    : "it may count on the map's edges, as its declaration does not set endless";
  const instead = typeof endless === "object"
    ? `; ${endless.instead}`
    : role === "output"
    ? "; normals and mesh take a region, and in the library you can build one and give it that"
    : "";
  const message = `${problem}, so it cannot be used in an endless world${instead}`;
  throw blame(name, new UsageError(message));
}
