import { originOf } from "../core/errors.ts";
import { coarsened, type Grid, type Pair, resized, sameGrid } from "../core/grid.ts";
import { lazy } from "../core/lazy.ts";
import { blameOn, pastOutputs, shapesOf, type Terrain, upstreamOf } from "../core/terrain.ts";
import { guessHeight } from "../core/world.ts";
import { type Anchor, identical, stretchNote } from "./anchor.ts";
import { CellSet } from "./cell_set.ts";
import { checkEndless } from "./endless.ts";
import type { Job } from "./job.ts";
import { type Known, KnownTerrains } from "./known.ts";
import type { StepReport } from "./report.ts";
import type { Step } from "./step.ts";
import { canStretch, stretch } from "./stretch.ts";
import { plannedInputsOf, weightsOf } from "./weights.ts";

type Laying = typeof import("./lay.ts");

type Cells = Pick<Step, "grid" | "ownCell">;

/** Changes terrains on their way out of a job, to suit whatever takes them. */
export interface Adapter {
  /** The terrain that an output reads in place of the one that it was given. */
  substitute(output: Terrain, given: Terrain): Terrain;
  /** The reshaper, if any, that a terrain goes through last, and its grid. */
  reshape(terrain: Terrain, grid: Grid): { terrain: Terrain; grid: Grid } | undefined;
}

/** Turns terrains into steps, one for each grid on which a terrain is wanted. */
export class Plan {
  /** Every step, inputs first. */
  readonly steps: Step[] = [];
  readonly #job: Job;
  readonly #adapt?: Adapter;
  readonly #known: KnownTerrains;
  /** The grid on which a later step reads what an output passes on. */
  readonly #passedOn = new Map<Terrain, [Grid, ownCell: Pair]>();
  readonly #adaptations = new Map<Step, Step>();
  readonly #resamplings = new Map<string, Step>();
  /** The terrains that have been found to work in an endless world. */
  readonly #endless = new Set<Terrain>();

  constructor(job: Job, adapt?: Adapter) {
    this.#adapt = adapt;
    this.#job = job;
    this.#known = new KnownTerrains(job);
    job.onEnd(() => this.close());
  }

  /** Closes the sources. */
  close(): void {
    this.#known.close();
  }

  /** Plans the terrains that a job is to build, each on its own grid. `lod` is for endless ones. */
  async add(terrains: readonly Terrain[], lod = 0): Promise<Step[]> {
    const { world } = this.#job;
    const ownGrid = async (terrain: Terrain) =>
      coarsened((await this.gridOf(terrain)).grid, world.endless ? lod : 0);
    // Files first: an output of a generator lies on the grid of the file that it is combined with.
    const planned = new Map<Terrain, Step>();
    for (const terrain of terrains) {
      await checkEndless(this.#job, terrain, this.#endless);
      if (!(await this.#known.learn(terrain)).anchor) continue;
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
    this.#known.checkWorldUsed();
    return steps;
  }

  /** The grid that a terrain has by itself, and whether a file or a reshaper sets it. */
  async gridOf(terrain: Terrain): Promise<{ grid: Grid; anchored: boolean }> {
    await checkEndless(this.#job, terrain, this.#endless);
    const known = await this.#known.learn(terrain), { resolution } = this.#job.world;
    const grid = this.#known.naturalGrid(known);
    return { grid: resolution ? resized(grid, resolution) : grid, anchored: !!known.anchor };
  }

  /** The grid that a terrain has by itself, whatever the world's resolution. */
  async naturalGridOf(terrain: Terrain): Promise<Grid> {
    return this.#known.naturalGrid(await this.#known.learn(terrain));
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
    const known = await this.#known.learn(terrain);
    const cells = { grid, ownCell: ownCell ?? this.#known.naturalGrid(known).cell };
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
    const inputGrid = role === "reshaper"
      ? await this.#known.gridBefore(terrain, anchor!, grid)
      : grid;
    if (!inputGrid || (role === "source" && !sameGrid(anchor!.grid, grid))) {
      const input = await this.on(terrain, anchor!.grid);
      return this.#push(stretch(terrain), cells, { input });
    }
    const built = terrain.node.builtOnce &&
      [...known.steps.values()].find((one) => one.prepared && canStretch(one.grid, grid));
    if (built) return this.resampled(built, grid, ownCell);
    const { inputs, notes } = await this.#inputsOf(terrain, anchor, cells, inputGrid);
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

  /** The steps that a terrain reads, by name, and what to tell of how they were put on its grid. */
  async #inputsOf(terrain: Terrain, anchor: Anchor | undefined, cells: Cells, inputGrid: Grid) {
    const { role } = terrain.node, { grid, ownCell } = cells;
    const inputCell = role === "reshaper"
      ? (await this.naturalGridOf(pastOutputs(terrain.input!))).cell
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
      const other = name === "input" ? undefined : (await this.#known.learn(input)).anchor;
      const note = other && stretchNote(name, other, anchor?.grid ?? inputGrid);
      if (note) notes.push(note);
    }
    if (role === "output") {
      for (const name in inputs) {
        inputs[name] = this.#adapted(inputs[name]);
      }
    }
    return { inputs, notes };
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
    const brought = (await this.#known.learn(inset)).anchor?.grid;
    const gridFor = (cell: Pair) => node.inset!.grid({ options, cell, brought });
    return [gridFor(map.grid.cell), (brought ?? gridFor(map.ownCell)).cell];
  }

  /**
   * A second input that has a place, laid on the grid of the map that reads it. Nothing if it is on
   * that map's cells already, or if either has no place.
   */
  async #laid(input: Terrain, main: Anchor | undefined, grid: Grid): Promise<Step | undefined> {
    const { anchor } = await this.#known.learn(input);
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
}

function hasInsetOutput(terrain: Terrain): boolean {
  const insets = [...upstreamOf(terrain)]
    .flatMap(({ node: { inset }, options }) => inset ? [options[inset.name] as Terrain] : []);
  return [...upstreamOf(...insets)].some(({ node }) => node.role === "output");
}
