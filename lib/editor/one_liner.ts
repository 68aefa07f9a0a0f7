import { isSame } from "../core/same.ts";
import { resolve } from "node:path";
import { parse } from "../cli/parse.ts";
import { checkRunnable, type Graph, outputsOf } from "../graph/graph.ts";
import type { Catalogue } from "../core/definition.ts";
import { mapInputs, pastOutputs, type Terrain } from "../core/terrain.ts";
import { WORLD_OPTIONS } from "../core/world.ts";
import { checkOptions, isPath, type Option } from "../core/options/option.ts";
import { kebabCase } from "../core/text.ts";

/** Some shells take no longer command. Shared nodes can double its length at each step. */
const MOST_CHARACTERS = 8000;

/** The words of a command that makes the same files as a graph, if there is such a command. */
export async function oneLiner(graph: Graph, catalogue: Catalogue): Promise<string[] | undefined> {
  try {
    const words = wordsOf(graph, catalogue);
    const { task, world } = await parse(words, catalogue);
    if (task.kind !== "steps") return undefined;
    const typed = { world, nodes: task.nodes };
    checkRunnable(typed);
    const canonicalOf = canonicalizer();
    return isSame(canonicalOf(graph), canonicalOf(typed)) ? words : undefined;
  } catch {
    // It is too long, or has a value that cannot be typed.
    return undefined;
  }
}

function wordsOf(graph: Graph, catalogue: Catalogue): string[] {
  const words: string[] = [];
  let length = 0;
  const say = (...more: string[]) => {
    for (const word of more) length += word.length + 1;
    if (length > MOST_CHARACTERS) throw new RangeError("too long");
    words.push(...more);
  };
  const sayValue = (key: string, option: Option, value: unknown) => {
    const flag = `--${kebabCase(key)}`;
    if (option.kind === "flag") {
      return say(value === true ? flag : `${flag}=${JSON.stringify(value)}`);
    }
    if (!isPath(option, value)) return say(flag, typedForm(option, value));
    const mistakable = catalogue.has(value) || /^[-–—[\]]./.test(value);
    say(...key === "file" ? [] : [flag], mistakable ? `./${value}` : value);
  };
  const sayStep = ({ node, input, options }: Terrain) => {
    say(node.name);
    for (const [key, option] of Object.entries(node.options)) {
      const value = options[key];
      if (value === undefined || isDefault(option, value)) continue;
      if (!option.kind.startsWith("terrain")) sayValue(key, option, value);
      else {
        for (const second of [value as Terrain | Terrain[]].flat()) {
          say(`--${kebabCase(key)}`, "[");
          // Brackets cannot be empty, so the step's own input is spelled out again.
          const start = input && pastOutputs(input);
          chainOf(second, start === pastOutputs(second) ? undefined : start).forEach(sayStep);
          say("]");
        }
      }
    }
  };

  const world: Record<string, unknown> = checkOptions("world", WORLD_OPTIONS, graph.world);
  for (const [key, option] of Object.entries<Option>(WORLD_OPTIONS)) {
    if (key in world && !isDefault(option, world[key])) sayValue(key, option, world[key]);
  }
  let last: Terrain | undefined;
  for (const output of outputsOf(graph)) {
    chainOf(output, last).forEach(sayStep);
    sayStep(output);
    last = pastOutputs(output);
  }
  return words;
}

/** The steps that make a terrain, from after `start` if that is among them. */
function chainOf(end: Terrain, start?: Terrain): Terrain[] {
  const chain = [];
  for (let one: Terrain | undefined = end; one && one !== start; one = one.input) {
    if (one.node.role !== "output") chain.push(one);
  }
  return chain.reverse();
}

function isDefault(option: Option, value: unknown): boolean {
  return option.default !== undefined && isSame(option.accept(option.default, ""), value);
}

/** The first spelling that an option reads back as the value. */
function typedForm(option: Option, value: unknown): string {
  const items = [value].flat();
  const spellings = [
    String(items[0]),
    items.map((item) => [item].flat().join(":")).join(","),
    JSON.stringify(value),
  ];
  return spellings.find((word) => {
    try {
      return isSame(option.accept(option.parse(word), ""), value);
    } catch {
      return false;
    }
  }) ?? spellings[2];
}

/** Makes a function that gives a canonical form, equal for graphs that write the same files. */
function canonicalizer(): (graph: Graph) => unknown {
  const numbers = new Map<string, number>();
  return (graph) => {
    const known = new Map<Terrain, number>();
    const numberOf = (terrain?: Terrain) => terrain && known.get(pastOutputs(terrain));
    for (const terrain of graph.nodes.values()) {
      const { node, input, options } = terrain;
      const named = mapInputs(options, numberOf);
      // What a node settles from the outputs before it counts too, though it is not typed.
      const values = Object.keys({ ...node.options, ...named }).map((key) => {
        const value = named[key];
        return isPath(node.options[key], value) && value !== "-" ? resolve(value) : value;
      });
      const key = JSON.stringify([node.name, numberOf(input), values]);
      if (!numbers.has(key)) numbers.set(key, numbers.size);
      known.set(terrain, numbers.get(key)!);
    }
    const world = checkOptions("world", WORLD_OPTIONS, graph.world);
    return [world, outputsOf(graph).map((output) => known.get(output))];
  };
}
