import { type WaterLevel, waterRow } from "../../../lib/algorithms/water_level.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import {
  between,
  type Grid,
  intersection,
  type Pair,
  type Region,
  resized,
  wholeOf,
} from "../../../lib/core/grid.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import type { Resources } from "../../../lib/core/portable.ts";
import type { Part } from "../../../lib/core/spec.ts";
import {
  packPicture,
  type PictureLayout,
  type PicturePiece,
} from "../../../lib/io/formats/picture/pack.ts";
import { pictureSaver } from "../../../lib/io/formats/picture/save.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { paint, type Painter } from "../../../lib/render/albedo/paint.ts";
import type { Painting } from "../../../lib/render/albedo/wear.ts";
import { waterColour, waterOpacity, waterOver } from "../../../lib/render/water.ts";
import { MAX_TEXTURE, USUAL_TEXTURE } from "./limits.ts";
import type { Water } from "./shores.ts";
import { placeOf } from "./surface.ts";

/** A picture that lies on a surface. */
export interface Texture {
  /** A PNG, in pieces. */
  png: Uint8Array[];
  size: Pair;
  /** A slope and an offset that give u from a vertex's x in metres, and the same for v from z. */
  mapping: [Pair, Pair];
}

/** The piece of a map that a file's textures are for. */
export interface Piece {
  input: Input;
  region: Region;
  /** The longer side of a full piece in cells, so that all tiles get pixels of one size. */
  side: number;
  /** What holds the textures' memory. */
  held: Resources;
}

interface Work {
  field: Field;
  /** The painting's, and last the water's surface if there is one. */
  others: readonly Field[];
  layout: PictureLayout;
  painter?: Painter;
  water?: { level: WaterLevel; hasSurface: boolean; metres: number };
}

/** The ground's texture, `pixels` along a piece's side. Any `water` is painted over its bed. */
export async function groundTexture(
  piece: Piece,
  painting: Painting,
  { pixels, water }: { pixels?: number; water?: Water },
  tools: Tools,
): Promise<Texture> {
  const grid = textureGrid(piece, pixels ?? Math.min(piece.side, USUAL_TEXTURE));
  const fitted = grid ? await painting.on(grid) : painting;
  return await textureOf(piece, fitted.input, fitted, water, tools);
}

/** The water's texture: its colour and opacity by depth, and clear on dry ground. */
export async function waterTexture(piece: Piece, water: Water, tools: Tools): Promise<Texture> {
  const { input, side } = piece;
  const grid = !input.grid.endless && textureGrid(piece, Math.min(side, MAX_TEXTURE));
  const source = grid ? await input.on(grid, { matching: true }) : input;
  return await textureOf(piece, source, undefined, water, tools);
}

/** The grid that has so many cells along a piece's side, unless the map's own does. */
function textureGrid({ input: { grid }, side }: Piece, pixels: number): Grid | undefined {
  const along = (cells: number) => Math.max(1, Math.round(cells * pixels / side));
  return pixels === side ? undefined : resized(grid, along(grid.width), along(grid.height));
}

async function textureOf(
  { input, region, held }: Piece,
  source: Input,
  painting: Painting | undefined,
  water: Water | undefined,
  tools: Tools,
): Promise<Texture> {
  const { grid } = source, own = input.grid;
  const scale = source === input ? [1, 1] : [grid.width / own.width, grid.height / own.height];
  const pixelAt = (cell: number, axis: number) => (cell + 0.5) * scale[axis] - 0.5;
  // All of the region's cells, and the pixels on both sides of a seam, so that tiles blend alike.
  const spare = scale.map((pixels) => Math.max(0, (pixels - 1) / 2));
  const first = (cell: number, axis: number) => Math.floor(pixelAt(cell, axis) - spare[axis]);
  const end = (cell: number, axis: number) => Math.ceil(pixelAt(cell - 1, axis) + spare[axis]) + 1;
  const { x, y, width, height } = region;
  const area = intersection(
    wholeOf(grid),
    between(first(x, 0), first(y, 1), end(x + width, 0), end(y + height, 1)),
  );
  const surface = source === input
    ? water?.surface
    : await water?.surface?.on(grid, { matching: true });
  const beside = [...painting?.beside ?? [], ...surface ? [surface] : []];
  const png: Uint8Array[] = [];
  const keep: Part["save"] = async (content) => {
    for await (const bytes of content as AsyncIterable<Uint8Array>) {
      held.use(tools.hold(bytes.length, "it keeps a texture until the mesh is saved"));
      png.push(bytes.slice());
    }
  };
  const save = pictureSaver(
    source,
    { channels: painting ? 3 : 4, reach: painting?.reach ?? 1, beside },
    { note: tools.note, engine: undefined },
  );
  const what = {
    painter: painting?.painter,
    water: water && { level: water.level, hasSurface: !!surface, metres: input.metresPerUnit() },
  };
  await save(
    { area, file: undefined, save: keep },
    ({ rows, field, others }, layout, split) =>
      tools.parallel(texturing, rows, { ...what, field, others, layout }, split),
  );

  const size: Pair = [area.width, area.height], corner = placeOf(own, region.x, region.y);
  const mapping = (["x", "y"] as const).map((name, axis) => {
    const slope = scale[axis] / own.cell[axis] / size[axis];
    const atCorner = (pixelAt(region[name], axis) + 0.5 - area[name]) / size[axis];
    return [slope, atCorner - slope * corner[axis]] as Pair;
  });
  return { png, size, mapping: mapping as [Pair, Pair] };
}

/** Draws a band of a texture, and compresses it. */
export const texturing: Kernel<Work, PicturePiece> = withZlib(
  kernel(import.meta.url, (band, work) => {
    const { field, others, layout, painter } = work;
    const pixels = new Uint8Array(band.width * band.height * layout.channels);
    if (painter) paint(pixels, band, painter, field, others);
    if (work.water) drawWater(pixels, band, work);
    return packPicture(pixels, band.width, layout);
  }),
);

function drawWater(pixels: Uint8Array, band: Region, { field, others, painter, water }: Work) {
  const { level, hasSurface, metres } = water!, surface = hasSurface ? others.at(-1) : undefined;
  const { x, y, width, height } = band, rgb = new Float32Array(3);
  const around = intersection(field, between(x - 1, y - 1, x + width + 1, y + height + 1));
  const levels = { ...around, data: new Float32Array(around.width * around.height) };
  for (let j = around.y; j < around.y + around.height; j++) {
    waterRow(rowOf(levels, j), field, surface, level, j, around);
  }
  const shift = x - around.x, last = around.y + around.height - 1;
  for (let j = y, at = 0; j < y + height; j++) {
    const heights = rowOf(field, j, band);
    const rows = [Math.max(j - 1, around.y), j, Math.min(j + 1, last)].map((n) => rowOf(levels, n));
    const isWet = (i: number) =>
      i >= 0 && i < around.width &&
      !(Number.isNaN(rows[0][i]) && Number.isNaN(rows[1][i]) && Number.isNaN(rows[2][i]));
    for (let i = 0; i < width; i++, at += painter ? 3 : 4) {
      const k = shift + i, depth = (rows[1][k] - heights[i]) * metres;
      if (!painter) {
        waterColour(rgb, depth);
        // A shore is not clear, so that the water ends where the meshes cross.
        const shows = depth >= 0 || isWet(k - 1) || isWet(k) || isWet(k + 1);
        pixels[at + 3] = shows ? 255 * waterOpacity(depth) + 0.5 : 0;
      } else if (depth >= 0) waterOver(rgb, depth, pixels, at);
      else continue;
      for (let c = 0; c < 3; c++) pixels[at + c] = rgb[c] + 0.5;
    }
  }
}
