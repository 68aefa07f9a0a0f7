import { DrumlinError } from "../../../core/errors.ts";
import { checkSize, MAX_SIDE } from "../../../core/grid.ts";
import { counted } from "../../../core/text.ts";
import type { Placement } from "../placement.ts";
import type { Size } from "../rasters.ts";
import type { Rows } from "./rows.ts";

/** A grid with more cells than this must have a point for at least one in `SPARSEST`. */
const SMALL_GRID = 2 ** 20;
const SPARSEST = 100;

/** The noise of arithmetic may spell one coordinate in so many ways. */
const SPELLINGS = 10;

/** Coordinates are rounded in print, so they may be off by this share of a cell. */
const SLACK = 0.2;

/** The evenly spaced places that points take along one axis. */
interface Axis {
  first: number;
  step: number;
  count: number;
}

/** Heights on their grid, and where that lies. */
export interface Gridded {
  size: Size;
  data: Float32Array;
  placement?: Placement;
  /** The unit of the coordinates, if the file names it. */
  unit?: string;
}

/**
 * Lays rows of x, y and z, in any order, on their grid. Cells without a point are holes. If they
 * lie on no grid, it gives the reason.
 */
export function gridded(
  rows: Rows,
  label: string,
  beforeTaking: (size: Size) => void,
): Gridded | string {
  const { values, height: points } = rows;
  const most = Math.max(SMALL_GRID, SPARSEST * points);
  const [x, y] = distinctPlaces(rows, label, most)?.map(evenAxis) ?? [];
  if (!x || !y) return "they are not evenly spaced";
  const size = { width: x.count, height: y.count };
  if (x.count * y.count > most) {
    return `${counted(points, "point")} would need ${x.count} × ${y.count} cells`;
  }
  if (!adjoin(rows, x, y)) return "most have no neighbour on the grid of their coordinates";
  checkSize(size);
  beforeTaking(size);
  const data = new Float32Array(x.count * y.count).fill(NaN);
  for (let at = 0; at < values.length; at += rows.width) {
    const cell = (y.count - 1 - indexOn(y, values[at + 1])) * x.count + indexOn(x, values[at]);
    const height = Math.fround(values[at + 2]);
    if (Number.isNaN(height)) continue;
    if (!Number.isNaN(data[cell]) && data[cell] !== height) {
      return `there are two heights at ${values[at]}, ${values[at + 1]}`;
    }
    data[cell] = height;
  }
  if (data.length === 1) return { size, data };
  const step = [x.step || y.step, y.step || x.step] as const;
  return {
    size,
    data,
    placement: { west: x.first - step[0] / 2, south: y.first - step[1] / 2, step },
  };
}

/** The number of the cell that a place is in. */
export function indexOn({ first, step }: Axis, place: number): number {
  return step && Math.round((place - first) / step);
}

/** The values that x and y take, unless they are far too many for a grid of `most` cells. */
function distinctPlaces({ values, width }: Rows, label: string, most: number) {
  const [xs, ys] = [new Set<number>(), new Set<number>()];
  let few = true;
  for (let at = 0; at < values.length; at += width) {
    const x = values[at], y = values[at + 1];
    if (!Number.isFinite(x + y)) {
      throw new DrumlinError(`${label} has a point with no ${Number.isFinite(x) ? "y" : "x"}`);
    }
    few &&= xs.add(x).size * ys.add(y).size <= SPELLINGS ** 2 * most &&
      Math.max(xs.size, ys.size) <= MAX_SIDE / 4;
  }
  return few ? [xs, ys] : undefined;
}

/**
 * Whether at least half of the cells next to points have one too, along each axis. Scattered points
 * with rounded coordinates lie on a grid as well, but each on its own.
 */
function adjoin({ values, width }: Rows, x: Axis, y: Axis): boolean {
  const bits = new Uint8Array(Math.ceil(x.count * y.count / 8));
  const has = (cell: number) => bits[Math.floor(cell / 8)] >> (cell & 7) & 1;
  for (let at = 0; at < values.length; at += width) {
    const cell = indexOn(y, values[at + 1]) * x.count + indexOn(x, values[at]);
    bits[Math.floor(cell / 8)] |= 1 << (cell & 7);
  }
  let across = 0, down = 0;
  for (let at = 0; at < values.length; at += width) {
    const i = indexOn(x, values[at]), j = indexOn(y, values[at + 1]), cell = j * x.count + i;
    if (i > 0) across += has(cell - 1) - 0.5;
    if (i < x.count - 1) across += has(cell + 1) - 0.5;
    if (j > 0) down += has(cell - x.count) - 0.5;
    if (j < y.count - 1) down += has(cell + x.count) - 0.5;
  }
  return across >= 0 && down >= 0;
}

/** The even steps that some distinct places lie on, if there are any. */
export function evenAxis(distinct: Iterable<number>): Axis | undefined {
  const places = Float64Array.from(distinct).sort();
  const first = places[0], span = places.at(-1)! - first;
  if (span === 0) return { first, step: 0, count: 1 };

  // Places that differ only by the noise of arithmetic are one place.
  const noise = 1e-12 * (Math.abs(first) + span);
  const gaps = places.subarray(1).map((place, i) => place - places[i]).filter((gap) => gap > noise);
  const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
  const single = gaps.filter((gap) => gap < 1.5 * least);
  const usual = single.reduce((a, b) => a + b, 0) / single.length;
  const steps = gaps.reduce((sum, gap) => sum + Math.round(gap / usual), 0);
  const axis = { first, step: Number((span / steps).toPrecision(12)), count: steps + 1 };
  const fits = (place: number) =>
    Math.abs((place - first) / axis.step - indexOn(axis, place)) < SLACK;
  return places.every(fits) ? axis : undefined;
}
