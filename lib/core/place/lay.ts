// The resampler behind masks, sets of files, `reproject`, `rotate` and web tiles.

import type { Tools } from "../definition.ts";
import { bandOf, type Field, holdWithin, indexOf, rowOf } from "../field.ts";
import { intersection, isEmpty, type Pair, type Region, squaresOf } from "../grid.ts";
import { hotLoop } from "../hot_loop.ts";
import { type Kernel, kernel } from "../kernel.ts";
import { averageInto } from "./average.ts";
import { WIDEST_CURVE } from "./curve.ts";
import { BLOCK, interpolateInto } from "./interpolate.ts";
import type { Mapping } from "./mapping.ts";
import {
  areaOf,
  COLUMN,
  largestStep,
  type Lattice,
  type Piece,
  piecesIn,
  ROW,
  stepAt,
  valueAt,
  wrapped,
} from "./piece.ts";

/** The most cells of the source for one band, so that a cancel is prompt. */
const BAND_SOURCE_CELLS = 2 ** 21;

interface Laying {
  out: Field;
  source: Field;
  lattice: Lattice;
  range?: Pair;
}

/**
 * Fills `out`, which is in shared memory, with heights from another grid. `source` is in shared
 * memory too, and covers `mapping.sourceRegion(out)`. A cell is a hole if the one under its centre
 * is, or is off that grid. Cells that line up keep their heights to the bit. A slope carries on for
 * the half cell up to an edge or a hole, so give the `range` if one has been promised.
 */
export async function layInto(
  out: Field,
  source: Field,
  mapping: Mapping,
  { parallel, breathe }: Pick<Tools, "parallel" | "breathe">,
  range?: Pair,
): Promise<void> {
  const needed = mapping.sourceRegion(out);
  if (isEmpty(needed)) return void out.data.fill(NaN);
  const perRow = needed.width * needed.height / out.height;
  const split = perRow > 16 * out.width
    ? { rows: Math.ceil(BAND_SOURCE_CELLS / perRow), slow: perRow > 8 * BAND_SOURCE_CELLS }
    : {};
  const lattice = await mapping.latticeOf(out, breathe);
  await parallel(laying, out, { out, source, lattice, range }, split);
}

/** {@linkcode layRows} on any thread. */
export const laying: Kernel<Laying, void> = kernel(
  import.meta.url,
  (band, { out, source, lattice, range }) => layRows(bandOf(out, band), source, lattice, range),
  "lay.laying",
);

/** {@linkcode layInto} for a kernel. A cell's height never depends on which region `out` is. */
export function layRows(out: Field, source: Field, lattice: Lattice, range?: Pair): void {
  out.data.fill(NaN);
  if (isEmpty(source)) return;
  for (const [piece, part] of piecesIn(lattice, out)) {
    if (lattice.method === "copy") copyInto(out, part, source, piece, lattice);
    else sampleInto(out, part, source, piece, lattice);
  }
  if (!range || lattice.method === "copy") return;
  for (let y = out.y; y < out.y + out.height; y++) holdRow(rowOf(out, y), range);
}

const holdRow = hotLoop(holdWithin);

function sampleInto(out: Field, part: Region, source: Field, piece: Piece, lattice: Lattice): void {
  const area = areaOf(piece), most = [largestStep(piece, COLUMN), largestStep(piece, ROW)];
  const [left, top] = [(part.x - area.x) % BLOCK, (part.y - area.y) % BLOCK];
  const blocks = {
    x: part.x - left,
    y: part.y - top,
    width: part.width + left,
    height: part.height + top,
  };
  for (const block of squaresOf(blocks, BLOCK)) {
    const { x, y, width, height } = intersection({ ...block, width: BLOCK, height: BLOCK }, area);
    const [across, down] = [COLUMN, ROW].map((axis, n) =>
      Math.min(most[n], stepAt(piece, axis, x - area.x + width / 2, y - area.y + height / 2))
    );
    const sample = Math.max(across, down) > WIDEST_CURVE ? averageInto : interpolateInto;
    sample(out, intersection(block, part), source, piece, lattice, [across, down]);
  }
}

function copyInto(out: Field, part: Region, source: Field, piece: Piece, lattice: Lattice): void {
  for (let y = part.y; y < part.y + part.height; y++) {
    const [i, j] = [COLUMN, ROW].map((axis) =>
      Math.floor(valueAt(piece, axis, part.x - piece[0] + 0.5, y - piece[1] + 0.5))
    );
    copyRow(rowOf(out, y, part), source, lattice, i, j, piece);
  }
}

const copyRow = hotLoop((
  row: Float32Array,
  source: Field,
  lattice: Lattice,
  i: number,
  j: number,
  piece: Piece,
): void => {
  const { x, y, data } = source, right = x + source.width, bottom = y + source.height;
  const across = piece[COLUMN + 1], down = piece[ROW + 1];
  for (let k = 0; k < row.length; k++, i += across, j += down) {
    const column = wrapped(i, lattice);
    if (column >= x && column < right && j >= y && j < bottom) {
      row[k] = data[indexOf(source, column, j)];
    }
  }
});
