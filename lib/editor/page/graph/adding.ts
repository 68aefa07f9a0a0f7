import type { GraphDocument, NodeDeclaration } from "../../protocol.ts";
import { measuresOf, roughly } from "../measures.ts";
import {
  addNode,
  insertAfter,
  isOutput,
  meaningOf,
  own,
  readersOf,
  takesInput,
  turnsInto,
} from "../nodes.ts";
import { placingOf } from "./placing.ts";

/** The ending of the heightmap that each game engine takes, where that is not PNG. */
const ENGINE_ENDINGS: Record<string, string> = { unity: "raw", terrain3d: "exr", hterrain: "raw" };

/** Where a new node goes. */
export interface AddOptions {
  /** The node that it works on, if it takes an input. */
  after?: string;
  /** True to leave the readers of that node as they are. */
  branch?: boolean;
  /** The graph file's name, which an output's file is named after. */
  graphName: string;
  /** The files in the graph's folder, which an output's file must not replace unasked. */
  onDisk?: readonly string[];
}

/** Adds a node with starting values for its required options, and selects it. */
export function addWithDefaults(
  draft: GraphDocument,
  node: NodeDeclaration,
  addOptions: AddOptions,
): string {
  const { after, branch } = addOptions;
  const { input, options: wired } = after !== undefined && takesInput(node)
    ? placingOf(draft, node, after)
    : { input: undefined, options: {} };
  const options = { ...startingOptions(draft, node, addOptions, input), ...wired };
  if (node.name === "draw") Object.assign(options, artShown(draft, after));
  if (node.name === "splat" && input !== undefined) {
    Object.assign(options, { layer: addLayers(draft, input), mode: "cover" });
  }
  const name = input === undefined || branch || node.role === "output" || turnsInto(node.name)
    ? addNode(draft, node.name, options, input)
    : insertAfter(draft, input, node.name, options);
  draft.view = { ...draft.view, node: name };
  return name;
}

/** The style and the palette that the art view is showing. */
function artShown({ nodes, view = {} }: GraphDocument, selected?: string): Record<string, unknown> {
  if (view.mode !== "art") return {};
  const node = own(nodes, selected);
  const { style, palette } = node?.type === "draw" ? node.options ?? {} : view;
  return { style, palette };
}

/** Layers for a splat: a base, and over it the masks that nothing uses yet, or else steep ground. */
function addLayers(draft: GraphDocument, ground: string): string[] {
  const masks = [...readersOf(draft)]
    .filter(([name, readers]) => readers.length === 0 && !isOutput(draft.nodes[name]))
    .map(([name]) => name).filter((name) => meaningOf(draft, name) === "mask").slice(-3);
  if (masks.length === 0) masks.push(addNode(draft, "select-slope", {}, ground));
  return [addNode(draft, "constant"), ...masks];
}

/** Starting values for required options. Only a source's file cannot be guessed. */
function startingOptions(
  draft: GraphDocument,
  node: NodeDeclaration,
  addOptions: AddOptions,
  input?: string,
): Record<string, unknown> {
  const { name, role, options } = node;
  const spare = [...readersOf(draft)].findLast(([other, readers]) =>
    readers.length === 0 && other !== input && !isOutput(draft.nodes[other]) &&
    draft.nodes[other].input === undefined
  )?.[0];
  const { side, extent, cells } = measuresOf(draft, input);
  const places = Object.values(options).some(({ handle }) => handle === "place");
  const starts = Object.entries(options).map(([key, { kind, required, schema, handle }]) => {
    // Most reshapers take their new grid in one of several ways, so none of them is required.
    if (role === "reshaper" && key === "size") {
      const share = name === "pad" ? 1.5 : 0.5;
      return [key, cells.map((count) => Math.ceil(count * share))];
    }
    // A straight line changes nothing until it is drawn on.
    if (name === "curve" && key === "points") return [key, [[0, 0], [1, 1]]];
    if (name === "reproject" && key === "crs") return [key, "utm"];
    if (kind === "shapes" && role !== "output") return [key, []];
    if (name === "scatter" && key === "spacing") {
      return [key, roughly(side / 150)];
    }
    if (!required) return [key, undefined];
    if (handle === "place") {
      return [
        key,
        extent.map((metres) => Number((metres / 2).toPrecision(4))),
      ];
    }
    if (handle) return [key, roughly({ width: side / 3, radius: side / 6, angle: 0 }[handle])];
    // What places a terrain needs another than its own ground.
    if (kind === "terrain" && places) {
      return [key, spare ?? addNode(draft, "radial", { shape: "volcano" })];
    }
    if (kind === "file" && role === "output") {
      return [key, freshFile(draft, node, addOptions)];
    }
    const { minimum = -Infinity, maximum = Infinity, enum: choices } = schema;
    const number = Math.min(Math.max(1000, minimum as number), maximum as number);
    const byKind: Record<string, unknown> = {
      number,
      pair: [0, 1],
      choice: (choices as string[])?.[0],
      list: [],
      terrain: spare ?? input,
      terrains: [input ?? []].flat(),
    };
    return [key, byKind[kind]];
  });
  return Object.fromEntries(starts);
}

/** A name for an output's file that neither the graph nor its folder has. */
export function freshFile(
  { nodes, world }: GraphDocument,
  { name, options }: NodeDeclaration,
  { graphName, onDisk = [] }: AddOptions,
): string {
  const [usual] = options.format?.schema.enum as string[] ?? ["png"];
  const ending = name === "write" && own(ENGINE_ENDINGS, String(world?.for)) || usual;
  const stem = `${graphName.replace(/\.\w+$/, "")}-${name}`;
  const named = Object.values(nodes).map(({ options }) => String(options?.file));
  // Some disks take names in any letter case for the same file.
  const taken = new Set([...named, ...onDisk].map((name) => name.toLowerCase()));
  let file = `${stem}.${ending}`;
  for (let count = 2; taken.has(file.toLowerCase()); count++) file = `${stem}-${count}.${ending}`;
  return file;
}
