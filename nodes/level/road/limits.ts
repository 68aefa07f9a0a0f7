// What the heights of a network's stations must keep to, and whether they can.

import type { Tools } from "../../../lib/core/definition.ts";
import { HEIGHT, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { hasOwnProfile } from "./courses.ts";
import { envelopeOf, type Network } from "./network.ts";
import type { Stations } from "./stations.ts";
import type { Survey } from "./survey.ts";

/** How far over the water a bridge lies where it can, in metres. */
export const CLEARANCE = 1.5;

/** Profiles are laid at this share of the grade, since the cells of a bend are a little steeper. */
export const MARGIN = 0.98;

/** A road may miss an earlier one's height by what it could climb in this many half widths. */
const SLACK = 0.25;

/** Likewise for the heights of a saved line, which come from cells, and are thinned and rounded. */
const GIVE = 1;

/** No grade helps a road that would need more than this. */
export const STEEPEST = 100;

/** Heights in metres. */
export interface Limits {
  /** Where each station would best lie: on the ground, over the water, or at its pin. */
  readonly targets: Float64Array;
  readonly floors: Float64Array;
  readonly ceilings: Float64Array;
  /** The grade that each road is laid at. */
  readonly grades: Float64Array;
  /** By how much each of the network's pairs may differ. */
  readonly rises: Float64Array;
}

/** What the user asks of every road. */
export interface Rules {
  /** As a fraction. */
  readonly grade: number;
  /** The deepest cut and the highest fill on the centre line. */
  readonly depth: number;
  /** The sea's height, or NaN. */
  readonly sea: number;
}

/** Sets the limits. Every road must have some ground or a pin. */
export function limitsOf(stations: Survey, network: Network, rules: Rules): Limits {
  const { roads, points, ground, water, shores, meetings } = stations, targets = ground.slice();
  const floors = new Float64Array(ground.length).fill(-Infinity);
  const ceilings = new Float64Array(ground.length).fill(Infinity);
  for (const { first, last, ends, course } of roads) {
    const isSurveyed = hasOwnProfile(course);
    for (let n = first; n <= last; n++) {
      const level = water[n] > water[n - 1] || !(n > first && water[n - 1] >= -Infinity)
        ? water[n]
        : water[n - 1];
      let pin = points[STRIDE * n + HEIGHT];
      const met = meetings.heights[n], joins = network.joins[n] || !Number.isNaN(met);
      if (Number.isNaN(pin) && ends.includes(n) && !joins && !(level >= ground[n])) pin = ground[n];
      if (!Number.isNaN(pin)) {
        const give = isSurveyed ? GIVE * rules.grade * stations.halves[n] : 0;
        targets[n] = pin, floors[n] = pin - give, ceilings[n] = pin + give;
      } else if (!Number.isNaN(met)) {
        const slack = SLACK * rules.grade * stations.halves[n];
        targets[n] = met, floors[n] = met - slack, ceilings[n] = met + slack;
      } else if (!Number.isNaN(level)) {
        floors[n] = level;
        targets[n] = ground[n] > level + CLEARANCE ? ground[n] : level + CLEARANCE;
      } else if (!Number.isNaN(ground[n])) {
        floors[n] = ground[n] - rules.depth, ceilings[n] = ground[n] + rules.depth;
        const beside = rules.sea > shores[n] ? rules.sea : shores[n];
        floors[n] = Math.max(floors[n], Math.min(beside, ground[n]));
      }
    }
    spanHoles(targets.subarray(first, last + 1));
  }
  const grades = new Float64Array(roads.length).fill(MARGIN * rules.grade);
  return { targets, floors, ceilings, grades, rises: new Float64Array(network.runs.length) };
}

function spanHoles(heights: Float64Array): void {
  for (let n = 0, known = -1; n <= heights.length; n++) {
    if (Number.isNaN(heights[n])) continue;
    const from = heights[known] ?? heights[n] ?? 0, to = heights[n] ?? from;
    for (let m = known + 1; m < n; m++) heights[m] = from + (to - from) * (m - known) / (n - known);
    known = n;
  }
}

/** Works out the rises from the roads' grades and the stations' shares of them. */
export function setRises({ owners }: Stations, network: Network, { grades, rises }: Limits): void {
  const { starts, others, runs, walls, shares } = network;
  const own = new Float64Array(owners.length);
  for (let n = 0; n < own.length; n++) own[n] = grades[owners[n]] * shares[n];
  for (let n = 0; n < own.length; n++) {
    for (let k = starts[n], end = starts[n + 1]; k < end; k++) {
      const m = others[k];
      rises[k] = (own[n] + own[m]) / 2 * runs[k];
      // A wall is lowered too, once much easing has not helped.
      if (walls[k] > 0) rises[k] += walls[k] * Math.min(1, 4 * shares[n], 4 * shares[m]);
    }
  }
}

/**
 * Steepens the roads that leave no heights within the limits, each by as
 * little as it takes. One that no grade would help is given {@linkcode STEEPEST} or more, and then
 * the result is false.
 */
export async function makeFeasible(
  stations: Stations,
  network: Network,
  limits: Limits,
  breathe: Tools["breathe"],
): Promise<boolean> {
  const { owners, ground } = stations, { starts, others, runs, shares } = network;
  const { floors, ceilings, grades, rises } = limits;
  for (let round = 0;; round++) {
    const { heights, parents } = await envelopeOf(ceilings, 1, network, rises, breathe);
    const raised = new Map<number, number>();
    for (const end of worstBreaches(heights, parents, floors)) {
      const parts = new Map<number, Part>();
      for (let n = end, m = parents[n]; m >= 0; n = m, m = parents[n]) {
        const k = others.indexOf(m, starts[n]), excess = (ground[n] - ground[m] || 0) - rises[k];
        for (const station of [n, m]) {
          const part = parts.get(owners[station]) ?? { run: 0, excess: 0 };
          part.run += shares[station] * runs[k] / 2, part.excess += excess / 2;
          parts.set(owners[station], part);
        }
      }
      // Many rounds mean a tangle of roads, which a margin brings to an end.
      const shortfall = (floors[end] - heights[end]) * (1 + 1e-9 + (round >> 3) / 4);
      for (const [road, more] of shareOut(shortfall, parts)) {
        raised.set(road, Math.max(raised.get(road) ?? 0, grades[road] + more));
      }
    }
    if (raised.size === 0) return true;
    for (const [road, grade] of raised) grades[road] = grade;
    if (grades.some((grade) => grade >= STEEPEST)) return false;
    setRises(stations, network, limits);
  }
}

/**
 * A road's part in a way that is too steep: its length, and by how much its ground outclimbs it.
 */
interface Part {
  run: number;
  excess: number;
}

/** The grade that roads must add to climb `shortfall` more. The steepest ground is blamed first. */
function shareOut(shortfall: number, parts: Map<number, Part>): Map<number, number> {
  const added = new Map<number, number>(), all = [...parts];
  for (const [road, { run, excess }] of all.sort((a, b) => b[1].excess - a[1].excess)) {
    const rise = Math.min(shortfall, excess);
    if (rise > 0 && run > 0) added.set(road, rise / run), shortfall -= rise;
  }
  if (shortfall === 0) return added;
  const whole = all.reduce((sum, [, { run }]) => sum + run, 0);
  if (whole === 0) return added.set(all[0][0], Infinity);
  for (const [road] of all) added.set(road, (added.get(road) ?? 0) + shortfall / whole);
  return added;
}

/**
 * For each ceiling that holds some stations under their floors, the station that is farthest under.
 */
function worstBreaches(heights: Float64Array, parents: Int32Array, floors: Float64Array): number[] {
  const worst = new Map<number, number>(), roots = new Int32Array(heights.length).fill(-1);
  for (let n = 0; n < heights.length; n++) {
    if (!isOver(floors[n], heights[n])) continue;
    let root = n;
    while (roots[root] < 0 && parents[root] >= 0) root = parents[root];
    if (roots[root] >= 0) root = roots[root];
    for (let m = n; m >= 0 && roots[m] < 0; m = parents[m]) roots[m] = root;
    const other = worst.get(root) ?? n;
    if (floors[n] - heights[n] >= floors[other] - heights[other]) worst.set(root, n);
  }
  return [...worst.values()];
}

/** Whether one height is over another by more than rounding. */
export function isOver(height: number, other: number): boolean {
  return height - other > 1e-7 + 1e-12 * Math.abs(height);
}

/**
 * Brings heights within the limits. Those that are far from any breach stay as they are. If the
 * limits are not feasible, some end up over their ceilings.
 */
export async function withinLimits(
  heights: Float64Array,
  network: Network,
  { floors, ceilings, rises }: Limits,
  breathe: Tools["breathe"],
): Promise<Float64Array> {
  const envelope = async (bounds: Float64Array, sign: 1 | -1) =>
    (await envelopeOf(bounds, sign, network, rises, breathe)).heights;
  // The mean, the least and the greatest of profiles that keep to the rises all keep to them too.
  const under = await envelope(heights, 1), over = await envelope(heights, -1);
  for (let n = 0; n < under.length; n++) under[n] = Math.min((under[n] + over[n]) / 2, ceilings[n]);
  const lowered = await envelope(under, 1);
  for (let n = 0; n < under.length; n++) lowered[n] = Math.max(lowered[n], floors[n]);
  return await envelope(lowered, -1);
}
