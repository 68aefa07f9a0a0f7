import { colourTable, evenly } from "../render/palette/ramp.ts";
import { joinPng, packRows, type PngLayout, rowsPerPiece } from "../io/formats/png/encode.ts";
import { hotLoop } from "../core/hot_loop.ts";
import type { Content, Input, Tools } from "../core/definition.ts";
import { rowOf } from "../core/field.ts";
import type { Pair } from "../core/grid.ts";

/** How a second map differs from a first. Where no cell has both heights, the figures are NaN. */
export interface Difference {
  /** The number of cells with a height in both. */
  cells: number;
  /** How many of them differ. */
  changed: number;
  /** The root mean square of the second minus the first. */
  rms: number;
  /** The mean of the second minus the first. */
  mean: number;
  /** The difference that is furthest from 0, with its sign. */
  largest: number;
  /** The column and row of the first cell that has it, or null if none differs. */
  largestAt: Pair | null;
  /** The number of holes that only the first has, and that only the second has. */
  holesOnly: [number, number];
}

/** Two maps on one grid, and the factors that bring them to one unit. */
export interface Maps {
  first: Input;
  second: Input;
  scales: Pair;
}

type Tally = Omit<Difference, "rms" | "mean"> & { sum: number; squares: number };

const SHADES = 255;
const RAMP = evenly(0x123a7a, 0x5b9bd5, 0xf7f7f7, 0xe8825a, 0x8f1420);

/** Measures the difference. */
export async function differenceOf(maps: Maps, tools: Tools): Promise<Difference> {
  const tally: Tally = {
    cells: 0,
    changed: 0,
    sum: 0,
    squares: 0,
    largest: 0,
    largestAt: null,
    holesOnly: [0, 0],
  };
  for await (const [a, b, y] of rowsOf(maps, tools)) tallyRow(tally, a, b, maps.scales, y);
  const { sum, squares, ...counts } = tally, { cells, largest } = tally;
  const rms = Math.sqrt(squares / cells);
  return { ...counts, rms, mean: sum / cells, largest: cells ? largest : NaN };
}

/**
 * A PNG that is blue where the second map is lower and red where it is higher, fully so at `span`.
 * A hole in one map is black, and a hole in both is transparent.
 */
export function pictureOf(maps: Maps, span: number, tools: Tools): Content {
  const { width, height } = maps.first.grid;
  const layout: PngLayout = { width, height, depth: 8, channels: 4 };
  const table = colourTable(RAMP, SHADES), rows = rowsPerPiece(layout), stride = 4 * width;
  async function* pieces() {
    const pixels = new Uint8Array(rows * stride);
    for await (const [a, b, y] of rowsOf(maps, tools)) {
      const end = (y % rows + 1) * stride;
      paintRow(pixels.subarray(end - stride, end), a, b, maps.scales, span, table);
      if (end === pixels.length || y === height - 1) {
        yield packRows(pixels.subarray(0, end), layout);
      }
    }
  }
  return joinPng(layout, pieces());
}

async function* rowsOf({ first, second }: Maps, { breathe }: Tools) {
  for await (const { rows, field, others: [other] } of first.strips({ beside: [second] })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      yield [rowOf(field, y), rowOf(other, y), y] as const;
      await breathe();
    }
  }
}

/** The difference of two heights. Each is first rounded as if stored in the other's unit. */
function minus(b: number, a: number, scales: Pair): number {
  return Math.fround(b * scales[1]) - Math.fround(a * scales[0]);
}

const tallyRow = hotLoop(
  (tally: Tally, a: Float32Array, b: Float32Array, scales: Pair, y: number) => {
    for (let x = 0; x < a.length; x++) {
      const difference = minus(b[x], a[x], scales);
      if (Number.isNaN(difference)) {
        if (!Number.isNaN(b[x])) tally.holesOnly[0]++;
        if (!Number.isNaN(a[x])) tally.holesOnly[1]++;
        continue;
      }
      tally.cells++;
      if (difference === 0) continue;
      tally.changed++;
      tally.sum += difference;
      tally.squares += difference * difference;
      if (Math.abs(difference) <= Math.abs(tally.largest)) continue;
      tally.largest = difference;
      tally.largestAt = [x, y];
    }
  },
);

const paintRow = hotLoop((
  pixels: Uint8Array,
  a: Float32Array,
  b: Float32Array,
  scales: Pair,
  span: number,
  table: Float32Array,
) => {
  for (let x = 0; x < a.length; x++) {
    const difference = minus(b[x], a[x], scales);
    const place = Math.min(Math.max(difference / span || 0, -1), 1);
    const shade = 3 * Math.round((place + 1) / 2 * (SHADES - 1));
    for (let c = 0; c < 3; c++) pixels[4 * x + c] = Number.isNaN(difference) ? 0 : table[shade + c];
    pixels[4 * x + 3] = Number.isNaN(a[x]) && Number.isNaN(b[x]) ? 0 : 255;
  }
});
