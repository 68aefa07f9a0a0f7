import type { Input } from "../core/definition.ts";
import { indexOf } from "../core/field.ts";
import type { Pair } from "../core/grid.ts";
import { scanProxyOf } from "./overview.ts";

const SAMPLES = 2 ** 16;

/** The share of the heights, at each end, that may be spikes. */
const TRIMMED = 0.005;

/** How far past the trimmed heights a span may reach, so that summits keep their gradient. */
const ALLOWANCE = 0.1;

/** The lowest and highest height over `floor`, leaving out the few that lie far from the rest. */
export function usualSpan(input: Input, floor = -Infinity): Promise<Pair> {
  return input.once(`usual span over ${floor}`, async () => {
    const span = await findSpan(await scanProxyOf(input), floor);
    // An overview may miss a speck of ground among holes.
    return Number.isNaN(span[0]) ? await findSpan(input, floor) : span;
  });
}

async function findSpan(input: Input, floor: number): Promise<Pair> {
  const { min: lowest, max, holes } = await input.statistics();
  const min = Math.min(Math.max(lowest, floor), max);
  const { width, height } = input.grid;
  const step = Math.max(1, Math.floor((width * height - holes) / SAMPLES));
  const samples: number[] = [];
  for await (const { rows, field } of input.strips()) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      const { data } = field, start = indexOf(field, 0, y);
      // Each row starts at a place of its own, so that the samples do not fall in columns.
      for (let x = Math.floor(y * Math.SQRT1_2 % 1 * step); x < width; x += step) {
        if (data[start + x] > floor) samples.push(data[start + x]);
      }
    }
  }
  const sorted = Float32Array.from(samples).sort();
  const cut = Math.floor(TRIMMED * sorted.length);
  const low = sorted[cut], high = sorted[sorted.length - 1 - cut];
  const margin = ALLOWANCE * (high - low);
  return high > low ? [Math.max(min, low - margin), Math.min(max, high + margin)] : [min, max];
}
