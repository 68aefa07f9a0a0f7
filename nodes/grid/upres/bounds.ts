// How low and how high the new heights in each of the input's cells may go. Interpolation rings
// beside a cliff, and these bounds keep that out of water, plains and plateaus.

import type { Field } from "../../../lib/core/field.ts";
import { neighbours } from "./fields.ts";

/** The bounds in each cell. They are equal on level ground, and infinite in a hole. */
export interface Bounds {
  readonly floor: Float32Array;
  readonly ceiling: Float32Array;
  /** 1 in and beside level ground, if there is any. */
  readonly shore?: Uint8Array;
}

/** New heights pass the measured ones within four cells by at most this share of their span. */
export const HEADROOM = 1 / 8;

/** How far level ground is followed into inlets that are too narrow to count by themselves. */
const INLET = 6;

/** The bounds of a field's cells. Each depends on those within `INLET` + 5. */
export function boundsOf({ data, width }: Field): Bounds {
  // A ceiling is the floor of the ground turned upside down.
  const level = levelGround(data, width), upturned = data.map(negate);
  const lows = lowest(data, width), highs = lowest(upturned, width);
  const wideLows = lowest(lows, width), wideHighs = lowest(highs, width);
  const floor = floorOf(data, width, [lows, highs, wideLows, wideHighs]);
  const ceiling = floorOf(upturned, width, [highs, lows, wideHighs, wideLows]);
  if (level) {
    raiseToLevel(floor, data, width, level, wideLows);
    raiseToLevel(ceiling, upturned, width, level.map(negate), wideHighs);
  }
  return { floor, ceiling: ceiling.map(negate), shore: level && shoreOf(level, width) };
}

function negate(height: number): number {
  return -height;
}

/** The least height within two cells. Holes do not count. */
function lowest(data: Float32Array, width: number): Float32Array {
  for (const step of [1, width]) {
    const next = new Float32Array(data.length);
    for (let k = 2 * step; k < data.length - 2 * step; k++) {
      let least = Infinity;
      for (let n = k - 2 * step; n <= k + 2 * step; n += step) if (data[n] < least) least = data[n];
      next[k] = least;
    }
    data = next;
  }
  return data;
}

/** Takes the lowest heights within two cells, the highest negated, and both within four. */
function floorOf(data: Float32Array, width: number, extremes: Float32Array[]): Float32Array {
  const [lows, highs, wideLows, wideHighs] = extremes;
  const floor = new Float32Array(data.length).fill(-Infinity);
  for (let k = 2 * width + 2; k < data.length - 2 * width - 2; k++) {
    if (Number.isNaN(data[k])) continue;
    const low = lows[k], span = -highs[k] - low, top = low + 0.12 * span;
    let under = 0;
    for (let row = k - 2 * width; row <= k + 2 * width; row += width) {
      for (let n = row - 2; n <= row + 2; n++) if (data[n] < top) under += top - data[n];
    }
    // Five of the 25 cells lie lowest along a valley, which may be deeper. Eight make a plain.
    const lowCells = under > 0 ? under / (top - low) : 0;
    floor[k] = Math.max(
      low - span * Math.max(0.001, (8 - lowCells) / 12),
      wideLows[k] - HEADROOM * (-wideHighs[k] - wideLows[k]),
    );
  }
  return floor;
}

/** Keeps land from dipping under level ground that is beside it, or that is the lowest around. */
function raiseToLevel(
  floor: Float32Array,
  data: Float32Array,
  width: number,
  level: Float32Array,
  wideLows: Float32Array,
): void {
  const lowLevels = lowest(lowest(level, width), width), steps = [0, ...neighbours(width)];
  for (let k = width + 1; k < data.length - width - 1; k++) {
    if (Number.isNaN(data[k])) continue;
    if (lowLevels[k] === wideLows[k]) floor[k] = Math.max(floor[k], lowLevels[k]);
    for (let n = 0; n < steps.length; n++) {
      const beside = level[k + steps[n]];
      if (beside <= data[k] && beside > floor[k]) floor[k] = beside;
    }
  }
}

/** The heights of level ground, if there is any: 3 × 3 equal cells, and equal ones that join them. */
function levelGround(data: Float32Array, width: number): Float32Array | undefined {
  const steps = neighbours(width), level = new Float32Array(data.length).fill(NaN);
  let found: number[] = [];
  for (let k = width + 1; k < data.length - width - 1; k++) {
    let equal = 0, n = 0;
    for (; n < 8; n++) {
      if (data[k + steps[n]] === data[k]) equal++;
      else if (!Number.isNaN(data[k + steps[n]])) break;
    }
    if (n === 8 && equal >= 3) level[k] = data[k], found.push(k);
  }
  if (found.length === 0) return undefined;
  for (let ring = 0; ring < INLET; ring++) {
    const next = [];
    for (const k of found) {
      for (const step of steps) {
        if (data[k + step] !== data[k] || level[k + step] === data[k]) continue;
        level[k + step] = data[k], next.push(k + step);
      }
    }
    found = next;
  }
  return level;
}

function shoreOf(level: Float32Array, width: number): Uint8Array {
  const shore = new Uint8Array(level.length);
  for (let k = width + 1; k < level.length - width - 1; k++) {
    if (Number.isNaN(level[k])) continue;
    for (let n = k - width; n <= k + width; n += width) shore[n - 1] = shore[n] = shore[n + 1] = 1;
  }
  return shore;
}
