// Where a place on the map lies on the page, and what stands before it.

import type { Grid } from "../../../lib/core/grid.ts";
import { blend } from "../../../lib/render/surface.ts";
import { baseOf, clamp, type Stage, yAt } from "../../../lib/render/art/stage.ts";

/** The ground of a still, which runs straight from each layer's crest to the next. */
export interface Projection {
  /** The page's pixels in a metre from west to east. */
  perMetre: number;
  /** The metres from one layer to the next. */
  band: number;
  /** The page's x of a place that is so many metres east of the map's corner. */
  x(east: number): number;
  /** The page's y of a place. It is NaN on a hole. */
  y(east: number, south: number): number;
  /** The y below which the layers in front of a place hide all, or else the page's height. */
  floor(east: number, south: number): number;
}

/** `stage` has all of a still's layers, which were cut from `grid`. */
export function projectionOf(stage: Stage, { width, height, cell }: Grid): Projection {
  const { layers, count, relief, size } = stage, points = layers[0].heights.length;
  const across = width * cell[0], band = height * cell[1] / count;
  const crests = layers.map(({ heights, depth }) =>
    Float32Array.from(
      { length: Math.max(2, points) },
      (_, i) => baseOf(stage, depth) - relief * heights[Math.min(i, points - 1)],
    )
  );
  const floors = [crests[0].map(() => size[1])];
  for (const crest of crests.toReversed()) {
    floors.unshift(floors[0].map((y, i) => crest[i] < y ? crest[i] : y));
  }
  // A crest's first and last points, the centres of their steps, are at the page's sides.
  const x = (east: number) =>
    points > 1 ? (east / across * points - 0.5) * stage.step : east / across * size[0];
  const layerAt = (south: number) => clamp(south / band - 0.5, 0, count - 1);
  return {
    perMetre: size[0] / across,
    band,
    x,
    y(east, south) {
      const place = layerAt(south), n = Math.floor(place);
      const [far, near] = [n, Math.ceil(place)].map((k) => yAt(crests[k], x(east), stage));
      // South of the last layer, the ground runs down its face.
      const beyond = Math.max(south / band - 0.5 - place, 0) * 2 * Math.max(size[1] - near, 0);
      return blend(far, near, place - n) + (beyond || 0);
    },
    floor: (east, south) => yAt(floors[Math.floor(layerAt(south)) + 1], x(east), stage),
  };
}
