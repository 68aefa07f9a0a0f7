// The basin of a pit is the cells that run down to it. Basins are numbered from 1 in the order of
// their pits, and 0 is all that runs to an outlet. Only the cells between tiles keep their number.

import type { Tools } from "../../core/definition.ts";
import { between, type Region } from "../../core/grid.ts";
import { firstFrom } from "../search.ts";
import { type Flow, PIT, stepsAround } from "./descent.ts";
import { TILE } from "./tiles.ts";
import { sharedInts } from "../../core/portable.ts";

/** What a tile needs to tell the basin of each of its cells. */
export interface Basins {
  readonly flow: Flow;
  /** The cells of the pits, rising. */
  readonly pits: Int32Array;
  /** The basins along the first row of each row of tiles, and then along each first column. */
  readonly seams: Int32Array;
}

const UNKNOWN = -1;

/** The length of `seams`. */
export function seamCells({ width, height }: Flow): number {
  return Math.ceil(height / TILE) * width + Math.ceil(width / TILE) * height;
}

/** A cell's place in `seams`, or −1. */
function seamAt({ width, height }: Flow, x: number, y: number): number {
  if (y % TILE === 0) return y / TILE * width + x;
  return x % TILE === 0 ? Math.ceil(height / TILE) * width + x / TILE * height + y : -1;
}

/** Follows the water of each cell between tiles, as far as the next whose basin is known. */
export async function basinsOf(flow: Flow, pits: Int32Array, { breathe }: Tools): Promise<Basins> {
  const { width, height, ways } = flow, steps = stepsAround(width), trail: number[] = [];
  const seams = sharedInts(seamCells(flow)).fill(pits.length > 0 ? UNKNOWN : 0);
  const follow = (cell: number) => {
    let basin = UNKNOWN;
    while (basin === UNKNOWN) {
      const y = cell / width | 0, seam = seamAt(flow, cell - y * width, y), way = ways[cell] & 15;
      if (seam >= 0) basin = seams[seam], trail.push(seam);
      if (way < PIT) cell += steps[way];
      else basin = way === PIT ? firstFrom(pits, cell) + 1 : 0;
    }
    while (trail.length > 0) seams[trail.pop()!] = basin;
  };
  for (let y = 0, count = 0; y < height && pits.length > 0; y++) {
    for (let x = 0; x < width; x += y % TILE === 0 ? 1 : TILE) {
      follow(y * width + x);
      if (++count % 2 ** 13 === 0) await breathe();
    }
  }
  return { flow, pits, seams };
}

let labels: Int32Array | undefined, trail: Int32Array | undefined;

/**
 * The basins of a tile and of the seams to its east and south, which make up `region`. Nothing if
 * all of it runs to outlets. The array is used again by the next call.
 */
export function labelTile(
  { flow, pits, seams }: Basins,
  tile: Region,
): { region: Region; basins: Int32Array } | undefined {
  const right = Math.min(flow.width, tile.x + TILE + 1);
  const bottom = Math.min(flow.height, tile.y + TILE + 1);
  const region = between(tile.x, tile.y, right, bottom),
    { width, height } = region,
    { ways } = flow;
  const basins = (labels ??= new Int32Array((TILE + 1) ** 2)).fill(UNKNOWN, 0, width * height);
  const path = trail ??= new Int32Array((TILE + 1) ** 2);
  let any = 0;
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i += j % TILE === 0 ? 1 : TILE) {
      any |= basins[j * width + i] = seams[seamAt(flow, tile.x + i, tile.y + j)];
    }
    const first = (tile.y + j) * flow.width + tile.x;
    for (let n = firstFrom(pits, first); n < pits.length && pits[n] < first + width; n++) {
      any |= basins[j * width + pits[n] - first] = n + 1;
    }
  }
  if (any === 0) return undefined;
  const steps = stepsAround(flow.width), near = stepsAround(width);
  for (let j = 0, start = 0; j < height; j++) {
    for (let i = 0; i < width; i++, start++) {
      let k = start, cell = (tile.y + j) * flow.width + tile.x + i, length = 0;
      while (basins[k] === UNKNOWN) {
        const way = ways[cell] & 15;
        if (way > PIT) basins[k] = 0;
        else path[length++] = k, k += near[way], cell += steps[way];
      }
      while (length > 0) basins[path[--length]] = basins[k];
    }
  }
  return { region, basins };
}
