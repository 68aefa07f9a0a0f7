// Works out from a graph what the stage shows for a node: the ground, and what lies on it.

import type { GraphDocument, GraphNode } from "../../protocol.ts";
import {
  declarationOf,
  familyOf,
  isOutput,
  meaningTakenBy,
  own,
  pastOutputs,
  type Port,
  portsOf,
  readersOf,
} from "../nodes.ts";

/** A node's heights or, with a `port`, those of its second input as the node reads them. */
export interface Source {
  node: string;
  port?: string;
}

/** What is shown for a node. */
export interface Layers {
  /** The node whose terrain has the shape and the heights. */
  ground: string;
  /** A water's surface. */
  water?: Source;
  /** The level under which all is flooded, in the ground's unit, and the node that gives it. */
  sea?: { level: number; from: string };
  /** The height at which the land's colours start. */
  shore?: number;
  /** What tints the ground, and the name of the node that makes it. */
  weights?: Source & { name: string };
  /** An output whose picture is draped: the ground's colours, to be lit, or one that is finished. */
  picture?: {
    node: string;
    kind: PictureKind;
    /** True if the node that is shown does not need it, so that its fault is passed over. */
    optional?: boolean;
  };
  /** A `scatter`. */
  points?: { node: string; spacing: number };
}

type PictureKind = "colours" | "finished" | "weights";

const PICTURES: Record<string, PictureKind> = {
  albedo: "colours",
  splat: "weights",
  shade: "finished",
  normals: "finished",
  slope: "finished",
};

/** The families and types after which a height still means the same, and so does a sea's level. */
const KEEP_HEIGHTS = new Set([
  ...["Lay out", "Erode", "Smooth", "Repair", "Grid"],
  ...["warp", "terrace", "sharpen", "clamp", "tileable"],
]);

/** The families whose nodes make weights of weights. */
const KEEP_WEIGHTS = new Set(["Shape", "Smooth"]);

/** A graph, with what the questions below need to know of it. */
interface Graph {
  document: GraphDocument;
  readers: Map<string, string[]>;
}

/** With `mask`, a filter's mask is a tint on its result. */
export function layersOf(
  document: GraphDocument,
  name: string,
  mask = false,
): Layers {
  const graph = { document, readers: readersOf(document) };
  const layers = terrainLayersOf(graph, pastOutputs(document, name));
  const node = own(document.nodes, name), masking = mask && maskOf(document, name);
  if (masking) return { ...layers, weights: masking };
  return node && isOutput(node) ? outputLayersOf(graph, name, layers) : layers;
}

/**
 * What is shown of a filter's input, beside or in place of `shown`. It lies under the same water,
 * unless the filter changes what a height means or makes that water itself.
 */
export function inputLayersOf(document: GraphDocument, filter: GraphNode, shown: Layers): Layers {
  const input = pastOutputs(document, filter.input!), layers = layersOf(document, input);
  const alike = declarationOf(filter.type)?.role === "filter" && keepsHeights(filter);
  if (!alike || layers.ground !== input) return layers;
  return {
    ...layers,
    water: shown.water ?? layers.water,
    sea: shown.sea ?? layers.sea,
    shore: shown.shore ?? layers.shore,
  };
}

/** The mask of a filter, if it has one. */
export function maskOf({ nodes }: GraphDocument, node?: string): Layers["weights"] {
  const name = own(nodes, node)?.options?.mask;
  return typeof name === "string" ? { node: node!, port: "mask", name } : undefined;
}

function terrainLayersOf(graph: Graph, name: string): Layers {
  const { document } = graph, node = own(document.nodes, name);
  if (node?.type === "water" && node.input !== undefined) {
    const ground = pastOutputs(document, node.input);
    return { ground, water: { node: name }, shore: seaLevelOf(graph, name) };
  }
  const selected = selectedGroundOf(graph, name), use = !selected && useAsMaskOf(graph, name);
  const masked = use && pastOutputs(document, document.nodes[use.node].input!);
  const ground = selected ?? (masked ? selectedGroundOf(graph, masked) ?? masked : name);
  const weights = selected ? { node: name, name } : use ? { ...use, name } : undefined;
  return { ground, weights, ...waterOf(graph, ground) ?? nearestSeaOf(graph, ground) };
}

function outputLayersOf(graph: Graph, name: string, layers: Layers): Layers {
  const { document } = graph, node = document.nodes[name], { file, spacing } = node.options ?? {};
  const albedo = wornAlbedoOf(document, name), ground = pastOutputs(document, name);
  const worn = albedo === undefined ? undefined : waterOf(graph, albedo);
  const given = waterOf(graph, name), water = (given || worn) && { ...worn, ...given };

  const usersPng = !["Draw", "Files"].includes(familyOf(node.type)) &&
    /\.png$/i.test(String(file));
  const kind = own(PICTURES, node.type) ?? (usersPng ? "finished" : undefined);
  // A picture has only the water that its output knows of.
  if (kind) return { ground, ...water, picture: { node: name, kind } };
  if (albedo !== undefined) return { ground, ...water, picture: { node: albedo, kind: "colours" } };
  const wet = water ? { ground, ...water } : layers;
  if (node.type !== "scatter") return wet;
  const colours = Object.keys(document.nodes).find((one) =>
    document.nodes[one].type === "albedo" && pastOutputs(document, one) === wet.ground
  );
  return {
    ...wet,
    picture: colours === undefined ? undefined : { node: colours, kind: "colours", optional: true },
    points: { node: name, spacing: Number(spacing) },
  };
}

/** The `albedo` on the same ground whose colours an output wears. */
function wornAlbedoOf({ nodes }: GraphDocument, name: string): string | undefined {
  if (nodes[name].options?.albedo !== true) return undefined;
  const chain = new Set([name]);
  for (const one of chain) {
    const node = own(nodes, one);
    if (node?.type === "albedo") return one;
    if (isOutput(node) && node!.input !== undefined) chain.add(node!.input);
  }
}

/** The water that a node's own options give. */
function waterOf(graph: Graph, name: string): Pick<Layers, "water" | "sea" | "shore"> | undefined {
  const { water, seaLevel } = own(graph.document.nodes, name)?.options ?? {};
  if (typeof water !== "string" && typeof seaLevel !== "number") return undefined;
  return {
    ...typeof water === "string" && { water: { node: name, port: "water" } },
    ...typeof seaLevel === "number" && { sea: { level: seaLevel, from: name } },
    shore: seaLevelOf(graph, name),
  };
}

/** The sea level of a node, or of the water that it is given. */
function seaLevelOf({ document: { nodes } }: Graph, name: string): number | undefined {
  const { options } = own(nodes, name) ?? {};
  const level = options?.seaLevel ?? own(nodes, options?.water as string)?.options?.seaLevel;
  return typeof level === "number" ? level : undefined;
}

/** The nearest sea downstream, or else upstream, that no node between has made meaningless. */
function nearestSeaOf(graph: Graph, name: string): Pick<Layers, "sea" | "shore"> {
  const { document: { nodes }, readers } = graph;
  const after = new Set([name]), before = new Set([name]);
  for (const one of after) {
    if (one !== name && !keepsHeights(nodes[one])) continue;
    for (const reader of readers.get(one) ?? []) if (nodes[reader].input === one) after.add(reader);
  }
  for (const one of before) {
    const node = own(nodes, one);
    if (keepsHeights(node) && keepsHeights(own(nodes, node!.input))) before.add(node!.input!);
  }
  for (const from of [...after, ...before]) {
    const level = seaLevelOf(graph, from);
    if (level !== undefined) return { sea: { level, from }, shore: level };
  }
  return {};
}

function keepsHeights(node?: GraphNode): boolean {
  return node !== undefined && node.type !== "scale" && node.type !== "water" &&
    (isOutput(node) || KEEP_HEIGHTS.has(node.type) || KEEP_HEIGHTS.has(familyOf(node.type)));
}

/** The ground that a selector reads, if the node is one or only combines some. */
function selectedGroundOf(
  graph: Graph,
  name: string,
  known = new Map<string, string | undefined>(),
): string | undefined {
  if (known.has(name)) return known.get(name);
  // A file may have a cycle.
  known.set(name, undefined);
  const { document } = graph, node = own(document.nodes, name);
  if (node?.input === undefined) return undefined;
  const groundOf = (from: string) => selectedGroundOf(graph, pastOutputs(document, from), known);
  const family = familyOf(node.type), { mask, to } = node.options ?? {};
  // With a mask, a selector keeps its input's heights elsewhere. With `to`, weights become metres.
  if (family === "Select" && mask === undefined) {
    known.set(name, groundOf(node.input) ?? pastOutputs(document, node.input));
  } else if (KEEP_WEIGHTS.has(family) && to === undefined) {
    const ports = portsOf(node).filter((port) => port.from !== undefined && !isWeight(port));
    if (ports.every(({ from }) => groundOf(from!))) known.set(name, groundOf(node.input));
  }
  return known.get(name);
}

/** Where a node is first read, if it is read as weights and never as anything else. */
function useAsMaskOf({ document: { nodes }, readers }: Graph, name: string): Source | undefined {
  const uses = (readers.get(name) ?? []).flatMap((node) =>
    portsOf(nodes[node]).filter(({ from }) => from === name).map((port) => ({ node, ...port }))
  );
  const first = uses.find(({ node }) => own(nodes, nodes[node].input));
  if (!first || !uses.every(isWeight)) return undefined;
  const { node, key, index } = first;
  return { node, port: index === undefined ? key : `${key}[${index}]` };
}

function isWeight(port: Port): boolean {
  return port.index !== undefined || meaningTakenBy(port) === "mask";
}
