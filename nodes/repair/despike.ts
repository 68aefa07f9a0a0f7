import { firstFrom } from "../../lib/algorithms/search.ts";
import type { Input } from "../../lib/core/definition.ts";
import { copyRegion, indexOf } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { USUAL_THRESHOLD } from "../../lib/algorithms/repair/spike_shape.ts";
import { findSpikes, type Spikes } from "../../lib/algorithms/repair/spikes.ts";

/** Options for {@linkcode despike}. */
export interface DespikeOptions {
  /** How many times the ground's roughness a spike must stand out by. Lower finds more. */
  threshold?: number;
}

/**
 * Removes spikes and pits, alone or in small clusters.
 *
 * @example
 * ```ts
 * import { build, despike, heightmap } from "../../mod.ts";
 * const data = new Float32Array(81).fill(20).with(40, 900);
 * await build(despike(heightmap({ width: 9, height: 9, data })));
 * ```
 */
export const despike: Filter<DespikeOptions> = filter({
  name: "despike",
  url: import.meta.url,
  summary: "Removes spikes and pits, alone or in small clusters.",
  details: "A spike is up to 9 cells that jump from the ground on every side, or a taller, " +
    "ragged mass with such a tip, so summits, cliffs, walls and ditches stay. It and the damaged " +
    "cells joined to it take their heights from the ground around them. Other cells come out " +
    "bit for bit. A range in metres that is the map's extremes shrinks to the ground's.",
  options: {
    threshold: number(
      "How many times the ground's roughness a spike must stand out by. Lower finds more.",
      { default: USUAL_THRESHOLD, min: 1, max: 1e6 },
    ),
  },
  reportsChange: true,
  surveys: true,
  endless: { instead: "use smooth-curvature" },
  async prepare({ input, options, parallel, breathe }) {
    const spikes = await findSpikes(input, { parallel, breathe }, options.threshold);
    return { range: await rangeWithout(spikes, input), holes: input.holes, spikes };
  },
  kernel(out, { input, grid, prepared: { spikes: { cells, heights } } }) {
    copyRegion(out, input);
    const end = (out.y + out.height) * grid.width;
    for (let k = firstFrom(cells, out.y * grid.width); cells[k] < end; k++) {
      const x = cells[k] % grid.width, y = (cells[k] - x) / grid.width;
      if (x >= out.x && x < out.x + out.width) out.data[indexOf(out, x, y)] = heights[k];
    }
  },
});

/**
 * The range once the spikes are gone. It is measured again if it was just the map's extremes; a
 * stated one stays.
 */
async function rangeWithout({ heights, rest }: Spikes, input: Input): Promise<Pair> {
  if (input.relative || heights.length === 0) return input.range;
  const { min, max } = await input.statistics();
  if (min !== input.range[0] || max !== input.range[1]) return input.range;
  return [
    heights.reduce((a, b) => Math.min(a, b), rest[0]),
    heights.reduce((a, b) => Math.max(a, b), rest[1]),
  ];
}
