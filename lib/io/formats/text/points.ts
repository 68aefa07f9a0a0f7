import { DrumlinError } from "../../../core/errors.ts";
import { checkSize, MAX_SIDE } from "../../../core/grid.ts";
import { counted } from "../../../core/text.ts";
import type { Placement } from "../placement.ts";
import type { Size } from "../rasters.ts";
import type { Rows } from "./rows.ts";

/** A grid with more cells than this must have a point for at least one in `SPARSEST`. */
const SMALL_GRID = 2 ** 20;
const SPARSEST = 100;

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

/** Lays rows of x, y and z, in any order, on their grid. Cells without a point are holes. */
export function gridded(
  rows: Rows,
  label: string,
  beforeTaking: (size: Size) => void,
): Gridded {
  const { values, height: points } = rows;
  const [x, y] = [0, 1].map((column) => axisOf(rows, column, label));
  const size = { width: x.count, height: y.count };
  checkSize(size);
  if (x.count * y.count > Math.max(SMALL_GRID, SPARSEST * points)) {
    throw scattered(label, `${counted(points, "point")} would need ${x.count} × ${y.count} cells`);
  }
  beforeTaking(size);
  const data = new Float32Array(x.count * y.count).fill(NaN);
  for (let at = 0; at < values.length; at += rows.width) {
    const cell = (y.count - 1 - indexOn(y, values[at + 1])) * x.count + indexOn(x, values[at]);
    const height = Math.fround(values[at + 2]);
    if (Number.isNaN(height)) continue;
    if (!Number.isNaN(data[cell]) && data[cell] !== height) {
      throw new DrumlinError(`${label} gives two heights at ${values[at]}, ${values[at + 1]}`);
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

function axisOf({ values, width }: Rows, column: number, label: string): Axis {
  const name = "xy"[column];
  const uneven = () => scattered(label, `their ${name} values are not evenly spaced`);
  const distinct = new Set<number>();
  for (let at = column; at < values.length; at += width) {
    if (!Number.isFinite(values[at])) {
      throw new DrumlinError(`${label} has a point with no ${name}`);
    }
    if (distinct.add(values[at]).size > MAX_SIDE / 4) throw uneven();
  }
  const axis = evenAxis(distinct);
  if (!axis) throw uneven();
  return axis;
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

function scattered(label: string, reason: string): DrumlinError {
  return new DrumlinError(
    `the points of ${label} do not fill a grid: ${reason}; grid them first, as gdal_grid does`,
  );
}
