import type { GraphDocument, GraphNode, View } from "../../protocol.ts";
import type { Editor } from "../editor.ts";
import { lacksView, pastOutputs, upstreamOf, withoutView } from "../nodes.ts";
import { type Appearance, appearanceOf } from "./appearance.ts";
import { inputLayersOf, type Layers, layersOf } from "./layers.ts";
import { isDrawnOn } from "./tools/settings.ts";

/** All that decides what is fetched and how it is coloured. Cameras and boxes do not count. */
export interface StageRequest {
  document: GraphDocument;
  node: string;
  /** Counts the changes to input files, after which the same graph gives other heights. */
  inputChanges: number;
  layers: Layers;
  /** The node to show beside it, in a split. */
  before?: { node: string; layers: Layers };
  /** What to show if the node fails: its input, where its shapes may be why, and must be dragged. */
  standIn?: { node: string; layers: Layers };
  appearance: Appearance;
  /** The options of `draw`, or the saved `view` that a `render` uses, if a picture is wanted. */
  art?: Record<string, unknown>;
}

/** The request for what is selected, unless the graph is empty. */
export function stageRequestOf(
  editor: Editor,
  { split, mask }: { split: boolean; mask: boolean },
): StageRequest | undefined {
  const document = withoutView(editor.document), node = editor.selected;
  if (node === undefined) return undefined;
  const appearance = appearanceOf(editor), { inputChanges } = editor;
  if (modeOf(editor) === "art") {
    const layers = { ground: pastOutputs(document, node) };
    return { document, node, inputChanges, layers, appearance, art: artOptionsOf(editor) };
  }
  const layers = layersOf(document, node, mask);
  function inputSideOf(filter: GraphNode) {
    if (filter.input === undefined) return undefined;
    const node = pastOutputs(document, filter.input);
    return { node, layers: inputLayersOf(document, filter, layers) };
  }
  return {
    document,
    node,
    inputChanges,
    layers,
    appearance,
    before: split ? inputSideOf(document.nodes[subjectOf(editor)!]) : undefined,
    standIn: isDrawnOn(editor) ? inputSideOf(document.nodes[node]) : undefined,
  };
}

export function modeOf(editor: Editor): NonNullable<View["mode"]> {
  const { mode } = editor.view;
  // The 3D view saves a camera as soon as it is drawn.
  if (mode !== "2d" && isRendering(editor) && lacksView(editor.document)) return "3d";
  if (mode === "3d" || mode === "2d" || mode === "art") return mode;
  return isDrawing(editor) || isRendering(editor) ? "art" : "3d";
}

/** Whether a `draw` node is selected. */
export function isDrawing({ document, selected }: Editor): boolean {
  return document.nodes[selected ?? ""]?.type === "draw";
}

/** Whether a `render` node is selected. */
export function isRendering({ document, selected }: Editor): boolean {
  return document.nodes[selected ?? ""]?.type === "render";
}

export function artOptionsOf(editor: Editor): Record<string, unknown> {
  const { style, palette, camera } = editor.view;
  const { options = {} } = editor.document.nodes[editor.selected ?? ""] ?? {};
  if (isRendering(editor)) return { view: options.view === true ? camera : undefined };
  return isDrawing(editor) ? options : { style, palette };
}

/** The node whose terrain is shown: the selected one, or what it writes if it is an output. */
function subjectOf({ document, selected }: Editor): string | undefined {
  return selected === undefined ? undefined : pastOutputs(document, selected);
}

/** The input of the node whose terrain is shown. */
export function beforeOf(editor: Editor): string | undefined {
  return editor.document.nodes[subjectOf(editor) ?? ""]?.input;
}

/** A cache key that changes with a node, the world, and every node upstream. */
export function upstreamKeyOf(document: GraphDocument, node: string): string {
  const nodes = [...upstreamOf(document, node)].map((name) => [name, document.nodes[name]]);
  return JSON.stringify([document.world, nodes]);
}
