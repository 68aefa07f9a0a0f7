import { sharedFloats } from "../../../lib/core/portable.ts";
import type { Grid, Region } from "../../../lib/core/grid.ts";
import type { Drainage } from "./drainage.ts";
import { columnAt, type Lattice, rowAt } from "./lattice.ts";

/** Straight reaches of stream, one from each point of a lattice to the point that it drains to. */
export interface Streams extends Lattice {
  readonly receiver: Int32Array;
}

/** How many steps a reach can lie from its point, with or without that point's jitter. */
const LONGEST = 4;

/** A drainage's streams, with each point drawn toward its neighbours along the main stream. */
export function streamsOf(
  lattice: Lattice,
  { order, receiver, area }: Drainage,
): Streams {
  const donor = new Int32Array(receiver.length).fill(-1);
  for (const k of order) {
    const to = receiver[k];
    if (to !== k && (donor[to] < 0 || area[k] > area[donor[to]])) donor[to] = k;
  }
  const straighten = (values: Float32Array): Float32Array => {
    const result = sharedFloats(values.length);
    for (let k = 0; k < values.length; k++) {
      const isEnd = donor[k] < 0 || receiver[k] === k;
      result[k] = isEnd ? values[k] : (values[donor[k]] + 2 * values[k] + values[receiver[k]]) / 4;
    }
    return result;
  };
  return {
    ...lattice,
    x: straighten(lattice.x),
    y: straighten(lattice.y),
    receiver,
  };
}

/** Calls `visit` with each point whose reach may pass within `margin` metres of a region. */
export function eachReach(
  streams: Streams,
  region: Region,
  { cell }: Grid,
  margin: number,
  visit: (point: number) => void,
): void {
  const { width, height, x, y } = streams, room = margin + LONGEST * streams.step;
  const west = region.x * cell[0] - room, east = (region.x + region.width) * cell[0] + room;
  const north = region.y * cell[1] - room, south = (region.y + region.height) * cell[1] + room;
  const span = (at: typeof rowAt, count: number) => {
    const corners = [west, east].flatMap((x) => [north, south].map((y) => at(streams, x, y)));
    return [
      Math.max(0, Math.floor(Math.min(...corners))),
      Math.min(count - 1, Math.ceil(Math.max(...corners))),
    ];
  };
  const [left, right] = span(columnAt, width), [top, bottom] = span(rowAt, height);
  for (let j = top; j <= bottom; j++) {
    for (let k = j * width + left; k <= j * width + right; k++) {
      if (y[k] >= north && y[k] <= south && x[k] >= west && x[k] <= east) visit(k);
    }
  }
}

/** The first cell, from `start` on, whose centre is past both ends less the margin. */
export function firstCell(
  a: number,
  b: number,
  margin: number,
  size: number,
  start: number,
): number {
  return Math.max(start, Math.ceil((Math.min(a, b) - margin) / size - 0.5));
}

/** The cell after the last, up to `end`, whose centre is within the margin of either end. */
export function endCell(a: number, b: number, margin: number, size: number, end: number): number {
  return Math.min(end, Math.floor((Math.max(a, b) + margin) / size + 0.5));
}
