// The rivers of a coarser level, as lines on a finer one. Their beds fall all the way.

import type { Grid, Region } from "../../core/grid.ts";
import type { Ground } from "./ground.ts";
import { COARSE, crossing, type Layers, planeOf } from "./layers.ts";
import { LAND, VOID } from "./routing.ts";
import { ints } from "./scratch.ts";
import { type Erosion, unit } from "./settings.ts";

/** The `flow` of a river's last point: in a lake, or where it leaves the land. */
export const LAKE = 0, MOUTH = 9;

/** A change to a bed looks this many stations downstream, which a block's margin has room for. */
const AHEAD = 5;

/** The wavelength of meanders, and about twice their amplitude, in steps. */
const MEANDER = 9, BEND = 5;

/** A point of a river, in the columns and rows of a patch. */
export class Station {
  // Fields that start as fractions keep one form, so V8 compiles their code only once.
  x = 0.5;
  y = 0.5;
  bed = 0.5;
  /** The square metres that it drains. */
  area = 0.5;
  /** The river's width, in steps. */
  width = 0.5;
  flow = LAKE;
  next?: Station;
  /** The largest of the rivers that come in. */
  main?: Station;
}

/** The width of a river in metres. By hydraulic geometry, it goes as the area to the power 7/16. */
export function widthOf(area: number, { spacing }: Erosion): number {
  const root = Math.sqrt(area) / spacing;
  return 0.008 * spacing * root / Math.sqrt(Math.sqrt(Math.sqrt(root)));
}

/** A coarser level's rivers, with their courses and beds on a patch. */
export function stationsOf(ground: Ground, coarse: Layers, from: Grid): Station[] {
  const points = riverPoints(planeOf(coarse, COARSE.area).data),
    numbers = ints(coarse.width * coarse.height);
  const stations = points.map(placer(ground, coarse, from));
  points.forEach((k, n) => numbers[k] = n + 1);
  stations.forEach((one, n) => {
    const to = pointAfter(points[n], one.flow, coarse);
    const next = one.next = to >= 0 && numbers[to] > 0 ? stations[numbers[to] - 1] : undefined;
    if (next && !(next.main && next.main.area >= one.area)) next.main = one;
  });
  setCourses(ground, stations);
  sinkBeds(ground, stations);
  followLowerGround(ground, stations);
  return stations;
}

function riverPoints(areas: Float32Array): number[] {
  const points = [];
  for (let k = 0; k < areas.length; k++) if (areas[k] !== 0) points.push(k);
  return points;
}

/** Gives a function that makes the station for a point of the coarser level. */
function placer(ground: Ground, coarse: Layers, from: Grid): (k: number) => Station {
  const [areas, flows, beds] = [COARSE.area, COARSE.flow, COARSE.surface]
    .map((plane) => planeOf(coarse, plane).data);
  const { grid, region, erosion, step } = ground, { width, height } = coarse;
  const column = crossing(from, grid, 0), row = crossing(from, grid, 1);
  const columns = new Float64Array(width).map((_, i) => column(coarse.x + i) - region.x);
  const rows = new Float64Array(height).map((_, j) => row(coarse.y + j) - region.y);
  return (k) => {
    const one = new Station();
    one.x = columns[k % width], one.y = rows[Math.floor(k / width)];
    one.bed = beds[k], one.area = areas[k], one.flow = flows[k] | 0;
    one.width = widthOf(areas[k], erosion) / step;
    return one;
  };
}

/** The point that a river runs to, or −1 if it ends or leaves the region. */
function pointAfter(k: number, flow: number, { width, height }: Region): number {
  if (flow === LAKE || flow === MOUTH) return -1;
  const down = Math.floor((flow + 4) / 3) - 1;
  const i = k % width + flow - 3 * down, j = Math.floor(k / width) + down;
  return i >= 0 && i < width && j >= 0 && j < height ? j * width + i : -1;
}

/** The index of the point at a place, or −1 if that is void or off the patch. */
export function pointAt({ kind, region: { width, height } }: Ground, x: number, y: number): number {
  const i = Math.floor(x + 0.5) | 0, j = Math.floor(y + 0.5) | 0;
  const inside = i >= 0 && j >= 0 && i < width && j < height;
  return inside && kind[j * width + i] !== VOID ? j * width + i : -1;
}

/** A narrow river seeks the lowest ground, a wide one is smoothed, and one in between meanders. */
function setCourses(ground: Ground, stations: Station[]): void {
  const { erosion: { weathering, slope }, step, heights, region: { width, height } } = ground;
  const pushX = ground.local("bendX", MEANDER, 1, 1), pushY = ground.local("bendY", MEANDER, 1, 1);
  const around = [2, -2, 2 * width, -2 * width];
  const places = stations.map((one) => {
    const { main, next } = one, wide = next ? one.width : 0, k = pointAt(ground, one.x, one.y);
    const before = main && next ? main : one, after = main && next ? next : one;
    const x = (before.x + 2 * one.x + after.x) / 4, y = (before.y + 2 * one.y + after.y) / 4;
    const shore = !next && one.flow !== LAKE ? lowestNear(ground, one, 3, true) : -1;
    const lowest = shore >= 0 ? shore : lowestNear(ground, one, 1);
    if (lowest < 0) return [x, y];
    const seek = 1 - weathering * unit(3 * wide);
    // Any river wanders where its valley has a floor.
    let wall = 0;
    for (let side = 0; side < 4; side++) {
      const n = k + around[side];
      if (n < 0 || n >= heights.length) continue;
      wall = Math.max(wall, (heights[n] - one.bed) / (0.7 * slope * step) || 0);
    }
    const ratio = Math.min(wide / 0.7, 0.7 / wide), bends = unit(2 * Math.sqrt(ratio) - 1);
    const push = k < 0 ? 0 : BEND * weathering *
      (0.3 * bends + 0.7 * Math.max(bends, next ? 0.7 : 0) / (1 + wall * wall));
    return [
      x + seek * (lowest % width - x) + (push && push * pushX[k]),
      y + seek * (Math.floor(lowest / width) - y) + (push && push * pushY[k]),
    ];
  });
  // A river that strayed off the map would come back on in pieces.
  stations.forEach((one, n) => {
    one.x = Math.min(Math.max(places[n][0], 1), width - 2);
    one.y = Math.min(Math.max(places[n][1], 1), height - 2);
  });
}

/** The lowest point within some steps of a station, or −1. A `shore` is the sea or a rim. */
function lowestNear(ground: Ground, { x, y }: Station, steps: number, shore = false): number {
  const { heights, kind, region: { width, height } } = ground;
  let lowest = -1;
  const left = Math.max(0, Math.ceil(x - steps)) | 0, right = Math.min(width - 1, x + steps);
  const bottom = Math.min(height - 1, y + steps);
  for (let j = Math.max(0, Math.ceil(y - steps)) | 0; j <= bottom; j++) {
    for (let i = left, k = j * width + i; i <= right; i++, k++) {
      if (kind[k] === VOID || shore && kind[k] === LAND) continue;
      if (lowest < 0 || heights[k] < heights[lowest]) lowest = k;
    }
  }
  return lowest;
}

/** Sinks each bed into its valley. Level by level, that leaves terraces. */
function sinkBeds(
  { erosion: { amount, sediment, slope, floor, style }, step }: Ground,
  stations: Station[],
): void {
  const deepest = 1.3 * style.entrenchment * amount * (1.5 - sediment) * slope * step;
  for (const one of deepest > 0 ? stations : []) {
    // A bed that sank further than the next would hold a pond.
    let { width } = one;
    for (let at = one.next, n = 0; at && n < AHEAD; at = at.next, n++) {
      width = Math.min(width, at.width);
    }
    const room = Math.max(0, one.bed - floor);
    one.bed -= deepest * unit(3 * width) * room / (room + 2 * deepest);
  }
}

/** Lowers beds to ground that turns out to lie under them, if they can meet their old course soon. */
function followLowerGround(ground: Ground, stations: Station[]): void {
  const drop = 2 * ground.step * ground.erosion.grade, lowered = new Map<Station, number>();
  for (const one of stations) {
    const k = pointAt(ground, one.x, one.y), own = k < 0 ? NaN : ground.heights[k];
    if (!(own < one.bed)) continue;
    let last = one, count = 0;
    for (; last.next && count < AHEAD; count++) last = last.next;
    let bed = Math.max(own, last.bed + count * drop);
    for (let at = one; at !== last; at = at.next!, bed -= drop) {
      if (bed < (lowered.get(at) ?? at.bed)) lowered.set(at, bed);
    }
  }
  for (const [one, bed] of lowered) one.bed = bed;
}
