import { choice, filter, rowOf } from "../../mod.ts";

const inWorker = "WorkerGlobalScope" in globalThis;

/** Declares no range, and leaves its input's. */
export const double = filter({
  name: "double",
  url: import.meta.url,
  summary: "Doubles heights.",
  options: {},
  cell: (height) => 2 * height,
});

/** Works on the calling thread, and fails on any other. */
export const fragile = filter({
  name: "fragile",
  url: import.meta.url,
  summary: "Fails in a worker.",
  options: { how: choice("How to fail.", ["throw", "close", "exit", "stray", "result"]) },
  prepare: ({ input }) => ({ range: input.range }),
  kernel(out, { options: { how } }) {
    out.data.fill(0);
    if (!inWorker) return;
    if (how === "throw") throw new RangeError("no good");
    if (how === "close") self.close();
    if (how === "exit") Deno.exit(3);
    if (how === "result") return () => {};
    queueMicrotask(() => {
      throw new Error("stray error");
    });
  },
});

export const calls = { rows: 0 };

/** Counts the rows that it computes on the calling thread. */
export const counting = filter({
  name: "counting",
  url: import.meta.url,
  summary: "Copies its input.",
  options: {},
  prepare: ({ input }) => ({ range: input.range }),
  kernel(out, { input }) {
    calls.rows += out.height;
    for (let y = out.y; y < out.y + out.height; y++) rowOf(out, y).set(rowOf(input, y, out));
  },
});
