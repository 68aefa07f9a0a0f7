import { bankOf } from "./channels.ts";
import type { Ground } from "./ground.ts";
import { widthOf } from "./rivers.ts";
import { LAND } from "./routing.ts";

/** The slope of sediment in a valley that drains one square spacing, as a share of the usual slope. */
const LOAD = 0.03;

/** A river that is this many steps wide has had its bed from a coarser level. */
const SETTLED_WIDTH = 0.15;

/** How full of sediment a lake gets, as a share of the least depth that a lake has. */
const LAKE_FILL = 0.6;

/**
 * Builds each stream's bed up to the slope that can carry its load, which is gentler the larger it
 * is, and floods the ground beside it to that level. That gives floodplains, and fans where a steep
 * stream comes out on one. Gives the sediment's surface, carried on under the slopes.
 */
export function aggrade(ground: Ground, soil: Float32Array, isFirst: boolean): Float32Array {
  const { heights, input, kind, step, erosion, routing: { order, receiver, distance, area } } =
    ground;
  const { spacing, sediment, sea, top } = erosion;
  const surface = heights.slice(), grades = new Float32Array(heights.length);
  const load = LOAD * sediment * erosion.weathering * erosion.style.fans * erosion.slope;
  const perValley = (step / spacing) ** 2, stream = Math.max(6, 1 / 64 / perValley);
  const thickest = load * spacing / 2;
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n], to = receiver[k], isStream = area[k] >= stream;
    let grade = grades[to];
    if (isStream || to === k) {
      const root = Math.sqrt(Math.sqrt(Math.max(stream, area[k]) * perValley));
      grade = load * (1 - 0.6 * soil[k]) / (root * Math.sqrt(root));
    }
    grades[k] = grade;
    if (!isFirst && isStream && widthOf(area[k] * step * step, erosion) >= SETTLED_WIDTH * step) {
      // Only a gentle river has a floodplain.
      const steep = to === k
        ? 0
        : (heights[k] - heights[to]) / distance[k] / (0.05 * erosion.slope);
      surface[k] += bankOf(area[k] * step * step, erosion) / (1 + steep * steep);
      continue;
    }
    if (to !== k) {
      const below = Math.max(surface[to], sea), rise = grade * distance[k];
      const level = Math.min(below + (isStream ? rise : rise / 2), input[k] + thickest);
      surface[k] = Math.max(level, below + rise / 10, isStream ? heights[k] : -Infinity);
    } else if (isFirst && kind[k] === LAND) surface[k] += LAKE_FILL * sediment * erosion.lakeDepth;
    if (Math.min(surface[k], top) > heights[k]) ground.bury(k, Math.min(surface[k], top));
  }
  return surface;
}
