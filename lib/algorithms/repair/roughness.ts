import type { Input, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { heightAt } from "./surroundings.ts";

/** How rough a map's rough ground is: 95th percentiles, in which spikes do not count. */
export interface Roughness {
  /** The difference in height from one cell to the next. */
  rise: number;
  /** The difference from one rise to the next. */
  bend: number;
}

const SAMPLES = 2 ** 17;

/** So many of the largest samples are always passed over, as spikes can line up by chance. */
const CHANCE = 0.004;

/** Samples a whole map. Level ground is left out, so that a sea does not make its land a spike. */
export async function roughnessOf(
  input: Input,
  { breathe }: Pick<Tools, "breathe">,
): Promise<Roughness> {
  const { width, height } = input.grid;
  const step = Math.ceil(width * height / SAMPLES);
  const rises: number[] = [], bends: number[] = [];
  for await (const { rows, field } of input.strips({ reach: 4 })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      // Each row starts at a place of its own, so that the samples do not fall in columns.
      for (let x = Math.floor(y * Math.SQRT1_2 % 1 * step); x < width; x += step) {
        for (let east = 0; east < 2; east++) {
          const rise = lastingRise(field, x, y, east), bend = lastingBend(field, x, y, east);
          if (rise >= 0) rises.push(rise);
          if (bend >= 0) bends.push(bend);
        }
      }
    }
    await breathe();
  }
  const rise = highOf(rises);
  // Among dense holes, few runs of cells are long enough to show a lasting bend.
  return { rise, bend: bends.length < rises.length / 10 ? rise : highOf(bends) };
}

/** The 95th percentile of the samples that are not 0. */
function highOf(samples: number[]): number {
  const sorted = Float32Array.from(samples).filter((sample) => sample > 0).sort();
  const above = Math.max(0.05 * sorted.length, CHANCE * samples.length);
  return sorted[Math.floor(sorted.length - above)] ?? 0;
}

/** The second difference at a cell, along x (`east` is 1) or y (0). NaN if a cell is missing. */
export function bendAt(field: Field, x: number, y: number, east: number): number {
  const south = 1 - east;
  return Math.abs(
    heightAt(field, x - east, y - south) + heightAt(field, x + east, y + south) -
      2 * heightAt(field, x, y),
  );
}

/** A rise that goes on for some cells, which a spike's does not. NaN if a cell is missing. */
function lastingRise(field: Field, x: number, y: number, east: number): number {
  const at = (n: number) => heightAt(field, x + n * east, y + n * (1 - east));
  const near = at(1) - at(0), ahead = at(4) - at(0), behind = at(1) - at(-3);
  if (Number.isNaN(near + ahead + behind)) return NaN;
  if (near * ahead <= 0 || near * behind <= 0) return 0;
  return Math.min(Math.abs(near), Math.abs(ahead), Math.abs(behind));
}

/** The least of three bends that share no cell. */
function lastingBend(field: Field, x: number, y: number, east: number): number {
  const at = (n: number) => bendAt(field, x + n * east, y + n * (1 - east), east);
  return Math.min(at(-3), at(0), at(3));
}
