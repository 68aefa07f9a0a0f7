import { checkCancelled } from "../../engine/bands.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import type { Field } from "../../core/field.ts";
import type { Pair, Region } from "../../core/grid.ts";

/** Heights over a region, with a border of mirrored cells so that no loop tests for an edge. */
export type BorderedField = Field;

/** How far one sweep looks, which is also the width of a bordered field's border. */
export const BORDER = 2;

/** The cells over which a rim's slope fades. Without tension, a large hole would balloon. */
const STIFF_CELLS = 12;

/** A level bordered field at 0. */
export function borderedOver({ x, y, width, height }: Region): BorderedField {
  [width, height] = [width + 2 * BORDER, height + 2 * BORDER];
  return { x: x - BORDER, y: y - BORDER, width, height, data: new Float32Array(width * height) };
}

/** Brings a bordered field's border up to date. */
export function mirrorBorder({ data, width, height }: BorderedField): void {
  for (let left = BORDER * width; left < (height - BORDER) * width; left += width) {
    const right = left + width - 1;
    data[left + 1] = data[left + 2];
    data[right - 1] = data[right - 2];
    data[left] = data[left + 3];
    data[right] = data[right - 3];
  }
  const last = height - 1;
  for (const [to, from] of [[1, 2], [last - 1, last - 2], [0, 3], [last, last - 3]]) {
    data.copyWithin(to * width, from * width, (from + 1) * width);
  }
}

/** The height at a cell of the next finer level, from parabolas through a bordered field's nearest cells. */
export function finerHeight(bordered: BorderedField, x: number, y: number): number {
  const { data, width } = bordered;
  const k = ((y >> 1) - bordered.y) * width + (x >> 1) - bordered.x;
  const across = 2 * (x & 1) - 1, down = (2 * (y & 1) - 1) * width;
  const far = k - down, near = k + down;
  return (
    30 * (30 * data[k] + 5 * data[k + across] - 3 * data[k - across]) +
    5 * (30 * data[near] + 5 * data[near + across] - 3 * data[near - across]) -
    3 * (30 * data[far] + 5 * data[far + across] - 3 * data[far - across])
  ) / 1024;
}

/**
 * Moves the `free` cells toward a thin plate under tension, ∇⁴h = ∇²h / STIFF_CELLS², by Chebyshev's
 * iteration. All cells move at once, so a result does not depend on where the bordered field begins.
 */
export function relax(
  bordered: BorderedField,
  free: Int32Array,
  cell: Pair,
  side: number,
  sweeps: number,
) {
  const shortest = Math.min(...cell);
  const [x, y] = cell.map((size) => (shortest / size) ** 2);
  const tension = (side / STIFF_CELLS) ** 2;
  const sum = x + y;
  // Divided by the operator's largest eigenvalue.
  const weights = Float64Array.of(
    x * (4 * sum + tension),
    y * (4 * sum + tension),
    x * x,
    y * y,
    2 * x * y,
  )
    .map((weight) => weight / (4 * sum * (4 * sum + tension)));
  // The smallest eigenvalue that this many sweeps can damp well. Coarser levels settle the rest.
  const least = Math.min(0.5, (2 / sweeps) ** 2);
  const middle = (1 + least) / 2, spread = (1 - least) / 2;
  const moves = new Float32Array(free.length);
  let ratio = spread / middle;
  for (let n = 0; n < sweeps; n++) {
    const next = n === 0 ? ratio : 1 / (2 * middle / spread - ratio);
    const [keep, gain] = n === 0 ? [0, 1 / middle] : [next * ratio, 2 * next / spread];
    ratio = next;
    checkCancelled();
    sweep(bordered, free, moves, weights, keep, gain);
    mirrorBorder(bordered);
  }
}

const sweep = hotLoop((
  { data, width }: BorderedField,
  free: Int32Array,
  moves: Float32Array,
  weights: Float64Array,
  keep: number,
  gain: number,
) => {
  const nearX = weights[0], nearY = weights[1];
  const farX = weights[2], farY = weights[3], diagonal = weights[4];
  for (let n = 0; n < free.length; n++) {
    const k = free[n], above = k - width, below = k + width;
    const twice = 2 * data[k];
    const residual = nearX * (data[k - 1] + data[k + 1] - twice) +
      nearY * (data[above] + data[below] - twice) -
      farX * (data[k - 2] + data[k + 2] - twice) -
      farY * (data[above - width] + data[below + width] - twice) -
      diagonal *
        (data[above - 1] + data[above + 1] + data[below - 1] + data[below + 1] - 2 * twice);
    moves[n] = keep * moves[n] + gain * residual;
  }
  for (let n = 0; n < free.length; n++) data[free[n]] += moves[n];
});
