// The fine stage of a search: A* over positions and headings, with the costs of Galin and others,
// "Procedural Generation of Roads" (2010). As in hybrid A*, a state keeps its exact position, so that
// no lattice shows in the way. It also keeps the road's height, so that the way can be built.

import { LowestFirst } from "../../../lib/algorithms/lowest_first.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { costFrom, type Guide, SLOPE_COST } from "./guide.ts";
import type { Lattice } from "./lattice.ts";
import { Sampler } from "./sampler.ts";
import { norm } from "./stations.ts";

/** The number of headings, and by how many of them one step may turn. */
const HEADINGS = 32, MOST_TURN = 3;

/** A step's length over the radius of the tightest turn: 2 · sin(3 · 180° / 32), and a tenth more. */
const STEP = 0.64;

/** By how sharply a step turns: what a metre costs more, and the share of the grade that it may use. */
const TURN_COSTS = [0, 0.3, 1.2, 2.7], TURN_GRADES = [1, 0.97, 0.88, 0.75];

/** The cost of a metre that lies a road's width over or under the ground. */
const DEPTH_COST = 3;

/** What a metre costs more where a hairpin's legs would touch. Without it they close into a loop. */
const PINCH_COST = 20;

/** The steps of its own way that a state looks back on, and how fast the sum of its turns fades. */
const LOOK_BACK = 32, FADE = 0.96;

/** Unit vectors, as x and y. They come of halving angles, as sines differ between runtimes. */
const DIRECTIONS = (() => {
  let all = [[1, 0], [0, 1], [-1, 0], [0, -1]];
  while (all.length < HEADINGS) {
    all = all.flatMap(([x, y], n) => {
      const [toX, toY] = all[(n + 1) % all.length], length = norm(x + toX, y + toY);
      return [[x, y], [(x + toX) / length, (y + toY) / length]];
    });
  }
  return Float64Array.from(all.flat());
})();

/** What a route keeps to. */
export interface RouteRules {
  readonly grade: number;
  readonly depth: number;
  readonly radius: number;
  readonly width: number;
}

/** How hard a search tries. */
export interface Effort {
  readonly steps: number;
  /** How far from the ground it may aim near the goal, to reach a peak or a pit. */
  readonly ramp: number;
}

/** A place that a road passes. */
export interface Stop {
  readonly x: number;
  readonly y: number;
  /** The road's height there, or NaN for the ground's. */
  readonly height: number;
  /** The heading that it arrived with, if it is to go on without a corner. */
  readonly heading?: number;
}

/** x and y for each point of a way, from its start to its goal, and how it arrives. */
export interface Way {
  readonly points: number[];
  readonly arrival: Stop;
}

/** The numbers of a state. */
const X = 0,
  Y = 1,
  Z = 2,
  COST = 3,
  KEY = 4,
  HEADING = 5,
  PARENT = 6,
  BIN = 7,
  TURNED = 8,
  STATE = 9;

/** The length of a search's steps. */
function stepOf({ spacing }: Lattice, { radius }: RouteRules): number {
  return Math.max(STEP * radius, Math.min(...spacing));
}

/**
 * The cheapest way that it finds in about as many steps as it has. Those are shared out evenly along the way,
 * as in a beam search, so that one hard slope cannot use them up.
 */
export async function search(
  lattice: Lattice,
  guide: Guide,
  start: Stop,
  goal: Stop,
  rules: RouteRules & Effort,
  breathe: Tools["breathe"],
): Promise<Way | undefined> {
  const { grade, depth, width: roadWidth, steps } = rules, step = stepOf(lattice, rules);
  const ground = new Sampler(lattice), whole = costFrom(guide, start.x, start.y);
  const lift = goal.height - ground.at(goal.x, goal.y) || 0;
  const goalHeight = ground.at(goal.x, goal.y) + lift;
  const startLift = start.height - ground.at(start.x, start.y) || 0;
  const deepest = Math.max(depth, Math.abs(lift), Math.abs(startLift));
  // A band is the states with about the same cost ahead of them.
  const band = Math.max(2 * step, whole / 2048), bands = Math.ceil(whole / band) + 8;
  const quota = Math.ceil(steps / Math.max(bands, 128)), used = new Int32Array(2 * bands + 128);
  const bin = Math.max(0.75 * step, Math.max(...lattice.spacing) / 2);
  const columns = Math.ceil(lattice.width * lattice.spacing[0] / bin) + 2;
  const rows = Math.ceil(lattice.height * lattice.spacing[1] / bin) + 2;
  const left = lattice.origin[0] - lattice.spacing[0], top = lattice.origin[1] - lattice.spacing[1];
  // Only squares that the search reaches get bins: one for every two headings, with its best state.
  const squares = new Int32Array(columns * rows), queue = new LowestFirst(4096);
  let bins = new Int32Array(4096), binCount = HEADINGS / 2;
  let states = new Float64Array(STATE * 4096), count = 1;
  let best = 0, bestCost = Infinity;

  const add = (
    x: number,
    y: number,
    z: number,
    cost: number,
    off: number,
    heading: number,
    parent: number,
    turned: number,
  ) => {
    // A road that lies off the ground has yet to pay for getting back.
    const ahead = costFrom(guide, x, y) +
      off / grade * (1 + DEPTH_COST / 3 * (off / roadWidth) * (off / roadWidth));
    if (!(used[Math.floor(ahead / band)] < quota)) return;
    const key = cost + ahead;
    const square = Math.floor((y - top) / bin) * columns + Math.floor((x - left) / bin);
    if (squares[square] === 0) {
      if (binCount === bins.length) bins = doubled(bins);
      squares[square] = binCount, binCount += HEADINGS / 2;
    }
    const slot = squares[square] + (heading >> 1), rival = bins[slot];
    if (rival < 0 || rival > 0 && states[STATE * rival + KEY] <= key) return;
    if (STATE * count === states.length) states = doubled(states);
    const at = STATE * count;
    states[at + X] = x, states[at + Y] = y, states[at + Z] = z, states[at + COST] = cost;
    states[at + KEY] = key, states[at + HEADING] = heading, states[at + PARENT] = parent;
    states[at + TURNED] = turned, states[at + BIN] = slot, bins[slot] = count;
    queue.add(count++, key);
  };

  /** How near a state is to its own way, before the last half turn. */
  const roomAt = (state: number) => {
    const x = states[STATE * state + X], y = states[STATE * state + Y];
    let nearest = Infinity;
    for (let back = 0; state > 0 && back < LOOK_BACK; back++) {
      const at = STATE * state, east = states[at + X] - x, south = states[at + Y] - y;
      if (back > HEADINGS / 2 / MOST_TURN) nearest = Math.min(nearest, east * east + south * south);
      state = states[at + PARENT];
    }
    return Math.sqrt(nearest);
  };

  const expand = (state: number) => {
    const at = STATE * state, x = states[at + X], y = states[at + Y], z = states[at + Z];
    const cost = states[at + COST], heading = states[at + HEADING] | 0;
    const turned = states[at + TURNED];
    const room = Math.abs(turned) > HEADINGS / 4 ? roomAt(state) : Infinity;
    if (room < 1.5 * roadWidth && room < rules.radius) return;
    const crowding = PINCH_COST * Math.max(0, 1 - room / (2 * rules.radius));
    const toX = goal.x - x, toY = goal.y - y, left = norm(toX, toY);
    if (left <= 2 * step) {
      const facing = toX * DIRECTIONS[2 * heading] + toY * DIRECTIONS[2 * heading + 1];
      // The grade that the search keeps in hand makes up for a small miss.
      const miss = Math.max(0, Math.abs(goalHeight - z) - grade * left);
      const total = cost + left + 4 * miss / grade;
      const spare = Math.min(
        roadWidth / 4,
        0.02 * grade * norm(goal.x - start.x, goal.y - start.y),
      );
      if (facing >= 0.88 * left && miss <= spare && total < bestCost) {
        best = state, bestCost = total;
      }
    }
    const ramp = rules.ramp * Math.min(1, 2 - left / (4 * rules.radius));
    for (let turn = -MOST_TURN; turn <= MOST_TURN; turn++) {
      const next = heading + turn & HEADINGS - 1, sharpness = Math.abs(turn);
      const east = DIRECTIONS[2 * next], south = DIRECTIONS[2 * next + 1];
      const nextX = x + step * east, nextY = y + step * south;
      let toll = NaN;
      if (ground.hasGaps) {
        if (Number.isNaN(ground.at(x + step / 2 * east, y + step / 2 * south))) continue;
        toll = ground.toll;
      }
      let level = ground.at(nextX, nextY);
      if (Number.isNaN(level)) continue;
      toll = Number.isNaN(toll) ? ground.toll : (toll + ground.toll) / 2;
      // Near a goal that is pinned off the ground, or on a peak, the road aims off the ground too.
      if (lift !== 0) level += lift * Math.max(0, 1 - grade / 2 * left / Math.abs(lift));
      const real = level;
      if (ramp > 0) {
        const aim = Math.min(goalHeight + grade * left, Math.max(goalHeight - grade * left, level));
        level += Math.min(ramp, Math.max(-ramp, aim - level));
      }
      const climb = grade * step * TURN_GRADES[sharpness];
      const nextZ = level > z + climb ? z + climb : level < z - climb ? z - climb : level;
      const off = Math.abs(nextZ - level);
      if (Math.abs(nextZ - real) > deepest) continue;
      const side = ground.east * south - ground.south * east, deep = off / roadWidth;
      const rate = 1 + TURN_COSTS[sharpness] * (1 + toll / 3) +
        SLOPE_COST * Math.min(4, side * side) +
        DEPTH_COST * deep * deep + toll + crowding;
      add(nextX, nextY, nextZ, cost + rate * step, off, next, state, FADE * turned + turn);
    }
  };

  const startHeight = ground.at(start.x, start.y) + startLift;
  for (let heading = 0; heading < HEADINGS; heading++) {
    if (start.heading === undefined ? heading % 2 === 0 : heading === start.heading) {
      add(start.x, start.y, startHeight, 0, 0, heading, 0, 0);
    }
  }
  const run = () => {
    for (let turn = 0; turn < 16384; turn++) {
      if (queue.size === 0) return false;
      const state = queue.take(), at = STATE * state, slot = states[at + BIN];
      if (states[at + KEY] >= bestCost) return false;
      if (bins[slot] !== state) continue;
      bins[slot] = -1;
      const ahead = states[at + KEY] - states[at + COST];
      if (used[Math.floor(ahead / band)]++ < quota) expand(state);
    }
    return true;
  };
  while (run()) await breathe();
  if (best === 0) return undefined;

  const points = [goal.y, goal.x];
  for (let state = best; state > 0; state = states[STATE * state + PARENT]) {
    points.push(states[STATE * state + Y], states[STATE * state + X]);
  }
  return {
    points: points.reverse(),
    arrival: { ...goal, heading: states[STATE * best + HEADING] },
  };
}

function doubled<T extends Int32Array | Float64Array>(array: T): T {
  const more = new (array.constructor as new (length: number) => T)(2 * array.length);
  more.set(array);
  return more;
}
