import { indexPolygons, insideOf } from "../../lib/algorithms/shapes/coverage.ts";
import { copyRegion, rowOf } from "../../lib/core/field.ts";
import { flag } from "../../lib/core/options/kinds.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";

/** Options for {@linkcode clip}. */
export interface ClipOptions {
  /** The polygons to keep. */
  shapes: Shapes;
  /** Makes holes of the polygons, and keeps the rest. */
  invert?: boolean;
}

/**
 * Makes holes of the cells outside some polygons.
 *
 * @example
 * ```ts
 * import { build, clip, noise } from "../../mod.ts";
 * const outline = { polygon: [[8, 8], [50, 12], [30, 55]], smooth: true } as const;
 * await build(noise().pipe(clip, { shapes: [outline] }), { size: 64 });
 * ```
 */
export const clip: Filter<ClipOptions> = filter({
  name: "clip",
  url: import.meta.url,
  summary: "Makes holes of the cells outside some polygons.",
  details: "A cell whose centre is inside comes out bit for bit, and the map keeps its size. " +
    "`mesh` then gives a model with that outline.",
  options: {
    shapes: shapes("The polygons to keep.", { required: true, takes: ["polygon"], uses: [] }),
    invert: flag("Makes holes of the polygons, and keeps the rest."),
  },
  endless: true,
  prepare({ input, options: { shapes, invert } }) {
    // Until a polygon has been drawn, there is ground to draw it on.
    const none = shapes.length === 0, polygons = indexPolygons(shapes);
    return { range: input.range, holes: input.holes || !none, polygons, cuts: invert || none };
  },
  kernel(out, { input, grid, prepared: { polygons, cuts } }) {
    if (cuts) copyRegion(out, input);
    else out.data.fill(NaN);
    insideOf(polygons, out, grid, (y, x, end) => {
      const run = { x, y, width: end - x, height: 1 };
      if (cuts) rowOf(out, y, run).fill(NaN);
      else copyRegion(out, input, run);
    });
    return out.data.some((height) => !Number.isNaN(height));
  },
  report: (grounds) =>
    grounds.length && !grounds.includes(true) ? "left only holes in all that was built" : undefined,
});
