import { type Kernel, kernel } from "../../core/kernel.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { mapAround, mirrored } from "../mirror.ts";
import type { Tools } from "../../core/definition.ts";
import { type Field, holdWithin, indexOf, rowOf } from "../../core/field.ts";
import { type Grid, grow, type Pair, type Region, wholeOf } from "../../core/grid.ts";
import type { BlurLattice } from "./gaussian_lattice.ts";
import { columnBlurOf, lineBlurOf } from "./gaussian_passes.ts";
import { type Gaussian, gaussianOf } from "./gaussian_shape.ts";
import { blurringSparse, latticesOf } from "./gaussian_sparse.ts";

/** A Gaussian blur of some heights. */
export interface Blur {
  alongX: Gaussian;
  alongY: Gaussian;
  /** For the cells among holes, if there may be any. */
  lattices?: readonly [BlurLattice, BlurLattice];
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
  const { width, height } = wholeOf(grid);
  const sigmas: Pair = [
    Math.min(radius / grid.cell[0], 2 * width),
    Math.min(radius / grid.cell[1], 2 * height),
  ];
  const [alongX, alongY] = sigmas.map(gaussianOf);
  const lattices = holes ? latticesOf(grid, sigmas) : undefined;
  const [x, y] = lattices ?? [alongX, alongY];
  const reach: Pair = [x.reach, y.reach];
  return { alongX, alongY, lattices, reach, scratch: holes ? 3 : 1, range, holes };
}

/**
 * Blurs into `out`, with mirrored edges: along the rows, and then down the columns. A hole counts
 * as 0, and the result is divided by the blurred share that is not a hole.
 */
export async function gaussianBlur(
  result: Field,
  context: Tools & { input: Field; grid: Grid },
  { alongX, alongY, lattices, range, reach }: Blur,
): Promise<void> {
  const { parallel, borrow, borrowField } = context;
  const [grid, moved] = mapAround(result, reach, context.grid);
  const out = moved(result), input = moved(context.input);
  const half = borrowField(grow(out, [0, alongY.reach], grid));
  const gaps = lattices
    ? { shares: borrowField(half), holed: new Uint8Array(borrow(half.height)) }
    : undefined;
  const work = { input, half, out, grid, alongX, alongY, range, gaps };
  const slow = Math.max(alongX.reach, alongY.reach) > SLOW_REACH;
  await parallel(blurringRows, half, work, { slow });
  const shares = gaps?.holed.includes(1) ? borrowField(out) : undefined;
  const columns = Math.min(COLUMNS, RING_CELLS / (alongY.reach + 1));
  // A band grows to eight times its reach.
  await parallel(blurringColumns, transposed(out), { ...work, shares }, {
    reach: columns / 8,
    slow,
  });
  if (!shares || !lattices) return;
  const split = { reach: lattices[1].reach, slow };
  // Lone holes are no trouble to boxes, and taps miss only the far tail.
  const solid = "taps" in alongX && "taps" in alongY ? 0.5 : 0.95;
  // The lattices are fixed to the world, so the fields go back to their places in it.
  const fields = { input: context.input, out: result, shares: { ...result, data: shares.data } };
  await parallel(blurringSparse, result, { ...fields, solid, lattices, range }, split);
}

interface Work extends Pick<Blur, "alongX" | "alongY" | "range"> {
  input: Field;
  /** The input, blurred along its rows. */
  half: Field;
  out: Field;
  grid: Grid;
  /** For those rows of `half` that are `holed`, the share of each cell that is not a hole. */
  gaps?: { shares: Field; holed: Uint8Array };
  /** The same for `out`, if any row is holed. */
  shares?: Field;
}

/** Past this reach, a band may take long. */
const SLOW_REACH = 100;

/** About so many columns go down together: enough to read memory in long runs. */
const COLUMNS = 512;

/** Fewer do if their reach would hold more cells than this. */
const RING_CELLS = 2 ** 18;

/** Blurs the rows of a band. */
export const blurringRows: Kernel<Work, void> = kernel(import.meta.url, (band, work) => {
  const { input, half, grid, alongX, range, gaps } = work;
  const line = new Float32Array(band.width + 2 * alongX.reach);
  const shareLine = new Float32Array(gaps ? line.length : 0);
  const blur = lineBlurOf(alongX, range), blurShares = lineBlurOf(alongX, [0, 1]);
  for (let y = band.y; y < band.y + band.height; y++) {
    checkCancelled();
    const out = rowOf(half, y);
    readLine(line, input, band.x - alongX.reach, y, grid.width);
    blur(out, line);
    if (!gaps) continue;
    // A running sum keeps a hole to its end, which spares a search of every line.
    const holed = "taps" in alongX ? out.includes(NaN) : Number.isNaN(out.at(-1));
    gaps.holed[y - half.y] = Number(holed);
    if (!holed) continue;
    splitHoles(line, shareLine);
    blur(out, line);
    blurShares(rowOf(gaps.shares, y), shareLine);
  }
}, "gaussian.blurringRows");

/** Blurs some columns, which it is given as rows. */
export const blurringColumns: Kernel<Work, void> = kernel(import.meta.url, (turned, work) => {
  const { half, out, grid, alongX, alongY, range, shares } = work;
  const band = transposed(turned), { reach } = alongY;
  const blur = columnBlurOf(alongY, band.width, range);
  const normalise = shares && normaliserOf(band, work);
  // Rounding is far finer than float32 is at the larger bound, but not at a much smaller one.
  const [small, large] = range.map(Math.abs).sort((a, b) => a - b);
  const mayStray = small > 0 && small < large * (alongX.reach + reach + 1) / 2 ** 20;
  for (let y = band.y - 2 * reach; y < band.y + band.height; y++) {
    checkCancelled();
    const entering = mirrored(y + reach, grid.height);
    const row = y < band.y ? undefined : rowOf(out, y, band);
    blur(rowOf(half, entering, band), row);
    normalise?.(entering, y, row);
    if (row && mayStray) holdWithin(row, range);
  }
}, "gaussian.blurringColumns");

/**
 * Gives the last step of normalised convolution: it divides a row by its blurred weights, and puts
 * its holes back. It does nothing far from holes.
 */
function normaliserOf(band: Region, { input, half, alongY, range, gaps, shares: kept }: Work) {
  const { shares, holed } = gaps!;
  const ones = new Float32Array(band.width).fill(1), blurred = ones.slice();
  const blur = columnBlurOf(alongY, band.width, [0, 1]);
  const span = 2 * alongY.reach + 1;
  let sinceHole = Infinity;
  return (entering: number, y: number, row?: Float32Array): void => {
    const next = holed[entering - half.y] ? rowOf(shares, entering, band) : ones;
    if (next !== ones && next.some((share) => share !== 1)) {
      if (sinceHole === Infinity) { for (let n = 0; n < span; n++) blur(ones); }
      sinceHole = 0;
    } else sinceHole++;
    if (sinceHole <= span) blur(next, blurred);
    if (row) rowOf(kept!, y, band).set(sinceHole < span ? blurred : ones);
    if (row && sinceHole < span) divide(row, blurred, rowOf(input, y, band), range);
  };
}

const divide = hotLoop(
  (row: Float32Array, shares: Float32Array, input: Float32Array, range: Pair) => {
    const [low, high] = range;
    for (let i = 0; i < row.length; i++) {
      if (shares[i] !== 1) row[i] = Math.min(Math.max(row[i] / shares[i], low), high);
      if (Number.isNaN(input[i])) row[i] = NaN;
    }
  },
);

function transposed({ x, y, width, height }: Region): Region {
  return { x: y, y: x, width: height, height: width };
}

function readLine(line: Float32Array, from: Field, start: number, y: number, length: number): void {
  const origin = indexOf(from, 0, y);
  const left = Math.max(0, -start), right = Math.min(line.length, length - start);
  line.set(from.data.subarray(origin + start + left, origin + start + right), left);
  for (let i = 0; i < left; i++) line[i] = from.data[origin + mirrored(start + i, length)];
  for (let i = right; i < line.length; i++) {
    line[i] = from.data[origin + mirrored(start + i, length)];
  }
}

/** Turns holes into heights of 0 with a share of 0. */
function splitHoles(line: Float32Array, shares: Float32Array): void {
  for (let i = 0; i < line.length; i++) shares[i] = Number.isNaN(line[i]) ? line[i] = 0 : 1;
}
