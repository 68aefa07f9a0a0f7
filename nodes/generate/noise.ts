import { noteAliasing } from "../../lib/algorithms/default_scale.ts";
import { fractalRows } from "../../lib/algorithms/noise.ts";
import { rowOf } from "../../lib/core/field.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { fraction, integer, metres, seed } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode noise}. */
export interface NoiseOptions {
  /** Rolling hills (fbm), sharp crests (ridged) or round tops with sharp valleys (billow). */
  kind?: "fbm" | "ridged" | "billow";
  /** Typical distance between the largest hills. */
  wavelength?: number;
  /** Layers of detail, each with half the wavelength of the one before. */
  octaves?: number;
  /** Each layer's height as a share of the one before. */
  roughness?: number;
  /** Picks another random result. */
  seed?: number;
}

/**
 * Makes hills from fractal noise.
 *
 * @example
 * ```ts
 * import { build, noise } from "../../mod.ts";
 * await build(noise({ kind: "ridged", wavelength: 40, octaves: 4 }), { size: 64 });
 * ```
 */
export const noise: Generator<NoiseOptions> = generator({
  name: "noise",
  url: import.meta.url,
  summary: "Makes hills from fractal noise.",
  details: "A map a few wavelengths wide uses most of 0..1. The rare extremes are eased toward " +
    "0 and 1, never clipped. Octaves finer than a few cells show only as grain.",
  options: {
    kind: choice(
      "Rolling hills (fbm), sharp crests (ridged) or round tops with sharp valleys (billow).",
      ["fbm", "ridged", "billow"],
      { default: "fbm" },
    ),
    wavelength: metres("Typical distance between the largest hills.", { default: 400, min: 0.001 }),
    octaves: integer("Layers of detail, each with half the wavelength of the one before.", {
      default: 6,
      min: 1,
      max: 24,
    }),
    roughness: fraction("Each layer's height as a share of the one before.", { default: 0.4 }),
    seed: seed(),
  },
  endless: true,
  prepare(context) {
    noteAliasing(context, "wavelength", context.options.wavelength);
    return { holes: false };
  },
  kernel(out, { options, grid, seed }) {
    const noiseAt = fractalRows(options, seed, out, grid);
    for (let y = out.y; y < out.y + out.height; y++) centreRow(rowOf(out, y), noiseAt(y));
  },
});

function centreRow(out: Float32Array, signed: Float64Array): void {
  for (let i = 0; i < out.length; i++) out[i] = 0.5 + 0.5 * signed[i];
}
