let collect: ((options?: object) => void) | undefined;

/**
 * Collects this thread's garbage, in about 10 ms. V8 waits until 64 MiB of dropped arrays have piled
 * up, and then some more, which is too much where memory is short.
 */
export async function collectGarbage({ shrinkHeap = false } = {}): Promise<void> {
  if (!collect) {
    (await import("node:v8")).setFlagsFromString("--expose-gc");
    collect = (await import("node:vm")).runInNewContext("gc");
  }
  if (shrinkHeap) collect!({ type: "major", execution: "sync", flavor: "last-resort" });
  else collect!();
}
