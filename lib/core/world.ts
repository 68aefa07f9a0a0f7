import { choice, flag } from "./options/kinds.ts";
import { memorySize } from "./options/memory.ts";
import { cellSize, integer, mapSize, metres, pair, seed } from "./options/numbers.ts";
import type { Option, Values } from "./options/option.ts";
import { type Grid, MAX_SIDE, type Pair } from "./grid.ts";

/** The name of a game engine that outputs can be fitted to. */
export type TargetName = "unreal" | "unity" | "terrain3d" | "hterrain";

/** The deepest zoom level that web maps show. */
export const MAX_ZOOM = 24;

/** What all the nodes of a job share. */
export interface WorldOptions {
  /** Width and height of a generated map, in cells. Default: 1024. */
  size?: number | Pair;
  /** Size of a generated map's cells along x and y, in metres. Default: 1. */
  cell?: number | Pair;
  /** Gives the world no edge, so that a region may lie anywhere. */
  endless?: boolean;
  /** Builds the same ground with this many cells across, for a preview or a finer final. */
  resolution?: number;
  /** Metres that a relative height of 1 stands for. Default: a fifth of the width, up to 256. */
  height?: number;
  /** Picks another random result for every node. */
  seed?: number;
  /** Fits every output to a game engine, and reports what to type in its import dialog. */
  for?: TargetName;
  /** Cells along a side of a tile, for outputs whose names have {x} and {y} in them. */
  tileSize?: number;
  /** Cells that neighbouring tiles share; 1 gives them a common edge. Default: 0. */
  overlap?: number;
  /** The deepest zoom level of web tiles. Default: the first that keeps the map's detail. */
  maxZoom?: number;
  /** Builds only the tile in this column and row, counted from 0 at the top left. */
  tile?: Pair;
  /** Skips tiles that this same graph and input have already finished. */
  resume?: boolean;
  /** The memory to work in. A larger job runs in strips, with the same result. Default: 1G. */
  memory?: number | string;
  /** Threads to work on. Default: as many cores as the job can keep busy. */
  threads?: number;
}

/** The declarations of {@linkcode WorldOptions}. */
export const WORLD_OPTIONS: {
  size: Option<Pair | undefined>;
  cell: Option<Pair | undefined>;
  endless: Option<boolean | undefined>;
  resolution: Option<number | undefined>;
  height: Option<number | undefined>;
  seed: Option<number>;
  for: Option<TargetName | undefined>;
  tileSize: Option<number | undefined>;
  overlap: Option<number | undefined>;
  maxZoom: Option<number | undefined>;
  tile: Option<Pair | undefined>;
  resume: Option<boolean>;
  memory: Option<number | undefined>;
  threads: Option<number | undefined>;
} = {
  size: mapSize("Width and height of a generated map, in cells. Default: 1024."),
  cell: cellSize("Size of a generated map's cells along x and y, in metres. Default: 1."),
  // With no default, so that only the graphs of endless worlds spell it out.
  endless: {
    ...flag("Gives the world no edge, so that a region may lie anywhere."),
    default: undefined,
  },
  resolution: integer(
    "Builds the same ground with this many cells across, for a preview or a finer final.",
    { min: 1, max: MAX_SIDE, unit: "cells" },
  ),
  height: metres(
    "Metres that a relative height of 1 stands for. Default: a fifth of the width, up to 256.",
    { above: 0 },
  ),
  seed: seed("Picks another random result for every node."),
  for: choice(
    "Fits every output to a game engine, and reports what to type in its import dialog.",
    ["unreal", "unity", "terrain3d", "hterrain"],
  ),
  tileSize: integer(
    "Cells along a side of a tile, for outputs whose names have {x} and {y} in them.",
    { min: 1, max: MAX_SIDE, unit: "cells" },
  ),
  overlap: integer(
    "Cells that neighbouring tiles share; 1 gives them a common edge. Default: 0.",
    { min: 0, max: MAX_SIDE, unit: "cells" },
  ),
  maxZoom: integer(
    "The deepest zoom level of web tiles. Default: the first that keeps the map's detail.",
    { min: 0, max: MAX_ZOOM },
  ),
  tile: pair("Builds only the tile in this column and row, counted from 0 at the top left.", {
    whole: true,
    min: 0,
    max: MAX_SIDE,
  }),
  resume: flag("Skips tiles that this same graph and input have already finished."),
  memory: memorySize(
    "The memory to work in. A larger job runs in strips, with the same result. Default: 1G.",
  ),
  threads: integer("Threads to work on. Default: as many cores as the job can keep busy.", {
    min: 1,
    max: 256,
  }),
};

/** The world options that say how to run a job, and not what it makes. A saved graph has none. */
export const RUN_OPTIONS: readonly string[] = ["tile", "resume", "memory", "threads"];

/** Checked world options. */
export type World = Values<typeof WORLD_OPTIONS>;

/** The grid of a terrain that has no file to take one from. */
export function worldGrid({ size = [1024, 1024], cell = [1, 1], endless }: Partial<World>): Grid {
  return { width: size[0], height: size[1], cell, ...endless && { endless } };
}

/** The metres that a relative height of 1 stands for, when the world does not say. */
export function guessHeight(grid: Grid): number {
  // Rounded, so that the last digit of a cell's size cannot make it depend on the resolution.
  return Math.min(256, Number((grid.width * grid.cell[0] / 5).toPrecision(12)));
}

/** The end of a tile's name in each game engine. */
export const TILE_SUFFIXES: Readonly<Record<TargetName, string>> = {
  unreal: "_x{x}_y{y}",
  unity: "_{x}_{-y}",
  terrain3d: "_{x}_{y}",
  hterrain: "_{x}_{y}",
};
