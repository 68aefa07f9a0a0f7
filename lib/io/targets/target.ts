import type { Grid, Pair, Region } from "../../core/grid.ts";

/** A heightmap as it is written for an engine, which takes its samples as a mesh's vertices. */
export interface Written {
  readonly format: string;
  /** The grid of all the tiles together. */
  readonly whole: Grid;
  /** The cells that the file holds. */
  readonly area: Region;
  /** The world's tile size, if the file is a tile. */
  readonly tileSize?: number;
  /** The metres of the lowest and highest whole-number sample. The second is the greater. */
  readonly range: Pair;
  /** The metres that a float sample of 1 stands for. */
  readonly metresPerUnit: number;
}

/** The fields of an import dialog. Their names are the dialog's, in camelCase. */
export type ImportSettings = Record<string, number | string | boolean | readonly number[]>;

/** An engine's vertices: how many, and how far apart. */
export type VertexGrid = Pick<Grid, "width" | "height" | "cell">;

/** How an engine takes a set of tiles. */
export interface TileRules {
  /** The usual side of a tile. */
  readonly side: number;
  /** The samples that neighbours share. */
  readonly overlap: number;
  /** For an engine that joins equal tiles in one import: their side along so many samples. */
  sideAlong?(samples: number, tileSize: number): number;
}

/**
 * How a square of four vertices is filled: with two triangles whose diagonal starts in its
 * north-west or north-east corner, with those in turn like a chessboard, or as a bilinear patch.
 */
export type Surface = "north-west" | "north-east" | "alternating" | "bilinear";

/** Where a terrain lies in an engine's world, once the reported values are typed in. x runs east. */
export interface Space {
  /** The axis that points up. */
  readonly up: "y" | "z";
  /** The way that the third axis runs. */
  readonly third: "north" | "south";
  readonly unit: "metres" | "centimetres";
  /** The yaw that turns a model's front to the north, and 1 if yaw runs clockwise or else -1. */
  readonly yaw: Pair;
  readonly surface: Surface;
  /** Where the terrain must be, as the end of a sentence. */
  readonly placed: string;
  /** True if it takes the first column of a table for each row's name. */
  readonly namesRows?: boolean;
}

/** The terrains that one game engine can hold. A build that saves nothing needs only this. */
export interface Sizes {
  readonly title: string;
  /** The samples along a side that it accepts for a square terrain or a tile, rising. */
  readonly sides: readonly number[];
  /** The vertices for a map, where they are not a whole number of such squares. */
  lattice?(grid: Grid, tileSize?: number): VertexGrid | undefined;
  /** Refuses vertices that it cannot take. */
  check?(lattice: VertexGrid, tileSize?: number): void;
  readonly tiles: TileRules;
  /** The vertices from the world's origin, east and south, to the terrain's north-west vertex. */
  corner(whole: VertexGrid, tileSize?: number): Pair;
}

/** The files that one game engine imports. */
export interface Target {
  /** Refuses a pattern of names in which it would not find the tiles. */
  checkTileName?(pattern: string): void;
  /** Says how to place tiles that start so many samples apart, if that is not done in metres. */
  placing?(step: number): string;
  /** The formats that it imports heights from, best first, and the options that each needs. */
  readonly formats: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** True if it does not tell a file's format by the extension. */
  readonly anyExtension?: boolean;
  /** Formats that look right for it but are not, and why. */
  readonly traps: Readonly<Record<string, string>>;
  /** The convention of its normal maps. */
  readonly green: "opengl" | "directx";
  /** The layers in each image of weights, if it takes several images. */
  readonly layersPerImage?: 1 | 4;
  readonly space: Space;
  /** The values to type. Refuses heights for which there are none. */
  settings(written: Written): ImportSettings;
  /** Says which of the values are not the same for every tile, apart from its position. */
  exceptions?(written: Written): string | undefined;
}

/** The options of the raw files that most engines read. */
export const RAW = { endian: "little", rowOrder: "north" };

/** Why a PNG is no heightmap for Godot. */
export const GODOT_PNG = "reads a PNG as 8 bits";
