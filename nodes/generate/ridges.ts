import { checkCancelled } from "../../lib/engine/bands.ts";
import { type CompositionName, COMPOSITIONS } from "../../lib/render/art/compositions.ts";
import { recipeOf, ridgeLine } from "../../lib/render/art/ridge_line.ts";
import { MAX_LAYERS, RIDGES } from "../../lib/render/art/layers.ts";
import { tagged } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { rowOf } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { fraction, integer, pair, seed } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode ridges}. */
export interface RidgesOptions {
  /** Where the weight lies. Default: random, or even if any option but layers and seed is given. */
  composition?:
    | "random"
    | "even"
    | "range"
    | "peak"
    | "valley"
    | "flank"
    | "plain"
    | "folds"
    | "massif";
  /** How many ridge lines fill the map, from north to south. Default: by composition. */
  layers?: number;
  /** The range that each line draws its number of peaks from. Default: by composition. */
  peaks?: number | Pair;
  /** The range that each line draws its number of valleys from. Default: by composition. */
  valleys?: number | Pair;
  /** The range that each draws its gain from; the larger, the narrower. Default: by composition. */
  gain?: number | Pair;
  /** The range that each draws its shape from: 1 is a cone, less a spire and more a dome. Default: by composition. */
  shape?: number | Pair;
  /** The range that each draws its height from; a valley is half as deep. Default: by composition. */
  magnitude?: number | Pair;
  /** How much each line is like the one before: 0 is not at all, 1 is the same. Default: by composition. */
  resemblance?: number;
  /** A low-pass that rounds the peaks and valleys. Default: by composition. */
  smoothing?: number;
  /** How much fine, craggy detail is added; 0 gives the bare formula. Default: by composition. */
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
    "rescaled and set within 0..1 by the composition, which also picks the options left unset. `draw`, `flyby` and `mesh` take each band " +
    "as one layer, also after filters. The layers go on southward without end.",
  options: {
    composition: choice(
      "Where the weight lies. Default: random, or even if any option but layers and seed is given.",
      ["random", "even", ...Object.keys(COMPOSITIONS) as CompositionName[]],
    ),
    layers: integer(
      "How many ridge lines fill the map, from north to south. Default: by composition.",
      { min: 1, max: MAX_LAYERS },
    ),
    peaks: pair(
      "The range that each line draws its number of peaks from. Default: by composition.",
      COUNT,
    ),
    valleys: pair(
      "The range that each line draws its number of valleys from. Default: by composition.",
      COUNT,
    ),
    gain: pair(
      "The range that each draws its gain from; the larger, the narrower. Default: by composition.",
      { ...RANGE, above: 0, max: 1e6 },
    ),
    shape: pair(
      "The range that each draws its shape from: 1 is a cone, less a spire and more a dome. Default: by composition.",
      { ...RANGE, min: 0.1, max: 10 },
    ),
    magnitude: pair(
      "The range that each draws its height from; a valley is half as deep. Default: by composition.",
      { ...RANGE, min: 0, max: 1000 },
    ),
    resemblance: fraction(
      "How much each line is like the one before: 0 is not at all, 1 is the same. Default: by composition.",
    ),
    smoothing: fraction("A low-pass that rounds the peaks and valleys. Default: by composition."),
    roughness: fraction(
      "How much fine, craggy detail is added; 0 gives the bare formula. Default: by composition.",
    ),
    seed: seed(),
  },
  settle(options) {
    const { peaks, valleys, gain, shape, magnitude, resemblance, smoothing, roughness } = options;
    if (peaks?.[1] === 0 && valleys?.[1] === 0) {
      throw new UsageError("peaks and valleys must not both be 0");
    }
    // So a graph that spells these out, and names no composition, keeps its heights.
    const byHand = peaks ?? valleys ?? gain ?? shape ?? magnitude ?? resemblance ?? smoothing ??
      roughness;
    return { composition: options.composition ?? (byHand === undefined ? "random" : "even") };
  },
  endless: { instead: "use noise --kind ridged", south: true },
  prepare({ options, seed }) {
    const ridges = recipeOf(options, seed), slow = ridges.peaks[1] + ridges.valleys[1] > 32;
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
