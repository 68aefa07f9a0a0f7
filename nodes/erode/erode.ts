import { carve } from "./erode/carve.ts";
import { drawValleys } from "./erode/draw_valleys.ts";
import { MAX_HEIGHT } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { fraction, metres, number, seed } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode erode}. */
export interface ErodeOptions {
  /** How deep the rivers cut; 0 only gives every hollow a way out. */
  amount?: number;
  /** Distance between the largest valleys; by default it suits the size of the hills. */
  spacing?: number;
  /** How much of the valleys and hollows is filled to make level floors. */
  sediment?: number;
  /** How deep the finest branches are; 0 leaves smooth slopes. */
  gullies?: number;
  /** Where rivers end, in the input's unit: metres, or 0..1 for relative heights. */
  seaLevel?: number;
  /** Picks another random result. */
  seed?: number;
}

/**
 * Carves branching river valleys, and leaves sediment on their floors.
 *
 * @example
 * ```ts
 * import { build, erode, noise } from "../../mod.ts";
 * await build(noise({ wavelength: 60 }).pipe(erode, { amount: 0.7 }), { size: 64 });
 * ```
 */
export const erode: Filter<ErodeOptions> = filter({
  name: "erode",
  url: import.meta.url,
  summary: "Carves branching river valleys, and leaves sediment on their floors.",
  details: "Afterwards water runs from everywhere to the map's edge, a hole or the sea, which " +
    "stays as it is. Depths follow the terrain's own slopes, so the defaults suit a map of any size and height. A " +
    "smaller `resolution` gives the same valleys with fewer branches. The input's detail under " +
    "two cells, or under 1/1024 of the map, gives way to gullies. Without `sea-level`, level ground at " +
    "the bottom of the range is the sea if it covers 1% of the map.",
  options: {
    amount: fraction("How deep the rivers cut; 0 only gives every hollow a way out.", {
      default: 0.5,
    }),
    spacing: metres(
      "Distance between the largest valleys; by default it suits the size of the hills.",
      {
        above: 0,
      },
    ),
    sediment: fraction("How much of the valleys and hollows is filled to make level floors.", {
      default: 0.5,
    }),
    gullies: fraction("How deep the finest branches are; 0 leaves smooth slopes.", {
      default: 0.5,
    }),
    seaLevel: number(
      "Where rivers end, in the input's unit: metres, or 0..1 for relative heights.",
      {
        min: -MAX_HEIGHT,
        max: MAX_HEIGHT,
      },
    ),
    seed: seed(),
  },
  surveys: true,
  endless: false,
  async prepare({ options, input, seed, breathe }) {
    const { range, holes } = input;
    const valleys = await carve(input, { ...options, seed }, breathe);
    return { range, holes, valleys };
  },
  kernel(out, { input, grid, options: { gullies }, seed, prepared: { valleys } }) {
    drawValleys(out, input, grid, valleys, { gullies, seed });
  },
});
