import { ease } from "../maths/ease.ts";
import { hotLoop } from "../maths/hot_loop.ts";
import { type Field, indexOf } from "../model/field.ts";
import { between, type Pair, type Region } from "../model/grid.ts";

/** A road or a pad, ready to be built. */
export interface Earthwork {
  /** The centre line, as x, y and height for each of at least two points. */
  line: Float64Array;
  /** How far from the line the ground is level, in metres. */
  radius: number;
  /** How much further the bank reaches, in metres. */
  bank: number;
}

/** For each cell, the distance to the nearest piece of the line, and a weighted sum of levels. */
interface Tally {
  nearest: Float64Array;
  sums: Float64Array;
  weights: Float64Array;
}

/** Builds each earthwork in turn into the heights of `out`. */
export function buildInto(out: Field, works: readonly Earthwork[], cell: Pair): void {
  let tally: Tally | undefined;
  for (const work of works) {
    const pieces = piecesIn(out, work, cell);
    if (pieces.length === 0) continue;
    const cells = () => new Float64Array(out.width * out.height);
    tally ??= { nearest: cells().fill(Infinity), sums: cells(), weights: cells() };
    for (const [at, region] of pieces) measure(tally, out, region, work, at, cell, false);
    for (const [at, region] of pieces) measure(tally, out, region, work, at, cell, true);
    for (const [, region] of pieces) settle(tally, out, region, work);
  }
}

/** The place in the line of each piece that reaches a region, and the cells that it may reach. */
function piecesIn(out: Region, { line, radius, bank }: Earthwork, cell: Pair): [number, Region][] {
  const pieces: [number, Region][] = [];
  const reach = radius + bank;
  for (let at = 0; at + 3 < line.length; at += 3) {
    const low = (axis: number) =>
      Math.floor((Math.min(line[at + axis], line[at + 3 + axis]) - reach) / cell[axis]);
    const high = (axis: number) =>
      Math.ceil((Math.max(line[at + axis], line[at + 3 + axis]) + reach) / cell[axis]);
    const region = between(
      Math.max(out.x, low(0)),
      Math.max(out.y, low(1)),
      Math.min(out.x + out.width, high(0)),
      Math.min(out.y + out.height, high(1)),
    );
    if (region.width && region.height) pieces.push([at, region]);
  }
  return pieces;
}

/**
 * Notes how near a piece is to each cell or, with `levels`, adds the piece's level. Pieces that
 * are nearly the nearest share a cell, or the inside of a bend would have a step.
 */
const measure = hotLoop((
  { nearest, sums, weights }: Tally,
  out: Region,
  region: Region,
  { line, radius, bank }: Earthwork,
  at: number,
  cell: Pair,
  levels: boolean,
) => {
  const [x, y, level, toX, toY, toLevel] = line.subarray(at, at + 6);
  const dx = toX - x, dy = toY - y, squared = dx * dx + dy * dy || 1, reach = radius + bank;
  for (let j = region.y; j < region.y + region.height; j++) {
    for (let i = region.x, k = indexOf(out, i, j); i < region.x + region.width; i++, k++) {
      const east = (i + 0.5) * cell[0] - x, south = (j + 0.5) * cell[1] - y;
      const along = (east * dx + south * dy) / squared, t = Math.min(Math.max(along, 0), 1);
      const distance = Math.sqrt((east - t * dx) ** 2 + (south - t * dy) ** 2);
      if (distance > reach) continue;
      if (!levels) {
        nearest[k] = Math.min(nearest[k], distance);
        continue;
      }
      const slack = Math.min(nearest[k], reach - nearest[k]);
      const share = distance === nearest[k] ? 1 : 1 - (distance - nearest[k]) / slack;
      if (!(share > 0)) continue;
      // A piece's grade runs on past its ends, but not past the road's.
      const past = (along < 0 && at === 0) || (along > 1 && at + 6 === line.length);
      const weight = share * share * Math.min(Math.sqrt(squared), radius);
      sums[k] += weight * (level + (past ? t : along) * (toLevel - level));
      weights[k] += weight;
    }
  }
});

/** Moves the ground to the levels in the tally, and clears it for the next earthwork. */
const settle = hotLoop((tally: Tally, out: Field, region: Region, { radius, bank }: Earthwork) => {
  const { nearest, sums, weights } = tally, { data } = out;
  for (let j = region.y; j < region.y + region.height; j++) {
    for (let k = indexOf(out, region.x, j), end = k + region.width; k < end; k++) {
      if (weights[k] === 0) continue;
      const kept = nearest[k] <= radius ? 0 : ease((nearest[k] - radius) / bank);
      data[k] = kept * data[k] + (1 - kept) * sums[k] / weights[k];
      nearest[k] = Infinity, sums[k] = 0, weights[k] = 0;
    }
  }
});
