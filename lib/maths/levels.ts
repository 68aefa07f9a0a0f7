import type { Pair } from "../model/grid.ts";
import { hotLoop } from "./hot_loop.ts";

/** Clamps a row to `from`, raises each height's place in it to a power, and maps it onto `to`. */
export const levelRow = hotLoop(
  (out: Float32Array, row: Float32Array, from: Pair, power: number, to: Pair): void => {
    const [low, high] = from;
    const [bottom, top] = to;
    // A level input has no span to divide by, and goes to the bottom.
    const span = high - low || Infinity;
    for (let i = 0; i < out.length; i++) {
      const place = Math.min(Math.max((row[i] - low) / span, 0), 1);
      const bent = power === 1 ? place : place ** power;
      out[i] = bottom * (1 - bent) + top * bent;
    }
  },
);
