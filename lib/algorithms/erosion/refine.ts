// From one level to the next. Erosion is handed on as a change to the input, so each level adds the
// input's own detail at its scale.

import type { Field } from "../../core/field.ts";
import { blurred } from "./blur.ts";
import type { Ground } from "./ground.ts";
import {
  CATMULL_ROM,
  COARSE,
  FINAL,
  interpolated,
  type Layers,
  LINEAR,
  planeOf,
} from "./layers.ts";
import { listRivers, type Outlets } from "./outlets.ts";
import type { LevelInputs } from "./patch.ts";
import { unit } from "./settings.ts";

/** Ground that is worn down by this share of the relief keeps half of its old detail. */
const WORN = 0.5;

/**
 * Starts a patch from the coarser level's work. Gives the part of its heights that is the input's
 * fine detail, which creep is to spare.
 */
export function inherit(
  ground: Ground,
  { grid: from, layers }: NonNullable<LevelInputs["coarser"]>,
  last: boolean,
): Float32Array {
  const { heights, input, region, grid, depth, erosion: { floor, relief, slope } } = ground;
  const [change, surface, cover, smooth] = [
    COARSE.change,
    COARSE.surface,
    COARSE.cover,
    COARSE.input,
  ]
    .map((plane) => interpolated(planeOf(layers, plane), from, region, grid, CATMULL_ROM));
  const deepest = interpolated(
    lowestAround(planeOf(layers, COARSE.change)),
    from,
    region,
    grid,
    LINEAR,
  );
  const detail = new Float32Array(heights.length), spared = last ? 1 : 0.9 * unit(depth - 3);
  // The finest detail stays however deep the ground is worn, as far as it is mere texture.
  const fine = last ? slope * ground.step : 0;
  for (let k = 0; k < heights.length; k++) {
    if (!ground.moves(k)) continue;
    const worn = Math.min(0, deepest[k]) / (WORN * relief), kept = 1 / (1 + worn * worn);
    const own = input[k] - smooth[k] || 0, texture = Math.min(Math.max(own, -fine), fine);
    const left = texture + kept * (own - texture);
    // Land that was above the sea stays a little above it.
    const shore = Math.min(input[k], floor + (input[k] - floor) / 50);
    heights[k] = Math.max(input[k] + change[k] - own + left, shore);
    const level = Math.min(surface[k], heights[k] + 4 * cover[k]);
    if (level > heights[k]) ground.bury(k, level);
    detail[k] = spared * left;
  }
  return finestOf(detail, ground);
}

/**
 * Takes the local mean out of some detail, and all of it where there is sediment. A coarse point has
 * its lowest cell's height, so on a slope the mean is not 0, and would leave a step at a plain's edge.
 */
function finestOf(
  detail: Float32Array,
  { rock, heights, region: { width } }: Ground,
): Float32Array {
  const mean = blurred(detail.slice(), width, [1, 2]);
  for (let k = 0; k < detail.length; k++) {
    detail[k] = rock[k] < heights[k] ? 0 : detail[k] - mean[k];
  }
  return detail;
}

/** Each value's least neighbour. Else the walls of a trench would stand while the ground behind sinks. */
function lowestAround(field: Field): Field {
  const { width, data } = field, out = data.slice();
  for (let k = width; k < data.length - width; k++) {
    out[k] = Math.min(data[k], data[k - 1], data[k + 1], data[k - width], data[k + width]);
  }
  return { ...field, data: out };
}

/** What a level has cut since `start`, beyond the ground around, with most of the coarser wear. */
export function wearOf(
  ground: Ground,
  start: Float32Array,
  coarser: LevelInputs["coarser"],
): Float32Array {
  const { heights, region, grid, step, erosion: { slope } } = ground;
  const cut = start.map((height, k) => height - heights[k] || 0);
  const around = blurred(cut.slice(), region.width, [1, 2]);
  const before = coarser &&
    interpolated(planeOf(coarser.layers, COARSE.wear), coarser.grid, region, grid, CATMULL_ROM);
  for (let k = 0; k < cut.length; k++) {
    cut[k] = ((cut[k] - around[k]) / (slope * step) || 0) + (before ? 0.85 * before[k] : 0);
  }
  return cut;
}

/** What the next level starts from. */
export function coarseLayers(ground: Ground, surface: Float32Array, outlets?: Outlets): Layers {
  const { heights, input } = ground, out = withCover(ground, COARSE);
  const [change, top, cover] = [COARSE.change, COARSE.surface, COARSE.cover]
    .map((plane) => planeOf(out, plane).data);
  for (let k = 0; k < heights.length; k++) {
    change[k] = heights[k] - cover[k] - input[k] || 0;
    top[k] = cover[k] > 0 ? heights[k] : Math.min(surface[k], heights[k]);
  }
  planeOf(out, COARSE.input).data.set(input);
  listRivers(ground, outlets, out);
  return out;
}

/** The result of the last level. */
export function finalLayers(ground: Ground): Layers {
  const out = withCover(ground, FINAL);
  const { heights, input, erosion: { top } } = ground, { data } = planeOf(out, FINAL.height);
  for (let k = 0; k < data.length; k++) data[k] = Math.min(heights[k], Math.max(input[k], top));
  return out;
}

function withCover(
  { region, heights, rock }: Ground,
  planes: typeof COARSE | typeof FINAL,
): Layers {
  const out = { ...region, planes: new Float32Array(heights.length * Object.keys(planes).length) };
  const cover = planeOf(out, planes.cover).data;
  for (let k = 0; k < cover.length; k++) cover[k] = heights[k] > rock[k] ? heights[k] - rock[k] : 0;
  return out;
}
