// The box's slide along a row where there is no edge and no hole. These loops are bound by their
// number of float operations, and give the same bits as the general one in box_mean.ts.

import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Change } from "../../../lib/engine/finish.ts";

/** Where the changed cells are counted. */
export interface Counting {
  change: Change;
  /** The most by which rounding to float32 moves a height. */
  slack: number;
}

type Cells<More extends unknown[]> = (
  out: Float32Array,
  row: Float32Array,
  entering: Float64Array,
  leaving: Float64Array,
  running: Float64Array,
  ...more: More
) => void;

/** Moves cells toward their means. `running` has the window's sum, before and after. */
export const innerCells: Cells<[keep: number, neighbourWeight: number, rounder: number]> = hotLoop(
  (out, row, entering, leaving, running, keep, neighbourWeight, rounder) => {
    // With the rounder in it, the sum is still exact, and a height is rounded by one addition.
    let sum = running[0] + rounder;
    const count = out.length | 0;
    if (keep === 0) {
      for (let i = 0; i < count; i++) {
        sum += entering[i] - leaving[i];
        out[i] = neighbourWeight * (sum - (row[i] + rounder));
      }
    } else {
      for (let i = 0; i < count; i++) {
        sum += entering[i] - leaving[i];
        out[i] = keep * row[i] + neighbourWeight * (sum - (row[i] + rounder));
      }
    }
    running[0] = sum - rounder;
  },
);

/**
 * The same at full strength, for a multiple of four cells, and it counts the changes. A move that
 * is clearly more than none and less than the largest needs no look at the rounded height.
 */
export const countedCells: Cells<[neighbourWeight: number, rounder: number, counting: Counting]> =
  hotLoop(
    (out, row, entering, leaving, running, neighbourWeight, rounder, { change, slack }) => {
      // Unary plus lets V8 unbox these once, and not at each cell.
      const weight = +neighbourWeight, round = +rounder, least = +slack, count = out.length | 0;
      let sum = running[0] + round, largest = +change.largest, most = largest - 2 * least, same = 0;
      for (let i = 0; i < count; i += 4) {
        const h0 = row[i], mean0 = weight * ((sum += entering[i] - leaving[i]) - (h0 + round));
        const h1 = row[i + 1],
          mean1 = weight * ((sum += entering[i + 1] - leaving[i + 1]) - (h1 + round));
        const h2 = row[i + 2],
          mean2 = weight * ((sum += entering[i + 2] - leaving[i + 2]) - (h2 + round));
        const h3 = row[i + 3],
          mean3 = weight * ((sum += entering[i + 3] - leaving[i + 3]) - (h3 + round));
        out[i] = mean0, out[i + 1] = mean1, out[i + 2] = mean2, out[i + 3] = mean3;
        const a = Math.abs(mean0 - h0), b = Math.abs(mean1 - h1);
        const c = Math.abs(mean2 - h2), d = Math.abs(mean3 - h3);
        const allMove = a > least && b > least && c > least && d > least;
        if (allMove && a < most && b < most && c < most && d < most) continue;
        for (let k = i; k < i + 4; k++) {
          const moved = Math.abs(out[k] - row[k]);
          if (moved > largest) largest = moved;
          if (!(moved > 0)) same = same + 1 | 0;
        }
        most = largest - 2 * least;
      }
      running[0] = sum - round;
      change.cells += count - same;
      change.largest = largest;
    },
  );
