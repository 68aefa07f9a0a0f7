import { choice } from "../options/kinds.ts";
import { cellSize, integer, mapSize, metres, seed } from "../options/numbers.ts";
import type { Option, Values } from "../options/option.ts";
import type { TargetName } from "../targets/target.ts";
import { type Grid, MAX_SIDE, type Pair } from "./grid.ts";

/** What all the nodes of a job share. */
export interface WorldOptions {
  /** Width and height of a generated map, in cells. Without it, 1024. */
  size?: number | Pair;
  /** Size of a generated map's cells along x and y, in metres. Without it, 1. */
  cell?: number | Pair;
  /** Builds the same ground with this many cells across, for a preview or a finer final. */
  resolution?: number;
  /** Metres that a relative height of 1 stands for. Without it, a fifth of the width, up to 256. */
  height?: number;
  /** Picks another random result for every node. */
  seed?: number;
  /** Fits every output to a game engine, and reports what to type in its import dialog. */
  for?: TargetName;
  /** Threads to work on. Without it, as many cores as the job can keep busy. */
  threads?: number;
}

/** The declarations of {@linkcode WorldOptions}. */
export const WORLD_OPTIONS: {
  size: Option<Pair | undefined>;
  cell: Option<Pair | undefined>;
  resolution: Option<number | undefined>;
  height: Option<number | undefined>;
  seed: Option<number>;
  for: Option<TargetName | undefined>;
  threads: Option<number | undefined>;
} = {
  size: mapSize("Width and height of a generated map, in cells. Without it, 1024."),
  cell: cellSize("Size of a generated map's cells along x and y, in metres. Without it, 1."),
  resolution: integer(
    "Builds the same ground with this many cells across, for a preview or a finer final.",
    { min: 1, max: MAX_SIDE, unit: "cells" },
  ),
  height: metres(
    "Metres that a relative height of 1 stands for. Without it, a fifth of the width, up to 256.",
    { above: 0 },
  ),
  seed: seed("Picks another random result for every node."),
  for: choice(
    "Fits every output to a game engine, and reports what to type in its import dialog.",
    ["unreal", "unity", "terrain3d", "hterrain"],
  ),
  threads: integer("Threads to work on. Without it, as many cores as the job can keep busy.", {
    min: 1,
    max: 256,
  }),
};

/** Checked world options. */
export type World = Values<typeof WORLD_OPTIONS>;

/** The grid of a terrain that has no file to take one from. */
export function worldGrid({ size = [1024, 1024], cell = [1, 1] }: Partial<World>): Grid {
  return { width: size[0], height: size[1], cell };
}

/** The metres that a relative height of 1 stands for, when the world does not say. */
export function guessHeight(grid: Grid): number {
  // Rounded, so that the last digit of a cell's size cannot make it depend on the resolution.
  return Math.min(256, Number((grid.width * grid.cell[0] / 5).toPrecision(12)));
}
