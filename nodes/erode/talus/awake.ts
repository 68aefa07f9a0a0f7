import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { awakeAt, placeOf, type Slide } from "./slide.ts";
import type { Squares } from "./squares.ts";

// Passes visit only the squares that are awake: those that start too steep or have had a flow, and
// their neighbours. A pass would change no bit of the rest, so it does no harm to wake too many, and
// tiles need not agree on which are awake.

/** Spans start and end at multiples of this, since a short gap costs more than it saves. */
const ALIGNMENT = 4;

/** Rounding in a pass may start a flow on ground that is a hair under the limit. */
const NEARLY = 1 - 2 ** -30;

/** Wakes the squares of a row that may be too steep. */
export const wakeSteep = hotLoop((slide: Slide, y: number, run: Squares, limit: number) => {
  const { heights } = slide, { scaleX, scaleY } = run, lean = Math.abs(run.lean);
  const row = placeOf(slide, 0, y) | 0, below = placeOf(slide, 0, y + 1) - row | 0;
  const end = row + Math.min(run.end, slide.x + slide.width - 1) | 0;
  const most = NEARLY * (limit * run.side) ** 2;
  let k = row + run.start | 0, a = heights[k], c = heights[k + below], from = end;
  for (let left = rise(a, c); k < end; k++) {
    const b = heights[k + 1], d = heights[k + below + 1], right = rise(b, d);
    const along = scaleX * Math.max(rise(a, b), rise(c, d));
    const across = scaleY * Math.max(left, right) + lean * along;
    if (along * along + across * across > most) from = Math.min(from, k);
    else if (from < k) wake(slide, y, from - row, k - row), from = end;
    a = b, c = d, left = right;
  }
  if (from < end) wake(slide, y, from - row, end - row);
});

/** The difference in height between two cells, or 0 beside a hole. */
function rise(a: number, b: number): number {
  return Math.abs(a - b) || 0;
}

/** In each span of a row, wakes the squares from the first to the last that has a flow. */
export const wakeFlowing = hotLoop((slide: Slide, y: number, cut: number) => {
  const flows = slide.flows[cut], spans = awakeAt(slide, y), row = placeOf(slide, 0, y);
  // From the end, since a span that grows may take in those after it, or the one before.
  for (let s = spans.length - 2; s >= 0; s -= 2) {
    let first = 4 * (row + spans[s]), last = 4 * (row + spans[s + 1]) - 1;
    while (first <= last && flows[first] === 0) first++;
    while (last > first && flows[last] === 0) last--;
    if (first <= last) wake(slide, y, (first >> 2) - row, (last >> 2) + 1 - row);
  }
});

/** Wakes some squares of a row, and their neighbours. */
export const wake = hotLoop((slide: Slide, y: number, from: number, to: number) => {
  const start = Math.max(from - 1 & -ALIGNMENT, slide.x);
  const end = Math.min(to + ALIGNMENT & -ALIGNMENT, slide.x + slide.width - 1);
  for (let j = Math.max(y - 1, slide.y); j <= y + 1; j++) addSpan(awakeAt(slide, j), start, end);
});

/** Adds a span to a sorted list, merged with those that it touches. */
function addSpan(spans: number[], start: number, end: number): void {
  let first = 0;
  while (first < spans.length && spans[first + 1] < start) first += 2;
  let after = first;
  while (after < spans.length && spans[after] <= end) after += 2;
  if (after > first) start = Math.min(start, spans[first]), end = Math.max(end, spans[after - 1]);
  if (after === first + 2) spans[first] = start, spans[first + 1] = end;
  else spans.splice(first, after - first, start, end);
}
