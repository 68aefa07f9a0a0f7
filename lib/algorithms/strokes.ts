import { checkCancelled } from "../engine/bands.ts";
import { indexOf } from "../core/field.ts";
import { type Pair, type Region, squaresOf } from "../core/grid.ts";
import { list, record } from "../core/options/kinds.ts";
import { metres, pair } from "../core/options/numbers.ts";
import type { Option } from "../core/options/option.ts";
import { ease } from "./ease.ts";

/** A line painted on the map. */
export interface Stroke {
  /** The line's corners, as `[x, y]` in metres from the map's top left. One point is a dab. */
  points: readonly Pair[];
  /** How far from the line the paint reaches, in metres. */
  radius: number;
}

/** One straight piece of a stroke, in metres. */
export interface Segment {
  x: number;
  y: number;
  dx: number;
  dy: number;
  radius: number;
}

/** So few segments are quicker painted than sorted out. */
const FEW_SEGMENTS = 8;

/** Declares a list of strokes. */
export function strokes(summary: string): Option<readonly Stroke[]> {
  const point = pair("", { min: -1e15, max: 1e15 });
  const stroke = record({
    points: list("The line's corners, in metres.", { ...point, allowed: "[x, y] in metres" }, {
      min: 1,
      max: 100_000,
      required: true,
    }),
    radius: metres("How far from the line the paint reaches.", { above: 0, required: true }),
  });
  return list(summary, stroke, { max: 100_000, required: true });
}

/** The straight pieces of some strokes. */
export function segmentsOf(strokes: readonly Stroke[]): Segment[] {
  return strokes.flatMap(({ points, radius }) =>
    points.slice(0, Math.max(1, points.length - 1)).map(([x, y], i) => {
      const [nextX, nextY] = points[i + 1] ?? [x, y];
      return { x, y, dx: nextX - x, dy: nextY - y, radius };
    })
  );
}

/** The segments whose paint may reach a region. */
export function segmentsNear(segments: readonly Segment[], region: Region, cell: Pair): Segment[] {
  const halfX = region.width * cell[0] / 2, halfY = region.height * cell[1] / 2;
  const x = region.x * cell[0] + halfX, y = region.y * cell[1] + halfY;
  const corner = Math.hypot(halfX, halfY);
  return segments.filter((segment) =>
    Math.abs(segment.y + segment.dy / 2 - y) <= Math.abs(segment.dy) / 2 + segment.radius + halfY &&
    distanceTo(segment, x, y) <= segment.radius + corner
  );
}

/** The paint on each cell of a region: 1 on a line, fading smoothly to 0 at its radius. */
export function paintOn(region: Region, segments: readonly Segment[], cell: Pair): Float64Array {
  const paint = new Float64Array(region.width * region.height);
  const paintPart = (part: Region, near: readonly Segment[]) => {
    checkCancelled();
    const side = Math.max(part.width, part.height);
    if (near.length > FEW_SEGMENTS && side > 2) {
      for (const quarter of squaresOf(part, Math.ceil(side / 2))) {
        paintPart(quarter, strongestOn(quarter, near, cell));
      }
      return;
    }
    for (const segment of near) {
      const { radius } = segment;
      const [left, right] = cellsUnder(segment.x, segment.dx, radius, cell[0], part.x, part.width);
      const [top, bottom] = cellsUnder(segment.y, segment.dy, radius, cell[1], part.y, part.height);
      for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
          const t = 1 - distanceTo(segment, (x + 0.5) * cell[0], (y + 0.5) * cell[1]) / radius;
          const k = indexOf(region, x, y);
          if (t > 0) paint[k] = Math.max(paint[k], ease(t));
        }
      }
    }
  };
  paintPart(region, segments);
  return paint;
}

/** Leaves out the segments that another outdoes on every cell of a region, as most of many do. */
function strongestOn(region: Region, segments: readonly Segment[], cell: Pair): Segment[] {
  const x = (region.x + region.width / 2) * cell[0], y = (region.y + region.height / 2) * cell[1];
  // From the middle to the farthest cell's centre, and a little for rounding.
  const corner = Math.hypot((region.width - 0.99) * cell[0], (region.height - 0.99) * cell[1]) / 2;
  const kept: Segment[] = [], nearest: number[] = [];
  let enough = 1;
  for (const segment of segments) {
    const distance = distanceTo(segment, x, y), least = (distance - corner) / segment.radius;
    if (least > enough) continue;
    enough = Math.min(enough, (distance + corner) / segment.radius);
    kept.push(segment), nearest.push(least);
  }
  return kept.filter((_, k) => nearest[k] <= enough);
}

function cellsUnder(
  start: number,
  run: number,
  radius: number,
  cell: number,
  first: number,
  count: number,
): Pair {
  return [
    Math.max(first, Math.floor((start + Math.min(run, 0) - radius) / cell)),
    Math.min(first + count, Math.ceil((start + Math.max(run, 0) + radius) / cell)),
  ];
}

function distanceTo({ x, y, dx, dy }: Segment, pointX: number, pointY: number): number {
  const along = ((pointX - x) * dx + (pointY - y) * dy) / (dx * dx + dy * dy || 1);
  const t = Math.min(Math.max(along, 0), 1);
  return Math.sqrt((pointX - x - t * dx) ** 2 + (pointY - y - t * dy) ** 2);
}
