// From one level to the next. Erosion is handed on as a change to the input, so each level adds the
// input's own detail at its scale.

import type { Field } from "../../core/field.ts";
import { blur } from "./blur.ts";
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
import { copyOf, floats } from "./scratch.ts";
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
  const { region, grid } = ground, detail = ground.plane().fill(0);
  const finer = (field: Field, weights = CATMULL_ROM) =>
    interpolated(field, from, region, grid, weights, ground.plane());
  const below = {
    change: finer(planeOf(layers, COARSE.change)),
    surface: finer(planeOf(layers, COARSE.surface)),
    cover: finer(planeOf(layers, COARSE.cover)),
    smooth: finer(planeOf(layers, COARSE.input)),
    deepest: finer(lowestAround(planeOf(layers, COARSE.change)), LINEAR),
  };
  for (let j = 1; j < region.height - 1; j++) inheritRow(ground, j, below, detail, last);
  ground.free(...Object.values(below));
  const mean = ground.plane();
  mean.set(detail);
  blur(mean, ground);
  for (let j = 0; j < region.height; j++) keepFinest(ground, j, detail, mean);
  ground.free(mean);
  return detail;
}

/** The coarser level's planes at a patch's points. `smooth` is its input. */
type Inherited = Record<"change" | "surface" | "cover" | "smooth" | "deepest", Float32Array>;

function inheritRow(
  ground: Ground,
  j: number,
  { change, surface, cover, smooth, deepest }: Inherited,
  detail: Float32Array,
  last: boolean,
): void {
  const { heights, rock, input, kind, depth, region: { width } } = ground;
  const { floor, relief, slope } = ground.erosion, perWorn = 1 / (WORN * relief);
  const spared = Math.max(+last, 0.9 * unit(depth - 3));
  // The finest detail stays however deep the ground is worn, as far as it is mere texture.
  const fine = +last * slope * ground.step;
  for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
    if (kind[k] & 1) continue;
    const given = input[k], worn = Math.min(0, deepest[k]) * perWorn, over = given - smooth[k];
    const own = over === over ? over : 0, texture = Math.min(Math.max(own, -fine), fine);
    const left = texture + (own - texture) / (1 + worn * worn);
    // Land that was above the sea stays a little above it.
    const shore = Math.min(given, floor + (given - floor) * 0.02);
    const height = Math.fround(Math.max(given + change[k] - own + left, shore));
    const level = Math.min(surface[k], height + 4 * cover[k]);
    if (level > height) rock[k] = height, heights[k] = level;
    else heights[k] = height;
    detail[k] = spared * left;
  }
}

/**
 * Takes the local mean out of some detail, and all of it where there is sediment. A coarse point has
 * its lowest cell's height, so on a slope the mean is not 0, and would leave a step at a plain's edge.
 */
function keepFinest(ground: Ground, j: number, detail: Float32Array, mean: Float32Array): void {
  const { rock, heights, region: { width } } = ground;
  for (let k = j * width, end = k + width; k < end; k++) {
    detail[k] = (detail[k] - mean[k]) * (1 - +(rock[k] < heights[k]));
  }
}

/** Each value's least neighbour. Else the walls of a trench would stand while the ground behind sinks. */
function lowestAround(field: Field): Field {
  const data = copyOf(field.data);
  for (let j = 1; j < field.height - 1; j++) findLowest(field, j, data);
  return { ...field, data };
}

function findLowest({ data, width }: Field, j: number, out: Float32Array): void {
  for (let k = j * width, end = k + width; k < end; k++) {
    out[k] = Math.min(data[k], data[k - 1], data[k + 1], data[k - width], data[k + width]);
  }
}

/** What a level has cut since `start`, beyond the ground around, with most of the coarser wear. */
export function wearOf(
  ground: Ground,
  start: Float32Array,
  coarser: LevelInputs["coarser"],
): Float32Array {
  const { region, grid } = ground;
  const cut = ground.lostSince(start), around = ground.plane(), wear = ground.plane();
  around.set(cut);
  blur(around, ground);
  if (coarser) {
    const before = planeOf(coarser.layers, COARSE.wear);
    interpolated(before, coarser.grid, region, grid, CATMULL_ROM, wear);
  } else wear.fill(0);
  for (let j = 0; j < region.height; j++) addWear(ground, j, wear, cut, around);
  ground.free(cut, around);
  return wear;
}

function addWear(
  ground: Ground,
  j: number,
  wear: Float32Array,
  cut: Float32Array,
  around: Float32Array,
): void {
  const { step, region: { width }, erosion: { slope } } = ground;
  const scale = slope > 0 ? 1 / (slope * step) : 0;
  for (let k = j * width, end = k + width; k < end; k++) {
    wear[k] = (cut[k] - around[k]) * scale + 0.85 * wear[k];
  }
}

/** What the next level starts from. */
export function coarseLayers(ground: Ground, surface: Float32Array, outlets?: Outlets): Layers {
  const { input, region } = ground, out = withCover(ground, COARSE);
  const [change, top] = [COARSE.change, COARSE.surface].map((plane) => planeOf(out, plane).data);
  for (let j = 0; j < region.height; j++) handOnRow(ground, j, change, top, surface);
  planeOf(out, COARSE.input).data.set(input);
  listRivers(ground, outlets, out);
  return out;
}

function handOnRow(
  { heights, rock, input, region: { width } }: Ground,
  j: number,
  change: Float32Array,
  top: Float32Array,
  surface: Float32Array,
): void {
  for (let k = j * width, end = k + width; k < end; k++) {
    const own = heights[k], moved = Math.min(own, rock[k]) - input[k];
    change[k] = moved === moved ? moved : 0;
    top[k] = rock[k] < own ? own : Math.min(surface[k], own);
  }
}

/** The result of the last level. */
export function finalLayers(ground: Ground, masks: boolean): Layers {
  const out = masks ? withCover(ground, FINAL) : { ...ground.region, planes: ground.plane() };
  const { data } = planeOf(out, FINAL.height);
  for (let j = 0; j < ground.region.height; j++) capRow(ground, j, data);
  return out;
}

function capRow(ground: Ground, j: number, out: Float32Array): void {
  const { heights, input, region: { width }, erosion: { top } } = ground;
  for (let k = j * width, end = k + width; k < end; k++) {
    out[k] = Math.min(heights[k], Math.max(input[k], top));
  }
}

function withCover(ground: Ground, planes: typeof COARSE | typeof FINAL): Layers {
  const length = ground.heights.length * Object.keys(planes).length;
  const out = { ...ground.region, planes: floats(length) }, { data } = planeOf(out, planes.cover);
  for (let j = 0; j < ground.region.height; j++) findCover(ground, j, data);
  return out;
}

function findCover(
  { heights, rock, region: { width } }: Ground,
  j: number,
  out: Float32Array,
): void {
  for (let k = j * width, end = k + width; k < end; k++) {
    const depth = Math.max(0, heights[k] - rock[k]);
    out[k] = depth === depth ? depth : 0;
  }
}
