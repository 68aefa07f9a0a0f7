import { checkCancelled } from "../../../lib/engine/bands.ts";
import { ease } from "../../../lib/algorithms/ease.ts";
import { insideOf, type Polygons } from "../../../lib/algorithms/shapes/coverage.ts";
import { HEIGHT, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import {
  between,
  enclose,
  type Grid,
  type Pair,
  type Region,
  squaresOf,
  wholeOf,
} from "../../../lib/core/grid.ts";

/** Roads and pads, ready to be built. */
export interface Earthworks {
  /** The centre lines and the rims of polygons, as one path. */
  stations: Float64Array;
  works: Earthwork[];
  polygons: Polygons;
  /** The input's range, widened to the heights that were given. */
  range: Pair;
  /** How many distances from a cell to a piece of a line it takes to build them all. */
  cost: number;
}

/** A road or a pad. */
export interface Earthwork {
  /** Where its line of at least two points starts and ends among the stations' numbers. */
  start: number;
  end: number;
  /** Its pieces in runs, each with the cells that it may reach, so that a band can skip most. */
  runs: (Region & { start: number })[];
  /** How far from the line the ground is level where it is widest, in metres. */
  radius: number;
  /** How much further the bank reaches, in metres. */
  bank: number;
  /** The number of the polygon that it levels, if the line is a rim. */
  polygon?: number;
}

/** For each cell, the distance to the nearest piece of the line, and a weighted sum of levels. */
interface Tally extends Region {
  nearest: Float64Array;
  sums: Float64Array;
  weights: Float64Array;
}

/** The numbers that the pieces of one run take up among the stations. */
const RUN = STRIDE * 256;

/** A tally covers no more columns than this, however wide the map is. */
const WIDEST = 2 ** 16;

/** Finds an earthwork's runs, and gives its cost. */
export async function outline(
  work: Earthwork,
  stations: Float64Array,
  grid: Grid,
  breathe: Tools["breathe"],
): Promise<number> {
  let cost = 0;
  for (let start = work.start; start + STRIDE < work.end; start += RUN) {
    let reached: Region | undefined;
    eachPiece(wholeOf(grid), stations, work, start, grid.cell, (_, region) => {
      reached = enclose(region, reached ?? region);
      cost += region.width * region.height;
    });
    if (reached) work.runs.push({ ...reached, start });
    await breathe();
  }
  return cost;
}

/** Builds each earthwork in turn into the heights of `out`. */
export function buildInto(out: Field, { stations, works, polygons }: Earthworks, grid: Grid): void {
  const { cell } = grid;
  for (const part of squaresOf(out, WIDEST)) {
    let tally: Tally | undefined;
    const insides = new Map<number | undefined, Region[]>();
    insideOf(polygons, part, grid, (y, x, end, polygon) => {
      if (!insides.has(polygon)) insides.set(polygon, []);
      insides.get(polygon)!.push(between(x, y, end, y + 1));
    });
    for (const work of works) {
      const runs = work.runs.filter((run) => intersects(run, part));
      const inside = insides.get(work.polygon) ?? [], level = stations[work.start + HEIGHT];
      if (runs.length + inside.length === 0) continue;
      const cells = () => new Float64Array(part.width * part.height);
      tally ??= { ...part, nearest: cells().fill(Infinity), sums: cells(), weights: cells() };
      const pass = (visit: (at: number, region: Region) => void) => {
        for (const { start } of runs) eachPiece(part, stations, work, start, cell, visit);
      };
      pass((at, region) => measure(tally!, region, stations, work, at, cell, false));
      pass((at, region) => measure(tally!, region, stations, work, at, cell, true));
      pass((_, region) => settle(tally!, out, region, work));
      for (const run of inside) {
        const row = rowOf(out, run.y, run);
        for (let i = 0; i < row.length; i++) if (!Number.isNaN(row[i])) row[i] = level;
      }
    }
  }
}

function intersects(a: Region, b: Region): boolean {
  return a.y < b.y + b.height && b.y < a.y + a.height && a.x < b.x + b.width && b.x < a.x + a.width;
}

/** Visits each piece of a run that reaches a region, with the cells there that it may reach. */
function eachPiece(
  { x, y, width, height }: Region,
  line: Float64Array,
  { end, radius, bank }: Earthwork,
  start: number,
  [cellX, cellY]: Pair,
  visit: (at: number, region: Region) => void,
): void {
  const reach = radius + bank;
  for (let at = start; at < start + RUN && at + STRIDE < end; at += STRIDE) {
    const top = Math.max(
      y,
      Math.floor((Math.min(line[at + 1], line[at + STRIDE + 1]) - reach) / cellY),
    );
    const bottom = Math.min(
      y + height,
      Math.ceil((Math.max(line[at + 1], line[at + STRIDE + 1]) + reach) / cellY),
    );
    const left = Math.max(x, Math.floor((Math.min(line[at], line[at + STRIDE]) - reach) / cellX));
    const right = Math.min(
      x + width,
      Math.ceil((Math.max(line[at], line[at + STRIDE]) + reach) / cellX),
    );
    if (top < bottom && left < right) visit(at, between(left, top, right, bottom));
  }
}

/**
 * Notes how near a piece is to each cell or, with `levels`, adds the piece's level. Pieces that
 * are nearly the nearest share a cell, or the inside of a bend would have a step.
 */
const measure = hotLoop((
  tally: Tally,
  region: Region,
  line: Float64Array,
  { start, end, radius, bank }: Earthwork,
  at: number,
  cell: Pair,
  levels: boolean,
) => {
  checkCancelled();
  const { nearest, sums, weights } = tally;
  const x = line[at], y = line[at + 1], level = line[at + HEIGHT], next = at + STRIDE;
  const toX = line[next], toY = line[next + 1], toLevel = line[next + HEIGHT];
  // Where the line is narrower than its radius, a cell counts as that much further from it.
  const short = radius - line[at + WIDTH] / 2, shorter = radius - line[next + WIDTH] / 2 - short;
  const dx = toX - x, dy = toY - y, squared = dx * dx + dy * dy || 1, reach = radius + bank;
  for (let j = region.y; j < region.y + region.height; j++) {
    for (let i = region.x, k = indexOf(tally, i, j); i < region.x + region.width; i++, k++) {
      const east = (i + 0.5) * cell[0] - x, south = (j + 0.5) * cell[1] - y;
      const along = (east * dx + south * dy) / squared, t = Math.min(Math.max(along, 0), 1);
      const distance = Math.sqrt((east - t * dx) ** 2 + (south - t * dy) ** 2) + short +
        t * shorter;
      if (distance > reach) continue;
      if (!levels) {
        nearest[k] = Math.min(nearest[k], distance);
        continue;
      }
      const slack = Math.min(nearest[k], reach - nearest[k]);
      const share = distance === nearest[k] ? 1 : 1 - (distance - nearest[k]) / slack;
      if (!(share > 0)) continue;
      // A piece's grade runs on past its ends, but not past the road's.
      const past = (along < 0 && at === start) || (along > 1 && next + STRIDE === end);
      const weight = share * share * Math.min(Math.sqrt(squared), radius || 1);
      sums[k] += weight * (level + (past ? t : along) * (toLevel - level));
      weights[k] += weight;
    }
  }
});

/** Moves the ground to the levels in the tally, and clears it for the next earthwork. */
const settle = hotLoop((tally: Tally, out: Field, region: Region, { radius, bank }: Earthwork) => {
  checkCancelled();
  const { nearest, sums, weights } = tally, { data } = out;
  for (let j = region.y; j < region.y + region.height; j++) {
    const shift = indexOf(out, region.x, j) - indexOf(tally, region.x, j);
    for (let k = indexOf(tally, region.x, j), end = k + region.width; k < end; k++) {
      if (weights[k] === 0) continue;
      const kept = nearest[k] <= radius ? 0 : ease((nearest[k] - radius) / bank);
      data[k + shift] = kept * data[k + shift] + (1 - kept) * sums[k] / weights[k];
      nearest[k] = Infinity, sums[k] = 0, weights[k] = 0;
    }
  }
});
