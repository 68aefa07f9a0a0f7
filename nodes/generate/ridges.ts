import { checkCancelled } from "../../lib/engine/bands.ts";
import { ridgeLine, type RidgeRecipe } from "../../lib/render/art/ridge_line.ts";
import { MAX_LAYERS, RIDGES } from "../../lib/render/art/layers.ts";
import { tagged } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { rowOf } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { fraction, integer, pair, seed } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode ridges}. */
export interface RidgesOptions {
  /** How many ridge lines fill the map, from north to south. */
  layers?: number;
  /** The range that each line draws its number of peaks from. */
  peaks?: number | Pair;
  /** The range that each line draws its number of valleys from. */
  valleys?: number | Pair;
  /** The range that each draws its gain from; the larger, the narrower. */
  gain?: number | Pair;
  /** The range that each draws its shape from: 1 is a cone, less a spire and more a dome. */
  shape?: number | Pair;
  /** The range that each draws its height from; a valley is half as deep. */
  magnitude?: number | Pair;
  /** How much each line is like the one before: 0 is not at all, 1 is the same. */
  resemblance?: number;
  /** A low-pass that rounds the peaks and valleys. */
  smoothing?: number;
  /** How much fine, craggy detail is added; 0 gives the bare formula. */
  roughness?: number;
  /** Picks another random result. */
  seed?: number;
}

const RANGE = { single: true, order: "not-falling" } as const;
const COUNT = { ...RANGE, whole: true, min: 0, max: 64 } as const;

/**
 * Makes a stack of ridge lines, each of which fills a band of rows.
 *
 * @example
 * ```ts
 * import { build, ridges } from "../../mod.ts";
 * await build(ridges({ layers: 24, resemblance: 0.6 }), { size: 64 });
 * ```
 */
export const ridges: Generator<RidgesOptions> = generator({
  name: "ridges",
  url: import.meta.url,
  summary: "Makes a stack of ridge lines, each of which fills a band of rows.",
  details: "A line is a sum of peaks and valleys along x, by the formula of `mountains`, " +
    "rescaled and set at a random height within 0..1. `draw`, `flyby` and `mesh` take each band " +
    "as one layer, also after filters. The layers go on southward without end.",
  options: {
    layers: integer("How many ridge lines fill the map, from north to south.", {
      default: 8,
      min: 1,
      max: MAX_LAYERS,
    }),
    peaks: pair("The range that each line draws its number of peaks from.", {
      ...COUNT,
      default: [3, 7],
    }),
    valleys: pair("The range that each line draws its number of valleys from.", {
      ...COUNT,
      default: [1, 4],
    }),
    gain: pair("The range that each draws its gain from; the larger, the narrower.", {
      ...RANGE,
      above: 0,
      max: 1e6,
      default: [3.5, 7],
    }),
    shape: pair(
      "The range that each draws its shape from: 1 is a cone, less a spire and more a dome.",
      { ...RANGE, min: 0.1, max: 10, default: [0.85, 1.3] },
    ),
    magnitude: pair("The range that each draws its height from; a valley is half as deep.", {
      ...RANGE,
      min: 0,
      max: 1000,
      default: [0.3, 1],
    }),
    resemblance: fraction(
      "How much each line is like the one before: 0 is not at all, 1 is the same.",
      { default: 0 },
    ),
    smoothing: fraction("A low-pass that rounds the peaks and valleys.", { default: 0 }),
    roughness: fraction("How much fine, craggy detail is added; 0 gives the bare formula.", {
      default: 0.4,
    }),
    seed: seed(),
  },
  settle({ peaks, valleys }) {
    if (peaks[1] + valleys[1] === 0) throw new UsageError("peaks and valleys must not both be 0");
  },
  endless: { instead: "use noise --kind ridged", south: true },
  prepare({ options, seed }) {
    const ridges: RidgeRecipe = { ...options, seed };
    const slow = options.peaks[1] + options.valleys[1] > 32;
    return { ridges, tags: tagged(RIDGES, ridges), holes: false, slow };
  },
  kernel(out, { grid, prepared: { ridges } }) {
    const layerAt = (y: number) => Math.floor((y + 0.5) * ridges.layers / grid.height);
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y);
      if (y > out.y && layerAt(y) === layerAt(y - 1)) {
        row.set(rowOf(out, y - 1));
        continue;
      }
      checkCancelled();
      const line = ridgeLine(ridges, layerAt(y));
      for (let i = 0; i < row.length; i++) row[i] = line((out.x + i + 0.5) / grid.width);
    }
  },
});
