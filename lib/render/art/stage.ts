import { clamp } from "../../core/clamp.ts";
import { hash } from "../../core/hash.ts";
import { runsOf } from "./profile.ts";
import { EXIT_DEPTH, type LayerScene } from "./scene.ts";
import type { Path } from "./shapes.ts";

/** A layer placed on the page. With depth it only moves down, so its marks keep their form. */
export interface Ridge {
  /** The line's y at equal steps, from the page's left edge to its right. A hole is NaN. */
  readonly crest: Float32Array;
  /** The crest's y less `base`, which is the same wherever the layer stands. */
  readonly form: Float32Array;
  /** The y of height 0. */
  readonly base: number;
  /** The least and the mean y of the crest. */
  readonly top: number;
  readonly middle: number;
  /** At each point of the crest, the y below which nearer layers or the page's edge hide all. */
  readonly floor: Float32Array;
  readonly depth: number;
  readonly opacity: number;
  readonly seed: number;
}

/** A scene with its layers placed. */
export interface Stage extends LayerScene {
  /** From far to near. */
  readonly ridges: readonly Ridge[];
  /** The pixels between two points of a crest. */
  readonly step: number;
  /** A thousandth of a page of ordinary shape, in pixels, which marks are sized in. */
  readonly unit: number;
  /** The pixels from height 0 to height 1. */
  readonly relief: number;
  /** The y of the farthest layer's base. */
  readonly horizon: number;
  /** The pixels from there down to the nearest layer's. */
  readonly travel: number;
  /** How much the layers bunch toward the horizon, from 0 to 1. */
  readonly bunching: number;
  /** The mean pixels from one layer down to the next. */
  readonly spacing: number;
  /** From 0 for a few layers that each show, to 1 for so many that they read as one surface. */
  readonly crowding: number;
  /** If the ridges are clouds: the skyline that stands before them. */
  readonly land?: Float32Array;
}

/** Places a scene's layers on its page. */
export function stageOf(scene: LayerScene): Stage {
  const { settings, size: [width, page], count, layout } = scene;
  const height = page * (layout?.shore ?? 1);
  const crowding = clamp((count - 10) / 26);
  const short = Math.min(height, 0.8 * width);
  const share = settings.relief ?? layout?.relief, bunching = layout?.bunching ?? 0.2;
  const relief = share === undefined ? short * (0.3 + 0.14 * crowding) : height * share;
  const horizon = height * (settings.horizon ?? layout?.horizon ?? 0.5 + 0.17 * crowding);
  const travel = Math.max(height + relief * (0.1 + 0.04 * crowding) - horizon, 0);
  const exit = Math.max(relief + 0.08 * height - 0.3 * travel, 0);

  const points = Math.max(2, scene.layers[0]?.heights.length ?? 0);
  const ridges: Ridge[] = [];
  let floor = new Float32Array(points).fill(height);
  for (const { heights, id, depth, rise } of scene.layers.toReversed()) {
    const leaving = Math.max(depth - 1, 0) / (EXIT_DEPTH - 1);
    const base = baseOf({ horizon, travel, bunching }, depth) + exit * leaving ** 2 +
      0.6 * relief * (1 - rise) ** 2;
    const form = new Float32Array(points), crest = new Float32Array(points);
    let top = Infinity, sum = 0, known = 0;
    for (let i = 0; i < points; i++) {
      form[i] = -relief * heights[Math.min(i, heights.length - 1)];
      crest[i] = base + form[i];
      if (Number.isNaN(crest[i])) continue;
      top = Math.min(top, crest[i]);
      sum += crest[i];
      known++;
    }
    if (rise <= 0 || top > 1.05 * height) continue;
    const seed = hash(scene.seed, id), opacity = clamp(rise * (2 - rise));
    ridges.unshift({ crest, form, base, top, middle: sum / known, floor, depth, opacity, seed });
    if (opacity === 1) floor = raised(floor, crest);
  }
  const unit = Math.sqrt(width * page / 1.6) / 1000, spacing = travel / count;
  const step = width / (points - 1);
  return { ...scene, ridges, step, unit, relief, horizon, travel, bunching, spacing, crowding };
}

/** Whether the layers are so many that they are shaded as one surface. */
export function isSurface({ crowding }: Stage): boolean {
  return crowding > 0.65;
}

/** The stage with its layers joined into the scene's bands, each the skyline of those in it. */
export function banded(stage: Stage): Stage {
  const { bands = Infinity, ridges: all, travel } = stage;
  if (all.length <= bands) return stage;
  const ridges = Array.from({ length: bands }, (_, k) => {
    const [from, to] = [k, k + 1].map((k) => Math.round(k * all.length / bands));
    const members = all.slice(from, to), near = members.at(-1)!, crest = near.crest.slice();
    for (const member of members) {
      member.crest.forEach((y, i) =>
        crest[i] = y < crest[i] || Number.isNaN(crest[i]) ? y : crest[i]
      );
    }
    const top = Math.min(...members.map(({ top }) => top));
    const middle = members.find(({ middle }) => !Number.isNaN(middle))?.middle ?? NaN;
    return {
      ...near,
      crest,
      form: crest.map((y) => y - near.base),
      top,
      middle,
      depth: k / (bands - 1),
    };
  });
  return { ...stage, ridges, spacing: travel / bands, crowding: 0 };
}

/** The y of height 0 in a layer that stands at a depth. */
export function baseOf(
  { horizon, travel, bunching }: Pick<Stage, "horizon" | "travel" | "bunching">,
  depth: number,
): number {
  return horizon + travel * depth * (1 - bunching + bunching * Math.abs(depth));
}

/** A line's y at any x. Beyond the page's sides it is level. */
export function yAt(line: Float32Array, x: number, { step }: Pick<Stage, "step">): number {
  const at = clamp(x / step, 0, line.length - 1), before = Math.floor(at), t = at - before;
  return t === 0 ? line[before] : line[before] * (1 - t) + line[before + 1] * t;
}

/** The greatest y of a line without holes, between two values of x. */
export function lowest(line: Float32Array, left: number, right: number, { step }: Stage): number {
  const last = clamp(Math.ceil(right / step), 0, line.length - 1);
  let y = -Infinity;
  for (let i = clamp(Math.floor(left / step), 0, last); i <= last; i++) y = Math.max(y, line[i]);
  return y;
}

/** A line's stretches between holes, as paths. */
export function pathsOf(line: Float32Array, { step }: Stage): Path[] {
  return runsOf(line).filter(([start, end]) => end - start > 1).map(([start, end]) => {
    const path = [];
    for (let i = start; i < end; i++) path.push(i * step, line[i]);
    return path;
  });
}

/**
 * The floating horizon `floor`, raised to a crest. A point beside a hole hides nothing, since the
 * line runs to only one side of it.
 */
function raised(floor: Float32Array, crest: Float32Array): Float32Array<ArrayBuffer> {
  const next = floor.slice(), last = crest.length - 1;
  for (let i = 0; i <= last; i++) {
    // The lowest of three, so that a straight line between floors never passes above a crest.
    const y = Math.max(crest[Math.max(i - 1, 0)], crest[i], crest[Math.min(i + 1, last)]);
    if (y < next[i]) next[i] = y;
  }
  return next;
}
