import type { Host } from "../core/host.ts";

/** The milliseconds of work between collections, each of which takes about ten. */
const INTERVAL = 1000;

let worked = 0;

/**
 * Collects garbage now and then. V8 feels no pressure from the shared buffers that a node such as
 * `erode` drops, so in a long run of the editor they would pile up by hundreds of megabytes.
 */
export function collectAfter(host: Host, milliseconds: number): void {
  worked += milliseconds;
  if (worked < INTERVAL) return;
  worked = 0;
  host.collectGarbage({ shrinkHeap: true });
}
