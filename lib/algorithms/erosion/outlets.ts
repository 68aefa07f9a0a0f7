// In a block, the coarser level's rivers are outlets: chains of points whose heights every block
// agrees on. So a block's water only has to reach the nearest river, and a river is never dammed.

import { type Ground, justAbove } from "./ground.ts";
import { COARSE, type Layers, planeOf } from "./layers.ts";
import { LAKE, MOUTH, pointAt, type Station } from "./rivers.ts";
import { LAND, OUTLET, RIM, VOID } from "./routing.ts";
import { bytes, copyOf, floats } from "./scratch.ts";

/** A stream is handed on as a river once it drains this many points. */
const RIVER_POINTS = 40;

/**
 * A reach that is steeper than this share of the usual slope drains by itself, and a small one is
 * left free to sink with the slope around it.
 */
const STEEP = 0.2, SMALL_POINTS = 2000;

/** How far the ground around a steep river is held up, in steps. */
const PROP = 5;

/** The rivers that a block has been handed. */
export class Outlets {
  /** For each point, the points that a river drains there, or 0. */
  readonly inflow: Float32Array;
  readonly #ground: Ground;
  readonly #flow: Int8Array;
  /** The heights before this level's work. */
  readonly #start: Float32Array;
  /** The beds of the points that may sink but not rise: those of steep reaches, and of mouths. */
  readonly #beds: Float32Array;
  readonly #free: Uint8Array;
  /** Every point that has had a river. */
  readonly #points: number[] = [];

  constructor(ground: Ground, stations: readonly Station[]) {
    this.#ground = ground;
    this.inflow = floats(ground.heights.length);
    this.#beds = floats(ground.heights.length);
    this.#free = bytes(ground.heights.length);
    const { buffer, byteOffset, length } = bytes(ground.heights.length);
    this.#flow = new Int8Array(buffer, byteOffset, length);
    for (const one of stations) this.#chain(one);
    this.#start = copyOf(ground.heights);
  }

  /** Takes away what has come to lie on the points that may not rise. */
  clear(): void {
    const { heights } = this.#ground;
    for (const k of this.#points) {
      if (this.#free[k]) heights[k] = Math.min(heights[k], this.#beds[k]);
    }
  }

  /**
   * Readies the patch to be drained. Small rivers are let go, since they may have to make way. The
   * ground beside a large one is kept high enough that no block can lead it astray.
   */
  embank(grade: number): void {
    const ground = this.#ground, { kind } = ground, { inflow } = this, banks: number[] = [];
    const large = this.#points.filter((k) => {
      if (!this.isFixed(k) || this.#flow[k] === MOUTH || this.#flow[k] === LAKE) return false;
      if (inflow[k] < SMALL_POINTS) kind[k] = ground.kindOfLand(k);
      return inflow[k] >= SMALL_POINTS;
    });
    large.forEach((k) => this.#raiseBanks(k, grade * ground.step, banks));
    banks.forEach((k) => {
      // A mouth must not be hemmed in by outlets that lead back to its own river.
      if (kind[k] === OUTLET || this.#isBesideMouth(k)) return;
      kind[k] = OUTLET, inflow[k] = 0, this.#free[k] = 0;
    });
  }

  /** Keeps the points beside one of a river at least `rise` above it, and adds them to `banks`. */
  #raiseBanks(k: number, rise: number, banks: number[]): void {
    const ground = this.#ground, { heights, region: { width }, routing: { around } } = ground;
    const down = Math.floor((this.#flow[k] + 4) / 3) - 1,
      next = k + this.#flow[k] + down * (width - 3);
    if (heights[k] - heights[next] > STEEP * ground.erosion.slope * ground.step / 2) this.#prop(k);
    const least = justAbove(heights[k] + rise);
    for (let side = 0; side < 8; side++) {
      const n = k + around[side];
      if (n === next || !ground.moves(n) || this.inflow[n] >= SMALL_POINTS) continue;
      if (heights[n] < least) ground.bury(n, least);
      banks.push(n);
    }
  }

  #isBesideMouth(k: number): boolean {
    const { around } = this.#ground.routing;
    for (let side = 0; side < 8; side++) {
      const n = k + around[side];
      if (this.#free[n] && this.inflow[n] >= SMALL_POINTS) return true;
    }
    return false;
  }

  /** Gives back what the ground around a steep river has lost, or the river would stand on a wall. */
  #prop(k: number): void {
    const ground = this.#ground, { heights, region: { width } } = ground, start = this.#start;
    const own = heights[k], fall = 3 * ground.erosion.slope * ground.step / (PROP * PROP);
    for (let j = 1 - PROP; j < PROP; j++) {
      for (let i = 1 - PROP; i < PROP; i++) {
        const n = k + j * width + i, square = i * i + j * j;
        if (square >= PROP * PROP || n < 0 || n >= heights.length) continue;
        const least = Math.min(start[n], own) - square * fall;
        if (heights[n] < least && ground.moves(n)) heights[n] = least;
      }
    }
  }

  /** Whether a point is on a river that keeps its height. */
  isFixed(k: number): boolean {
    return this.inflow[k] > 0 && this.#ground.kind[k] === OUTLET;
  }

  /** The `flow` of a point that is an outlet: along its river, or from a bank into one. */
  flowAt(k: number): number {
    if (this.isFixed(k)) return this.#flow[k];
    const { heights, region: { width }, routing: { around } } = this.#ground;
    const into = around.reduce(
      (best, step) =>
        this.inflow[k + step] > 0 && heights[k + step] < heights[k + best] ? step : best,
      0,
    );
    return into === 0 ? MOUTH : flowOf(into, width);
  }

  /** Takes the points from a station up to the next. Where rivers cross, a large one counts, and else the lower. */
  #chain(from: Station): void {
    const ground = this.#ground, { heights, kind, input, step, erosion } = ground;
    const to = from.next ?? from, i = Math.round(from.x), j = Math.round(from.y);
    const dx = Math.round(to.x) - i, dy = Math.round(to.y) - j;
    const count = from.next ? Math.max(Math.abs(dx), Math.abs(dy)) : 1;
    const isSteep = from.area < SMALL_POINTS * step * step &&
      from.bed - to.bed > 2 * step * STEEP * Math.min(erosion.slope, erosion.steepest);
    // A chain lies as low as the bed of the next station, which keeps it under the ground beside it.
    const first = from.next ? to.bed : from.bed - erosion.grade * step;
    const last = to.next ? to.next.bed : to.bed - erosion.grade * step;
    const end = from.flow === LAKE ? LAKE : MOUTH;
    for (let n = 0; n < count; n++) {
      const x = Math.round(dx * n / count), y = Math.round(dy * n / count);
      const k = pointAt(ground, i + x, j + y);
      if (k < 0 || input[k] <= erosion.sea) continue;
      const bed = Math.max(first + (last - first) * n / count, ground.floors[k]);
      const had = this.inflow[k], points = from.area / (step * step);
      if (had === 0) this.#points.push(k);
      this.inflow[k] = Math.max(had, points);
      const alike = had > 0 && had < SMALL_POINTS === points < SMALL_POINTS;
      if (alike ? (this.#free[k] ? this.#beds : heights)[k] <= bed : had > points) continue;
      const onward = 3 * (Math.round(dy * (n + 1) / count) - y) + Math.round(dx * (n + 1) / count) -
        x;
      const flow = this.#flow[k] = from.next ? onward : end, own = ground.kindOfLand(k);
      // From a mouth, the water finds its own way to the shore or the edge.
      const isFree = isSteep || flow === MOUTH && own !== RIM;
      heights[k] = isFree ? Math.min(heights[k], bed) : bed;
      kind[k] = isFree ? own : OUTLET;
      this.#free[k] = +isFree, this.#beds[k] = bed;
    }
  }
}

/** Fills in the planes that hand a patch's rivers on, old and new. */
export function listRivers(ground: Ground, old: Outlets | undefined, out: Layers): void {
  const { step, kind, heights, input, erosion, routing: { receiver, area }, region: { width } } =
    ground;
  const [areas, flows, beds] = [COARSE.area, COARSE.flow, COARSE.surface]
    .map((plane) => planeOf(out, plane).data);
  area.forEach((points, k) => {
    if (points < RIVER_POINTS && kind[k] !== OUTLET) return;
    const isOld = old?.isFixed(k);
    // With nothing to erode, a river matters only where it had to be cut or filled.
    const isNew = area[k] >= RIVER_POINTS && (erosion.amount > 0 || heights[k] !== input[k]);
    if (kind[k] === VOID || !isOld && !isNew) return;
    areas[k] = (isOld ? old!.inflow[k] : area[k]) * step * step;
    beds[k] = heights[k];
    if (old && kind[k] === OUTLET) flows[k] = old.flowAt(k);
    else if (receiver[k] !== k) flows[k] = flowOf(receiver[k] - k, width);
    else flows[k] = kind[k] === LAND ? LAKE : MOUTH;
  });
}

/** The `flow` for a step from one index to a neighbour's. */
function flowOf(step: number, width: number): number {
  return step + Math.round(step / width) * (3 - width);
}
