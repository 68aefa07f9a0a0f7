// A table of heights whose first row and column are its coordinates.

import { DrumlinError, UsageError } from "../../../core/errors.ts";
import { quote } from "../../../core/text.ts";
import { namesAxis } from "./headings.ts";
import { evenAxis, type Gridded, indexOn } from "./points.ts";
import type { Size } from "../rasters.ts";
import type { Rows } from "./rows.ts";

/** How the first row, or the first column, compares with the numbers next to it. */
interface Edge {
  labels: number[];
  /** True if it only rises or only falls. */
  ordered: boolean;
  even: boolean;
  /** True if it continues the slope of the ground. */
  joins: boolean;
  /** True if the row or column next to it is in order too. */
  echoed: boolean;
}

/**
 * Whether a table has coordinates along its edges. Without `strict`, a doubt means that it has not.
 */
export function hasLabels(rows: Rows, label: string, strict: boolean): boolean {
  const { width, height, values, corner } = rows;
  if (rows.named || Math.min(width, height) < (corner ? 2 : 3)) return false;
  const edges = [edgeOf(rows, 0), edgeOf(rows, 1)];
  if (!edges.every(({ ordered }) => ordered)) return false;
  if (corner) return true;
  const even = edges.every(({ even }) => even);
  const apart = edges.every(({ joins }) => !joins);
  // Some programs fill the corner with 0 or with a count.
  if (!Number.isNaN(values[0])) return even && apart && Math.min(width, height) > 4;
  if (!even) return apart && Math.min(width, height) > 3;
  if (!edges.every(({ joins, echoed }) => joins && echoed)) return true;
  if (!strict) return false;
  throw new UsageError(
    `the first row and column of ${label} may be coordinates or heights; write a name such as ` +
      "y in the empty corner if they are coordinates, or give --format matrix",
  );
}

/** The edge, if any, that seems to number the cells and not to hold heights. */
export function numberingEdge(rows: Rows): "row" | "column" | undefined {
  return (["row", "column"] as const).find((_, axis) => {
    const { labels, even, joins } = edgeOf(rows, axis);
    return labels.length > 3 && (axis ? rows.width : rows.height) > 3 && even && !joins;
  });
}

/** Whether the first column is x. It is y, unless the corner above it names x and not y. */
export function isTransposed({ corner }: Rows, label: string): boolean {
  const [first = "", ...rest] = corner?.name.match(/[a-z]+/gi) ?? [];
  if (!namesAxis(first, 0)) return false;
  if (!rest.some((word) => namesAxis(word, 1))) return true;
  throw new UsageError(
    `the corner of ${label}, ${quote(corner!.name)}, does not say which way x runs; ` +
      "change it to y if the first column holds y, or to x if that holds x",
  );
}

/** Lays a labelled table on its grid, with y running north. */
export function byLabels(rows: Rows, label: string, beforeTaking: (size: Size) => void): Gridded {
  const { width, height, values } = rows;
  const lists = [edgeOf(rows, 0).labels, edgeOf(rows, 1).labels];
  // pandas and R number rows and columns from the top left, which is no place.
  const counts = !rows.unit &&
    lists.every((list) => list[0] <= 1 && list.every((n, i) => n === list[0] + i)) &&
    lists.every(([first]) => first === 0 || first === 1);
  const turned = !counts && isTransposed(rows, label);
  const [x, y] = (turned ? lists.toReversed() : lists).map((list, k) => {
    const axis = evenAxis(list);
    // A pivot table leaves out the rows and columns that are all holes.
    if (axis && list.length >= 0.75 * axis.count) return axis;
    throw new DrumlinError(
      `the ${"xy"[k]} coordinates along the edge of ${label} are not evenly spaced; ` +
        "resample it to an even grid first",
    );
  });
  const size = { width: x.count, height: y.count };
  beforeTaking(size);
  const data = new Float32Array(x.count * y.count).fill(NaN);
  const column = (place: number) => indexOn(x, place);
  const row = (place: number) =>
    (counts ? indexOn(y, place) : y.count - 1 - indexOn(y, place)) * x.count;
  const [across, down] = [lists[0].map(turned ? row : column), lists[1].map(turned ? column : row)];
  for (let j = 1; j < height; j++) {
    for (let i = 1; i < width; i++) data[across[i - 1] + down[j - 1]] = values[j * width + i];
  }
  if (counts || data.length === 1) return { size, data };
  const step = [x.step || y.step, y.step || x.step] as const;
  return {
    size,
    data,
    placement: { west: x.first - step[0] / 2, south: y.first - step[1] / 2, step },
  };
}

/** Axis 0 is the first row, and 1 the first column. The corner is left out. */
function edgeOf({ width, height, values }: Rows, axis: number): Edge {
  const [length, along, inwards] = axis ? [height, width, 1] : [width, 1, width];
  const depth = axis ? width : height;
  const [labels, next, third] = [0, 1, 2].map((k) =>
    Array.from(
      { length: length - 1 },
      (_, i) => k < depth ? values[(i + 1) * along + k * inwards] : NaN,
    )
  );
  const ordered = isOrdered(labels);
  return {
    labels,
    ordered,
    even: ordered && evenAxis(labels)?.count === labels.length,
    joins: !(meanDifference(labels, next) > 4 * meanDifference(next, third)),
    echoed: isOrdered(next),
  };
}

function isOrdered(list: number[]): boolean {
  return list.every(Number.isFinite) &&
    [1, -1].some((sign) => list.every((one, i) => i === 0 || sign * (one - list[i - 1]) > 0));
}

function meanDifference(a: number[], b: number[]): number {
  const steps = a.map((one, i) => Math.abs(one - b[i])).filter(Number.isFinite);
  return steps.reduce((sum, step) => sum + step, 0) / steps.length;
}
