// Orders paths so that the pen travels little between them: nearest first, then 2-opt and Or-opt.

import type { Path } from "../art/shapes.ts";
import { isLoop, norm, reversed } from "./paths.ts";
import { PointTree } from "./point_tree.ts";

type Breathe = () => Promise<void>;

/** The first pass enters a loop at one of about this many of its points, and later ones at any. */
const LOOP_ENTRIES = 32;

/** A move brings an end next to one of this many ends near it, which counts itself. */
const NEIGHBOURS = 8;

/** A move shifts at most this many ends, so that its cost does not grow with the plot. */
const LONGEST_MOVE = 4000;

/** The most paths that are moved elsewhere together. */
const LONGEST_CHAIN = 3;

const ROUNDS = 2, SWEEPS = 3, STEPS_AT_ONCE = 4096;

/** The same lines in a short order. Some are reversed, and loops start anywhere. */
export async function ordered(paths: readonly Path[], breathe: Breathe): Promise<Path[]> {
  let result = await nearestFirst(paths, breathe);
  for (let round = 0; round < ROUNDS; round++) {
    result = await improved(result, breathe);
    enterLoops(result);
  }
  return result;
}

async function nearestFirst(paths: readonly Path[], breathe: Breathe): Promise<Path[]> {
  const points: number[] = [], owners: number[] = [], offsets: number[] = [], firsts = [0];
  paths.forEach((path, n) => {
    const last = path.length - 2, loop = isLoop(path);
    const stride = loop ? 2 * Math.ceil(last / 2 / LOOP_ENTRIES) : last;
    for (let k = 0; k < (loop ? last : path.length); k += stride) {
      points.push(path[k], path[k + 1]), owners.push(n), offsets.push(k);
    }
    firsts.push(owners.length);
  });
  const entries = new PointTree(points), result: Path[] = [];
  for (let path = [0, 0]; result.length < paths.length; result.push(path)) {
    if (result.length % STEPS_AT_ONCE === 0) await breathe();
    const [entry] = entries.nearest(path.at(-2)!, path.at(-1)!), n = owners[entry];
    for (let id = firsts[n]; id < firsts[n + 1]; id++) entries.remove(id);
    path = startingAt(paths[n], offsets[entry]);
  }
  return result;
}

/** A loop from any of its points, or an open path from either end. */
function startingAt(path: Path, k: number): Path {
  if (k === 0) return path;
  return isLoop(path) ? path.slice(k).concat(path.slice(2, k + 2)) : reversed(path);
}

/** Starts each loop at the point that is least out of the pen's way. */
function enterLoops(paths: Path[]): void {
  paths.forEach((path, n) => {
    if (!isLoop(path)) return;
    const stops = [paths[n - 1]?.slice(-2), paths[n + 1]].filter(Boolean);
    let best = 0, least = Infinity;
    for (let k = 0; k < path.length - 2; k += 2) {
      let way = 0;
      for (const stop of stops) way += norm(path[k] - stop[0], path[k + 1] - stop[1]);
      if (way < least) best = k, least = way;
    }
    paths[n] = startingAt(path, best);
  });
}

async function improved(paths: Path[], breathe: Breathe): Promise<Path[]> {
  const count = 2 * paths.length, points = new Float64Array(2 * count);
  paths.forEach((path, n) => points.set([path[0], path[1], path.at(-2)!, path.at(-1)!], 4 * n));
  const tree = new PointTree(points), tour = new Tour(points);
  const near = new Int32Array(NEIGHBOURS * count).fill(-1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let end = 0; end < count; end++) {
      if (end % STEPS_AT_ONCE === 0) await breathe();
      const at = NEIGHBOURS * end;
      if (sweep === 0) near.set(tree.nearest(points[2 * end], points[2 * end + 1], NEIGHBOURS), at);
      for (let k = at; k < at + NEIGHBOURS && near[k] >= 0; k++) tour.tryLinking(end, near[k]);
    }
  }
  return paths.map((_, n) => {
    const end = tour.ends[2 * n];
    return end % 2 ? reversed(paths[end >> 1]) : paths[end >> 1];
  });
}

/** The ends of paths in the order that the pen meets them. It is lifted after each odd place. */
class Tour {
  readonly ends: Int32Array;
  readonly #places: Int32Array;
  readonly #points: Float64Array;

  constructor(points: Float64Array) {
    this.#points = points;
    this.ends = new Int32Array(points.length / 2).map((_, end) => end);
    this.#places = this.ends.slice();
  }

  /** Makes the pen go straight from one end to another, if that shortens its whole way. */
  tryLinking(end: number, other: number): void {
    const p = this.#places[end], q = this.#places[other];
    if (p >> 1 === q >> 1 || Math.abs(p - q) > LONGEST_MOVE) return;
    const lift = p - 1 | 1, otherLift = q - 1 | 1, link = this.#between(p, q);
    if (link >= Math.max(this.#between(lift, lift + 1), this.#between(otherLift, otherLift + 1))) {
      return;
    }
    if (p % 2 === q % 2 && this.#tryReversing(lift, otherLift)) return;
    for (let size = 2; size <= 2 * LONGEST_CHAIN; size += 2) {
      const first = p % 2 ? p - size + 1 : p;
      if (this.#tryMoving(first, first + size - 1, otherLift)) return;
    }
  }

  /** 2-opt: turns round all that lies between two lifts. */
  #tryReversing(a: number, b: number): boolean {
    const gain = this.#between(a, a + 1) + this.#between(b, b + 1) -
      this.#between(a, b) - this.#between(a + 1, b + 1);
    if (gain > 1e-9) this.#reverse(Math.min(a, b) + 1, Math.max(a, b));
    return gain > 1e-9;
  }

  /** Or-opt: moves the places from `first` to `last` into another lift, either way round. */
  #tryMoving(first: number, last: number, lift: number): boolean {
    if (first < 0 || last >= this.ends.length || lift >= first - 1 && lift <= last) return false;
    const saved = this.#between(first - 1, first) + this.#between(last, last + 1) +
      this.#between(lift, lift + 1) - this.#between(first - 1, last + 1);
    const forward = this.#between(lift, first) + this.#between(last, lift + 1);
    const backward = this.#between(lift, last) + this.#between(first, lift + 1);
    if (saved - Math.min(forward, backward) <= 1e-9) return false;
    const [from, to] = lift > last ? [first, lift] : [lift + 1, last];
    if (forward < backward) this.#reverse(first, last);
    if (lift > last) this.#reverse(last + 1, lift);
    else this.#reverse(lift + 1, first - 1);
    this.#reverse(from, to);
    return true;
  }

  /** The distance between two places. The pen may start and stop anywhere. */
  #between(p: number, q: number): number {
    const { ends } = this, points = this.#points;
    if (p < 0 || q < 0 || p >= ends.length || q >= ends.length) return 0;
    const a = 2 * ends[p], b = 2 * ends[q];
    return norm(points[a] - points[b], points[a + 1] - points[b + 1]);
  }

  #reverse(from: number, to: number): void {
    const { ends } = this, places = this.#places;
    for (; from < to; from++, to--) {
      const a = ends[from], b = ends[to];
      ends[from] = b, places[b] = from;
      ends[to] = a, places[a] = to;
    }
  }
}
