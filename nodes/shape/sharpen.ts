import { type Kernel, kernel } from "../../lib/core/kernel.ts";
import { type Field, rowOf } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { metres, number } from "../../lib/core/options/numbers.ts";
import { blurOf, gaussianBlur } from "../../lib/algorithms/smoothing/gaussian.ts";

/** Options for {@linkcode sharpen}. */
export interface SharpenOptions {
  /** The size of the detail to bring out, as in blur. Default: two cells. */
  radius?: number;
  /** How much of the detail is added: 1 doubles it. */
  amount?: number;
}

/**
 * Raises small ridges and deepens small valleys.
 *
 * @example
 * ```ts
 * import { build, noise, sharpen } from "../../mod.ts";
 * await build(noise().pipe(sharpen, { radius: 4, amount: 0.5 }), { size: 64 });
 * ```
 */
export const sharpen: Filter<SharpenOptions> = filter({
  name: "sharpen",
  url: import.meta.url,
  summary: "Raises small ridges and deepens small valleys.",
  details: "It adds `amount` times the difference between the terrain and its `blur`. That can " +
    "pass the input's range, so the whole map is measured, and nothing is clipped. In an endless " +
    "world, a node that goes by the range needs `clamp` before it.",
  options: {
    radius: metres("The size of the detail to bring out, as in blur. Default: two cells."),
    amount: number("How much of the detail is added: 1 doubles it.", {
      default: 1,
      min: 0,
      max: 100,
    }),
  },
  reportsChange: true,
  endless: true,
  prepare({ input, options }) {
    const blur = blurOf(options.radius ?? 2 * Math.max(...input.grid.cell), input);
    const { range, holes } = input, overshoot = options.amount * (range[1] - range[0]);
    return { reach: blur.reach, scratch: blur.scratch, range, overshoot, holes, blur };
  },
  async compute(out, context) {
    const { input, options: { amount }, prepared, parallel } = context;
    await gaussianBlur(out, context, prepared.blur);
    await parallel(addingDetail, out, { out, input, amount });
  },
});

/** Turns a band of blurred heights into sharpened ones. */
export const addingDetail: Kernel<{ out: Field; input: Field; amount: number }, void> = kernel(
  import.meta.url,
  (band, { out, input, amount }) => {
    for (let y = band.y; y < band.y + band.height; y++) {
      const to = rowOf(out, y), from = rowOf(input, y, out);
      for (let i = 0; i < to.length; i++) to[i] = from[i] + amount * (from[i] - to[i]);
    }
  },
  "sharpen.addingDetail",
);
