// A profile holds values at the centres of equal steps along a line. A hole is NaN.

/** The value at a fraction of a profile's length. */
export function valueAt(profile: Float32Array, place: number): number {
  const at = Math.min(Math.max(place * profile.length - 0.5, 0), profile.length - 1);
  const before = Math.floor(at), t = at - before;
  return t === 0 ? profile[before] : profile[before] * (1 - t) + profile[before + 1] * t;
}

/** Three running means of `radius` steps each way, which is nearly a Gaussian. Holes stay. */
export function lowPass(profile: Float32Array, radius: number): Float32Array {
  const reach = Math.min(Math.round(radius), profile.length), { length } = profile;
  const result = profile.slice();
  const sums = new Float64Array(length + 1), counts = new Float64Array(length + 1);
  for (let pass = 0; pass < 3 && reach > 0; pass++) {
    for (let i = 0; i < length; i++) {
      const known = !Number.isNaN(result[i]);
      sums[i + 1] = sums[i] + (known ? result[i] : 0);
      counts[i + 1] = counts[i] + (known ? 1 : 0);
    }
    for (let i = 0; i < length; i++) {
      if (Number.isNaN(result[i])) continue;
      const from = i - reach, to = i + reach + 1;
      result[i] = (upTo(sums, to) - upTo(sums, from)) / (upTo(counts, to) - upTo(counts, from));
    }
  }
  return result;
}

/** The stretches between holes, each as its first index and the one after its last. */
export function runsOf(profile: Float32Array): [number, number][] {
  const runs: [number, number][] = [];
  for (let i = 0; i < profile.length; i++) {
    const start = i;
    while (i < profile.length && !Number.isNaN(profile[i])) i++;
    if (i > start) runs.push([start, i]);
  }
  return runs;
}

/** A running total, as if the profile were mirrored at its ends. A cut-off mean would leave a kink. */
function upTo(totals: Float64Array, end: number): number {
  const length = totals.length - 1;
  if (end < 0) return -totals[-end];
  return end > length ? 2 * totals[length] - totals[2 * length - end] : totals[end];
}
