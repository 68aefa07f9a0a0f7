import { copyHeights } from "./statistics.ts";
import { blame, UsageError } from "../core/errors.ts";
import { flag } from "../core/options/kinds.ts";
import { cellSize, heights, integer, pair } from "../core/options/numbers.ts";
import { checkOptions, type Option } from "../core/options/option.ts";
import { counted } from "../core/text.ts";
import type { Definition, Opened } from "../core/definition.ts";
import { MAX_HEIGHT } from "../core/field.ts";
import type { Georeference } from "../core/georeference.ts";
import { checkSize, type Grid, MAX_SIDE, type Pair, wholeOf } from "../core/grid.ts";
import { Terrain } from "../core/terrain.ts";
import { guessHeight } from "../core/world.ts";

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
  /** The top left corner of the first cell, in metres east and south of the world's origin. */
  readonly origin: Pair;
  /** The metres that 1 in `data` stands for: the world's `height` if it is relative, or else 1. */
  readonly metresPerUnit: number;
  /** Where on the earth the cells lie, if a file said so. */
  readonly geo: Georeference | undefined;

  /** Heightmaps come from `build` and `heightmap`. */
  constructor(
    grid: Grid,
    data: Float32Array,
    relative: boolean,
    range?: Pair,
    relativeHeight?: number,
  ) {
    super(HEIGHTMAP, { grid, data, relative, range, relativeHeight });
    this.width = grid.width;
    this.height = grid.height;
    this.cell = grid.cell;
    this.geo = grid.geo;
    this.data = data;
    this.relative = relative;
    this.range = range ?? boundsOf(data);
    this.origin = grid.origin ?? [0, 0];
    this.metresPerUnit = relative ? relativeHeight ?? guessHeight(grid) : 1;
    Object.freeze(this);
  }

  /**
   * The height in metres at a point `x` metres east and `y` south of the world's origin. The ground
   * is the triangles that three.js's `PlaneGeometry` makes between the cells' centres, continued
   * over the outer half cell. It is NaN in a hole, and beyond the heightmap's cells.
   */
  heightAt(x: number, y: number): number {
    POINT[0] = x;
    POINT[1] = y;
    findPlane(this);
    return PLANE[0] * this.metresPerUnit;
  }

  /**
   * The unit normal of the triangle that `heightAt` finds there, as east, up and south: the x, y
   * and z of three.js and glTF. Where there is no height, all three are NaN.
   */
  normalAt(x: number, y: number): [number, number, number] {
    POINT[0] = x;
    POINT[1] = y;
    findPlane(this);
    const east = PLANE[1] * this.metresPerUnit / this.cell[0];
    const south = PLANE[2] * this.metresPerUnit / this.cell[1];
    const up = 1 / Math.sqrt(east * east + 1 + south * south);
    return [0 - east * up, up, 0 - south * up];
  }
}

/**
 * What `findPlane` takes and gives: x and y, and then a height and its rise per cell east and south.
 * Passed as arguments or returned, the numbers would be boxed on the heap in every call.
 */
const POINT = new Float64Array(2), PLANE = new Float64Array(3);

/** A point within this share of a cell of an edge is on it, so that rounding cannot lose it. */
const TOLERANCE = 1e-6;

/** Fills `PLANE` from the triangle under `POINT`, or with NaN if there is none. */
function findPlane(map: Heightmap): void {
  const { data, width, height, origin, cell } = map;
  const u = (POINT[0] - origin[0]) / cell[0] - 0.5, v = (POINT[1] - origin[1]) / cell[1] - 0.5;
  const inside = Math.abs(u - (width - 1) / 2) <= width / 2 + TOLERANCE &&
    Math.abs(v - (height - 1) / 2) <= height / 2 + TOLERANCE;
  const toEast = width > 1 ? 1 : 0, toSouth = height > 1 ? width : 0;
  // A point on the rim of a hole lies in up to four squares, of which only some are ground.
  for (let side = 0; inside && side < 4; side++) {
    const i = Math.max(0, Math.min(Math.floor(u + (side & 1 ? -1 : 1) * TOLERANCE), width - 2));
    const j = Math.max(0, Math.min(Math.floor(v + (side & 2 ? -1 : 1) * TOLERANCE), height - 2));
    const k = j * width + i, s = u - i, t = v - j;
    const nw = data[k], ne = data[k + toEast];
    const sw = data[k + toSouth], se = data[k + toSouth + toEast];
    // The diagonal runs from north-east to south-west, unless one of those is a hole.
    const flipped = Number.isNaN(ne + sw), past = flipped ? t - s : s + t - 1;
    const north = Math.abs(past) > TOLERANCE ? past < 0 : !Number.isNaN(flipped ? ne : nw);
    const west = north !== flipped;
    const eastward = north ? ne - nw : se - sw, southward = west ? sw - nw : se - ne;
    if (Number.isNaN(eastward + southward)) continue;
    const corner = north ? (west ? nw : ne) : (west ? sw : se);
    PLANE[0] = corner + (west ? s : s - 1) * eastward + (north ? t : t - 1) * southward;
    PLANE[1] = eastward;
    PLANE[2] = southward;
    return;
  }
  PLANE.fill(NaN);
}

/** Options for {@linkcode heightmap}. */
export interface HeightmapOptions {
  /** Cells along x. */
  width: number;
  /** Cells along y. */
  height: number;
  /** The heights, row by row from the top; NaN is a hole. They are not copied, so leave them alone during a build. */
  data: Float32Array;
  /** A cell's size along x and y, in metres. Default: 1. */
  cell?: number | Pair;
  /** True for heights on a 0..1 scale, false for metres. Default: false. */
  relative?: boolean;
  /** Bounds to give the terrain. They widen to hold the data. */
  range?: Pair;
  /** The top left corner of the first cell, in metres east and south. Default: 0, 0. */
  origin?: Pair;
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
  const { width, height, data, cell, relative, range, origin } = checkOptions(
    "heightmap",
    fields(),
    options,
  );
  const grid = { width, height, cell: cell ?? [1, 1] as const, cellAssumed: !cell, origin };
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

/** A function, as a bundler would keep a constant that is made by calls. */
const fields = () => ({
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
  origin: pair("The top left corner of the first cell.", { unit: "m" }),
});

interface Stored {
  grid: Grid;
  data: Float32Array;
  relative: boolean;
  range?: Pair;
  relativeHeight?: number;
}

const HEIGHTMAP: Definition = {
  role: "source",
  name: "heightmap",
  summary: "Heights in memory.",
  options: {},
  open: (
    { options: { grid, data, relative, range, relativeHeight } }: { options: Stored },
  ): Opened => ({
    relativeHeight,
    grid,
    relative,
    // `holes` is left out so that the data is scanned: its owner may have changed it.
    range,
    label: "a heightmap",
    origins: [data],
    read: (out, tools) => copyHeights(out, { ...wholeOf(grid), data }, tools),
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
