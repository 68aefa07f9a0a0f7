// Sampling where the new cells are much larger than the old, along one axis or both.

import { type Field, indexOf, rowOf } from "../field.ts";
import type { Pair, Region } from "../grid.ts";
import { hotLoop } from "../hot_loop.ts";
import { bendWeight, curveAt, meanShareOf, radiusOf, WIDEST_CURVE } from "./curve.ts";
import { COLUMN, factorAt, type Piece, ROW, type Sampling, wrapped } from "./piece.ts";

/** The weights of a run of the source's columns or rows, around one point. */
class Taps {
  weights: Float64Array = new Float64Array(64);
  first = 0;
  count = 0;
  /** True if the step is small enough for a curve through four cells, which takes no weights. */
  curved = false;
  share = 0.5;
  radius = 0.5;
  /** How far past the centre of `first` the point lies. */
  offset = 0.5;
  /** The last cell that is worth a tap: one that shows that the source's edge has been met. */
  limit = Infinity;

  setStep(step: number, cells: number): void {
    this.curved = step <= WIDEST_CURVE;
    this.share = meanShareOf(step);
    this.radius = radiusOf(step);
    this.limit = this.curved ? Infinity : cells;
    const most = Math.min(2 * Math.ceil(step), this.limit) + 8;
    if (this.weights.length < most) this.weights = new Float64Array(2 * most);
  }

  /** Weighs the cells: the straight lines between them, under a tent. */
  weigh(radius: number): void {
    const { weights, count, offset } = this, scale = 1 / (6 * radius * radius);
    let before = 0, here = 0;
    for (let n = -1; n <= count; n++) {
      // The tent's second integral, whose second differences are the weights.
      const x = n - offset, size = Math.abs(x);
      const after = (x + size) / 2 + bendWeight(size, radius, scale);
      if (n > 0) weights[n - 1] = before - 2 * here + after;
      before = here;
      here = after;
    }
  }
}

/** The point in hand, with whole numbers at the centres of cells. As arguments it would be boxed. */
const POINT = new Float64Array(2);

function moveTo(taps: Taps, axis: number): void {
  const { curved, radius, limit } = taps, at = POINT[axis], reach = curved ? 1 : radius;
  let first = Math.floor(at - reach), last = curved ? first + 3 : Math.floor(at + reach) + 1;
  if (limit !== Infinity) {
    if (first < -1) first = -1;
    if (last > limit) last = limit;
  }
  taps.first = first | 0;
  taps.count = last - first + 1 | 0;
  taps.offset = at - first;
  if (!curved) taps.weigh(radius);
}

/** Samples some rows of heights, which start at `at` and lie `stride` apart, into `column`. */
function sampleRows(
  heights: Float32Array,
  at: number,
  stride: number,
  from: number,
  to: number,
): void {
  const { weights, count, share, radius } = across, out = column;
  if (across.curved) {
    const t = across.offset - 1, scale = share / (6 * radius * radius);
    const p = bendWeight(t, radius, scale), q = bendWeight(1 - t, radius, scale);
    const sharp = (1 - share) / 2 * t * (1 - t);
    for (let k = from; k < to; k++, at = at + stride | 0) {
      out[k] = curveAt(
        heights[at],
        heights[at + 1],
        heights[at + 2],
        heights[at + 3],
        t,
        p,
        q,
        sharp,
      );
    }
    return;
  }
  for (let k = from; k < to; k++, at = at + stride | 0) {
    let sum = 0;
    for (let n = 0; n < count; n++) sum += weights[n] * heights[at + n | 0];
    out[k] = sum;
  }
}

/** Samples `column` into a cell of a row. */
function sampleColumn(row: Float32Array, n: number): void {
  const { weights, count, share, radius } = down, heights = column;
  if (down.curved) {
    const t = down.offset - 1, scale = share / (6 * radius * radius);
    const p = bendWeight(t, radius, scale), q = bendWeight(1 - t, radius, scale);
    row[n] = curveAt(
      heights[0],
      heights[1],
      heights[2],
      heights[3],
      t,
      p,
      q,
      (1 - share) / 2 * t * (1 - t),
    );
    return;
  }
  let sum = 0;
  for (let k = 0; k < count; k++) sum += weights[k] * heights[k];
  row[n] = sum;
}

const across = new Taps(), down = new Taps();
let column = new Float64Array(64), run = new Float32Array(64);

/** Fills those cells of a block whose centre lies on a height. */
export function averageInto(
  out: Field,
  cells: Region,
  source: Field,
  piece: Piece,
  sampling: Sampling,
  steps: Pair,
): void {
  const { width, height, period } = sampling;
  across.setStep(period ? Math.min(steps[0], period) : steps[0], period ? Infinity : width);
  down.setStep(steps[1], height);
  if (run.length < across.weights.length) run = new Float32Array(across.weights.length);
  if (column.length < down.weights.length) column = new Float64Array(down.weights.length);
  for (let y = cells.y; y < cells.y + cells.height; y++) {
    averageRow(rowOf(out, y, cells), source, sampling, piece, cells.x - piece[0], y - piece[1]);
  }
}

const averageRow = hotLoop((
  row: Float32Array,
  source: Field,
  sampling: Sampling,
  piece: Piece,
  first: number,
  line: number,
): void => {
  const { data, width, x: left, y: top } = source, right = left + width;
  const bottom = top + source.height, y = line + 0.5;
  const u0 = factorAt(piece, COLUMN, y), v0 = factorAt(piece, ROW, y);
  const u1 = factorAt(piece, COLUMN + 1, y), v1 = factorAt(piece, ROW + 1, y);
  const u2 = factorAt(piece, COLUMN + 2, y), v2 = factorAt(piece, ROW + 2, y);
  for (let n = 0; n < row.length; n++) {
    const x = first + n + 0.5, u = u0 + x * (u1 + x * u2), v = v0 + x * (v1 + x * v2);
    const i = wrapped(Math.floor(u), sampling), j = Math.floor(v);
    if (!(i >= left && i < right && j >= top && j < bottom)) continue;
    if (Number.isNaN(data[indexOf(source, i, j)])) continue;
    POINT[0] = u - 0.5;
    POINT[1] = v - 0.5;
    moveTo(across, 0);
    moveTo(down, 1);
    const within = across.first >= left && across.first + across.count <= right &&
      down.first >= top && down.first + down.count <= bottom;
    if (within) {
      sampleRows(data, indexOf(source, across.first, down.first) | 0, width, 0, down.count);
    } else {
      for (let k = 0; k < down.count; k++) {
        sampleRows(runOf(source, sampling, down.first + k), 0, 0, k, k + 1);
      }
    }
    sampleColumn(row, n);
    if (Number.isNaN(row[n])) row[n] = fitted(source, sampling);
  }
});

/** The heights of a row under `across`, with holes beyond the source's edge. */
function runOf(source: Field, sampling: Sampling, y: number): Float32Array {
  const { x, width, data } = source, start = indexOf(source, 0, y);
  if (y < source.y || y >= source.y + source.height) return run.fill(NaN, 0, across.count);
  for (let n = 0; n < across.count; n++) {
    const i = wrapped(across.first + n, sampling);
    run[n] = i >= x && i < x + width ? data[start + i] : NaN;
  }
  return run;
}

/**
 * The height of the plane that fits the weighted cells best. Beside a hole or an edge their mean
 * would be the height of some other point.
 */
function fitted(source: Field, sampling: Sampling): number {
  across.weigh(across.radius);
  down.weigh(down.radius);
  let total = 0, x = 0, y = 0, z = 0, xx = 0, xy = 0, yy = 0, xz = 0, yz = 0;
  for (let j = 0; j < down.count; j++) {
    const line = down.first + j, v = j - down.offset;
    const heights = runOf(source, sampling, line);
    for (let i = 0; i < across.count; i++) {
      const height = heights[i], u = i - across.offset;
      if (Number.isNaN(height)) continue;
      const weight = (across.weights[i] + FLOOR / across.count) *
        (down.weights[j] + FLOOR / down.count);
      total += weight;
      x += weight * u;
      y += weight * v;
      z += weight * height;
      xx += weight * u * u;
      xy += weight * u * v;
      yy += weight * v * v;
      xz += weight * u * height;
      yz += weight * v * height;
    }
  }
  const [u, v, mean] = [x / total, y / total, z / total];
  const a = xx / total - u * u + DAMPING, b = xy / total - u * v, c = yy / total - v * v + DAMPING;
  const p = xz / total - u * mean, q = yz / total - v * mean;
  return mean - (u * (c * p - b * q) + v * (a * q - b * p)) / (a * c - b * b);
}

/** Every cell counts a little, so that there is a slope even where the weights are all on one. */
const FLOOR = 0.01;

/** Keeps the fit level along a direction in which the cells do not spread. */
const DAMPING = 1e-7;
