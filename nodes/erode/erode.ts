import { fillEroded, inputRegion, reachOf } from "../../lib/algorithms/erosion/blocks.ts";
import { FINAL } from "../../lib/algorithms/erosion/layers.ts";
import { EROSION, type ErosionPlan, planErosion } from "../../lib/algorithms/erosion/plan.ts";
import { tagged } from "../../lib/core/definition.ts";
import { MAX_HEIGHT } from "../../lib/core/field.ts";
import { choice, terrain } from "../../lib/core/options/kinds.ts";
import { fraction, metres, number, seed } from "../../lib/core/options/numbers.ts";
import type { Terrain } from "../../lib/core/terrain.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { rareShapes, type Shapes } from "../../lib/io/shapes/option.ts";

/** Options for {@linkcode erode}. */
export interface ErodeOptions {
  /** The kind of landscape. */
  style?: "fluvial" | "glacial" | "arid" | "rolling";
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
  /** Points in the hollows to keep as lakes, or polygons around them. */
  lakes?: Shapes;
  /** The steepest slope that erosion makes. Default: the style's. */
  maxSlope?: number;
  /** How hard the rock is: black is softest and white hardest. Default: it varies at random. */
  hardness?: Terrain;
  /** How much beds of hard and soft rock show as cliffs and benches. Default: the style's, or 0.7 with a dip or bedding. */
  strata?: number;
  /** The height from one hard bed to the next. Default: it suits the hills. */
  bedding?: number;
  /** How far the beds are tilted. Default: it suits the style and the hills. */
  dip?: number;
  /** The way that the beds fall, clockwise from north. Default: the seed picks one. */
  dipDirection?: number;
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
    "stays as it is. Only the hollows that `lakes` marks are kept. The crests that `raise` has built keep most of their height. In a vast or endless world it may end in lakes. Valleys follow the size and " +
    "slope of the terrain's own hills, so the defaults suit any map. A smaller `resolution` gives " +
    "the same valleys with fewer branches. Without `sea-level`, level ground at the lowest height " +
    "is the sea if it covers 1% of the map.",
  options: {
    style: choice("The kind of landscape.", ["fluvial", "glacial", "arid", "rolling"], {
      default: "fluvial",
    }),
    amount: fraction("How deep the rivers cut; 0 only gives every hollow a way out.", {
      default: 0.5,
    }),
    spacing: metres(
      "Distance between the largest valleys; by default it suits the size of the hills.",
      { above: 0 },
    ),
    sediment: fraction("How much of the valleys and hollows is filled to make level floors.", {
      default: 0.5,
    }),
    gullies: fraction("How deep the finest branches are; 0 leaves smooth slopes.", {
      default: 0.5,
    }),
    seaLevel: number(
      "Where rivers end, in the input's unit: metres, or 0..1 for relative heights.",
      { min: -MAX_HEIGHT, max: MAX_HEIGHT },
    ),
    lakes: rareShapes("Points in the hollows to keep as lakes, or polygons around them.", {
      takes: ["point", "polygon"],
      uses: ["width"],
    }),
    maxSlope: number("The steepest slope that erosion makes. Default: the style's.", {
      min: 1,
      max: 89,
      unit: "°",
    }),
    hardness: terrain(
      "How hard the rock is: black is softest and white hardest. Default: it varies at random.",
    ),
    strata: fraction(
      "How much beds of hard and soft rock show as cliffs and benches. Default: the style's, or 0.7 with a dip or bedding.",
    ),
    bedding: metres("The height from one hard bed to the next. Default: it suits the hills.", {
      min: 0.001,
      max: 1e6,
    }),
    dip: number("How far the beds are tilted. Default: it suits the style and the hills.", {
      min: 0,
      max: 80,
      unit: "°",
    }),
    dipDirection: number(
      "The way that the beds fall, clockwise from north. Default: the seed picks one.",
      { min: 0, max: 360, unit: "°" },
    ),
    seed: seed(),
  },
  surveys: true,
  endless: ({ lakes }) =>
    lakes === undefined || { instead: "leave out lakes, as deep hollows stay there anyway" },
  async prepare({ options, input, seed, grid, ...tools }) {
    const { range, holes } = input, plan = await planErosion(input, options, seed, tools);
    // On a map with edges, the valleys lead to those edges.
    const finite = !grid.endless, reach = reachOf(plan);
    return {
      range,
      holes,
      finite,
      reach,
      slow: reach > 0,
      scratch: 0,
      tags: tagged(EROSION, plan),
    };
  },
  needs: (region, { prepared }) => inputRegion(region, prepared.tags[EROSION.name] as ErosionPlan),
  compute: (out, { self, input, ...tools }) => fillEroded(out, FINAL.height, self, tools, input),
});
