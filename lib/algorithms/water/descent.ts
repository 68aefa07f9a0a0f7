// Which way the water of each cell runs. A cell is numbered y · width + x.

import { indexOf } from "../../core/field.ts";
import type { Pair, Region } from "../../core/grid.ts";
import { hash } from "../../core/hash.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import type { Tiled } from "./tiles.ts";

/** The ways past the eight neighbours. An outlet is at the edge, beside a hole, or in the sea. */
export const PIT = 8, OUTLET = 9, HOLE = 10;

/** A byte for each cell of a map. */
export interface Flow {
  readonly width: number;
  readonly height: number;
  /** The low four bits are the way downhill. The high four also lead out of hollows. */
  readonly ways: Uint8Array;
  /** A cell's size in the map's own cells, which is not 1 at another resolution. */
  readonly scale: number;
}

/** The steps to the eight neighbours. Each is followed by its opposite. */
export function stepsAround(width: number): Int32Array {
  return Int32Array.of(-1, 1, -width, width, -width - 1, width + 1, 1 - width, width - 1);
}

/** A slope counts for up to this much less at random, so that streams keep to no axis, and merge. */
const JITTER = 0.6;

/** Fills in the ways of a tile, and gives its pits. Ground at or under `sea` is an outlet. */
export const descending: Kernel<Tiled<{ flow: Flow; cell: Pair; sea: number }>, Int32Array> =
  kernel(import.meta.url, ({ y: n }, { field, tiles, flow, cell: [cellX, cellY], sea }) => {
    const tile = tiles[n], { data } = field, { width, height, ways } = flow, pits = [];
    const steps = stepsAround(field.width), diagonal = Math.sqrt(cellX * cellX + cellY * cellY);
    const lengths = [cellX, cellX, cellY, cellY, diagonal, diagonal, diagonal, diagonal];
    const weights = new Float64Array(128)
      .map((_, k) => (1 - JITTER * (k & 15) / 15) / lengths[k >> 4]);
    let acrossFlat: ReturnType<typeof flatsOf> | undefined;
    for (let y = tile.y; y < tile.y + tile.height; y++) {
      const isEdge = y === 0 || y === height - 1, rowSeed = hash(0, y);
      for (let x = tile.x, k = indexOf(field, x, y); x < tile.x + tile.width; x++, k++) {
        const own = data[k];
        let way = own === own ? OUTLET : HOLE;
        if (own > sea && !isEdge && x > 0 && x < width - 1) {
          let steepest = 0, sum = 0, dice = hash(rowSeed, x);
          way = PIT;
          for (let side = 0; side < 8; side++, dice >>= 4) {
            const fall = (own - data[k + steps[side]]) * weights[side << 4 | dice & 15];
            sum += fall;
            if (fall > steepest) steepest = fall, way = side;
          }
          if (sum !== sum) way = OUTLET;
          else if (way === PIT) way = (acrossFlat ??= flatsOf(tile, flow, data, steps))(x, y, k);
          if (way === PIT) pits.push(y * width + x);
        }
        ways[y * width + x] = way << 4 | way;
      }
    }
    return Int32Array.from(pits);
  }, "descent.descending");

/** Gives the way from a cell that has no lower neighbour: down {@linkcode tieBreak}, if any. */
function flatsOf(tile: Region, { scale }: Flow, data: Float32Array, steps: Int32Array) {
  const width = tile.width + 2, known = new Float32Array(width * (tile.height + 2));
  const around = stepsAround(width);
  const at = (n: number) =>
    known[n] ||= tieBreak(tile.x - 1 + n % width, tile.y - 1 + Math.floor(n / width), scale);
  return (x: number, y: number, k: number): number => {
    const n = (y - tile.y + 1) * width + x - tile.x + 1;
    let way = PIT, steepest = 0;
    for (let side = 0; side < 8; side++) {
      if (data[k + steps[side]] !== data[k]) continue;
      const fall = (at(n) - at(n + around[side])) * (side < 4 ? 1 : Math.SQRT1_2);
      if (fall > steepest) steepest = fall, way = side;
    }
    return way;
  };
}

/** Smooth noise that orders cells of equal height, so that a river winds across level ground. */
export function tieBreak(x: number, y: number, scale: number): number {
  const u = (x + 0.5) * scale, v = (y + 0.5) * scale;
  // Each octave is turned, or the valleys would follow the grid.
  return Math.fround(
    valueNoise((0.8 * u + 0.6 * v) / 90, (0.8 * v - 0.6 * u) / 90) +
      0.3 * valueNoise((0.28 * u + 0.96 * v) / 19, (0.28 * v - 0.96 * u) / 19),
  );
}

function valueNoise(u: number, v: number): number {
  const i = Math.floor(u), j = Math.floor(v), upper = hash(1, j), lower = hash(1, j + 1);
  const s = u - i, t = v - j, across = s * s * (3 - 2 * s), down = t * t * (3 - 2 * t);
  const top = hash(upper, i) * (1 - across) + hash(upper, i + 1) * across;
  const bottom = hash(lower, i) * (1 - across) + hash(lower, i + 1) * across;
  return top + down * (bottom - top);
}
