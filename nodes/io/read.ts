import { checkReading, openFile } from "../../lib/io/formats/reading.ts";
import { FORMAT_NAMES, type FormatName } from "../../lib/io/formats/table.ts";
import { MAX_HEIGHT } from "../../lib/core/field.ts";
import { MAX_SIDE, type Pair } from "../../lib/core/grid.ts";
import { type Source, source } from "../../lib/engine/node.ts";
import { choice, flag, text } from "../../lib/core/options/kinds.ts";
import {
  cellSize,
  heights,
  integer,
  mapSize,
  number,
  numberOr,
} from "../../lib/core/options/numbers.ts";

export type { FormatName };

/** Options for {@linkcode read}. */
export interface ReadOptions {
  /** Width and height of a raw file, in cells. Default: what its sidecar says, or a square. */
  size?: number | Pair;
  /** Size of a cell in metres, which also grids scattered points. Default: the file's, or 1. */
  cell?: number | Pair;
  /** The file's coordinate system, such as EPSG:32633. Default: what the file says. */
  crs?: string;
  /** Metres that black and white stand for. Default: what the file says, or relative heights. */
  range?: Pair;
  /** The file's format. Default: what its first bytes or its extension show. */
  format?: FormatName;
  /** Byte order of a raw file. Default: what its sidecar says, or what looks like ground. */
  endian?: "little" | "big";
  /** The edge whose row comes first in a raw file. Default: what its sidecar says, or north. */
  rowOrder?: "north" | "south";
  /** The channel of a colour image that holds the heights. */
  channel?: "red" | "green" | "blue" | "alpha";
  /** Metres that black stands for in a code such as Terrain-RGB. Default: the format's. */
  base?: number;
  /** Metres that one level of blue stands for in such a code. Default: the format's. */
  step?: number;
  /** Whether a raw file's or a code's whole numbers have a sign. Default: what they look like. */
  signed?: boolean;
  /** The unit of the heights in a GIS file or text. Default: what the file says. */
  unit?: "m" | "ft" | "us-ft";
  /** A value that marks a hole, as stored. With none, usual ones such as -9999 stay heights. */
  nodata?: number | "none";
  /** Cells that neighbours in a set of numbered tiles share. Default: what their edges show. */
  shared?: number;
  /** The zoom level to read from web tiles. Default: the deepest. */
  zoom?: number;
}

/**
 * Reads a heightmap from a file.
 *
 * @example
 * ```ts
 * import { build, read } from "../../mod.ts";
 * const bytes = new Uint8Array(Uint16Array.of(0, 100, 200, 300, 400, 65535).buffer);
 * await build(read(bytes, { format: "r16", size: [3, 2], range: [0, 28] }));
 * ```
 */
export const read: Source<ReadOptions> = source({
  name: "read",
  url: import.meta.url,
  summary: "Reads a heightmap from a file.",
  details: "It takes PNG, JPEG, WebP, BMP, TGA, TIFF and GeoTIFF, Terrain-RGB and Terrarium " +
    "tiles, EXR, raw files, ENVI and ESRI rasters, and the grids of other terrain tools, also " +
    "in a .gz or a .zip. An image or a raw file of whole numbers that " +
    "states no scale gives relative heights, from 0 for black to 1 for white, unless `range` " +
    "makes them metres. A fully transparent cell is a hole, and so is a usual no-data value that " +
    "stands far apart from the other heights. A folder, or a name with `*` " +
    "or with `{x}` and `{y}`, reads a set of tiles as one terrain. With `{z}` too, or as `.pmtiles`, they are web tiles.",
  options: {
    size: mapSize(
      "Width and height of a raw file, in cells. Default: what its sidecar says, or a square.",
    ),
    cell: cellSize(
      "Size of a cell in metres, which also grids scattered points. Default: the file's, or 1.",
    ),
    crs: text(
      "The file's coordinate system, such as EPSG:32633. Default: what the file says.",
      "a code such as EPSG:32633, or well-known text",
    ),
    range: heights(
      "Metres that black and white stand for. Default: what the file says, or relative heights.",
      { order: "not-falling", unit: "m" },
    ),
    format: choice(
      "The file's format. Default: what its first bytes or its extension show.",
      FORMAT_NAMES,
    ),
    endian: choice(
      "Byte order of a raw file. Default: what its sidecar says, or what looks like ground.",
      ["little", "big"],
    ),
    rowOrder: choice(
      "The edge whose row comes first in a raw file. Default: what its sidecar says, or north.",
      ["north", "south"],
    ),
    channel: choice(
      "The channel of a colour image that holds the heights.",
      ["red", "green", "blue", "alpha"],
    ),
    base: number(
      "Metres that black stands for in a code such as Terrain-RGB. Default: the format's.",
      { min: -MAX_HEIGHT, max: MAX_HEIGHT, unit: "m" },
    ),
    step: number(
      "Metres that one level of blue stands for in such a code. Default: the format's.",
      {
        min: 1e-6,
        max: 50,
        unit: "m",
      },
    ),
    signed: {
      ...flag(
        "Whether a raw file's or a code's whole numbers have a sign. Default: what they look like.",
      ),
      default: undefined,
    },
    unit: choice("The unit of the heights in a GIS file or text. Default: what the file says.", [
      "m",
      "ft",
      "us-ft",
    ]),
    nodata: numberOr(
      "none",
      "A value that marks a hole, as stored. With none, usual ones such as -9999 stay heights.",
    ),
    shared: integer(
      "Cells that neighbours in a set of numbered tiles share. Default: what their edges show.",
      { min: 0, max: MAX_SIDE, unit: "cells" },
    ),
    zoom: integer("The zoom level to read from web tiles. Default: the deepest.", {
      min: 0,
      max: 30,
    }),
  },
  settle: (options) => checkReading(options),
  open: ({ file, options, ...tools }) => openFile(file, options, tools),
});
