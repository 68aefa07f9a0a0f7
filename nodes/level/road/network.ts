// Which stations lie so close that their heights depend on each other.

import { LowestFirst } from "../../../lib/algorithms/lowest_first.ts";
import { STATIONS_AT_ONCE } from "../../../lib/algorithms/shapes/stations.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";
import { norm, type Stations } from "./stations.ts";

/** The steepest slope of the ground between two roads, as of a retaining wall. */
const WALL = 2;

/** The most pairs of stations: this many for each station, and a million more. */
const MOST_PAIRS = 40;

/** For station n, the entries from `starts[n]` up to `starts[n + 1]` are its neighbours. */
export interface Network {
  readonly starts: Int32Array;
  readonly others: Int32Array;
  /** The metres to the neighbour over which the grade holds. */
  readonly runs: Float64Array;
  /** What more their heights may differ by. It is infinite if the stations between them decide. */
  readonly walls: Float64Array;
  /** The share of the grade that each station may use: less in bends and at junctions. */
  readonly shares: Float64Array;
  /** 1 where a station lies on another road, or on another part of its own. */
  readonly joins: Uint8Array;
}

/**
 * Finds the neighbours of all stations. `cell` is the diagonal of the cells that hold the grade.
 */
export async function networkOf(
  stations: Stations,
  cell: number,
  breathe: Tools["breathe"],
): Promise<Network> {
  const { points, halves, lengths, owners } = stations, count = halves.length;
  const pairs = await pairsOf(stations, breathe), starts = new Int32Array(count + 1);
  for (let k = 0; k < pairs.length; k++) starts[pairs[k] + 1]++;
  for (let n = 0; n < count; n++) starts[n + 1] += starts[n];
  const others = new Int32Array(pairs.length), next = starts.slice();
  const runs = new Float64Array(pairs.length), walls = new Float64Array(pairs.length);
  const shares = new Float64Array(count).fill(1), joins = new Uint8Array(count);
  const along = new Float64Array(count), headings = new Float64Array(2 * count);
  for (let n = 0; n < count; n++) {
    const from = lengths[n] > 0 ? n : n - 1, at = STRIDE * from;
    headings[2 * n] = (points[at + 4] - points[at]) / lengths[from];
    headings[2 * n + 1] = (points[at + 5] - points[at + 1]) / lengths[from];
    if (n > 0) along[n] = along[n - 1] + lengths[n - 1];
  }
  for (let k = 0; k < pairs.length; k += 2) {
    if (k % (16 * STATIONS_AT_ONCE) === 0) await breathe();
    const a = pairs[k], b = pairs[k + 1], width = halves[a] + halves[b];
    const run = norm(points[4 * a] - points[4 * b], points[4 * a + 1] - points[4 * b + 1]);
    const way = owners[a] === owners[b] ? Math.abs(along[a] - along[b]) : Infinity;
    const follows = way < Infinity && Math.abs(a - b) === 1;
    const wall = follows ? 0 : way < 1.2 * run ? Infinity : WALL * Math.max(0, run - width);
    others[next[a]] = b, runs[next[a]] = run, walls[next[a]++] = wall;
    others[next[b]] = a, runs[next[b]] = run, walls[next[b]++] = wall;
    if (run > width) continue;
    if (way > run + width) joins[a] = joins[b] = 1;
    // Where surfaces of different headings blend, the cells are steeper than either profile.
    const sine = Math.abs(
      headings[2 * a] * headings[2 * b + 1] - headings[2 * a + 1] * headings[2 * b],
    );
    const share = Math.max(0.5, 1 - 0.4 * sine * (sine + cell / width));
    shares[a] = Math.min(shares[a], share), shares[b] = Math.min(shares[b], share);
  }
  return { starts, others, runs, walls, shares, joins };
}

/** Each pair of stations whose segments may share a cell, once, through a spatial hash. */
async function pairsOf(
  { points, halves, lengths, roads, owners }: Stations,
  breathe: Tools["breathe"],
): Promise<Int32Array> {
  const count = halves.length;
  const radii = halves.map((half, n) => half + 0.51 * Math.max(lengths[n], lengths[n - 1] ?? 0));
  let sum = 0, widest = 0;
  for (let n = 0; n < count; n++) sum += radii[n], widest = Math.max(widest, radii[n]);
  const side = Math.max(4 * sum / count, widest / 8), mask = 2 ** (33 - Math.clz32(count)) - 1;
  const slotOf = (i: number, j: number) => (Math.imul(j, 40_503) + i) & mask;
  const firsts = new Int32Array(mask + 1).fill(-1), nexts = new Int32Array(count);
  const columns = new Int32Array(count), rows = new Int32Array(count);
  for (let n = 0; n < count; n++) {
    columns[n] = points[STRIDE * n] / side, rows[n] = points[STRIDE * n + 1] / side;
    const slot = slotOf(columns[n], rows[n]);
    nexts[n] = firsts[slot], firsts[slot] = n;
  }
  let pairs = new Int32Array(8 * count + 8), size = 0;
  // The wider of two stations finds the pair.
  const findFrom = (n: number) => {
    const x = points[STRIDE * n], y = points[STRIDE * n + 1], radius = radii[n];
    const left = Math.floor((x - 2 * radius) / side), right = (x + 2 * radius) / side;
    for (let j = Math.floor((y - 2 * radius) / side); j <= (y + 2 * radius) / side; j++) {
      for (let i = left; i <= right; i++) {
        for (let m = firsts[slotOf(i, j)]; m >= 0; m = nexts[m]) {
          if (columns[m] !== i || rows[m] !== j) continue;
          if (radii[m] > radius || radii[m] === radius && m >= n) continue;
          const dx = points[STRIDE * m] - x, dy = points[STRIDE * m + 1] - y;
          const far = radius + radii[m];
          if (dx * dx + dy * dy > far * far) continue;
          if (size === pairs.length) {
            const more = new Int32Array(2 * size);
            more.set(pairs), pairs = more;
          }
          pairs[size++] = n, pairs[size++] = m;
        }
      }
    }
  };
  for (let n = 0; n < count; n++) {
    if (n % 256 === 0) await breathe();
    findFrom(n);
    if (size / 2 > MOST_PAIRS * count + 1e6) {
      throw new UsageError(
        `too many stretches of road lie on top of each other, as at ${
          roads[owners[n]].course.label
        }; give a smaller --width, or simpler lines`,
      );
    }
  }
  return pairs.subarray(0, size);
}

/** The highest heights that keep under some bounds, and keep to the rises between neighbours. */
export interface Envelope {
  readonly heights: Float64Array;
  /** The neighbour that holds each station down, or −1 if its own bound does. */
  readonly parents: Int32Array;
}

/** Dijkstra's algorithm from every station at once. With a `sign` of −1, the bounds are floors. */
export async function envelopeOf(
  bounds: Float64Array,
  sign: 1 | -1,
  { starts, others }: Network,
  rises: Float64Array,
  breathe: Tools["breathe"],
): Promise<Envelope> {
  const count = bounds.length, heights = new Float64Array(count);
  for (let n = 0; n < count; n++) heights[n] = sign * bounds[n];
  const parents = new Int32Array(count).fill(-1), waiting = new Uint8Array(count);
  const queue = new LowestFirst(1024);
  const lowerAround = (n: number) => {
    for (let k = starts[n], end = starts[n + 1], own = heights[n]; k < end; k++) {
      const m = others[k], height = own + rises[k];
      if (!(height < heights[m] - 1e-10)) continue;
      heights[m] = height, parents[m] = n, waiting[m] = 1;
      queue.add(m, height);
    }
  };
  for (let n = 0; n < count; n++) if (!waiting[n]) lowerAround(n);
  for (let turn = 1; queue.size > 0; turn++) {
    if (turn % (16 * STATIONS_AT_ONCE) === 0) await breathe();
    const n = queue.take();
    if (waiting[n]) waiting[n] = 0, lowerAround(n);
  }
  for (let n = 0; n < count; n++) heights[n] *= sign;
  await breathe();
  return { heights, parents };
}
