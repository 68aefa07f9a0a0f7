// Makes a path follow the ground of a still, and finds where it passes out of sight.

import { clamp } from "../../../lib/core/clamp.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import type { Projection } from "./projection.ts";
import type { Spot } from "../../../lib/render/art/user_shapes.ts";

/** A line follows the ground in steps of at most this many pixels across, and of a layer. */
const STEP = { pixels: 2, layers: 0.25 };

/** A point within this share of a step from the one before is dropped. */
const CROWDED = 0.125;

/** A step in which a line comes into or goes out of sight is halved this many times. */
const HALVINGS = 8;

/** A line stands up to this many pixels proud of the ground, or each small bump would break it. */
const PROUD = 6;

/** A path's points, and more between them. `widthOf` takes a point's own width in pixels, or NaN. */
export function* drape(
  path: Float64Array,
  projection: Projection,
  { width, height, cell }: Grid,
  widthOf: (own: number) => number,
): Generator<Spot> {
  const sides = [width * cell[0], height * cell[1]];
  const steps = [STEP.pixels / projection.perMetre, STEP.layers * projection.band];
  const held = (point: number[]) => sides.map((side, k) => clamp(point[k], 0, side));
  const apart = (a: number[], b: number[]) => {
    const [p, q] = [a, b].map(([east, south]) => projection.view.place(east, south));
    return Math.max(Math.abs(p[0] - q[0]) / steps[0], Math.abs(p[1] - q[1]) / steps[1]);
  };
  const spotAt = (point: number[]): Spot => {
    const [east, south] = held(point), onMap = east === point[0] && south === point[1];
    const { x, y, floor } = projection.at(east, south);
    const width = widthOf(point[WIDTH] * projection.perMetre);
    const seen = onMap && y <= floor + Math.min(width / 2, PROUD);
    return { x, y, floor, width, onMap, seen };
  };
  let a = Array.from(path.subarray(0, STRIDE)), last = spotAt(a);
  yield last;
  for (let at = STRIDE; at < path.length; at += STRIDE) {
    const b = Array.from(path.subarray(at, at + STRIDE));
    if (apart(a, b) < CROWDED && at + STRIDE < path.length) continue;
    const pointAt = (share: number) => a.map((value, k) => value + share * (b[k] - value));
    // Between two cuts, the line is wholly on the map or runs along one of its edges.
    const cuts = [0, 1].flatMap((k) => [0, sides[k]].map((edge) => (edge - a[k]) / (b[k] - a[k])))
      .filter((share) => share > 0 && share < 1).sort((p, q) => p - q);
    let done = 0;
    for (const to of [...cuts, 1]) {
      const from = done, pieces = Math.ceil(apart(held(pointAt(from)), held(pointAt(to)))) || 1;
      for (let piece = 1; piece <= pieces; piece++) {
        const share = from + (to - from) * piece / pieces, next = spotAt(pointAt(share));
        if (next.seen !== last.seen) {
          const ends = [done, share];
          for (let n = 0; n < HALVINGS; n++) {
            const middle = (ends[0] + ends[1]) / 2;
            ends[spotAt(pointAt(middle)).seen === last.seen ? 0 : 1] = middle;
          }
          yield spotAt(pointAt(ends[last.seen ? 0 : 1]));
        }
        yield last = next;
        done = share;
      }
    }
    a = b;
  }
}
