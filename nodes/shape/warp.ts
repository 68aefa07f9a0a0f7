import { checkCancelled } from "../../lib/engine/bands.ts";
import { maskWeight } from "../../lib/engine/finish.ts";
import { defaultScale, noteAliasing } from "../../lib/algorithms/default_scale.ts";
import { hash } from "../../lib/core/hash.ts";
import { fractalRows } from "../../lib/algorithms/noise.ts";
import { samplePushed } from "../../lib/algorithms/sample.ts";
import { rowOf } from "../../lib/core/field.ts";
import { type Pair, wholeOf } from "../../lib/core/grid.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { integer, metres, seed } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode warp}. */
export interface WarpOptions {
  /** The furthest that the ground moves along each axis. Default: 30 m. */
  amount?: number;
  /** Typical length of the largest bends. Default: 200 m. */
  wavelength?: number;
  /** Layers of bends, each with half the wavelength of the one before. */
  octaves?: number;
  /** Picks another random result. */
  seed?: number;
}

/** Under a half, so that finer octaves add wiggles without folding the ground over. */
const ROUGHNESS = 0.33;

/** The fade at an edge, in pushes. It is wide enough never to stretch the ground to double. */
const FADE_WIDTH = 6;

/**
 * Pushes the terrain sideways by smooth noise.
 *
 * @example
 * ```ts
 * import { build, warp, waves } from "../../mod.ts";
 * await build(waves().pipe(warp, { amount: 10, wavelength: 100 }), { size: 64 });
 * ```
 */
export const warp: Filter<WarpOptions> = filter({
  name: "warp",
  url: import.meta.url,
  summary: "Pushes the terrain sideways by smooth noise.",
  details: "A mask scales the push, so nothing is doubled. The push across each edge of the map " +
    "fades out toward that edge, and is at most a sixth of the map. Holes stay where they are. " +
    "With an `amount` above about a fifth of the `wavelength`, the ground folds into swirls. " +
    "On a file whose cells are over 2 m or under 0.25 m, both defaults scale with the cells.",
  options: {
    amount: metres("The furthest that the ground moves along each axis. Default: 30 m."),
    wavelength: metres("Typical length of the largest bends. Default: 200 m.", { min: 0.001 }),
    octaves: integer("Layers of bends, each with half the wavelength of the one before.", {
      default: 3,
      min: 1,
      max: 24,
    }),
    seed: seed(),
  },
  masksItself: true,
  shiftsGround: true,
  endless: true,
  prepare({ options, input, grid, note }) {
    // A generator's features keep their size on any cells, and so does the push on them.
    const scale = input.fromFile ? defaultScale(input) : 1;
    const { amount = 30 * scale, wavelength = 200 * scale } = options;
    noteAliasing({ grid, note }, "wavelength", wavelength);
    // With a longer push, the fades from opposite edges would multiply to almost nothing.
    const whole = wholeOf(grid);
    const push: Pair = [
      Math.min(amount / grid.cell[0], whole.width / FADE_WIDTH),
      Math.min(amount / grid.cell[1], whole.height / FADE_WIDTH),
    ];
    // The cubic reads two cells past the point that it samples.
    const reach: Pair = [push[0] + 2, push[1] + 2];
    // Bands grow with the reach.
    const slow = options.octaves > 6 || push[1] * grid.width > 2 ** 17;
    return { range: input.range, holes: input.holes, reach, slow, push, wavelength };
  },
  kernel(out, { input, mask, options: { octaves }, grid, seed, prepared: { push, wavelength } }) {
    const fractal = { kind: "fbm", wavelength, octaves, roughness: ROUGHNESS } as const;
    const eastAt = fractalRows(fractal, hash(seed, 0), out, grid);
    const southAt = fractalRows(fractal, hash(seed, 1), out, grid);
    const whole = wholeOf(grid);
    const mostEast = new Float64Array(out.width).map((_, i) =>
      fadedPush(push[0], out.x + i - whole.x, whole.width)
    );
    for (let y = out.y; y < out.y + out.height; y++) {
      checkCancelled();
      const row = rowOf(out, y), east = eastAt(y), south = southAt(y);
      const weights = mask && rowOf(mask.field, y, out);
      const mostSouth = fadedPush(push[1], y - whole.y, whole.height);
      for (let i = 0; i < row.length; i++) {
        const weight = weights ? maskWeight(weights[i], mask.top) : 1;
        const dx = weight * east[i] * mostEast[i], dy = weight * south[i] * mostSouth;
        row[i] = samplePushed(input, out.x + i, y, dx, dy);
      }
    }
  },
});

/** The largest push at cell `i` of an axis, which is under half the way to either end. */
function fadedPush(push: number, i: number, cells: number): number {
  if (push === 0) return 0;
  const fade = (distance: number) => 1 - Math.max(0, 1 - distance / (FADE_WIDTH * push)) ** 3;
  return push * fade(i) * fade(cells - 1 - i);
}
