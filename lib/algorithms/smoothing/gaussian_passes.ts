import { rounderFor } from "../exact_sums.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import type { Pair } from "../../core/grid.ts";
import type { Boxes, Gaussian } from "./gaussian_shape.ts";

// All three boxes slide at once. What enters a box has that box's rounder added, which makes its
// sum exact, and cancels when it leaves. A ring holds what is in the box.

/** Blurs a line that has `reach` extra samples at each end. `out` is shorter by those. */
export type LineBlur = (out: Float32Array, line: Float32Array) => void;

/** Takes the next row, which must stay as it is, and gives the blur of the one `reach` before it. */
export type ColumnBlur = (entering: Float32Array, out?: Float32Array) => void;

/** The blur of lines whose samples lie in a range. */
export function lineBlurOf(gaussian: Gaussian, range: Pair): LineBlur {
  if ("taps" in gaussian) {
    let sums: Float64Array;
    return (out, line) =>
      applyTaps(out, sums ??= new Float64Array(out.length), gaussian.taps, (k) => line.subarray(k));
  }
  const factors = factorsOf(gaussian, range);
  const rings = [gaussian.side, gaussian.side, gaussian.last].map((side) => new Float64Array(side));
  return (out, line) => {
    rings.forEach((ring, box) => ring.fill(factors[box]));
    slideAlong(out, line, rings[0], rings[1], rings[2], factors);
  };
}

/** The blur of `width` columns whose samples lie in a range. */
export function columnBlurOf(gaussian: Gaussian, width: number, range: Pair): ColumnBlur {
  const rows = (count: number, value = 0) =>
    Array.from({ length: count }, () => new Float64Array(width).fill(value));
  let count = 0;
  if ("taps" in gaussian) {
    const last: Float32Array[] = [], side = 2 * gaussian.reach + 1, [sums] = rows(1);
    return (entering, out) => {
      last[count++ % side] = entering;
      if (out) applyTaps(out, sums, gaussian.taps, (k) => last[(count + k) % side]);
    };
  }
  const { side, last } = gaussian;
  const factors = factorsOf(gaussian, range), sums = rows(3), unwanted = new Float32Array(width);
  const rings = [side, side, last + 1].map((length, box) => rows(length, factors[box]));
  return (entering, out = unwanted) => {
    const slots = rings.map((ring) => ring[count % ring.length]);
    slideDown(out, entering, sums, slots, rings[2][++count % (last + 1)], factors);
  };
}

/** The three rounders, and the weights of the last box's sum and of its ends. */
function factorsOf({ side, last, endWeight }: Boxes, range: Pair): Float64Array {
  const rounders = [side, side * side, side * side * last].map((n) => rounderFor(range, 2 * n));
  const scale = 1 / (side * side * (last + 2 * endWeight));
  return Float64Array.of(...rounders, scale, scale * endWeight);
}

const slideAlong = hotLoop((
  out: Float32Array,
  line: Float32Array,
  ring1: Float64Array,
  ring2: Float64Array,
  ring3: Float64Array,
  factors: Float64Array,
): void => {
  const rounder1 = factors[0], rounder2 = factors[1], rounder3 = factors[2];
  const scale = factors[3], endScale = factors[4], twoRounders = 2 * rounder3;
  const count = line.length | 0, lag = count - out.length | 0;
  const side = ring1.length | 0, last = ring3.length | 0;
  let sum1 = 0, sum2 = 0, sum3 = 0, before = rounder3;
  for (let i = 0, k = 0, m = 0; i < count; i++) {
    const first = line[i] + rounder1;
    sum1 += first - ring1[k];
    ring1[k] = first;
    const second = sum1 + rounder2;
    sum2 += second - ring2[k];
    ring2[k] = second;
    const after = sum2 + rounder3;
    if (i >= lag) out[i - lag | 0] = scale * sum3 + endScale * (before + after - twoRounders);
    before = ring3[m];
    sum3 += after - before;
    ring3[m] = after;
    if ((k = k + 1 | 0) === side) k = 0;
    if ((m = m + 1 | 0) === last) m = 0;
  }
});

/** One step of `slideAlong` in every column. `slots` are the oldest rows of the rings. */
const slideDown = hotLoop((
  out: Float32Array,
  entering: Float32Array,
  sums: Float64Array[],
  slots: Float64Array[],
  leaving: Float64Array,
  factors: Float64Array,
): void => {
  const rounder1 = factors[0], rounder2 = factors[1], rounder3 = factors[2];
  const scale = factors[3], endScale = factors[4], twoRounders = 2 * rounder3;
  const sums1 = sums[0], sums2 = sums[1], sums3 = sums[2];
  const slot1 = slots[0], slot2 = slots[1], slot3 = slots[2];
  for (let i = 0, count = out.length | 0; i < count; i++) {
    const first = entering[i] + rounder1;
    const second = (sums1[i] += first - slot1[i]) + rounder2;
    slot1[i] = first;
    const after = (sums2[i] += second - slot2[i]) + rounder3;
    slot2[i] = second;
    const sum3 = sums3[i];
    out[i] = scale * sum3 + endScale * (slot3[i] + after - twoRounders);
    slot3[i] = after;
    sums3[i] = sum3 + (after - leaving[i]);
  }
});

/** `samplesAt(k)` gives the k-th sample of each cell's window. */
function applyTaps(
  out: Float32Array,
  sums: Float64Array,
  taps: Float64Array,
  samplesAt: (k: number) => Float32Array,
): void {
  const reach = taps.length - 1;
  sums.fill(0);
  for (let k = 0; k <= reach; k++) {
    addPair(sums, samplesAt(reach - k), samplesAt(reach + k), k ? taps[k] : taps[0] / 2);
  }
  out.set(sums);
}

const addPair = hotLoop((sums: Float64Array, a: Float32Array, b: Float32Array, weight: number) => {
  for (let i = 0, count = sums.length | 0; i < count; i++) sums[i] += weight * (a[i] + b[i]);
});
