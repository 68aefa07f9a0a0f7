import Delatin from "npm:delatin@0.2.0";
import { nextCorner } from "./geometry.ts";

/** What is used of the package, which brings no types. */
interface Insides {
  readonly width: number;
  readonly height: number;
  readonly coords: number[];
  readonly triangles: number[];
  refine(): void;
  getMaxError(): number;
  _halfedges: number[];
  _candidates: number[];
  _queue: number[];
  _pending: number[];
  _pendingLen: number;
  _flush(): void;
  _findCandidate(...cornersThenTriangle: number[]): void;
  _queuePush(triangle: number, error: number): void;
  _queueRemove(triangle: number): void;
  _queuePopBack(): number;
}

const Plain: new (data: Float32Array, width: number, height: number) => Insides = Delatin;

/**
 * Delatin, with vertices that must be in the mesh and ground that it must leave alone. It has no
 * public way to ask for either, so this relies on the insides of the exact version above.
 */
export class PinnedDelatin extends Plain {
  /** Whether the errors in the triangle round a point count. While it is unset, none do. */
  declare private counts?: (x: number, y: number) => boolean;

  /** Inserts the `pins` (cell numbers), then measures the triangles that `counts` accepts. */
  start(pins: Iterable<number>, counts: (x: number, y: number) => boolean): void {
    let triangle = 0;
    for (const cell of pins) {
      const x = cell % this.width, y = Math.floor(cell / this.width);
      if (x % (this.width - 1) === 0 && y % (this.height - 1) === 0) continue;
      triangle = this.locate(x, y, triangle);
      this._queueRemove(triangle);
      this._candidates[2 * triangle] = x;
      this._candidates[2 * triangle + 1] = y;
      this._queuePush(triangle, 1);
      this.refine();
    }
    this.counts = counts;
    while (this._queue.length > 0) this._pending[this._pendingLen++] = this._queuePopBack();
    this._flush();
  }

  override _findCandidate(
    ax: number,
    ay: number,
    bx: number,
    by: number,
    cx: number,
    cy: number,
    triangle: number,
  ): void {
    if (this.counts?.((ax + bx + cx) / 3, (ay + by + cy) / 3)) {
      super._findCandidate(ax, ay, bx, by, cx, cy, triangle);
    } else this._queuePush(triangle, 0);
  }

  /** Walks from a triangle to the one that holds a point. */
  private locate(x: number, y: number, from: number): number {
    const { coords, triangles } = this;
    for (let corner = 3 * from, passed = 0;; corner = nextCorner(corner)) {
      const a = 2 * triangles[corner], b = 2 * triangles[nextCorner(corner)];
      const side = (coords[b] - x) * (coords[a + 1] - y) - (coords[b + 1] - y) * (coords[a] - x);
      if (side < 0) [corner, passed] = [this._halfedges[corner], 0];
      if (++passed === 3) return Math.floor(corner / 3);
    }
  }
}
