// Shortens the pen's way between paths by 2-opt and Or-opt moves, and by iterated local search.

import { hash } from "../../core/hash.ts";
import { norm } from "./paths.ts";
import { PointTree } from "./point_tree.ts";

/** A move brings an end next to one of this many ends near it, which counts itself. */
const NEIGHBOURS = 10;

/** A move shifts at most this many ends, so that its cost does not grow with the plot. */
const LONGEST_MOVE = 4000;

/** The most paths that are moved elsewhere together. */
const LONGEST_CHAIN = 3;

/** Lifting the pen counts as this many millimetres of travel, so no line is broken for less. */
const LIFT = 2;

const LEAST_GAIN = 1e-6;

/**
 * The ends of paths in the order that the pen meets them. Path n has the ends 2n and 2n + 1. The pen
 * is lifted after each odd place, and such a place names that lift.
 */
export class Tour {
  readonly ends: Int32Array;
  readonly #places: Int32Array;
  readonly #points: Float64Array;
  readonly #tree: PointTree;
  readonly #near: (number[] | undefined)[];
  /** The ends beside a change, which may now have a move. */
  readonly #waiting: number[] = [];
  readonly #isWaiting: Uint8Array;
  /** The reversals since the last kick, and how much longer they made the way. */
  #journal: number[] = [];
  #change = 0;

  /** `points` holds the x and y of each end. */
  constructor(points: Float64Array) {
    this.#points = points;
    this.#tree = new PointTree(points);
    this.ends = new Int32Array(points.length / 2).map((_, end) => end);
    this.#places = this.ends.slice();
    this.#isWaiting = new Uint8Array(this.ends.length);
    this.#near = new Array(this.ends.length).fill(undefined);
  }

  /** Makes the moves that help at one end, and those that follow from them. */
  improveAt(end: number): void {
    this.#journal.length = 0;
    this.#wake(end);
    this.#settle();
  }

  /** Swaps two stretches that start near each other, and keeps what follows only if it is shorter. */
  kick(seed: number): void {
    const pick = (count: number, n: number) => (hash(seed, n) >>> 0) % count;
    const liftAt = (end: number) => this.#places[end] - 1 | 1;
    const beside = (end: number, n: number) => this.#nearTo(end).at(pick(NEIGHBOURS, n)) ?? end;
    // The longest of a few lifts, as most may have no length.
    const [first] = [0, 1, 2, 3].map((n) => pick(this.ends.length, n))
      .sort((a, b) => this.#lengthOf(liftAt(b)) - this.#lengthOf(liftAt(a)));
    const second = beside(beside(first, 4), 5);
    const third = beside(this.ends[(this.#places[first] + 1 ^ 1) - 1] ?? second, 6);
    const [a, b, c] = [first, second, third].map(liftAt).sort((a, b) => a - b);
    if (a === b || b === c || c - a > LONGEST_MOVE) return;
    this.#journal.length = this.#change = 0;
    this.#reverse(a + 1, b);
    this.#reverse(b + 1, c);
    this.#reverse(a + 1, c);
    this.#settle();
    if (this.#change < -LEAST_GAIN) return;
    for (const journal = this.#journal; journal.length > 0;) {
      this.#flip(journal.pop()!, journal.pop()!);
    }
  }

  #settle(): void {
    for (const end of this.#waiting) {
      this.#isWaiting[end] = 0;
      for (const other of this.#nearTo(end)) this.#tryLinking(end, other);
    }
    this.#waiting.length = 0;
  }

  #wake(end: number): void {
    if (!this.#isWaiting[end]) this.#waiting.push(end);
    this.#isWaiting[end] = 1;
  }

  #nearTo(end: number): number[] {
    const points = this.#points;
    return this.#near[end] ??= this.#tree.nearest(points[2 * end], points[2 * end + 1], NEIGHBOURS);
  }

  /** Makes the pen go straight from one end to another, if that shortens its whole way. */
  #tryLinking(end: number, other: number): void {
    const p = this.#places[end], q = this.#places[other];
    if (p >> 1 === q >> 1 || Math.abs(p - q) > LONGEST_MOVE) return;
    const lift = p - 1 | 1, otherLift = q - 1 | 1;
    if (this.#between(p, q) >= Math.max(this.#lengthOf(lift), this.#lengthOf(otherLift))) return;
    if (p % 2 === q % 2 && this.#tryReversing(lift, otherLift)) return;
    for (let size = 2; size <= 2 * LONGEST_CHAIN; size += 2) {
      const first = p % 2 ? p - size + 1 : p;
      if (this.#tryMoving(first, first + size - 1, otherLift)) return;
    }
  }

  /** 2-opt: turns round all that lies between two lifts. */
  #tryReversing(a: number, b: number): boolean {
    const from = Math.min(a, b) + 1, to = Math.max(a, b);
    const helps = this.#costOfReversing(from, to) < -LEAST_GAIN;
    if (helps) this.#reverse(from, to);
    return helps;
  }

  /** Or-opt: moves the places from `first` to `last` into another lift, either way round. */
  #tryMoving(first: number, last: number, lift: number): boolean {
    if (first < 0 || last >= this.ends.length || lift >= first - 1 && lift <= last) return false;
    const saved = this.#lengthOf(first - 1) + this.#lengthOf(last) + this.#lengthOf(lift) -
      this.#between(first - 1, last + 1);
    const forward = this.#between(lift, first) + this.#between(last, lift + 1);
    const backward = this.#between(lift, last) + this.#between(first, lift + 1);
    if (saved - Math.min(forward, backward) <= LEAST_GAIN) return false;
    if (forward < backward) this.#reverse(first, last);
    if (lift > last) this.#reverse(last + 1, lift), this.#reverse(first, lift);
    else this.#reverse(lift + 1, first - 1), this.#reverse(lift + 1, last);
    return true;
  }

  #lengthOf(lift: number): number {
    return this.#between(lift, lift + 1);
  }

  /** The cost of going from one place to another. The pen may start and stop anywhere. */
  #between(p: number, q: number): number {
    const { ends } = this, points = this.#points;
    if (p < 0 || q < 0 || p >= ends.length || q >= ends.length) return 0;
    const a = 2 * ends[p], b = 2 * ends[q];
    const distance = norm(points[a] - points[b], points[a + 1] - points[b + 1]);
    return distance && distance + LIFT;
  }

  #costOfReversing(from: number, to: number): number {
    return this.#between(from - 1, to) + this.#between(from, to + 1) -
      this.#lengthOf(from - 1) - this.#lengthOf(to);
  }

  #reverse(from: number, to: number): void {
    this.#change += this.#costOfReversing(from, to);
    this.#journal.push(to, from);
    for (const place of [from - 1, from, to, to + 1]) {
      if (place >= 0 && place < this.ends.length) this.#wake(this.ends[place]);
    }
    this.#flip(from, to);
  }

  #flip(from: number, to: number): void {
    const { ends } = this, places = this.#places;
    for (; from < to; from++, to--) {
      const a = ends[from], b = ends[to];
      ends[from] = b, places[b] = from;
      ends[to] = a, places[a] = to;
    }
  }
}
