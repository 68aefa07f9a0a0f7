// Keeps the pen from going over its own ink, which wets and tears the paper.

import type { Path } from "../art/shapes.ts";
import { lengthOf, norm } from "./paths.ts";

/** Lines whose centres are nearer than this share of the pen's width count as one. */
const NEAREST = 0.6;

/** Lines cross, and both are drawn, if the cosine between them is less than this. */
const ALONG = 0.85;

/** The pen is not lifted for less than this many of its widths, nor put down for less after a cut. */
const SHORTEST_RUN = 4;

/** What is kept of a dash: its centre, its direction, and half its length. */
const FIELDS = 5;

/** The ink on a sheet so far, as dashes no longer than the pen is wide, in a spatial hash. */
export class Ink {
  readonly #pen: number;
  readonly #dashes: Float32Array;
  /** The last dash of each bucket, and the one before each dash. They count from 1. */
  readonly #heads: Int32Array;
  readonly #links: Int32Array;
  #count = 0;

  /** The bytes for paths of so many millimetres and points in all. */
  static bytesFor(length: number, points: number, pen: number): number {
    return (4 * FIELDS + 12) * (length / pen + points);
  }

  constructor(length: number, points: number, pen: number) {
    const most = Math.ceil(length / pen) + points + 1;
    this.#pen = pen;
    this.#dashes = new Float32Array(FIELDS * most);
    this.#links = new Int32Array(most);
    this.#heads = new Int32Array(2 ** (32 - Math.clz32(most)));
  }

  /** Lays a path's ink, and gives the parts of it that do not run along earlier ink. */
  draw(path: Path): Path[] {
    const runs = this.#runsOf(path), parts: Path[] = [], shortest = SHORTEST_RUN * this.#pen;
    if (runs.length === 1) return runs[0].covered ? [] : [path];
    const lengths = runs.map(({ points }) => lengthOf([points]));
    let open: Path | undefined;
    runs.forEach(({ covered, points }, n) => {
      const brief = lengths[n] < Math.min(shortest, lengths[n - 1] ?? 0, lengths[n + 1] ?? 0);
      if (covered && !brief) open = undefined;
      else if (!open) parts.push(open = points);
      else for (let k = 2; k < points.length; k++) open.push(points[k]);
    });
    return parts.filter((part) => lengthOf([part]) >= shortest);
  }

  /** Cuts a path where it enters and leaves earlier ink. */
  #runsOf(path: Path): { covered: boolean; points: Path }[] {
    const runs: { covered: boolean; points: Path }[] = [];
    for (let k = 2; k < path.length; k += 2) {
      const x = path[k - 2], y = path[k - 1], dx = path[k] - x, dy = path[k + 1] - y;
      const length = norm(dx, dy), count = Math.ceil(length / this.#pen);
      for (let i = 0; i < count; i++) {
        const t = (i + 0.5) / count, cx = x + t * dx, cy = y + t * dy;
        const covered = this.#covers(cx, cy, dx / length, dy / length);
        if (!covered) this.#add(cx, cy, dx / length, dy / length, length / count / 2);
        if (covered === runs.at(-1)?.covered) continue;
        const points = [x + i / count * dx, y + i / count * dy];
        if (i > 0) runs.at(-1)!.points.push(...points);
        runs.push({ covered, points });
      }
      runs.at(-1)?.points.push(path[k], path[k + 1]);
    }
    return runs.length > 0 ? runs : [{ covered: false, points: path }];
  }

  #covers(x: number, y: number, dx: number, dy: number): boolean {
    const pen = this.#pen, dashes = this.#dashes;
    for (let corner = 0; corner < 4; corner++) {
      const bucket = this.#bucketOf(x + (corner & 1 ? pen : -pen), y + (corner & 2 ? pen : -pen));
      for (let n = this.#heads[bucket]; n > 0; n = this.#links[n]) {
        const at = FIELDS * n, ux = dashes[at + 2], uy = dashes[at + 3];
        const ox = x - dashes[at], oy = y - dashes[at + 1];
        if (
          Math.abs(ox * uy - oy * ux) < NEAREST * pen &&
          Math.abs(ox * ux + oy * uy) <= 1.02 * dashes[at + 4] &&
          Math.abs(dx * ux + dy * uy) > ALONG
        ) return true;
      }
    }
    return false;
  }

  #add(x: number, y: number, dx: number, dy: number, half: number): void {
    const n = ++this.#count, at = FIELDS * n, bucket = this.#bucketOf(x, y), dashes = this.#dashes;
    dashes[at] = x, dashes[at + 1] = y, dashes[at + 2] = dx, dashes[at + 3] = dy;
    dashes[at + 4] = half;
    this.#links[n] = this.#heads[bucket];
    this.#heads[bucket] = n;
  }

  /** Squares are two pens wide, so the four around a place hold all that can cover it. */
  #bucketOf(x: number, y: number): number {
    const side = 2 * this.#pen;
    return Math.floor(x / side) + Math.imul(Math.floor(y / side), 40503) & this.#heads.length - 1;
  }
}
