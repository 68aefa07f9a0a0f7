import { markingHoles } from "./statistics.ts";
import { blame, UsageError } from "../core/errors.ts";
import { flag } from "../core/options/kinds.ts";
import { cellSize, heights, integer } from "../core/options/numbers.ts";
import { checkOptions, type Option } from "../core/options/option.ts";
import { counted } from "../core/text.ts";
import type { Definition, Opened } from "../core/definition.ts";
import { copyRegion, MAX_HEIGHT } from "../core/field.ts";
import type { Georeference } from "../core/georeference.ts";
import { checkSize, type Grid, MAX_SIDE, type Pair, wholeOf } from "../core/grid.ts";
import { Terrain } from "../core/terrain.ts";

/** Heights in memory. It is also a terrain, so any node can work on it. */
export class Heightmap extends Terrain {
  /** Cells along x. */
  readonly width: number;
  /** Cells along y. */
  readonly height: number;
  /** A cell's size along x and y, in metres. */
  readonly cell: Pair;
  /** The heights, row by row from the top; NaN is a hole. The next build sees any change. */
  readonly data: Float32Array;
  /** True for heights on a 0..1 scale, false for metres. */
  readonly relative: boolean;
  /** Bounds that the heights were within when the heightmap was made. */
  readonly range: Pair;

  /** Where on the earth the cells lie, if a file said so. */
  readonly geo: Georeference | undefined;

  /** Heightmaps come from `build` and `heightmap`. */
  constructor(grid: Grid, data: Float32Array, relative: boolean, range?: Pair) {
    super(HEIGHTMAP, { grid, data, relative, range });
    this.width = grid.width;
    this.height = grid.height;
    this.cell = grid.cell;
    this.geo = grid.geo;
    this.data = data;
    this.relative = relative;
    this.range = range ?? boundsOf(data);
    Object.freeze(this);
  }
}

/** Options for {@linkcode heightmap}. */
export interface HeightmapOptions {
  /** Cells along x. */
  width: number;
  /** Cells along y. */
  height: number;
  /** The heights, row by row from the top; NaN is a hole. They are not copied. */
  data: Float32Array;
  /** A cell's size along x and y, in metres. Default: 1. */
  cell?: number | Pair;
  /** True for heights on a 0..1 scale. Default: they are metres. */
  relative?: boolean;
  /** Bounds to give the terrain. They widen to hold the data. */
  range?: Pair;
}

/**
 * Makes a terrain of your own heights.
 *
 * @example
 * ```ts
 * import { build, heightmap, smooth } from "../../mod.ts";
 * const mine = heightmap({ width: 3, height: 2, data: Float32Array.of(0, 9, 0, 0, 0, 0) });
 * await build(smooth(mine));
 * ```
 */
export function heightmap(options: HeightmapOptions): Heightmap {
  const { width, height, data, cell, relative, range } = checkOptions("heightmap", FIELDS, options);
  const grid = { width, height, cell: cell ?? [1, 1] as const, cellAssumed: !cell };
  try {
    checkSize(grid, UsageError);
    if (data.length !== width * height) {
      const size = `${counted(width * height, "height")} for ${width} × ${height} cells`;
      throw new UsageError(`data must hold ${size}, got ${data.length}`);
    }
  } catch (error) {
    throw blame("heightmap", error);
  }
  return new Heightmap(grid, data, relative, range ?? (relative ? [0, 1] : undefined));
}

const FIELDS = {
  width: integer("Cells along x.", { min: 1, max: MAX_SIDE, required: true }),
  height: integer("Cells along y.", { min: 1, max: MAX_SIDE, required: true }),
  data: {
    kind: "list",
    summary: "The heights.",
    required: true,
    allowed: "a Float32Array",
    schema: {},
    parse: (word) => word,
    accept: (value) => value instanceof Float32Array ? value : undefined,
  } as Option<Float32Array>,
  cell: cellSize("A cell's size."),
  relative: flag("True for heights on a 0..1 scale."),
  range: heights("Bounds to give the terrain.", { order: "not-falling" }),
};

interface Stored {
  grid: Grid;
  data: Float32Array;
  relative: boolean;
  range?: Pair;
}

const HEIGHTMAP: Definition = {
  role: "source",
  name: "heightmap",
  summary: "Heights in memory.",
  options: {},
  open: ({ options: { grid, data, relative, range } }: { options: Stored }): Opened => ({
    grid,
    relative,
    // `holes` is left out so that the data is scanned: its owner may have changed it.
    range,
    label: "a heightmap",
    origins: [data],
    async read(out, { parallel }) {
      copyRegion(out, { ...wholeOf(grid), data });
      await parallel(markingHoles, out, out);
    },
  }),
};

function boundsOf(data: Float32Array): Pair {
  let low = Infinity, high = -Infinity;
  for (let i = 0; i < data.length; i++) {
    const height = data[i];
    if (height < low && height >= -MAX_HEIGHT && height <= MAX_HEIGHT) low = height;
    if (height > high && height >= -MAX_HEIGHT && height <= MAX_HEIGHT) high = height;
  }
  return low <= high ? [low, high] : [0, 0];
}
