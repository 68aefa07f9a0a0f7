// The hollows that a user asks `erode` to keep, and how far the ground around them may sink.

import type { Input, Tools } from "../../core/definition.ts";
import type { Grid, Pair } from "../../core/grid.ts";
import { Resources, sharedFloats } from "../../core/portable.ts";
import type { Feature } from "../../core/shapes/feature.ts";
import { counted, figure } from "../../core/text.ts";
import { findHollows, flowOf } from "../water/hollows.ts";
import { markedBy } from "../water/marked.ts";
import { type Levels, levelsOf } from "../water/surface.ts";
import type { Erosion } from "./settings.ts";

/** Plain data about the lakes of a whole map. */
export interface KeptLakes {
  /** The cells that `sets` lie on. */
  readonly width: number;
  readonly cell: Pair;
  readonly sets: readonly Levels[];
  /** A coarse grid. Ground may sink to `give` under its own height or `crest`, whichever is lower. */
  readonly rims: Grid;
  readonly give: Float32Array;
  readonly crest: Float32Array;
}

/** The most points along a side of `rims`, and how many of them make the width of a rim. */
const RIM_POINTS = 512, RIM = 3;

/** How fast the ground may fall away behind a rim, as a share of the usual slope. */
const FALL = 3;

/** Finds the hollows that some shapes mark. Nothing if there are none. */
export async function keptLakesOf(
  input: Input,
  features: readonly Feature[],
  erosion: Erosion,
  tools: Tools,
): Promise<KeptLakes | undefined> {
  const { grid } = input, { sea } = erosion, sets: Levels[] = [], found: string[] = [];
  let left = features;
  // A basin that was dug under the sea's level shows only when the sea is no outlet.
  for (const outlets of new Set([sea, -Infinity])) {
    if (left.length === 0) break;
    const held = new Resources(),
      need = `it finds the lakes of ${grid.width} × ${grid.height} cells`;
    const count = (bytes: number) => void held.use(tools.hold(bytes, need));
    try {
      const hollows = await findHollows(input, flowOf(input, count), outlets, count, tools);
      const kept = new Set<number>(), missed = [];
      for (const feature of left) {
        const marked = markedBy(feature, hollows, grid, outlets > -Infinity)
          .filter((own) => hollows.level[own] > sea);
        for (const own of marked) kept.add(own);
        if (marked.length === 0) missed.push(feature);
        await tools.breathe();
      }
      left = missed;
      for (const own of kept) {
        found.push(`${figure(hollows.area[own], 3)} m² at ${figure(hollows.level[own], 4)}`);
      }
      if (kept.size > 0) sets.push(levelsOf(hollows, (own) => kept.has(own)));
    } finally {
      held.dispose();
    }
  }
  if (left.length > 0) {
    const more = left.length > 1 ? ` and ${counted(left.length - 1, "other shape")}` : "";
    tools.note(`found no hollow above the sea to keep as a lake at ${left[0].label}${more}`);
  }
  if (sets.length === 0) return undefined;
  const list = found.slice(0, 4).join(", ") + (found.length > 4 ? ", …" : "");
  tools.note(`kept ${counted(found.length, "lake")}: ${list}`, { lakes: found.length });
  return { width: grid.width, cell: grid.cell, sets, ...rimsOf(sets, grid, erosion.slope) };
}

function rimsOf(sets: readonly Levels[], grid: Grid, slope: number) {
  const factor = Math.ceil(Math.max(grid.width, grid.height) / RIM_POINTS);
  const [width, height] = [Math.ceil(grid.width / factor), Math.ceil(grid.height / factor)];
  const cell: Pair = [grid.cell[0] * factor, grid.cell[1] * factor], rims = { width, height, cell };
  const give = sharedFloats(width * height), crest = sharedFloats(width * height).fill(-Infinity);
  for (const { starts, ends, levels } of sets) {
    starts.forEach((start, run) => {
      const y = Math.floor(start / grid.width), row = Math.floor(y / factor) * width;
      const [first, last] = [start, ends[run] - 1].map((k) => (k - y * grid.width) / factor | 0);
      for (let k = row + first; k <= row + last; k++) crest[k] = Math.max(crest[k], levels[run]);
    });
  }
  const fall = FALL * slope, rim = fall * RIM * Math.max(...cell);
  crest.forEach((level, k) => give[k] = level > -Infinity ? 0 : -Infinity);
  spreadDown(give, rims, fall), spreadDown(crest, rims, fall);
  for (let k = 0; k < give.length; k++) {
    crest[k] += rim / FALL - give[k];
    give[k] = Math.max(0, -give[k] - rim);
  }
  return { rims, give, crest };
}

/** A chamfer transform: raises each value to the highest of the cones that stand on the others. */
function spreadDown(values: Float32Array, { width, height, cell }: Grid, fall: number): void {
  const moves = [[-1, 0], [-1, -1], [0, -1], [1, -1], [-2, -1], [2, -1], [-1, -2], [1, -2]];
  const drops = moves.map(([i, j]) => fall * Math.sqrt((i * cell[0]) ** 2 + (j * cell[1]) ** 2));
  for (const way of [1, -1]) {
    for (let k = way > 0 ? 0 : values.length - 1; k >= 0 && k < values.length; k += way) {
      for (let n = 0; n < moves.length; n++) {
        const i = k % width + way * moves[n][0], j = Math.floor(k / width) + way * moves[n][1];
        if (i < 0 || j < 0 || i >= width || j >= height) continue;
        values[k] = Math.max(values[k], values[j * width + i] - drops[n]);
      }
    }
  }
}
