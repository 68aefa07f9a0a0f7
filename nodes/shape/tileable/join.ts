import { ease } from "../../../lib/algorithms/ease.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Pair, Region } from "../../../lib/core/grid.ts";
import { liftAt, type Seam } from "./seam.ts";

/** How many cells along its axis a joined height depends on. */
export function reachOf(seam?: Seam): number {
  const shift = seam ? Math.max(...seam.shifts.map(Math.abs)) : 0;
  return shift && shift + 4;
}

/** A region of the input, joined along x (axis 0) or y. The input covers the seam's reach. */
export function joinAlong(
  axis: number,
  region: Region,
  input: Field,
  seam: Seam,
  range: Pair,
): Field {
  const out = { ...region, data: new Float32Array(region.width * region.height) };
  const { cells, period, margin, overlap, shifts, tilt, stepSizes, joined } = seam;
  const [first, length] = axis ? [out.y, out.height] : [out.x, out.width];
  const [firstLine, lines] = axis ? [out.x, out.width] : [out.y, out.height];
  const [along, between] = axis ? [input.width, 1] : [1, input.width];
  const [outAlong, outBetween] = axis ? [out.width, 1] : [1, out.width];
  const { data } = input, [low, high] = range;
  const weights = new Float64Array(6);
  for (let i = 0; i < length; i++) {
    const cell = first + i, offset = 2 * cell < period ? cell : cell - period;
    const distance = Math.abs(offset + 0.5), inOverlap = distance < overlap;
    const moved = inOverlap ? 0 : shareMoved((distance - overlap) / Math.max(1, margin - overlap));
    const shift = moved * (offset < 0 ? -shifts[1] : shifts[0]);
    const whole = Math.floor(shift);
    const inside = cell + whole >= 2 && cell + whole + 3 < cells;
    quinticWeights(weights, shift - whole);
    const tiltKnee = Math.abs(tilt) * ease(1 - 2 * distance / period) / 4;
    const stepKnee = ease(1 - distance / margin) / 4;
    let from = indexOf(input, out.x, out.y) + i * along, to = i * outAlong;
    for (let n = 0; n < lines; n++, from += between, to += outBetween) {
      // A repeated last column is joined as the first is.
      const line = (firstLine + n) % stepSizes.length;
      let height = data[from];
      if (inOverlap) height = joined[(2 * line + 1) * overlap + offset];
      else {
        if (shift !== 0 && inside) height = quintic(data, from + whole * along, along, weights);
        else if (shift !== 0) {
          const before = data[from + Math.max(whole, -cell) * along];
          const after = data[from + Math.min(whole + 1, cells - 1 - cell) * along];
          height = before + (after - before) * (shift - whole);
        }
        height += liftAt(seam, line, offset);
      }
      const knee = Math.min(tiltKnee + stepKnee * stepSizes[line], (high - low) / 4);
      out.data[to] = softClamp(height, low, high, knee);
    }
  }
  return out;
}

/** Falls from 1 to 0 at an even rate, with rounded ends, so that no part is stretched much. */
function shareMoved(t: number): number {
  if (t >= 1) return 0;
  if (t < 0.2) return 1 - t * t / 0.32;
  return t > 0.8 ? (1 - t) * (1 - t) / 0.32 : (0.9 - t) / 0.8;
}

/** Lagrange's weights for the cells from -2 to 3. A cubic would dull rough ground in stripes. */
function quinticWeights(weights: Float64Array, t: number): void {
  weights.fill(1);
  for (let k = 0; k < 6; k++) {
    for (let j = 0; j < 6; j++) if (j !== k) weights[k] *= (t + 2 - j) / (k - j);
  }
}

/** Interpolates just past the cell `at`. Beside level ground, it does not ring. */
function quintic(data: Float32Array, at: number, stride: number, weights: Float64Array): number {
  const a = data[at - stride], b = data[at], c = data[at + stride], d = data[at + 2 * stride];
  const height = weights[0] * data[at - 2 * stride] + weights[1] * a + weights[2] * b +
    weights[3] * c + weights[4] * d + weights[5] * data[at + 3 * stride];
  const room = Math.min(Math.abs(b - a), Math.abs(d - c)) / 2;
  return Math.min(Math.max(height, Math.min(b, c) - room), Math.max(b, c) + room);
}

/** Bends the heights within `knee` of a bound, or past it, so that no summit is cut off level. */
function softClamp(height: number, low: number, high: number, knee: number): number {
  if (height > high - knee) return high - knee * knee / (height - high + 2 * knee);
  return height < low + knee ? low + knee * knee / (low - height + 2 * knee) : height;
}
