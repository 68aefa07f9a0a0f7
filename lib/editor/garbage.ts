import { collectGarbage } from "../engine/collect.ts";

/** The milliseconds of work between collections, each of which takes about ten. */
const INTERVAL = 1000;

let worked = 0;

/**
 * Collects garbage now and then. V8 feels no pressure from the shared buffers that a node such as
 * `erode` drops, so in a long sitting they would pile up by hundreds of megabytes.
 */
export async function tidyAfter(milliseconds: number): Promise<void> {
  worked += milliseconds;
  if (worked < INTERVAL) return;
  worked = 0;
  await collectGarbage({ shrinkHeap: true });
}
