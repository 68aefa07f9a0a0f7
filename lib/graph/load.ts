import { messageOf, UsageError } from "../core/errors.ts";
import type { Catalogue, Definition } from "../core/definition.ts";
import { takesInput, terrainOf } from "../engine/node.ts";
import type { Terrain } from "../core/terrain.ts";
import { WORLD_OPTIONS, type WorldOptions } from "../core/world.ts";
import { checkOptions, isPath, isPlainObject } from "../core/options/option.ts";
import { savedViewOf } from "../core/saved_view.ts";
import { counted, fileLabel, listOf, quote, suggestion } from "../core/text.ts";
import { type Graph, GRAPH_VERSION, MAX_NODES } from "./graph.ts";
import { parseJson, readJson, textOfJson } from "./json.ts";
import { folderOf, fromGraph } from "./paths.ts";
import { asDeclared, speller, withKeys } from "./spelling.ts";

const GRAPH_KEYS = ["$schema", "version", "world", "nodes", "view"];
const NODE_KEYS = ["type", "input", "options"];

/** A node as the file has it. */
interface Entry {
  node: Definition;
  options: Record<string, unknown>;
  /** The name of the node that it works on. */
  input?: string;
  /** The names of its second inputs, by option. */
  others: Map<string, string | string[]>;
}

/** Reads and checks a graph file. No other file is opened. */
export async function loadGraphFile(path: string, catalogue: Catalogue): Promise<Graph> {
  const document = await readJson(path);
  return within(fileLabel(path), () => graphOf(document, folderOf(path), catalogue));
}

/** The same for a graph file's bytes. Its paths stay as they are written. */
export function loadGraphBytes(bytes: Uint8Array, catalogue: Catalogue): Graph {
  return graphOf(parseJson(textOfJson(bytes, bytes), "the graph"), undefined, catalogue);
}

/**
 * Makes the terrains of a parsed graph file, whose paths start from `folder`. Given `faults`, a
 * node that is wrong is noted there, and left out with all that read it.
 */
export function graphOf(
  document: unknown,
  folder: string | undefined,
  catalogue: Catalogue,
  faults?: Map<string, string>,
): Graph {
  const forNode = (name: string, action: () => void) => {
    try {
      faults ? action() : within(`node ${quote(name)}`, action);
    } catch (error) {
      if (!faults) throw error;
      faults.set(name, messageOf(error));
    }
  };
  const top = topOf(document);
  const world = asDeclared(
    objectOf(top.world === undefined ? {} : top.world, "world"),
    WORLD_OPTIONS,
  );
  checkOptions("world", WORLD_OPTIONS, world);

  const given = objectOf(top.nodes, "nodes");
  const names = new Set(Object.keys(given));
  if (names.size > MAX_NODES) {
    throw new UsageError(
      `${counted(names.size, "node")} are past the limit of ${counted(MAX_NODES, "node")}`,
    );
  }
  const entries = new Map<string, Entry>();
  const spellName = speller(names);
  const reference = (key: string, word: unknown) => {
    const name = spellName(word);
    if (typeof name === "string" && names.has(name)) return name;
    const hint = typeof name === "string" ? suggestion(name, [...names]) : "";
    throw new UsageError(`${key} must be the name of a node, got ${quote(name)}${hint}`);
  };
  for (const name of names) {
    forNode(name, () => entries.set(name, entryOf(given[name], reference, catalogue)));
  }

  const nodes = new Map<string, Terrain>();
  const camera = savedViewOf(isPlainObject(top.view) && top.view.camera);
  for (const name of inputsFirst(entries)) {
    const entry = entries.get(name);
    if (!entry || !namesReadBy(entry).every((read) => nodes.has(read))) continue;
    const { node, options, input, others } = entry;
    const resolved = Object.fromEntries(
      Object.entries(options).map(([key, value]) => {
        const names = others.get(key);
        if (typeof names === "string") return [key, nodes.get(names)];
        if (names) return [key, names.map((name) => nodes.get(name))];
        if (value === true && node.options[key]?.savedView) return [key, camera ?? true];
        const moves = folder !== undefined && isPath(node.options[key], value);
        return [key, moves ? fromGraph(value, folder) : value];
      }),
    );
    const source = input === undefined ? undefined : nodes.get(input);
    forNode(name, () => nodes.set(name, terrainOf(node, resolved, source)));
  }
  return { world: world as WorldOptions, nodes, ...top.view !== undefined && { view: top.view } };
}

/**
 * A parsed graph file with its keys, types, choices and names in their own letter case. Only its
 * shape is checked, so a node may be unknown, unwired or wrong.
 */
export function inDeclaredSpelling(document: unknown, catalogue: Catalogue): object {
  const top = topOf(document);
  if ("world" in top) top.world = asDeclared(objectOf(top.world, "world"), WORLD_OPTIONS);
  if ("view" in top) objectOf(top.view, "view");
  const given = objectOf(top.nodes, "nodes"), spellName = speller(Object.keys(given));
  const spelled = (value: unknown) => {
    const fields = withKeys(objectOf(value, "a node"), NODE_KEYS);
    if (typeof fields.type !== "string") throw new UsageError("type must be a word, such as noise");
    const node = catalogue.get(fields.type.toLowerCase());
    if (node) fields.type = node.name;
    if ("input" in fields) fields.input = spellName(fields.input);
    if (!("options" in fields)) return fields;
    const options = asDeclared(objectOf(fields.options, "options"), node?.options ?? {});
    for (const [key, value] of Object.entries(options)) {
      if (!node?.options[key]?.kind?.startsWith("terrain")) continue;
      options[key] = Array.isArray(value) ? value.map(spellName) : spellName(value);
    }
    return { ...fields, options };
  };
  const nodes = Object.entries(given)
    .map(([name, value]) => [name, within(`node ${quote(name)}`, () => spelled(value))]);
  return { ...top, nodes: Object.fromEntries(nodes) };
}

function topOf(document: unknown): Record<string, unknown> {
  const top = withKeys(objectOf(document, "a graph"), GRAPH_KEYS);
  checkVersion(top.version);
  checkKeys(top, GRAPH_KEYS);
  return top;
}

function checkVersion(version: unknown): void {
  if (version === GRAPH_VERSION) return;
  if (version === undefined) {
    throw new UsageError(`version is missing; a graph begins with "version": ${GRAPH_VERSION}`);
  }
  throw new UsageError(
    Number.isInteger(version) && version as number > GRAPH_VERSION
      ? `the graph has version ${version}, but this Drumlin reads up to version ${GRAPH_VERSION}; ` +
        "use a newer Drumlin"
      : `version must be ${GRAPH_VERSION}, got ${quote(version)}`,
  );
}

function entryOf(
  value: unknown,
  reference: (key: string, name: unknown) => string,
  catalogue: Catalogue,
): Entry {
  const fields = withKeys(objectOf(value, "a node"), NODE_KEYS);
  const node = typeof fields.type === "string"
    ? catalogue.get(fields.type.toLowerCase())
    : undefined;
  if (!node) {
    const types = [...catalogue.keys()];
    const hint = typeof fields.type === "string" ? suggestion(fields.type, types) : "";
    const problem = "type" in fields ? `unknown type ${quote(fields.type)}` : "type is missing";
    throw new UsageError(`${problem}${hint}; the types are ${listOf(types, "and")}`);
  }
  const misplaced = Object.keys(node.options).find((key) => key in fields && key !== "type");
  if (misplaced) throw new UsageError(`${quote(misplaced)} belongs inside "options"`);
  checkKeys(fields, NODE_KEYS);
  if (takesInput(node) !== "input" in fields) {
    throw new UsageError(
      takesInput(node)
        ? `input is missing; it must be the name of the node that ${node.name} works on`
        : `${node.name} takes no input`,
    );
  }

  const given = objectOf(fields.options === undefined ? {} : fields.options, "options");
  const options = asDeclared(given, node.options);
  const others: Entry["others"] = new Map();
  for (const [key, value] of Object.entries(options)) {
    const kind = node.options[key]?.kind;
    if (kind === "terrain") others.set(key, reference(key, value));
    if (kind !== "terrains" || !Array.isArray(value)) continue;
    others.set(key, value.map((name, index) => reference(`${key}[${index}]`, name)));
  }
  return {
    node,
    options,
    input: takesInput(node) ? reference("input", fields.input) : undefined,
    others,
  };
}

function namesReadBy(entry?: Entry): string[] {
  return [entry?.input ?? [], ...entry?.others.values() ?? []].flat();
}

/**
 * A topological sort of the names, without recursion, as a chain may be thousands of nodes long.
 */
function inputsFirst(entries: Map<string, Entry>): Set<string> {
  const done = new Set<string>();
  for (const start of entries.keys()) {
    const [path, onPath] = [[start], new Set([start])];
    while (path.length > 0) {
      const next = namesReadBy(entries.get(path.at(-1)!)).find((name) => !done.has(name));
      if (next === undefined) done.add(path.pop()!);
      else if (onPath.has(next)) throw cycleError([...path.slice(path.indexOf(next)), next]);
      else {
        path.push(next);
        onPath.add(next);
      }
    }
  }
  return done;
}

function cycleError(names: string[]): UsageError {
  const [first, ...rest] = names.map((one) => quote(one));
  if (rest.length > 12) rest.splice(10, rest.length - 11, "…");
  return new UsageError(`the nodes form a cycle: ${first} reads ${rest.join(", which reads ")}`);
}

function objectOf(value: unknown, name: string): Record<string, unknown> {
  if (isPlainObject(value)) return value;
  throw new UsageError(
    value === undefined ? `${name} is missing` : `${name} must be an object, got ${quote(value)}`,
  );
}

function checkKeys(object: object, keys: string[]): void {
  const key = Object.keys(object).find((key) => !keys.includes(key));
  if (key === undefined) return;
  throw new UsageError(
    `unknown key ${quote(key)}${suggestion(key, keys)}; the keys are ${listOf(keys, "and")}`,
  );
}

function within<T>(place: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new UsageError(`${place}: ${messageOf(error)}`, { cause: error });
  }
}
