import { hotLoop } from "../../core/hot_loop.ts";
import type { Path } from "./shapes.ts";

/**
 * An anti-aliasing buffer: how much of each pixel a shape covers, in some rows of a page. Its
 * reader clears it.
 */
export class PixelCoverage {
  /** For a fill, the change from the pixel on the left. For a stroke, the share itself. */
  readonly cells: Float32Array;
  /** A mark for each block of cells that may not be 0, so that readers skip the rest. */
  readonly touched: Uint8Array;
  /** The stroked path that last touched each cell, and the cell's share before it did. */
  readonly owners: Int32Array;
  readonly earlier: Float32Array;
  /** The number of the path being stroked. */
  path = 0;
  readonly stride: number;
  /** The page's row that comes first. */
  top = 0;
  /** The rows that have been touched, counted from `top`. */
  first: number;
  last = -1;

  constructor(readonly width: number, readonly rows: number) {
    this.first = rows;
    this.stride = (width + 2 + BLOCK) & -BLOCK;
    this.cells = new Float32Array(this.stride * rows);
    this.owners = new Int32Array(this.cells.length);
    this.earlier = new Float32Array(this.cells.length);
    this.touched = new Uint8Array(this.cells.length / BLOCK);
  }
}

/** The cells in a block. */
export const BLOCK = 8;
const SHIFT = 3;

/** Adds the exact area inside a closed path. */
export const coverFill: (coverage: PixelCoverage, path: Path) => void = hotLoop(
  (coverage, path) => {
    for (let k = 0, before = path.length - 2; k < path.length; before = k, k += 2) {
      addEdge(coverage, path, before, k);
    }
  },
);

/** Adds a line along a path. Within a path the greatest share counts, and separate paths add up. */
export const coverStroke: (coverage: PixelCoverage, path: Path, width: number) => void = hotLoop(
  (coverage, path, width) => {
    coverage.path++;
    const lengthAt = (k: number) =>
      Math.sqrt((path[k] - path[k - 2]) ** 2 + (path[k + 1] - path[k - 1]) ** 2);
    const pen: Pen = { radius: width / 2, behind: 0, ahead: 0 };
    for (let k = 2; k < path.length; k += 2) pen.ahead += lengthAt(k);
    for (let k = 2; k < path.length; k += 2) {
      addSegment(coverage, path[k - 2], path[k - 1], path[k], path[k + 1], pen);
      pen.behind += lengthAt(k);
      pen.ahead -= lengthAt(k);
    }
  },
);

/** A stroke's radius, and the length of its path before and after the start of a segment. */
interface Pen {
  radius: number;
  behind: number;
  ahead: number;
}

/** Accumulates one edge's signed area. It takes indices, since V8 would box each coordinate. */
function addEdge(coverage: PixelCoverage, path: Path, start: number, stop: number): void {
  const x0 = path[start], y0 = path[start + 1], x1 = path[stop], y1 = path[stop + 1];
  const { cells, touched, stride, width, top, rows } = coverage;
  const upper = Math.max(Math.min(y0, y1), top), lower = Math.min(Math.max(y0, y1), top + rows);
  if (!(upper < lower)) return;
  const sign = y1 > y0 ? 1 : -1, lean = (x1 - x0) / (y1 - y0);
  coverage.first = Math.min(coverage.first, Math.floor(upper) - top);
  coverage.last = Math.max(coverage.last, Math.ceil(lower) - 1 - top);
  for (let y = Math.floor(upper); y < lower; y++) {
    const from = Math.max(y, upper), to = Math.min(y + 1, lower);
    const a = x0 + (from - y0) * lean, b = x0 + (to - y0) * lean;
    const right = Math.max(a, b), row = (y - top) * stride;
    let x = Math.min(a, b), rest = sign * (to - from);
    // The edge is cut at each pixel's side. All that lies left of the page is one piece.
    while (x < width) {
      const column = x < 0 ? -1 : Math.floor(x), end = Math.min(column + 1, right);
      const drop = end === right ? rest : rest * (end - x) / (right - x);
      const beyond = x < 0 ? 0 : drop * ((x + end) / 2 - column), at = row + Math.max(column, 0);
      cells[at] += drop - beyond;
      cells[at + 1] += beyond;
      touched[at >> SHIFT] = touched[at + 1 >> SHIFT] = 1;
      if (end === right) break;
      rest -= drop;
      x = end;
    }
  }
}

function addSegment(
  coverage: PixelCoverage,
  x0: number,
  y0: number,
  x1: number,
  y1: number,
  { radius, behind, ahead }: Pen,
): void {
  const { cells, touched, owners, earlier, path, stride, width, top, rows } = coverage;
  const dx = x1 - x0, dy = y1 - y0, squared = dx * dx + dy * dy, length = Math.sqrt(squared);
  if (squared === 0) return;
  const wide = Math.max(Math.abs(dx), Math.abs(dy)) / (2 * length);
  const narrow = Math.min(Math.abs(dx), Math.abs(dy)) / (2 * length);
  const reach = radius + wide + narrow;
  const first = Math.max(Math.ceil(Math.min(y0, y1) - reach - 0.5), top) | 0;
  const last = Math.min(Math.floor(Math.max(y0, y1) + reach - 0.5), top + rows - 1) | 0;
  if (first > last) return;
  coverage.first = Math.min(coverage.first, first - top);
  coverage.last = Math.max(coverage.last, last - top);
  const inverse = 1 / squared;
  const steep = Math.abs(dy) > 1, lean = steep ? dx / dy : 0;
  const across = steep ? reach * length / Math.abs(dy) : Infinity;
  const left = Math.max(Math.min(x0, x1) - reach, 0);
  const right = Math.min(Math.max(x0, x1) + reach, width);
  for (let y = first; y <= last; y++) {
    const v = y + 0.5 - y0, centre = x0 + v * lean, row = (y - top) * stride;
    const end = Math.floor(Math.min(right, centre + across) - 0.5) | 0;
    for (let x = Math.ceil(Math.max(left, centre - across) - 0.5) | 0; x <= end; x++) {
      const u = x + 0.5 - x0, along = (u * dx + v * dy) * inverse;
      const t = along < 0 ? 0 : along > 1 ? 1 : along;
      const offX = u - t * dx, offY = v - t * dy;
      const squaredOff = offX * offX + offY * offY, at = row + x;
      if (squaredOff >= reach * reach) continue;
      const off = Math.sqrt(squaredOff);
      let share = shareBefore(radius - off, wide, narrow) -
        shareBefore(-radius - off, wide, narrow);
      if (radius < 0.5) {
        // A thin line that ends within a pixel crosses only part of it.
        const cap = 0.5 + Math.PI / 4 * radius, gone = along * length;
        share *= Math.max(
          Math.min(behind + gone + cap, 1) + Math.min(ahead - gone + cap, 1) - 1,
          0,
        );
      }
      if (owners[at] !== path) {
        owners[at] = path;
        earlier[at] = cells[at];
      }
      const together = earlier[at] + share * (1 - earlier[at]);
      if (together > cells[at]) cells[at] = together;
      touched[at >> SHIFT] = 1;
    }
  }
}

/**
 * The share of a pixel on the near side of an edge that passes `distance` beyond its centre.
 * Across the edge, the pixel's sides measure twice `wide` and twice `narrow`.
 */
function shareBefore(distance: number, wide: number, narrow: number): number {
  const far = Math.abs(distance), corner = wide + narrow - far;
  if (far <= wide - narrow) return 0.5 + distance / (2 * wide);
  const sliver = corner > 0 ? corner * corner / (8 * wide * narrow) : 0;
  return distance > 0 ? 1 - sliver : sliver;
}
