import { ease } from "../../../lib/algorithms/ease.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { viewOf } from "../../../lib/io/files/content.ts";
import type { Lighting } from "../../../lib/render/hillshade.ts";
import { blend } from "../../../lib/render/surface.ts";
import type { SpareField } from "./scratch.ts";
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

/**
 * Fills `shadow` with that of the sun's bottom (part 0) or middle (1), from ground within
 * 2 ** `doublings` steps. Each pass doubles the distance, and no cell on the way is skipped. It works
 * in the spare fields 1 to 4.
 */
export function castShadow(
  shadow: Shadow,
  surface: Field,
  rays: Ray[][],
  part: number,
  doublings: number,
  spareField: SpareField,
): void {
  const { width, height } = surface, cells = width * height;
  const marks = new Uint8Array(spareField(1, surface).data.buffer, 0, 2 * cells);
  const casting: Casting = {
    heights: surface.data,
    tops: shadow.top.data,
    aways: shadow.away.data.fill(1),
    live: marks.subarray(0, cells),
    stillLive: marks.subarray(cells),
    words: viewOf(marks),
    changed: new Int32Array(spareField(2, surface).data.buffer, 0, cells),
    newTops: spareField(3, surface).data,
    newAways: spareField(4, surface).data,
    changes: 0,
    width,
    height,
  };
  const eachRow = (visit: typeof castRow, steps: number) => {
    for (let j = 0; j < height; j++) {
      for (const ray of rays[j]) visit(casting, j, ray, steps, steps * ray.climbs[part]);
    }
  };
  eachRow(startRow, 1);
  for (let steps = 1; steps < 2 ** doublings; steps *= 2) {
    casting.changes = 0;
    casting.stillLive.fill(0);
    eachRow(castRow, steps);
    if (casting.changes === 0) break;
    for (let n = 0; n < casting.changes; n += width) {
      change(casting, n, Math.min(n + width, casting.changes));
    }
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
  /** The memory of `live`. */
  words: DataView;
  /** The cells that a pass raises, and their new values, which wait until it ends. */
  changed: Int32Array;
  newTops: Float32Array;
  newAways: Float32Array;
  changes: number;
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
const startRow = hotLoop((casting: Casting, j: number, ray: Ray, steps: number, drop: number) => {
  const { heights, tops, live, width } = casting, { start, end } = ray;
  // One of dx and dy is whole, so the point lies between two cells.
  const dx = steps * ray.step[0], dy = steps * ray.step[1];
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

/** Lists the cells whose shadow is lower than a live one that is some steps toward the sun. */
const castRow = hotLoop((casting: Casting, j: number, ray: Ray, steps: number, drop: number) => {
  const { heights, tops, aways, live, words, stillLive, width } = casting, row = j * width;
  const dx = steps * ray.step[0], dy = steps * ray.step[1];
  const share = (dx - Math.floor(dx)) + (dy - Math.floor(dy));
  const first = passedAt(casting, j, Math.floor(dx), Math.floor(dy));
  const second = passedAt(casting, j, Math.ceil(dx), Math.ceil(dy));
  if (first.from === first.to && second.from === second.to) return;
  const end = Math.min(ray.end, Math.max(first.to, second.to));
  // Between these, both cells are within the field.
  const from = Math.max(first.from, second.from), to = Math.min(end, first.to, second.to);
  for (let i = Math.max(ray.start, Math.min(first.from, second.from)); i < end; i++) {
    if (i >= from) i = nextLive(words, row + first.offset, row + second.offset, i, to);
    const k = row + i, one = k + first.offset, other = k + second.offset;
    const isOneLive = i >= first.from && i < first.to && live[one] === 1;
    const isOtherLive = i >= second.from && i < second.to && live[other] === 1;
    if (i === end || !(isOneLive || isOtherLive)) continue;
    const a = valueAt(tops, first, i, k), b = valueAt(tops, second, i, k);
    const cast = blend(a, b, share) - drop;
    if (Number.isNaN(cast) || cast <= tops[k]) continue;
    const n = casting.changes++;
    casting.changed[n] = k;
    casting.newTops[n] = cast;
    casting.newAways[n] = steps + aways[a >= b || Number.isNaN(b) ? one : other];
    if (cast <= heights[k]) continue;
    stillLive[k] = 1;
    if (isOneLive) stillLive[one] = 1;
    if (isOtherLive) stillLive[other] = 1;
  }
});

/** Skips the columns at which neither of two rows is live, four at a time, as far as it can. */
function nextLive(live: DataView, one: number, other: number, from: number, to: number): number {
  for (; from + 4 <= to; from += 4) {
    const four = live.getInt32(one + from | 0) | live.getInt32(other + from | 0);
    if (four !== 0) return from + (Math.clz32(four) >> 3);
  }
  return from;
}

const change = hotLoop((casting: Casting, from: number, to: number) => {
  const { tops, aways, changed, newTops, newAways } = casting;
  for (let n = from; n < to; n++) {
    tops[changed[n]] = newTops[n];
    aways[changed[n]] = newAways[n];
  }
});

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
