// Stretches of dead-level ground: the lakes of a survey, or a floor that a generator made.

import type { Input, Tools } from "../../../lib/core/definition.ts";
import { rowOf } from "../../../lib/core/field.ts";
import { List } from "../../../lib/engine/list.ts";
import { type Hollows, runAt } from "../../../lib/algorithms/water/hollows.ts";
import type { Count } from "../../../lib/algorithms/water/tiles.ts";

/** Joined cells of one height. */
export interface Flat {
  readonly height: number;
  /** The first cell of each of its runs, and the cell after the last. */
  readonly runs: [start: number, end: number][];
  /** The cells beside it that are lower, and those that are higher. */
  lower: number;
  higher: number;
}

/** The fields of a run. `ROOT` leads to the first run of its flat. */
const START = 0, END = 1, ROOT = 2, LOWER = 3, HIGHER = 4, FIELDS = 5;

/** The bytes that each run of a {@linkcode Flat} takes, with those of {@linkcode withFlats}. */
const KEPT_BYTES = 160;

/** The flats above `sea` of at least `cells` cells, made of runs at least `length` long. */
export async function flatsOf(
  input: Input,
  { sea, cells, length }: { sea: number; cells: number; length: number },
  count: Count,
  { breathe }: Tools,
): Promise<Flat[]> {
  const { width, height } = input.grid;
  const runs = new List(Int32Array, (bytes) => count(1.2 * bytes));
  const heights = new List(Float64Array, count);
  const rootOf = (at: number) => {
    const { data } = runs;
    while (data[at + ROOT] !== at) at = data[at + ROOT] = data[data[at + ROOT] + ROOT];
    return at;
  };
  let above = 0;
  const add = (y: number, start: number, end: number, rows: Float32Array[]) => {
    const [upper, row, under] = rows, own = row[start], at = runs.length;
    let lower = +(row[start - 1] < own) + +(row[end] < own);
    let higher = +(row[start - 1] > own) + +(row[end] > own);
    for (let i = start; i < end; i++) {
      lower += +(upper[i] < own) + +(under[i] < own);
      higher += +(upper[i] > own) + +(under[i] > own);
    }
    for (const value of [y * width + start, y * width + end, at, lower, higher]) runs.push(value);
    heights.push(own);
    const { data } = runs, first = (y - 1) * width;
    while (data[above + END] <= first + start) above += FIELDS;
    for (let other = above; data[other + START] < first + end; other += FIELDS) {
      if (heights.data[other / FIELDS] !== own) continue;
      const a = rootOf(at), b = rootOf(other);
      data[Math.max(a, b) + ROOT] = Math.min(a, b);
    }
  };
  for await (const { rows, field } of input.strips({ reach: 1 })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      const near = [Math.max(0, y - 1), y, Math.min(height - 1, y + 1)].map((j) => rowOf(field, j));
      eachLevelRun(near[1], length, sea, (start, end) => add(y, start, end, near));
      if (y % Math.ceil(2 ** 17 / width) === 0) await breathe();
    }
  }

  const { data } = runs, sizes = new Int32Array(heights.length), flats = new Map<number, Flat>();
  for (let at = 0; at < runs.length; at += FIELDS) {
    sizes[rootOf(at) / FIELDS] += data[at + END] - data[at + START];
  }
  count(
    KEPT_BYTES *
      sizes.reduce((sum, _, n) => sum + +(sizes[rootOf(FIELDS * n) / FIELDS] >= cells), 0),
  );
  for (let at = 0; at < runs.length; at += FIELDS) {
    if (at % 2 ** 16 === 0) await breathe();
    const root = rootOf(at) / FIELDS;
    if (sizes[root] < cells) continue;
    const flat = flats.get(root) ?? { height: heights.data[root], runs: [], lower: 0, higher: 0 };
    flats.set(root, flat).get(root)!.runs.push([data[at + START], data[at + END]]);
    flat.lower += data[at + LOWER], flat.higher += data[at + HIGHER];
  }
  runs.dispose(), heights.dispose();
  return [...flats.values()];
}

function eachLevelRun(
  row: Float32Array,
  length: number,
  sea: number,
  visit: (start: number, end: number) => void,
): void {
  // Every run that is long enough holds one of these cells and the next.
  for (let i = 0; i + 1 < row.length; i += length - 1) {
    const own = row[i];
    if (own !== row[i + 1]) continue;
    let start = i, end = i + 2;
    while (start > 0 && row[start - 1] === own) start--;
    while (end < row.length && row[end] === own) end++;
    if (end - start >= length && own > sea) visit(start, end);
    i = end - (length - 1);
  }
}

/** A bit for each cell of a map, set in some flats. Nothing if there are none. */
export function bitsOf(flats: Flat[], cells: number, count: Count): Uint8Array | undefined {
  if (flats.length === 0) return undefined;
  count(cells / 8);
  const bits = new Uint8Array(Math.ceil(cells / 8));
  for (const [start, end] of flats.flatMap(({ runs }) => runs)) {
    for (let cell = start; cell < end; cell++) bits[cell >> 3] |= 1 << (cell & 7);
  }
  return bits;
}

/** Adds flats as hollows of no depth, unless they lie in one, and gives the hollows of all. */
export function withFlats(hollows: Hollows, flats: Flat[]): [Hollows, Set<number>] {
  const { runs, owners, cellAreas, flow } = hollows, numbers = new Set<number>();
  if (flats.length === 0) return [hollows, numbers];
  const first = hollows.area.length, added: number[][] = [];
  const [level, floor] = [0, 1].map(() => new Float32Array(first + flats.length));
  const area = new Float64Array(level.length);
  level.set(hollows.level), floor.set(hollows.floor), area.set(hollows.area);
  flats.forEach((flat, n) => {
    const run = runAt(runs, flat.runs[0][0]), own = first + n;
    numbers.add(run < 0 ? own : owners[run]);
    level[own] = floor[own] = flat.height;
    for (const [start, end] of run < 0 ? flat.runs : []) {
      added.push([start, end, own]);
      area[own] += (end - start) * cellAreas[start / flow.width | 0];
    }
  });
  added.sort((a, b) => a[0] - b[0]);
  const [starts, ends, all] = [0, 1, 2].map(() => new Int32Array(owners.length + added.length));
  for (let n = 0, old = 0; n < all.length; n++) {
    const next = added[n - old];
    if (next && !(runs.starts[old] < next[0])) [starts[n], ends[n], all[n]] = next;
    else starts[n] = runs.starts[old], ends[n] = runs.ends[old], all[n] = owners[old++];
  }
  return [{ ...hollows, runs: { starts, ends }, owners: all, level, floor, area }, numbers];
}
