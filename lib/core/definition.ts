import type { Resource } from "./portable.ts";
import type { Kernel } from "./kernel.ts";
import type { Files, Host } from "./host.ts";
import type { Options } from "./options/option.ts";
import type { Field } from "./field.ts";
import type { Grid, Pair, Region } from "./grid.ts";
import type { Terrain } from "./terrain.ts";

/** What is known of a terrain's heights before any is computed. */
export interface Heights {
  /** Bounds that the heights stay within. */
  readonly range: Pair;
  /** True if the range is wider than on an ordinary map, where it would have been measured. */
  readonly looseRange?: boolean;
  /** True for heights on a 0..1 scale, false for metres. */
  readonly relative: boolean;
  /** False if it is certain that there is no hole. */
  readonly holes: boolean;
}

/** What a terrain's heights turn out to be. Without any height, the first three are NaN. */
export interface Statistics {
  /** The lowest height. */
  readonly min: number;
  /** The highest height. */
  readonly max: number;
  /** The mean height. */
  readonly mean: number;
  /** The number of holes. */
  readonly holes: number;
}

/** The name and the type of a fact that one node tells later ones. Its values are plain data. */
export interface Tag<T> {
  /** What tells it from other tags. */
  readonly name: string;
  /** Never set: it only carries the type. */
  readonly type?: T;
}

/** A tag with its value, for the `tags` that `prepare` returns. */
export function tagged<T>({ name }: Tag<T>, value: T): Record<string, unknown> {
  return { [name]: value };
}

/** A prepared terrain, as the node or output that reads it sees it. */
export interface Input extends Heights {
  /** The grid that it is computed on. */
  readonly grid: Grid;
  /** The size of the map's own cells, even when it is built at another resolution. */
  readonly ownCell: Pair;
  /** True if it starts from a file or a heightmap, and not from a generator. */
  readonly fromFile: boolean;
  /**
   * A tag's value on the step that makes it or, if `inherited`, on the nearest that it comes from.
   */
  tag<T>(tag: Tag<T>, how?: { inherited: boolean }): T | undefined;
  /**
   * A tag's values on the step that makes it and on those before, the earliest first. Only steps
   * that have the tag count. One whose ground has been moved since gives undefined, and a note.
   *
   * @internal
   */
  history<T>(tag: Tag<T>): (T | undefined)[];
  /** The metres that a height of 1 stands for. The report tells the user if this is a guess. */
  metresPerUnit(): number;
  /** True if the heights are relative, and the world does not say how tall they are. */
  readonly heightGuessed: boolean;
  /** True if it gives new ground `on` a grid that is endless to the south. */
  readonly extendsSouth: boolean;
  /** True if it does so on a grid that is endless on every side. */
  readonly extendsAllWays: boolean;
  /** Scans the whole map, once. */
  statistics(): Promise<Statistics>;
  /**
   * Computes a region and passes it to `use`. The field may cover more, and must not be changed.
   */
  window<T>(region: Region, use: (field: Field) => T | Promise<T>): Promise<T>;
  /** Computes the map at once if memory allows, and else in strips. */
  strips(how?: StripOptions): AsyncIterable<Strip>;
  /**
   * Finds plain data about the whole map once, for a job or for all that share its tiles' cache.
   */
  once<T>(name: string, find: () => Promise<T>): Promise<T>;
  /**
   * The same terrain on another grid over the same ground, such as a coarser one. A step that
   * surveys its map, as `erode` does, makes other valleys there. With `matching`, a terrain that
   * has such a step is resampled instead of built again.
   */
  on(grid: Grid, how?: { matching: boolean }): Promise<Input>;
  /**
   * One of the terrains that it is made from, by the option's name or `input`.
   *
   * @internal
   */
  upstream(name: string): Input | undefined;
  /**
   * The step with a tag, if this terrain is made from that one cell for cell.
   *
   * @internal
   */
  maker(tag: Tag<unknown>): Input | undefined;
  /**
   * Whether any step of the job is of this node.
   *
   * @internal
   */
  jobHas(node: string): boolean;
  /**
   * Makes something once for this terrain and job. In an endless world it lasts for later jobs too,
   * until a stamp's file or a file of shapes changes.
   *
   * @internal
   */
  memo<T>(name: string, make: () => T): T;
}

/** Some rows of a map. Its fields may cover more, and must not be changed. */
export interface Strip {
  /** The cells that are this strip's own. */
  readonly rows: Region;
  /** The input's heights. */
  readonly field: Field;
  /** The heights of each input in `beside`. */
  readonly others: readonly Field[];
}

/** How a map is cut into strips. */
export interface StripOptions {
  /** The part of the map to compute. Default: the whole. */
  area?: Region;
  /** Cells that each field covers around its rows, as far as the map goes. */
  reach?: number;
  /** Strips start at multiples of this many rows from the area's top. */
  rows?: number;
  /** The edge to start from. Default: north. */
  first?: "north" | "south";
  /** True if the reader will not come back, so that the map need not be held for it. */
  last?: boolean;
  /** Other inputs on the same grid, to compute along with this one. */
  beside?: readonly Input[];
}

/** How the rows of a region are dealt out to threads. */
export interface Split {
  /** Rows in each band, for work whose result must not depend on where the bands end. */
  rows?: number;
  /** True if a band may take seconds. It is then left to the workers. */
  slow?: boolean;
  /** Rows that a band reads beyond its own. Bands grow with it, so that little is done twice. */
  reach?: number;
  /** The bytes that a thread allocates for a band. Only as many threads as fit in memory run. */
  scratch?: number;
  /** Serial work for the calling thread to do first, while the others start on the bands. */
  meanwhile?(): Promise<void>;
  /**
   * Called on the calling thread with each band, in any order, soon after a thread has finished it.
   *
   * @internal
   */
  finished?(band: Region): void;
}

/** What the engine provides to a step while it runs on the calling thread. */
export interface Tools {
  /** The platform, as far as this job may use it. */
  readonly host: Host;
  /** Runs a kernel on bands of a region's rows, on all threads. Results come back top to bottom. */
  parallel<A, R>(kernel: Kernel<A, R>, region: Region, args: A, split?: Split): Promise<R[]>;
  /** Allocates memory that all threads share, until the step's work ends. It is not cleared. */
  borrow(bytes: number): SharedArrayBuffer;
  /** Allocates a field in such memory. */
  borrowField(region: Region): Field;
  /**
   * Counts other memory against the job's until it ends, or throws an error that starts with
   * `need`.
   */
  reserve(bytes: number, need: string): void;
  /** As `reserve`, until the result is disposed of. The first 48 MiB are never refused. */
  hold(bytes: number, need: string): Resource;
  /** The most bytes that `hold` would grant now. */
  room(): number;
  /**
   * Cuts the job's threads to those that fit with this scratch each, and counts them. Throws for 0.
   */
  fitThreads(scratch: number, need: string): number;
  /** Adds a sentence to the step's report, and the same facts as figures for programs. */
  note(text: string, figures?: Record<string, unknown>): void;
  /** Yields to other work, and throws if the job is cancelled. Call it within long serial work. */
  breathe(): Promise<void>;
}

/**
 * An affine map from height to height, clamped. Those of consecutive nodes are fused into one.
 *
 * @internal
 */
export interface AffineMap {
  /** A slope and an offset for each stage, whose result is rounded to float32. */
  readonly stages: readonly Pair[];
  /** What the result is held within. */
  readonly bounds: Pair;
}

/** The parts of a prepared node that the engine reads. A node adds what its kernel needs. */
export interface Prepared extends Partial<Heights> {
  /** How many cells around a cell its result depends on, along x and y. Default: 0. */
  readonly reach?: number | Pair;
  /** True if second inputs must cover the reach too. */
  readonly othersReach?: boolean;
  /** True if a reshaper's rows need very different parts of its input, as when they run aslant. */
  readonly uneven?: boolean;
  /** How many fields of its input's size `compute` borrows. Default: 2. */
  readonly scratch?: number;
  /** For a filter whose kernel only applies this map, which the engine may fuse with others. */
  readonly affine?: AffineMap;
  /** Facts for later nodes, made with `tagged`. */
  readonly tags?: Readonly<Record<string, unknown>>;
  /** True if the kernel may take seconds for a band. It should then call `checkCancelled`. */
  readonly slow?: boolean;
  /**
   * How far the result may pass its `range`. The engine widens the range by as much as the map
   * turns out to need or, in an endless world, by all of this.
   */
  readonly overshoot?: number;
  /** True if this input has made the node fit itself to the map, whatever its `endless` says. */
  readonly finite?: boolean;
}

/**
 * Whether a node works where the world has no edge: true, or else what to use instead, if anything.
 * With `south`, it still goes on past that one edge, for a fly-by.
 */
export type Endless = boolean | { readonly instead: string; readonly south?: boolean };

/** An open file, or other heights that bring their own grid. */
export interface Opened extends Partial<Heights> {
  /** The grid that the heights lie on. */
  readonly grid: Grid;
  /** True for heights on a 0..1 scale, false for metres. */
  readonly relative: boolean;
  /** What messages call it. */
  readonly label: string;
  /** The metres that a relative height of 1 stood for when it was built. */
  readonly relativeHeight?: number;
  /** True if it is decoded from the top, so that going back is slow. */
  readonly sequential?: boolean;
  /** The paths and the data that decide its heights. Without them, nothing made of it is cached. */
  readonly origins?: readonly (string | Companion | ArrayBufferView)[];
  /** Fills a field. If `range` or `holes` is not given, the engine scans the map for them. */
  read(out: Field, tools: Tools): void | Promise<void>;
  /** Lets go of the file. */
  close?(): void;
}

/**
 * A file that describes another, such as a sidecar or a `.prj`.
 *
 * @internal
 */
export interface Companion {
  /** Where it is, or would be. */
  readonly path: string;
  /** The path of the file that it describes. */
  readonly describes: string;
}

/**
 * The means to deal with the companions of a file that is being saved.
 *
 * @internal
 */
export interface Beside {
  /** The job's file system. */
  readonly files: Files;
  /** Saves a companion, to appear together with its file. */
  save(content: Content, path: string): Promise<void>;
  /** Removes a companion of the old file, when the new one appears. */
  remove(path: string): void;
  /** False if the job has another use for this path, or may not write there. */
  isFree(path: string): boolean;
}

/**
 * The files of an output that makes several.
 *
 * @internal
 */
export interface FileNames {
  /** Their names, which keep the `{x}` and `{y}` of tiles. */
  readonly names: readonly string[];
  /** The name that one more would have. A file there is left from a longer series. */
  readonly next?: string;
}

/**
 * What is certain of a terrain before it is prepared.
 *
 * @internal
 */
export interface Expected {
  /** Whether its heights are relative, if that is known. */
  readonly relative?: boolean;
  /** How many holes it has at least. */
  readonly holes?: number;
}

/**
 * A second input that is built on a grid of its own, and so has no say in the map's.
 *
 * @internal
 */
export interface Inset<O = unknown, P = unknown> {
  /** The option that holds it. */
  readonly name: string;
  /** Its grid, for a map with cells of this size. `brought` is that of its file, if it has one. */
  grid(context: { options: O; cell: Pair; brought?: Grid }): Grid;
  /** Its cells that a region of the map needs. If there are none, the kernel is not given it. */
  needs(region: Region, prepared: P): Region;
}

/** Bytes to save, whole or in pieces. */
export type Content = Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** A node's declaration with its types erased, as the engine and the command line use it. */
export interface Definition {
  /** What the node reads and makes. A reshaper is a filter that changes the grid. */
  readonly role: "generator" | "source" | "filter" | "reshaper" | "output";
  /** The name that users type, in kebab-case. */
  readonly name: string;
  /** The URL of the file that exports the node. */
  readonly url?: string;
  /** True for a user's own node, whose code no cache can vouch for. */
  readonly own?: boolean;
  /** One sentence on what it does. */
  readonly summary: string;
  /** More for the help and the reference. */
  readonly details?: string;
  /** Every option, with `mask` and `file` where the node has them. */
  readonly options: Options;
  /** Whether the report counts the cells that it changes. */
  readonly reportsChange?: boolean;
  /** Whether it moves the ground sideways. */
  readonly shiftsGround?: boolean;
  /** Whether the kernel applies the mask in its own way. */
  readonly masksItself?: boolean;
  /** Whether a reshaper lays its input by its place, so that it may come on a coarser grid. */
  readonly laysByPlace?: boolean;
  /** The second input that has a grid of its own, if any. */
  readonly inset?: Inset;
  /** Whether `prepare` reads the whole map, so that its result is worth a cache. */
  readonly surveys?: boolean;
  /** Whether a later step that wants it on another grid gets its result resampled. */
  readonly builtOnce?: boolean;
  /** Whether it works in an endless world. If unset, it is refused there. */
  readonly endless?: Endless | ((options: never) => Endless);
  /** Options with which a filter makes no holes, for when it is written for an engine. */
  readonly withoutHoles?: object;
  /** Refuses a fit to a game engine that would undo the node's work. */
  checkFit?(options: never, fitting: Fitting): void;
  /** Whether an output makes its files through `eachPart`. */
  readonly tiles?: boolean;
  /** The node's work on one band of rows. */
  readonly band?: Kernel<never, unknown>;
  /** Checks options against each other, and fills in the defaults that depend on others. */
  settle?(options: unknown, input?: Terrain): unknown;
  /** Opens a source. */
  open?(context: unknown): Opened | Promise<Opened>;
  /** Gives a reshaper's grid. */
  grid?(context: unknown): Grid | Promise<Grid>;
  /** Says how a built-in node changes its input's unit or holes, for checks before any work. */
  expect?(options: unknown, of: (input: string) => Expected): Expected;
  /** Settles range and reach. */
  prepare?(context: unknown): Prepared | Promise<Prepared>;
  /** Gives the region of its input that a reshaper needs. */
  needs?(region: Region, context: unknown): Region;
  /** Does the slow part of `needs` for a region beforehand, so that it can be cancelled. */
  beforeNeeds?(region: Region, context: unknown): Promise<void> | undefined;
  /** Computes a region in several passes. */
  compute?(out: Field, context: unknown): Promise<unknown>;
  /** Turns what the kernel returned into a sentence of the report. */
  report?(results: unknown[], context: unknown): string | undefined;
  /** The bytes that an output holds for each cell of a file, if it cannot work in strips. */
  holds?(options: unknown, host: Host): number;
  /** Names the files of an output that makes several. */
  files?(context: unknown): FileNames;
  /** Refuses, before any work, what an output could not save. */
  check?(context: unknown): void | Promise<void>;
  /** Makes an output's file. */
  write?(context: unknown): Promise<void>;
}

/** A node's function, with the declaration that it was made from. */
export interface Node {
  /** The declaration. */
  readonly definition: Definition;
}

/** Nodes by the names that users type. */
export type Catalogue = ReadonlyMap<string, Definition>;

/** Nodes by name. A function stands for one whose file is imported only when it is asked for. */
export type Registry = ReadonlyMap<string, Definition | (() => Promise<Definition>)>;

/** The nodes among a module's exports. */
export function catalogueOf(exports: object): Catalogue {
  const nodes = Object.values(exports).filter((value): value is Node => value?.definition?.role);
  return new Map(nodes.map(({ definition }) => [definition.name, definition]));
}

/**
 * A map on its way to a game engine, and the sides that this accepts.
 *
 * @internal
 */
export interface Fitting {
  readonly from: Grid;
  readonly to: Grid;
  readonly title: string;
  readonly sides: readonly number[];
}
