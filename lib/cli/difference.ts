import { colourTable, evenly } from "../render/palette/ramp.ts";
import { packPicture, type PictureLayout, type PicturePiece } from "../io/formats/picture/pack.ts";
import { pictureSaver } from "../io/formats/picture/save.ts";
import { withZlib } from "../io/formats/zlib.ts";
import { type Kernel, kernel } from "../core/kernel.ts";
import type { OutputContext } from "../core/spec.ts";
import { hotLoop } from "../core/hot_loop.ts";
import type { Input, Tools } from "../core/definition.ts";
import { type Field, rowOf } from "../core/field.ts";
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
 * Saves a picture that is blue where the second map is lower and red where it is higher, fully so
 * at `span`. A hole in one map is black, and a hole in both is transparent.
 */
export function saveDifference(
  { first, second, scales }: Maps,
  span: number,
  tools: Omit<OutputContext<unknown>, "input" | "options">,
): Promise<void> {
  const picture = { channels: 4, transparent: true, viewed: true } as const;
  const save = pictureSaver(first, { ...picture, beside: [second] }, tools);
  const table = colourTable(RAMP, SHADES);
  return tools.eachPart((part) =>
    save(
      part,
      ({ rows, field: a, others: [b] }, layout, split) =>
        tools.parallel(painting, rows, { a, b, scales, span, table, layout }, split),
    )
  );
}

/** Draws a band of that picture, and compresses it. */
export const painting: Kernel<
  { a: Field; b: Field; scales: Pair; span: number; table: Float32Array; layout: PictureLayout },
  PicturePiece
> = withZlib(kernel(import.meta.url, (band, { a, b, scales, span, table, layout }) => {
  const stride = 4 * band.width, pixels = new Uint8Array(stride * band.height);
  for (let j = 0, y = band.y; j < band.height; j++, y++) {
    const row = pixels.subarray(j * stride, (j + 1) * stride);
    paintRow(row, rowOf(a, y, band), rowOf(b, y, band), scales, span, table);
  }
  return packPicture(pixels, band.width, layout);
}));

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
