import type { Resource } from "../../../lib/core/portable.ts";
import type { Region } from "../../../lib/core/grid.ts";
import Delatin from "npm:delatin@0.2.0";
import { discard } from "../../../lib/engine/buffers.ts";
import { nextCorner } from "./geometry.ts";
import { MAX_SURFACE_SIDE, MAX_TRIANGLES } from "./limits.ts";
import type { Allows } from "./cuts.ts";

type Six = [number, number, number, number, number, number];

/** What is used of the package, which brings no types. */
interface Insides {
  readonly data: Float32Array;
  readonly width: number;
  readonly height: number;
  coords: Uint16Array;
  triangles: Int32Array;
  refine(): void;
  _halfedges: Int32Array;
  _candidates: Uint16Array;
  _queueIndices: Int32Array;
  _queue: Int32Array;
  _errors: Float64Array;
  _pending: Int32Array;
  _pendingLen: number;
  _init(): void;
  _flush(): void;
  _addPoint(x: number, y: number): number;
  _addTriangle(...verticesHalfedgesThenCorner: [...Six, number]): number;
  _findCandidate(...cornersThenTriangle: [...Six, number]): void;
  _queuePush(triangle: number, error: number): void;
  _queuePop(): number;
  _queueRemove(triangle: number): void;
  _queueSwap(i: number, j: number): void;
  _queueUp(i: number): void;
  _queueDown(i: number, length: number): boolean;
}

/** What a mesh must keep to. Cells are counted within its own heights. */
interface Bound {
  /** The cells that may become vertices. The others are taken to be near enough. */
  free: Region;
  maxError: number;
  /** In place of `maxError`. */
  allows?: Allows;
}

const Plain: new (data: Float32Array, width: number, height: number) => Insides = Delatin;

/** Room past the limit, for a border's pins and the steps between two checks. */
const SPARE_TRIANGLES = 16 * MAX_SURFACE_SIDE;

/** The place in the queue of a triangle that is near enough, and so is left out of it. */
const SETTLED = -2;

/** A step counts as measuring this many cells, besides those that it does. */
const STEP_WORK = 64;

/**
 * Delatin, with vertices that must be in the mesh and ground that it must leave alone, and in typed
 * arrays, which take a fifth of the memory. It has no public way to ask for any of that, so this
 * relies on the insides of the exact version above.
 */
export class PinnedDelatin extends Plain implements Resource {
  // The package's constructor already adds triangles, so these are set in `_init`.
  declare vertexCount: number;
  declare triangleCount: number;
  /** About how many cells have been measured. The caller may reset it. */
  declare work: number;
  declare private queued: number;
  /** Whether the errors in the triangle round a point count. While it is unset, none do. */
  declare private counts?: (x: number, y: number) => boolean;

  /** To be set before `start`. */
  declare bound: Bound;

  /**
   * Inserts the `pins` (cell numbers), then measures the triangles that `counts` accepts. It yields
   * after each of these steps.
   */
  *start(pins: Iterable<number>, counts: (x: number, y: number) => boolean): Generator<void> {
    let triangle = 0;
    for (const cell of pins) {
      const x = cell % this.width, y = Math.floor(cell / this.width);
      if (x % (this.width - 1) === 0 && y % (this.height - 1) === 0) continue;
      triangle = this.locate(x, y, triangle);
      this._candidates[2 * triangle] = x;
      this._candidates[2 * triangle + 1] = y;
      this._queuePush(triangle, 1);
      yield this.refine();
    }
    this.counts = counts;
    for (triangle = 0; triangle < this.triangleCount; triangle++) {
      this._pending[this._pendingLen++] = triangle;
      yield this._flush();
    }
  }

  /** Adds vertices until the bound holds, which gives true, or `work` has grown to `most`. */
  refineUntil(most: number): boolean {
    while (this.queued > 0 && this.work < most) this.refine();
    return this.queued === 0;
  }

  /** Frees all but the vertices and triangles. */
  finish(): void {
    discard(this._halfedges, this._candidates, this._pending);
    discard(this._queue, this._queueIndices, this._errors);
  }

  dispose(): void {
    this.finish();
    discard(this.coords, this.triangles);
  }

  /** Pages that are never touched take no memory, so there is room for the most from the start. */
  override _init(): void {
    const most = Math.min(2 * this.width * this.height, MAX_TRIANGLES + SPARE_TRIANGLES);
    this.coords = new Uint16Array(2 * most);
    this.triangles = new Int32Array(3 * most);
    this._halfedges = new Int32Array(3 * most);
    this._candidates = new Uint16Array(2 * most);
    this._queueIndices = new Int32Array(most);
    this._queue = new Int32Array(most);
    this._errors = new Float64Array(most);
    this._pending = new Int32Array(most);
    this.vertexCount =
      this.triangleCount =
      this.queued =
      this.work =
        0;
    this.counts = undefined;
    super._init();
  }

  override _addPoint(x: number, y: number): number {
    this.coords[2 * this.vertexCount] = x;
    this.coords[2 * this.vertexCount + 1] = y;
    return this.vertexCount++;
  }

  override _addTriangle(
    a: number,
    b: number,
    c: number,
    ab: number,
    bc: number,
    ca: number,
    corner: number = 3 * this.triangleCount++,
  ): number {
    return super._addTriangle(a, b, c, ab, bc, ca, corner);
  }

  /** Queues a triangle by the farthest of its cells that are out of bounds, if it has any. */
  override _findCandidate(
    ax: number,
    ay: number,
    bx: number,
    by: number,
    cx: number,
    cy: number,
    triangle: number,
  ): void {
    this.work += STEP_WORK;
    this._queueIndices[triangle] = SETTLED;
    if (!this.counts?.((ax + bx + cx) / 3, (ay + by + cy) / 3)) return;
    const { data, width, bound: { free, maxError, allows } } = this;
    const a = data[ay * width + ax], b = data[by * width + bx] - a, c = data[cy * width + cx] - a;
    const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    const perX = (b * (cy - ay) - c * (by - ay)) / area;
    const perY = (c * (bx - ax) - b * (cx - ax)) / area;
    // Below this, an error is the interpolation's rounding.
    const least = (allows ? 1e-10 : 1e-13) * (Math.abs(a) + Math.abs(b) + Math.abs(c));
    let worst = allows ? least : Math.max(least, maxError), worstCell = -1;

    // The corners from top to bottom. A row's cells lie between the long edge and a short one.
    let swap;
    let x0 = ax, y0 = ay, x1 = bx, y1 = by, x2 = cx, y2 = cy;
    if (y1 < y0) swap = x0, x0 = x1, x1 = swap, swap = y0, y0 = y1, y1 = swap;
    if (y2 < y1) swap = x1, x1 = x2, x2 = swap, swap = y1, y1 = y2, y2 = swap;
    if (y1 < y0) swap = x0, x0 = x1, x1 = swap, swap = y0, y0 = y1, y1 = swap;
    const west = free.x, east = west + free.width - 1;
    const last = Math.min(y2, free.y + free.height - 1);
    let cells = 0;
    for (let y = Math.max(y0, free.y); y <= last; y++) {
      const long = x0 + (x2 - x0) * (y - y0) / (y2 - y0);
      const short = y < y1
        ? x0 + (x1 - x0) * (y - y0) / (y1 - y0)
        : x1 + (x2 - x1) * (y - y1) / Math.max(y2 - y1, 1);
      const left = Math.max(Math.ceil(Math.min(long, short)) | 0, west);
      const right = Math.min(Math.max(long, short) | 0, east);
      const start = a + perY * (y - ay), row = y * width;
      for (let x = left; x <= right; x++) {
        const z = start + perX * (x - ax), error = Math.abs(z - data[row + x]);
        if (!(error > worst) || allows?.(x, y, z)) continue;
        // On a sliver, rounding may put even a corner out of bounds.
        if (x === x0 && y === y0 || x === x1 && y === y1 || x === x2 && y === y2) continue;
        worst = error;
        worstCell = row + x;
      }
      cells += right - left + 2;
    }
    this.work += cells;
    if (worstCell < 0) return;
    this._candidates[2 * triangle] = worstCell % width;
    this._candidates[2 * triangle + 1] = worstCell / width;
    this._queuePush(triangle, worst);
  }

  override _queuePush(triangle: number, error: number): void {
    const place = this._queueIndices[triangle] = this.queued++;
    this._queue[place] = triangle;
    this._errors[place] = error;
    this._queueUp(place);
  }

  override _queuePop(): number {
    const triangle = this._queue[0];
    this._queueRemove(triangle);
    return triangle;
  }

  override _queueRemove(triangle: number): void {
    const place = this._queueIndices[triangle];
    if (place === SETTLED) return;
    // One that is not yet measured is only pending.
    if (place < 0) return super._queueRemove(triangle);
    const last = --this.queued;
    if (place < last) {
      this._queueSwap(place, last);
      if (!this._queueDown(place, last)) this._queueUp(place);
    }
    this._queueIndices[triangle] = -1;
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
