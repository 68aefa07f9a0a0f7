import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { concat, viewOf } from "../../files/content.ts";
import type { Crs } from "../../../core/georeference.ts";
import type { Grid } from "../../../core/grid.ts";
import { shortestDecimal } from "../decimal.ts";
import type { Raster } from "../format.ts";
import { fitsGlobe, placed, type Placement, placementOf } from "../placement.ts";
import { isGeoreference } from "../raw/sidecar.ts";
import { checkClaim, damaged, type Size, textAt, viewAt } from "../rasters.ts";

/** The bytes before the extension, which is a list of named blocks. */
const HEADER_BYTES = 28;
const BLOCK_HEAD = 24;
const MAX_EXTENSION = 2 ** 24;

/** Our block for a map in feet, whose heights would otherwise be taken for feet too. */
const IN_METRES = "drumlin-metres";

/** Our block for a system that has no EPSG code: the length of its keys as JSON, and then that. */
const SYSTEM = "drumlin-system";

/** The metres in each unit that the extents can have. Unit 0 is degrees. */
const UNITS = [1, 1, 0.3048, 1200 / 3937];

/** What the start of a file says. */
export interface Hf2Header extends Size {
  tile: number;
  cell: number;
  /** Where the first tile is. */
  start: number;
}

/** Reads the part before the extension. */
export function readHeader(bytes: Bytes): Hf2Header {
  if (textAt(bytes, 0, 6) !== "HF2\0\0\0") {
    throw new DrumlinError(`${bytes.label} is not an HF2 heightfield of version 0`);
  }
  const view = viewAt(bytes, 0, HEADER_BYTES);
  const header = {
    width: view.getUint32(6, true),
    height: view.getUint32(10, true),
    tile: view.getUint16(14, true),
    cell: view.getFloat32(20, true),
    start: HEADER_BYTES + view.getUint32(24, true),
  };
  checkClaim(bytes, header);
  if (header.tile < 8) throw damaged(bytes, `its tiles are ${header.tile} cells wide`);
  if (header.start > MAX_EXTENSION) throw damaged(bytes, "its header is too long");
  return header;
}

/** Where the data of each of the extension's blocks starts. */
function blocksOf(bytes: Bytes, header: Hf2Header): Map<string, number> {
  const blocks = new Map<string, number>();
  for (let at = HEADER_BYTES; at + BLOCK_HEAD <= header.start;) {
    blocks.set(textAt(bytes, at + 4, 16).split("\0")[0], at + BLOCK_HEAD);
    at += BLOCK_HEAD + viewAt(bytes, at + 20, 4).getUint32(0, true);
  }
  return blocks;
}

/** Whether the file says that its heights are metres. */
export function statesMetres(bytes: Bytes, header: Hf2Header): boolean {
  return blocksOf(bytes, header).has(IN_METRES);
}

/** The cell and position, from the extension if it has them. */
export function readPlace(bytes: Bytes, header: Hf2Header): Pick<Raster, "cell" | "geo"> {
  const blocks = blocksOf(bytes, header);
  const code = (name: string) =>
    blocks.has(name) ? viewAt(bytes, blocks.get(name)!, 2).getUint16(0, true) : undefined;

  const unit = code("georef-extents");
  if (unit === undefined) {
    const cell = shortestDecimal(header.cell);
    return cell > 0 && cell < Infinity ? { cell: [cell, cell] } : {};
  }
  const view = viewAt(bytes, blocks.get("georef-extents")! + 2, 32);
  const [west, east, south, north] = [0, 8, 16, 24].map((at) => view.getFloat64(at, true));
  const step = [(east - west) / header.width, (north - south) / header.height] as const;
  const placement = { west, south, step };
  const geographic = unit === 0;
  const sized = step.every((size) => size > 0 && size < Infinity);
  if (!sized || !UNITS[unit] || (geographic && !fitsGlobe(placement, header))) {
    throw damaged(bytes, "its extents are no place on a map");
  }
  const wgs84 = geographic && code("georef-datum") === 6326;
  const epsg = code("georef-epsg-prj") || (wgs84 ? 4326 : undefined);
  const named = geographic || epsg || unit > 1, crs = { geographic, epsg, unit: UNITS[unit] };
  if (!blocks.has(SYSTEM)) return placed(placement, header, named ? crs : undefined);
  const json = viewAt(bytes, blocks.get(SYSTEM)! + 2, code(SYSTEM)!);
  try {
    const keys = JSON.parse(new TextDecoder().decode(json));
    const place = placed(placement, header, { ...crs, keys });
    if (isGeoreference(place.geo)) return place;
  } catch {
    // It is refused below.
  }
  throw damaged(bytes, "its coordinate system is malformed");
}

/** A map in a unit that has no code here keeps its cell size, and loses its position. */
export function placementToWrite(grid: Grid): Placement {
  const placement = placementOf(grid);
  return unitCode(placement.crs) > 0 ? placement : placementOf({ ...grid, geo: undefined });
}

function unitCode(crs: Crs | undefined): number {
  return UNITS.findLastIndex((metres) => Math.abs((crs?.unit ?? 1) - metres) < 1e-7);
}

/** The header and its extension. */
export function headerBytes(grid: Grid, tile: number, precision: number): Uint8Array {
  const { width, height, cell } = grid;
  const { west, south, step, crs } = placementToWrite(grid);
  const blocks = [];
  // Only the extents can tell of cells that are not square.
  if (crs || west || south || step[0] !== step[1]) {
    const edges = [west, west + width * step[0], south, south + height * step[1]];
    blocks.push(block("georef-extents", crs?.geographic ? 0 : unitCode(crs), edges));
  }
  if (crs?.epsg === 4326) blocks.push(block("georef-datum", 6326));
  if (crs?.epsg && crs.epsg < 2 ** 15) blocks.push(block("georef-epsg-prj", crs.epsg));
  const json = new TextEncoder().encode(crs?.epsg ? "" : JSON.stringify(crs?.keys) ?? "");
  if (json.length > 0 && json.length < 2 ** 16) blocks.push(block(SYSTEM, json.length, [], json));
  if (unitCode(crs) > 1) blocks.push(block(IN_METRES, 1));

  const bytes = concat([new Uint8Array(HEADER_BYTES), ...blocks]);
  new TextEncoder().encodeInto("HF2", bytes);
  const view = viewOf(bytes);
  view.setUint32(6, width, true);
  view.setUint32(10, height, true);
  view.setUint16(14, tile, true);
  view.setFloat32(16, precision, true);
  view.setFloat32(20, (cell[0] + cell[1]) / 2, true);
  view.setUint32(24, bytes.length - HEADER_BYTES, true);
  return bytes;
}

function block(
  name: string,
  code: number,
  numbers: number[] = [],
  text: Uint8Array = new Uint8Array(),
): Uint8Array {
  const bytes = new Uint8Array(BLOCK_HEAD + 2 + 8 * numbers.length + text.length);
  bytes.set(text, bytes.length - text.length);
  new TextEncoder().encodeInto(`bin\0${name}`, bytes);
  const view = viewOf(bytes);
  view.setUint32(20, bytes.length - BLOCK_HEAD, true);
  view.setUint16(BLOCK_HEAD, code, true);
  numbers.forEach((number, i) => view.setFloat64(BLOCK_HEAD + 2 + 8 * i, number, true));
  return bytes;
}
