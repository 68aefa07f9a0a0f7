import { ease } from "../../../lib/algorithms/ease.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Pair, Region } from "../../../lib/core/grid.ts";
import { viewOf } from "../../../lib/io/files/content.ts";
import type { Lighting } from "../../../lib/render/hillshade.ts";
import { blend } from "../../../lib/render/surface.ts";
import type { Span } from "./spans.ts";

/** The way to the sun from a span of cells, in steps of one column or one row. */
export interface Ray extends Pick<Span, "start" | "end"> {
  /** A step in cells, along x and y. */
  step: Pair;
  /** How far the rays to the sun's bottom, middle and top climb in a step. */
  climbs: readonly [number, number, number];
}

/** What hides a ray from each cell. Both are NaN where there is no ground that way. */
export interface Shadow {
  /** The height below which the ray is hidden. */
  top: Field;
  /** The steps to the ground that hides it. */
  away: Field;
}

/** Far wider than the real sun's, for soft edges. */
const SUN_RADIUS = 2.5 * Math.PI / 180;

/** The rays to the sun from each row of a region. */
export function raysOf(spans: readonly Span[][], sun: Lighting["sun"]): Ray[][] {
  let last: Ray[];
  return spans.map((row, j) =>
    last = row === spans[j - 1] ? last : row.map((span) => rayOf(span, sun))
  );
}

/** The ray to the sun from a span. */
export function rayOf({ start, end, slopes, skew }: Span, [east, south, up]: Lighting["sun"]): Ray {
  const down = south / Math.sqrt(1 - skew * skew);
  const x = (east - skew * down) * slopes[0], y = down * slopes[1];
  const longer = Math.max(Math.abs(x), Math.abs(y));
  const run = Math.hypot(east, south) / longer, altitude = Math.asin(up);
  const climb = (angle: number) => run * Math.tan(Math.min(Math.max(angle, 0), Math.PI / 2));
  return {
    start,
    end,
    // Rounding must not put a diagonal ray between two cells.
    step: [Math.round(x / longer * 2 ** 24) / 2 ** 24, Math.round(y / longer * 2 ** 24) / 2 ** 24],
    climbs: [climb(altitude - SUN_RADIUS), climb(altitude), climb(altitude + SUN_RADIUS)],
  };
}

/** What a shadow is cast over. The fields lie alike. */
export interface Scene {
  surface: Field;
  /** For each of its rows. */
  rays: Ray[][];
  /** The part of it that still matters when so many steps are left. Default: all. */
  neededAt?(steps: number): Region;
  spare: Field;
}

/**
 * Fills `shadow` with that of the sun's bottom (part 0) or middle (1), from ground within
 * 2 ** `doublings` steps. Each pass doubles the distance, and no cell on the way is skipped.
 */
export function castShadow(
  shadow: Shadow,
  { surface, rays, neededAt, spare }: Scene,
  part: number,
  doublings: number,
): void {
  const { width, height } = surface, cells = width * height;
  const marks = new Uint8Array(spare.data.buffer, spare.data.byteOffset, 2 * cells);
  const tops = shadow.top.data, aways = shadow.away.data.fill(1);
  const casting: Casting = {
    heights: surface.data,
    tops,
    aways,
    live: marks.subarray(0, cells),
    stillLive: marks.subarray(cells),
    words: viewOf(marks),
    isAnyLive: true,
    newTops: tops,
    newAways: aways,
    shift: 0,
    left: 0,
    right: width,
    width,
    height,
  };
  for (let j = 0; j < height; j++) {
    for (const ray of rays[j]) startRow(casting, j, ray, ray.climbs[part]);
  }
  const rowTops = new Float32Array(width), rowAways = new Float32Array(width);
  // A pass must read what the last one left. So it goes toward the sun, and a row that reads itself
  // is changed in a copy.
  const isNorthward = rays[0][0].step[1] < 0;
  for (let steps = 1; steps < 2 ** doublings; steps *= 2) {
    const needed = neededAt?.(2 ** doublings - 2 * steps) ?? surface;
    casting.left = needed.x - surface.x, casting.right = casting.left + needed.width;
    casting.stillLive.fill(0);
    casting.isAnyLive = false;
    for (let n = 0; n < needed.height; n++) {
      const j = needed.y - surface.y + (isNorthward ? needed.height - 1 - n : n), row = j * width;
      const readsItself = rays[j].some(({ step }) => Math.abs(steps * step[1]) < 1);
      casting.newTops = readsItself ? rowTops : tops;
      casting.newAways = readsItself ? rowAways : aways;
      casting.shift = readsItself ? row : 0;
      if (readsItself) {
        rowTops.set(tops.subarray(row, row + width));
        rowAways.set(aways.subarray(row, row + width));
      }
      for (const ray of rays[j]) castRow(casting, j, ray, steps, steps * ray.climbs[part]);
      if (readsItself) tops.set(rowTops, row), aways.set(rowAways, row);
    }
    if (!casting.isAnyLive) break;
    [casting.live, casting.stillLive] = [casting.stillLive, casting.live];
    casting.words = viewOf(casting.live);
  }
}

/** A shadow while it is cast. */
interface Casting {
  heights: Float32Array;
  tops: Float32Array;
  aways: Float32Array;
  /**
   * 1 where a cell's shadow may fall farther on, for this pass and the next. One that has met higher
   * ground or a higher shadow cannot, so most cells soon drop out.
   */
  live: Uint8Array;
  stillLive: Uint8Array;
  /** Whether `stillLive` has a 1. */
  isAnyLive: boolean;
  /** The memory of `live`. */
  words: DataView;
  /** Where a row's new values go, `shift` before their cells' indices. */
  newTops: Float32Array;
  newAways: Float32Array;
  shift: number;
  /** The first column of a pass, and the one after its last. */
  left: number;
  right: number;
  width: number;
  height: number;
}

/** A cell that a ray from a row passes. */
interface Passed {
  /** How far on it is in the array. */
  offset: number;
  /** The columns of the row for which it is within the field. */
  from: number;
  to: number;
}

function passedAt({ width, height }: Casting, j: number, dx: number, dy: number): Passed {
  const from = -dx | 0;
  return {
    offset: dy * width + dx | 0,
    from,
    to: j + dy >= 0 && j + dy < height ? from + width : from,
  };
}

/** Casts the shadow of the ground that is one step toward the sun. */
const startRow = hotLoop((casting: Casting, j: number, ray: Ray, drop: number) => {
  const { heights, tops, live, width } = casting, { start, end } = ray;
  // One of dx and dy is whole, so the point lies between two cells.
  const dx = ray.step[0], dy = ray.step[1];
  const share = (dx - Math.floor(dx)) + (dy - Math.floor(dy));
  const first = passedAt(casting, j, Math.floor(dx), Math.floor(dy));
  const second = passedAt(casting, j, Math.ceil(dx), Math.ceil(dy));
  const from = Math.min(Math.max(first.from, second.from, start), end);
  const to = Math.max(Math.min(first.to, second.to, end), from);
  startWithin(casting, j * width + from, j * width + to, first.offset, second.offset, share, drop);
  for (let i = start; i < end; i++) {
    if (i === from && (i = to) === end) break;
    const k = j * width + i;
    tops[k] = blend(valueAt(heights, first, i, k), valueAt(heights, second, i, k), share) - drop;
    live[k] = +!(tops[k] <= heights[k]);
  }
});

/** The same for a run of cells that see no edge of the field. */
const startWithin = hotLoop(
  (
    { heights, tops, live }: Casting,
    from: number,
    to: number,
    one: number,
    other: number,
    share: number,
    drop: number,
  ) => {
    const first = one | 0, second = other | 0, part = +share, fall = +drop;
    for (let k = from | 0, end = to | 0; k < end; k++) {
      const top = Math.fround(blend(heights[k + first | 0], heights[k + second | 0], part) - fall);
      tops[k] = top;
      live[k] = +!(top <= heights[k]);
    }
  },
);

function valueAt(values: Float32Array, { offset, from, to }: Passed, i: number, k: number): number {
  return i >= from && i < to ? values[k + offset] : NaN;
}

/** Raises the cells whose shadow is lower than a live one that is some steps toward the sun. */
const castRow = hotLoop((casting: Casting, j: number, ray: Ray, steps: number, drop: number) => {
  const { tops, live, width } = casting, row = j * width;
  const dx = steps * ray.step[0], dy = steps * ray.step[1];
  const share = (dx - Math.floor(dx)) + (dy - Math.floor(dy));
  const first = passedAt(casting, j, Math.floor(dx), Math.floor(dy));
  const second = passedAt(casting, j, Math.ceil(dx), Math.ceil(dy));
  if (first.from === first.to && second.from === second.to) return;
  const start = Math.max(ray.start, casting.left, Math.min(first.from, second.from));
  const end = Math.min(ray.end, casting.right, Math.max(first.to, second.to));
  if (start >= end) return;
  // Between these, both cells are within the field.
  const from = Math.min(Math.max(first.from, second.from, start), end);
  const to = Math.max(Math.min(first.to, second.to, end), from);
  castWithin(casting, row + from, row + to, first.offset, second.offset, share, steps, drop);
  for (let i = start; i < end; i++) {
    if (i === from && (i = to) === end) break;
    // Only one of them is.
    const k = row + i, a = valueAt(tops, first, i, k), b = valueAt(tops, second, i, k);
    if (Number.isNaN(blend(a, b, share))) continue;
    const { offset } = Number.isNaN(a) ? second : first;
    if (live[k + offset]) castWithin(casting, k, k + 1, offset, offset, 0, steps, drop);
  }
});

/** The same for a run of cells that see no edge of the field. */
const castWithin = hotLoop((
  casting: Casting,
  from: number,
  to: number,
  firstOffset: number,
  secondOffset: number,
  share: number,
  steps: number,
  drop: number,
) => {
  const { heights, tops, aways, live, words, stillLive, newTops, newAways } = casting;
  const first = firstOffset | 0, second = secondOffset | 0, end = to | 0;
  const part = +share, fall = +drop, far = +steps, shift = casting.shift | 0;
  for (let k = from | 0; k < end; k++) {
    const one = k + first | 0, other = k + second | 0;
    const isOneLive = live[one], isOtherLive = live[other];
    if ((isOneLive | isOtherLive) === 0) {
      k = nextLive(words, first, second, k + 1 | 0, end) - 1 | 0;
      continue;
    }
    const a = tops[one], b = tops[other], cast = blend(a, b, part) - fall;
    if (Number.isNaN(cast) || cast <= tops[k]) continue;
    newAways[k - shift | 0] = far + aways[a >= b || Number.isNaN(b) ? one : other];
    newTops[k - shift | 0] = cast;
    if (cast <= heights[k]) continue;
    stillLive[k] = 1;
    casting.isAnyLive = true;
    if (isOneLive) stillLive[one] = 1;
    if (isOtherLive) stillLive[other] = 1;
  }
});

/** Skips the cells from which neither of two offsets is live, four at a time, as far as it can. */
function nextLive(live: DataView, one: number, other: number, from: number, to: number): number {
  for (; from + 4 <= to; from += 4) {
    const four = live.getInt32(one + from | 0) | live.getInt32(other + from | 0);
    if (four !== 0) return from + (Math.clz32(four) >> 3);
  }
  return from;
}

/** Raises a row's shares of hidden sun to what the shadow of one ray, with this `climb`, shows. */
export const hideRow = hotLoop((
  shares: Float32Array,
  heights: Float32Array,
  tops: Float32Array,
  aways: Float32Array,
  climb: number,
  { climbs }: Ray,
) => {
  const bottom = climbs[0], perClimb = 1 / (climbs[2] - bottom);
  for (let i = 0; i < shares.length; i++) {
    if (!(tops[i] > heights[i])) continue;
    const horizon = climb + (tops[i] - heights[i]) / aways[i];
    shares[i] = Math.max(shares[i], ease((horizon - bottom) * perClimb));
  }
});
