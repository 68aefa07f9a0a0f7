import { UsageError } from "../../lib/core/errors.ts";
import { MAX_HEIGHT, rowOf } from "../../lib/core/field.ts";
import type { Grid } from "../../lib/core/grid.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { figure } from "../../lib/core/text.ts";

/** Options for {@linkcode scale}. */
export interface ScaleOptions {
  /** The new length of the map's longer side. */
  extent: number;
}

/**
 * Shrinks or enlarges the ground and its heights alike, so that slopes stay the same.
 *
 * @example
 * ```ts
 * import { build, noise, scale } from "../../mod.ts";
 * await build(noise().pipe(scale, { extent: 500 }), { size: 64, cell: 30 });
 * ```
 */
export const scale: Reshaper<ScaleOptions> = reshaper({
  name: "scale",
  url: import.meta.url,
  summary: "Shrinks or enlarges the ground and its heights alike, so that slopes stay the same.",
  details: "The number of cells stays, a height of 0 stays 0, and the result is in metres. It is " +
    "a model of the ground and no longer a place on the earth, so it has no georeference.",
  options: {
    extent: metres("The new length of the map's longer side.", {
      min: 0.001,
      max: 1e7,
      required: true,
    }),
  },
  grid({ options: { extent }, from }) {
    const ratio = extent / extentOf(from);
    const { width, height, cell: [x, y] } = from;
    return { width, height, cell: [x * ratio, y * ratio] };
  },
  expect: () => ({ relative: false }),
  prepare({ input, options: { extent }, note }) {
    const ratio = extent / extentOf(input.grid);
    const factor = ratio * input.metresPerUnit();
    const range = [input.range[0] * factor, input.range[1] * factor] as const;
    if (Math.max(-range[0], range[1]) > MAX_HEIGHT) {
      throw new UsageError(`an extent of ${extent} m takes heights past ${MAX_HEIGHT} m`);
    }
    const assumed = input.grid.cellAssumed ? ", assuming the cell's size (give read --cell)" : "";
    const dropped = input.grid.geo ? ", and dropped the georeference" : "";
    note(`multiplied lengths and heights by ${figure(ratio)}${assumed}${dropped}`, { ratio });
    return { range, relative: false, holes: input.holes, factor };
  },
  needs: (region) => region,
  kernel(out, { input, prepared: { factor } }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      const to = rowOf(out, y), from = rowOf(input, y, out);
      for (let i = 0; i < to.length; i++) to[i] = from[i] * factor;
    }
  },
});

function extentOf({ width, height, cell }: Grid): number {
  return Math.max(width * cell[0], height * cell[1]);
}
