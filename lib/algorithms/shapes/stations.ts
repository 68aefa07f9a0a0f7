// Measures the ground along a line.

import type { Input, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { between, grow } from "../../core/grid.ts";
import { STRIDE } from "../../core/shapes/feature.ts";
import { heightAt } from "../repair/surroundings.ts";

/** The side of the squares in which the ground is read, in cells. */
const WINDOW = 128;

/** Loops over stations let other work run after this many. */
export const STATIONS_AT_ONCE = 4096;

/**
 * The ground's height at each point of a path, in the input's unit, or NaN on a hole or off the
 * map. It reads only the squares that hold a point, top first, so give it all paths as one.
 */
export async function surveyPath(
  path: Float64Array,
  input: Input,
  breathe: Tools["breathe"],
): Promise<Float64Array> {
  const levels = new Float64Array(path.length / STRIDE).fill(NaN);
  const { grid } = input, { width, height, cell } = grid;
  const across = Math.floor(width / WINDOW) + 1;
  // The points in a square are a linked list, by their numbers.
  const firsts = new Map<number, number>(), nexts = new Int32Array(levels.length);
  for (let n = 0; n < nexts.length; n++) {
    if (n % STATIONS_AT_ONCE === 0) await breathe();
    const x = path[STRIDE * n] / cell[0], y = path[STRIDE * n + 1] / cell[1];
    if (!(x >= 0 && y >= 0 && x <= width && y <= height)) continue;
    const square = Math.floor(y / WINDOW) * across + Math.floor(x / WINDOW);
    nexts[n] = firsts.get(square) ?? -1;
    firsts.set(square, n);
  }
  for (const square of Float64Array.from(firsts.keys()).sort()) {
    const left = square % across * WINDOW, top = Math.floor(square / across) * WINDOW;
    const region = grow(between(left, top, left + WINDOW, top + WINDOW), [1, 1], grid);
    await input.window(region, async (field) => {
      for (let n = firsts.get(square)!, done = 0; n >= 0; n = nexts[n]) {
        if (done++ % STATIONS_AT_ONCE === 0) await breathe();
        const x = path[STRIDE * n] / cell[0], y = path[STRIDE * n + 1] / cell[1];
        levels[n] = heightBetween(field, x - 0.5, y - 0.5);
      }
    });
  }
  return levels;
}

/** Interpolates between those of the four nearest cells that are there. */
function heightBetween(field: Field, x: number, y: number): number {
  let sum = 0, total = 0;
  for (let j = Math.floor(y); j <= Math.ceil(y); j++) {
    for (let i = Math.floor(x); i <= Math.ceil(x); i++) {
      const height = heightAt(field, i, j), weight = (1 - Math.abs(x - i)) * (1 - Math.abs(y - j));
      if (!Number.isNaN(height)) sum += weight * height, total += weight;
    }
  }
  return sum / total;
}
