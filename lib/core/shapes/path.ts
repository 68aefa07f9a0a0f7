import { UsageError } from "../errors.ts";
import { counted } from "../text.ts";
import { type Feature, HEIGHT, MAX_POINTS, STRIDE, WIDTH } from "./feature.ts";

/** The most pieces that stand for the curve from one point to the next. */
const MOST_PIECES = 32;

/** What the points get for which neither they, their neighbours nor their feature have a value. */
export interface PathDefaults {
  /** The width, in metres. */
  width?: number;
  /** The height, in metres. */
  height?: number;
}

/**
 * A feature's paths as straight pieces, with a width and a height at every point. A point that
 * lacks one takes the feature's, or else a blend of its neighbours', or else the default, or NaN.
 */
export function pathsOf(feature: Feature, defaults: PathDefaults = {}): Float64Array[] {
  const closed = feature.kind === "polygon";
  return feature.paths.map((given) => {
    const path = withoutRepeats(given, closed);
    fill(path, WIDTH, feature.width, defaults.width, closed);
    fill(path, HEIGHT, feature.height, defaults.height, closed);
    return feature.smooth ? curveThrough(path, closed) : path;
  });
}

/** Refuses shapes that have too many points, or would once their curves are drawn. */
export function checkPointCount(features: readonly Feature[], label: string): void {
  let count = 0;
  for (const { paths, smooth } of features) {
    for (const path of paths) count += path.length / STRIDE * (smooth ? MOST_PIECES : 1);
  }
  if (count <= MAX_POINTS) return;
  throw new UsageError(
    `${label} has ${counted(count, "point")}, past the limit of ${counted(MAX_POINTS, "point")}` +
      (features.some(({ smooth }) => smooth) ? `; a smooth one counts ${MOST_PIECES} times` : ""),
  );
}

/** The metres from a path's start to each of its points. */
export function distancesAlong(path: Float64Array): Float64Array {
  const along = new Float64Array(path.length / STRIDE);
  for (let n = 1; n < along.length; n++) along[n] = along[n - 1] + gap(path, n - 1, n);
  return along;
}

/**
 * A centripetal Catmull-Rom curve through a path's points, which makes no loop or cusp between two
 * of them. Widths and heights ease from one point's to the next's, and never overshoot.
 */
export function curveThrough(path: Float64Array, closed = false): Float64Array {
  const count = path.length / STRIDE, drawn: number[] = [];
  if (count < 3) return path;
  for (let from = 0; from < (closed ? count : count - 1); from++) {
    const to = (from + 1) % count, length = gap(path, from, to), span = Math.sqrt(length);
    const [out, into] = [from, to].map((n) => tangentAt(path, n, closed).map((d) => d * span));
    const [a, b] = [from, to].map((n) => path.subarray(STRIDE * n, STRIDE * n + STRIDE));
    const chord = [0, 1, 2, 3].map((k) => b[k] - a[k]);
    const bend = Math.max(
      ...[out, into].map(([x, y]) => Math.abs(x - chord[0]) + Math.abs(y - chord[1])),
    ) / length;
    const pieces = Math.min(MOST_PIECES, Math.ceil(4 + MOST_PIECES * bend));
    for (let piece = 0; piece < pieces; piece++) {
      const t = piece / pieces, s = 1 - t;
      for (let k = 0; k < STRIDE; k++) {
        const lean = t * s * (s * (out[k] - chord[k]) - t * (into[k] - chord[k]));
        drawn.push(piece === 0 ? a[k] : a[k] + t * chord[k] + lean);
      }
    }
  }
  if (!closed) drawn.push(...path.subarray(-STRIDE));
  return Float64Array.from(drawn);
}

/** How each of a point's numbers changes, for each square root of a metre along the path. */
function tangentAt(path: Float64Array, n: number, closed: boolean): number[] {
  const count = path.length / STRIDE;
  const before = closed || n > 0 ? (n + count - 1) % count : n;
  const after = closed || n + 1 < count ? (n + 1) % count : n;
  const [behind, ahead] = [Math.sqrt(gap(path, before, n)), Math.sqrt(gap(path, n, after))];
  return [0, 1, 2, 3].map((k) => {
    const into = (path[STRIDE * n + k] - path[STRIDE * before + k]) / behind;
    const out = (path[STRIDE * after + k] - path[STRIDE * n + k]) / ahead;
    if (before === n || after === n) return before === n ? out : into;
    if (k < WIDTH) return (into * ahead + out * behind) / (behind + ahead);
    // The harmonic mean keeps a cubic monotone.
    return into * out > 0 ? 2 * into * out / (into + out) : 0;
  });
}

function gap(path: Float64Array, from: number, to: number): number {
  const dx = path[STRIDE * to] - path[STRIDE * from];
  const dy = path[STRIDE * to + 1] - path[STRIDE * from + 1];
  return Math.sqrt(dx * dx + dy * dy);
}

/** A copy without the points that lie on the one before, as a track has wherever it paused. */
function withoutRepeats(path: Float64Array, closed: boolean): Float64Array {
  const kept = new Float64Array(path.length);
  let count = 0;
  for (let at = 0; at < path.length; at += STRIDE) {
    for (let k = 0; k < STRIDE; k++) kept[STRIDE * count + k] = path[at + k];
    if (count === 0 || gap(kept, count - 1, count) > 0) count++;
  }
  if (closed && count > 1 && gap(kept, 0, count - 1) === 0) count--;
  return kept.subarray(0, STRIDE * count);
}

function fill(
  path: Float64Array,
  k: number,
  own: number | undefined,
  fallback: number | undefined,
  closed: boolean,
): void {
  const count = path.length / STRIDE, known: number[] = [];
  for (let n = 0; n < count; n++) if (!Number.isNaN(path[STRIDE * n + k])) known.push(n);
  if (own !== undefined || known.length === 0) {
    for (let at = k; at < path.length; at += STRIDE) {
      if (Number.isNaN(path[at])) path[at] = own ?? fallback ?? NaN;
    }
    return;
  }
  const value = (n: number) => path[STRIDE * (n % count) + k];
  if (closed) known.push(known[0] + count);
  else {
    for (let n = 0; n < known[0]; n++) path[STRIDE * n + k] = value(known[0]);
    for (let n = known.at(-1)!; n < count; n++) path[STRIDE * n + k] = value(known.at(-1)!);
  }
  for (let next = 1; next < known.length; next++) {
    const from = known[next - 1], to = known[next];
    let length = 0, along = 0;
    for (let n = from; n < to; n++) length += gap(path, n % count, (n + 1) % count);
    for (let n = from + 1; n < to; n++) {
      along += gap(path, (n - 1) % count, n % count);
      path[STRIDE * (n % count) + k] = value(from) + (value(to) - value(from)) * along / length;
    }
  }
}
