// Sampling where the new cells are larger than the old, along one axis or both.

import { type Field, indexOf, rowOf } from "../field.ts";
import type { Pair, Region } from "../grid.ts";
import { hotLoop } from "../hot_loop.ts";
import { heldCubic } from "../resample.ts";
import { COLUMN, factorAt, type Piece, ROW, type Sampling, wrapped } from "./piece.ts";

/**
 * Between these steps the cubic gives way to the mean, so that no line shows on a map whose scale
 * changes across it.
 */
export const LEAST_AVERAGED = 1.05;
const FULLY_AVERAGED = 1.3;

/** The weights of a run of the source's columns or rows, around one point. */
class Taps {
  weights: Float64Array = new Float64Array(64);
  first = 0;
  count = 0;
  /** The share of the mean in the result. The rest is the cubic's. */
  share = 0.5;
  radius = 0.5;
  /** The cubic's second cell, counted from `first`, and how far past it the point lies. */
  second = 0;
  past = 0.5;
  /** The cells that the source has, or Infinity if it goes round the globe. */
  cells = Infinity;

  setStep(step: number, cells: number): void {
    this.share = Math.min(
      1,
      Math.max(0, (step - LEAST_AVERAGED) / (FULLY_AVERAGED - LEAST_AVERAGED)),
    );
    // Together with the straight lines between the cells, this is as wide as a tent of the step.
    this.radius = Math.sqrt(Math.max(step, FULLY_AVERAGED) ** 2 - 1);
    this.cells = cells;
    const most = Math.min(2 * Math.ceil(step), cells) + 8;
    if (this.weights.length < most) this.weights = new Float64Array(2 * most);
  }

  /** Moves to a point, with whole numbers at the centres of cells. */
  moveTo(at: number): void {
    const cell = Math.floor(at), reach = Math.max(this.radius, 1);
    let first = Math.floor(at - reach), last = Math.floor(at + reach) + 1;
    if (this.cells !== Infinity) {
      // One cell past the edge is enough to show that it has been met.
      first = Math.max(first, -2);
      last = Math.min(last, this.cells + 1);
    }
    this.first = first;
    this.count = last - first + 1;
    this.second = cell - first;
    this.past = at - cell;
    if (this.share > 0) this.weigh();
  }

  /**
   * Weighs the straight lines between the cells under a tent. A tent over the cells themselves is
   * lopsided between them, which puts ripples on a plane.
   */
  weigh(): void {
    const { weights, radius, count } = this, start = -this.second - this.past;
    const scale = 1 / (6 * radius * radius);
    let before = tentIntegral(start - 1, radius, scale), here = tentIntegral(start, radius, scale);
    for (let n = 0; n < count; n++) {
      const after = tentIntegral(start + n + 1, radius, scale);
      weights[n] = before - 2 * here + after;
      before = here;
      here = after;
    }
  }

  /** The height at the point, from a run of heights that starts at `at`. */
  apply(heights: Float32Array | Float64Array, at: number): number {
    const { weights, count, share } = this, k = at + this.second;
    let mean = 0;
    if (share > 0) { for (let n = 0; n < count; n++) mean += weights[n] * heights[at + n]; }
    if (share === 1) return mean;
    const cubic = heldCubic(heights[k - 1], heights[k], heights[k + 1], heights[k + 2], this.past);
    return cubic + share * (mean - cubic);
  }
}

/** The second integral of a tent of area 1. */
function tentIntegral(x: number, radius: number, scale: number): number {
  const size = Math.abs(x), gap = radius - size, inside = (gap + Math.abs(gap)) / 2;
  return (x + size) / 2 + inside * inside * inside * scale;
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
    across.moveTo(u - 0.5);
    down.moveTo(v - 0.5);
    const rows = down.count;
    let height = NaN;
    if (down.first >= top && down.first + rows <= bottom) {
      const within = across.first >= left && across.first + across.count <= right;
      let at = indexOf(source, across.first, down.first) | 0;
      for (let k = 0; k < rows; k++, at += width) {
        const heights = within ? data : runOf(source, sampling, down.first + k);
        column[k] = across.apply(heights, within ? at : 0);
      }
      height = down.apply(column, 0);
    }
    row[n] = Number.isNaN(height) ? fitted(source, sampling) : height;
  }
});

/** The heights of a row under `across`, with holes beyond the source's edge. */
function runOf(source: Field, sampling: Sampling, y: number): Float32Array {
  const { x, width, data } = source, start = indexOf(source, 0, y);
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
  across.weigh();
  down.weigh();
  let total = 0, x = 0, y = 0, z = 0, xx = 0, xy = 0, yy = 0, xz = 0, yz = 0;
  for (let j = 0; j < down.count; j++) {
    const line = down.first + j, v = j - down.second - down.past;
    if (line < source.y || line >= source.y + source.height) continue;
    const heights = runOf(source, sampling, line);
    for (let i = 0; i < across.count; i++) {
      const height = heights[i], u = i - across.second - across.past;
      if (Number.isNaN(height)) continue;
      // Every cell counts a little, so that a single row or column still has a slope.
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

const FLOOR = 0.01;

/** Keeps the fit level along a direction in which the cells do not spread. */
const DAMPING = 1e-7;
