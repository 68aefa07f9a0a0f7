// Filters for one quantity, such as height, at evenly spaced stations along a camera's path.

/** A closed series goes on with its first value, which it does not repeat. */
export interface Series {
  readonly values: Float64Array;
  readonly closed: boolean;
  /** What a closed series gains in a lap, as a heading gains a whole turn. */
  readonly gain?: number;
}

/** The value at any station. Past an open end, the series keeps its slope there. */
function extended({ values, closed, gain = 0 }: Series, n: number): number {
  const count = values.length, last = count - 1;
  if (closed) return values[(n % count + count) % count] + gain * Math.floor(n / count);
  if (n < 0) return 2 * values[0] - values[Math.min(-n, last)];
  return n > last ? 2 * values[last] - values[Math.max(2 * last - n, 0)] : values[n];
}

/** The same, but past an open end the series is mirrored, so that it levels out there. */
function levelled(series: Series, n: number): number {
  const { values, closed } = series, last = values.length - 1;
  return closed ? extended(series, n) : values[Math.abs(last - Math.abs(last - Math.abs(n)))];
}

/**
 * A bell-shaped mean of the stations within `reach`. Open ends stay where they are, unless `level`
 * is set: the result is then a mean of the series' own values everywhere.
 */
export function smoothed(series: Series, reach: number, level = false): Float64Array {
  const half = Math.floor(reach / 3), at = level ? levelled : extended;
  let values = Float64Array.from(
    { length: series.values.length + 6 * half },
    (_, n) => at(series, n - 3 * half),
  );
  for (let pass = 0; pass < 3; pass++) {
    const means = new Float64Array(values.length - 2 * half);
    for (let n = 0, sum = 0; n < values.length; n++) {
      sum += values[n];
      if (n < 2 * half) continue;
      means[n - 2 * half] = sum / (2 * half + 1);
      sum -= values[n - 2 * half];
    }
    values = means;
  }
  return values;
}

/**
 * A smooth series that is nowhere under this one, nor under its neighbours at the next two stations.
 * Each station takes the highest value within reach, so a mean over that reach cannot fall below
 * its own. It rises or falls by at most `slope` a station.
 */
export function envelopeOf(series: Series, reach: number, slope = Infinity): Float64Array {
  const { closed } = series, count = series.values.length, wide = Math.floor(reach) + 2;
  const values = new Float64Array(count), queue: number[] = [];
  for (let n = -wide, head = 0; n < count + wide; n++) {
    const value = levelled(series, n);
    while (queue.length > head && levelled(series, queue.at(-1)!) <= value) queue.pop();
    queue.push(n);
    if (queue[head] < n - 2 * wide) head++;
    if (n >= wide) values[n - wide] = levelled(series, queue[head]);
  }
  const end = closed ? 2 * count : count;
  const lift = (n: number, by: number) =>
    values[n % count] = Math.max(values[n % count], values[by % count] - slope);
  for (let n = 1; n < end; n++) lift(n, n - 1);
  for (let n = end - 2; n >= 0; n--) lift(n, n + 1);
  return smoothed({ values, closed }, reach, true);
}

/** The value between stations, on a cubic B-spline, whose second derivative has no jumps. */
export function valueAt(series: Series, station: number, level = false): number {
  const n = Math.floor(station), t = station - n, s = 1 - t, at = level ? levelled : extended;
  return (s * s * s * at(series, n - 1) + (4 - 3 * t * t * (1 + s)) * at(series, n) +
    (4 - 3 * s * s * (1 + t)) * at(series, n + 1) + t * t * t * at(series, n + 2)) / 6;
}

/** Angles in radians, with whole turns added so that each is within half a turn of the last. */
export function unwrapped(angles: Float64Array, closed: boolean): Series {
  const turn = 2 * Math.PI, values = angles.slice();
  const turnsTo = (angle: number, before: number) => turn * Math.round((before - angle) / turn);
  for (let n = 1; n < values.length; n++) values[n] += turnsTo(values[n], values[n - 1]);
  return { values, closed, gain: closed ? turnsTo(values[0], values.at(-1)!) : 0 };
}
