import { hotLoop } from "../../core/hot_loop.ts";
import { mirrored } from "../mirror.ts";
import type { Pair } from "../../core/grid.ts";
import { tapsOf } from "./gaussian_shape.ts";

// A Gaussian whose far tail is right too, at a bounded cost: cells are spread onto a coarser
// lattice
// by a cubic B-spline, blurred there by taps, and read back by the same spline. The lattice is
// fixed
// to the map, and has a node on each mirror, so mirroring the nodes is mirroring the cells.

/** The coarse lattice and taps of a Gaussian along one axis of a map. */
export interface BlurLattice {
  /** The first cell, and the one past the last. */
  cells: Pair;
  /** The same for the nodes. */
  nodes: Pair;
  /** The cells from node to node. At 1 the nodes are the cells, and there is no spline. */
  spacing: number;
  /** A weight for each distance in nodes. */
  taps: Float64Array;
  /** In cells. */
  reach: number;
}

/** A sparse matrix: entries `starts[k]` up to `starts[k + 1]` make result k. */
export interface Weights {
  starts: Int32Array;
  sources: Int32Array;
  weights: Float64Array;
}

/** With fewer nodes than this in a standard deviation, the spline would show in the tail. */
const NODES_IN_SIGMA = 2.5;

/**
 * The lattice for a standard deviation of `sigma` cells, cut off at `tail` times that. It fits a map
 * whose side is `side` cells long, and goes on as far as `cells` do.
 */
export function latticeOf(side: number, cells: Pair, sigma: number, tail: number): BlurLattice {
  const gaps = Math.ceil((side - 1) * NODES_IN_SIGMA / sigma);
  if (!(gaps > 0 && gaps < side - 1)) {
    const reach = Math.ceil(tail * sigma);
    return { cells, nodes: cells, spacing: 1, taps: tapsOf(sigma, reach), reach };
  }
  const spacing = (side - 1) / gaps;
  const nodes: Pair = [cells[0], cells[1] === side ? gaps + 1 : cells[1]];
  // A cell's own width adds to the variance, and each spline has made a third of a node's already.
  const variance = (sigma * sigma + 1 / 12) / spacing ** 2 - 2 / 3;
  const length = Math.ceil(tail * Math.sqrt(variance)) + 1;
  const taps = Float64Array.from({ length }, (_, k) => Math.exp(-k * k / (2 * variance)));
  return { cells, nodes, spacing, taps, reach: Math.ceil((length + 3) * spacing) };
}

/**
 * The three stages that blur the cells from `start` up to `end`, and the cells that they read. Each
 * stage counts its sources from the first that it needs.
 */
export function stagesOf(lattice: BlurLattice, start: number, end: number) {
  const { cells, nodes, spacing, taps } = lattice;
  const spline = spacing === 1 ? 0 : 2, reach = taps.length - 1;
  const within = (first: number, last: number, bounds: Pair): Pair => [
    Math.max(bounds[0], Math.ceil(first)),
    Math.min(bounds[1], Math.floor(last) + 1),
  ];
  const blurred = within(start / spacing - spline, (end - 1) / spacing + spline, nodes);
  const spread = within(blurred[0] - reach, blurred[1] - 1 + reach, nodes);
  const cellsOf = (first: number, last: number) =>
    within((first - spline) * spacing, (last + spline) * spacing, cells);
  const read = cellsOf(spread[0], spread[1] - 1);

  /** A node's part in a cell. Past a mirror, the next node is the one before it. */
  const part = (node: number, cell: number) => {
    if (!spline) return 1;
    const at = cell / spacing, last = nodes[1] - 1;
    return bSpline(at - node) + (node === nodes[0] + 1 ? bSpline(at + 1) : 0) +
      (node === last - 1 ? bSpline(at - last - 1) : 0);
  };
  const onMirror = (k: number, [first, past]: Pair) => k === first || k === past - 1 ? 2 : 1;
  const down = weightsOf(spread, read[0], (node, add) => {
    const [first, past] = cellsOf(node, node);
    for (let cell = first; cell < past; cell++) {
      add(cell, part(node, cell) * onMirror(node, nodes) / onMirror(cell, cells));
    }
  });
  const across = weightsOf(blurred, spread[0], (node, add) => {
    for (let k = -reach; k <= reach; k++) {
      add(nodes[0] + mirrored(node + k - nodes[0], nodes[1] - nodes[0]), taps[Math.abs(k)]);
    }
  });
  const up = weightsOf([start, end], blurred[0], (cell, add) => {
    const [first, past] = within(cell / spacing - spline, cell / spacing + spline, nodes);
    for (let node = first; node < past; node++) add(node, part(node, cell));
  });
  return { read, down, across, up };
}

/** Applies weights along a line of pairs: a weighted height, and its weight. */
export const applyAlong = hotLoop((out: Float64Array, line: Float64Array, matrix: Weights) => {
  const { starts, sources, weights } = matrix;
  for (let k = 0, n = 0; k + 1 < starts.length; k++) {
    let sum = 0, total = 0;
    for (const end = starts[k + 1]; n < end; n++) {
      sum += weights[n] * line[2 * sources[n]];
      total += weights[n] * line[2 * sources[n] + 1];
    }
    out[2 * k] = sum, out[2 * k + 1] = total;
  }
});

/** Gives result `k` of some weights applied down a stack of rows, each as long as `out`. */
export const applyDown = hotLoop(
  (out: Float64Array, rows: Float64Array, { starts, sources, weights }: Weights, k: number) => {
    const length = out.length | 0;
    out.fill(0);
    for (let n = starts[k]; n < starts[k + 1]; n++) {
      const weight = weights[n], origin = sources[n] * length | 0;
      for (let i = 0; i < length; i++) out[i] += weight * rows[origin + i | 0];
    }
  },
);

function weightsOf(
  [first, past]: Pair,
  origin: number,
  list: (result: number, add: (source: number, weight: number) => void) => void,
): Weights {
  const starts = [0], sources: number[] = [], weights: number[] = [];
  const add = (source: number, weight: number) => {
    if (weight > 0) sources.push(source - origin), weights.push(weight);
  };
  for (let result = first; result < past; result++) {
    list(result, add);
    starts.push(sources.length);
  }
  return {
    starts: new Int32Array(starts),
    sources: new Int32Array(sources),
    weights: new Float64Array(weights),
  };
}

function bSpline(offset: number): number {
  const t = Math.abs(offset);
  return t < 1 ? 2 / 3 - t * t * (1 - t / 2) : Math.max(0, 2 - t) ** 3 / 6;
}
