import type { Input, Split, Strip, StripOptions, Tools } from "../../../core/definition.ts";
import { UsageError } from "../../../core/errors.ts";
import { checkSize, type Grid, MAX_FILE_CELLS, type Pair, resized } from "../../../core/grid.ts";
import { partGrid } from "../../../core/place/part_grid.ts";
import type { Part } from "../../../core/spec.ts";
import { figure } from "../../../core/text.ts";
import { batchesOf } from "../encode_area.ts";
import { chunk, joinPng, type Piece, rowsPerPiece } from "../png/encode.ts";
import { isTiff } from "./name.ts";
import type { PictureLayout, PicturePiece } from "./pack.ts";
import { type PictureTools, placerOf } from "./place.ts";

/** What a picture is like, and what it is drawn from. */
export interface Picture extends Pick<StripOptions, "reach" | "beside"> {
  channels: 1 | 3 | 4;
  /** True if a fourth channel is alpha, or if a grey of 0 is a hole. */
  transparent?: boolean;
  /** True if it is made to be looked at, so that a PNG of the whole map has true proportions. */
  viewed?: boolean;
}

/** Gives a piece for each band of the split, from `packPicture`. */
export type Draw = (strip: Strip, layout: PictureLayout, split: Split) => Promise<PicturePiece[]>;

/** A picture is drawn about this many pixels at a time, which bounds what waits to be saved. */
const PIXELS_AT_ONCE = 2 ** 22;

/** What drawing and compressing a band may allocate for each pixel. */
const BYTES_PER_PIXEL = 40;

/** Cells that are this near to square look square. */
const SQUARE_ENOUGH = 0.02;

/** A map that spans more degrees of latitude than this has no true proportions. */
const MOST_LATITUDES = 60;

/** Gives the function that saves a part as an 8-bit picture, in place: a PNG, or a GeoTIFF. */
export function pictureSaver(
  input: Input,
  { channels, transparent, viewed, ...stripping }: Picture,
  tools: PictureTools,
): (part: Part, draw: Draw) => Promise<void> {
  const place = placerOf(tools);
  return async (part, draw) => {
    const { area } = part, tiff = isTiff(part.file), cells = await partGrid(input.grid, area);
    // Tiles and an engine's textures must lie cell on cell with the heights.
    const fitted = viewed && !tiff && !part.tileSize && !tools.engine;
    const grid = fitted ? inTrueProportions(cells, tools) : cells;
    const layout: PictureLayout = {
      width: grid.width,
      height: area.height,
      depth: 8,
      channels,
      tiff,
    };
    const width = Math.max(grid.width, area.width), rows = rowsPerPiece({ ...layout, width });
    const split = { rows, scratch: BYTES_PER_PIXEL * width * Math.min(rows, area.height) };
    const atOnce = rows * Math.ceil(PIXELS_AT_ONCE / width / rows);
    async function* pieces<P extends PicturePiece>() {
      for await (const strip of input.strips({ ...stripping, area, rows })) {
        for (const batch of batchesOf(strip.rows, atOnce)) {
          yield* await draw({ ...strip, rows: batch }, layout, split) as P[];
        }
      }
    }
    if (tiff) {
      const { pictureTiff } = await import("../tiff/picture.ts");
      await part.save(pictureTiff(grid, { channels, rows, transparent }, pieces<Uint8Array>()));
      return;
    }
    const chunks = channels === 1 && transparent ? [chunk("tRNS", Uint8Array.of(0, 0))] : [];
    await part.save(joinPng(layout, pieces<Piece>(), chunks));
    place(part, grid);
  };
}

/**
 * A cell in its system's own units, where those set the map's shape: a projection has chosen one,
 * and in degrees no one shape is true over many latitudes.
 */
function drawnCell({ geo, height }: Grid): Pair | undefined {
  if (!geo?.crs) return undefined;
  const { transform: [, a, b, , c, d], crs: { geographic, unit = 1 } } = geo;
  const tall = Math.abs(d) * height * unit > MOST_LATITUDES;
  return !geographic || tall ? [Math.hypot(a, c), Math.hypot(b, d)] : undefined;
}

/** The same rows, in as many columns as make the pixels square. */
function inTrueProportions(grid: Grid, { note }: Pick<Tools, "note">): Grid {
  const drawn = drawnCell(grid), { height } = grid, cell = drawn ?? grid.cell;
  const width = Math.max(1, Math.round(grid.width * cell[0] / cell[1]));
  if (Math.abs(cell[0] / cell[1] - 1) <= SQUARE_ENOUGH || width === grid.width) return grid;
  checkSize({ width, height }, UsageError, MAX_FILE_CELLS);
  const sides = cell.map((side) => figure(side, 3)).join(" × ");
  const how = drawn ? "the proportions of its system" : `true proportions for cells of ${sides} m`;
  note(`${width} × ${height} pixels, in ${how}`, { width, height });
  return resized(grid, width, height);
}
