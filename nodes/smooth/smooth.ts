import { mapAround } from "../../lib/algorithms/mirror.ts";
import { defaultScale, SCALED_DEFAULTS } from "../../lib/algorithms/default_scale.ts";
import { copyRegion } from "../../lib/core/field.ts";
import { MAX_SIDE, type Pair } from "../../lib/core/grid.ts";
import { trackChange } from "../../lib/engine/finish.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { fraction, metres } from "../../lib/core/options/numbers.ts";
import { boxMean } from "./smooth/box_mean.ts";

/** Options for {@linkcode smooth}. */
export interface SmoothOptions {
  /** Half the side of the square of neighbours. Unless it is 0, it is at least one cell. Default: 1 m. */
  neighborhood?: number;
  /** How far a cell moves toward the mean. */
  strength?: number;
  /** At the map's edge, mirror reads a mirror image and clamp cuts the square down. */
  mode?: "mirror" | "clamp";
}

/**
 * Moves each cell toward the mean of its neighbours.
 *
 * @example
 * ```ts
 * import { build, smooth, waves } from "../../mod.ts";
 * await build(waves().pipe(smooth, { neighborhood: 4, strength: 0.8 }), { size: 64 });
 * ```
 */
export const smooth: Filter<SmoothOptions> = filter({
  name: "smooth",
  url: import.meta.url,
  summary: "Moves each cell toward the mean of its neighbours.",
  details: "The neighbourhood is rounded to whole cells, and the cell itself is not in the mean. " +
    "Holes are left out of it too. The cost does not depend on the neighbourhood. `clamp` can " +
    "leave a faint line along the edge. " + SCALED_DEFAULTS,
  options: {
    neighborhood: metres(
      "Half the side of the square of neighbours. Unless it is 0, it is at least one cell. Default: 1 m.",
      { max: undefined },
    ),
    strength: fraction("How far a cell moves toward the mean.", { default: 1 }),
    mode: choice(
      "At the map's edge, mirror reads a mirror image and clamp cuts the square down.",
      ["mirror", "clamp"],
      { default: "mirror" },
    ),
  },
  reportsChange: true,
  endless: true,
  prepare({ input, grid, options: { neighborhood = defaultScale(input) } }) {
    const cells = (cell: number) =>
      Math.min(Math.max(1, Math.round(neighborhood / cell)), MAX_SIDE);
    const reach: Pair = [cells(grid.cell[0]), cells(grid.cell[1])];
    // Bands grow with the reach.
    return { reach, range: input.range, holes: input.holes, slow: Math.max(...reach) > 100 };
  },
  kernel(out, context) {
    const { input, grid, options: { neighborhood, strength, mode }, prepared } = context;
    if (neighborhood === 0 || strength === 0) return copyRegion(out, input);
    const { reach: radius, range, holes } = prepared;
    const box = { radius, range, holes, strength, mirror: mode === "mirror" };
    const [map, moved] = mapAround(out, radius, grid);
    boxMean(moved(out), moved(input), map, box, trackChange(out, context));
  },
});
