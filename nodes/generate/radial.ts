import { ease } from "../../lib/algorithms/ease.ts";
import { rowOf } from "../../lib/core/field.ts";
import { type Pair, sampleOffset } from "../../lib/core/grid.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { metres, pair } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode radial}. */
export interface RadialOptions {
  /** The profile from the centre outward. */
  shape?: "bell" | "cone" | "dome" | "plateau" | "crater" | "volcano";
  /** Metres east and south of the map's top left. Default: the map's centre. */
  center?: Pair;
  /** Where it meets level ground. Default: half the map's shorter side. */
  radius?: number;
}

const PLAIN = 0.6;

/** The radius of a volcano's summit crater. */
const VENT = 0.07;

/** Heights at a distance from 0, the centre, to 1. */
const PROFILES = {
  bell: (distance: number) => ease(1 - distance),
  cone: (distance: number) => 1 - distance,
  dome: (distance: number) => 1 - distance * distance,
  plateau: (distance: number) => ease(2 - 2 * distance),
  crater: (distance: number) =>
    distance < 0.5 ? (2 * distance) ** 3 : PLAIN + (1 - PLAIN) * (2 - 2 * distance) ** 3,
  volcano(distance: number) {
    if (distance < VENT) return 1 - 0.13 * (1 - ease(distance / VENT / 1.4) / ease(1 / 1.4));
    const out = (distance - VENT) / (1 - VENT);
    return (1 - out) * (1 - out) / (1 + 1.2 * out);
  },
};

/**
 * Makes one round hill or crater.
 *
 * @example
 * ```ts
 * import { blend, build, noise, radial } from "../../mod.ts";
 * await build(blend(noise(), { with: radial(), mode: "multiply" }), { size: 64 });
 * ```
 */
export const radial: Generator<RadialOptions> = generator({
  name: "radial",
  url: import.meta.url,
  summary: "Makes one round hill or crater.",
  details: "A hill is 1 at its centre and 0 from its radius on, so `blend --mode multiply` with " +
    "it turns any terrain into an island. A crater has its floor at 0, its rim at 1, half way " +
    "out, and the plain around it at 0.6. A volcano has flanks that steepen up to 1, at the " +
    "rim of a summit crater that is 0.07 of its width and 0.13 deep.",
  options: {
    shape: choice("The profile from the centre outward.", [
      "bell",
      "cone",
      "dome",
      "plateau",
      "crater",
      "volcano",
    ], { default: "bell" }),
    center: pair("Metres east and south of the map's top left. Default: the map's centre.", {
      min: -1e12,
      max: 1e12,
      unit: "m",
      handle: "place",
    }),
    radius: metres("Where it meets level ground. Default: half the map's shorter side.", {
      above: 0,
      handle: "radius",
    }),
  },
  endless: ({ center, radius }) =>
    (!!center && !!radius) || { instead: "give it a center and a radius" },
  prepare({ grid: { width, height, cell, endless }, options }) {
    const half = [width * cell[0] / 2, height * cell[1] / 2];
    const { center = half, radius = Math.min(...half) } = options;
    // On a map it is one hill, which a fly-by mirrors rather than go on over level ground.
    return { holes: false, finite: !endless, center, radius };
  },
  kernel(out, { grid, options, prepared: { center, radius } }) {
    const { cell } = grid, offset = sampleOffset(grid);
    const profile = PROFILES[options.shape];
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y);
      const south = (y + offset) * cell[1] - center[1];
      for (let i = 0; i < row.length; i++) {
        const east = (out.x + i + offset) * cell[0] - center[0];
        row[i] = profile(Math.min(Math.sqrt(east * east + south * south) / radius, 1));
      }
    }
  },
});
