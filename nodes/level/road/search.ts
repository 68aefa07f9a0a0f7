// The fine stage of a search: A* over positions and headings, after Galin and others (2010). As in
// hybrid A*, a state keeps its exact position, so that no lattice shows in the way. It also keeps
// the road's height, so that the way can be built.

import { LowestFirst } from "../../../lib/algorithms/lowest_first.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { costFrom, type Guide, SLOPE_COST } from "./guide.ts";
import type { Lattice } from "./lattice.ts";
import { Sampler } from "./sampler.ts";
import { norm } from "./stations.ts";

/** The number of headings, and by how many of them one step may turn. */
const HEADINGS = 32, MOST_TURN = 3;

/**
 * A step's length over the radius of the tightest turn: 2 · sin(3 · 180° / 32), and a tenth more.
 */
const STEP = 0.64;

/**
 * By how sharply a step turns: what a metre costs more, and the share of the grade that it may use.
 */
const TURN_COSTS = [0, 0.3, 1.2, 2.7], TURN_GRADES = [1, 0.97, 0.88, 0.75];

/** The cost of a metre that lies a road's width over or under the ground. */
const DEPTH_COST = 3;

/**
 * What a metre costs more where a hairpin's legs would touch. Without it they close into a loop.
 */
const PINCH_COST = 20;

/** The steps of its own way that a state looks back on, and how fast the sum of its turns fades. */
const LOOK_BACK = 32, FADE = 0.96;

/** The share of the greatest depth that a search uses. The cells are rougher than its lattice. */
const DEPTH_SHARE = 0.75;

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
  /** The grade that it is sought at, and the steepest that the road may be. */
  readonly grade: number;
  readonly steepest: number;
  readonly depth: number;
  readonly radius: number;
  readonly width: number;
}

/** A place that a road passes. */
export interface Stop {
  readonly x: number;
  readonly y: number;
  /** The road's height there, or NaN for the ground's. */
  readonly height: number;
  /** The heading that it arrived with, if it is to go on without a corner. */
  readonly heading?: number;
  /** The least and the greatest height that the road may have there, if not just `height`. */
  readonly span?: Pair;
  /** True for a goal that only shows the way, and may be met from any side and off the ground. */
  readonly rough?: boolean;
}

/**
 * x and y for each point of a way, from its start to its goal, and how it arrives. A way
 * to a rough goal ends halfway, where the goal has not yet bent it.
 */
export interface Way {
  readonly points: number[];
  readonly arrival: Stop;
  /** True if it does not set out on the heading that it was given. */
  readonly corners: boolean;
}

/** Where a way has got to, and at what cost. */
interface Move {
  x: number;
  y: number;
  heading: number;
  /**
   * The road's height if it keeps as near the ground as the grade allows, and how far off that is.
   */
  z: number;
  off: number;
  /** The least and the greatest height that any profile could have here. */
  low: number;
  high: number;
  cost: number;
  /** The sum of its turns, in which older ones fade. */
  turned: number;
}

/** The numbers of a state: a move's, its cost with what lies ahead, its parent, and its bin. */
const X = 0, Y = 1, HEADING = 2, Z = 3, OFF = 4, LOW = 5, HIGH = 6, COST = 7, TURNED = 8;
const KEY = 9, PARENT = 10, BIN = 11, STATE = 12;

/** The bin of a state that has been expanded, or that a better one has replaced. */
const DONE = -1;

/** How hard a search tries. */
export interface Effort {
  readonly steps: number;
  /** True to go on from any state that lies nearer the ground than a cheaper one in its bin. */
  readonly thorough: boolean;
}

/** A search keeps at most this many states for each of its steps. */
const STATES_PER_STEP = 2;

/** The most memory that a search takes for each of its steps, with its bins and its queue. */
export const BYTES_PER_STEP = STATES_PER_STEP * (4 * STATE + 16);

/**
 * The cheapest way that it finds in about as many steps as it has. Those are shared out evenly
 * along the way, as in a beam search, so that one hard slope cannot use them up.
 */
export async function search(
  lattice: Lattice,
  guide: Guide,
  start: Stop,
  goal: Stop,
  rules: RouteRules,
  { steps, thorough }: Effort,
  breathe: Tools["breathe"],
): Promise<Way | undefined> {
  const { grade, radius, width: roadWidth } = rules, { origin, spacing } = lattice;
  const step = Math.max(STEP * radius, Math.min(...spacing)), ground = new Sampler(lattice);
  const [startLift, lift] = [start, goal].map(({ x, y, height }) => height - ground.at(x, y) || 0);
  const goalHeight = ground.at(goal.x, goal.y) + lift;
  const deepest = Math.max(DEPTH_SHARE * rules.depth, Math.abs(lift), Math.abs(startLift));
  // A band is the states with about the same cost ahead of them.
  const whole = costFrom(guide, start.x, start.y), band = Math.max(2 * step, whole / 2048);
  const bands = Math.max(128, Math.ceil(whole / band)), used = new Int32Array(2 * bands);
  const quota = Math.ceil(steps / bands);
  // Only squares that the search reaches get bins: one for every two headings, with its best state.
  const side = Math.max(0.75 * step, Math.max(...spacing) / 2);
  const columns = Math.ceil((lattice.width + 1) * spacing[0] / side);
  const squares = new Int32Array(columns * Math.ceil((lattice.height + 1) * spacing[1] / side));
  const left = origin[0] - spacing[0], top = origin[1] - spacing[1], queue = new LowestFirst(4096);
  let bins = new Int32Array(4096), binCount = HEADINGS / 2;
  // Places are kept from the lattice's origin, so that float32 holds them on a vast map too.
  const states = new Float32Array(STATE * STATES_PER_STEP * steps), [originX, originY] = origin;
  let count = 1, best = 0, bestCost = Infinity;

  /** What a road that lies off the ground has yet to pay for getting back. */
  const debtOf = (off: number) =>
    off / grade * (1 + DEPTH_COST / 3 * off * off / (roadWidth * roadWidth));

  const add = (move: Move, parent: number, nearGoal: boolean) => {
    if (STATE * count === states.length) return;
    const { x, y, off } = move;
    const square = Math.floor((y - top) / side) * columns + Math.floor((x - left) / side);
    if (squares[square] === 0) {
      if (binCount === bins.length) {
        const more = new Int32Array(2 * binCount);
        more.set(bins), bins = more;
      }
      squares[square] = binCount, binCount += HEADINGS / 2;
    }
    const bin = squares[square] + (move.heading >> 1), rival = STATE * bins[bin];
    // Near the goal, cheap ways that arrive too high or low must not shut out those that fit.
    const fitsBetter = thorough
      ? off < 0.95 * states[rival + OFF] - 0.05
      : nearGoal && off < 0.7 * states[rival + OFF] - 0.1;
    if (rival > 0 && states[rival + BIN] === DONE && !fitsBetter) return;
    const ahead = costFrom(guide, x, y) + debtOf(off), key = move.cost + ahead;
    if (!(used[Math.floor(ahead / band)] < quota)) return;
    if (rival > 0 && !fitsBetter) {
      if (states[rival + KEY] <= key) return;
      states[rival + BIN] = DONE;
    }

    const at = STATE * count;
    states[at + X] = x - originX, states[at + Y] = y - originY, states[at + HEADING] = move.heading;
    states[at + Z] = move.z, states[at + OFF] = off;
    states[at + LOW] = move.low, states[at + HIGH] = move.high;
    states[at + COST] = move.cost, states[at + TURNED] = move.turned;
    states[at + KEY] = key, states[at + PARENT] = parent, states[at + BIN] = bin;
    bins[bin] = count;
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

  /** Ends the way with a straight run, if the goal lies ahead and some profile can reach it. */
  const arrive = (state: number, run: number) => {
    const at = STATE * state, heading = states[at + HEADING];
    const facing = (goal.x - originX - states[at + X]) * DIRECTIONS[2 * heading] +
      (goal.y - originY - states[at + Y]) * DIRECTIONS[2 * heading + 1];
    const isAhead = facing >= 0.98 * run && !(states[at + PARENT] > 0 && run < step / 2);
    if (!isAhead && !goal.rough) return;
    const reach = grade * run + (goal.rough ? deepest / 2 : 0);
    if (goalHeight < states[at + LOW] - reach || goalHeight > states[at + HIGH] + reach) return;
    const miss = Math.max(0, Math.abs(goalHeight - states[at + Z]) - grade * run);
    const cost = states[at + COST] + run + 4 * debtOf(miss);
    if (cost < bestCost) best = state, bestCost = cost;
  };

  const z = ground.at(start.x, start.y) + startLift;
  const move = {
    x: start.x,
    y: start.y,
    heading: 0,
    z,
    off: 0,
    low: start.span?.[0] ?? z,
    high: start.span?.[1] ?? z,
    cost: 0,
    turned: 0,
  };

  const expand = (state: number) => {
    const at = STATE * state, x = originX + states[at + X], y = originY + states[at + Y];
    const z = states[at + Z], turned = states[at + TURNED], heading = states[at + HEADING] | 0;
    const room = Math.abs(turned) > HEADINGS / 4 ? roomAt(state) : Infinity;
    if (room < 1.5 * roadWidth && room < radius) return;
    const pinch = PINCH_COST * Math.max(0, 1 - room / (2 * radius));
    const distance = norm(goal.x - x, goal.y - y);
    if (distance <= 2 * step) arrive(state, distance);
    // Near a goal that is pinned off the ground, the road aims off the ground too.
    const aim = lift && lift * Math.max(0, 1 - grade / 2 * distance / Math.abs(lift));
    for (let turn = -MOST_TURN; turn <= MOST_TURN; turn++) {
      const next = heading + turn & HEADINGS - 1, sharpness = Math.abs(turn);
      const east = DIRECTIONS[2 * next], south = DIRECTIONS[2 * next + 1];
      let toll = NaN;
      if (ground.hasGaps) {
        if (Number.isNaN(ground.at(x + step / 2 * east, y + step / 2 * south))) continue;
        toll = ground.toll;
      }
      const level = ground.at(move.x = x + step * east, move.y = y + step * south);
      const climb = grade * step * TURN_GRADES[sharpness];
      move.low = Math.max(states[at + LOW] - climb, level - deepest);
      move.high = Math.min(states[at + HIGH] + climb, level + deepest);
      if (!(move.low <= move.high)) continue;
      move.z = Math.min(z + climb, Math.max(z - climb, level + aim));
      move.off = Math.abs(move.z - level - aim);
      toll = Number.isNaN(toll) ? ground.toll : (toll + ground.toll) / 2;
      const tilt = ground.east * south - ground.south * east, deep = move.off / roadWidth;
      const rate = 1 + TURN_COSTS[sharpness] * (1 + toll / 3) + toll + pinch +
        SLOPE_COST * Math.min(4, tilt * tilt) + DEPTH_COST * deep * deep;
      move.cost = states[at + COST] + rate * step;
      move.heading = next, move.turned = FADE * turned + turn;
      add(move, state, distance < 10 * radius);
    }
  };

  for (; move.heading < HEADINGS; move.heading++) {
    const goesOn = move.heading === start.heading;
    // With no room to turn, a corner at the start is better than no road.
    move.cost = goesOn || start.heading === undefined ? 0 : whole + 100 * radius;
    if (start.heading === undefined ? move.heading % 2 === 0 : goesOn || thorough) {
      add(move, 0, false);
    }
  }
  const run = () => {
    for (let turn = 0; turn < 16384; turn++) {
      if (queue.size === 0) return false;
      const state = queue.take(), at = STATE * state;
      if (states[at + KEY] >= bestCost) return false;
      if (states[at + BIN] === DONE) continue;
      states[at + BIN] = DONE;
      if (used[Math.floor((states[at + KEY] - states[at + COST]) / band)]++ < quota) expand(state);
    }
    return true;
  };
  while (run()) await breathe();
  if (best === 0) return undefined;

  const way: number[] = [];
  for (let state = best; state > 0; state = states[STATE * state + PARENT]) way.push(STATE * state);
  way.reverse();
  if (goal.rough) way.length = Math.ceil(way.length / 2);
  const points = way.flatMap((at) => [originX + states[at + X], originY + states[at + Y]]);
  const end = way.at(-1)!, heading = states[end + HEADING], corners = states[way[0] + COST] > 0;
  if (!goal.rough) {
    return { points: [...points, goal.x, goal.y], corners, arrival: { ...goal, heading } };
  }
  const [x, y] = points.slice(-2), span: Pair = [states[end + LOW], states[end + HIGH]];
  return { points, corners, arrival: { x, y, height: states[end + Z], heading, span } };
}
