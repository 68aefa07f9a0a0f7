// Where a place on the map lies on the page, and what stands before it.

import { clamp } from "../../../lib/core/clamp.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { blend } from "../../../lib/render/surface.ts";
import type { LayerScene } from "../../../lib/render/art/scene.ts";
import { baseOf, stageOf, yAt } from "../../../lib/render/art/stage.ts";
import { stackedCrest } from "../../../lib/render/art/styles/stack.ts";
import { SOUTH, type View } from "../../../lib/render/art/view.ts";

/** The ground of a still, which runs straight from each layer's crest to the next. */
export interface Projection {
  readonly view: View;
  /** The page's pixels in a metre across the view. */
  readonly perMetre: number;
  /** The metres from one layer to the next. */
  readonly band: number;
  /**
   * Where a place lies that is so many metres east and south of the map's corner. `y` is NaN on a
   * hole. Below `floor` the layers in front hide all; without any, it is the page's height.
   */
  at(east: number, south: number): { x: number; y: number; floor: number };
}

/** `scene` has all of a still's layers, which were cut across `view`. */
export function projectionOf(scene: LayerScene, view: View): Projection {
  const { layers, count, size, stack } = scene, points = layers[0].heights.length;
  const { left, width } = stack ?? { left: 0, width: size[0] };
  const crests = stack ? layers.map((layer) => stackedCrest(layer, stack)) : stagedCrests(scene);
  const band = view.size[1] / count, steps = { step: width / (crests[0].length - 1) };
  const outlines = stack !== undefined || view.from !== SOUTH;
  const floors = [crests[0].map(() => size[1])];
  for (const crest of crests.toReversed()) {
    floors.unshift(floors[0].map((y, i) => crest[i] < y ? crest[i] : y));
  }
  // A crest's first and last points, the centres of their steps, are at the drawing's sides.
  const xOf = (share: number) => points > 1 ? (share * points - 0.5) * steps.step : share * width;
  function placed([right, along]: Pair) {
    const x = xOf(right / view.size[0]), place = clamp(along / band - 0.5, 0, count - 1);
    const n = Math.floor(place);
    const [far, near] = [n, Math.ceil(place)].map((k) => yAt(crests[k], x, steps));
    // Before the nearest layer, the ground runs down its face, which a stack does not have.
    const face = stack ? stack.travel / count / 2 : Math.max(size[1] - near, 0);
    const beyond = Math.max(along / band - 0.5 - place, 0) * 2 * face;
    const sloping = blend(far, near, place - n) + (beyond || 0);
    // An outline stands for all of its band, so it must not hide the summit that made it.
    const y = outlines && place - n >= 0.5 && near < sloping ? near : sloping;
    return { x: left + x, y, floor: yAt(floors[n + 1], x, steps) };
  }
  return {
    view,
    perMetre: width / view.size[0],
    band,
    at: (east, south) => placed(view.place(east, south)),
  };
}

/** The crest of every layer, even of one that the stage leaves out as it is below the page. */
function stagedCrests(scene: LayerScene): Float32Array[] {
  const stage = stageOf(scene);
  return scene.layers.map(({ heights, depth }) =>
    Float32Array.from(
      { length: Math.max(2, heights.length) },
      (_, i) => baseOf(stage, depth) - stage.relief * heights[Math.min(i, heights.length - 1)],
    )
  );
}
