import type { Grid, Pair } from "../model/grid.ts";

/** The name of a game engine that outputs can be fitted to. */
export type TargetName = "unreal" | "unity" | "terrain3d" | "hterrain";

/** A heightmap as it was written for an engine, which takes its samples as a mesh's vertices. */
export interface Written {
  readonly format: string;
  readonly grid: Grid;
  /** The grid of all the tiles together. Without tiles, it is `grid`. */
  readonly whole: Grid;
  /** The metres of the lowest and highest whole-number sample. The second is the greater. */
  readonly range: Pair;
  /** The metres that a float sample of 1 stands for. */
  readonly metresPerUnit: number;
}

/** The fields of an import dialog. Their names are the dialog's, in camelCase. */
export type Settings = Record<string, number | string | boolean | readonly number[]>;

/** An engine's vertices: how many, and how far apart. */
export type Lattice = Pick<Grid, "width" | "height" | "cell">;

/** What one game engine imports. */
export interface Target {
  readonly title: string;
  /** The samples along a side that it accepts for a square terrain or a tile, rising. */
  readonly sides: readonly number[];
  /** The vertices for a map, if it does not need a whole number of such squares. */
  lattice?(grid: Grid): Lattice;
  /** The usual side of a tile, the samples that neighbours share, and the end of a tile's name. */
  readonly tiles: { side: number; overlap: number; suffix: string };
  /** The formats that it imports heights from, best first, and the options that each needs. */
  readonly formats: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** Formats that look right for it but are not, and why. */
  readonly traps: Readonly<Record<string, string>>;
  /** The convention of its normal maps. */
  readonly green: "opengl" | "directx";
  settings(written: Written): Settings;
}
