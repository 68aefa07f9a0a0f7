import { waterLevelOf, waterRow } from "../algorithms/water_level.ts";
import type { Input, Tools } from "../core/definition.ts";
import { indexOf, rowOf } from "../core/field.ts";
import type { Pair } from "../core/grid.ts";
import { figure } from "../core/text.ts";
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

/** What an output has been told of water. */
export interface WaterInputs {
  water?: Input;
  seaLevel?: number;
}

/** As `usualSpan`, of the ground that is dry. */
export async function drySpan(input: Input, { water, seaLevel }: WaterInputs): Promise<Pair> {
  if (!water) return usualSpan(input, seaLevel === undefined ? seaLevel : Math.fround(seaLevel));
  // A finding belongs to one terrain, so its name has to tell this ground from any other.
  const ground = await input.once("digest", async () => (await scanProxyOf(input)).statistics());
  return water.once(
    `dry span of ${Object.values(ground)} over ${seaLevel}`,
    () => findDrySpan(input, water, seaLevel),
  );
}

/** Tells of a sea that leaves no shore. A level of NaN is no sea. */
export async function noteIdleSea(input: Input, level: number, note: Tools["note"]): Promise<void> {
  if (Number.isNaN(level)) return;
  const { min, max } = await (await scanProxyOf(input)).statistics();
  if (level < min || level >= max) {
    const heights = `${figure(min)} to ${figure(max)}${input.relative ? "" : " m"}`;
    note(`the sea covers ${level < min ? "none" : "all"} of the map, whose heights are ${heights}`);
  }
}

async function findDrySpan(whole: Input, wholeWater: Input, seaLevel?: number): Promise<Pair> {
  const input = await scanProxyOf(whole), water = await scanProxyOf(wholeWater);
  const level = waterLevelOf(input, { water, seaLevel })!, { width, height } = input.grid;
  const step = Math.max(1, Math.floor(width * height / SAMPLES / 4));
  const levels = new Float32Array(width), samples: number[] = [];
  let min = Infinity, max = -Infinity;
  for await (const { rows, field, others } of input.strips({ beside: [water] })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      const heights = rowOf(field, y, rows), first = firstSample(y, step);
      waterRow(levels, field, others[0], level, y, rows);
      for (let x = 0; x < width; x++) {
        if (!Number.isNaN(levels[x]) || Number.isNaN(heights[x])) continue;
        min = Math.min(min, heights[x]);
        max = Math.max(max, heights[x]);
        if (x % step === first) samples.push(heights[x]);
      }
    }
  }
  return min <= max ? trimmed(samples, min, max) : await usualSpan(whole);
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
      for (let x = firstSample(y, step); x < width; x += step) {
        if (data[start + x] > floor) samples.push(data[start + x]);
      }
    }
  }
  return trimmed(samples, min, max);
}

/** Each row starts at a place of its own, so that the samples do not fall in columns. */
function firstSample(y: number, step: number): number {
  return Math.floor(y * Math.SQRT1_2 % 1 * step);
}

function trimmed(samples: number[], min: number, max: number): Pair {
  const sorted = Float32Array.from(samples).sort();
  const cut = Math.floor(TRIMMED * sorted.length);
  const low = sorted[cut], high = sorted[sorted.length - 1 - cut];
  const margin = ALLOWANCE * (high - low);
  return high > low ? [Math.max(min, low - margin), Math.min(max, high + margin)] : [min, max];
}
