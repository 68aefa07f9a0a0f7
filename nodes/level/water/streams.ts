// The cells that drain enough ground to carry a river.

import { OUTLET, stepsAround } from "../../../lib/algorithms/water/descent.ts";
import type { Hollows } from "../../../lib/algorithms/water/hollows.ts";
import type { Count } from "../../../lib/algorithms/water/tiles.ts";
import { List } from "../../../lib/engine/list.ts";

/** A forest of cells, each before the one that it runs to. */
export interface Streams {
  readonly cells: Int32Array;
  /** The square metres that each drains. */
  readonly areas: Float64Array;
  /** The number of the next, or −1 at an outlet. */
  readonly next: Int32Array;
}

/** The bytes that all the work on rivers takes for each of their cells, beyond the lists here. */
const RIVER_BYTES = 160;

const STEPS_AT_ONCE = 2 ** 19;

/** Marks a cell on the stack that a stream runs into, or that is a spring. */
const FED = 256;

/** Where streams start. */
export interface Sources {
  /** The square metres that a cell must drain. */
  readonly least: number;
  /** Cells that start one anyway, and the area that they add. */
  readonly springs: ReadonlyMap<number, number>;
  /** A bit for each cell that sheds no water. */
  readonly level?: Uint8Array;
}

/** Finds the cells from each source down to its outlet. */
export async function streamsOf(
  hollows: Hollows,
  sources: Sources,
  count: Count,
  breathe: () => Promise<void>,
): Promise<Streams> {
  const search = new Search(hollows, sources, count);
  while (search.goOn()) await breathe();
  return { cells: search.cells.values, areas: search.areas.values, next: search.next.values };
}

/** A depth-first search upstream from each outlet, which needs no area to be kept for each cell. */
class Search {
  readonly cells: List<Int32Array<ArrayBuffer>>;
  readonly areas: List<Float64Array<ArrayBuffer>>;
  readonly next: List<Int32Array<ArrayBuffer>>;
  readonly #hollows: Hollows;
  readonly #sources: Sources;
  readonly #rowHasSpring: Uint8Array;
  readonly #steps: Int32Array;
  readonly #count: Count;
  /** The streams whose next cell is not listed yet. */
  readonly #waiting: number[] = [];
  /** For each cell from the outlet up: its number, a bit for each donor to come, and its area. */
  #stack = new Float64Array(3 * 1024);
  #top = -3;
  #outlet = -1;

  constructor(hollows: Hollows, sources: Sources, count: Count) {
    const { width, height } = hollows.flow;
    this.cells = new List(Int32Array, (bytes) => count(bytes + bytes / 4 * RIVER_BYTES));
    this.areas = new List(Float64Array, count);
    this.next = new List(Int32Array, count);
    this.#hollows = hollows;
    this.#sources = sources;
    this.#rowHasSpring = new Uint8Array(height);
    for (const cell of sources.springs.keys()) this.#rowHasSpring[cell / width | 0] = 1;
    this.#steps = stepsAround(width);
    this.#count = count;
  }

  /** Does some of the work, and tells whether any is left. */
  goOn(): boolean {
    const { flow: { ways, width }, cellAreas } = this.#hollows, steps = this.#steps;
    const { least, springs, level } = this.#sources, rowHasSpring = this.#rowHasSpring;
    let stack = this.#stack, top = this.#top;
    for (let step = 0; step < STEPS_AT_ONCE; step++) {
      let cell: number;
      if (top < 0) {
        cell = this.#outlet + 1;
        while (cell < ways.length && ways[cell] >> 4 !== OUTLET) cell++;
        if ((this.#outlet = cell) >= ways.length) return false;
      } else {
        const donors = stack[top + 1] | 0;
        if ((donors & ~FED) === 0) {
          const area = stack[top + 2], isStream = donors === FED || area >= least;
          if (isStream) this.#list(stack[top], area);
          if ((top -= 3) < 0) continue;
          stack[top + 2] += area;
          if (isStream) stack[top + 1] |= FED;
          continue;
        }
        stack[top + 1] = donors & donors - 1;
        cell = (stack[top] | 0) + steps[31 - Math.clz32(donors & -donors)];
      }
      let donors = 0;
      for (let side = 0; side < 8; side++) {
        const other = cell + steps[side];
        if (other >= 0 && other < ways.length) donors |= +(ways[other] >> 4 === (side ^ 1)) << side;
      }
      if ((top += 3) === stack.length) stack = this.#grow();
      const y = cell / width | 0;
      stack[top] = cell, stack[top + 1] = donors;
      stack[top + 2] = level && level[cell >> 3] >> (cell & 7) & 1 ? 0 : cellAreas[y];
      if (rowHasSpring[y] && springs.has(cell)) {
        stack[top + 1] = donors | FED, stack[top + 2] += springs.get(cell)!;
      }
    }
    this.#top = top;
    return true;
  }

  #list(cell: number, area: number): void {
    const { ways } = this.#hollows.flow, waiting = this.#waiting, own = this.cells.push(cell);
    this.areas.push(area), this.next.push(-1);
    while (waiting.length > 0) {
      const from = this.cells.data[waiting[waiting.length - 1]];
      if (from + this.#steps[ways[from] >> 4] !== cell) break;
      this.next.data[waiting.pop()!] = own;
    }
    if (ways[cell] >> 4 !== OUTLET) waiting.push(own);
  }

  #grow(): Float64Array<ArrayBuffer> {
    this.#count(this.#stack.byteLength);
    const grown = new Float64Array(2 * this.#stack.length);
    grown.set(this.#stack);
    return this.#stack = grown;
  }
}
