// The functions with which users declare nodes. In a browser, workers have only Drumlin's nodes and
// find them by name, so a user's node must not be taken for one of ours that has the same name.

import type { Node } from "../core/definition.ts";
import type {
  Declarations,
  FilterSpec,
  GeneratorSpec,
  Preparation,
  ReshaperSpec,
} from "../core/spec.ts";
import * as ours from "./node.ts";

/** Makes a generator's function from its declaration. */
export function generator<O, D extends Declarations<NoInfer<O>>, P extends Preparation>(
  spec: GeneratorSpec<D, P>,
): ours.Generator<O> {
  return unnamed(ours.generator<O, D, P>(spec));
}

/** Makes a filter's function from its declaration. */
export function filter<O, D extends Declarations<NoInfer<O>>, P extends Preparation, R = void>(
  spec: FilterSpec<D, P, R>,
): ours.Filter<O> {
  return unnamed(ours.filter<O, D, P, R>(spec));
}

/** Makes a reshaper's function from its declaration. */
export function reshaper<O, D extends Declarations<NoInfer<O>>, P extends Preparation>(
  spec: ReshaperSpec<D, P>,
): ours.Reshaper<O> {
  return unnamed(ours.reshaper<O, D, P>(spec));
}

function unnamed<T extends Node>(node: T): T {
  delete node.definition.band?.name;
  return node;
}
