import { between, type Region } from "../../../lib/core/grid.ts";
import { bendsIn, type Heights } from "./cuts.ts";
import type { Breathe } from "./steps.ts";

/** Vertices are forecast for patches of this many squares on a side. A block is whole patches. */
const PATCH = 64;

/** A block is halved if it may have more vertices than this. Smaller ones would add more at cuts. */
const MOST_VERTICES = 2 ** 13;

/**
 * Cuts a region into blocks that share their edges, and can be simplified side by side. Only the
 * heights decide where, so simple ground stays whole. Those with the most work come first.
 */
export async function blocksOf(heights: Heights, breathe: Breathe): Promise<Region[]> {
  const { region } = heights;
  if (region.width * region.height <= MOST_VERTICES) return [region];
  const [across, down] = [region.width, region.height].map((all) => Math.ceil((all - 1) / PATCH));
  const cellsOf = (left: number, top: number, right: number, bottom: number) =>
    between(
      region.x + PATCH * left,
      region.y + PATCH * top,
      region.x + Math.min(PATCH * right + 1, region.width),
      region.y + Math.min(PATCH * bottom + 1, region.height),
    );
  const vertices = new Int32Array(across * down);
  for (let j = 0; j < down; j++) {
    for (let i = 0; i < across; i++) {
      const { x, y, width, height } = cellsOf(i, j, i + 1, j + 1);
      const row = bendsIn(heights, { x, y: y + (height >> 1), width, height: 1 });
      const column = bendsIn(heights, { x: x + (width >> 1), y, width: 1, height });
      vertices[j * across + i] = (row + 1) * (column + 1) - 1;
    }
    await breathe();
  }

  const blocks: { cells: Region; work: number }[] = [];
  function halve(left: number, top: number, right: number, bottom: number): void {
    let work = 0;
    for (let j = top; j < bottom; j++) {
      for (let i = left; i < right; i++) work += vertices[j * across + i];
    }
    if (work <= MOST_VERTICES) blocks.push({ cells: cellsOf(left, top, right, bottom), work });
    else if (right - left > bottom - top) {
      halve(left, top, left + right >> 1, bottom);
      halve(left + right >> 1, top, right, bottom);
    } else {
      halve(left, top, right, top + bottom >> 1);
      halve(left, top + bottom >> 1, right, bottom);
    }
  }
  halve(0, 0, across, down);
  return blocks.sort((a, b) => b.work - a.work).map(({ cells }) => cells);
}
