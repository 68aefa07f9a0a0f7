import { type Field, indexOf } from "../core/field.ts";
import { heldCubic } from "../core/resample.ts";

/**
 * The height at (dx, dy) cells from the cell (x, y), on a cubic that never overshoots. A hole stays
 * a hole, and a push that would end in one is shortened until it does not. The field must reach two
 * cells past the point, or end where the map does.
 */
export function samplePushed(field: Field, x: number, y: number, dx: number, dy: number): number {
  const own = field.data[indexOf(field, x, y)];
  if (Number.isNaN(own) || (dx === 0 && dy === 0)) return own;
  let height = sampleInside(field, x + dx, y + dy);
  for (let share = 1; Number.isNaN(height); share *= 0.875) {
    height = sampleWithGaps(field, x + share * dx, y + share * dy);
  }
  return height;
}

/** NaN unless all sixteen cells around the point are there. */
function sampleInside(field: Field, x: number, y: number): number {
  const { data, width } = field;
  const left = Math.floor(x), top = Math.floor(y);
  const i = left - field.x, j = top - field.y;
  if (i < 1 || j < 1 || i + 2 >= width || j + 2 >= field.height) return NaN;
  const k = j * width + i, t = x - left;
  return heldCubic(
    across(data, k - width, t),
    across(data, k, t),
    across(data, k + width, t),
    across(data, k + 2 * width, t),
    y - top,
  );
}

function across(data: Float32Array, k: number, t: number): number {
  return heldCubic(data[k - 1], data[k], data[k + 1], data[k + 2], t);
}

/** NaN only if the four cells around the point are all missing. */
function sampleWithGaps(field: Field, x: number, y: number): number {
  const left = Math.floor(x), top = Math.floor(y), t = x - left;
  const at = (i: number, j: number) =>
    i < field.x || j < field.y || i >= field.x + field.width || j >= field.y + field.height
      ? NaN
      : field.data[indexOf(field, i, j)];
  const row = (j: number) =>
    bridge(at(left - 1, j), at(left, j), at(left + 1, j), at(left + 2, j), t);
  return bridge(row(top - 1), row(top), row(top + 1), row(top + 2), y - top);
}

/**
 * A clamped cubic in which a missing outer point is extrapolated, so that a plane stays a plane.
 */
function bridge(a: number, b: number, c: number, d: number, t: number): number {
  if (Number.isNaN(b)) return c;
  if (Number.isNaN(c)) return b;
  return heldCubic(Number.isNaN(a) ? 2 * b - c : a, b, c, Number.isNaN(d) ? 2 * c - b : d, t);
}
