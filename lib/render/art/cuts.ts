// The layers that a picture shows of a map, from any side.

import { ease } from "../../algorithms/ease.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { DrumlinError, UsageError } from "../../core/errors.ts";
import { figure } from "../../core/text.ts";
import {
  extremesOf,
  MAX_POINTS,
  ridgesBehind,
  sampleLayer,
  sampleLayers,
  type Wet,
  withoutEnd,
} from "./layers.ts";
import type { ArtStyle } from "./options.ts";
import { runsOf } from "./profile.ts";
import { silhouettesOf } from "./silhouettes.ts";
import { cellsOf, SOUTH, type View } from "./view.ts";

/** What decides a map's layers, beside their number. */
export interface Cutting extends Wet {
  readonly view: View;
  readonly style: ArtStyle;
  /** The page's width in pixels. */
  readonly pixels: number;
  /** How many more layers are taken from south of the map, where ridges go on without end. */
  readonly beyond?: number;
}

/** Level ground is taken for a sea if it makes up this share of a stack's lines. */
const LEAST_SEA = 0.03;

/** The share of a view's width over which the map's edge falls to the plain around it. */
const SKIRT = 0.05;

/** There is a plain only if this share of the layers' ends reach the map's edge. */
const LEAST_EDGE = 0.9;

/** Whether a view's layers are the lines of `ridges`, seen from in front or from behind. */
export function showsRidges(input: Input, view: View): boolean {
  return ridgesBehind(input) !== undefined && view.from % SOUTH === 0;
}

/** How many layers a view has: as asked, or else as `ridges` made them. At most its cells. */
export function countCuts(
  input: Input,
  view: View,
  asked: number | undefined,
  otherwise: number,
): number {
  const ridges = ridgesBehind(input);
  if (ridges && asked === undefined && !showsRidges(input, view)) {
    throw new UsageError(
      `from must be north or south for the lines of ridges, which run from west to east, got ` +
        `${figure(view.from)}°; give layers to cut across them as if they were ground`,
    );
  }
  return Math.min(asked ?? ridges?.layers ?? otherwise, cellsOf(view)[1]);
}

/** The heights of `count` layers from far to near, each from the viewer's left to right. */
export async function cutsOf(
  input: Input,
  count: number,
  { view, style, pixels, water, seaLevel, beyond = 0 }: Cutting,
  { breathe, note }: Pick<Tools, "breathe" | "note">,
): Promise<Float32Array[]> {
  const stack = style === "stack", wet = { water, seaLevel, drained: stack };
  const most = Math.min(Math.max(pixels, 2), MAX_POINTS);
  // A band of ridges is one line, whose outline would take in its neighbours after a filter.
  const inRows = showsRidges(input, view) || view.from === SOUTH && !stack;
  const points = view.oblique ? most : Math.min(most, cellsOf(view)[0]);
  const layers = inRows
    ? await rowsOf(input, count, most, wet, beyond)
    : await silhouettesOf(input, view, [points, count], wet, breathe);
  if (inRows && view.from !== SOUTH) layers.reverse().forEach((layer) => layer.reverse());
  if (layers.every((layer) => layer.every(Number.isNaN))) {
    const where = stack && (water || seaLevel !== undefined) ? "holes or under water" : "holes";
    throw new DrumlinError(`there is nothing to draw, as every layer lies in ${where}`);
  }
  if (stack && input.fromFile && !water && seaLevel === undefined) dropSea(layers, input, note);
  if (!stack && view.oblique) standOnPlain(layers, view, input);
  return layers;
}

async function rowsOf(
  input: Input,
  count: number,
  points: number,
  wet: Wet,
  beyond: number,
): Promise<Float32Array[]> {
  const rows = await sampleLayers(input, count, points, wet);
  const long = beyond > 0 ? await withoutEnd(input) : input;
  while (rows.length < count + beyond) {
    rows.push(await sampleLayer(long, count, rows.length, points, wet));
  }
  return rows;
}

/** Many maps store their sea as level ground, at their lowest height or at 0 m. */
function dropSea(layers: Float32Array[], { relative }: Input, note: Tools["note"]): void {
  const [low, high] = extremesOf(layers);
  const total = (count: (layer: Float32Array) => number) =>
    layers.reduce((sum, layer) => sum + count(layer), 0);
  const known = total((layer) => runsOf(layer).reduce((sum, [start, end]) => sum + end - start, 0));
  for (const level of relative ? [low] : [0, low]) {
    const isSea = (height: number, i: number, layer: Float32Array) =>
      height === level && (layer[i - 1] === level || layer[i + 1] === level);
    const share = total((layer) => layer.filter(isSea).length) / known;
    if (share < LEAST_SEA || level >= high) continue;
    for (const layer of layers) {
      layer.set(layer.map((height, i) => isSea(height, i, layer) ? NaN : height));
    }
    return note(
      `the level ground at ${figure(level)}${relative ? "" : " m"} is left out as sea ` +
        "(a --sea-level below it keeps it)",
      { seaLevel: level },
    );
  }
}

/**
 * Runs each layer on from the map's edge, down to the lowest height. A layer that stopped there
 * would show a wall down to the foot of the page.
 */
function standOnPlain(layers: Float32Array[], view: View, { grid }: Input): void {
  const [low] = extremesOf(layers), points = layers[0].length;
  const sides = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const isOff = (n: number, i: number) =>
    view.ground((i + 0.5) / points * view.size[0], (n + 0.5) / layers.length * view.size[1])
      .some((metres, axis) => metres < 0 || metres > sides[axis]);
  const ends = layers.flatMap((layer, n) => {
    const runs = runsOf(layer);
    if (runs.length === 0) return [];
    return [{ n, edge: runs[0][0], way: -1 }, { n, edge: runs.at(-1)![1] - 1, way: 1 }];
  });
  const atEdges = ends.filter(({ n, edge, way }) => isOff(n, edge + way));
  // A map with a border of holes would have only scraps of a plain.
  if (atEdges.length < LEAST_EDGE * 2 * layers.length) return;
  for (const { n, edge, way } of atEdges) {
    const layer = layers[n];
    for (let i = edge + way; i >= 0 && i < points; i += way) {
      layer[i] = low + (layer[edge] - low) * (1 - ease(Math.abs(i - edge) / (SKIRT * points)));
    }
  }
}
