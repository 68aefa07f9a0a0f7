// Measures a map's cells on a lattice that is only as fine as their change needs.

import { remapped } from "../georeference.ts";
import type { Grid, Pair } from "../grid.ts";
import type { CellSizes } from "./cell_sizes.ts";
import { cellMeasureOf, groundCell } from "./ground.ts";
import { definitionOf } from "./systems/resolve.ts";

/** A cell's width, shear and depth, as in `CellSizes`. They are NaN off the globe. */
type Frame = readonly number[];
type FrameAt = (column: number, row: number) => Frame;

/** A cell that differs by more than this share from that at the map's centre was given. */
export const GIVEN = 0.01;

/** Cells within this share of the centre's count as the same. */
const UNIFORM = 0.004;

/** The error that interpolation may have along each axis, as a share of the cell. */
const ERROR = 0.0007;

/** The gaps along an axis: at first, wherever the globe's rim crosses, and at most. */
const [FIRST_GAPS, RIM_GAPS, MOST_GAPS] = [4, 64, 160];

/** The body of `cellSizesOf`, for a grid that has a coordinate system. */
export async function measureCells(grid: Grid): Promise<CellSizes | undefined> {
  const { width, height, cell } = grid, centre = await groundCell(grid.geo!, width, height);
  if (!cell.every((size, axis) => Math.abs(size / centre[axis] - 1) <= GIVEN)) return undefined;
  if (await isWithinZone(grid, centre)) return undefined;
  const at = await framesOf(grid);
  let [columns, rows] = [width, height].map(firstLines);
  for (let count = 0; count < columns.length + rows.length;) {
    count = columns.length + rows.length;
    rows = refined(rows, columns, (row, column) => at(column, row));
    columns = refined(columns, rows, at);
  }
  const frames = rows.map((row) => columns.map((column) => at(column, row)));
  const known = frames.flat().filter(isKnown);
  if (known.every((frame) => holds(centre, frame))) return undefined;
  continuePastRim(frames, columns, rows);
  // In degrees and in cylindrical projections, one column stands for all.
  const kept = frames.every((row) => row.every((frame) => differenceOf(frame, row[0]) < ERROR / 10))
    ? 1
    : columns.length;
  return {
    columns: Float64Array.from(columns.slice(0, kept)),
    rows: Float64Array.from(rows),
    frames: Float32Array.from(frames.flatMap((row) => row.slice(0, kept).flat())),
  };
}

/**
 * Whether a map is within a zone of a transverse Mercator, such as UTM. That keeps angles, and its
 * scale grows toward the sides, so the corners tell, and those need no projection library.
 */
async function isWithinZone({ geo, width, height }: Grid, centre: Pair): Promise<boolean> {
  const [, a, b, , c, d] = geo!.transform;
  const square = Math.abs(a * b + c * d) <= ERROR * Math.abs(a * d - b * c);
  if (!square || (await definitionOf(geo!.crs))?.method !== "tmerc") return false;
  for (const [x, y] of [[0, 0], [width, 0], [0, height], [width, height]]) {
    const corner = await groundCell(remapped(geo!, [x, 1, 0, y, 0, 1]), 0, 0);
    if (corner.some((size, axis) => size !== centre[axis])) return false;
  }
  return true;
}

/** Measures each cell that is asked for once. */
async function framesOf({ geo, width, height }: Grid): Promise<FrameAt> {
  const measure = await cellMeasureOf(geo!), frames = new Map<number, Frame>();
  function frameAt(column: number, row: number): Frame {
    const [x, y, skew] = measure(column, row), depth = y * Math.sqrt(1 - skew * skew);
    const sound = Number.isFinite(x + y) && Math.min(x, depth) > 1e-9 * Math.max(x, y);
    return sound ? [x, Math.abs(skew) < ERROR / 2 ? 0 : y * skew, depth] : [NaN, NaN, NaN];
  }
  return (column, row) => {
    const key = row * width + column;
    if (frames.has(key)) return frames.get(key)!;
    let frame = frameAt(column + 0.5, row + 0.5);
    // A cell that is centred on a pole has no width there, so it is measured further in.
    const [i, j] = [inward(column, width), inward(row, height)];
    if (!isKnown(frame) && (i || j)) frame = frameAt(column + 0.5 + i / 2, row + 0.5 + j / 2);
    frames.set(key, frame);
    return frame;
  };
}

function inward(cell: number, cells: number): number {
  return Number(cell === 0) - Number(cell === cells - 1);
}

function firstLines(cells: number): number[] {
  const spread = (_: unknown, k: number) => Math.round(k * (cells - 1) / FIRST_GAPS);
  return [...new Set(Array.from({ length: FIRST_GAPS + 1 }, spread))];
}

/** Adds a line in the middle of each gap that cannot be interpolated, the worst first. */
function refined(lines: number[], others: number[], at: FrameAt): number[] {
  if (lines.length > MOST_GAPS) return lines;
  const gaps = lines.slice(1).map((end, k) => {
    const start = lines[k], middle = Math.floor((start + end) / 2);
    const wide = end - start > lines.at(-1)! / RIM_GAPS;
    let error = 0;
    // The middle alone would miss an error that changes its sign there.
    for (const line of [start + middle >> 1, middle, middle + end >> 1]) {
      for (const other of middle > start ? others : []) {
        const a = at(start, other), b = at(end, other), found = at(line, other);
        const off = differenceOf(mix(a, b, (line - start) / (end - start)), found);
        const onRim = Number.isNaN(off) && wide && [a, b, found].some(isKnown);
        error = Math.max(error, onRim ? 1 : off || 0);
      }
    }
    return { middle, error, cells: end - start };
  });
  const added = gaps.filter(({ error }) => error > ERROR)
    .sort((a, b) => b.error * b.cells - a.error * a.cells).slice(0, MOST_GAPS + 1 - lines.length);
  return [...lines, ...added.map(({ middle }) => middle)].sort((a, b) => a - b);
}

/**
 * Gives frames to the points off the globe. The first two past the rim continue its trend, as
 * cells on the globe are interpolated from them; the rest repeat their neighbours.
 */
function continuePastRim(frames: Frame[][], columns: number[], rows: number[]): void {
  for (const trend of [true, false]) {
    for (const row of frames) continueLine(row, columns, trend);
    for (let i = 0; i < columns.length; i++) {
      const column = frames.map((row) => row[i]);
      continueLine(column, rows, trend);
      column.forEach((frame, j) => frames[j][i] = frame);
    }
  }
}

function continueLine(line: Frame[], places: number[], trend: boolean): void {
  for (const step of [1, -1]) {
    for (let k = step > 0 ? 1 : line.length - 2, added = 0; line[k]; k += step) {
      const near = k - step, far = near - step;
      if (isKnown(line[k]) || !isKnown(line[near])) added = 0;
      else if (!trend) line[k] = line[near];
      else if (line[far] && added++ < 2) {
        const share = (places[k] - places[far]) / (places[near] - places[far]);
        const next = mix(line[far], line[near], share);
        if (next[0] > line[near][0] / 4 && next[2] > line[near][2] / 4) line[k] = next;
      }
    }
  }
}

function isKnown(frame: Frame): boolean {
  return !Number.isNaN(frame[0]);
}

function mix(a: Frame, b: Frame, share: number): Frame {
  return a.map((value, k) => value + share * (b[k] - value));
}

/** About the share by which slopes are off if frame `a` is taken for `b`. */
function differenceOf(a: Frame, b: Frame): number {
  const off = (k: number, of: number) => Math.abs(a[k] - b[k]) / b[of];
  return Math.max(off(0, 0), off(1, 2), off(2, 2));
}

function holds([x, y]: Pair, frame: Frame): boolean {
  return differenceOf([x, 0, y], frame) <= UNIFORM;
}
