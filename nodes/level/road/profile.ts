// The smooth heights nearest to the ground that nearly keep to the grade.

import type { Tools } from "../../../lib/core/definition.ts";
import { HEIGHT, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { CUT, FILL } from "./banks.ts";
import type { Limits } from "./limits.ts";
import type { Network } from "./network.ts";
import { Smoother } from "./smoother.ts";
import type { Stations } from "./stations.ts";

/** Sets the length of vertical curves, in half widths. Bumps of 2π times this length are halved. */
const STIFFNESS = 5;

/** For each stage: the length over which a breach of the grade is felt, in half widths. */
const STAGES = [4, 12, 36, 100], ROUNDS = 8;

/** How far under the ground a road lies on a side slope of 1, in half widths. */
const BENCH = 0.5;

/** The weight of a pin, and of a station that has no ground to follow, against an ordinary one. */
const PINNED = 1e7, FREE = 1e-3;

/**
 * Least squares, which also balances cut against fill, by the alternating direction method of
 * multipliers. Each round smooths all roads, then moves slopes and junctions within their limits.
 */
export async function fitProfile(
  stations: Stations,
  { starts, others }: Network,
  { floors, ceilings, rises, ...limits }: Limits,
  breathe: Tools["breathe"],
): Promise<Float64Array> {
  const { points, lengths, halves, owners, ground, tilts } = stations, count = lengths.length;
  // The rise to the next station, and the pairs that are not next to each other on a road.
  const climbs = new Float64Array(count), links: number[] = [], linked = new Uint8Array(count);
  for (let n = 0; n < count; n++) {
    for (let k = starts[n]; k < starts[n + 1]; k++) {
      const m = others[k];
      if (m === n + 1 && owners[m] === owners[n]) climbs[n] = rises[k];
      else if (m > n && rises[k] < Infinity) links.push(n, k), linked[n] = linked[m] = 1;
    }
  }
  // Lengths are in half widths, and very short ones would cost the solver its precision.
  const runs = lengths.map((length, n) => length && Math.max(0.05, length / halves[n]));
  const spans = runs.map((run, n) => (run + (runs[n - 1] ?? 0)) / 2);
  const isPinned = (n: number) =>
    floors[n] === ceilings[n] || !Number.isNaN(points[STRIDE * n + HEIGHT]);
  const follows = (n: number) => limits.targets[n] === ground[n] && !isPinned(n);
  // On a hillside the fill's wedge is the longer one, so a road lies a little into the hill.
  const targets = limits.targets.map((target, n) => {
    const tilt = Math.min(1, tilts[n]);
    return follows(n) ? target - BENCH * halves[n] * tilt * tilt * tilt : target;
  });
  const weights = new Float64Array(count);
  const heights = targets.slice(), ties = new Float64Array(count), holds = new Float64Array(count);
  // What each rise and each height is drawn to, and the multipliers of both.
  const allowed = new Float64Array(count), agreed = targets.slice();
  const riseDebts = new Float64Array(count), heightDebts = new Float64Array(count);
  for (let n = 0; n + 1 < count; n++) {
    allowed[n] = Math.max(-climbs[n], Math.min(climbs[n], targets[n + 1] - targets[n]));
  }

  const round = (smoother: Smoother) => {
    for (let n = 0, behind = 0; n < count; n++) {
      const ahead = ties[n] * allowed[n] - riseDebts[n];
      heights[n] = weights[n] * targets[n] + holds[n] * agreed[n] - heightDebts[n] + behind - ahead;
      behind = ahead;
    }
    smoother.solve(heights);
    for (let n = 0; n < count; n++) {
      if (holds[n] > 0) agreed[n] = heights[n] + heightDebts[n] / holds[n];
      if (ties[n] === 0) continue;
      const rise = heights[n + 1] - heights[n] + riseDebts[n] / ties[n], most = climbs[n];
      allowed[n] = rise > most ? most : rise < -most ? -most : rise;
      riseDebts[n] = ties[n] * (rise - allowed[n]);
    }
    for (let at = 0; at < links.length; at += 2) {
      const n = links[at], k = links[at + 1], m = others[k], gap = agreed[n] - agreed[m];
      const excess = gap > rises[k] ? gap - rises[k] : gap < -rises[k] ? gap + rises[k] : 0;
      agreed[n] -= excess / 2, agreed[m] += excess / 2;
    }
    for (let n = 0; n < count; n++) {
      if (holds[n] === 0) continue;
      agreed[n] = Math.max(floors[n], Math.min(ceilings[n], agreed[n]));
      heightDebts[n] += holds[n] * (heights[n] - agreed[n]);
    }
  };

  for (const length of STAGES) {
    const smoother = new Smoother(count);
    for (let n = 0; n < count; n++) {
      const bounded = heights[n] < floors[n] || heights[n] > ceilings[n] || !follows(n);
      if (holds[n] === 0) agreed[n] = heights[n];
      if (linked[n] || bounded || holds[n] > 0) holds[n] = length * spans[n];
      weights[n] = follows(n)
        ? spans[n] * earthMoved((heights[n] - targets[n]) / halves[n], tilts[n])
        : isPinned(n)
        ? PINNED
        : FREE * spans[n];
      smoother.hold(n, weights[n] + holds[n]);
      if (runs[n] === 0) continue;
      smoother.tie(n, ties[n] = length * length / runs[n]);
      if (runs[n - 1] > 0) {
        smoother.stiffen(
          n,
          STIFFNESS * STIFFNESS * STIFFNESS * STIFFNESS / spans[n],
          runs[n - 1],
          runs[n],
        );
      }
    }
    smoother.factor();
    for (let turn = 0; turn < ROUNDS; turn++) round(smoother), await breathe();
  }
  return heights;
}

/**
 * The area of a cutting's or an embankment's cross-section, over that of the part under the road
 * itself. With this weight, least squares balances volumes. `lift` is in half widths.
 */
function earthMoved(lift: number, tilt: number): number {
  const slope = lift > 0 ? FILL : CUT, steepness = tilt / slope;
  return (1 + Math.min(8, Math.abs(lift)) / (2 * slope)) /
    (1 - Math.min(0.6, steepness * steepness));
}
