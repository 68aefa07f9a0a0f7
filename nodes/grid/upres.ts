import { UsageError } from "../../lib/core/errors.ts";
import { checkSize, grow, MAX_SIDE, type Pair, resized, wholeOf } from "../../lib/core/grid.ts";
import { integer, number, seed } from "../../lib/core/options/numbers.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { HEADROOM } from "./upres/bounds.ts";
import { BLOCK, cellsUnder, descending, reachOf, scratchOf } from "./upres/descent.ts";

/** Options for {@linkcode upres}. */
export interface UpresOptions {
  /** How many cells each cell becomes, along a side. */
  factor?: number;
  /** How rough the new detail is: 1 suits real ground, and 0 only interpolates. */
  detail?: number;
  /** Picks other gullies. */
  seed?: number;
}

/**
 * Enlarges a map with believable detail, and keeps what was measured.
 *
 * @example
 * ```ts
 * import { build, noise, upres } from "../../mod.ts";
 * await build(noise({ wavelength: 20 }).pipe(upres, { factor: 4 }), { size: 32 });
 * ```
 */
export const upres: Reshaper<UpresOptions> = reshaper({
  name: "upres",
  url: import.meta.url,
  summary: "Enlarges a map with believable detail, and keeps what was measured.",
  details: "The new cells of each old one average to its height. Crests and valley floors are " +
    "sharpened, and gullies run downhill, as deep as the ground around is rough. Level ground, " +
    "such as water, stays level, and holes do not spread. Summits rise above their cells' means, " +
    "so the range grows by an eighth at each end. It works in cells.",
  options: {
    factor: integer("How many cells each cell becomes, along a side.", {
      default: 2,
      min: 2,
      max: 32,
    }),
    detail: number("How rough the new detail is: 1 suits real ground, and 0 only interpolates.", {
      default: 1,
      min: 0,
      max: 3,
    }),
    seed: seed("Picks other gullies."),
  },
  grid({ options: { factor }, from }) {
    const [width, height] = [from.width * factor, from.height * factor];
    checkSize({ width, height }, UsageError, MAX_SIDE ** 2);
    return resized(from, width, height);
  },
  prepare({ input: { range: [low, high], holes, grid }, options: { factor } }) {
    const room = HEADROOM * (high - low), range: Pair = [low - room, high + room];
    // Rounded, as the cells of a placed map may differ in the last bit between runtimes.
    const aspect = Math.fround(grid.cell[0] / grid.cell[1]);
    return { range, holes, scratch: 0, from: grid, factor, aspect };
  },
  needs(region, { prepared: { from, factor } }) {
    const reach = reachOf(factor);
    return grow(cellsUnder(region, factor), [reach, reach], from);
  },
  async compute(out, { input, options, seed, prepared: { from, factor, aspect }, parallel }) {
    const work = { out, input, whole: wholeOf(from), factor, aspect, seed, detail: options.detail };
    const split = { reach: BLOCK / 8, scratch: scratchOf(out, factor), slow: true };
    await parallel(descending, out, work, split);
  },
});
