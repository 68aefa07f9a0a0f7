import { type Field, indexOf } from "../../core/field.ts";

/** How many cells each way count as a cell's surroundings. */
export const AROUND = 4;

/** The ground around a cell, in figures that a minority of wild heights cannot move. */
export interface Surroundings {
  /** The median height. */
  level: number;
  /** The median distance from it. */
  spread: number;
}

const heights = new Float64Array((2 * AROUND + 1) ** 2);

/** The height of a cell, or NaN if the field lacks it. */
export function heightAt(field: Field, x: number, y: number): number {
  const i = x - field.x, j = y - field.y;
  const inside = i >= 0 && j >= 0 && i < field.width && j < field.height;
  return inside ? field.data[indexOf(field, x, y)] : NaN;
}

/** Measures the ground around a cell that is no hole. */
export function groundAround(field: Field, x: number, y: number): Surroundings {
  let count = 0;
  for (let j = -AROUND; j <= AROUND; j++) {
    for (let i = -AROUND; i <= AROUND; i++) {
      const height = heightAt(field, x + i, y + j);
      if (!Number.isNaN(height)) heights[count++] = height;
    }
  }
  const level = median(heights, count);
  for (let k = 0; k < count; k++) heights[k] = Math.abs(heights[k] - level);
  return { level, spread: median(heights, count) };
}

/** The median of the first `count` values, which it reorders. */
export function median(values: Float64Array, count: number): number {
  return values.subarray(0, count).sort()[count >> 1];
}

/** A height for a cell, from a plane through the sound cells around it. The nearest count most. */
export function heightFromAround(
  field: Field,
  x: number,
  y: number,
  isSound: (x: number, y: number) => boolean,
): number {
  const { level, spread } = groundAround(field, x, y);
  let total = 0, sx = 0, sy = 0, sh = 0, sxx = 0, sxy = 0, syy = 0, sxh = 0, syh = 0;
  let low = Infinity, high = -Infinity;
  for (let j = -AROUND; j <= AROUND; j++) {
    for (let i = -AROUND; i <= AROUND; i++) {
      const h = heightAt(field, x + i, y + j) - level;
      // Ground beyond a cliff says nothing of this side.
      if (!(Math.abs(h) <= 6 * spread) || !isSound(x + i, y + j)) continue;
      const w = (i * i + j * j) ** -3;
      total += w, sx += w * i, sy += w * j, sh += w * h;
      sxx += w * i * i, sxy += w * i * j, syy += w * j * j, sxh += w * i * h, syh += w * j * h;
      low = Math.min(low, h), high = Math.max(high, h);
    }
  }
  if (total === 0) return level;
  // A trace of stiffness gives cells that lie in one line a plane too.
  const xx = sxx - sx * sx / total + 1e-7 * total, yy = syy - sy * sy / total + 1e-7 * total;
  const xy = sxy - sx * sy / total, xh = sxh - sx * sh / total, yh = syh - sy * sh / total;
  const determinant = xx * yy - xy * xy;
  const east = (xh * yy - yh * xy) / determinant, south = (yh * xx - xh * xy) / determinant;
  return level + Math.min(Math.max((sh - east * sx - south * sy) / total, low), high);
}
