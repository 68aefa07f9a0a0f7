// The cuttings and embankments that lead from a road's edge to the ground.

import type { Pair, Region } from "../../../lib/core/grid.ts";
import {
  BANK,
  DX,
  DY,
  HALF,
  INVERSE,
  LENGTH,
  LEVEL,
  RISE,
  SEGMENT,
  SPREAD,
  WIDENING,
  X,
  Y,
} from "./surface.ts";

/** The slopes of a cutting and of an embankment: 45° and 34°. */
export const CUT = 1, FILL = 2 / 3;

/** A road's edge is rounded over about this share of its half width. */
export const SHOULDER = 0.2;

/** The most cells in a square. */
export const SQUARE_CELLS = 64;

/** The width of the banks beside a road that lies `depth` over or under the ground. */
export function bankWidth(half: number, depth: number): number {
  return 5 * half + 2.5 * depth;
}

/** The highest embankment and the lowest cutting over each cell of one small square. */
export class Banks {
  /** The offsets of the `covers` segments whose surface covers a cell. */
  covering: Int32Array = new Int32Array(0);
  covers = 0;
  /** 1 for each cell that a surface covers. */
  readonly covered: Uint8Array = new Uint8Array(SQUARE_CELLS);
  readonly #floors = new Float64Array(SQUARE_CELLS);
  readonly #ceilings = new Float64Array(SQUARE_CELLS);
  /** How far each of those lies from the edge of its road. */
  readonly #floorGaps = new Float64Array(SQUARE_CELLS);
  readonly #ceilingGaps = new Float64Array(SQUARE_CELLS);
  readonly #table: Float64Array;
  readonly #cell: Pair;

  constructor(table: Float64Array, cell: Pair) {
    this.#table = table, this.#cell = cell;
  }

  /**
   * Lays the banks of some segments over a square whose ground lies from `lowest` to `highest`, and
   * tells if any came near. Those that are left out could not have changed a cell.
   */
  lay(near: readonly number[], square: Region, lowest: number, highest: number): boolean {
    const table = this.#table, cellX = this.#cell[0], cellY = this.#cell[1];
    const left = (square.x + 0.5) * cellX, right = (square.x + square.width - 0.5) * cellX;
    const top = (square.y + 0.5) * cellY, bottom = (square.y + square.height - 0.5) * cellY;
    // One road's bank may also meet another's, so the bounds first take in all of them.
    for (let k = 0; k < near.length; k++) {
      const at = SEGMENT * near[k], x = table[at + X], y = table[at + Y];
      const toX = x + table[at + DX], toY = y + table[at + DY];
      const east = Math.max(0, left - Math.max(x, toX), Math.min(x, toX) - right);
      const south = Math.max(0, top - Math.max(y, toY), Math.min(y, toY) - bottom);
      const half = table[at + HALF] + Math.max(0, table[at + WIDENING]);
      const drop = Math.max(0, Math.sqrt(east * east + south * south) - (1 + SHOULDER) * half);
      const middle = table[at + LEVEL] + table[at + RISE] / 2, swing = swingOf(table, at);
      highest = Math.max(highest, middle + swing - FILL * drop);
      lowest = Math.min(lowest, middle - swing + CUT * drop);
    }
    if (near.length > this.covering.length) this.covering = new Int32Array(2 * near.length);
    let any = false;
    for (let k = 0; k < near.length; k++) {
      const at = SEGMENT * near[k], middle = table[at + LEVEL] + table[at + RISE] / 2;
      const swing = swingOf(table, at), half = table[at + HALF] + Math.max(0, table[at + WIDENING]);
      const drop = Math.max(0, (middle + swing - lowest) / FILL, (highest - middle + swing) / CUT);
      const bank = table[at + BANK] + Math.max(0, table[at + SPREAD]);
      const reach = 1.001 * (half + Math.min(bank, drop + SHOULDER * half));
      const x = table[at + X] - left, y = table[at + Y] - top;
      const toX = x + table[at + DX], toY = y + table[at + DY];
      const fromI = Math.max(0, Math.ceil((Math.min(x, toX) - reach) / cellX));
      const toI = Math.min(square.width - 1, Math.floor((Math.max(x, toX) + reach) / cellX));
      const fromJ = Math.max(0, Math.ceil((Math.min(y, toY) - reach) / cellY));
      const toJ = Math.min(square.height - 1, Math.floor((Math.max(y, toY) + reach) / cellY));
      if (fromI > toI || fromJ > toJ) continue;
      if (!any) this.#clear(), any = true;
      this.#laySegment(at, square, fromI | 0, toI | 0, fromJ | 0, toJ | 0);
    }
    return any;
  }

  /** The height of the square's cell k, if no surface covers it. */
  heightAt(k: number, ground: number): number {
    const floor = this.#floors[k], ceiling = this.#ceilings[k];
    if (floor <= ceiling) return ground < floor ? floor : ground > ceiling ? ceiling : ground;
    // Between two roads there may be no room for either bank, so one steeper bank joins their
    // edges.
    const gap = this.#floorGaps[k];
    return floor + (ceiling - floor) * (gap / (gap + this.#ceilingGaps[k]) || 0);
  }

  #clear(): void {
    for (let k = 0; k < SQUARE_CELLS; k++) {
      this.#floors[k] = -Infinity, this.#ceilings[k] = Infinity, this.covered[k] = 0;
    }
    this.covers = 0;
  }

  #laySegment(
    at: number,
    square: Region,
    fromI: number,
    toI: number,
    fromJ: number,
    toJ: number,
  ): void {
    const table = this.#table, floors = this.#floors, ceilings = this.#ceilings;
    const x = table[at + X], y = table[at + Y], dx = table[at + DX], dy = table[at + DY];
    const inverse = table[at + INVERSE], level = table[at + LEVEL], rise = table[at + RISE];
    const firstHalf = table[at + HALF], widening = table[at + WIDENING];
    const bank = table[at + BANK], spread = table[at + SPREAD];
    // A segment's slope runs on a little past its ends, or each station would leave a rib.
    const past = firstHalf / table[at + LENGTH], cellX = this.#cell[0], cellY = this.#cell[1];
    let covers = false;
    for (let j = fromJ; j <= toJ; j++) {
      const south = (square.y + j + 0.5) * cellY - y;
      for (let i = fromI, k = j * square.width + i; i <= toI; i++, k++) {
        const east = (square.x + i + 0.5) * cellX - x, along = (east * dx + south * dy) * inverse;
        const share = along < 0 ? 0 : along > 1 ? 1 : along, half = firstHalf + share * widening;
        const offX = east - share * dx, offY = south - share * dy;
        if (half * half - offX * offX - offY * offY > 0) {
          this.covered[k] = 1, covers = true;
          continue;
        }
        const gap = Math.max(0, Math.sqrt(offX * offX + offY * offY) - half);
        const width = bank + share * spread;
        if (gap >= width) continue;
        // The bank steepens, so that it meets any ground within its width.
        const drop = gap * gap * width * width /
          ((gap + SHOULDER * half) * (width * width - gap * gap));
        const edge = level + rise * (along < -past ? -past : along > 1 + past ? 1 + past : along);
        const under = edge - FILL * drop, over = edge + CUT * drop;
        if (under > floors[k]) floors[k] = under, this.#floorGaps[k] = gap;
        if (over < ceilings[k]) ceilings[k] = over, this.#ceilingGaps[k] = gap;
      }
    }
    if (covers) this.covering[this.covers++] = at;
  }
}

/** How far a segment's edge lies over or under its middle, at most. */
function swingOf(table: Float64Array, at: number): number {
  return Math.abs(table[at + RISE]) * (0.501 + table[at + HALF] / table[at + LENGTH]) + 1e-6;
}
