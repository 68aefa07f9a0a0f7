import type { Pair } from "../../../lib/core/grid.ts";

/**
 * The smooth curve through some points that never overshoots them (PCHIP). The points are `[x, y]`,
 * at least two, with x rising. Beyond the first and last the curve is level. NaN gives NaN.
 */
export function monotoneCubic(points: readonly Pair[]): (x: number) => number {
  const xs = Float64Array.from(points, ([x]) => x);
  const ys = Float64Array.from(points, ([, y]) => y);
  const slopes = slopesOf(xs, ys);
  return (x) => {
    let k = 0;
    for (let end = xs.length - 1; end - k > 1;) {
      const middle = k + end >> 1;
      if (x < xs[middle]) end = middle;
      else k = middle;
    }
    const run = xs[k + 1] - xs[k], rise = ys[k + 1] - ys[k];
    const t = Math.min(Math.max((x - xs[k]) / run, 0), 1);
    const bend = (1 - t) * (slopes[k] * run - rise) - t * (slopes[k + 1] * run - rise);
    return ys[k] + t * (rise + (1 - t) * bend);
  };
}

function slopesOf(xs: Float64Array, ys: Float64Array): Float64Array {
  const runs = xs.subarray(1).map((x, k) => x - xs[k]);
  const chords = runs.map((run, k) => (ys[k + 1] - ys[k]) / run);
  const last = chords.length - 1;

  /** That of the parabola through the three outer points, held so that it cannot overshoot. */
  function endSlope(outer: number, inner: number): number {
    const chord = chords[outer];
    const slope = chord + (chord - chords[inner]) * runs[outer] / (runs[outer] + runs[inner]);
    return slope * chord > 0 ? chord * Math.min(slope / chord, 3) : 0;
  }

  return xs.map((_, k) => {
    if (last === 0) return chords[0];
    if (k === 0) return endSlope(0, 1);
    if (k > last) return endSlope(last, last - 1);
    if (chords[k - 1] * chords[k] <= 0) return 0;
    const before = 2 * runs[k] + runs[k - 1], after = runs[k] + 2 * runs[k - 1];
    return (before + after) / (before / chords[k - 1] + after / chords[k]);
  });
}
