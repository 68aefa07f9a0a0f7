import { weightsOf } from "../../lib/algorithms/selection.ts";
import { paintOf, paintOn } from "../../lib/algorithms/shapes/paint.ts";
import type { Input } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { rowOf } from "../../lib/core/field.ts";
import { squaresOf } from "../../lib/core/grid.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { type Feature, LINES, STRIDE, WIDTH } from "../../lib/core/shapes/feature.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";

/** Options for {@linkcode selectShapes}. */
export interface SelectShapesOptions {
  /** The points, lines and polygons to select. */
  shapes?: Shapes;
  /** Selects the roads or the rivers that earlier steps have built. */
  built?: "road" | "river";
  /** The width of lines and points that have none. Default: 0, or what was built. */
  width?: number;
  /** How far beyond a shape the selection fades to nothing. */
  falloff?: number;
}

/** The most columns that are painted at once, however wide the map is. */
const WIDEST = 2 ** 14;

/** With more points than this, a band may take long. */
const QUICK_POINTS = 1000;

/**
 * Selects the ground under points, lines and polygons.
 *
 * @example
 * ```ts
 * import { build, noise, selectShapes } from "../../mod.ts";
 * const field = { polygon: [[8, 8], [50, 12], [30, 55]] } as const;
 * await build(noise().pipe(selectShapes, { shapes: [field], falloff: 4 }), { size: 64 });
 * ```
 */
export const selectShapes: Filter<SelectShapesOptions> = filter({
  name: "select-shapes",
  url: import.meta.url,
  summary: "Selects the ground under points, lines and polygons.",
  details: "A cell on a polygon's edge weighs the share of it that is inside, so with no " +
    "`falloff` the mask has the polygon's area. A line or a point is at least a cell wide.",
  options: {
    shapes: shapes("The points, lines and polygons to select.", { uses: ["width"] }),
    built: choice("Selects the roads or the rivers that earlier steps have built.", [
      "road",
      "river",
    ]),
    width: metres("The width of lines and points that have none. Default: 0, or what was built."),
    falloff: metres("How far beyond a shape the selection fades to nothing.", { default: 0 }),
  },
  settle({ shapes, built }) {
    if (shapes === undefined && !built) {
      throw new UsageError("shapes or built is missing; give one of them, or both");
    }
  },
  expect: () => ({ relative: true }),
  endless: true,
  prepare({ input, grid, options: { shapes = [], built, width, falloff } }) {
    const features = [...shapes, ...built ? linesBuilt(input, built, width) : []];
    // An edge fades over a cell at least, half of it inside the shape, so that it shows no steps.
    const fade = Math.max(falloff, Math.max(...grid.cell) / 2 ** (grid.lod ?? 0));
    const paint = paintOf(
      features,
      width ?? 0,
      (own, isRim) => isRim ? [0, falloff] : [Math.max(0, own - fade + falloff) / 2, fade],
    );
    const slow = paint.lines.reaches.length + paint.polygons.edges.reaches.length > QUICK_POINTS;
    return { ...weightsOf(input), paint: { ...paint, antialiased: falloff < fade }, slow };
  },
  kernel(out, { input, grid, prepared: { paint } }) {
    for (const part of squaresOf(out, WIDEST)) {
      const painted = { ...part, data: paintOn(part, paint, grid) };
      for (let y = part.y; y < part.y + part.height; y++) {
        const row = rowOf(out, y, part), heights = rowOf(input, y, part);
        row.set(rowOf(painted, y));
        for (let i = 0; i < row.length; i++) if (Number.isNaN(heights[i])) row[i] = NaN;
      }
    }
  },
});

function linesBuilt(input: Input, kind: "road" | "river", width?: number): Feature[] {
  const history = input.history(LINES);
  const lines = history.flatMap((made) => made ?? []).filter((line) => line.kind === kind);
  if (history.includes(undefined)) {
    throw new UsageError(
      "a step that changes the grid or warps the ground has moved what was built; " +
        "select it before that step",
    );
  }
  // A step whose shapes have yet to be drawn has built nothing, which is no fault.
  if (lines.length === 0 && !history.some((made) => made!.length === 0)) {
    throw new UsageError(`no earlier step has built a ${kind}`);
  }
  return lines.map(({ path }) => ({
    kind: "line",
    label: `a ${kind}`,
    paths: [path.map((value, k) => k % STRIDE === WIDTH ? width ?? value : value)],
  }));
}
