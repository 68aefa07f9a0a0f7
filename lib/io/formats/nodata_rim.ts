// Resampling blends an undeclared no-data value into the ground around it. This finds that rim.

import type { Tools } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { SampleBand, Scan } from "./guess_nodata.ts";

/** How the ground meets the floor, which is the cells at a no-data value. In stored units. */
export interface Border {
  /** True if the floor is an area, not a line, and most of the ground is far from its value. */
  apart: boolean;
  /** True if the ground next to the floor is far steeper than the rest. */
  blended: boolean;
  /** True if the floor ends in cliffs. */
  walled: boolean;
  /** Cells of the floor that hold a number, not a hole. */
  numbers: number;
  /** Pairs of neighbours of which one is floor. */
  edges: number;
  /** The median step between other neighbours that differ, to within a factor of 2. */
  usualStep: number;
}

/** Cells within this share of the value are floor too, as resampling rounds. */
const ROUNDING = 1e-4;
/** The most cells by which a hole is widened. */
const WIDEST = 128;

/** The least step that is too steep for this map's ground. */
function steepStep(value: number, usualStep: number): number {
  return Math.max(30, Math.abs(value) / 500, 8 * usualStep);
}

/**
 * Visits each row as its cells' signed distances from the value, with the two rows above it. The
 * floor is 0. Holes are floor if the value was `given`, as it has become holes already.
 */
async function eachRow(
  bands: AsyncIterable<SampleBand>,
  value: number,
  given: boolean,
  visit: (rows: Float32Array[], band: SampleBand, y: number) => void,
): Promise<void> {
  const slack = ROUNDING * Math.abs(value);
  let rows: Float32Array[] = [];
  for await (const band of bands) {
    const { width, scale, offset } = band;
    if (band.y === 0) rows = [0, 1, 2].map(() => new Float32Array(width).fill(NaN));
    for (let y = band.y; y < band.y + band.height; y++) {
      rows.unshift(rows.pop()!);
      const samples = rowOf(band, y), [row] = rows;
      for (let i = 0; i < width; i++) {
        const away = (samples[i] - offset) / scale - value;
        row[i] = Math.abs(away) <= slack || (given && Number.isNaN(away)) ? 0 : away;
      }
      visit(rows, band, y);
    }
  }
}

/** Measures a floor's border, in one pass over the map. */
export async function borderOf(
  bands: AsyncIterable<SampleBand>,
  value: number,
  given: boolean,
): Promise<Border> {
  const size = Math.abs(value);
  /** Counts of steps, by the leading zeros of their sixteenths. */
  const steps = new Float64Array(33);
  let level = 0, edges = 0, drop = 0, pairs = 0, sloping = 0, inner = 0, innerSum = 0;
  let ground = 0, far = 0, numbers = 0;
  /** Takes three cells in a line, and counts the pair of the first two. */
  const tally = (a: number, b: number, c: number) => {
    const step = Math.abs(a - b);
    if (Number.isNaN(step)) return;
    if (a === 0 && b === 0) return void level++;
    if (a === 0 || b === 0) {
      edges++;
      drop += step;
    } else {
      pairs++;
      if (step > 0) {
        sloping++;
        steps[Math.clz32(Math.min(16 * step, 2 ** 31))]++;
      }
    }
    const next = Math.abs(b - (a || c));
    if (b === 0 || (a === 0) === (c === 0) || Number.isNaN(next + c)) return;
    inner++;
    innerSum += next;
  };
  await eachRow(bands, value, given, ([row, above, higher], band, y) => {
    const samples = rowOf(band, y);
    for (let i = 0; i < row.length; i++) {
      const away = Math.abs(row[i]);
      if (away > 0) ground++;
      if (away > size / 4) far++;
      if (away === 0 && !Number.isNaN(samples[i])) numbers++;
      if (i > 0) tally(row[i], row[i - 1], i > 1 ? row[i - 2] : NaN);
      tally(row[i], above[i], higher[i]);
    }
  });
  let zeros = 32;
  for (let seen = steps[zeros]; seen < sloping / 2;) seen += steps[--zeros];
  // On level ground, the only steps are those of the rim.
  const usualStep = sloping > pairs / 10 ? 2 ** (27.5 - zeros) : 0;
  const steep = steepStep(value, usualStep);
  return {
    apart: level >= 64 && level > edges && far > ground / 2,
    blended: far > ground / 2 && innerSum / inner > steep,
    walled: drop / edges > Math.max(size / 4, steep),
    numbers,
    edges,
    usualStep,
  };
}

/** The cells that a no-data value has spoiled: runs of columns, widened in every direction. */
export class Rim {
  /** For each file and row, the start and end of each run. */
  readonly #runs = new Map<string, number[][]>();
  /** The cells by which the runs are widened. */
  width = 0;

  /** Finds the rim of a value that the user gave, if it has one. */
  static async of(scan: Scan, value: number, tools: Tools): Promise<Rim | undefined> {
    const { blended, walled, numbers, edges, usualStep } = await borderOf(scan(tools), value, true);
    if (!blended && !(walled && numbers > 0)) return undefined;
    const rim = new Rim(), size = Math.abs(value), steep = steepStep(value, usualStep);
    // A small void is blended away, and leaves only a pit that no ground has.
    const pit = blended ? Math.max(size / 32, 4 * steep) : Infinity;
    let nearHalf = 0;
    await eachRow(scan(tools), value, true, ([row, above], { file }, y) => {
      if (y === 0) rim.#runs.set(file, []);
      const runs: number[] = rim.#runs.get(file)![y] = [];
      for (let i = 0; i < row.length; i++) {
        const left = i > 0 ? Math.abs(row[i] - row[i - 1]) : 0;
        const step = Math.max(left || 0, Math.abs(row[i] - above[i]) || 0);
        if (row[i] !== 0 && step > steep && Math.abs(row[i]) < size / 2) nearHalf++;
        if (row[i] !== 0 && step <= pit) continue;
        if (runs.at(-1) === i) runs[runs.length - 1]++;
        else runs.push(i, i + 1);
      }
    });
    // A filter is symmetric, so the faint outer half of the rim is as wide as the inner half.
    if (blended) rim.width = Math.min(WIDEST, Math.ceil(2 * nearHalf / edges) + 1);
    return rim;
  }

  /** Makes holes of the rim in some cells of a file. */
  mark(band: Field, file: string): void {
    const rows = this.#runs.get(file) ?? [], { width } = this;
    for (let y = band.y; y < band.y + band.height; y++) {
      const row = rowOf(band, y);
      for (const runs of rows.slice(Math.max(0, y - width), y + width + 1)) {
        for (let k = 0; k < runs.length; k += 2) {
          const [from, to] = [runs[k] - width - band.x, runs[k + 1] + width - band.x];
          if (to > 0) row.fill(NaN, Math.max(0, from), to);
        }
      }
    }
  }
}
