// The rivers and the shores of `water`, as lines.

import type { Input, Strip, Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { type Grid, grow, type Region } from "../../../lib/core/grid.ts";
import { Resources } from "../../../lib/core/portable.ts";
import { HEIGHT, type MadeLine, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { trace } from "../../../lib/algorithms/contours/trace.ts";
import { runAt } from "../../../lib/algorithms/water/hollows.ts";
import { drawLakes, WATER, type Water } from "../../../lib/algorithms/water/surface.ts";

export { WATER };

/**
 * A cell at exactly the water's level counts as this share of its largest step to a neighbour above
 * or under it. A shore through its centre could touch itself there, or enclose nothing.
 */
const CLEAR = 0.02;

/**
 * The lines of a step that has the tag {@linkcode WATER}, in metres. Rivers come first, and each
 * runs downstream. A shore, of a lake or the sea, has the land on its right and no width. It is
 * named "sea", or "lake 1" and so on. It is a
 * ring that ends on its first point, unless it meets a hole or the map's edge.
 */
export async function* waterLines(water: Input, tools: Tools): AsyncIterable<MadeLine> {
  const found = water.tag(WATER)!, ground = water.upstream("input")!;
  const { rivers: { points, paths }, drawn } = found, metres = water.metresPerUnit();
  for (let start = 0, end = 0; start < paths.length; start = end) {
    while (paths[end] === paths[start]) end++;
    const path = points.slice(STRIDE * start, STRIDE * end), name = drawn[paths[start]];
    for (let at = HEIGHT; at < path.length; at += STRIDE) path[at] *= metres;
    yield { kind: "river", path, ...name && { name } };
  }

  const held = new Resources(), { grid } = ground, [cellX, cellY] = grid.cell;
  const count = (bytes: number) => void held.use(tools.hold(bytes, "it traces the shores"));
  const land = { grid, strips: () => landOf(ground, found) };
  try {
    let line: number[] = [];
    for await (const batch of trace(land, Float32Array.of(0), count)) {
      for (const { points, first, last } of batch) {
        if (first) line = [];
        for (const value of points) line.push(value);
        if (!last) continue;
        const path = new Float64Array(STRIDE * line.length / 2);
        const run = lakeAlong(line, grid, found);
        const level = (run < 0 ? found.sea : found.lakes.levels[run]) * metres;
        for (let n = 0; n < line.length; n += 2) {
          path.set([line[n] * cellX, line[n + 1] * cellY, NaN, level], STRIDE * n / 2);
        }
        yield { kind: "shore", name: run < 0 ? "sea" : `lake ${found.lakeNumbers[run]}`, path };
      }
      await tools.breathe();
    }
  } finally {
    held.dispose();
  }
}

/** Row by row, how far the ground is above the level water on it or beside it. */
async function* landOf(ground: Input, water: Water): AsyncGenerator<Strip> {
  const { grid, grid: { width } } = ground, data = new Float32Array(width);
  const least = 2 ** -16 * (ground.range[1] - ground.range[0]) || 1;
  // The levels of the last three rows, each with a dry cell at both ends.
  const levels = [0, 1, 2].map(() => new Float32Array(width + 2).fill(-Infinity));
  for await (const { rows, field } of ground.strips({ reach: 1 })) {
    const { y: top, height } = grow(rows, [0, 1], grid);
    const load = (y: number) => {
      const row = levels.shift()!.fill(-Infinity);
      levels.push(row);
      if (y < top || y >= top + height) return;
      levelRow({ ...rows, y, height: 1, data: row.subarray(1, -1) }, field, grid, water);
    };
    load(rows.y - 1), load(rows.y);
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      load(y + 1);
      const [above, own, below] = levels, heights = rowOf(field, y);
      const north = rowOf(field, Math.max(top, y - 1)),
        south = rowOf(field, Math.min(top + height - 1, y + 1));
      for (let i = 0; i < width; i++) {
        const beside = Math.max(own[i], own[i + 2], above[i + 1], below[i + 1]);
        const height = heights[i], isWet = own[i + 1] > -Infinity;
        let gap = isWet
          ? own[i + 1] - height
          : beside > -Infinity
          ? height - beside
          : 1 + 0 * height;
        if (gap <= 0) {
          const step = (other: number) => Math.abs(other - height) || 0;
          const across = Math.max(step(heights[i - 1]), step(heights[i + 1]));
          gap = Math.max(least, CLEAR * Math.max(across, step(north[i]), step(south[i])));
        }
        data[i] = isWet ? -gap : gap;
      }
      const row: Region = { ...rows, y, height: 1 };
      yield { rows: row, field: { ...row, data }, others: [] };
    }
  }
}

function levelRow(out: Field, ground: Field, grid: Grid, water: Water): void {
  const heights = rowOf(ground, out.y), { sea } = water;
  for (let i = 0; water.showsSea && i < heights.length; i++) {
    if (heights[i] <= sea) out.data[i] = sea;
  }
  drawLakes(out, ground, grid, water.lakes, water.showsLakes ? undefined : -Infinity);
}

/** A run of the lake on a shore's left, or −1 for the sea. Its points are in cells. */
function lakeAlong(line: readonly number[], { width }: Grid, { lakes }: Water): number {
  const lakeAt = (x: number, y: number) => runAt(lakes, Math.floor(y) * width + Math.floor(x));
  for (let n = 0; n < line.length; n += 2) {
    const x = line[n], y = line[n + 1], across = x % 1 === 0.5 ? 0 : 0.5;
    const down = y % 1 === 0.5 ? 0 : 0.5;
    // A point on a cell's centre does not tell which two cells it lies between.
    if (across + down === 0) continue;
    return Math.max(lakeAt(x - across, y - down), lakeAt(x + across, y + down));
  }
  // A lake is then in the square on the left of the first step.
  const [x, y, toX, toY] = line, dx = toX - x, dy = toY - y;
  const middleX = (x + toX) / 2 + dy / 4, middleY = (y + toY) / 2 - dx / 4;
  return Math.max(
    ...[-0.5, 0.5].flatMap((i) => [-0.5, 0.5].map((j) => lakeAt(middleX + i, middleY + j))),
  );
}
