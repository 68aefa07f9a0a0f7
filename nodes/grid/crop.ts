import { UsageError } from "../../lib/core/errors.ts";
import { partGrid } from "../../lib/core/place/part_grid.ts";
import { regionOf } from "./crop/bounds.ts";
import { copyRegion } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { pair } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode crop}. */
export interface CropOptions {
  /** A corner, as x,y. With `size` it is the top left one, and `size` alone is centred. */
  from?: Pair;
  /** The opposite corner, as x,y. */
  to?: Pair;
  /** The width and height to keep, instead of `to`. */
  size?: number | Pair;
  /** Cells or metres from the map's top left, or the coordinates of its georeference. */
  units?: "cells" | "metres" | "map";
}

/**
 * Keeps a rectangle of the map.
 *
 * @example
 * ```ts
 * import { build, crop, noise } from "../../mod.ts";
 * await build(noise().pipe(crop, { from: [8, 0], size: 32 }), { size: 64 });
 * ```
 */
export const crop: Reshaper<CropOptions> = reshaper({
  name: "crop",
  url: import.meta.url,
  summary: "Keeps a rectangle of the map.",
  details: "Corners move to the nearest edge of a cell, so heights are not changed. Map " +
    "coordinates are easting,northing or longitude,latitude, and need both `from` and `to`.",
  options: {
    from: pair(
      "A corner, as x,y. With `size` it is the top left one, and `size` alone is centred.",
    ),
    to: pair("The opposite corner, as x,y."),
    size: pair("The width and height to keep, instead of `to`.", { single: true, above: 0 }),
    units: choice(
      "Cells or metres from the map's top left, or the coordinates of its georeference.",
      ["cells", "metres", "map"],
      { default: "cells" },
    ),
  },
  settle({ from, to, size, units }) {
    if (to && size) throw new UsageError("give either to or size");
    if (!from && !to && !size) throw new UsageError("give from and to, or a size");
    if (units === "map" && !(from && to)) {
      throw new UsageError("in map coordinates, give two opposite corners as from and to");
    }
  },
  grid: ({ options, from }) => partGrid(from, regionOf(options, from)),
  prepare: ({ input: { range, holes, grid }, options }) => (
    { range, holes, kept: regionOf(options, grid) }
  ),
  needs: ({ x, y, width, height }, { prepared: { kept } }) => (
    { x: x + kept.x, y: y + kept.y, width, height }
  ),
  kernel(out, { input, prepared: { kept } }) {
    copyRegion(out, { ...input, x: input.x - kept.x, y: input.y - kept.y });
  },
});
