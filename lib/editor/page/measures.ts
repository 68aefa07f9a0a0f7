// How large and how high each node's terrain was when last previewed, so that sliders and starting
// values can suit it. They are hints: a node upstream may have changed since.

import type { GraphDocument, PreviewInfo } from "../protocol.ts";
import { chainOf } from "./nodes.ts";

/** The size of a terrain, in metres. */
export interface Measures {
  /** Its shorter side. */
  side: number;
  /** Its width and length. */
  extent: readonly number[];
  cell: number;
  /** Its width and length in cells, whatever the `resolution`. */
  cells: readonly number[];
  /** Its lowest and highest ground, in its own unit, if that has been seen. */
  heights?: readonly [number, number];
}

const previewed = new Map<string, Measures>();

export function noteMeasures(node: string, info: PreviewInfo): void {
  const { width, height, cell, size, ownSize, span } = info;
  const [low, high] = span;
  previewed.set(node, {
    side: Math.min(width * cell[0], height * cell[1]),
    extent: [width * cell[0], height * cell[1]],
    cell: width * cell[0] / size[0],
    cells: ownSize,
    heights: low !== null && high !== null && low < high ? [low, high] : undefined,
  });
}

/** The measures of a node's terrain or, with no node, of the world. */
export function measuresOf(document: GraphDocument, name?: string): Measures {
  const { size = 1024, cell = 1 } = document.world ?? {};
  const pair = (value: unknown) => [value, value].flat().slice(0, 2).map((one) => Number(one) || 1);
  const [cells, metres] = [pair(size), pair(cell)];
  const extent = cells.map((count, n) => count * metres[n]);
  const world = { side: Math.min(...extent), extent, cell: metres[0], cells };
  const seen = chainOf(document, name).find((one) => previewed.has(one));
  const known = previewed.get(seen!) ?? world;
  return seen === name ? known : { ...known, heights: undefined };
}

/** A measure to one figure, as a person would choose it. */
export function roughly(value: number): number {
  return Number(value.toPrecision(1));
}
