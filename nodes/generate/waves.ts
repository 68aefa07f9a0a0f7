import { noteAliasing } from "../../lib/algorithms/default_scale.ts";
import { rowOf } from "../../lib/core/field.ts";
import { sampleOffset } from "../../lib/core/grid.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { fraction, metres, number } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode waves}. */
export interface WavesOptions {
  /** Distance from crest to crest; 0 means one wave across the map's width. */
  wavelength?: number;
  /** The way the waves travel: 0 is east, 90 is south. Crests lie across it. */
  direction?: number;
  /** Slides the pattern forward along the direction, in wavelengths. */
  phase?: number;
  /** Moves the crest; positive gives a long rise and a short drop, like a dune. */
  skew?: number;
}

/**
 * Makes parallel bands for dunes and ripples.
 *
 * @example
 * ```ts
 * import { build, waves } from "../../mod.ts";
 * await build(waves({ wavelength: 32, direction: 30, skew: 0.6 }), { size: 64 });
 * ```
 */
export const waves: Generator<WavesOptions> = generator({
  name: "waves",
  url: import.meta.url,
  summary: "Makes parallel bands for dunes and ripples.",
  details: "The ramps are straight, so a height says where in the wave a cell is, and a `curve` " +
    "after it can draw any profile. Past a skew of about 0.9 the steep face is one cell wide and " +
    "shows as notches in a game engine; a small `blur` clears it.",
  options: {
    wavelength: metres("Distance from crest to crest; 0 means one wave across the map's width.", {
      default: 64,
      max: 100_000,
    }),
    direction: number("The way the waves travel: 0 is east, 90 is south. Crests lie across it.", {
      default: 0,
      min: 0,
      max: 360,
      unit: "°",
    }),
    phase: fraction("Slides the pattern forward along the direction, in wavelengths.", {
      default: 0,
    }),
    skew: number("Moves the crest; positive gives a long rise and a short drop, like a dune.", {
      default: 0,
      min: -1,
      max: 1,
    }),
  },
  endless: true,
  prepare(context) {
    noteAliasing(context, "wavelength", context.options.wavelength);
    return { holes: false };
  },
  kernel(out, { options: { wavelength, direction, phase, skew }, grid }) {
    const [cellX, cellY] = grid.cell, offset = sampleOffset(grid);
    // A floor far below any cell keeps the division finite.
    const length = Math.max(wavelength || grid.width * cellX, 1e-100);
    const cos = Math.cos(direction * Math.PI / 180);
    const sin = Math.sin(direction * Math.PI / 180);
    const crest = Math.min(Math.max((1 + skew) / 2, 0.001), 0.999);
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y);
      const south = (y + offset) * cellY * sin;
      for (let i = 0; i < row.length; i++) {
        const travelled = ((out.x + i + offset) * cellX * cos + south) / length - phase;
        const t = travelled - Math.floor(travelled);
        row[i] = t < crest ? t / crest : (1 - t) / (1 - crest);
      }
    }
  },
});
