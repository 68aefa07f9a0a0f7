import { ease } from "./ease.ts";
import { hotLoop } from "../core/hot_loop.ts";
import type { Heights } from "../core/definition.ts";

/** The values that a selector takes in full, and how far beyond them it fades to nothing. */
export interface SelectedRange {
  min: number;
  max: number;
  falloff: number;
}

/** What every selector gives: weights from 0 to 1, with its input's holes. */
export function weightsOf({ holes }: Heights): Heights {
  return { range: [0, 1], looseRange: false, relative: true, holes };
}

/** Turns values into weights. `out` may be `values`. */
export const selectRow: (out: Float32Array, values: Float32Array, band: SelectedRange) => void =
  hotLoop(
    (out, values, band) => {
      // Values are float32, so a limit that a user has read off one has to be too.
      const min = Math.fround(band.min), max = Math.fround(band.max), falloff = band.falloff;
      for (let i = 0; i < out.length; i++) {
        const beyond = Math.max(min - values[i], values[i] - max);
        out[i] = beyond <= 0 ? 1 : ease(1 - beyond / falloff);
      }
    },
  );
