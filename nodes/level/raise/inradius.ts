import { distanceTo } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";

/** Lines across a polygon on which the search starts, and the spans tried on each. */
const LINES = 9, SPANS = 4;

/** Diagonals too, or the search would stall wherever two edges are equally near. */
const MOVES = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/** The radius of the largest circle in some closed rings, or a little less. */
export async function inradiusOf(
  rings: readonly Float64Array[],
  breathe: Tools["breathe"],
): Promise<number> {
  let top = Infinity, bottom = -Infinity, best = { x: 0, y: 0, room: 0 }, work = 0;
  for (const ring of rings) {
    for (let at = 1; at < ring.length; at += STRIDE) {
      top = Math.min(top, ring[at]), bottom = Math.max(bottom, ring[at]);
    }
  }
  const visit = (x: number, y: number) => {
    let room = Infinity;
    for (const ring of rings) {
      const count = ring.length / STRIDE - 1;
      for (let n = 0; n < count && room > best.room; n++, work++) {
        room = Math.min(room, distanceTo(ring, n, x, y));
      }
    }
    if (room > best.room) best = { x, y, room };
  };
  for (let line = 0; line < LINES; line++) {
    const y = top + (bottom - top) * (line + 0.5) / LINES;
    for (const [from, to] of spansAt(rings, y).slice(0, SPANS)) visit((from + to) / 2, y);
    if (work > 2 ** 18) await breathe(), work = 0;
  }
  // A move is shorter than the room, so it never leaves the polygon.
  for (let step = 0.5, moves = 0; step > 0.01 && moves < 32; moves++) {
    const from = best;
    for (const [i, j] of MOVES) visit(from.x + i * step * from.room, from.y + j * step * from.room);
    if (best === from) step /= 2;
    if (work > 2 ** 18) await breathe(), work = 0;
  }
  return best.room;
}

/** The stretches of a line from west to east that lie inside, longest first. */
function spansAt(rings: readonly Float64Array[], y: number): number[][] {
  const crossings: number[] = [], spans: number[][] = [];
  for (const ring of rings) {
    for (let at = 0; at + STRIDE < ring.length; at += STRIDE) {
      const from = ring[at + 1], to = ring[at + STRIDE + 1];
      if (from <= y === to <= y) continue;
      crossings.push(ring[at] + (y - from) / (to - from) * (ring[at + STRIDE] - ring[at]));
    }
  }
  crossings.sort((a, b) => a - b);
  for (let k = 0; k < crossings.length; k += 2) spans.push(crossings.slice(k, k + 2));
  return spans.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
}
