import type { TargetName } from "./world.ts";
import type { Host } from "./host.ts";
import type { Option, Values } from "./options/option.ts";
import type {
  Beside,
  Content,
  Endless,
  Expected,
  FileNames,
  Fitting,
  Input,
  Inset,
  Opened,
  Prepared,
  Tools,
} from "./definition.ts";
import type { Field } from "./field.ts";
import type { Grid, Region } from "./grid.ts";
import type { Feature } from "./shapes/feature.ts";
import type { Terrain } from "./terrain.ts";

/** A declaration for each field of a node's options interface. */
export type Declarations<O> = { readonly [K in keyof O]-?: Option };

/** Checked options, with each second input as a `T`. Shapes are features, which no kernel gets. */
export type Seen<D, T> = {
  [K in keyof D]: Values<D>[K] extends infer V ? V extends undefined ? V
    : D[K] extends { kind: "shapes" } ? T extends Field ? undefined : readonly Feature[]
    : V extends Terrain ? T
    : V extends readonly Terrain[] ? T[]
    : V
    : never;
};

/** What every node declares. */
export interface Described<D> {
  /** The name that users type, in kebab-case. */
  name: string;
  /** The `import.meta.url` of the file that exports the node, where workers find its kernel. */
  url: string;
  /** One sentence on what it does. */
  summary: string;
  /** More for the help and the reference. */
  details?: string;
  /** Its options. */
  options: D;
  /** Checks options against each other, and gives the defaults that depend on other options. */
  settle?(options: Values<D>): Partial<Values<D>> | void;
  /**
   * Set it if the node works in an endless world: it finds edges with `wholeOf` and positions with
   * `positionOf`. If unset, the node is refused there, unless it is a filter with `cell`.
   */
  endless?: Endless | ((options: Values<D>) => Endless);
  /** Says how a built-in node changes its input's unit or holes, for checks before any work. */
  expect?(options: Values<D>, of: (input: string) => Expected): Expected;
}

/** What a node knows while it is prepared. */
export interface PrepareContext<D> extends Tools {
  /** The checked options. */
  readonly options: Seen<D, Input>;
  /** The grid of the node's result. */
  readonly grid: Grid;
  /** A 32-bit mix of the world's seed, the node's name and its `seed` option. */
  readonly seed: number;
}

/** What a kernel knows. It is copied to the workers, so it holds data and no functions. */
export interface KernelContext<D, P> {
  /** The checked options. A second input covers at least the region to compute. */
  readonly options: Seen<D, Field>;
  /** The whole map's grid. */
  readonly grid: Grid;
  /** A 32-bit mix of the world's seed, the node's name and its `seed` option. */
  readonly seed: number;
  /** What `prepare` returned. */
  readonly prepared: P;
}

/** A mask's heights, and the height that counts as full weight. */
export interface Mask {
  /** The heights. */
  readonly field: Field;
  /** The height that counts as full weight. */
  readonly top: number;
}

/** What a filter's kernel knows. */
export interface FilterContext<D, P> extends KernelContext<D, P> {
  /** The input. It covers at least the region to compute, and the reach around it. */
  readonly input: Field;
  /** The mask, for a node that sets `masksItself`. */
  readonly mask?: Mask;
  /** The cells for `report` to count. Others have been computed before, for another strip. */
  readonly counted: readonly Region[];
}

/** What `compute` knows beyond a kernel. */
export interface Computing {
  /**
   * The step itself, through which its inputs can be read on other grids.
   *
   * @internal
   */
  readonly self: Input;
}

/** Declares a generator: heights from 0 to 1, as a function of position. */
export interface GeneratorSpec<D, P> extends Described<D> {
  /** Works out, once, what the kernel needs. */
  prepare?(context: PrepareContext<D>): P | Promise<P>;
  /** Fills `out`. A cell's value must not depend on which region `out` is. */
  kernel(out: Field, context: KernelContext<D, P>): void;
}

/** Declares a filter. It has one of `kernel`, `cell` and `compute`. */
export interface FilterSpec<D, P, R> extends Described<D> {
  /**
   * Settles the reach and the range, and what else the kernel needs. Without a range, the engine
   * computes the whole map to measure it. `relative` defaults to the input's, `holes` to true.
   */
  prepare?(context: PrepareContext<D> & { readonly input: Input }): P | Promise<P>;
  /** Fills `out`. A cell's value must not depend on which region `out` is. */
  kernel?(out: Field, context: FilterContext<D, P>): R;
  /** Maps one height to another, and is not called for holes. Shorter and slower than a kernel. */
  cell?(height: number, options: Seen<D, Field>, prepared: P): number;
  /** Fills `out` from the calling thread, for work that takes several parallel passes. */
  compute?(out: Field, context: FilterContext<D, P> & Tools & Computing): Promise<R>;
  /**
   * Gives the region of the input that a region needs, where a reach cannot say it.
   *
   * @internal
   */
  needs?(region: Region, context: { grid: Grid; prepared: P }): Region;
  /**
   * The second input that has a grid of its own, if any.
   *
   * @internal
   */
  inset?: Inset<Values<D>, P>;
  /** Turns what the kernel returned for each band into a sentence of the report. */
  report?(results: R[], context: { options: Seen<D, Input>; prepared: P }): string | undefined;
  /** Set it if `prepare` reads the whole map, so that the jobs of a tiled build do that once. */
  surveys?: boolean;
  /**
   * Set it if the node decides things, such as a route, that other cells could decide otherwise. A
   * later step that wants it on another grid, for an overview or a texture, then gets it resampled.
   */
  builtOnce?: boolean;
  /**
   * Options with which it makes no holes, for when it is written for an engine.
   *
   * @internal
   */
  withoutHoles?: Partial<Values<D>>;
  /**
   * Refuses a fit to a game engine that would undo its work.
   *
   * @internal
   */
  checkFit?(options: Values<D>, fitting: Fitting): void;
  /** Set it if it moves the ground sideways, away from the roads and rivers of earlier steps. */
  shiftsGround?: boolean;
  /** Set it to have the report count the cells that change. */
  reportsChange?: boolean;
  /** Set it if the kernel applies `mask` in its own way. */
  masksItself?: boolean;
}

/** Declares a reshaper: a filter whose result is on another grid, and so takes no mask. */
export interface ReshaperSpec<D, P> extends Described<D> {
  /** Gives the grid of the result. */
  grid(context: { options: Values<D>; from: Grid }): Grid | Promise<Grid>;
  /** Settles the range, and what else the kernel needs. */
  prepare(context: PrepareContext<D> & { readonly input: Input }): P | Promise<P>;
  /** Gives the region of the input that a region of the result needs. It may be empty. */
  needs(region: Region, context: { grid: Grid; prepared: P }): Region;
  /** Fills `out`. */
  kernel?(out: Field, context: FilterContext<D, P>): void;
  /** Instead of `kernel`: fills `out` from the calling thread. */
  compute?(out: Field, context: FilterContext<D, P> & Tools): Promise<void>;
  /**
   * Set it if the node lays its input by its place, so that the input may come on a coarser grid.
   *
   * @internal
   */
  laysByPlace?: boolean;
}

/** Declares a source: heights that come from a file, with their own grid. */
export interface SourceSpec<D> extends Omit<Described<D>, "settle"> {
  /** Checks options against each other and the file's name, and gives dependent defaults. */
  settle?(options: Values<D> & { file: string | Uint8Array }): Partial<Values<D>> | void;
  /** Reads enough to know the grid. `file` is a path, `-` for standard input, or the bytes. */
  open(
    context: Tools & { options: Values<D>; file: string | Uint8Array },
  ): Opened | Promise<Opened>;
}

/** What an output has to work with. */
export interface OutputContext<D> extends Tools {
  /** The checked options. */
  readonly options: Seen<D, Input>;
  /** The terrain to write. */
  readonly input: Input;
  /** The path, or `-` for standard output. Undefined if the caller wants the bytes. */
  readonly file: string | undefined;
  /** A 32-bit mix of the world's seed and the `seed` option, which is alike for all outputs. */
  readonly seed: number;
  /** Has `make` save each tile, or the whole map if there are none. It needs `tiles` to be set. */
  eachPart(make: (part: Part) => Promise<void>): Promise<void>;
  /** The cells that neighbouring tiles share. */
  readonly overlap: number;
  /** The game engine that the job is for. The input already has a size that it accepts. */
  readonly engine: TargetName | undefined;
  /** Saves the file, or another one at `path`. Files appear only when the whole job succeeds. */
  save(content: Content, path?: string): Promise<void>;
}

/** One file that an output is to make: of the whole map, or of a tile. */
export interface Part extends Pick<OutputContext<unknown>, "file" | "save"> {
  /** The cells that it holds. */
  readonly area: Region;
  /** The world's tile size, if it is a tile. */
  readonly tileSize?: number;
  /** Has `action` see to the file's companions, just before the files appear. Bytes have none. */
  beside?(action: (beside: Beside) => void | Promise<void>): void;
}

/**
 * What an output knows before any work is done.
 *
 * @internal
 */
export interface CheckContext<D> extends Pick<OutputContext<D>, "file" | "engine"> {
  /** The checked options. */
  readonly options: Values<D>;
  /** The grid of the terrain to write. */
  readonly grid: Grid;
  /** What is certain of that terrain. */
  readonly input: Expected;
  /** For a file: refuses the companions that could not be saved, and saves none. */
  readonly beside?: Beside;
}

/** Declares an output, which makes a file and passes its input on. */
export interface OutputSpec<D> extends Omit<Described<D>, "settle"> {
  /** Checks options against each other and the file's name, and gives dependent defaults. */
  settle?(options: Values<D> & { file?: string }, input: Terrain): Partial<Values<D>> | void;
  /** Set it if `write` saves through `eachPart`, and so can make tiles. */
  tiles?: boolean;
  /**
   * The bytes that it holds for each cell of a file, so that too large a map is refused at once.
   */
  holds?(options: Values<D> & { file?: string }, host: Host): number;
  /** Names its files, if it makes several, so that all are checked before any work. */
  files?(context: Pick<CheckContext<D>, "options" | "engine"> & { file: string }): FileNames;
  /** Refuses, before any work, what it could not save. */
  check?(context: CheckContext<D>): void | Promise<void>;
  /** Makes the file. */
  write(context: OutputContext<D>): Promise<void>;
}

/** What `prepare` may return: the engine's fields, and any other data. */
export type Preparation = Prepared & object;
