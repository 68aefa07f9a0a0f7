import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import type { Blocks } from "./blocks.ts";
import type { Level } from "../../../lib/algorithms/repair/histogram.ts";

/** Ground that is level in truth, and not by rounding. */
export interface Water {
  /** Heights that are level wherever they occur. */
  seas: number[];
  /** For each block, the height of the lake in or next to it, or NaN. */
  lakes: Field;
  /** A block is 2 to this power cells wide. */
  shift: number;
}

/** A sea's level has this many times the cells of the levels next to it. */
const TIMES = 8;

/** The fewest cells, and the least share of the map, that make a sea. */
const LEAST_CELLS = 256, LEAST_SHARE = 0.002;

/** The fewest blocks that make a lake, and how many blocks from it a bank's height is taken. */
const LEAST_BLOCKS = 9, BANK = 3;

/** The steps that a bank's slope must climb over a lake's radius. A round bowl's climbs 2. */
const STEEP = 4;

/** The share of a shore that may be gentle. A terrace on a valley's floor has more. */
const GENTLE_SHARE = 0.1;

/** Finds the seas and lakes of a rounded map. A mesa or a building pad counts as a lake. */
export function waterOf(levels: Level[], blocks: Blocks, step: number): Water {
  return { seas: seasAmong(levels), lakes: lakesAmong(blocks, step), shift: blocks.shift };
}

/** Puts the input's heights back where there is water. */
export function keepWater(out: Field, input: Field, band: Region, water: Water): void {
  for (let y = band.y; y < band.y + band.height; y++) {
    const lakes = rowOf(water.lakes, y >> water.shift);
    keepRow(rowOf(out, y, band), rowOf(input, y, band), band.x, lakes, water);
  }
}

const keepRow = hotLoop(
  (to: Float32Array, from: Float32Array, x: number, lakes: Float32Array, water: Water) => {
    const { seas, shift } = water;
    for (let i = 0; i < to.length; i++) if (from[i] === lakes[(x + i) >> shift]) to[i] = from[i];
    for (const sea of seas) {
      for (let i = 0; i < to.length; i++) if (from[i] === sea) to[i] = from[i];
    }
  },
);

/** The heights that far more cells have than a slope passing through them would give. */
function seasAmong(levels: Level[]): number[] {
  const total = levels.reduce((sum, { cells }) => sum + cells, 0);
  const least = Math.max(LEAST_CELLS, LEAST_SHARE * total);
  return levels.filter(({ cells }, n) =>
    cells >= least &&
    cells >= TIMES * Math.max(levels[n - 1]?.cells ?? 0, levels[n + 1]?.cells ?? 0)
  ).map(({ height }) => height);
}

const DIRECTIONS = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/** Level areas that are far wider than the terraces around them. */
function lakesAmong({ width, height, min, max }: Blocks, step: number): Field {
  const lakes = new Float32Array(width * height).fill(NaN);
  const seen = new Uint8Array(lakes.length);
  const beside = (k: number, i: number, j: number) => {
    const x = k % width + i, y = Math.floor(k / width) + j;
    return x >= 0 && x < width && y >= 0 && y < height ? y * width + x : undefined;
  };
  for (let first = 0; first < lakes.length; first++) {
    const level = min[first];
    if (seen[first] || level !== max[first]) continue;
    const area = [first], banks: number[] = [];
    seen[first] = 1;
    for (const k of area) {
      for (const [i, j] of DIRECTIONS) {
        const next = beside(k, i, j);
        if (next === undefined) continue;
        if (min[next] !== level || max[next] !== level) {
          const bank = beside(k, BANK * i, BANK * j) ?? next;
          const rise = Math.max(max[bank] - level, level - min[bank]) / step;
          if (rise >= 0) banks.push(rise);
        } else if (!seen[next]) seen[next] = 1, area.push(next);
      }
    }
    const radius = 2 * area.length / banks.length;
    // Any bank is a step high, however gentle.
    const gentle = banks.filter((rise) => (rise - 1) / BANK * radius < STEEP).length;
    if (area.length < LEAST_BLOCKS || gentle > GENTLE_SHARE * banks.length) continue;
    for (const k of area) {
      for (let j = -2; j <= 2; j++) {
        for (let i = -2; i <= 2; i++) {
          const near = beside(k, i, j) ?? k;
          if (min[near] <= level && level <= max[near]) lakes[near] = level;
        }
      }
    }
  }
  return { x: 0, y: 0, width, height, data: lakes };
}
