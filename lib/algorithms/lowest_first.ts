/** A binary heap of points by height. It grows as needed. */
export class LowestFirst {
  size = 0;
  #points: Int32Array;
  #heights: Float32Array;

  constructor(capacity: number) {
    this.#points = new Int32Array(capacity + 1);
    this.#heights = new Float32Array(capacity + 1);
  }

  add(point: number, height: number): void {
    if (this.size + 1 === this.#points.length) this.#grow();
    this.#lift(this.size++, point, height);
  }

  /** Bottom-up sift: the gap sinks to a leaf first, which avoids mispredicted branches. */
  take(): number {
    const points = this.#points, heights = this.#heights;
    const lowest = points[0], size = --this.size;
    let gap = 0;
    for (let child = 1; child < size; child = 2 * gap + 1) {
      child += +(heights[child + 1] < heights[child]);
      points[gap] = points[child];
      heights[gap] = heights[child];
      gap = child;
    }
    if (gap < size) this.#lift(gap, points[size], heights[size]);
    return lowest;
  }

  #lift(gap: number, point: number, height: number): void {
    const points = this.#points, heights = this.#heights;
    for (let parent = gap - 1 >> 1; gap > 0 && heights[parent] > height; parent = gap - 1 >> 1) {
      points[gap] = points[parent];
      heights[gap] = heights[parent];
      gap = parent;
    }
    points[gap] = point;
    heights[gap] = height;
  }

  #grow(): void {
    const length = 2 * this.#points.length;
    const points = new Int32Array(length), heights = new Float32Array(length);
    points.set(this.#points);
    heights.set(this.#heights);
    this.#points = points;
    this.#heights = heights;
  }
}
