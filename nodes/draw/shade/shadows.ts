import { discardAll } from "../../../lib/engine/buffers.ts";
import { ease } from "../../../lib/algorithms/ease.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Pair } from "../../../lib/core/grid.ts";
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
    step: [x / longer, y / longer],
    climbs: [climb(altitude - SUN_RADIUS), climb(altitude), climb(altitude + SUN_RADIUS)],
  };
}

/**
 * The shadows of the sun's bottom and middle, from ground within 2 ** `doublings` steps. Each pass
 * doubles the distance, and no cell on the way is skipped.
 */
export function castShadows(surface: Field, rays: Ray[][], doublings: number): Shadow[] {
  const filled = (value: number) => ({
    ...surface,
    data: new Float32Array(surface.data.length).fill(value),
  });
  const ground = { top: surface, away: filled(0) };
  let spare = { top: filled(0), away: filled(0) };
  const shadows = [0, 1].map((part) => {
    let shadow = { top: filled(NaN), away: filled(NaN) };
    const pass = (far: Shadow, steps: number) => {
      for (let j = 0; j < surface.height; j++) {
        for (const ray of rays[j]) castRow(spare, shadow, far, j, ray, steps, ray.climbs[part]);
      }
      [shadow, spare] = [spare, shadow];
    };
    pass(ground, 1);
    for (let k = 0; k < doublings; k++) pass(shadow, 2 ** k);
    return shadow;
  });
  discardAll(ground.away.data, spare.top.data, spare.away.data);
  return shadows;
}

/** Takes the higher of `near` and what `far` has some steps toward the sun. */
const castRow = hotLoop(
  (out: Shadow, near: Shadow, far: Shadow, j: number, ray: Ray, steps: number, climb: number) => {
    const { data: tops, width, height } = far.top, aways = far.away.data;
    const { start, end, step } = ray;
    const nearTops = near.top.data, nearAways = near.away.data;
    const outTops = out.top.data, outAways = out.away.data;
    // One of dx and dy is whole, so the point lies between two cells.
    const dx = steps * step[0], dy = steps * step[1], drop = steps * climb;
    const left = Math.floor(dx) | 0, top = Math.floor(dy) | 0, share = (dx - left) + (dy - top);
    const right = Math.ceil(dx) | 0, bottom = Math.ceil(dy) | 0;
    const hasTop = j + top >= 0 && j + top < height;
    const hasBottom = j + bottom >= 0 && j + bottom < height;
    const first = top * width + left, second = bottom * width + right;
    for (let i = start, k = j * width + start; i < end; i++, k++) {
      const a = hasTop && i + left >= 0 && i + left < width ? tops[k + first] : NaN;
      const b = hasBottom && i + right >= 0 && i + right < width ? tops[k + second] : NaN;
      const cast = blend(a, b, share) - drop;
      if (Number.isNaN(cast) || cast <= nearTops[k]) {
        outTops[k] = nearTops[k];
        outAways[k] = nearAways[k];
      } else {
        outTops[k] = cast;
        outAways[k] = steps + aways[k + (a >= b || Number.isNaN(b) ? first : second)];
      }
    }
  },
);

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
