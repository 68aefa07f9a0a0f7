import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** The milliseconds of work between collections, each of which takes about ten. */
const INTERVAL = 1000;

let collect: ((options: object) => void) | undefined;
let worked = 0;

/**
 * Collects garbage now and then. V8 feels no pressure from the shared buffers that a node such as
 * `erode` drops, so in a long sitting they would pile up by hundreds of megabytes.
 */
export function tidyAfter(milliseconds: number): void {
  worked += milliseconds;
  if (worked < INTERVAL) return;
  worked = 0;
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc");
  }
  // This flavour also shrinks the heap.
  collect!({ type: "major", execution: "sync", flavor: "last-resort" });
}
