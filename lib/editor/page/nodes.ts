// Queries on a graph document, and edits to a draft of one. A node may have any name, even
// `__proto__`, so names are read with `own` and added only through literals and `fromEntries`.

import { savedViewOf } from "../../core/saved_view.ts";
import type { CatalogueReply, GraphDocument, GraphNode, NodeDeclaration } from "../protocol.ts";
import { releaseFormat } from "./output_format.ts";

/** From one box's left edge to that of the next in a chain, in pixels. */
export const COLUMN = 166;

/** Where a wire can end: `input`, or an option that takes a terrain, or a place in a list of them. */
export interface Port {
  key: string;
  index?: number;
  /** The node that is wired to it. */
  from?: string;
}

/** What a terrain's numbers stand for. */
export type Meaning = "ground" | "mask" | "water";

/** What the ports take that do not take ground. */
const PORT_MEANINGS: Record<string, Meaning> = {
  mask: "mask",
  hardness: "mask",
  density: "mask",
  layer: "mask",
  water: "water",
};

let declarations = new Map<string, NodeDeclaration & { family: string }>();

/** Tells this file which options are wires, since a document does not say. */
export function useCatalogue({ families }: CatalogueReply): void {
  declarations = new Map(
    families.flatMap(({ name: family, nodes }) =>
      nodes.map((one) => [one.name, { ...one, family }])
    ),
  );
}

export function declarationOf(type: string): NodeDeclaration | undefined {
  return declarations.get(type);
}

export function familyOf(type: string): string {
  return declarations.get(type)?.family ?? "";
}

export function own<T>(record: Readonly<Record<string, T>> = {}, key?: string): T | undefined {
  return key !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** An object without its undefined fields. */
export function defined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, one]) => one !== undefined)) as T;
}

function usesView({ nodes }: GraphDocument): boolean {
  return Object.values(nodes).some(({ options }) => options?.view === true);
}

/** Whether a node uses the saved view, and there is none. */
export function lacksView(document: GraphDocument): boolean {
  return usesView(document) && !savedViewOf(document.view?.camera);
}

/** A document without what changes as it is looked at. Nodes that use the view get a fixed one. */
export function withoutView(document: GraphDocument): GraphDocument {
  const { view: _view, ...rest } = document, camera = { position: [0, 1, 1], target: [0, 0, 0] };
  return usesView(document) ? { ...rest, view: { camera } } : rest;
}

export function takesInput({ role }: NodeDeclaration): boolean {
  return role !== "generator" && role !== "source";
}

export function isOutput(node?: GraphNode): boolean {
  return declarations.get(node?.type ?? "")?.role === "output";
}

/** A node's ports. A list has a free one at its end. */
export function portsOf({ type, input, options }: GraphNode): Port[] {
  const declaration = declarations.get(type);
  const named = (value: unknown) => typeof value === "string" ? value : undefined;
  const hasInput = input !== undefined || (declaration && takesInput(declaration));
  const ports: Port[] = hasInput ? [{ key: "input", from: named(input) }] : [];
  for (const [key, { kind }] of Object.entries(declaration?.options ?? {})) {
    const value = options?.[key];
    if (kind === "terrain") ports.push({ key, from: named(value) });
    if (kind !== "terrains") continue;
    const names = [...Array.isArray(value) ? value : [], undefined];
    ports.push(...names.map((from, index) => ({ key, index, from: named(from) })));
  }
  return ports;
}

/** For each node, the nodes that read it. */
export function readersOf({ nodes }: GraphDocument): Map<string, string[]> {
  const readers = new Map(Object.keys(nodes).map((name) => [name, [] as string[]]));
  for (const [name, node] of Object.entries(nodes)) {
    for (const { from } of portsOf(node)) readers.get(from!)?.push(name);
  }
  return readers;
}

/** A node and all that are made from it. To wire any of them into it would make a cycle. */
export function downstreamOf(document: GraphDocument, name: string): Set<string> {
  const readers = readersOf(document), found = new Set([name]);
  for (const one of found) for (const reader of readers.get(one) ?? []) found.add(reader);
  return found;
}

/** A node and all that it is made from. */
export function upstreamOf({ nodes }: GraphDocument, name: string): Set<string> {
  const found = new Set(own(nodes, name) ? [name] : []);
  for (const one of found) {
    for (const { from } of portsOf(nodes[one])) if (own(nodes, from)) found.add(from!);
  }
  return found;
}

/** A node, its input, that one's input and so on. */
export function chainOf({ nodes }: GraphDocument, name?: string): string[] {
  const chain = new Set(own(nodes, name) ? [name!] : []);
  for (const one of chain) if (own(nodes, nodes[one].input)) chain.add(nodes[one].input!);
  return [...chain];
}

/** What a kind of node turns its input into, unless it keeps the input's meaning. */
export function turnsInto(type: string): Meaning | undefined {
  return type === "water" ? "water" : familyOf(type) === "Select" ? "mask" : undefined;
}

export function meaningOf(document: GraphDocument, name?: string): Meaning {
  const turned = chainOf(document, name).map((one) => turnsInto(document.nodes[one].type));
  return turned.find(Boolean) ?? "ground";
}

export function meaningTakenBy({ key }: Port): Meaning {
  return own(PORT_MEANINGS, key) ?? "ground";
}

/** The node itself or, for an output, the nearest node upstream that is not one. */
export function pastOutputs({ nodes }: GraphDocument, name: string): string {
  const chain = new Set([name]);
  for (const one of chain) {
    const node = own(nodes, one);
    if (isOutput(node) && own(nodes, node!.input)) chain.add(node!.input!);
  }
  return [...chain].at(-1)!;
}

/** Sets an option, or with undefined leaves it out. */
export function setOption(
  draft: GraphDocument,
  name: string,
  key: string,
  value: unknown,
): void {
  const node = own(draft.nodes, name);
  if (node && key === "file" && isOutput(node)) releaseFormat(node, value);
  if (node && value !== undefined) (node.options ??= {})[key] = value;
  else delete node?.options?.[key];
}

/** Wires a port to a node, or with undefined takes its wire off. */
export function connect(draft: GraphDocument, name: string, port: Port, from?: string): void {
  const node = draft.nodes[name];
  if (port.key === "input") {
    if (from === undefined) delete node.input;
    else node.input = from;
  } else if (port.index === undefined) setOption(draft, name, port.key, from);
  else {
    const given = node.options?.[port.key], names = Array.isArray(given) ? given : [];
    setOption(draft, name, port.key, names.toSpliced(port.index, 1, ...[from ?? []].flat()));
  }
}

/** Adds a node with every default spelled out, so that a later default never changes the graph. */
export function addNode(
  draft: GraphDocument,
  type: string,
  options: Record<string, unknown> = {},
  input?: string,
): string {
  const spelled = Object.entries(declarations.get(type)?.options ?? {})
    .map(([key, option]) => [key, structuredClone(options[key] ?? option.default)])
    .filter(([, value]) => value !== undefined);
  const link = input === undefined ? {} : { input };
  const name = freshName(draft, type);
  draft.nodes = { ...draft.nodes, [name]: { type, ...link, options: Object.fromEntries(spelled) } };
  return name;
}

/**
 * Adds a node between another and all that read it, and returns its name. An output stands for its
 * input, so that it writes the new node's result. Readers that the new node reads stay as they are.
 */
export function insertAfter(
  draft: GraphDocument,
  name: string,
  type: string,
  options: Record<string, unknown> = {},
): string {
  const input = pastOutputs(draft, name);
  const downstream = downstreamOf(draft, input);
  const added = addNode(draft, type, options, input);
  const entries = Object.entries(draft.nodes).filter(([other]) => other !== added);
  const place = entries.findIndex(([other]) => other === input) + 1;
  draft.nodes = Object.fromEntries(entries.toSpliced(place, 0, [added, draft.nodes[added]]));
  const upstream = upstreamOf(draft, added);
  rewire(draft, input, (reader) => upstream.has(reader) ? input : added);

  const boxes = draft.view?.boxes, at = own(boxes, input);
  if (boxes && at) {
    const moved = Object.entries(boxes).map(([one, [x, y]]) => {
      return [one, [one !== input && downstream.has(one) ? x + COLUMN : x, y]];
    });
    draft.view!.boxes = Object.fromEntries([...moved, [added, [at[0] + COLUMN, at[1]]]]);
  }
  return added;
}

/** Removes a node. Its readers are wired to its input where that means the same, or else to nothing. */
export function removeNode(draft: GraphDocument, name: string): void {
  const { type, input } = draft.nodes[name], left = meaningOf(draft, input);
  const alike = left === meaningOf(draft, name);
  // These may be what made a mask, or a water surface, out of ground.
  const mayTurn = type === "normalize" || type === "levels" || familyOf(type) === "Your own";
  const fits = (port: Port) => !mayTurn || ["ground", left].includes(meaningTakenBy(port));
  delete draft.nodes[name];
  rewire(draft, name, (_, port) => alike && fits(port) ? input : undefined);
  delete draft.view?.boxes?.[name];
  if (draft.view?.node === name) draft.view.node = input;
}

export function renameNode(draft: GraphDocument, name: string, to: string): void {
  const renamed = <T>(record: Record<string, T>) =>
    Object.fromEntries(Object.entries(record).map(([key, one]) => [key === name ? to : key, one]));
  draft.nodes = renamed(draft.nodes);
  rewire(draft, name, () => to);
  if (draft.view?.boxes) draft.view.boxes = renamed(draft.view.boxes);
  if (draft.view?.node === name) draft.view.node = to;
}

/** Gives each wire that leaves a node a new start, or with undefined takes it off. */
function rewire(
  draft: GraphDocument,
  from: string,
  to: (reader: string, port: Port) => string | undefined,
): void {
  for (const [name, node] of Object.entries(draft.nodes)) {
    // From the end, since a list closes up when a wire comes off.
    for (const port of portsOf(node).reverse()) {
      if (port.from === from) connect(draft, name, port, to(name, port));
    }
  }
}

function freshName({ nodes }: GraphDocument, type: string): string {
  const taken = new Set(Object.keys(nodes).map((name) => name.toLowerCase()));
  let name = type;
  for (let count = 2; taken.has(name); count++) name = `${type}-${count}`;
  return name;
}
