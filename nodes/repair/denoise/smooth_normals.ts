import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { NORMAL_FLOATS, type Normals } from "./facets.ts";

/** The half of a window that comes after its middle, row by row, and room to sift it. */
export interface HalfWindow {
  /** How far each of its cells is from the middle, in `Normals`. */
  offsets: Int32Array;
  /** The cells that are like the middle one, and the cosines between their normals and its own. */
  cells: Int32Array;
  cosines: Float64Array;
}

/** Half of the window with this radius, on a field of this width. */
export function halfWindow(radius: number, width: number): HalfWindow {
  const side = 2 * radius + 1, length = (side * side - 1) / 2;
  const offsets = Int32Array.from({ length }, (_, n) => {
    const fromLeft = n + radius + 1;
    return NORMAL_FLOATS * (Math.floor(fromLeft / side) * width + fromLeft % side - radius);
  });
  return { offsets, cells: new Int32Array(length), cosines: new Float64Array(length) };
}

/**
 * Averages the normals of some cells of a row with those that are alike. Two cells weigh the same to
 * each other, so each pair is taken once, by its first cell. A cell's result is therefore right only
 * if the cells before it in its window have been through here, in order.
 */
export const smoothRow = hotLoop(
  (normals: Normals, start: number, end: number, window: HalfWindow, alike: number) => {
    const { offsets, cells, cosines } = window, ownWeight = (1 - alike) * (1 - alike);
    for (let cell = start; cell < end; cell++) {
      const k = NORMAL_FLOATS * cell | 0, x = normals[k], y = normals[k + 1], z = normals[k + 2];
      if (z === 0) continue;
      let count = 0;
      // Two at a time is faster, and half a window is an even number of cells.
      for (let i = 0; i < offsets.length; i += 2) {
        const m = k + offsets[i] | 0, n = k + offsets[i | 1] | 0;
        const first = x * normals[m] + y * normals[m + 1 | 0] + z * normals[m + 2 | 0];
        const second = x * normals[n] + y * normals[n + 1 | 0] + z * normals[n + 2 | 0];
        // An unlike cell is overwritten by the next, which leaves no branch to mispredict.
        cells[count] = m, cosines[count] = first, count = count + +(first > alike) | 0;
        cells[count] = n, cosines[count] = second, count = count + +(second > alike) | 0;
      }
      let sumX = normals[k + 3] + ownWeight * x;
      let sumY = normals[k + 4] + ownWeight * y;
      let sumZ = normals[k + 5] + ownWeight * z;
      for (let i = 0; i < count; i++) {
        const n = cells[i], excess = cosines[i] - alike, weight = excess * excess;
        sumX += weight * normals[n];
        sumY += weight * normals[n + 1 | 0];
        sumZ += weight * normals[n + 2 | 0];
        normals[n + 3 | 0] += weight * x;
        normals[n + 4 | 0] += weight * y;
        normals[n + 5 | 0] += weight * z;
      }
      const scale = 1 / Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ);
      normals[k + 3] = sumX * scale, normals[k + 4] = sumY * scale, normals[k + 5] = sumZ * scale;
    }
  },
);
