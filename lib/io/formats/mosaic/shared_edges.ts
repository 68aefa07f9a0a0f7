import { UsageError } from "../../../core/errors.ts";
import type { Tools } from "../../../core/definition.ts";
import type { FileCache, TileHeader } from "./file_cache.ts";

/** Two tiles side by side along x (0) or y (1), the western or northern one first. */
export type Seam = [TileHeader, TileHeader, axis: number];

/** The most cells of one tile that are compared. */
const MAX_CELLS = 2 ** 21;

const NEARER = 16;

/** Equal edges are no coincidence once the ground changes beside them in this many cells. */
const CERTAIN = 32;

/** Fewer will do if every seam of the set agrees. */
const LIKELY = 4;

/** How many rows or columns neighbours have in common. One seam on uneven ground settles it. */
export async function sharedCells(seams: Seam[], cache: FileCache, tools: Tools): Promise<number> {
  let possible: number[] | undefined;
  const evidence: number[] = [];
  for (const [first, second, axis] of seams) {
    const most = sideOf(first, axis) >> 1;
    const before = await linesOf(first, axis, most, "end", cache, tools);
    const after = await linesOf(second, axis, most, "start", cache, tools);
    possible = (possible ?? Array.from({ length: most }, (_, k) => k + 1)).filter((count) =>
      count < after.length &&
      alike(before.at(-count)!, after[0], before.at(-count - 1)!) &&
      alike(after[count - 1], before.at(-1)!, after[count])
    );
    if (possible.length === 0) return 0;
    for (const count of possible) {
      // Ground that repeats itself at this distance would match in any case.
      if (alike(after[count], after[0], after[count - 1])) continue;
      const changes = Math.min(
        differing(before.at(-count - 1)!, before.at(-count)!),
        differing(after[count - 1], after[count]),
      );
      evidence[count] = (evidence[count] ?? 0) + changes;
    }
    if (possible.length === 1 && evidence[possible[0]] >= CERTAIN) break;
  }
  if (!possible) return 0;
  if (possible.length === 1 && evidence[possible[0]] >= LIKELY) return possible[0];
  throw new UsageError(
    `the ground where ${
      seams[0][0].label
    } and the other tiles meet is too regular to tell if they ` +
      "share cells; give --shared 1 if neighbours have a common edge, or --shared 0",
  );
}

function sideOf({ grid }: TileHeader, axis: number): number {
  return axis ? grid.height : grid.width;
}

/** A tile's columns or rows at one edge, and one more than `most` of them if it has so many. */
async function linesOf(
  tile: TileHeader,
  axis: number,
  most: number,
  edge: "start" | "end",
  cache: FileCache,
  tools: Tools,
): Promise<Float32Array[]> {
  const side = sideOf(tile, axis), count = Math.min(most + 1, side);
  const length = Math.min(sideOf(tile, 1 - axis), Math.ceil(MAX_CELLS / (most + 1)));
  const from = edge === "end" ? side - count : 0;
  const data = new Float32Array(count * length);
  const region = axis
    ? { x: 0, y: from, width: length, height: count }
    : { x: from, y: 0, width: count, height: length };
  await cache.use(tile, tools, async (read) => await read({ ...region, data }));
  cache.keepOnly();
  const [across, along] = axis ? [length, 1] : [1, count];
  return Array.from({ length: count }, (_, k) => {
    const line = new Float32Array(length);
    for (let i = 0; i < length; i++) {
      const height = data[k * across + i * along];
      // NaN would be unequal to itself.
      line[i] = Number.isNaN(height) ? Infinity : height;
    }
    return line;
  });
}

/**
 * Whether a line's copy is far nearer to it than its neighbour. Each tile may round its own way.
 */
function alike(line: Float32Array, copy: Float32Array, neighbour: Float32Array): boolean {
  let error = 0, step = 0;
  for (let i = 0; i < line.length; i++) {
    if (line[i] !== copy[i]) error += Math.abs(line[i] - copy[i]);
    if (line[i] + neighbour[i] < Infinity) step += Math.abs(line[i] - neighbour[i]);
  }
  return error <= step / NEARER;
}

function differing(a: Float32Array, b: Float32Array): number {
  return a.reduce((count, height, i) => count + Number(height !== b[i]), 0);
}
