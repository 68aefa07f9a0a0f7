import { crc32 } from "node:zlib";
import { UsageError } from "../../errors.ts";
import type { Tools } from "../../model/definition.ts";
import type { Shelf, Tile } from "./shelf.ts";

/** Two tiles side by side along x (0) or y (1), the western or northern one first. */
export type Seam = [Tile, Tile, axis: number];

/** The most cells of one tile that are compared. */
const MAX_CELLS = 2 ** 21;

/** Equal edges are no chance once the ground changes beside them in so many cells. */
const CERTAIN = 32;

/** Fewer will do if every seam of the set agrees. */
const LIKELY = 4;

/** How many rows or columns neighbours have in common. One seam on uneven ground settles it. */
export async function sharedCells(seams: Seam[], shelf: Shelf, tools: Tools): Promise<number> {
  let possible: number[] | undefined;
  const evidence: number[] = [];
  for (const [first, second, axis] of seams) {
    const most = sideOf(first, axis) >> 1;
    const before = await linesOf(first, axis, most, "end", shelf, tools);
    const after = await linesOf(second, axis, most, "start", shelf, tools);
    const [ends, starts] = [before, after].map((lines) => lines.map(digestOf));
    possible = (possible ?? Array.from({ length: most }, (_, k) => k + 1)).filter((count) =>
      count < after.length && count < before.length &&
      ends.slice(-count).every((digest, k) => digest === starts[k])
    );
    if (possible.length === 0) return 0;
    for (const count of possible) {
      const changes = [
        differing(before.at(-count - 1)!, after[0]),
        differing(before.at(-1)!, after[count]),
      ];
      evidence[count] = (evidence[count] ?? 0) + Math.min(...changes);
    }
    if (possible.length === 1 && evidence[possible[0]] >= CERTAIN) break;
  }
  if (!possible) return 0;
  if (possible.length === 1 && evidence[possible[0]] >= LIKELY) return possible[0];
  throw new UsageError(
    `the ground where ${seams[0][0].label} and the other tiles meet is too even to tell if they ` +
      "share cells; give --shared 1 if neighbours have a common edge, or --shared 0",
  );
}

function sideOf({ grid }: Tile, axis: number): number {
  return axis ? grid.height : grid.width;
}

/** A tile's columns or rows at one edge, and one more than `most` of them if it has so many. */
async function linesOf(
  tile: Tile,
  axis: number,
  most: number,
  edge: "start" | "end",
  shelf: Shelf,
  tools: Tools,
): Promise<Float32Array[]> {
  const side = sideOf(tile, axis), count = Math.min(most + 1, side);
  const length = Math.min(sideOf(tile, 1 - axis), Math.ceil(MAX_CELLS / (most + 1)));
  const from = edge === "end" ? side - count : 0;
  const data = new Float32Array(count * length);
  const region = axis
    ? { x: 0, y: from, width: length, height: count }
    : { x: from, y: 0, width: count, height: length };
  await shelf.use(tile, tools, async (read) => await read({ ...region, data }));
  shelf.keepOnly();
  const [across, along] = axis ? [length, 1] : [1, count];
  return Array.from({ length: count }, (_, k) => {
    const line = new Float32Array(length);
    for (let i = 0; i < length; i++) {
      const height = data[k * across + i * along];
      // A hole has many bit patterns, and is unequal to itself.
      line[i] = Number.isNaN(height) ? Infinity : height;
    }
    return line;
  });
}

function digestOf(line: Float32Array): number {
  return crc32(new Uint8Array(line.buffer));
}

function differing(a: Float32Array, b: Float32Array): number {
  return a.reduce((count, height, i) => count + Number(height !== b[i]), 0);
}
