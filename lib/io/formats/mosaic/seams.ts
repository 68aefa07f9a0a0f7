// Where two layers meet, neither has the cells to interpolate across the seam.

import { type Field, indexOf } from "../../../core/field.ts";
import type { Mapping } from "../../../core/place/mapping.ts";

/** Layers that are coarser than this are mended as if they were not. */
const MAX_COARSENESS = 32;

/** Layers on one grid, finest on top. */
export interface Stack extends Field {
  /** For each cell, the number of the layer that it is from, counted from 1. A hole has 0. */
  owners: Uint16Array;
  /** 1 where another layer lies beneath that one. */
  doubled: Uint8Array;
}

/** How a layer gets onto the grid. One that lines up has no mapping. */
export interface Laying {
  mapping?: Mapping;
  coarseness: number;
}

/** The cells around a region that its seams depend on. */
export function seamReach(layers: readonly Laying[]): number {
  return 3 * Math.max(...layers.map(cellOf)) + 1;
}

/**
 * Interpolates from the last sample of one layer to the first of the next, over a gap of up to one
 * of their cells. `out` has the stack's heights already, and is `seamReach` within it.
 */
export function mendSeams(out: Field, stack: Stack, layers: readonly Laying[]): void {
  const { width, height, owners, doubled, data } = stack, widest = Math.max(...layers.map(cellOf));
  const placeOf = (k: number) => [stack.x + k % width, stack.y + Math.floor(k / width)];

  /** How many cells, up to a layer's last in some direction, lie beyond its last sample. */
  function beyondSamples(edge: number, di: number, dj: number): number {
    const layer = layers[owners[edge] - 1], [i, j] = placeOf(edge);
    if (!layer.mapping) return 0;
    const pointAt = (n: number) => layer.mapping!.pointAt(i + 0.5 + n * di, j + 0.5 + n * dj);
    const [here, ahead] = [pointAt(0), pointAt(1)];
    const axis = Math.abs(ahead[0] - here[0]) > Math.abs(ahead[1] - here[1]) ? 0 : 1;
    const beyond = (here[axis] - Math.floor(here[axis]) - 0.5) / (ahead[axis] - here[axis]);
    return Math.min(Math.ceil(beyond - 0.01), cellOf(layer));
  }

  /** Goes up to `count` steps into a layer from its edge. */
  function inwards(edge: number, step: number, count: number): number {
    let k = edge;
    for (; count > 0 && owners[k + step] === owners[edge]; count--) k += step;
    return k;
  }

  function mend(last: number, di: number, dj: number, before: number, after: number): void {
    const step = dj * width + di;
    let gap = 0, first = last + step;
    while (!owners[first] && gap < Math.min(widest, after - 1)) {
      [gap, first] = [gap + 1, first + step];
    }
    const a = owners[last], b = owners[first];
    if (!b || a === b || gap > Math.max(cellOf(layers[a - 1]), cellOf(layers[b - 1]))) return;
    let back = beyondSamples(last, di, dj), on = beyondSamples(first, -di, -dj);
    // A coarser layer that goes on beneath lacks the other's detail, which would show as a step.
    if (gap === 0 && doubled[a < b ? last : first]) {
      const [fine, coarse] = [Math.min(a, b), Math.max(a, b)].map((owner) => layers[owner - 1]);
      const ramp = coarse.coarseness < 2 * fine.coarseness ? 0 : cellOf(coarse) - 1;
      [back, on] = a < b ? [0, ramp] : [ramp, 0];
    }
    const from = inwards(last, -step, Math.min(back, before));
    const to = inwards(first, step, Math.min(on, after - gap - 1));
    for (let k = from + step; k < to; k += step) {
      const [x, y] = placeOf(k);
      if (x < out.x || y < out.y || x >= out.x + out.width || y >= out.y + out.height) continue;
      out.data[indexOf(out, x, y)] = data[from] +
        (data[to] - data[from]) * (k - from) / (to - from);
    }
  }

  for (let j = 0, k = 0; j < height; j++) {
    for (let i = 0; i < width; i++, k++) {
      const owner = owners[k];
      if (owner === 0) continue;
      if (i + 1 < width && owners[k + 1] !== owner) mend(k, 1, 0, i, width - 1 - i);
      if (j + 1 < height && owners[k + width] !== owner) mend(k, 0, 1, j, height - 1 - j);
    }
  }
}

/** A layer's cell, in whole cells of the grid. */
function cellOf({ coarseness }: Laying): number {
  return Math.min(MAX_COARSENESS, Math.max(1, Math.ceil(coarseness - 0.02)));
}
