// The order in which one patch is eroded.

import { cutChannels } from "./channels.ts";
import { drawn } from "./drawn.ts";
import { Ground } from "./ground.ts";
import { creep, plane, rebound } from "./hillslopes.ts";
import { breach, flood, gradeAtSeams, tilt } from "./hollows.ts";
import { cutTroughs } from "./ice.ts";
import { Incision } from "./incision.ts";
import { COARSE, FINAL, type Layers, planeOf } from "./layers.ts";
import { Outlets } from "./outlets.ts";
import { Frame, type Patch } from "./patch.ts";
import { addGrain, type Rates, roughen, shareOf, type Site } from "./rates.ts";
import { coarseLayers, finalLayers, inherit, wearOf } from "./refine.ts";
import { type Station, stationsOf } from "./rivers.ts";
import { Beds, bendsOf, hardnessOf } from "./rock.ts";
import { copyOf, floats } from "./scratch.ts";
import { aggrade } from "./sediment.ts";
import { slide } from "./slide.ts";
import { unit } from "./settings.ts";

/** The bytes that a level in one piece takes for each point: up to 145 of its own, and garbage. */
export const PATCH_BYTES = 180;

/** The depths of the levels on which soft rock is worn to lowlands, and on which ice cuts. */
const PLANATION = 2.5, ICE = [1, 3.5];

/** The depth beyond which a level is fine, unless deep gullies are asked for. */
const FINE = 4.3;

/** Erodes a patch. It pauses between passes, so that the caller can cancel. */
export function* erodePatch(patch: Patch): Generator<void, Layers> {
  const { erosion, grid, coarser, last, masks, heights: { data } } = patch;
  const ground = new Ground(grid, new Frame(patch.heights), data, erosion, patch.whole);
  const detail = coarser ? inherit(ground, coarser, last) : floats(data.length);
  yield;
  const start = copyOf(ground.heights), work = new Work(patch, ground);
  const surface = erosion.amount > 0 ? yield* work.erode(detail) : work.takeRivers();
  if (!last && erosion.amount > 0 && erosion.crests) drawn().upliftCrests(ground, start);
  yield* work.drain();
  const wear = masks && wearOf(ground, start, coarser);
  if (last) ground.lakes?.uncover(ground);
  const out = last
    ? finalLayers(ground, masks)
    : coarseLayers(ground, surface || ground.heights, work.outlets);
  if (wear) planeOf(out, (last ? FINAL : COARSE).wear).data.set(wear);
  return out;
}

/**
 * Whether a level lies below those that cut most gullies. Its streams hardly change their courses,
 * so they are followed once, and cut in one step.
 */
function isFine({ depth, erosion: { gullies } }: Ground): boolean {
  return depth > FINE + 7 * Math.max(0, gullies - 0.5);
}

class Work {
  outlets?: Outlets;
  #stations: Station[] = [];
  readonly #patch: Patch;
  readonly #ground: Ground;

  constructor(patch: Patch, ground: Ground) {
    this.#patch = patch;
    this.#ground = ground;
  }

  /** Cuts this level's valleys, and gives the surface of their sediment. */
  *erode(detail: Float32Array): Generator<void, Float32Array> {
    const ground = this.#ground, { last, coarser, hardness, whole } = this.#patch;
    const { depth, erosion: { weathering, strata, style } } = ground;
    const bends = bendsOf(ground);
    const site: Site = {
      hardness: hardnessOf(ground, bends, hardness?.data),
      soil: ground.regional("soil", 2.5, 3, 0.5),
      swell: ground.regional("swell", 0.7, 3, 0.7),
    };
    yield;
    const rates = roughen(ground, site, bends);
    yield;
    const beds = strata > 0 && (depth > 0 || last) ? new Beds(ground) : undefined;
    if (depth > 0) beds?.wearBack(weathering * strata * strata);
    yield;
    this.takeRivers(site);
    yield* this.#cutValleys(site, rates, detail);
    if (style.ice && depth > ICE[0] && depth <= ICE[1]) cutTroughs(ground, this.outlets?.inflow);
    slide(ground, rates.limits, 0.55);
    yield;
    creep(ground, rates.rounding, detail);
    if (last) beds?.wearBack(weathering);
    cutChannels(ground, this.#stations, site);
    if (!isFine(ground)) yield* this.#route();
    const rivers = !coarser || whole && !last && depth <= PLANATION;
    const surface = aggrade(ground, site.soil, { rivers, lakes: !coarser });
    yield;
    if (last) slide(ground, addGrain(ground, site), 1);
    return surface;
  }

  /** Lays the coarser level's rivers on the patch. */
  takeRivers(site?: Site): void {
    const ground = this.#ground, { coarser, whole } = this.#patch;
    if (!coarser) return;
    this.#stations = stationsOf(ground, coarser.layers, coarser.grid);
    if (site) cutChannels(ground, this.#stations, site);
    if (!whole) this.outlets = new Outlets(ground, this.#stations);
  }

  /** Keeps the ground within its bounds, and gives every point a way down. */
  *drain(): Generator<void> {
    const ground = this.#ground, { last, whole } = this.#patch, { heights } = ground;
    const { sediment, weathering, grade } = ground.erosion;
    bound(ground, last);
    ground.lakes?.level(ground);
    this.outlets?.clear();
    this.outlets?.embank(last ? 0 : grade);
    yield* this.#route({ areas: !last });
    ground.lakes?.open(ground);
    // What erosion itself has dammed is mostly filled, since a cut through it would be a slot.
    flood(ground, sediment + 0.8 * weathering * (1 - sediment));
    this.outlets?.clear();
    const least = !last ? grade : whole ? 0 : gradeAtSeams(ground);
    breach(ground, least);
    tilt(ground, least);
    // With little sediment or weathering, what was breached is a deep slot.
    if (last && sediment * weathering < 0.25) {
      slide(ground, floats(heights.length).fill(1), 1);
    }
    yield;
  }

  *#cutValleys({ hardness }: Site, rates: Rates, detail: Float32Array): Generator<void> {
    const ground = this.#ground, { sediment, grade, weathering, style } = ground.erosion;
    const isCoarse = ground.depth <= PLANATION;
    yield* this.#route();
    flood(ground, unit(sediment * (isCoarse ? 1.1 : 0.6)));
    breach(ground, grade);
    if (isCoarse) {
      const most = weathering * shareOf(ground) * style.planation * unit(0.2 + 1.6 * sediment);
      plane(ground, hardness.map((hard) => most * unit(1.25 - 2.5 * hard)));
    }
    const start = copyOf(ground.heights), incision = new Incision(ground);
    for (let round = 1; round <= rates.rounds; round++) {
      creep(ground, rates.creep, detail);
      if (!isFine(ground)) yield* incision.cut(rates.incision, rates.threshold, 1);
      else if (round < rates.rounds) continue;
      else yield* incision.cut(rates.incision, rates.threshold, rates.rounds);
      if (round % 3 !== 0 && round < rates.rounds) continue;
      rebound(ground, start, rates.rebound);
      if (round === rates.rounds) break;
      yield* this.#route();
      breach(ground, grade);
    }
    easeFeet(rates.limits, incision.area, weathering);
    ground.free(start, rates.incision, rates.threshold, rates.creep, rates.rebound);
    incision.free();
    yield;
  }

  *#route({ areas = true } = {}): Generator<void> {
    const { routing, heights, erosion } = this.#ground;
    yield* routing.route(heights, erosion.lakeDepth);
    if (areas) routing.accumulate(this.outlets?.inflow);
  }
}

/** Where water gathers, a slope is gentler, which gives it a concave foot. */
function easeFeet(limits: Float32Array, areas: Float32Array, weathering: number): void {
  for (let k = 0; k < limits.length; k++) {
    const area = Math.min(areas[k], 30);
    limits[k] *= 1 - 0.3 * weathering * area / (area + 6);
  }
}

/** Keeps the ground under its top, and on all levels but the last, off its floor. */
function bound(ground: Ground, last: boolean): void {
  const { heights, input, step, erosion: { weathering, slope, floor, sea, top } } = ground;
  // Ground that lay on the floor would leave finer levels no room to cut, and come out blank.
  const lift = last || floor - sea < slope * step ? 0 : 0.6 * weathering * slope * step;
  const clear = ground.lakes ? Infinity : floor + 3 * lift;
  for (let k = 0; k < heights.length; k++) {
    if (heights[k] > clear && heights[k] <= top || !ground.moves(k)) continue;
    const low = lift && input[k] >= floor ? unit(1 - (heights[k] - floor) / (3 * lift)) : 0;
    ground.set(k, Math.min(heights[k] + lift * low * low, Math.max(input[k], top)));
  }
}
