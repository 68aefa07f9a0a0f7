import { sharedFloats } from "../../../lib/core/portable.ts";
import type { Grid } from "../../../lib/core/grid.ts";

/** The height that each cell of a grid has passed to its neighbours to the east and the south. */
export interface Fluxes {
  width: number;
  height: number;
  east: Float32Array;
  south: Float32Array;
}

/** Fluxes of 0 on a grid, in memory that threads share. */
export function noFluxes({ width, height }: Grid): Fluxes {
  const zeros = () => sharedFloats(width * height);
  return { width, height, east: zeros(), south: zeros() };
}

/** Interpolates one of the two fluxes along a row of a finer grid, from its cell (x, y) on. */
export function fluxRow(
  out: Float64Array,
  coarse: Fluxes,
  toward: "east" | "south",
  fine: Grid,
  x: number,
  y: number,
): void {
  const { width, height, [toward]: values } = coarse, isEast = toward === "east";
  const wide = fine.width / width, high = fine.height / height;
  // A flux lies on a cell's far side along its own axis, and at its middle along the other.
  const [shiftX, shiftY] = isEast ? [1, 0.5] : [0.5, 1];
  const at = (i: number, j: number) =>
    (isEast ? i : j) < 0 ? 0 : values[
      Math.min(Math.max(j, 0), height - 1) * width + Math.min(Math.max(i, 0), width - 1)
    ];
  const v = (y + shiftY) / high - shiftY, j = Math.floor(v);
  const column = (i: number) => (1 - (v - j)) * at(i, j) + (v - j) * at(i, j + 1);
  for (let n = 0, i = NaN, left = 0, right = 0; n < out.length; n++) {
    const u = (x + n + shiftX) / wide - shiftX;
    if (Math.floor(u) !== i) i = Math.floor(u), left = column(i), right = column(i + 1);
    out[n] = (left + (u - i) * (right - left)) * (isEast ? wide : high);
  }
}
