import { rowOf } from "../../lib/core/field.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { number } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode gradient}. */
export interface GradientOptions {
  /** The way that it rises: 0 is east, 90 is south. */
  direction?: number;
}

/**
 * Makes one even slope across the map.
 *
 * @example
 * ```ts
 * import { build, gradient } from "../../mod.ts";
 * await build(gradient({ direction: 90 }), { size: 64 });
 * ```
 */
export const gradient: Generator<GradientOptions> = generator({
  name: "gradient",
  url: import.meta.url,
  summary: "Makes one even slope across the map.",
  details: "It rises from 0 at one edge or corner of the map to 1 at the opposite one.",
  options: {
    direction: number("The way that it rises: 0 is east, 90 is south.", {
      default: 0,
      min: 0,
      max: 360,
      unit: "°",
    }),
  },
  endless: { instead: "use waves with a long wavelength" },
  prepare({ grid: { width, height, cell }, options: { direction } }) {
    const turn = direction * Math.PI / 180;
    const [east, south] = [cell[0] * Math.cos(turn), cell[1] * Math.sin(turn)];
    const length = width * Math.abs(east) + height * Math.abs(south);
    return { holes: false, perColumn: east / length, perRow: south / length };
  },
  kernel(out, { grid, prepared: { perColumn, perRow } }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y);
      const middle = 0.5 + (y + 0.5 - grid.height / 2) * perRow;
      for (let i = 0; i < row.length; i++) {
        row[i] = middle + (out.x + i + 0.5 - grid.width / 2) * perColumn;
      }
    }
  },
});
