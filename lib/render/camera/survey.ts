// A coarse copy of the ground, in drawn metres, on which many cameras can be tried quickly.

import { axesOf, type Camera, distanceOf, type Vector } from "../../core/camera.ts";
import type { Ground } from "./ground.ts";

/** About how many samples lie along a side of a square map. */
const SIDE = 64;

/** The share of the map's side within which a summit counts for less, as the edge cuts it off. */
const RIM = 0.2;

export interface Survey {
  readonly ground: Ground;
  readonly width: number;
  readonly height: number;
  /** NaN in a hole. */
  readonly heights: Float64Array;
  /** The corners of the box round it all. */
  readonly low: Vector;
  readonly high: Vector;
  /** The samples that are neither holes nor open sea or, if there are none, the box's corners. */
  readonly land: readonly Vector[];
  /** The samples under water that the user asked for, other than an open sea. */
  readonly wet: readonly Vector[];
  /** The highest point that is not cut off by the map's edge. */
  readonly summit: Vector;
  /** The map's longer side. */
  readonly size: number;
}

/** The shares of a picture that show each thing. */
export interface Sketch {
  land: number;
  /** What is under, before or beside the map's edge. An island has sea there instead. */
  underside: number;
  /** The emptiness between the map's far edge and the horizon. */
  beyond: number;
  /** The distance to the nearest ground that is seen. */
  nearest: number;
}

export function surveyOf(ground: Ground): Survey {
  const { extent: [across, along], levels, corner: [left, top] = [0, 0] } = ground;
  const { exaggeration, sea = -Infinity } = ground, relief = levels[1] - levels[0];
  const [width, height] = [across / along, along / across]
    .map((ratio) => Math.min(Math.max(Math.round(SIDE * Math.sqrt(ratio)), 8), 8 * SIDE));
  const heights = new Float64Array(width * height), land: Vector[] = [], wet: Vector[] = [];
  const [low, high] = boxOf(ground);
  let summit: Vector = [left + across / 2, high[1], top + along / 2], best = -Infinity;
  for (let k = 0; k < heights.length; k++) {
    const u = (k % width + 0.5) / width, v = (Math.floor(k / width) + 0.5) / height;
    const x = left + u * across, z = top + v * along, metres = ground.heightAt(x, z);
    heights[k] = metres * exaggeration;
    if (!(metres > sea + 1e-3 * relief)) continue;
    land.push([x, heights[k], z]);
    if (ground.isWet?.(x, z)) wet.push(land.at(-1)!);
    const cut = Math.max(0, 1 - Math.min(u, 1 - u, v, 1 - v) / RIM);
    const offCentre = Math.abs(u - 0.5) + Math.abs(v - 0.5);
    const worth = (relief > 0 ? (metres - levels[0]) / relief : 0) - 0.3 * cut - 0.01 * offCentre;
    if (worth > best) [best, summit] = [worth, land.at(-1)!];
  }
  if (ground.rows) closeGaps(heights, width);
  if (land.length < 4) land.push(...cornersOf(low, high));
  else land.push(summit = peakNear(ground, summit, [across / width, along / height]));
  return {
    ground,
    width,
    height,
    heights,
    low,
    high,
    land,
    wet,
    summit,
    size: Math.max(across, along),
  };
}

/** The summit or, for a camera that is too near to see it, the highest ground further off. */
export function summitFrom({ summit, land, size }: Survey, [east, , south]: Vector): Vector {
  const beyond = (share: number) => ([x, y, z]: Vector) =>
    distanceOf([x, y, z], [east, y, south]) > share * size;
  const far = beyond(0.08)(summit) ? [] : land.filter(beyond(0.3));
  return far.length ? far.reduce((a, b) => b[1] > a[1] ? b : a) : summit;
}

/** The corners of the box round the ground, in drawn metres. */
export function boxOf(ground: Ground): [low: Vector, high: Vector] {
  const { extent, levels, exaggeration, corner: [left, top] = [0, 0] } = ground;
  return [
    [left, levels[0] * exaggeration, top],
    [left + extent[0], levels[1] * exaggeration, top + extent[1]],
  ];
}

export function cornersOf(low: Vector, high: Vector): Vector[] {
  return [low, high].flatMap(([x]) =>
    [low, high].flatMap(([, y]) => [low, high].map(([, , z]): Vector => [x, y, z]))
  );
}

/** From a camera's slant, the gaps between solids hardly show. Each takes the height before it. */
function closeGaps(heights: Float64Array, width: number): void {
  for (let k = 0; k < heights.length; k++) {
    if (Number.isNaN(heights[k])) {
      heights[k] = (k % width ? heights[k - 1] : heights[k - width]) ?? NaN;
    }
  }
}

/** The highest of a finer lattice round a sample. */
function peakNear(ground: Ground, sample: Vector, [stepX, stepZ]: number[]): Vector {
  let peak = sample;
  for (let k = 0; k < 17 * 17; k++) {
    const x = sample[0] + (k % 17 / 8 - 1) * stepX;
    const z = sample[2] + (Math.floor(k / 17) / 8 - 1) * stepZ;
    const y = ground.heightAt(x, z) * ground.exaggeration;
    if (y > peak[1]) peak = [x, y, z];
  }
  return peak;
}

/**
 * How many lengths of its direction a ray goes before it meets the ground. That is Infinity if it
 * never does, and negative if it comes in under the ground's edge.
 */
export function reach(survey: Survey, from: Vector, dx: number, dy: number, dz: number): number {
  const { width, height, heights, low, high } = survey;
  const perX = width / (high[0] - low[0]), perZ = height / (high[2] - low[2]);
  const u = (from[0] - low[0]) * perX, v = (from[2] - low[2]) * perZ;
  const du = dx * perX || 1e-30, dv = dz * perZ || 1e-30, y = from[1];
  let start = Math.max(
    0,
    Math.min(-u / du, (width - u) / du),
    Math.min(-v / dv, (height - v) / dv),
  );
  let end = Math.min(Math.max(-u / du, (width - u) / du), Math.max(-v / dv, (height - v) / dv));
  let over = start === 0;
  const toTop = (high[1] - y) / dy;
  if (dy > 0) end = Math.min(end, toTop);
  else if (y + start * dy > high[1]) [start, over] = [Math.abs(toTop), true];
  const step = Math.min(
    1 / Math.max(Math.abs(du), Math.abs(dv)),
    Math.max(survey.size, high[1] - low[1]) / SIDE / Math.abs(dy),
  );
  for (let t = start + step / 64; t < end; t += step) {
    const ground = heights[Math.floor(v + t * dv) * width + Math.floor(u + t * du)];
    if (y + t * dy <= ground) return over ? t : -t;
    over = !Number.isNaN(ground);
    if (y + t * dy < low[1] && dy <= 0) break;
  }
  return Infinity;
}

const COLUMNS = 11, ROWS = 11;

/** Traces a few rays through a camera's picture, those along its edges among them. */
export function sketchOf(survey: Survey, camera: Camera, aspect: number): Sketch {
  const { right, up, forward } = axesOf(camera), half = Math.tan(camera.fov * Math.PI / 360);
  let land = 0, underside = 0, beyond = 0, nearest = Infinity;
  for (let column = 0; column < COLUMNS; column++) {
    const u = (2 * column / (COLUMNS - 1) - 1) * half * aspect;
    let belowSkyline = false;
    for (let row = 0; row < ROWS; row++) {
      const v = (1 - 2 * row / (ROWS - 1)) * half;
      const t = reach(
        survey,
        camera.position,
        forward[0] + u * right[0] + v * up[0],
        forward[1] + v * up[1],
        forward[2] + u * right[2] + v * up[2],
      );
      if (t > 0 && t < Infinity) land++, nearest = Math.min(nearest, t);
      else if (survey.ground.sea !== undefined) continue;
      else if (belowSkyline || t < 0 || row > 0.65 * ROWS) underside++;
      else if (forward[1] + v * up[1] < 0) beyond++;
      belowSkyline ||= t < Infinity;
    }
  }
  const rays = COLUMNS * ROWS;
  return { land: land / rays, underside: underside / rays, beyond: beyond / rays, nearest };
}

/** Says where points lie in a picture, from −1 to 1 each way, or NaN if they are behind it. */
export function projector(camera: Camera, aspect: number): (point: Vector) => [number, number] {
  const { right, up, forward } = axesOf(camera), half = Math.tan(camera.fov * Math.PI / 360);
  return (point) => {
    const x = point[0] - camera.position[0], y = point[1] - camera.position[1];
    const z = point[2] - camera.position[2];
    const depth = x * forward[0] + y * forward[1] + z * forward[2];
    const scale = depth > 0 ? 1 / (depth * half) : NaN;
    return [
      scale * (x * right[0] + z * right[2]) / aspect,
      scale * (x * up[0] + y * up[1] + z * up[2]),
    ];
  };
}

/** Like {@linkcode reach}, towards a point: 1 is the distance to it. */
export function reachTowards(survey: Survey, from: Vector, [x, y, z]: Vector): number {
  return Math.abs(reach(survey, from, x - from[0], y - from[1], z - from[2]));
}
