import { copyRegion } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { histogramOf } from "../../lib/algorithms/repair/histogram.ts";
import { desteppingOf, removeSteps } from "./destep/passes.ts";
import { grainAt, quantisationOf } from "../../lib/algorithms/repair/step.ts";
import { counted, figure } from "../../lib/core/text.ts";

/** Options for {@linkcode destep}. */
export interface DestepOptions {
  /** The height of one terrace. By default it is found from the map. */
  step?: number;
}

/**
 * Removes the terraces of a map whose heights were rounded, as to 8 bits or whole metres.
 *
 * @example
 * ```ts
 * import { build, destep, heightmap } from "../../mod.ts";
 * const data = Float32Array.of(0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3);
 * await build(destep(heightmap({ width: 12, height: 1, data })));
 * ```
 */
export const destep: Filter<DestepOptions> = filter({
  name: "destep",
  url: import.meta.url,
  summary:
    "Removes the terraces of a map whose heights were rounded, as to 8 bits or whole metres.",
  details: "No cell moves by as much as half a step, so rounding the result gives the input " +
    "back. A sea stays level, and a map without steps does not change. It works in cells, so " +
    "use it before anything that resamples or smooths.",
  options: {
    step: metres("The height of one terrace. By default it is found from the map.", { above: 0 }),
  },
  reportsChange: true,
  surveys: true,
  endless: { instead: "use blur" },
  async prepare(context) {
    const { input, options, note } = context;
    const { range, holes } = input;
    const levels = await histogramOf(input, context) ?? [];
    const quantisation = options.step
      ? { step: options.step / input.metresPerUnit(), slack: 0 }
      : quantisationOf(levels);
    const unchanged = { range, holes, reach: 0, scratch: 0, how: undefined };
    if (!quantisation) {
      note("found no even steps in the heights, and changed nothing (give one with --step)");
      return unchanged;
    }
    const { step } = quantisation;
    if (step / 2 <= Math.max(...range.map(grainAt))) {
      note("the step is finer than float32 can hold at these heights, so it changed nothing");
      return unchanged;
    }
    if (!options.step) {
      const size = input.relative ? `1/${figure(1 / step, 5)}` : `${figure(step, 5)} m`;
      note(`found ${counted(levels.length, "level")}, in steps of ${size}`, {
        stepHeight: step,
        levels: levels.length,
      });
    }
    const how = await desteppingOf(input, levels, quantisation, context);
    // Two bounds for each cell, and four fields on each coarser level.
    return { range, holes, reach: how.reach, scratch: 2 + 4 / 3, how };
  },
  async compute(out, context) {
    const { how } = context.prepared;
    if (how) await removeSteps(out, context, how);
    else copyRegion(out, context.input);
  },
});
