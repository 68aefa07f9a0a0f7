import { hash } from "../../core/hash.ts";

/**
 * A k-d tree from which points can be removed. The packed trees on npm cannot forget a point, so a
 * search among the last few would pass over all the others.
 */
export class PointTree {
  readonly #points: ArrayLike<number>;
  /** Points' numbers. A span's middle one is its node, and the halves beside it are its children. */
  readonly #ids: Int32Array;
  readonly #slots: Int32Array;
  /** For each node: how many points of its span remain, and the box around the span. */
  readonly #counts: Int32Array;
  readonly #boxes: Float64Array;
  readonly #removed: Uint8Array;
  #x = 0;
  #y = 0;
  #found: number[] = [];
  #squares: number[] = [];

  /** `points` holds x and y in turn. */
  constructor(points: ArrayLike<number>) {
    const count = points.length / 2;
    this.#points = points;
    this.#ids = new Int32Array(count).map((_, id) => id);
    this.#slots = new Int32Array(count);
    this.#counts = new Int32Array(count);
    this.#boxes = new Float64Array(4 * count);
    this.#removed = new Uint8Array(count);
    this.#build(0, count);
  }

  remove(id: number): void {
    if (this.#removed[id]) return;
    this.#removed[id] = 1;
    const slot = this.#slots[id];
    for (let from = 0, to = this.#ids.length, node = -1; node !== slot;) {
      this.#counts[node = from + to >> 1]--;
      if (slot < node) to = node;
      else from = node + 1;
    }
  }

  /** Up to `count` of the points that are less than `within` from a place, nearest first. */
  nearest(x: number, y: number, count = 1, within = Infinity): number[] {
    this.#x = x, this.#y = y, this.#found = [], this.#squares = [];
    for (let k = 0; k < count; k++) this.#found.push(-1), this.#squares.push(within * within);
    this.#search(0, this.#ids.length, this.#squareTo(0, this.#ids.length));
    return this.#found.filter((id) => id >= 0);
  }

  #build(from: number, to: number): void {
    if (from >= to) return;
    const points = this.#points, ids = this.#ids, boxes = this.#boxes, node = from + to >> 1;
    let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
    for (let k = from; k < to; k++) {
      const x = points[2 * ids[k]], y = points[2 * ids[k] + 1];
      left = Math.min(left, x), right = Math.max(right, x);
      top = Math.min(top, y), bottom = Math.max(bottom, y);
    }
    boxes[4 * node] = left, boxes[4 * node + 1] = top;
    boxes[4 * node + 2] = right, boxes[4 * node + 3] = bottom;
    this.#select(from, to - 1, node, right - left > bottom - top ? 0 : 1);
    this.#counts[node] = to - from;
    this.#slots[ids[node]] = node;
    this.#build(from, node);
    this.#build(node + 1, to);
  }

  /** Hoare's selection, with scattered pivots so that sorted points cost no more. */
  #select(low: number, high: number, rank: number, axis: number): void {
    const points = this.#points, ids = this.#ids;
    for (let turn = 1; low < high; turn++) {
      const pivot = points[2 * ids[low + (hash(turn, low) >>> 0) % (high - low + 1)] + axis];
      let i = low, j = high;
      while (i <= j) {
        while (points[2 * ids[i] + axis] < pivot) i++;
        while (points[2 * ids[j] + axis] > pivot) j--;
        if (i > j) break;
        const id = ids[i];
        ids[i++] = ids[j], ids[j--] = id;
      }
      if (j < rank) low = i;
      if (rank < i) high = j;
    }
  }

  #search(from: number, to: number, least: number): void {
    const found = this.#found, squares = this.#squares;
    let k = squares.length - 1;
    if (least >= squares[k]) return;
    const node = from + to >> 1, id = this.#ids[node];
    const dx = this.#points[2 * id] - this.#x, dy = this.#points[2 * id + 1] - this.#y;
    const square = dx * dx + dy * dy;
    if (square < squares[k] && !this.#removed[id]) {
      for (; k > 0 && squares[k - 1] > square; k--) {
        squares[k] = squares[k - 1], found[k] = found[k - 1];
      }
      squares[k] = square, found[k] = id;
    }
    const before = this.#squareTo(from, node), after = this.#squareTo(node + 1, to);
    if (before <= after) this.#search(from, node, before);
    this.#search(node + 1, to, after);
    if (before > after) this.#search(from, node, before);
  }

  /** The squared distance to a span's box, or Infinity if none of its points remain. */
  #squareTo(from: number, to: number): number {
    const node = from + to >> 1, boxes = this.#boxes;
    if (from >= to || this.#counts[node] === 0) return Infinity;
    const dx = Math.max(boxes[4 * node] - this.#x, this.#x - boxes[4 * node + 2], 0);
    const dy = Math.max(boxes[4 * node + 1] - this.#y, this.#y - boxes[4 * node + 3], 0);
    return dx * dx + dy * dy;
  }
}
