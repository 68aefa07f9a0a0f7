// Files that serve as masks or layers. They hold weights, and not heights.

import type { Heights } from "../core/definition.ts";
import { inputsOf, Terrain, upstreamOf } from "../core/terrain.ts";
import { figure } from "../core/text.ts";

/** A mask that stays under this weight does next to nothing. */
const FAINT = 0.05;

const AS_WEIGHTS = new WeakMap<Terrain, Terrain>();

/** Whether the input of this name is a mask, a hardness, a density, or one of a list of layers. */
export function isWeight(name: string): boolean {
  return /^(mask|hardness|density)$|\]$/.test(name);
}

/** Like `inputsOf`, but a file that is a weight is read with no unit or direction of heights. */
export function plannedInputsOf(terrain: Terrain): [string, Terrain][] {
  return inputsOf(terrain).map(([name, input]) => {
    const file = isWeight(name) && fileBehind(input);
    // The map's own file holds heights, and a pipe cannot be opened twice.
    const own = file && terrain.input && upstreamOf(terrain.input).has(file);
    return [name, file && !own ? asWeights(input) : input];
  });
}

/** The terrain that stands in for one that was planned as a weight. */
export function weightsOf(terrain: Terrain): Terrain | undefined {
  return AS_WEIGHTS.get(terrain);
}

/** The file whose values a terrain has, at most reshaped, unless the user gave them a unit. */
export function fileBehind(terrain: Terrain): Terrain | undefined {
  while (terrain.node.role === "reshaper") terrain = terrain.input!;
  const { node, options } = terrain;
  return node.role === "source" && "unit" in node.options && !options.unit ? terrain : undefined;
}

function asWeights(terrain: Terrain): Terrain {
  const { node, options, input } = terrain;
  const twin = AS_WEIGHTS.get(terrain) ??
    new Terrain(node, input ? options : { ...options, weights: true }, input && asWeights(input));
  AS_WEIGHTS.set(terrain, twin);
  return twin;
}

/** What counts as full weight, where that is not plain. */
export function weightNote({ relative, range }: Heights, largest = range[1]): string | undefined {
  if (relative ? largest >= FAINT : largest === 1) return undefined;
  if (largest > 1) return `the largest value, ${figure(largest)}, counts as full weight`;
  const most = figure(100 * Math.max(0, largest || 0), 2);
  return `no weight is above ${most}%, as ${relative ? "white" : "1"} counts as full weight`;
}
