import { noteAliasing } from "../../lib/algorithms/default_scale.ts";
import { chance, hash } from "../../lib/core/hash.ts";
import { hotLoop } from "../../lib/core/hot_loop.ts";
import { rowOf } from "../../lib/core/field.ts";
import { sampleOffset } from "../../lib/core/grid.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { fraction, metres, number, seed } from "../../lib/core/options/numbers.ts";
import { fillCraters } from "./cellular/craters.ts";
import { fillDunes } from "./cellular/dunes.ts";

/** Options for {@linkcode cellular}. */
export interface CellularOptions {
  /**
   * Bowls with sharp rims (distance), peaks between cracks (edges), level blocks (flat), impact
   * craters or crescent dunes.
   */
  kind?: "distance" | "edges" | "flat" | "craters" | "dunes";
  /** Typical distance between points. */
  spacing?: number;
  /** How far points stray: 0 is a square grid, 1 is anywhere in their square. */
  jitter?: number;
  /** How crowded craters or dunes are. Crowded dunes merge into ridges. */
  density?: number;
  /** The way the wind blows, and the horns of dunes point: 0 is east, 90 is south. */
  direction?: number;
  /** Picks another random result. */
  seed?: number;
}

/**
 * Makes a pattern of cells around scattered points.
 *
 * @example
 * ```ts
 * import { build, cellular } from "../../mod.ts";
 * await build(cellular({ kind: "edges", spacing: 20 }), { size: 64 });
 * ```
 */
export const cellular: Generator<CellularOptions> = generator({
  name: "cellular",
  url: import.meta.url,
  summary: "Makes a pattern of cells around scattered points.",
  details: "Every square of side `spacing` holds one point. `distance` is the distance to the " +
    "nearest point, and `edges` is how much farther the second nearest is. Both are in " +
    "spacings, eased toward 1. `craters` are from 0.6 spacings wide down to 1/256 of that, on " +
    "a plain at 0.6, and have true slopes when a height of 1 is a tenth of the spacing. `dunes` " +
    "are 0.2 to 1.3 spacings wide, and have slip faces of 32° when it is a fifth.",
  options: {
    kind: choice(
      "Bowls with sharp rims (distance), peaks between cracks (edges), level blocks (flat), " +
        "impact craters or crescent dunes.",
      ["distance", "edges", "flat", "craters", "dunes"],
      { default: "distance" },
    ),
    spacing: metres("Typical distance between points.", { default: 128, min: 0.001 }),
    jitter: fraction("How far points stray: 0 is a square grid, 1 is anywhere in their square.", {
      default: 1,
    }),
    density: fraction("How crowded craters or dunes are. Crowded dunes merge into ridges.", {
      default: 0.5,
    }),
    direction: number(
      "The way the wind blows, and the horns of dunes point: 0 is east, 90 is south.",
      { default: 0, min: 0, max: 360, unit: "°" },
    ),
    seed: seed(),
  },
  endless: true,
  prepare(context) {
    noteAliasing(context, "spacing", context.options.spacing);
    return { holes: false };
  },
  kernel(out, { options: { kind, spacing, jitter, density, direction }, grid, seed }) {
    const { cell } = grid, offset = sampleOffset(grid);
    const step = [cell[0] / spacing, cell[1] / spacing] as const;
    const scatter = { step, offset, jitter, density, seed };
    if (kind === "craters") return fillCraters(out, scatter);
    if (kind === "dunes") return fillDunes(out, scatter, direction);
    const lattice = { kind, jitter, seed, step: step[0] };
    for (let y = out.y; y < out.y + out.height; y++) {
      cellRow(rowOf(out, y), out.x + offset, (y + offset) * cell[1] / spacing, lattice);
    }
  },
});

interface FeaturePoints {
  kind: CellularOptions["kind"];
  jitter: number;
  seed: number;
  /** A cell's width, in spacings. */
  step: number;
}

/** The second nearest point is within 1.81 spacings, so it lies in the 5 × 5 squares around. */
const SIDE = 5;

const cellRow = hotLoop(
  (out: Float32Array, first: number, south: number, lattice: FeaturePoints) => {
    const { kind, jitter, seed, step } = lattice;
    const xs = new Float64Array(SIDE * SIDE), dySquared = xs.slice(), levels = xs.slice();
    let square = NaN;
    for (let i = 0; i < out.length; i++) {
      const east = (first + i) * step;
      if (Math.floor(east) !== square) {
        square = Math.floor(east);
        for (let k = 0; k < xs.length; k++) {
          const column = square + k % SIDE - 2, row = Math.floor(south) + Math.floor(k / SIDE) - 2;
          const point = hash(hash(seed, column), row);
          xs[k] = column + 0.5 + jitter * (chance(point, 0) - 0.5);
          dySquared[k] = (row + 0.5 + jitter * (chance(point, 1) - 0.5) - south) ** 2;
          levels[k] = chance(point, 2);
        }
      }
      let nearest = Infinity, second = Infinity, owner = 0;
      for (let k = 0; k < xs.length; k++) {
        const squared = (xs[k] - east) * (xs[k] - east) + dySquared[k];
        if (squared >= second) continue;
        second = Math.max(nearest, squared);
        if (squared < nearest) owner = k;
        nearest = Math.min(nearest, squared);
      }
      const distance = kind === "edges"
        ? Math.sqrt(second) - Math.sqrt(nearest)
        : Math.sqrt(nearest);
      out[i] = kind === "flat" ? levels[owner] : easedTop(distance);
    }
  },
);

/** Straight up to 0.8, and then ever nearer to 1, so that the rare far corners keep their shape. */
function easedTop(distance: number): number {
  return distance <= 0.8 ? distance : 1 - 0.04 / (distance - 0.6);
}
