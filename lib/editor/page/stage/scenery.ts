// Fetches a node's layers, and lays them on the cells of its ground.

import type { GraphDocument, HeightsRequest } from "../../protocol.ts";
import { ApiError, call, fetchHeights, type Preview, received } from "../api.ts";
import { own, pastOutputs } from "../nodes.ts";
import { extentOf } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import type { Layers, Source } from "./layers.ts";
import { type Drape, drapeOf, splatKeyOf } from "./drape.ts";
import type { Points } from "./points.ts";

/** A ground and what lies on it. Each array has a value for each of the ground's cells. */
export interface Scenery {
  ground: Preview;
  /** The height at which the land's colours start, or −Infinity. */
  shore: number;
  /** The level of the sea, lakes and rivers in the ground's unit, and NaN where it is dry. */
  water?: Float32Array;
  /** From 0 to 1. */
  weights?: Float32Array;
  drape?: Drape;
  points?: Points;
  /** False if asking for full detail would give more. */
  final: boolean;
  /** What the user is told of it. */
  captions: string[];
}

/** A draft has no points if the map has more squares of their spacing than this. */
const DRAFT_SQUARES = 1e6;

/** Fetches what `layers` names. `fetched` is the reply to `request`, if that has been made. */
export async function fetchScenery(
  request: HeightsRequest,
  layers: Layers,
  signal: AbortSignal,
  fetched?: Preview,
): Promise<Scenery> {
  const { document, detail } = request, subject = pastOutputs(document, request.node);
  const itself = fetched ?? await fetchHeights(request, signal);
  const heightsOf = async (source?: Source) =>
    source &&
    (source.node === subject && source.port === undefined
      ? itself
      : await fetchHeights({ document, detail, node: source.node, port: source.port }, signal));
  const outputOf = async (node: string) =>
    received((await call("output", { document, detail, node }, signal)).formData());

  let ground: Preview, water: Preview | undefined, weights: Preview | undefined;
  try {
    ground = (await heightsOf({ node: layers.ground }))!;
    [water, weights] = [await heightsOf(layers.water), await heightsOf(layers.weights)];
  } catch (error) {
    // The fault of a node that reads a mask must not keep the mask from being shown.
    if (!(error instanceof ApiError) || layers.weights?.name !== subject) throw error;
    const plain = await fetchScenery(request, { ground: subject }, signal, itself);
    return { ...plain, final: plain.final && detail === "full" };
  }
  const sea = Math.fround(layers.sea?.level ?? -Infinity);
  const scenery: Scenery = {
    // A split lays the node's own input on it, and not the ground's.
    ground: { ...ground, alignment: itself.alignment },
    shore: layers.shore ?? -Infinity,
    water: water || layers.sea ? levelsOn(ground, water, sea) : undefined,
    weights: weights && weightsOn(ground, weights),
    final: [itself, ground, water, weights].every((one) => one?.final ?? true),
    captions: captionsOf(document, request.node, layers, ground),
  };
  if (layers.picture) {
    const { node, kind, optional } = layers.picture;
    const form = await outputOf(node).catch((error) => {
      if (!optional || !(error instanceof ApiError)) throw error;
    });
    if (form) scenery.drape = await drapeOf(form.getAll("picture") as File[], kind, ground);
  }
  if (layers.points) {
    const { node, spacing } = layers.points, [across, along] = extentOf(ground);
    if (detail === "coarse" && across * along / spacing ** 2 > DRAFT_SQUARES) scenery.final = false;
    else {
      const form = await outputOf(node);
      const data = new Float32Array(await (form.get("points") as File).arrayBuffer());
      scenery.points = { data, spacing };
      const [shown, total] = [data.length / 3, Number(form.get("total"))];
      const count = `${total.toLocaleString("en")} ${total === 1 ? "point" : "points"}`;
      const thinned = shown < total ? `, of which ${shown.toLocaleString("en")} are shown` : "";
      scenery.captions.unshift(`${scenery.final ? "" : "About "}${count}${thinned}`);
    }
  }
  return scenery;
}

function captionsOf({ nodes }: GraphDocument, name: string, layers: Layers, { relative }: Preview) {
  const { weights, ground, sea, picture } = layers, captions = [];
  if (weights) captions.push(`Pink: ${weights.name}, on ${ground}`);
  if (picture?.kind === "weights") {
    captions.push(splatKeyOf(own(nodes, picture.node)!.options!.layer as string[]));
  }
  if (sea && sea.from !== name) {
    captions.push(`Sea at ${sea.level}${relative ? "" : " m"}, as in ${sea.from}`);
  }
  return captions;
}

/** Ground at exactly the water's level is wet, as it is for the outputs. */
function levelsOn(ground: Preview, water: Preview | undefined, sea: number): Float32Array {
  const converts = water && water.relative !== ground.relative;
  const scale = converts ? water.metresPerUnit / ground.metresPerUnit : 1;
  const surface = water && onCellsOf(ground, water), { data } = ground;
  const levels = new Float32Array(data.length);
  for (let k = 0; k < levels.length; k++) {
    const own = surface ? Math.fround(surface[k] * scale) : NaN, level = own > sea ? own : sea;
    levels[k] = level >= data[k] ? level : NaN;
  }
  return levels;
}

/** As a mask is read: its top is full weight if that is over 1, and a hole weighs nothing. */
function weightsOn(ground: Preview, mask: Preview): Float32Array {
  const top = Math.max(1, mask.range[1]);
  return onCellsOf(ground, mask).map((value) => clamp(value / top, 0, 1) || 0);
}

/** A layer that has a grid of its own is stretched over the ground's. */
function onCellsOf({ width, height }: Preview, layer: Preview): Float32Array {
  if (layer.width === width && layer.height === height) return layer.data;
  const data = new Float32Array(width * height);
  for (let y = 0, k = 0; y < height; y++) {
    const row = Math.floor((y + 0.5) * layer.height / height) * layer.width;
    for (let x = 0; x < width; x++) {
      data[k++] = layer.data[row + Math.floor((x + 0.5) * layer.width / width)];
    }
  }
  return data;
}
