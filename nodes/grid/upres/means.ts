// Holds finer heights to what was measured. A block is the new cells of one of the input's.

import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { enlarge, ENLARGE_REACH } from "./enlarge.ts";
import { blank, divided, widened } from "./fields.ts";
import type { Measured } from "./measured.ts";

/** How many of the input's cells beyond a region `restoreMeans` reads. */
export const RESTORE_REACH = 3;

/** A block that met a bound or lies on a shore, and how far to smooth it, from 0 to 1. */
interface Held {
  readonly start: number;
  readonly mean: number;
  readonly low: number;
  readonly high: number;
  readonly weight: number;
}

/**
 * Gives the block of each of the input's `cells` its measured mean again, within its bounds.
 * `ground` has `parts` cells to a block's side. The result covers those blocks, and may cover more.
 */
export function restoreMeans(
  ground: Field,
  parts: number,
  cells: Region,
  measured: Measured,
): Field {
  const { heights, floor, ceiling, shore } = measured, around = widened(cells, 1);
  const out = enlarge(errorsOf(ground, parts, around, heights), 1, parts, divided(around, parts));
  for (let y = out.y, k = 0; y < out.y + out.height; y++) {
    const { data, width } = out, from = ground.data;
    for (let i = 0, n = indexOf(ground, out.x, y); i < width; i++) data[k++] += from[n++];
  }
  const block = new Float64Array(parts * parts), held: Held[] = [];
  for (let j = 0; j < around.height; j++) {
    for (let i = 0; i < around.width; i++) {
      const k = indexOf(heights, around.x + i, around.y + j), start = (j * out.width + i) * parts;
      const mean = heights.data[k], low = floor[k], high = ceiling[k];
      let weight = 0;
      if (!isWithin(out, start, parts, low, high)) {
        readBlock(block, out, start, parts);
        weight = fitWithin(block, mean, low, high);
        writeBlock(block, out, start, parts);
      }
      if (!(mean > low && mean < high && low > -Infinity)) continue;
      if (shore?.[k]) weight = 1;
      const inner = i > 0 && j > 0 && i < around.width - 1 && j < around.height - 1;
      if (weight > 0 && inner) held.push({ start, mean, low, high, weight });
    }
  }
  smoothHeld(out, parts, held);
  return out;
}

/** What each block lacks of its measured mean. */
function errorsOf(ground: Field, parts: number, cells: Region, heights: Field): Field {
  // The outermost ring only meets weights of zero.
  const errors = blank(widened(cells, ENLARGE_REACH)), known = widened(cells, ENLARGE_REACH - 1);
  const { data, width } = ground;
  for (let y = known.y; y < known.y + known.height; y++) {
    const to = indexOf(errors, known.x, y), from = indexOf(heights, known.x, y);
    let start = indexOf(ground, known.x * parts, y * parts);
    for (let n = 0; n < known.width; n++, start += parts) {
      let sum = 0;
      for (let j = 0; j < parts; j++) {
        for (let i = 0; i < parts; i++) sum += data[start + j * width + i];
      }
      errors.data[to + n] = heights.data[from + n] - sum / (parts * parts) || 0;
    }
  }
  return errors;
}

function isWithin({ data, width }: Field, start: number, parts: number, low: number, high: number) {
  for (let j = 0; j < parts; j++, start += width) {
    for (let k = start; k < start + parts; k++) {
      if (!(data[k] > low && data[k] < high)) return false;
    }
  }
  return true;
}

function readBlock(block: Float64Array, { data, width }: Field, start: number, parts: number) {
  for (let j = 0, n = 0; j < parts; j++, start += width) {
    for (let i = 0; i < parts; i++) block[n++] = data[start + i];
  }
}

function writeBlock(block: Float64Array, { data, width }: Field, start: number, parts: number) {
  for (let j = 0, n = 0; j < parts; j++, start += width) {
    for (let i = 0; i < parts; i++) data[start + i] = block[n++];
  }
}

/**
 * Clamps heights, and scales them toward a bound until they have their mean again. Tells how much
 * that changed them, from 0 to 1.
 */
function fitWithin(block: Float64Array, mean: number, low: number, high: number): number {
  let sum = 0;
  for (let n = 0; n < block.length; n++) sum += block[n] = Math.min(Math.max(block[n], low), high);
  const found = sum / block.length, bound = found > mean ? low : high;
  const scale = (mean - bound) / (found - bound);
  if (!(scale >= 0)) block.fill(mean);
  else for (let n = 0; n < block.length; n++) block[n] = bound + scale * (block[n] - bound);
  return Math.min(1, 4 * (1 - scale));
}

/**
 * Takes out the steps that bounds leave at blocks' edges. Each block is blurred among its
 * neighbours, cut back where it is lowest, and scaled from its bound to its mean. So a shore's land
 * gathers on the landward side, and loses its corners.
 */
function smoothHeld(out: Field, parts: number, held: readonly Held[]): void {
  const size = parts * parts, side = parts + 2, results = new Float64Array(size * held.length);
  const patch = new Float64Array(side * side), block = new Float64Array(size);
  for (const [index, { start, mean, low, high, weight }] of held.entries()) {
    const bound = mean - low < high - mean ? low : high, unit = mean - bound;
    readBlock(patch, out, start - out.width - 1, side);
    for (let k = 0; k < patch.length; k++) patch[k] = (patch[k] - bound) / unit;
    for (let round = 0; round < 2; round++) {
      let sum = 0;
      for (let j = 0, n = 0; j < parts; j++) {
        for (let i = 0, k = (j + 1) * side + 1; i < parts; i++, k++) {
          const around = (patch[k - 1] + patch[k + 1] + patch[k - side] + patch[k + side]) / 4;
          const cut = Math.max(0, 0.6 - patch[k]) / parts;
          sum += block[n++] = Math.max(0, patch[k] + weight * (0.5 * (around - patch[k]) - cut));
        }
      }
      for (let j = 0, n = 0; j < parts; j++) {
        for (let i = 0, k = (j + 1) * side + 1; i < parts; i++, n++) {
          block[n] = bound + unit * (patch[k++] = block[n] * size / sum);
        }
      }
    }
    fitWithin(block, mean, low, high);
    results.set(block, index * size);
  }
  // Written last, so that no block sees another's result.
  for (const [index, { start }] of held.entries()) {
    writeBlock(results.subarray(index * size), out, start, parts);
  }
}
