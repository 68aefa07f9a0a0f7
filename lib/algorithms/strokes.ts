import { UsageError } from "../core/errors.ts";
import type { Pair } from "../core/grid.ts";
import { list, record } from "../core/options/kinds.ts";
import { metres, pair } from "../core/options/numbers.ts";
import type { Option } from "../core/options/option.ts";
import type { Feature } from "../core/shapes/feature.ts";

/** A line painted on the map. */
export interface Stroke {
  /** The line's corners, as `[x, y]` in metres from the map's top left. One point is a dab. */
  points: readonly Pair[];
  /** How far from the line the paint reaches, in metres. */
  radius: number;
}

/** Declares a list of strokes. */
export function strokes(summary: string): Option<readonly Stroke[] | undefined> {
  const point = pair("", { min: -1e15, max: 1e15 });
  const stroke = record({
    points: list("The line's corners, in metres.", { ...point, allowed: "[x, y] in metres" }, {
      min: 1,
      max: 100_000,
      required: true,
    }),
    radius: metres("How far from the line the paint reaches.", { above: 0, required: true }),
  });
  return list(summary, stroke, { max: 100_000 });
}

/** Refuses the options of a node that has been given neither strokes nor shapes. */
export function checkDrawn({ strokes, shapes }: { strokes?: unknown; shapes?: unknown }): void {
  if (strokes === undefined && shapes === undefined) {
    throw new UsageError("shapes or strokes is missing; give one of them, or both");
  }
}

/** A node's strokes as lines and points, followed by its shapes. */
export function drawnFeatures(
  { strokes = [], shapes = [] }: { strokes?: readonly Stroke[]; shapes?: readonly Feature[] },
): Feature[] {
  const drawn = strokes.map(({ points, radius }, index): Feature => ({
    kind: points.length > 1 ? "line" : "point",
    label: `stroke ${index + 1}`,
    paths: [Float64Array.from(points.flatMap(([x, y]) => [x, y, NaN, NaN]))],
    width: 2 * radius,
  }));
  return [...drawn, ...shapes];
}
