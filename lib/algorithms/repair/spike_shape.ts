import { hotLoop } from "../../core/hot_loop.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { type CellSizes, runsInRow } from "../../core/place/cell_sizes.ts";
import { bendAt, type Roughness } from "./roughness.ts";
import { AROUND, groundAround, heightAt, median } from "./surroundings.ts";

// There are two tests for a spike. Jumps find modest ones, on slopes and ridges too. Distance from
// the median finds tall ones that are too ragged or too smeared to have a clean edge.

/** What a spike is measured against. */
export interface Search extends Roughness {
  field: Field;
  threshold: number;
  /** A cell's sides, if they and the heights are known in metres, and else 0. */
  cell: Pair;
  /** The size of each cell, if it changes across the map. */
  sizes?: CellSizes;
}

/** How many times the roughness of the ground a spike stands out by, unless the user says. */
export const USUAL_THRESHOLD = 10;

/** The most cells in a spike, or in the top quarter of a ragged one. A wall or a roof has more. */
const MOST_CELLS = 9;

/** How many cells from a spike's first cell the damage around it is followed. */
export const SKIRT = MOST_CELLS;

/** How many cells around a spike's first cell are read. */
export const SPIKE_REACH = SKIRT + AROUND;

// The shares below are the least that leave real maps alone at the usual threshold.

/** How tall a ragged spike of one cell must be, as a share of what a cluster must. */
const NEEDLE = 0.4;

/** What the map's rise, and the bend around a spike, count for against a jump. */
const [RISE, LOCAL_BEND] = [0.15, 0.4];

/** What the map's bend counts for, against a jump over and under 45°. Islands are under it. */
const [STEEP_BEND, GENTLE_BEND] = [0.6, 1.1];

/** How much more a needle and a cluster must jump where the edge or holes may hide a cliff. */
const [CUT_NEEDLE, CUT_CLUSTER] = [2, 4];

/** A ripple is bent so many times more than the map. */
const RIPPLE_BENDS = 6;

const SIDES = [[0, -1], [-1, 0], [1, 0], [0, 1]];
const NEIGHBOURS = [...SIDES, [-1, -1], [1, -1], [-1, 1], [1, 1]];

/** The cells of each spike or pit that starts in a row, with the damage around it. */
export function* spikesInRow(search: Search, y: number): Generator<Pair[]> {
  const { field, threshold, rise, bend, sizes } = search;
  // A threshold is raised to keep masts and towers, which this test would be the last to spare.
  const times = threshold * Math.max(1, threshold / USUAL_THRESHOLD);
  for (const { start, end, cell } of runsInRow(sizes, search.cell, [0, y], field.width)) {
    const side = Math.min(...cell);
    const steep = Math.min(Math.max(side, times * STEEP_BEND * bend), times * GENTLE_BEND * bend);
    const least = Math.max(times * RISE * rise, steep);
    for (const x of cornersInRow(field, y, start, end, least)) {
      yield sheerSpikeAt(search, x, y, least);
    }
  }
  for (const x of tipsInRow(field, y, threshold * rise * NEEDLE / 2)) {
    yield raggedSpikeAt(search, x, y);
  }
}

/**
 * How far a cell is above where the ground on one side would put it. That ground goes on at the
 * gentler of its last two slopes (minmod), so a summit, a ridge or a cliff has a side with no jump.
 */
function jumpFrom(field: Field, x: number, y: number, east: number, south: number): number {
  const next = heightAt(field, x + east, y + south);
  const second = heightAt(field, x + 2 * east, y + 2 * south);
  return jumpOf(heightAt(field, x, y), next, second, heightAt(field, x + 3 * east, y + 3 * south));
}

function jumpOf(own: number, next: number, second: number, third: number): number {
  const near = next - second, far = second - third;
  return own - next - (near * far > 0 ? Math.abs(near) < Math.abs(far) ? near : far : 0);
}

/** The columns that jump from the west and the north, as the first cell of a sheer spike does. */
function cornersInRow(
  field: Field,
  y: number,
  start: number,
  end: number,
  least: number,
): number[] {
  const row = rowOf(field, y), columns = [];
  for (let x = start; (x = x < 2 ? x : pastGentle(row, x, end, least)) < end; x++) {
    const west = jumpFrom(field, x, y, -1, 0);
    if (Math.abs(west) <= least || Number.isNaN(row[x])) continue;
    const north = jumpFrom(field, x, y, 0, -1);
    if (!(Math.abs(north) <= least || west * north < 0)) columns.push(x);
  }
  return columns;
}

/** The next column whose last two rises may add up to a jump. */
const pastGentle = hotLoop(
  (row: Float32Array, start: number, end: number, least: number): number => {
    let x = start | 0, next = +row[x - 1], far = Math.abs(next - row[x - 2]);
    for (const last = end | 0, most = +least; x < last; x++) {
      const own = row[x], near = Math.abs(own - next);
      if (!(near + far <= most) && own === own) break;
      next = own, far = near;
    }
    return x;
  },
);

/** The columns where a cell is the top or bottom of its neighbours, by more than `least` of one. */
const tipsInRow = hotLoop((field: Field, y: number, least: number): number[] => {
  const row = rowOf(field, y), last = row.length - 1 | 0, columns = [];
  // Where a neighbour is missing the cell stands in for it, which tells nothing.
  const north = y > field.y ? rowOf(field, y - 1) : row;
  const south = y + 1 < field.y + field.height ? rowOf(field, y + 1) : row;
  for (let x = 0; x <= last; x++) {
    const west = x > 0 ? x - 1 : x, east = x < last ? x + 1 : x, own = row[x];
    const across = (own - row[west]) * (own - row[east]),
      down = (own - north[x]) * (own - south[x]);
    if (Math.min(across, down) < 0) continue;
    let above = 0, below = 0;
    for (let i = west; i <= east; i++) {
      for (let j = 0; j < 3; j++) {
        const drop = own - (j === 0 ? north : j === 1 ? row : south)[i];
        if (drop > above) above = drop;
        if (-drop > below) below = -drop;
      }
    }
    if (Math.min(above, below) === 0 && Math.max(above, below) > least) columns.push(x);
  }
  return columns;
});

/**
 * Whether a cell may be in a cluster that jumps on every side. Each line from it would come to a
 * jump, and the cells on the way would all be in the cluster.
 */
function mayBeSheer(field: Field, x: number, y: number, sign: number, least: number): boolean {
  let cells = 1;
  for (let k = 0; k < NEIGHBOURS.length; k++) {
    const east = NEIGHBOURS[k][0], south = NEIGHBOURS[k][1];
    for (
      let n = 0;
      sign * jumpFrom(field, x + n * east, y + n * south, east, south) <= least;
      n++
    ) {
      if (++cells > MOST_CELLS) return false;
    }
  }
  return true;
}

/** A few cells that jump from the ground on every side. There are none if it is ground. */
function sheerSpikeAt(search: Search, x: number, y: number, least: number): Pair[] {
  const { field, threshold } = search;
  const sign = Math.sign(
    NEIGHBOURS.reduce((sum, [east, south]) => sum + (jumpFrom(field, x, y, east, south) || 0), 0),
  );
  if (!mayBeSheer(field, x, y, sign, least)) return [];
  const cells: Pair[] = [[x, y]];
  let count = 0, size = 0, limit: number | undefined;
  // The cluster grows across its weakest side. A tall cell may stand on lower ones, so it goes on.
  while (cells.length <= MOST_CELLS) {
    const side = weakestSide(field, cells, sign);
    if (!side) break;
    if (side.jump > least * (!side.cutOff ? 1 : cells.length > 1 ? CUT_CLUSTER : CUT_NEEDLE)) {
      limit ??= threshold * LOCAL_BEND * bendAround(field, x, y);
      if (side.jump > limit) count = cells.length, size = Math.max(size, side.jump);
    }
    cells.push(side.beyond);
  }
  return count ? withRipples(search, cells.slice(0, count), sign * size) : [];
}

/**
 * The least jump around a cluster, and the cell that it is from. Undefined among too many holes.
 */
function weakestSide(field: Field, cells: Pair[], sign: number) {
  let jump = Infinity, beyond = cells[0], sides = 0, missing = 0;
  for (const [x, y] of cells) {
    for (const [east, south] of NEIGHBOURS) {
      if (includes(cells, x + east, y + south)) continue;
      const own = sign * jumpFrom(field, x, y, east, south);
      if (own < jump) jump = own, beyond = [x + east, y + south];
      if (Number.isNaN(own)) missing++;
      // A side whose slope is unknown may be a hillside.
      if (!Number.isNaN(own + heightAt(field, x + 2 * east, y + 2 * south))) sides++;
    }
  }
  return sides >= 3 ? { jump, beyond, cutOff: 3 * missing > sides } : undefined;
}

const bends = new Float64Array(2 * (2 * AROUND + 1) ** 2);

/** The median bend around a cell, or NaN if holes leave too few to tell. */
function bendAround(field: Field, x: number, y: number): number {
  let count = 0;
  for (let j = -AROUND; j <= AROUND; j++) {
    for (let i = -AROUND; i <= AROUND; i++) {
      for (let east = 0; east < 2; east++) {
        const bend = bendAt(field, x + i, y + j, east);
        if (bend >= 0) bends[count++] = bend;
      }
    }
  }
  return count >= bends.length / 10 ? median(bends, count) : NaN;
}

/** A tip far from the median around it, and the cells that stand out with it. */
function raggedSpikeAt(search: Search, x: number, y: number): Pair[] {
  const { field, rise, threshold } = search;
  const { level, spread } = groundAround(field, x, y);
  const size = heightAt(field, x, y) - level;
  if (!(Math.abs(size) > threshold * Math.max(spread, rise * NEEDLE))) return [];
  const top = (share: number, most: number) =>
    joined([[x, y]], (i, j) => (heightAt(field, i, j) - level) / size > share, 1, most);
  // Ground never narrows to one cell, so a needle need not be as tall as a cluster.
  if (Math.abs(size) <= threshold * rise && top(0.25, 1).length > 1) return [];
  if (top(0.75, MOST_CELLS).length > MOST_CELLS) return [];
  const least = Math.max(0.1 * Math.abs(size), 4 * rise);
  const body = joined([[x, y]], (i, j) => Math.abs(offsetAt(field, i, j)) > least, 1);
  return withRipples(search, body, size);
}

/** Resampling smears a spike, and leaves ripples of the other sign around it. They go with it. */
function withRipples({ field, bend }: Search, cells: Pair[], size: number): Pair[] {
  const depth = Math.max(0.02 * Math.abs(size), RIPPLE_BENDS * bend / 2);
  const [left, top] = cells[0];
  const rippled = (east: number, south: number) =>
    cells.some(([i, j]) => {
      if (Math.max(Math.abs(i - left), Math.abs(j - top)) >= SKIRT) return false;
      const x = i + east, y = j + south, sign = -Math.sign(size);
      // On a summit the ground also falls short of its slope, but does not turn back.
      return sign * (heightAt(field, x, y) - heightAt(field, x + east, y + south)) > depth / 2 &&
        sign * jumpFrom(field, x, y, east, south) > depth && sign * offsetAt(field, x, y) > depth;
    });
  // A cliff, a ditch or another spike beside it makes only one or two sides look so.
  if (SIDES.filter(([east, south]) => rippled(east, south)).length < 3) return cells;
  const least = Math.max(0.005 * Math.abs(size), RIPPLE_BENDS * bend);
  // A cliff is bent too, but lies at the median of its side.
  const damaged = (x: number, y: number) =>
    (bendAt(field, x, y, 0) > least || bendAt(field, x, y, 1) > least) &&
    Math.abs(offsetAt(field, x, y)) > least / 4;
  return joined(cells, damaged, 2);
}

/** How far a cell is above the median around it. */
function offsetAt(field: Field, x: number, y: number): number {
  const height = heightAt(field, x, y);
  return Number.isNaN(height) ? NaN : height - groundAround(field, x, y).level;
}

function includes(cells: Pair[], x: number, y: number): boolean {
  for (let k = 0; k < cells.length; k++) if (cells[k][0] === x && cells[k][1] === y) return true;
  return false;
}

const tried = new Uint8Array((2 * SKIRT + 1) ** 2);

/**
 * A flood fill from some cells, within `SKIRT` of the first, over cells that pass a test, in steps
 * of up to `stride` cells. It stops once it has more than `most`.
 */
function joined(
  start: Pair[],
  passes: (x: number, y: number) => boolean,
  stride: number,
  most = Infinity,
): Pair[] {
  const cells = [...start], [left, top] = cells[0].map((middle) => middle - SKIRT);
  const side = 2 * SKIRT + 1;
  tried.fill(0);
  for (const [x, y] of cells) tried[(y - top) * side + x - left] = 1;
  for (const [x, y] of cells) {
    for (let j = Math.max(0, y - top - stride); j <= Math.min(side - 1, y - top + stride); j++) {
      for (
        let i = Math.max(0, x - left - stride);
        i <= Math.min(side - 1, x - left + stride);
        i++
      ) {
        if (tried[j * side + i]) continue;
        tried[j * side + i] = 1;
        if (passes(left + i, top + j) && cells.push([left + i, top + j]) > most) return cells;
      }
    }
  }
  return cells;
}
