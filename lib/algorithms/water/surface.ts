// The water of a map as plain data, from which any region can be drawn.

import { sharedFloats, sharedInts } from "../../core/portable.ts";
import type { Tag } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Grid } from "../../core/grid.ts";
import { firstFrom } from "../search.ts";
import type { Segments } from "../shapes/segments.ts";
import type { Hollows, Runs } from "./hollows.ts";

/** Runs of cells that are under level water. */
export interface Levels extends Runs {
  readonly levels: Float32Array;
}

/** What `water` has found. Heights are in the ground's unit. */
export interface Water {
  /** The height of the sea, or −Infinity, and whether it is drawn. */
  readonly sea: number;
  readonly showsSea: boolean;
  /** The lakes, in which no river is drawn, and whether they are drawn. */
  readonly lakes: Levels;
  readonly showsLakes: boolean;
  /** The lake of each of those runs, counted from 1 in the order of their first cells. */
  readonly lakeNumbers: Int32Array;
  /** The cells that roads have cut or filled since, where only a lake or the sea shows. */
  readonly earthworks: Runs;
  /** The hollows that are too small to be lakes, but that a river fills. */
  readonly pools: Levels;
  /** The cells that rivers run through, which are wet however narrow those are. */
  readonly beds: Levels;
  /** The rivers' centre lines, with their widths and the heights of their surfaces. */
  readonly rivers: Segments;
  /** The depth at each point of those. */
  readonly depths: Float32Array;
  /** The first of the lines are those that `river` drew. These are their names, or "". */
  readonly drawn: readonly string[];
}

/** Tells that a step is `water`. */
export const WATER: Tag<Water> = { name: "water" };

/** The runs of some of a map's hollows. */
export function levelsOf(
  { runs, owners, level }: Hollows,
  takes: (hollow: number) => boolean,
): Levels {
  const length = owners.reduce((sum, own) => sum + +takes(own), 0);
  const starts = sharedInts(length), ends = sharedInts(length), levels = sharedFloats(length);
  for (let run = 0, n = 0; run < owners.length; run++) {
    if (!takes(owners[run])) continue;
    starts[n] = runs.starts[run], ends[n] = runs.ends[run], levels[n++] = level[owners[run]];
  }
  return { starts, ends, levels };
}

/** Gives the cells of some runs their levels, or another value `instead`. */
export function drawLevels(
  out: Field,
  grid: Grid,
  { starts, ends, levels }: Runs & Partial<Levels>,
  instead?: number,
): void {
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y), first = y * grid.width + out.x, end = first + out.width;
    for (let run = firstFrom(ends, first + 1); run < starts.length && starts[run] < end; run++) {
      row.fill(instead ?? levels![run], Math.max(0, starts[run] - first), ends[run] - first);
    }
  }
}

/** Draws the lakes, or `instead`, but not on ground that a road has left above their level. */
export function drawLakes(
  out: Field,
  ground: Field,
  grid: Grid,
  { starts, ends, levels }: Levels,
  instead?: number,
): void {
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y), heights = rowOf(ground, y, out);
    const first = y * grid.width + out.x, end = first + out.width;
    for (let run = firstFrom(ends, first + 1); run < starts.length && starts[run] < end; run++) {
      const level = levels[run], value = instead ?? level, last = Math.min(ends[run], end) - first;
      for (let i = Math.max(0, starts[run] - first); i < last; i++) {
        if (heights[i] <= level) row[i] = value;
      }
    }
  }
}
