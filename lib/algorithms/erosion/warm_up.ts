// A thread's first blocks take five times as long as the rest, until V8 has compiled the passes. The
// workers are idle while the levels in one piece are eroded, so they compile the passes then.

import type { Tools } from "../../core/definition.ts";
import { intersection } from "../../core/grid.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { inWorker } from "../../engine/worker.ts";
import { scratchOf } from "./margins.ts";
import { type LevelInputs, patchOf } from "./patch.ts";
import { withScratch } from "./scratch.ts";
import { erodePatch } from "./solve.ts";

type Sample = Omit<LevelInputs, "last" | "masks">;

const CORNER = { x: 0, y: 0, width: 140, height: 140 };

let isWarm = false;

/** Erodes a corner of a level and drops the result, once on each worker. */
export const warmingUp: Kernel<Sample, void> = kernel(import.meta.url, (_, sample) => {
  if (isWarm || !inWorker()) return;
  isWarm = true;
  const region = intersection(CORNER, sample.heights);
  for (const last of [false, true]) {
    withScratch(scratchOf(sample.grid), () => {
      const patch = patchOf({ ...sample, last, masks: false }, region, false);
      for (const _ of erodePatch(patch)) checkCancelled();
    });
  }
});

/** Does some serial work, while the workers warm up on a small level. */
export async function withWarmUp(
  sample: Sample,
  tools: Tools,
  meanwhile: () => Promise<void>,
): Promise<void> {
  // There is a band for each of up to 16 threads.
  const bands = { x: 0, y: 0, width: 2 ** 18, height: 16 };
  await tools.parallel(warmingUp, bands, sample, {
    rows: 1,
    scratch: scratchOf(sample.grid),
    meanwhile,
  });
}
