import { type Kernel, kernel } from "../engine/kernel.ts";
import { mirrored } from "../maths/mirror.ts";
import type { Tools } from "../model/definition.ts";
import { type Field, holdWithin, indexOf, rowOf } from "../model/field.ts";
import { type Grid, grow, type Pair, type Region } from "../model/grid.ts";
import { blurLine, type Gaussian, gaussianOf } from "./gaussian_line.ts";

/** A Gaussian blur of some heights. */
export interface Blur {
  alongX: Gaussian;
  alongY: Gaussian;
  reach: Pair;
  /** The fields that it borrows. */
  scratch: number;
  range: Pair;
  holes: boolean;
}

/** The blur whose standard deviation is `radius` metres. */
export function blurOf(
  radius: number,
  { grid, range, holes }: { grid: Grid; range: Pair; holes: boolean },
): Blur {
  // Past twice its length a line is already level, so a wider curve would only cost more.
  const alongX = gaussianOf(Math.min(radius / grid.cell[0], 2 * grid.width));
  const alongY = gaussianOf(Math.min(radius / grid.cell[1], 2 * grid.height));
  return {
    alongX,
    alongY,
    reach: [alongX.reach, alongY.reach],
    scratch: holes ? 2 : 1,
    range,
    holes,
  };
}

/**
 * Blurs into `out`, with mirrored edges. One kernel blurs rows and stores them as columns, and runs
 * twice. A hole counts as 0, and the result is divided by the blurred share that is not a hole.
 */
export async function gaussianBlur(
  out: Field,
  { input, grid, parallel, borrowField }: Tools & { input: Field; grid: Grid },
  { alongX, alongY, range, holes }: Blur,
): Promise<void> {
  const rows = grow(out, [0, alongY.reach], grid);
  const turned = borrowField(transposed(rows));
  const shares = holes ? borrowField(turned) : undefined;
  const first = { from: input, to: turned, toShares: shares, length: grid.width };
  await parallel(blurringRows, rows, { ...first, gaussian: alongX, range });
  const second = { from: turned, fromShares: shares, to: out, length: grid.height };
  await parallel(blurringRows, transposed(out), { ...second, gaussian: alongY, range });
  if (holes) await parallel(restoringHoles, out, { out, input });
}

interface Pass {
  from: Field;
  to: Field;
  /** The share of each cell of `from`, and of `to`, that is not a hole. */
  fromShares?: Field;
  toShares?: Field;
  /** The length of a whole row. */
  length: number;
  gaussian: Gaussian;
  range: Pair;
}

/** Rows that are stored together, so that each write fills a whole cache line. */
const BLOCK = 16;

/** Blurs the rows of a band, and stores them as columns. */
export const blurringRows: Kernel<Pass, void> = kernel(import.meta.url, (band, pass) => {
  const { from, to, fromShares, toShares, length, gaussian, range } = pass;
  const { width } = band;
  const line = new Float64Array(width + 2 * gaussian.reach);
  const shareLine = new Float64Array(line.length);
  const blurred = new Float64Array(line.length);
  const block = new Float32Array(Math.min(BLOCK, band.height) * width);
  const shareBlock = new Float32Array(fromShares || toShares ? block.length : 0);
  const start = band.x - gaussian.reach;

  for (let top = band.y; top < band.y + band.height; top += BLOCK) {
    const rows = { ...band, y: top, height: Math.min(BLOCK, band.y + band.height - top) };
    for (let j = 0; j < rows.height; j++) {
      const row = block.subarray(j * width, (j + 1) * width);
      const shares = shareBlock.subarray(j * width, (j + 1) * width);
      readLine(line, from, start, top + j, length);
      if (fromShares) readLine(shareLine, fromShares, start, top + j, length);
      const partial = toShares ? splitHoles(line, shareLine) : fromShares && !allOnes(shareLine);
      if (partial) blurLine(blurred, shareLine, gaussian, [0, 1]);
      if (partial) shares.set(blurred.subarray(0, width));
      else shares.fill(1);
      blurLine(blurred, line, gaussian, range);
      row.set(blurred.subarray(0, width));
      if (partial && fromShares) divide(row, shares);
      if (!toShares) holdWithin(row, range);
    }
    storeTurned(to, block, rows);
    if (toShares) storeTurned(toShares, shareBlock, rows);
  }
});

/** Puts the input's holes back into a band. */
export const restoringHoles: Kernel<{ out: Field; input: Field }, void> = kernel(
  import.meta.url,
  (band, { out, input }) => {
    for (let y = band.y; y < band.y + band.height; y++) {
      const to = rowOf(out, y), from = rowOf(input, y, out);
      for (let i = 0; i < to.length; i++) if (Number.isNaN(from[i])) to[i] = NaN;
    }
  },
);

function transposed({ x, y, width, height }: Region): Region {
  return { x: y, y: x, width: height, height: width };
}

function readLine(line: Float64Array, from: Field, start: number, y: number, length: number): void {
  const origin = indexOf(from, 0, y);
  const left = Math.max(0, -start), right = Math.min(line.length, length - start);
  line.set(from.data.subarray(origin + start + left, origin + start + right), left);
  for (let i = 0; i < left; i++) line[i] = from.data[origin + mirrored(start + i, length)];
  for (let i = right; i < line.length; i++) {
    line[i] = from.data[origin + mirrored(start + i, length)];
  }
}

/** Turns holes into heights of 0 with a share of 0. Returns whether there were any. */
function splitHoles(line: Float64Array, shares: Float64Array): boolean {
  let found = false;
  for (let i = 0; i < line.length; i++) {
    if (!Number.isNaN(line[i])) continue;
    if (!found) shares.fill(1);
    found = true;
    line[i] = shares[i] = 0;
  }
  return found;
}

function allOnes(line: Float64Array): boolean {
  for (let i = 0; i < line.length; i++) if (line[i] !== 1) return false;
  return true;
}

function divide(row: Float32Array, shares: Float32Array): void {
  for (let i = 0; i < row.length; i++) row[i] /= shares[i];
}

function storeTurned(to: Field, block: Float32Array, { x, y, width, height }: Region): void {
  const { data } = to;
  for (let i = 0, k = indexOf(to, y, x); i < width; i++, k += to.width) {
    for (let j = 0; j < height; j++) data[k + j] = block[j * width + i];
  }
}
