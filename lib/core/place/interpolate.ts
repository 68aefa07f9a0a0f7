// Sampling where the new cells are not much larger than the old.

import { type Field, indexOf, rowOf } from "../field.ts";
import { between, type Pair, type Region } from "../grid.ts";
import { hotLoop } from "../hot_loop.ts";
import { controlPoints } from "../spline.ts";
import { bendWeight, curveAt, meanShareOf, radiusOf, WIDEST_CURVE } from "./curve.ts";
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
  readonly holes: boolean;
}

/** The side of the blocks of a piece, each of which is sampled at the steps of its middle. */
export const BLOCK = 64;

let scratch = new Float32Array();

/** Fills those cells of a block whose centre lies on a height. */
export function interpolateInto(
  out: Field,
  cells: Region,
  source: Field,
  piece: Piece,
  sampling: Sampling,
  steps: Pair,
): void {
  const [across, down] = [spanOf(piece, COLUMN, cells), spanOf(piece, ROW, cells)];
  if (down[1] < 0 || down[0] >= sampling.height) return;
  if (!sampling.period && (across[1] < 0 || across[0] >= sampling.width)) return;
  const [left, top] = [across, down].map(([low]) => Math.floor(low) - MARGIN);
  const [right, bottom] = [across, down].map(([, high]) => Math.floor(high) + MARGIN + 1);
  const patch = patchOf(between(left, top, right, bottom), source, sampling);
  if (sampling.method === "spline") steps = [WIDEST_CURVE, WIDEST_CURVE];
  for (let y = cells.y; y < cells.y + cells.height; y++) {
    interpolateRow(rowOf(out, y, cells), patch, piece, cells.x - piece[0], y - piece[1], steps);
  }
}

function patchOf(region: Region, source: Field, sampling: Sampling): Patch {
  const { x, y, width, height } = region;
  if (scratch.length < width * height) scratch = new Float32Array(2 * width * height);
  const data = scratch.subarray(0, width * height);
  const holes = gather({ x, y, width, height, data }, source, sampling);
  let points: Float32Array = holes ? extended(data, width) : data;
  if (sampling.method === "spline") {
    const whole = { x: 0, y: 0, width, height };
    points = controlPoints({ ...whole, data: points }, whole, { ...whole, cell: [1, 1] }).data;
  }
  return { x, y, width, height, data, points, holes };
}

/** Copies what the source has of a field, and tells whether that leaves a hole. */
const gather = hotLoop((to: Field, source: Field, sampling: Sampling): boolean => {
  const { x, width, data } = to, from = source.data;
  const left = source.x, right = left + source.width, within = x >= left && x + width <= right;
  let holes = false;
  for (let y = to.y, at = 0; y < to.y + to.height; y++, at += width) {
    const start = indexOf(source, x, y) | 0,
      onSource = y >= source.y && y < source.y + source.height;
    if (within && onSource) {
      for (let i = 0; i < width; i++) {
        const height = data[at + i | 0] = from[start + i | 0];
        if (Number.isNaN(height)) holes = true;
      }
      continue;
    }
    for (let i = 0; i < width; i++) {
      const column = wrapped(x + i, sampling), has = onSource && column >= left && column < right;
      data[at + i] = has ? from[indexOf(source, column, y)] : NaN;
      if (Number.isNaN(data[at + i])) holes = true;
    }
  }
  return holes;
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

/** For each cell of a row: its first point, how far past it lies, and the heights of its four rows. */
const FIRSTS = new Int32Array(BLOCK),
  PASTS = new Float64Array(2 * BLOCK),
  ROWS = new Float64Array(4 * BLOCK);

/** It goes in passes, as the steps of one cell would each wait for the last. */
const interpolateRow = hotLoop((
  row: Float32Array,
  patch: Patch,
  piece: Piece,
  first: number,
  line: number,
  steps: Pair,
): void => {
  const { data, points } = patch, width = patch.width | 0, count = row.length | 0;
  const firsts = FIRSTS, pasts = PASTS, rows = ROWS;
  const left = +patch.x, top = +patch.y, start = first + 0.5, y = line + 0.5;
  const u0 = factorAt(piece, COLUMN, y) - 0.5, v0 = factorAt(piece, ROW, y) - 0.5;
  const u1 = factorAt(piece, COLUMN + 1, y), v1 = factorAt(piece, ROW + 1, y);
  const u2 = factorAt(piece, COLUMN + 2, y), v2 = factorAt(piece, ROW + 2, y);
  for (let n = 0; n < count; n++) {
    const x = start + n, u = u0 + x * (u1 + x * u2), v = v0 + x * (v1 + x * v2);
    const i = Math.floor(u), j = Math.floor(v);
    firsts[n] = Math.imul(j - top - 1 | 0, width) + (i - left - 1 | 0);
    pasts[2 * n] = u - i;
    pasts[2 * n + 1] = v - j;
  }
  let share = meanShareOf(steps[0]), radius = radiusOf(steps[0]);
  let scale = share / (6 * radius * radius), cubic = (1 - share) / 2;
  for (let n = 0; n < count; n++) {
    const s = pasts[2 * n], sharp = cubic * s * (1 - s);
    const p = share > 0 ? bendWeight(s, radius, scale) : 0;
    const q = share > 0 ? bendWeight(1 - s, radius, scale) : 0;
    // This is `curveAt` as plain weights. A call here, however rare, doubles the time of the loop.
    const wa = p - sharp * (1 - s), wd = q - sharp * s, wc = s + wa - 2 * wd;
    for (let r = 4 * n, end = r + 4, at = firsts[n]; r < end; r++, at = at + width | 0) {
      const a = points[at], b = points[at + 1 | 0], c = points[at + 2 | 0], d = points[at + 3 | 0];
      const rise = c - b;
      let gain = wc * rise + (wa * (a - b) + wd * (d - b));
      if (gain * (gain - rise) > 0) {
        const soft = s * rise + p * (a - b + rise) + q * (d - c - rise);
        gain = gain < 0
          ? Math.max(gain, Math.min(0, rise, soft))
          : Math.min(gain, Math.max(0, rise, soft));
      }
      rows[r] = b + gain;
    }
  }
  for (let r = 0; patch.holes && r < 4 * count; r++) {
    if (!Number.isNaN(rows[r])) continue;
    const at = firsts[r >> 2] + (r & 3) * width, s = pasts[2 * (r >> 2)];
    const p = bendWeight(s, radius, scale), q = bendWeight(1 - s, radius, scale);
    rows[r] = curveAt(
      points[at],
      points[at + 1],
      points[at + 2],
      points[at + 3],
      s,
      p,
      q,
      cubic * s * (1 - s),
    );
  }
  share = meanShareOf(steps[1]), radius = radiusOf(steps[1]);
  scale = share / (6 * radius * radius), cubic = (1 - share) / 2;
  for (let n = 0, holes = patch.holes; n < count; n++) {
    const t = pasts[2 * n + 1], r = 4 * n;
    if (holes) {
      const under = firsts[n] + (pasts[2 * n] < 0.5 ? 1 : 2) + (t < 0.5 ? width : 2 * width);
      if (Number.isNaN(data[under])) continue;
    }
    const p = share > 0 ? bendWeight(t, radius, scale) : 0;
    const q = share > 0 ? bendWeight(1 - t, radius, scale) : 0;
    row[n] = curveAt(rows[r], rows[r + 1], rows[r + 2], rows[r + 3], t, p, q, cubic * t * (1 - t));
  }
});
