// Ambient occlusion, estimated from the ground's concavity at several scales.

import type { Tools } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { blend } from "../surface.ts";

const SCALES = 6;

/** For each 2 × 2 cells, the sum over all scales of the mean slope up to the neighbours. */
export async function hollowsOf(heights: Field, cell: Pair, tools: Tools): Promise<Field> {
  const levels = [heights];
  while (levels.length <= SCALES) {
    const from = levels.at(-1)!;
    const to = tools.borrowField({
      x: 0,
      y: 0,
      width: from.width + 1 >> 1,
      height: from.height + 1 >> 1,
    });
    await tools.parallel(halvingHeights, to, { from, to });
    levels.push(to);
  }
  let coarser: Field | undefined;
  for (let level = SCALES; level > 0; level--) {
    const from = levels[level], to = tools.borrowField(from);
    const size: Pair = [cell[0] * 2 ** level, cell[1] * 2 ** level];
    await tools.parallel(addingHollows, to, { from, to, coarser, cell: size });
    coarser = to;
  }
  return coarser!;
}

/** Makes a band of heights, each the mean of four. */
export const halvingHeights: Kernel<{ from: Field; to: Field }, void> = kernel(
  import.meta.url,
  (band, { from, to }) => {
    for (let y = band.y; y < band.y + band.height; y++) {
      halveRow(rowOf(to, y), rowOf(from, 2 * y), rowOf(from, Math.min(2 * y + 1, from.height - 1)));
    }
  },
);

const halveRow = hotLoop((out: Float32Array, above: Float32Array, below: Float32Array) => {
  for (let i = 0; i < out.length; i++) {
    const right = Math.min(2 * i + 1, above.length - 1);
    out[i] = blend(
      blend(above[2 * i], above[right], 0.5),
      blend(below[2 * i], below[right], 0.5),
      0.5,
    );
  }
});

interface Scale {
  from: Field;
  to: Field;
  coarser?: Field;
  cell: Pair;
}

/** Adds a band's concavity at one scale to that at the coarser ones. */
export const addingHollows: Kernel<Scale, void> = kernel(import.meta.url, (band, scale) => {
  for (let y = band.y; y < band.y + band.height; y++) {
    const row = rowOf(scale.to, y);
    if (scale.coarser) doubleRow(row, scale.coarser, y);
    else row.fill(0);
    addRow(row, scale, y);
  }
});

const addRow = hotLoop((row: Float32Array, { from, cell }: Scale, y: number) => {
  const { data, width, height } = from, inside = y > 0 && y < height - 1;
  const perX = 1 / (8 * cell[0]), perY = 1 / (8 * cell[1]), aslant = 1 / (8 * Math.hypot(...cell));
  for (let i = 0, k = y * width; i < width; i++, k++) {
    const twice = 2 * data[k], between = i > 0 && i < width - 1;
    let sum = between ? perX * (data[k - 1] + data[k + 1] - twice) : 0;
    if (inside) sum += perY * (data[k - width] + data[k + width] - twice);
    if (inside && between) {
      sum += aslant * (data[k - width - 1] + data[k - width + 1] + data[k + width - 1] +
        data[k + width + 1] - 2 * twice);
    }
    if (!Number.isNaN(sum)) row[i] += sum;
  }
});

/** Fills row `y` of a field that is twice as large as `from`, by linear interpolation. */
export const doubleRow = hotLoop((row: Float32Array, from: Field, y: number): void => {
  const { data, width, height } = from, near = (y >> 1) * width;
  const far = Math.min(Math.max((y >> 1) + (y & 1 ? 1 : -1), 0), height - 1) * width;
  for (let x = 0; x < row.length; x++) {
    const i = x >> 1, other = Math.min(Math.max(i + 2 * (x & 1) - 1, 0), width - 1);
    row[x] = (9 * data[near + i] + 3 * (data[near + other] + data[far + i]) + data[far + other]) /
      16;
  }
});
