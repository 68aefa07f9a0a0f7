import { bankOf } from "./channels.ts";
import type { Ground } from "./ground.ts";
import { isDetail } from "./margins.ts";
import { widthOf } from "./rivers.ts";
import { LAND, RUN } from "./routing.ts";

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

/**
 * The most that a block of a detail level lays on a point, in steps of the sediment's slope. Else a
 * small stream on a plain would build a ridge, whose height would depend on ground beyond the margin.
 */
const BLOCK_STEPS = 2;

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
  const beds = new Sediment(ground, soil, raising), old = beds.grades;
  for (let end = ground.routing.order.length; end > 0; end -= RUN) {
    beds.lay(Math.max(0, end - RUN), end);
  }
  for (let pass = 0; pass < (raising.rivers ? 4 : 1); pass++) {
    old.set(ground.heights);
    for (let j = 0; j < ground.region.height; j++) spread(ground, old, j);
  }
  ground.free(old);
  return beds.surface;
}

/** The sediment of a patch, laid from the outlets upstream. */
class Sediment {
  readonly surface: Float32Array;
  /** The slope of the sediment in the stream that each point drains to. */
  readonly grades: Float32Array;
  readonly #ground: Ground;
  readonly #soil: Float32Array;
  readonly #raising: Raising;
  readonly #load: number;
  readonly #fill: number;
  readonly #thickest: number;
  /** The metres over which sediment may rise from the ground that it lies on. */
  readonly #longest: number;
  /** The square spacings in a point, and the points that make a stream. */
  readonly #perValley: number;
  readonly #stream: number;

  constructor(ground: Ground, soil: Float32Array, raising: Raising) {
    const { spacing, sediment, weathering, style, slope, relief } = ground.erosion;
    this.surface = ground.plane(), this.grades = ground.plane();
    this.surface.set(ground.heights);
    this.#ground = ground, this.#soil = soil, this.#raising = raising;
    this.#load = LOAD * sediment * weathering * style.fans * slope;
    this.#fill = raising.rivers ? FILL * sediment * sediment * weathering * relief : 0;
    this.#thickest = this.#load * spacing * 2 + this.#fill;
    const isCapped = ground.carried < 1 && !raising.rivers && isDetail(ground.grid, ground.erosion);
    this.#longest = isCapped ? BLOCK_STEPS * ground.step : 1e30;
    this.#perValley = (ground.step / spacing) ** 2;
    this.#stream = Math.max(6, 1 / 200 / this.#perValley);
  }

  /** Lays it on a stretch of the routing's order, from its end. */
  lay(start: number, end: number): void {
    const ground = this.#ground, { heights, input, erosion: { sea, top } } = ground;
    const { order, receiver, distance, area } = ground.routing, { surface, grades } = this;
    const stream = this.#stream, thickest = this.#thickest, longest = this.#longest;
    for (let n = end - 1; n >= start; n--) {
      const k = order[n], to = receiver[k];
      if (area[k] >= stream || to === k) {
        this.#layOnStream(k, to);
        continue;
      }
      const below = Math.max(surface[to], sea), rise = (grades[k] = grades[to]) * distance[k];
      const most = Math.min(input[k] + thickest, heights[k] + grades[k] * longest);
      surface[k] = Math.max(Math.min(below + rise * 0.5, most), below + rise * 0.1);
      const level = Math.min(surface[k], top);
      if (level > heights[k]) ground.bury(k, level);
    }
  }

  /** The same for a point of a stream, or one where water ends. */
  #layOnStream(k: number, to: number): void {
    const ground = this.#ground,
      { heights, input, kind, step, erosion } = ground,
      { surface } = this;
    const { sea, top } = erosion, points = ground.routing.area[k], far = ground.routing.distance[k];
    const own = heights[k], isStream = points >= this.#stream, area = points * step * step;
    const valleys = Math.max(this.#stream, points) * this.#perValley,
      root = Math.sqrt(Math.sqrt(valleys));
    const grade = this.grades[k] = this.#load * (1 - 0.6 * this.#soil[k]) /
      (root * Math.sqrt(root)) *
      (1 + FAN / (1 + 6 * valleys));
    if (!this.#raising.rivers && isStream && widthOf(area, erosion) >= SETTLED_WIDTH * step) {
      // Only a gentle river has a floodplain.
      const steep = to === k ? 0 : (own - heights[to]) / far / (0.05 * erosion.slope);
      surface[k] += bankOf(area, erosion) / (1 + steep * steep);
      return;
    }
    if (to === k && !ground.moves(k)) return;
    // Near the sea there is no room for sediment.
    const bed = isStream
      ? own + Math.min(this.#fill * valleys / (valleys + 2), own - sea)
      : -Infinity;
    if (to !== k) {
      const below = Math.max(surface[to], sea), rise = grade * far;
      const level = Math.min(below + rise, input[k] + this.#thickest, own + grade * this.#longest);
      surface[k] = Math.max(level, below + rise * 0.1, bed);
    } else if (kind[k] !== LAND) surface[k] = Math.max(own, bed);
    else if (this.#raising.lakes) surface[k] += LAKE_FILL * erosion.sediment * erosion.lakeDepth;
    if (Math.min(surface[k], top) > own) ground.bury(k, Math.min(surface[k], top));
  }
}

/** Evens out loose sediment, since neighbouring streams fill to different levels. */
function spread(ground: Ground, old: Float32Array, row: number): void {
  const { heights, rock, region: { width } } = ground;
  for (let k = row * width, end = k + width; k < end; k++) {
    if (!(rock[k] < old[k]) || !ground.moves(k)) continue;
    const own = old[k];
    const rise = shed(old, rock, k - 1, own) + shed(old, rock, k + 1, own) +
      shed(old, rock, k - width, own) + shed(old, rock, k + width, own);
    heights[k] = Math.max(rock[k], own + rise / 5);
  }
}

/** A valley's wall sheds nothing here, or the floor would creep up it. */
function shed(heights: Float32Array, rock: Float32Array, from: number, onto: number): number {
  const own = heights[from];
  return rock[from] < own || own < onto ? own - onto : 0;
}
