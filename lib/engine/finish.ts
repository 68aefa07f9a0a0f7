import { type Kernel, kernel } from "../core/kernel.ts";
import { hotLoop } from "../core/hot_loop.ts";
import { bandOf, type Field, rowOf } from "../core/field.ts";
import { covers, type Region } from "../core/grid.ts";
import type { Mask } from "../core/spec.ts";

/** What a thread needs to compute a band of a node's result. */
export interface NodeWork {
  out: Field;
  /** What the node's kernel sees. */
  context: { input?: Field };
  /** A mask to apply, and the factor that brings the kernel's heights to the input's unit. */
  masking?: Mask & { toInputUnit: number };
  /** The parts in which to count the cells that change. */
  counted: readonly Region[];
}

/** How much a filter changed. */
export interface Change {
  cells: number;
  largest: number;
}

/** A mask's height as a weight from 0 to 1. A hole weighs nothing. */
export function maskWeight(height: number, top: number): number {
  return height > 0 ? Math.min(1, height / top) : 0;
}

/** The bands whose kernels have measured their change. */
const TRACKED = new WeakMap<Field, Change>();

/**
 * For a kernel that can measure its change more cheaply than a pass of the engine's: what to add
 * the whole band's change to. Undefined if that is not wanted, or a mask will alter it.
 */
export function trackChange(
  out: Field,
  { mask, counted }: { mask?: Mask; counted: readonly Region[] },
): Change | undefined {
  const whole = !mask && counted.some((part) => covers(part, out));
  return whole ? TRACKED.set(out, { cells: 0, largest: 0 }).get(out) : undefined;
}

/** Masks a band that a kernel has just filled, and measures it, while it is still in the cache. */
export function finishBand(out: Field, work: NodeWork): Change | undefined {
  const { context: { input }, masking, counted } = work;
  if (!input || !(masking || counted.length > 0)) return undefined;
  if (TRACKED.has(out)) return TRACKED.get(out);
  const change = { cells: 0, largest: 0 };
  for (let y = out.y; y < out.y + out.height; y++) {
    if (masking) {
      maskRow(rowOf(out, y), rowOf(input, y, out), rowOf(masking.field, y, out), masking);
    }
    for (const part of counted) {
      if (y < part.y || y >= part.y + part.height) continue;
      measureRow(rowOf(out, y, part), rowOf(input, y, part), change);
    }
  }
  return change;
}

/** {@linkcode finishBand} as a pass of its own, for nodes that compute in several. */
export const finishing: Kernel<NodeWork, Change | undefined> = kernel(
  import.meta.url,
  (band, work) => finishBand(bandOf(work.out, band), work),
  "finish.finishing",
);

const maskRow = hotLoop((
  after: Float32Array,
  before: Float32Array,
  mask: Float32Array,
  { top, toInputUnit }: NonNullable<NodeWork["masking"]>,
): void => {
  for (let i = 0; i < after.length; i++) {
    const weight = maskWeight(mask[i], top);
    const was = before[i];
    const filtered = after[i] * toInputUnit;
    if (weight === 0) after[i] = was;
    else if (weight === 1 || Number.isNaN(was)) after[i] = filtered;
    else after[i] = was + weight * (filtered - was);
  }
});

/** Adds a row's change to a total. */
export const measureRow: (after: Float32Array, before: Float32Array, change: Change) => void =
  hotLoop((after, before, change) => {
    let cells = 0;
    let largest = +change.largest;
    for (let i = 0, count = after.length | 0; i < count; i++) {
      const moved = Math.abs(after[i] - before[i]);
      if (moved > 0) {
        cells = cells + 1 | 0;
        if (moved > largest) largest = moved;
      }
    }
    change.cells += cells;
    change.largest = largest;
  });
