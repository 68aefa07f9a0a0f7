import { bankOf } from "./channels.ts";
import type { Ground } from "./ground.ts";
import { widthOf } from "./rivers.ts";
import { LAND } from "./routing.ts";

/** The slope of sediment in a valley that drains one square spacing, as a share of the usual slope. */
const LOAD = 0.03;

/** How much steeper than that the smallest streams build their fans. */
const FAN = 5;

/** The most that one level raises a large river, as a share of the relief. */
const FILL = 0.45;

/** A river that is this many steps wide has had its bed from a coarser level. */
const SETTLED_WIDTH = 0.15;

/** How full of sediment a lake gets, as a share of the least depth that a lake has. */
const LAKE_FILL = 0.6;

/** Which streams a level may raise. */
export interface Raising {
  /** True to fill the valleys of large rivers too. */
  readonly rivers: boolean;
  /** True to give lakes their floors. */
  readonly lakes: boolean;
}

/**
 * Builds each stream's bed up to the slope that can carry its load, which is gentler the larger it
 * is, and floods the ground beside it to that level. That gives floodplains, and fans where a steep
 * stream comes out on one. Gives the sediment's surface, carried on under the slopes.
 */
export function aggrade(ground: Ground, soil: Float32Array, raising: Raising): Float32Array {
  const surface = raiseBeds(ground, soil, raising);
  for (let pass = 0; pass < (raising.rivers ? 4 : 1); pass++) spread(ground);
  return surface;
}

function raiseBeds(ground: Ground, soil: Float32Array, raising: Raising): Float32Array {
  const { heights, input, kind, step, erosion, routing: { order, receiver, distance, area } } =
    ground;
  const { spacing, sediment, weathering, sea, top } = erosion;
  const surface = ground.plane(), grades = ground.plane();
  surface.set(heights);
  const load = LOAD * sediment * weathering * erosion.style.fans * erosion.slope;
  const fill = raising.rivers ? FILL * sediment * sediment * weathering * erosion.relief : 0;
  const perValley = (step / spacing) ** 2, stream = Math.max(6, 1 / 200 / perValley);
  const thickest = load * spacing * 2 + fill;
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n], to = receiver[k], own = heights[k];
    const below = Math.max(surface[to], sea);
    if (area[k] < stream && to !== k) {
      const rise = (grades[k] = grades[to]) * distance[k];
      surface[k] = Math.max(Math.min(below + rise / 2, input[k] + thickest), below + rise / 10);
      if (surface[k] > own && top > own) ground.bury(k, Math.min(surface[k], top));
      continue;
    }
    const isStream = area[k] >= stream;
    const valleys = Math.max(stream, area[k]) * perValley, root = Math.sqrt(Math.sqrt(valleys));
    const grade = grades[k] = load * (1 - 0.6 * soil[k]) / (root * Math.sqrt(root)) *
      (1 + FAN / (1 + 6 * valleys));
    const rise = grade * distance[k];
    if (
      !raising.rivers && isStream && widthOf(area[k] * step * step, erosion) >= SETTLED_WIDTH * step
    ) {
      // Only a gentle river has a floodplain.
      const steep = to === k ? 0 : (own - heights[to]) / distance[k] / (0.05 * erosion.slope);
      surface[k] += bankOf(area[k] * step * step, erosion) / (1 + steep * steep);
      continue;
    }
    if (to === k && !ground.moves(k)) continue;
    // Near the sea there is no room for sediment.
    const bed = isStream ? own + Math.min(fill * valleys / (valleys + 2), own - sea) : -Infinity;
    if (to !== k) {
      const level = Math.min(below + rise, input[k] + thickest);
      surface[k] = Math.max(level, below + rise / 10, bed);
    } else if (kind[k] !== LAND) surface[k] = Math.max(own, bed);
    else if (raising.lakes) surface[k] += LAKE_FILL * sediment * erosion.lakeDepth;
    if (Math.min(surface[k], top) > own) ground.bury(k, Math.min(surface[k], top));
  }
  ground.free(grades);
  return surface;
}

/** Evens out loose sediment, since neighbouring streams fill to different levels. */
function spread(ground: Ground): void {
  const { heights, rock, region: { width } } = ground, old = ground.plane();
  old.set(heights);
  for (let k = 0; k < old.length; k++) {
    if (!(rock[k] < old[k]) || !ground.moves(k)) continue;
    const own = old[k];
    const rise = shed(old, rock, k - 1, own) + shed(old, rock, k + 1, own) +
      shed(old, rock, k - width, own) + shed(old, rock, k + width, own);
    heights[k] = Math.max(rock[k], own + rise / 5);
  }
  ground.free(old);
}

/** A valley's wall sheds nothing here, or the floor would creep up it. */
function shed(heights: Float32Array, rock: Float32Array, from: number, onto: number): number {
  const own = heights[from];
  return rock[from] < own || own < onto ? own - onto : 0;
}
