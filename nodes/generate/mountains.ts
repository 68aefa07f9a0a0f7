import { checkCancelled } from "../../lib/engine/bands.ts";
import { UsageError } from "../../lib/core/errors.ts";
import type { Attractor } from "../../lib/algorithms/attractors.ts";
import { findExtremes } from "./mountains/extremes.ts";
import { chance, hash } from "../../lib/core/hash.ts";
import { Massif } from "./mountains/massif.ts";
import { planStrips } from "./mountains/strips.ts";
import { rowOf } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Generator, generator } from "../../lib/engine/node.ts";
import { list, record } from "../../lib/core/options/kinds.ts";
import { fraction, integer, number, pair, seed } from "../../lib/core/options/numbers.ts";

export type { Attractor };

/** Options for {@linkcode mountains}. */
export interface MountainsOptions {
  /** How many peaks are dropped at random. */
  peaks?: number;
  /** How many valleys are dropped at random. */
  valleys?: number;
  /** The range that each draws its gain from; the larger, the narrower. */
  gain?: number | Pair;
  /** The range that each draws its shape from: 1 is a cone, less a spire and more a dome. */
  shape?: number | Pair;
  /** Your own peaks and valleys, in place of the random ones. */
  attractors?: readonly Attractor[];
  /** How much the slopes are bent and cut into ridges; 0 gives the bare formula. */
  roughness?: number;
  /** Picks another random result. */
  seed?: number;
}

const MOST = 256;
const GAIN = { above: 0, max: 1e6 };
const SHAPE = { min: 0.1, max: 10 };
const RANGE = { single: true, order: "not-falling" } as const;
const PLACE = { min: -10, max: 10, required: true } as const;

/**
 * Makes a mountain range from a sum of peaks and valleys.
 *
 * @example
 * ```ts
 * import { build, mountains } from "../../mod.ts";
 * await build(mountains({ peaks: 7, seed: 3 }), { size: 64 });
 * ```
 */
export const mountains: Generator<MountainsOptions> = generator({
  name: "mountains",
  url: import.meta.url,
  summary: "Makes a mountain range from a sum of peaks and valleys.",
  details: "At a distance d, each adds `clamp(1 − gain · (d / width)^shape, 0, 1) · magnitude`, " +
    "where width is the map's. The sum is rescaled to span 0..1 (less about 1% at each end with " +
    "roughness, so that no crag is clipped), in the same way for any " +
    "resolution or region. The whole picture scales with the map's width, and its finest " +
    "gullies are about 1/200 of that apart: on a vast map, `blend` in some `noise` for detail.",
  options: {
    peaks: integer("How many peaks are dropped at random.", { default: 5, min: 0, max: MOST }),
    valleys: integer("How many valleys are dropped at random.", { default: 3, min: 0, max: MOST }),
    gain: pair("The range that each draws its gain from; the larger, the narrower.", {
      ...GAIN,
      ...RANGE,
      default: [2.5, 4],
    }),
    shape: pair(
      "The range that each draws its shape from: 1 is a cone, less a spire and more a dome.",
      { ...SHAPE, ...RANGE, default: [0.9, 1.2] },
    ),
    attractors: list(
      "Your own peaks and valleys, in place of the random ones.",
      record({
        x: number("Its centre, as a fraction of the map's width.", PLACE),
        y: number("Its centre, as a fraction of the map's height.", PLACE),
        gain: number("How quickly it falls away; the larger, the narrower.", {
          ...GAIN,
          required: true,
        }),
        shape: number("Its profile: 1 is a cone, less is a spire and more is a dome.", {
          ...SHAPE,
          required: true,
        }),
        magnitude: number("Its height: positive for a peak, negative for a valley.", {
          min: -1e9,
          max: 1e9,
          required: true,
        }),
      }),
      { min: 1, max: 2 * MOST },
    ),
    roughness: fraction(
      "How much the slopes are bent and cut into ridges; 0 gives the bare formula.",
      {
        default: 0.7,
      },
    ),
    seed: seed(),
  },
  settle({ peaks, valleys, attractors }) {
    if (!attractors && peaks + valleys === 0) {
      throw new UsageError("peaks and valleys must not both be 0");
    }
  },
  endless: { instead: "use noise --kind ridged" },
  prepare({ options, grid: { width, height, cell }, seed }) {
    const attractors = options.attractors ?? dropAttractors(options, seed);
    // Rounded, so that the last digit of a cell's size cannot make it depend on the resolution.
    const aspect = Number((height * cell[1] / (width * cell[0])).toPrecision(12));
    const massif = new Massif(attractors, aspect, options.roughness, seed);
    const centres = attractors.map(({ x, y }): Pair => [x, y]);
    // With roughness there is headroom, so the search need not be as close.
    const precision = 5e-4 * options.roughness;
    const extremes = findExtremes((xs, y) => massif.along(xs, y * aspect), centres, precision);
    const slow = attractors.length > 32;
    return { holes: false, slow, attractors, aspect, extremes };
  },
  kernel(out, { options: { roughness }, grid, seed, prepared: { attractors, aspect, extremes } }) {
    const massif = new Massif(attractors, aspect, roughness, seed);
    const cell = Math.max(1 / grid.width, aspect / grid.height);
    const strips = planStrips(massif, cell, extremes[1] - extremes[0]);
    for (let first = 0; first < out.width; first += strips.width) {
      const xs = new Float64Array(Math.min(strips.width, out.width - first))
        .map((_, i) => (out.x + first + i + 0.5) / grid.width);
      const heightsAt = strips.open(xs);
      for (let y = out.y; y < out.y + out.height; y++) {
        checkCancelled();
        const row = rowOf(out, y).subarray(first, first + xs.length);
        rescale(heightsAt((y + 0.5) / grid.height * aspect), row, extremes, 0.015 * roughness);
      }
    }
  },
});

function rescale(heights: Float64Array, row: Float32Array, extremes: Pair, headroom: number): void {
  const low = extremes[0], span = extremes[1] - low || Infinity;
  for (let i = 0; i < row.length; i++) row[i] = fit((heights[i] - low) / span, headroom);
}

/** Leaves room at both ends of 0..1, and eases into it any crag that the search has missed. */
function fit(place: number, headroom: number): number {
  const height = headroom + place * (1 - 2 * headroom);
  if (place > 1) return 1 - headroom * headroom / (2 * headroom + height - 1);
  if (place < 0) return headroom * headroom / (2 * headroom - height);
  return height;
}

/** Peaks are strung loosely along a line through the map, so that they form a range. */
function dropAttractors(
  { peaks, valleys, gain, shape }: { peaks: number; valleys: number; gain: Pair; shape: Pair },
  seed: number,
): Attractor[] {
  const heading = 2 * Math.PI * chance(seed, 0);
  const cos = Math.cos(heading), sin = Math.sin(heading);
  const drop = (count: number, isPeak: boolean) =>
    Array.from({ length: count }, (_, k) => {
      const own = hash(hash(seed, isPeak ? 1 : 2), k);
      const draw = (which: number, [low, high]: Pair) => low + (high - low) * chance(own, which);
      const along = 0.84 * ((k + draw(0, [0.1, 0.9])) / count - 0.5);
      const aside = isPeak ? draw(1, [-0.25, 0.25]) : draw(1, [0.2, 0.4]) * (k % 2 ? 1 : -1);
      return {
        x: 0.5 + along * cos - aside * sin,
        y: 0.5 + along * sin + aside * cos,
        gain: draw(2, gain),
        shape: draw(3, shape),
        magnitude: draw(4, isPeak ? [0.7, 1] : [-0.2, -0.08]),
      };
    });
  return [...drop(peaks, true), ...drop(valleys, false)];
}
