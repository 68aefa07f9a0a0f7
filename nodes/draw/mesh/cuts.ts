// The vertices on a cut between two blocks. Both work them out from the same cells, so they agree.
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";

/** Whether a mesh may pass the cell (x, y) at the height z. */
export type Allows = (x: number, y: number, z: number) => boolean;

/** A region to simplify, and how near to its heights a mesh must keep. */
export interface Heights {
  field: Field;
  region: Region;
  maxError: number;
  /** In place of `maxError`. */
  allows?: Allows;
}

/**
 * An edge on a cut is split if the ground bends within this share of its length beside it. The
 * vertices there would otherwise make slivers with it, which show as a line.
 */
const BESIDE = 1 / 4;

/** How many vertices a row or a column of cells needs between its ends. */
export function bendsIn(heights: Heights, line: Region): number {
  let count = 0;
  simplify(heights, line, 0, () => count++);
  return count;
}

/** Calls `pin` with each vertex of a row or a column, if it must have those that `isFixed` names. */
export function pinCut(
  heights: Heights,
  cut: Region,
  isFixed: (x: number, y: number) => boolean,
  pin: (x: number, y: number) => void,
): void {
  const last = cut.width + cut.height - 2;
  for (let from = 0, to = 1; to <= last; to++) {
    const { x, y } = partOf(cut, to, to);
    if (to < last && !isFixed(x, y) && !isRim(heights, x, y)) continue;
    simplify(heights, partOf(cut, from, to), BESIDE, pin);
    pin(x, y);
    from = to;
  }
}

/** Whether a cell is ground, and touches a hole. */
function isRim({ field, region }: Heights, x: number, y: number): boolean {
  const isHole = (i: number, j: number) => Number.isNaN(field.data[indexOf(field, i, j)]);
  if (isHole(x, y)) return false;
  for (let j = Math.max(y - 1, region.y); j < Math.min(y + 2, region.y + region.height); j++) {
    for (let i = Math.max(x - 1, region.x); i < Math.min(x + 2, region.x + region.width); i++) {
      if (isHole(i, j)) return true;
    }
  }
  return false;
}

function partOf({ x, y, width }: Region, from: number, to: number): Region {
  return width > 1
    ? { x: x + from, y, width: to - from + 1, height: 1 }
    : { x, y: y + from, width: 1, height: to - from + 1 };
}

/** Douglas and Peucker's method. It also heeds the lines within `beside` of an edge's length. */
function simplify(
  heights: Heights,
  line: Region,
  beside: number,
  pin: (x: number, y: number) => void,
): void {
  for (const edges = [line]; edges.length > 0;) {
    const edge = edges.pop()!, last = edge.width + edge.height - 2;
    let at = worstOf(heights, edge, 0);
    for (let away = 1; at === 0 && away <= beside * last; away++) {
      if (worstOf(heights, edge, away) || worstOf(heights, edge, -away)) at = last >> 1;
    }
    if (at === 0) continue;
    const rest = partOf(edge, at, last);
    pin(rest.x, rest.y);
    edges.push(partOf(edge, 0, at), rest);
  }
}

/** The place of the cell that is most wrong if an edge, moved sideways, is straight. 0 if none is. */
function worstOf({ field, region, maxError, allows }: Heights, edge: Region, away: number): number {
  const dx = edge.width > 1 ? 1 : 0, dy = 1 - dx, last = edge.width + edge.height - 2;
  const x = edge.x + dy * away, y = edge.y + dx * away;
  if (x < region.x || x >= region.x + region.width) return 0;
  if (y < region.y || y >= region.y + region.height) return 0;
  const { data } = field, start = indexOf(field, x, y), step = dx + dy * field.width;
  const first = data[start], rise = (data[start + last * step] - first) / last;
  let worst = allows ? 1e-10 * (Math.abs(first) + Math.abs(last * rise)) : maxError, at = 0;
  for (let n = 1; n < last; n++) {
    const z = first + n * rise, error = Math.abs(z - data[start + n * step]);
    if (!(error > worst) || allows?.(x + n * dx, y + n * dy, z)) continue;
    worst = error;
    at = n;
  }
  return at;
}
