import { clamp } from "../../../lib/core/clamp.ts";
import type { Pair } from "../../../lib/core/grid.ts";

const LATTICE = 32;
const CLIMBERS = 6;
const STEPS = 160;
/** Turning by this angle at each try, hill climbing samples all directions evenly. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Looks for a function's lowest and highest value on the unit square: on a fixed lattice and at
 * the `likely` points, and then by climbing from the best of those, until the strides are shorter
 * than `precision`. The true ones may lie beyond. `along` gives its values at places in a row.
 */
export function findExtremes(
  along: (xs: Float64Array, y: number) => Float64Array,
  likely: readonly Pair[],
  precision: number,
): Pair {
  const place = new Float64Array(1);
  const at = (x: number, y: number) => along(place.fill(x), y)[0];
  const samples = likely.map(([x, y]) => ({
    x: clamp(x),
    y: clamp(y),
    value: at(clamp(x), clamp(y)),
  }));
  const xs = new Float64Array(LATTICE + 1).map((_, i) => i / LATTICE);
  for (const y of xs) {
    const values = along(xs, y);
    xs.forEach((x, i) => samples.push({ x, y, value: values[i] }));
  }
  samples.sort((a, b) => a.value - b.value);

  function climb({ x, y, value }: typeof samples[number], sign: number): number {
    for (let k = 0, stride = 0.5 / LATTICE; k < STEPS && stride >= precision; k++) {
      const nextX = clamp(x + stride * Math.cos(k * GOLDEN_ANGLE));
      const nextY = clamp(y + stride * Math.sin(k * GOLDEN_ANGLE));
      const next = at(nextX, nextY);
      const better = sign * next > sign * value;
      if (better) [x, y, value] = [nextX, nextY, next];
      stride *= better ? 1.3 : 0.9;
    }
    return value;
  }

  return [
    Math.min(...samples.slice(0, CLIMBERS).map((start) => climb(start, -1))),
    Math.max(...samples.slice(-CLIMBERS).map((start) => climb(start, 1))),
  ];
}
