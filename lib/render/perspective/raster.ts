// A z-buffer for some rows of a picture. Each row of pixels is several lines of samples, with one
// sample for each pixel in each line, at a place of the line's own (the n-rooks pattern).

import { type Axes, axesOf, type Camera, focalOf, type Vector } from "../../core/camera.ts";
import type { Pair } from "../../core/grid.ts";
import { scratchBytes } from "../../core/scratch.ts";

/** What a sample sees. Above these bits, a solid's top has its point, and its wall its row. */
export const SKY = 0, FLOOR = 1, GROUND = 2, TOP = 3, WEST = 4, EAST = 5, NORTH = 6, SOUTH = 7;
export const KIND_BITS = 3;

/** The vertices that a caller may use at once. Clipping takes two more. */
const VERTICES = 320;

const sampleBytes = scratchBytes();

/** The samples of some rows, and the means to draw into them. */
export class Raster {
  readonly eye: Vector;
  readonly axes: Axes;
  /** In pixels. */
  readonly focal: number;
  readonly width: number;
  readonly height: number;
  /** Where in its pixel the sample of each line lies, from the left. They are a power of two. */
  readonly offsets: Float64Array;
  /** The first line, and the one after the last, from the picture's top. */
  readonly top: number;
  readonly end: number;
  /** One over each sample's depth, or 0 where nothing is drawn, and what it sees. */
  readonly nearness: Float32Array;
  readonly ids: Int32Array;
  /** Nothing is drawn nearer than this. */
  readonly #near: number;
  /** What gives a point's column and line times its depth, and that depth. */
  readonly #matrix: Float64Array;
  /** For each vertex: those three, then its column, its line and its nearness. */
  readonly #vertices = new Float64Array(6 * (VERTICES + 2));

  constructor(camera: Camera, size: Pair, rows: Pair, offsets: Float64Array, near: number) {
    const [width, height] = size, lines = offsets.length;
    const { right, up, forward } = this.axes = axesOf(camera);
    const focal = this.focal = focalOf(camera, height);
    this.eye = camera.position, this.width = width, this.height = height, this.offsets = offsets;
    this.top = rows[0] * lines, this.end = rows[1] * lines, this.#near = near;
    this.#matrix = Float64Array.of(
      ...forward.map((ahead, k) => width / 2 * ahead + focal * right[k]),
      ...forward.map((ahead, k) => lines * (height / 2 * ahead - focal * up[k])),
      ...forward,
      ...camera.position,
    );
    const count = width * (this.end - this.top), { buffer } = sampleBytes(8 * count);
    this.nearness = new Float32Array(buffer, 0, count).fill(0);
    this.ids = new Int32Array(buffer, 4 * count, count);
  }

  /** Puts vertex `n` at a point. */
  place(n: number, east: number, up: number, south: number): void {
    const m = this.#matrix, v = this.#vertices, at = 6 * n;
    const x = east - m[9], y = up - m[10], z = south - m[11];
    const column = v[at] = m[0] * x + m[1] * y + m[2] * z;
    const line = v[at + 1] = m[3] * x + m[4] * y + m[5] * z;
    const nearness = 1 / (v[at + 2] = m[6] * x + m[7] * y + m[8] * z);
    v[at + 3] = column * nearness, v[at + 4] = line * nearness, v[at + 5] = nearness;
  }

  /** False if none of a box can show: it is out of view, or hidden. It uses the first 8 vertices. */
  shows(
    west: number,
    low: number,
    north: number,
    east: number,
    high: number,
    south: number,
  ): boolean {
    const v = this.#vertices, { width, top, end, nearness } = this;
    let outside = 31, left = Infinity, right = -Infinity, first = Infinity, last = -Infinity;
    let nearest = Infinity;
    for (let n = 0, at = 0; n < 8; n++, at += 6) {
      this.place(n, n & 1 ? east : west, n & 2 ? high : low, n & 4 ? south : north);
      const depth = v[at + 2];
      outside &= (v[at] < 0 ? 1 : 0) | (v[at] > width * depth ? 2 : 0) |
        (v[at + 1] < top * depth ? 4 : 0) | (v[at + 1] > end * depth ? 8 : 0) |
        (depth < 0 ? 16 : 0);
      left = Math.min(left, v[at + 3]), right = Math.max(right, v[at + 3]);
      first = Math.min(first, v[at + 4]), last = Math.max(last, v[at + 4]);
      nearest = Math.min(nearest, depth);
    }
    if (outside !== 0) return false;
    if (nearest < this.#near) return true;
    const from = Math.max(left, 0) | 0, to = Math.min(right, width - 1) | 0, most = 1.001 / nearest;
    const lastLine = Math.min(last, end - 1) | 0;
    for (let line = Math.max(first, top) | 0; line <= lastLine; line++) {
      const start = (line - top) * width;
      for (let k = start + from; k <= start + to; k++) if (nearness[k] < most) return true;
    }
    return false;
  }

  /** Draws two triangles between four vertices. */
  quad(a: number, b: number, c: number, d: number, id: number): void {
    this.triangle(a, b, c, id);
    this.triangle(a, c, d, id);
  }

  /** Draws a triangle, if its vertices run counter-clockwise as the camera sees them. */
  triangle(a: number, b: number, c: number, id: number): void {
    const v = this.#vertices, near = this.#near;
    const behind = (v[6 * a + 2] < near ? 1 : 0) | (v[6 * b + 2] < near ? 2 : 0) |
      (v[6 * c + 2] < near ? 4 : 0);
    if (behind === 0) this.#fill(6 * a, 6 * b, 6 * c, id);
    else if (behind === 1 || behind === 6) this.#clip(6 * a, 6 * b, 6 * c, id);
    else if (behind === 2 || behind === 5) this.#clip(6 * b, 6 * c, 6 * a, id);
    else if (behind !== 7) this.#clip(6 * c, 6 * a, 6 * b, id);
  }

  /** Draws what lies beyond the near plane, which has `a` on one side and the rest on the other. */
  #clip(a: number, b: number, c: number, id: number): void {
    const ab = 6 * VERTICES, ac = ab + 6;
    if (this.#vertices[a + 2] < this.#near) {
      this.#cut(ab, b, a), this.#cut(ac, c, a);
      this.#fill(ab, b, c, id), this.#fill(ab, c, ac, id);
    } else {
      this.#cut(ab, a, b), this.#cut(ac, a, c);
      this.#fill(a, ab, ac, id);
    }
  }

  #cut(to: number, ahead: number, behind: number): void {
    const v = this.#vertices, near = this.#near;
    const share = (v[ahead + 2] - near) / (v[ahead + 2] - v[behind + 2]);
    v[to + 3] = (v[ahead] + share * (v[behind] - v[ahead])) / near;
    v[to + 4] = (v[ahead + 1] + share * (v[behind + 1] - v[ahead + 1])) / near;
    v[to + 5] = 1 / near;
  }

  /** An edge is always followed from its upper end, so two triangles agree on the one they share. */
  #fill(a: number, b: number, c: number, id: number): void {
    const v = this.#vertices;
    const area = (v[b + 3] - v[a + 3]) * (v[c + 4] - v[a + 4]) -
      (v[c + 3] - v[a + 3]) * (v[b + 4] - v[a + 4]);
    if (!(area < 0)) return;
    let spare = 0, turn = 1;
    if (v[b + 4] < v[a + 4]) spare = a, a = b, b = spare, turn = -turn;
    if (v[c + 4] < v[b + 4]) spare = b, b = c, c = spare, turn = -turn;
    if (v[b + 4] < v[a + 4]) spare = a, a = b, b = spare, turn = -turn;
    const ay = v[a + 4], by = v[b + 4], cy = v[c + 4], { top, end } = this;
    if (ay >= end || cy <= top) return;
    const first = ay > top ? Math.ceil(ay - 0.5) | 0 : top;
    const last = cy < end ? Math.ceil(cy - 0.5) | 0 : end;
    if (first >= last) return;
    const { width, offsets, nearness, ids } = this, mask = offsets.length - 1;
    const ax = v[a + 3], bx = v[b + 3], cx = v[c + 3], per = turn / area;
    const bw = v[b + 5], toA = v[a + 5] - bw, toC = v[c + 5] - bw;
    const perColumn = (toC * (ay - by) - toA * (cy - by)) * per;
    const perLine = (toA * (cx - bx) - toC * (ax - bx)) * per;
    const long = (cx - ax) / (cy - ay),
      upper = (bx - ax) / (by - ay),
      lower = (cx - bx) / (cy - by);
    for (let line = first; line < last; line++) {
      const y = line + 0.5, offset = offsets[line & mask];
      const one = ax + (y - ay) * long - offset;
      const other = (y < by ? ax + (y - ay) * upper : bx + (y - by) * lower) - offset;
      const left = turn > 0 ? other : one, right = turn > 0 ? one : other;
      if (!(left < width && right > 0)) continue;
      const from = left > 0 ? Math.ceil(left) | 0 : 0, start = (line - top) * width;
      const until = start + (right < width ? Math.ceil(right) | 0 : width);
      let here = bw + perColumn * (from + offset - bx) + perLine * (y - by);
      for (let k = start + from; k < until; k++, here += perColumn) {
        if (here > nearness[k]) nearness[k] = here, ids[k] = id;
      }
    }
  }
}
