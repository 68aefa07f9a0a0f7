// Orders paths so that the pen travels little between them: nearest first, and then local search.

import type { Path } from "../art/shapes.ts";
import { isLoop, lengthOf, norm, reversed, travelOf } from "./paths.ts";
import { PointTree } from "./point_tree.ts";
import { Tour } from "./tour.ts";

type Breathe = () => Promise<void>;

/** The first pass enters a loop at one of about this many of its points, and later ones at any. */
const LOOP_ENTRIES = 32;

/** Travel of up to this share of what is drawn is not worth breaking a line for. */
const LITTLE_TRAVEL = 0.12;

/** In each round, a line may be broken about every so many millimetres. */
const PIECES = [12, 7, 4];

/** Random changes are tried this often for each piece, up to a limit, in all but the largest plots. */
const KICKS = { each: 8, most: 6000, mostPieces: 10_000 };

const STEPS_AT_ONCE = 1024;

/**
 * The same lines in a short order. Some are reversed, and loops start anywhere. Where that leaves
 * much travel, the pen may leave a long line at one of its points to draw what lies near it.
 */
export async function ordered(paths: readonly Path[], breathe: Breathe): Promise<Path[]> {
  let result = await nearestFirst(paths, breathe);
  for (let round = 0; round < 2; round++) {
    result = enteringLoops(await improved(result, 0, breathe));
  }
  const length = lengthOf(paths);
  for (const piece of PIECES) {
    if (travelOf(result) <= LITTLE_TRAVEL * length) break;
    const pieces = result.flatMap((path) => piecesOf(path, piece));
    const large = pieces.length > KICKS.mostPieces;
    const kicks = large ? 0 : Math.min(KICKS.each * pieces.length, KICKS.most);
    result = enteringLoops(rejoined(await improved(pieces, kicks, breathe)));
    if (large) break;
  }
  return result;
}

async function nearestFirst(paths: readonly Path[], breathe: Breathe): Promise<Path[]> {
  const points: number[] = [], owners: number[] = [], offsets: number[] = [], firsts = [0];
  paths.forEach((path, n) => {
    const last = path.length - 2, loop = isLoop(path);
    const stride = loop ? 2 * Math.ceil(last / 2 / LOOP_ENTRIES) : last;
    for (let k = 0; k < (loop ? last : path.length); k += stride) {
      points.push(path[k], path[k + 1]), owners.push(n), offsets.push(k);
    }
    firsts.push(owners.length);
  });
  const entries = new PointTree(points), result: Path[] = [];
  for (let path = [0, 0]; result.length < paths.length; result.push(path)) {
    if (result.length % STEPS_AT_ONCE === 0) await breathe();
    const [entry] = entries.nearest(path.at(-2)!, path.at(-1)!), n = owners[entry];
    for (let id = firsts[n]; id < firsts[n + 1]; id++) entries.remove(id);
    path = startingAt(paths[n], offsets[entry]);
  }
  return result;
}

/** A loop from any of its points, or an open path from either end. */
function startingAt(path: Path, k: number): Path {
  if (k === 0) return path;
  return isLoop(path) ? path.slice(k).concat(path.slice(2, k + 2)) : reversed(path);
}

/** Starts each loop at the point that is least out of the pen's way. */
function enteringLoops(paths: Path[]): Path[] {
  paths.forEach((path, n) => {
    if (!isLoop(path)) return;
    const stops = [paths[n - 1]?.slice(-2), paths[n + 1]].filter(Boolean);
    let best = 0, least = Infinity;
    for (let k = 0; k < path.length - 2; k += 2) {
      let way = 0;
      for (const stop of stops) way += norm(path[k] - stop[0], path[k + 1] - stop[1]);
      if (way < least) best = k, least = way;
    }
    paths[n] = startingAt(path, best);
  });
  return paths;
}

async function improved(paths: Path[], kicks: number, breathe: Breathe): Promise<Path[]> {
  const points = new Float64Array(4 * paths.length);
  paths.forEach((path, n) => points.set([path[0], path[1], path.at(-2)!, path.at(-1)!], 4 * n));
  const tour = new Tour(points), count = tour.ends.length;
  for (let step = 0; step < count + kicks; step++) {
    if (step % STEPS_AT_ONCE === 0) await breathe();
    if (step < count) tour.improveAt(step);
    else tour.kick(step);
  }
  return paths.map((_, n) => {
    const end = tour.ends[2 * n];
    return end % 2 ? reversed(paths[end >> 1]) : paths[end >> 1];
  });
}

function piecesOf(path: Path, piece: number): Path[] {
  const pieces: Path[] = [];
  for (let k = 2, start = 0, length = 0; k < path.length; k += 2) {
    length += norm(path[k] - path[k - 2], path[k + 1] - path[k - 1]);
    if (length < piece && k + 2 < path.length) continue;
    pieces.push(path.slice(start, k + 2));
    start = k, length = 0;
  }
  return pieces;
}

/** Makes one path of pieces that the pen draws without a lift. */
function rejoined(pieces: Path[]): Path[] {
  const paths: Path[] = [];
  for (const piece of pieces) {
    const last = paths.at(-1);
    if (!last || last.at(-2) !== piece[0] || last.at(-1) !== piece[1]) paths.push(piece);
    else for (let k = 2; k < piece.length; k++) last.push(piece[k]);
  }
  return paths;
}
