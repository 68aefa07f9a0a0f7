import type { Heights, Input, Tag } from "../core/definition.ts";
import { UsageError } from "../core/errors.ts";
import { type Field, rowOf } from "../core/field.ts";
import type { Pair, Region } from "../core/grid.ts";
import { figure } from "../core/text.ts";
import { hotLoop } from "../core/hot_loop.ts";

// A node that scales by the declared range surprises where the heights use little of it. Its kernel
// looks at each band while that is in the cache, and stops as soon as it has seen enough.

/** Heights that span less than this share of their range are worth a note. */
export const SMALL_SHARE = 0.5;

/**
 * Tags an affine step that checks how much of its range is used. Once fused, it leaves the check to
 * the next step.
 */
export const FUSED_WATCH: Tag<boolean> = { name: "fused watch" };

/** For a node that scales by its input's range: refuses a range that is only a loose bound. */
export function checkRange({ looseRange }: Heights): void {
  if (!looseRange) return;
  throw new UsageError(
    "it goes by its input's range, which after sharpen cannot be measured in an endless world; " +
      "put clamp with min and max before it",
  );
}

/** The range to compare a map's heights with. */
export interface RangeWatch {
  range: Pair;
  unit: string;
  /** The cells of the whole map. */
  cells: number;
}

/** The lowest and highest height that a kernel has found in a band, and the cells it looked at. */
export interface ObservedRange {
  min: number;
  max: number;
  cells: number;
}

/** A watch on the heights of an input, or on others on its grid. */
export function watchRange(
  { grid, range, relative }: Pick<Input, "grid" | "range" | "relative">,
): RangeWatch {
  return { range, unit: relative ? "" : " m", cells: grid.width * grid.height };
}

/** Looks at the `counted` parts of a band in a field. */
export function observeHeights(
  field: Field,
  band: Region,
  counted: readonly Region[],
  watch: RangeWatch | undefined,
): ObservedRange | undefined {
  if (!watch) return undefined;
  const seen = { min: Infinity, max: -Infinity, cells: 0 };
  for (const part of counted) {
    const end = Math.min(part.y + part.height, band.y + band.height);
    for (let y = Math.max(part.y, band.y); y < end; y++) {
      seen.cells += part.width;
      if (shareOf(seen, watch.range) < SMALL_SHARE) widen(seen, rowOf(field, y, part));
    }
  }
  return seen;
}

/**
 * "heights reach only 0 to 217 m, 5.7% of the range 0 to 3776 m", if that is so. A tile or a level
 * map says nothing of the kind.
 */
export function smallUse(
  bands: (ObservedRange | undefined)[],
  watch?: RangeWatch,
): string | undefined {
  const all = { min: Infinity, max: -Infinity, cells: 0 };
  for (const { min, max, cells } of bands.filter((band) => band !== undefined)) {
    all.min = Math.min(all.min, min), all.max = Math.max(all.max, max), all.cells += cells;
  }
  if (!watch || all.cells < watch.cells) return undefined;
  const share = shareOf(all, watch.range);
  if (!(share > 0 && share < SMALL_SHARE)) return undefined;
  const span = ([low, high]: Pair) => `${figure(low, 4)} to ${figure(high, 4)}${watch.unit}`;
  return `heights reach only ${span([all.min, all.max])}, ` +
    `${figure(100 * share, 2)}% of the range ${span(watch.range)}`;
}

/** The note of a node that watches its input. `what` says what it does with the range. */
export function smallInputNote(
  bands: (ObservedRange | undefined)[],
  watch: RangeWatch | undefined,
  what: string,
): string | undefined {
  const use = smallUse(bands, watch), to = watch?.unit ? " --to LOW,HIGH" : "";
  return use && `the input's ${use}, which ${what}; put normalize${to} first to fill it`;
}

/** The share of a range that some heights span. */
export function shareOf({ min, max }: { min: number; max: number }, [low, high]: Pair): number {
  return (max - min) / (high - low);
}

const widen = hotLoop((seen: ObservedRange, row: Float32Array): void => {
  let min = +seen.min, max = +seen.max;
  for (let i = 0, count = row.length | 0; i < count; i++) {
    const height = row[i];
    if (height < min) min = height;
    if (height > max) max = height;
  }
  seen.min = min, seen.max = max;
});
