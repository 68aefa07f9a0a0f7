// Lines whose width varies along them. A stroke has one width, so there are two ways to draw them.

import { clamp } from "../../core/clamp.ts";
import type { Paint, Path, Shape } from "./shapes.ts";

/** How many widths of stroke a line is made of. */
const WIDTHS = 14;

/** Lines whose width is `weightAt` times the `widest`, as strokes of a few widths. */
export function variableWidthStrokes(
  lines: readonly Path[],
  weightAt: (x: number, y: number) => number,
  widest: number,
  paint: Paint,
): Shape[] {
  const widths: Path[][] = Array.from({ length: WIDTHS + 1 }, () => []);
  for (const line of lines) {
    for (let k = 0, last = -1; k + 2 < line.length; k += 2) {
      const own = Math.round(WIDTHS * clamp(weightAt(line[k], line[k + 1]) || 0));
      if (own !== last) widths[last = own].push([line[k], line[k + 1]]);
      widths[own].at(-1)!.push(line[k + 2], line[k + 3]);
    }
  }
  return widths.map((paths, k) => ({ paths, paint, stroke: widest * k / WIDTHS })).slice(1);
}

/** The filled outlines of a line that runs across the page, and reaches `halfAt` above and below. */
export function variableWidthOutlines(
  line: Path,
  halfAt: (x: number, y: number) => number,
): Path[] {
  const halves = Array.from({ length: line.length / 2 }, (_, i) => {
    return halfAt(line[2 * i], line[2 * i + 1]);
  });
  const outlines = [];
  for (let end = 0; end < halves.length; end++) {
    const start = end, upper = [], lower = [];
    while (halves[end] > 0) end++;
    if (end === start) continue;
    for (let i = Math.max(start - 1, 0); i <= Math.min(end, halves.length - 1); i++) {
      const half = Math.max(halves[i], 0);
      upper.push(line[2 * i], line[2 * i + 1] - half);
      lower.push(line[2 * i + 1] + half, line[2 * i]);
    }
    outlines.push(upper.concat(lower.reverse()));
  }
  return outlines;
}
