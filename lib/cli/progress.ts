import type { Progress } from "../engine/report.ts";

/** A shorter job shows no bar. */
const DELAY_MS = 300;
const FRAME_MS = 80;
const WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

/** A bar on standard error, or nothing if that is not a terminal. */
export function progressBar(): { draw(progress: Progress): void; clear(): void } | undefined {
  if (!Deno.stderr.isTerminal()) return undefined;
  const print = (text: string) => Deno.stderr.writeSync(new TextEncoder().encode(text));
  let due = performance.now() + DELAY_MS;
  let shown = false;
  return {
    draw({ step, fraction }) {
      if (performance.now() < due) return;
      due = performance.now() + FRAME_MS;
      shown = true;
      const bar = "█".repeat(Math.round(fraction * WIDTH)).padEnd(WIDTH, "░");
      print(`${CLEAR_LINE}${bar} ${String(Math.floor(fraction * 100)).padStart(3)}% ${step}`);
    },
    clear() {
      if (shown) print(CLEAR_LINE);
    },
  };
}
