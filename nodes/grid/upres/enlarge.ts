// Interpolation that keeps every cell's mean. The running sum of a row is known exactly at the
// cells' edges; a quintic Hermite curve goes through it, and new cells are its differences. So
// heights and slopes are continuous, and cubics come out exactly.

import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { blank } from "./fields.ts";

/** How many old cells beyond a region its new cells depend on. */
export const ENLARGE_REACH = 3;

const TAPS = 6;

/** Cuts every `before` cells of a field into `after` cells, for a region of the new ones. */
export function enlarge(from: Field, before: number, after: number, region: Region): Field {
  const { x, y, width, height } = region, out = blank(region);
  const across = tapsOf(x, width, before, after), down = tapsOf(y, height, before, after);
  const left = across.starts[0], line = new Float64Array(across.starts[width - 1] + TAPS - left);
  for (let j = 0; j < height; j++) {
    const weights = down.weights.subarray(TAPS * j);
    mixRows(line, from.data, indexOf(from, left, down.starts[j]), from.width, weights);
    mixColumns(out.data.subarray(j * width, (j + 1) * width), line, across.starts, across.weights);
  }
  return out;
}

function mixRows(line: Float64Array, data: Float32Array, at: number, w: number, by: Float64Array) {
  const a = by[0], b = by[1], c = by[2], d = by[3], e = by[4], f = by[5];
  for (let i = 0; i < line.length; i++, at++) {
    line[i] = a * data[at] + b * data[at + w] + c * data[at + 2 * w] + d * data[at + 3 * w] +
      e * data[at + 4 * w] + f * data[at + 5 * w];
  }
}

function mixColumns(row: Float32Array, line: Float64Array, starts: Int32Array, by: Float64Array) {
  for (let i = 0, t = 0, left = starts[0]; i < row.length; i++, t += TAPS) {
    const k = starts[i] - left;
    row[i] = by[t] * line[k] + by[t + 1] * line[k + 1] + by[t + 2] * line[k + 2] +
      by[t + 3] * line[k + 3] + by[t + 4] * line[k + 4] + by[t + 5] * line[k + 5];
  }
}

/** For each of `count` new cells from `first` on: the first old cell that it reads, and weights. */
function tapsOf(first: number, count: number, before: number, after: number) {
  const starts = new Int32Array(count), weights = new Float64Array(TAPS * count);
  for (let i = 0; i < count; i++) {
    const under = Math.floor((first + i) * before / after);
    const offset = (first + i) * before - under * after;
    starts[i] = under - 2;
    for (let tap = 0; tap < TAPS; tap++) {
      weights[TAPS * i + tap] = i >= after
        ? weights[TAPS * (i - after) + tap]
        : (runningSum((offset + before) / after + 2 - tap) - runningSum(offset / after + 2 - tap)) *
          after / before;
    }
  }
  return { starts, weights };
}

/** At the edges from −2 to 3, the running sum of a lone 1 in cell 0, and its two derivatives. */
const EDGES = [
  [0, 0, 0],
  [0, -1 / 12, -1 / 12],
  [0, 7 / 12, 15 / 12],
  [1, 7 / 12, -15 / 12],
  [1, -1 / 12, 1 / 12],
  [1, 0, 0],
];

function runningSum(at: number): number {
  if (at <= -2 || at >= 3) return at < 0 ? 0 : 1;
  const cell = Math.floor(at), t = at - cell, s = 1 - t;
  const [a, b, c] = EDGES[cell + 2], [d, e, f] = EDGES[cell + 3];
  return s * s * s * (a * (1 + 3 * t + 6 * t * t) + b * t * (1 + 3 * t) + c * t * t / 2) +
    t * t * t * (d * (1 + 3 * s + 6 * s * s) - e * s * (1 + 3 * s) + f * s * s / 2);
}
