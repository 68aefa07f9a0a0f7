import type { Progress, Report } from "../engine/report.ts";

/** A job's report for people: a line for each step. */
export function reportLines({ steps, milliseconds, saved }: Report & { saved?: string }): string[] {
  const rows = steps.map(({ step, file, milliseconds, notes }) => [
    file === undefined ? step : `${step} ${printable(file)}`,
    duration(milliseconds),
    notes.join("; "),
  ]);
  if (rows.length > 0) rows.push(["total", duration(milliseconds), ""]);
  const width = rows.reduce((most, [label]) => Math.max(most, Math.min(label.length, 40)), 0);
  const lines = rows.map(([label, time, notes]) =>
    `${label.padEnd(width)}  ${time.padStart(7)}  ${notes}`.trimEnd()
  );
  if (saved && saved !== "-") lines.push(`saved the graph as ${printable(saved)}`);
  return lines;
}

/** A file's name, quoted if it has characters that a terminal would act on. */
export function printable(name: string): string {
  return /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
}

function duration(milliseconds: number): string {
  return milliseconds < 999.5
    ? `${Math.round(milliseconds)} ms`
    : `${(milliseconds / 1000).toFixed(2)} s`;
}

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
