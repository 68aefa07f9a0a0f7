// Sampling where the new cells are no larger than the old.

import { type Field, indexOf, rowOf } from "../field.ts";
import { between, type Region } from "../grid.ts";
import { hotLoop } from "../hot_loop.ts";
import { curve, heldCubic } from "../resample.ts";
import { controlPoints } from "../spline.ts";
import {
  COLUMN,
  factorAt,
  MARGIN,
  type Piece,
  ROW,
  type Sampling,
  spanOf,
  wrapped,
} from "./piece.ts";

/** The part of the source under a block, with holes beyond the source's edge. */
interface Patch extends Field {
  /** What the curves go through: the heights and a ring around them, or their control points. */
  readonly points: Float32Array;
  readonly spline: boolean;
}

let scratch = new Float32Array();

/** Fills those cells of a block whose centre lies on a height. */
export function interpolateInto(
  out: Field,
  cells: Region,
  source: Field,
  piece: Piece,
  sampling: Sampling,
): void {
  const [across, down] = [spanOf(piece, COLUMN, cells), spanOf(piece, ROW, cells)];
  if (down[1] < 0 || down[0] >= sampling.height) return;
  if (!sampling.period && (across[1] < 0 || across[0] >= sampling.width)) return;
  const [left, top] = [across, down].map(([low]) => Math.floor(low) - MARGIN);
  const [right, bottom] = [across, down].map(([, high]) => Math.floor(high) + MARGIN + 1);
  const patch = patchOf(between(left, top, right, bottom), source, sampling);
  for (let y = cells.y; y < cells.y + cells.height; y++) {
    interpolateRow(rowOf(out, y, cells), patch, piece, cells.x - piece[0], y - piece[1]);
  }
}

function patchOf(region: Region, source: Field, sampling: Sampling): Patch {
  const { x, y, width, height } = region;
  if (scratch.length < width * height) scratch = new Float32Array(2 * width * height);
  const data = scratch.subarray(0, width * height);
  const holes = gather({ x, y, width, height, data }, source, sampling);
  let points: Float32Array = holes ? extended(data, width) : data;
  const spline = sampling.method === "spline";
  if (spline) {
    const whole = { x: 0, y: 0, width, height };
    points = controlPoints({ ...whole, data: points }, whole, { ...whole, cell: [1, 1] }).data;
  }
  return { x, y, width, height, data, points, spline };
}

/** Copies what the source has of a field, and tells whether that leaves a hole. */
const gather = hotLoop((to: Field, source: Field, sampling: Sampling): boolean => {
  const { x, width, data } = to, from = source.data;
  const left = source.x, right = left + source.width, within = x >= left && x + width <= right;
  let sum = 0;
  for (let y = to.y, at = 0; y < to.y + to.height; y++, at += width) {
    const start = indexOf(source, x, y) | 0,
      onSource = y >= source.y && y < source.y + source.height;
    if (within && onSource) {
      for (let i = 0; i < width; i++) sum += data[at + i] = from[start + i];
      continue;
    }
    for (let i = 0; i < width; i++) {
      const column = wrapped(x + i, sampling), has = onSource && column >= left && column < right;
      sum += data[at + i] = has ? from[indexOf(source, column, y)] : NaN;
    }
  }
  return Number.isNaN(sum);
});

/**
 * Heights with a ring of the holes beside them filled, by carrying on the slope from each side. Of
 * two slopes in a line the gentler counts, so that a cliff or noise is not carried on.
 */
const extended = hotLoop((data: Float32Array, width: number): Float32Array => {
  const points = data.slice(), height = data.length / width;
  const strides = [1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width];
  for (let y = 3; y < height - 3; y++) {
    for (let k = y * width + 3, end = k + width - 6; k < end; k++) {
      if (!Number.isNaN(data[k])) continue;
      let sloped = 0, slopes = 0, level = 0, levels = 0;
      for (let n = 0; n < 8; n++) {
        const stride = strides[n], a = data[k + stride];
        if (Number.isNaN(a)) continue;
        level += a;
        levels++;
        const b = data[k + 2 * stride], near = a - b, far = b - data[k + 3 * stride];
        if (Number.isNaN(b)) continue;
        sloped += a + (near * far <= 0 ? 0 : Math.abs(far) < Math.abs(near) ? far : near);
        slopes++;
      }
      points[k] = slopes ? sloped / slopes : level / levels;
    }
  }
  return points;
});

const interpolateRow = hotLoop((
  row: Float32Array,
  patch: Patch,
  piece: Piece,
  first: number,
  line: number,
): void => {
  const { data, points, spline } = patch, width = patch.width | 0, y = line + 0.5;
  const left = patch.x, top = patch.y;
  const u0 = factorAt(piece, COLUMN, y), v0 = factorAt(piece, ROW, y);
  const u1 = factorAt(piece, COLUMN + 1, y), v1 = factorAt(piece, ROW + 1, y);
  const u2 = factorAt(piece, COLUMN + 2, y), v2 = factorAt(piece, ROW + 2, y);
  for (let n = 0; n < row.length; n++) {
    const x = first + n + 0.5, u = u0 + x * (u1 + x * u2) - 0.5, v = v0 + x * (v1 + x * v2) - 0.5;
    const i = Math.floor(u), j = Math.floor(v), s = u - i, t = v - j;
    const k = (j - top | 0) * width + (i - left | 0) | 0;
    let height = NaN;
    if (!spline) {
      const a = k - width, c = k + width, d = c + width;
      height = heldCubic(
        heldCubic(data[a - 1], data[a], data[a + 1], data[a + 2], s),
        heldCubic(data[k - 1], data[k], data[k + 1], data[k + 2], s),
        heldCubic(data[c - 1], data[c], data[c + 1], data[c + 2], s),
        heldCubic(data[d - 1], data[d], data[d + 1], data[d + 2], s),
        t,
      );
    }
    if (Number.isNaN(height)) {
      if (Number.isNaN(data[k + (s < 0.5 ? 0 : 1) + (t < 0.5 ? 0 : width)])) continue;
      height = bridged(points, k, width, s, t, spline);
    }
    row[n] = height;
  }
});

/** The height at (s, t) past point `k`, where points of the outer ring may be missing. */
function bridged(
  points: Float32Array,
  k: number,
  width: number,
  s: number,
  t: number,
  spline: boolean,
): number {
  const a = k - width, c = k + width, d = c + width;
  return curve(
    curve(points[a - 1], points[a], points[a + 1], points[a + 2], s, spline),
    curve(points[k - 1], points[k], points[k + 1], points[k + 2], s, spline),
    curve(points[c - 1], points[c], points[c + 1], points[c + 2], s, spline),
    curve(points[d - 1], points[d], points[d + 1], points[d + 2], s, spline),
    t,
    spline,
  );
}
