import { kernel } from "../core/kernel.ts";
import { finishBand, type NodeWork } from "./finish.ts";
import { blame, UsageError } from "../core/errors.ts";
import { file, terrain } from "../core/options/kinds.ts";
import { checkOptions, isPlainObject } from "../core/options/option.ts";
import { quote } from "../core/text.ts";
import type { Definition, Node } from "../core/definition.ts";
import { bandOf, type Field, rowOf } from "../core/field.ts";
import type {
  Declarations,
  FilterContext,
  FilterSpec,
  GeneratorSpec,
  Preparation,
  ReshaperSpec,
  SourceSpec,
} from "../core/spec.ts";
import { Terrain } from "../core/terrain.ts";

/** A function's last argument, which may be left out if no option is required. */
export type OptionsArgument<O> = Partial<O> extends O ? [options?: O] : [options: O];

/** The option that every filter has. */
export interface MaskOption {
  /** Where the filter acts: fully on white, not at all on black. */
  mask?: Terrain;
}

/** A node that makes a terrain from nothing. */
export type Generator<O> = ((...options: OptionsArgument<O>) => Terrain) & Node;

/** A node that changes a terrain's heights. */
export type Filter<O> =
  & ((input: Terrain, ...options: OptionsArgument<O & MaskOption>) => Terrain)
  & Node;

/** A node that changes a terrain's grid. */
export type Reshaper<O> = ((input: Terrain, ...options: OptionsArgument<O>) => Terrain) & Node;

/** A node that reads a terrain from a path or from bytes. */
export type Source<O> =
  & ((file: string | URL | Uint8Array | ArrayBuffer, ...options: OptionsArgument<O>) => Terrain)
  & Node;

/** Makes a generator's function from its declaration. */
export function generator<O, D extends Declarations<NoInfer<O>>, P extends Preparation>(
  spec: GeneratorSpec<D, P>,
): Generator<O> {
  const definition = define(spec, "generator", spec.kernel);
  const make = (options?: O) => terrainOf(definition, options);
  return Object.assign(make, { definition }) as Generator<O>;
}

/** Makes a filter's function from its declaration. */
export function filter<O, D extends Declarations<NoInfer<O>>, P extends Preparation, R = void>(
  spec: FilterSpec<D, P, R>,
): Filter<O> {
  const { cell } = spec;
  if ([spec.kernel, cell, spec.compute].filter(Boolean).length !== 1) {
    throw new UsageError(`${spec.name}: a filter must have one of kernel, cell and compute`);
  }
  const mask = terrain("Where the filter acts: fully on white, not at all on black.");
  const definition = define(
    // A function of one height can know nothing of edges.
    { ...cell && { endless: true }, ...spec, options: { ...spec.options, mask } },
    "filter",
    cell ? cellByCell(cell) : spec.kernel,
  );
  return withInput(definition) as Filter<O>;
}

/** Makes a reshaper's function from its declaration. */
export function reshaper<O, D extends Declarations<NoInfer<O>>, P extends Preparation>(
  spec: ReshaperSpec<D, P>,
): Reshaper<O> {
  if (!spec.kernel === !spec.compute) {
    throw new UsageError(`${spec.name}: a reshaper must have one of kernel and compute`);
  }
  return withInput(define(spec, "reshaper", spec.kernel)) as Reshaper<O>;
}

/** Makes a source's function from its declaration. */
export function source<O, D extends Declarations<NoInfer<O>>>(spec: SourceSpec<D>): Source<O> {
  const path = file("The file to read, or - for standard input.");
  const pathOrBytes = {
    ...path,
    accept(value: unknown) {
      if (value instanceof ArrayBuffer) return new Uint8Array(value);
      return value instanceof Uint8Array ? value : path.accept(value, "file");
    },
  };
  const definition = define({ ...spec, options: { file: pathOrBytes, ...spec.options } }, "source");
  const make = (file: unknown, options?: O) =>
    terrainOf(
      definition,
      options === undefined || isPlainObject(options) ? { ...options, file } : options,
    );
  return Object.assign(make, { definition }) as Source<O>;
}

/** Checks options and makes a terrain. Node functions, flags and graph files all end up here. */
export function terrainOf(node: Definition, given: unknown, input?: Terrain): Terrain {
  const options = checkOptions(node.name, node.options, given);
  try {
    if (takesInput(node) && !(input instanceof Terrain)) {
      throw new UsageError(`the input must be a terrain, got ${quote(input)}`);
    }
    return new Terrain(node, { ...options, ...node.settle?.(options, input) as object }, input);
  } catch (error) {
    throw blame(node.name, error);
  }
}

/** Whether a node works on the result of another. */
export function takesInput({ role }: Definition): boolean {
  return role !== "generator" && role !== "source";
}

function define(
  spec: Omit<Definition, "role"> & { url: string },
  role: Definition["role"],
  fill?: (out: Field, context: never) => unknown,
): Definition {
  // A browser's workers find kernels by name, and have only Drumlin's.
  const name = spec.own ? undefined : spec.name;
  const band = fill && kernel(spec.url, (rows, work: NodeWork) => {
    const out = bandOf(work.out, rows);
    const result = fill(out, work.context as never);
    if (result instanceof Promise) throw new UsageError("a kernel must not be async; use compute");
    return { result, change: finishBand(out, work) };
  }, name);
  return Object.freeze({ ...spec, role, band });
}

function withInput(definition: Definition): Node {
  const make = (input: Terrain, options?: unknown) => terrainOf(definition, options, input);
  return Object.assign(make, { definition });
}

function cellByCell<D, P>(cell: NonNullable<FilterSpec<D, P, unknown>["cell"]>) {
  return (out: Field, { input, options, prepared }: FilterContext<D, P>) => {
    for (let y = out.y; y < out.y + out.height; y++) {
      const to = rowOf(out, y);
      const from = rowOf(input, y, out);
      for (let i = 0; i < to.length; i++) {
        to[i] = Number.isNaN(from[i]) ? NaN : cell(from[i], options, prepared);
      }
    }
  };
}
