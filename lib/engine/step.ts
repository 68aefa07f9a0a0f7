import { seedOf } from "../core/hash.ts";
import type { Definition, Heights, Input, Opened, Prepared, Tools } from "../core/definition.ts";
import type { Field } from "../core/field.ts";
import { type Grid, grow, isEmpty, type Pair, type Region, wholeOf } from "../core/grid.ts";
import type { Feature } from "../core/shapes/feature.ts";
import { mapInputs, type Terrain } from "../core/terrain.ts";
import type { CellSet } from "./cell_set.ts";
import type { Change } from "./finish.ts";
import type { StepReport } from "./report.ts";
import type { Spill } from "./spill.ts";

/** A terrain on one grid within one job, and all that the job has learnt of it. */
export interface Step {
  /** Steps are numbered inputs first. */
  readonly id: number;
  readonly terrain: Terrain;
  readonly node: Definition;
  readonly grid: Grid;
  /** The size of the map's own cells, even when it is built at another resolution. */
  readonly ownCell: Pair;
  readonly fromFile: boolean;
  /** The steps that it reads, by option name. The main one is `input`. */
  readonly inputs: Readonly<Record<string, Step>>;
  readonly report: StepReport;
  /** The metres that a relative height of 1 stands for. */
  readonly relativeHeight: number;
  readonly opened?: Opened;
  /** Its shapes on its grid, by option name. */
  readonly shapes: Record<string, readonly Feature[]>;
  /** The steps that have yet to read all of it. */
  readonly readers: Set<Step>;
  /** Its heights, if the store had them. */
  recalled?: Field;
  /** Some or all of its heights, if they have been put on disk. */
  spill?: Spill;
  /** The cells of it that have been computed for surveys, and that were too many to keep. */
  surveyed?: number;
  /** For a sequential source: its next row, how often it has gone back, and what it has given. */
  decoding?: { row: number; returns: number; seen: CellSet };
  prepared?: Prepared;
  heights?: Heights;
  /** The prepared step as a reader sees it. */
  view?(tools: Tools): Input;
  /** What scans of the whole map have found, by name. */
  readonly findings: Map<string, unknown>;
  /** The factor that brings a masked kernel's heights to the unit of its input. */
  toInputUnit: number;
  /** The cells that `outcomes` are about. */
  readonly seen: CellSet;
  /** What its kernel returned for each band, and how much it changed there. */
  readonly outcomes: { result: unknown; change?: Change }[];
}

/** Gives a step another spill or none, and frees the one that it had. */
export function setSpill(step: Step, spill?: Spill): void {
  step.spill?.dispose();
  step.spill = spill;
}

/** Some steps and all that they read, inputs first. The walk stops at an input that is `done`. */
export function upstreamSteps(last: readonly Step[], done?: (step: Step) => boolean): Step[] {
  const steps = new Set(last);
  for (const { inputs } of steps) {
    for (const input of Object.values(inputs)) if (!done?.(input)) steps.add(input);
  }
  return [...steps].sort((a, b) => a.id - b.id);
}

/** A step's reach along x and y. */
export function reachOf({ prepared }: Step): Pair {
  const reach = prepared?.reach ?? 0;
  const [x, y] = typeof reach === "number" ? [reach, reach] : reach;
  return [Math.ceil(x), Math.ceil(y)];
}

/** The region of one of its inputs that a step needs to compute a region. */
export function regionNeeded(step: Step, inputName: string, region: Region): Region {
  const { inset } = step.node;
  if (inputName === inset?.name) return inset.needs(region, step.prepared);
  if (inputName !== "input" && !step.prepared?.othersReach) return region;
  const needed = step.node.needs?.(region, { grid: step.grid, prepared: step.prepared }) ??
    grow(region, reachOf(step), step.grid);
  // A mask blends the result with the input, even if the node has no use for that.
  return step.inputs.mask && isEmpty(needed) ? region : needed;
}

/**
 * The grid to show a node. One that is unaware of endless grids takes `height` for the south edge.
 */
export function gridSeenBy({ role, endless }: Definition, grid: Grid): Grid {
  const unaware = role !== "output" && endless === undefined;
  return grid.endless && unaware ? { ...grid, height: wholeOf(grid).height } : grid;
}

/** What a node sees of its step, with each input as `view` gives it. */
export function contextOf<T>(step: Step, worldSeed: number, view: (input: Step) => T) {
  const { input } = step.inputs;
  const shapes = Object.entries(step.shapes).map((
    [name, features],
  ) => [name, step.terrain.node.options[name].fromShapes?.(features) ?? features]);
  const unmasked = { ...step.terrain.options, ...Object.fromEntries(shapes), mask: undefined };
  const options = mapInputs(unmasked, (_, name) => view(step.inputs[name]));
  // Outputs share a seed, so that all pictures of a world get the same random palette.
  const name = step.node.role === "output" ? "output" : step.node.name;
  const seed = seedOf(worldSeed, name, Number(options.seed ?? 0));
  const grid = gridSeenBy(step.node, step.grid);
  return { options, input: input && view(input), grid, seed, prepared: step.prepared };
}
