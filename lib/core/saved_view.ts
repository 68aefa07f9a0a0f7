// The editor's saved camera, and how it follows a terrain that has changed since it was set.

import type { Vector } from "./camera.ts";
import type { Pair } from "./grid.ts";
import { isPlainObject } from "./options/option.ts";

/** The editor's field of view, in degrees, and the default of other cameras. */
export const FIELD_OF_VIEW = 30;

/** A map's width and length, and its lowest and highest ground, in metres. */
export interface Bounds {
  /** Its width and length. */
  readonly extent: Pair;
  /** Its lowest and highest ground. */
  readonly levels: Pair;
}

/** The `camera` of a graph file's `view`. */
export interface SavedView {
  /** Where the camera stands. */
  readonly position: Vector;
  /** The point in the middle of the picture. */
  readonly target: Vector;
  /** Those of the terrain that it was set for. */
  readonly bounds?: Bounds;
}

/**
 * The camera keeps still until the map's sides change by a share of themselves, or its heights by
 * a share of both the camera's distance and the relief.
 */
const STILL = { extent: 0.1, distance: 0.04, relief: 0.1 };

/** The view that a file holds, if it is one. Bounds that make no sense are left out. */
export function savedViewOf(value: unknown): SavedView | undefined {
  if (!isPlainObject(value)) return undefined;
  const { position, target, bounds } = value;
  if (!areNumbers<Vector>(position, 3) || !areNumbers<Vector>(target, 3)) return undefined;
  if (position.every((metres, k) => metres === target[k])) return undefined;
  const { extent, levels } = isPlainObject(bounds) ? bounds : {} as Record<string, unknown>;
  const known = areNumbers<Pair>(extent, 2) && Math.min(...extent) > 0 &&
    areNumbers<Pair>(levels, 2);
  return structuredClone({ position, target, ...known && { bounds: { extent, levels } } });
}

/** Whether a camera at a distance from its target suits both terrains. */
export function alike(a: Bounds, b: Bounds, distance: number): boolean {
  const relief = Math.min(a.levels[1] - a.levels[0], b.levels[1] - b.levels[0]);
  const slack = Math.max(STILL.distance * distance, STILL.relief * relief);
  return [0, 1].every((n) =>
    Math.abs(Math.log(a.extent[n] / b.extent[n])) <= STILL.extent &&
    Math.abs(a.levels[n] - b.levels[n]) <= slack
  );
}

/** The view that looks at the same part of another terrain, from the same angle. */
export function carried(
  { position, target, bounds: from }: Required<SavedView>,
  bounds: Bounds,
  heightAt: (east: number, south: number) => number,
): Required<SavedView> {
  const { extent, levels: [low, high] } = bounds;
  const ratio = Math.max(...extent) / Math.max(...from.extent);
  const arm = position.map((metres, k) => (metres - target[k]) * ratio);
  const x = target[0] * extent[0] / from.extent[0], z = target[2] * extent[1] / from.extent[1];
  const within = Math.min(Math.max(target[1], from.levels[0]), from.levels[1]);
  const relief = from.levels[1] - from.levels[0];
  const share = relief > 0 ? (within - from.levels[0]) / relief : 0;
  const level = low + share * (high - low) + (target[1] - within) * ratio;
  // Heights need not keep their order, so the ground at the target is also kept in the picture.
  const ground = heightAt(x, z), slack = 0.15 * Math.hypot(...arm);
  const y = Number.isNaN(ground)
    ? level
    : Math.min(Math.max(level, ground - slack), ground + slack);
  return { position: [x + arm[0], y + arm[1], z + arm[2]], target: [x, y, z], bounds };
}

/** Whether a value from a file is a list of so many finite numbers. */
export function areNumbers<T>(value: unknown, count: number): value is T {
  return Array.isArray(value) && value.length === count && value.every(Number.isFinite);
}
