import { type Field, indexOf, rowOf } from "./field.ts";
import { between, type Grid, grow, type Pair, type Region, wholeOf } from "./grid.ts";
import { hotLoop } from "./hot_loop.ts";
import { bSpline, controlPoints } from "./spline.ts";

// Two grids have the same centre. They cover the same ground, unless `steps` gives the distance
// between the cells of `to`, in cells of `from`.

/** The cells of `from` that a region of `to` is made of. */
export function sourceRegion(region: Region, from: Grid, to: Grid, steps?: Pair): Region {
  const sampled = sampledRegion(region, from, to, steps);
  return usesSpline(from, to) ? grow(sampled, [1, 1], from) : sampled;
}

/**
 * Whether to enlarge by these factors with a B-spline. A clamped cubic keeps summits, but its
 * creases show once an old cell spans several new ones.
 */
export function suitsSpline(factors: Pair): boolean {
  return Math.min(...factors) > 1 && Math.max(...factors) > 2.5;
}

function usesSpline(from: Grid, to: Grid): boolean {
  return suitsSpline([to.width / from.width, to.height / from.height]);
}

function sampledRegion(region: Region, from: Grid, to: Grid, steps?: Pair): Region {
  const across = axisOf("width", from, to, steps?.[0]);
  const down = axisOf("height", from, to, steps?.[1]);
  return between(
    across.first(region.x),
    down.first(region.y),
    across.last(region.x + region.width - 1) + 1,
    down.last(region.y + region.height - 1) + 1,
  );
}

/**
 * Fills a region of `to` with heights that lie on `from`. An axis that shrinks is averaged under a
 * tent, so it does not alias; one that grows follows a cubic that does not overshoot.
 * A cell is a hole only if the cell under its centre is.
 */
export function resampleInto(out: Field, heights: Field, from: Grid, to: Grid, steps?: Pair): void {
  if (!usesSpline(from, to)) return resampleBy(heldCubic, out, heights, from, to, steps);
  const points = controlPoints(heights, sampledRegion(out, from, to, steps), from);
  resampleBy(bSpline, out, points, from, to, steps);
}

/** As `resampleInto`, but at any enlargement the surface passes through the heights. */
export function resampleThrough(out: Field, heights: Field, from: Grid, to: Grid): void {
  resampleBy(monotoneCubic, out, heights, from, to);
}

/** The height at `t` from `b` to `c`, of four that are evenly spaced. */
type Curve = (a: number, b: number, c: number, d: number, t: number) => number;

function resampleBy(curve: Curve, out: Field, input: Field, from: Grid, to: Grid, steps?: Pair) {
  const across = axisOf("width", from, to, steps?.[0], curve);
  const down = axisOf("height", from, to, steps?.[1], curve);
  const needed = sampledRegion(out, from, to, steps);
  const narrow = new Float32Array(out.width * needed.height);
  const tents = across.averages ? across.tentsOf(out.x, out.width) : undefined;
  for (let y = 0; y < needed.height; y++) {
    const origin = indexOf(input, 0, needed.y + y), row = narrow.subarray(y * out.width);
    if (tents) averageAcross(row, input.data, origin, tents);
    else {
      for (let i = 0; i < out.width; i++) {
        row[i] = across.interpolate(input.data, origin, 1, out.x + i);
      }
    }
  }
  const centres = Int32Array.from({ length: out.width }, (_, i) => across.nearest(out.x + i));
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y), origin = -needed.y * out.width;
    if (down.averages) averageDown(row, narrow, origin, down.tentsOf(y, 1));
    else {
      for (let i = 0; i < out.width; i++) {
        row[i] = down.interpolate(narrow, origin + i, out.width, y);
      }
    }
    keepHoles(row, input.data, indexOf(input, 0, down.nearest(y)), centres);
  }
}

/** The weights of the cells that each of some new cells is the mean of. */
interface Tents {
  /** The first of those cells. */
  firsts: Int32Array;
  /** Where each tent's weights end, and the next one's start. */
  ends: Int32Array;
  weights: Float64Array;
}

const averageAcross = hotLoop(
  (row: Float32Array, data: Float32Array, origin: number, tents: Tents) => {
    const { firsts, ends, weights } = tents;
    for (let i = 0, n = 0; i < firsts.length; n = ends[i++]) {
      row[i] = meanOf(data, origin + firsts[i], 1, weights, n, ends[i]);
    }
  },
);

const averageDown = hotLoop(
  (row: Float32Array, data: Float32Array, origin: number, tent: Tents) => {
    const { weights } = tent, end = tent.ends[0], start = origin + tent.firsts[0] * row.length | 0;
    for (let i = 0; i < row.length; i++) {
      row[i] = meanOf(data, start + i, row.length, weights, 0, end);
    }
  },
);

/** The mean of the heights from `start` on that are not holes, by the weights `from` up to `to`. */
function meanOf(
  data: Float32Array,
  start: number,
  stride: number,
  weights: Float64Array,
  from: number,
  to: number,
): number {
  let sum = 0, total = 0;
  for (let n = from, k = start; n < to; n++, k += stride) {
    if (Number.isNaN(data[k])) continue;
    sum += weights[n] * data[k];
    total += weights[n];
  }
  return sum / total;
}

const keepHoles = hotLoop(
  (row: Float32Array, data: Float32Array, origin: number, centres: Int32Array) => {
    for (let i = 0; i < row.length; i++) if (Number.isNaN(data[origin + centres[i]])) row[i] = NaN;
  },
);

/**
 * Cubic interpolation of four evenly spaced heights, at `t` from `b` to `c`, clamped to those two.
 */
export function heldCubic(a: number, b: number, c: number, d: number, t: number): number {
  const value = b +
    0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  return Math.min(Math.max(value, Math.min(b, c)), Math.max(b, c));
}

/** A cubic whose slopes are held so that it neither overshoots nor creases (Hyman's filter). */
function monotoneCubic(a: number, b: number, c: number, d: number, t: number): number {
  const rise = c - b, first = heldSlope(b - a, rise), last = heldSlope(rise, d - c);
  return b + t * (first + t * (3 * rise - 2 * first - last + t * (first + last - 2 * rise)));
}

function heldSlope(before: number, after: number): number {
  if (!(before * after > 0)) return 0;
  const mean = (before + after) / 2;
  return before > 0 ? Math.min(mean, 3 * before, 3 * after) : Math.max(mean, 3 * before, 3 * after);
}

function axisOf(
  side: "width" | "height",
  from: Grid,
  to: Grid,
  step = from[side] / to[side],
  curve: Curve = heldCubic,
) {
  const shift = (from[side] / to[side] - step) * to[side] / 2, cells = wholeOf(from)[side];
  const kept = step === 1 && shift === 0;
  const radius = kept ? 0 : step > 1 ? step : 2;
  const centre = (i: number) => (i + 0.5) * step - 0.5 + shift;
  const first = (i: number) => Math.max(0, Math.ceil(centre(i) - radius));
  const last = (i: number) => Math.min(cells - 1, Math.floor(centre(i) + radius));
  const nearest = (i: number) =>
    Math.max(0, Math.min(cells - 1, Math.floor((i + 0.5) * step + shift)));

  /** Writes the weights of a new cell's tent, and gives where they end. */
  function weigh(weights: Float64Array, at: number, i: number): number {
    for (let k = first(i), end = last(i); k <= end; k++) {
      weights[at++] = step - Math.abs(k - centre(i));
    }
    return at;
  }

  function tentsOf(start: number, count: number): Tents {
    const weights = new Float64Array(count * Math.min(Math.ceil(2 * radius) + 2, cells));
    const firsts = new Int32Array(count).map((_, n) => first(start + n));
    let end = 0;
    const ends = firsts.map((_, n) => end = weigh(weights, end, start + n));
    return { firsts, ends, weights };
  }

  function interpolate(data: Float32Array, origin: number, stride: number, i: number): number {
    const at = centre(i);
    const k = Math.floor(at);
    const b = k >= 0 ? data[origin + k * stride] : NaN;
    const c = k + 1 < cells ? data[origin + (k + 1) * stride] : NaN;
    if (Number.isNaN(b) || Number.isNaN(c)) return Number.isNaN(b) ? c : b;
    const a = k > 0 ? data[origin + (k - 1) * stride] : NaN;
    const d = k + 2 < cells ? data[origin + (k + 2) * stride] : NaN;
    // A missing outer point continues the line, so that a plane stays a plane.
    const before = Number.isNaN(a) ? 2 * b - c : a, after = Number.isNaN(d) ? 2 * c - b : d;
    return curve(before, b, c, after, at - k);
  }

  return { first, last, nearest, averages: step > 1 || kept, tentsOf, interpolate };
}
