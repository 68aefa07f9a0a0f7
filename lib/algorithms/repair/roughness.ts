import type { Input, Tools } from "../../core/definition.ts";
import { type Field, indexOf } from "../../core/field.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { heightAt } from "./surroundings.ts";

/** How rough a map's rough ground is: 95th percentiles, in which spikes do not count. */
export interface Roughness {
  /** The difference in height from one cell to the next. */
  rise: number;
  /** The difference from one rise to the next. */
  bend: number;
}

const SAMPLES = 2 ** 17;

/** The cells that a sample reads to each side. */
const REACH = 4;

/** So many of the largest samples are always passed over, as spikes can line up by chance. */
const CHANCE = 0.004;

/** Samples a whole map. Level ground is left out, so that a sea does not make its land a spike. */
export async function roughnessOf(
  input: Input,
  { breathe }: Pick<Tools, "breathe">,
): Promise<Roughness> {
  const { width, height } = input.grid;
  const step = Math.ceil(width * height / SAMPLES);
  const rises = new Samples(), bends = new Samples();
  for await (const { rows, field } of input.strips({ reach: REACH })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      // Each row starts at a place of its own, so that the samples do not fall in columns.
      sampleRow(field, Math.floor(y * Math.SQRT1_2 % 1 * step), y, step, rises, bends);
    }
    await breathe();
  }
  const rise = rises.high;
  // Among dense holes, few runs of cells are long enough to show a lasting bend.
  return { rise, bend: bends.count < rises.count / 10 ? rise : bends.high };
}

/** Sizes that are at least 0. */
class Samples {
  count = 0;
  #positive = new Float32Array(2 ** 10);
  #length = 0;

  add(size: number): void {
    this.count++;
    if (this.#length === this.#positive.length) {
      const full = this.#positive;
      (this.#positive = new Float32Array(4 * full.length)).set(full);
    }
    if (Math.fround(size) > 0) this.#positive[this.#length++] = size;
  }

  /** The 95th percentile of those that are not 0. */
  get high(): number {
    const length = this.#length,
      rank = Math.floor(length - Math.max(0.05 * length, CHANCE * this.count));
    return rank >= 0 && rank < length ? ranked(this.#positive.subarray(0, length), rank) : 0;
  }
}

/**
 * What would be at an index if some positive numbers were sorted. Their bits rise with them, so
 * only those that share its leading bits need sorting.
 */
function ranked(values: Float32Array, rank: number): number {
  const bits = new Int32Array(values.buffer, 0, values.length), counts = new Int32Array(2 ** 12);
  for (let k = 0; k < bits.length; k++) counts[bits[k] >> 19]++;
  let leading = 0;
  while (rank >= counts[leading]) rank -= counts[leading++];
  const alike = new Float32Array(counts[leading]);
  for (let k = 0, n = 0; n < alike.length; k++) {
    if (bits[k] >> 19 === leading) alike[n++] = values[k];
  }
  return alike.sort()[rank];
}

/** The second difference at a cell, along x (`east` is 1) or y (0). NaN if a cell is missing. */
export function bendAt(field: Field, x: number, y: number, east: number): number {
  const south = 1 - east;
  return Math.abs(
    heightAt(field, x - east, y - south) + heightAt(field, x + east, y + south) -
      2 * heightAt(field, x, y),
  );
}

/** The heights along a line through a sample, which is in the middle. */
const line = new Float64Array(2 * REACH + 1);

/** Samples every `step`th cell of a row, along x and along y. A sample that lacks a cell is left out. */
const sampleRow = hotLoop(
  (field: Field, first: number, y: number, step: number, rises: Samples, bends: Samples) => {
    const { data, width } = field,
      innerRow = y - REACH >= field.y && y + REACH < field.y + field.height;
    for (let x = first; x < width; x += step) {
      const inner = innerRow && x >= REACH && x + REACH < width;
      for (let east = 0; east < 2; east++) {
        const stride = east ? 1 : width, middle = indexOf(field, x, y);
        for (let n = -REACH; n <= REACH; n++) {
          line[REACH + n] = inner
            ? data[middle + n * stride]
            : heightAt(field, x + n * east, y + n * (1 - east));
        }
        const rise = lastingRise(), bend = lastingBend();
        if (rise >= 0) rises.add(rise);
        if (bend >= 0) bends.add(bend);
      }
    }
  },
);

/** A rise that goes on for some cells of the line, which a spike's does not. */
function lastingRise(): number {
  const near = line[5] - line[4], ahead = line[8] - line[4], behind = line[5] - line[1];
  if (Number.isNaN(near + ahead + behind)) return NaN;
  if (near * ahead <= 0 || near * behind <= 0) return 0;
  return Math.min(Math.abs(near), Math.abs(ahead), Math.abs(behind));
}

/** The least of the line's three bends that share no cell. */
function lastingBend(): number {
  return Math.min(
    Math.abs(line[0] + line[2] - 2 * line[1]),
    Math.abs(line[3] + line[5] - 2 * line[4]),
    Math.abs(line[6] + line[8] - 2 * line[7]),
  );
}
