// A profile holds values at the centres of equal steps along a line. A hole is NaN.

/** The value at a fraction of a profile's length. */
export function valueAt(profile: Float32Array, place: number): number {
  const at = Math.min(Math.max(place * profile.length - 0.5, 0), profile.length - 1);
  const before = Math.floor(at), t = at - before;
  return t === 0 ? profile[before] : profile[before] * (1 - t) + profile[before + 1] * t;
}

/** Three running means of `radius` steps each way, which is nearly a Gaussian. Holes stay. */
export function lowPass(profile: Float32Array, radius: number): Float32Array {
  const reach = Math.round(radius), { length } = profile;
  const result = profile.slice();
  const sums = new Float64Array(length + 1), counts = new Int32Array(length + 1);
  for (let pass = 0; pass < 3 && reach > 0; pass++) {
    for (let i = 0; i < length; i++) {
      const known = !Number.isNaN(result[i]);
      sums[i + 1] = sums[i] + (known ? result[i] : 0);
      counts[i + 1] = counts[i] + (known ? 1 : 0);
    }
    for (let i = 0; i < length; i++) {
      if (Number.isNaN(result[i])) continue;
      const from = Math.max(0, i - reach), to = Math.min(length, i + reach + 1);
      result[i] = (sums[to] - sums[from]) / (counts[to] - counts[from]);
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
