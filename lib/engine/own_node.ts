// The functions with which users declare nodes.

import { addImports } from "../core/lazy.ts";
import type {
  Declarations,
  FilterSpec,
  GeneratorSpec,
  Preparation,
  ReshaperSpec,
  SourceSpec,
} from "../core/spec.ts";
import * as ours from "./node.ts";

/** Makes a generator's function from its declaration. */
export function generator<O, D extends Declarations<NoInfer<O>>, P extends Preparation>(
  spec: GeneratorSpec<D, P>,
): ours.Generator<O> {
  return ours.generator<O, D, P>(asOwn(spec));
}

/** Makes a filter's function from its declaration. */
export function filter<O, D extends Declarations<NoInfer<O>>, P extends Preparation, R = void>(
  spec: FilterSpec<D, P, R>,
): ours.Filter<O> {
  return ours.filter<O, D, P, R>(asOwn(spec));
}

/** Makes a reshaper's function from its declaration. */
export function reshaper<O, D extends Declarations<NoInfer<O>>, P extends Preparation>(
  spec: ReshaperSpec<D, P>,
): ours.Reshaper<O> {
  return ours.reshaper<O, D, P>(asOwn(spec));
}

/** Makes a source's function from its declaration. */
export function source<O, D extends Declarations<NoInfer<O>>>(spec: SourceSpec<D>): ours.Source<O> {
  addImports({ "lib/engine/sequential.ts": () => import("./sequential.ts") });
  return ours.source<O, D>(asOwn(spec));
}

/** Marks a declaration as a user's. Its URL would not tell, as all in a bundle have the same. */
export function asOwn<S extends object>(spec: S): S {
  return { ...spec, own: true };
}
