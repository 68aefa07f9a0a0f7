import { messageOf } from "../../../core/errors.ts";
import { type Bytes, openBytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import type { Hints, Raster } from "../format.ts";
import {
  checkClaim,
  damaged,
  fromMemory,
  heldWhole,
  holdWhole,
  textAt,
  viewAt,
} from "../rasters.ts";
import { metresPerHeight } from "../vertical.ts";
import { loadZlib, zlib } from "../zlib.ts";
import { type Hf2Header, readHeader, readPlace, statesMetres } from "./header.ts";

/** Deflate cannot shrink anything by more than this. */
const BEST_RATIO = 1032;

/** Opens a heightfield, gzipped or not. */
export async function openHf2(file: Bytes, { unit }: Hints, tools: Tools): Promise<Raster> {
  const bytes = textAt(file, 0, 1) === "\x1f" ? await unzipped(file, tools) : file;
  const header = readHeader(bytes);
  const { width, height, tile } = header;
  checkClaim(bytes, header, bytes.length - header.start);
  const place = readPlace(bytes, header);
  // GDAL's `.aux.xml` says "m" for any HF2 file, whatever went into it, so it is not asked.
  const own = statesMetres(bytes, header) ? { metres: 1 } : undefined;
  const metresPerSample = metresPerHeight([own], place.geo?.crs, unit, tools.note);

  holdWhole(file, header, tools);
  const data = new Float32Array(width * height);
  let at = header.start;
  for (let south = 0; south < height; south += tile) {
    for (let west = 0; west < width; west += tile) {
      const head = viewAt(bytes, at, 8);
      const [scale, offset] = [head.getFloat32(0, true), head.getFloat32(4, true)];
      if (!Number.isFinite(scale + offset)) throw damaged(bytes, "a tile has no scale");
      at += 8;
      for (let j = south; j < Math.min(south + tile, height); j++) {
        const first = (height - 1 - j) * width + west;
        const row = data.subarray(first, first + Math.min(tile, width - west));
        at = readRow(row, bytes, at, scale, offset);
      }
    }
    await tools.breathe();
  }
  return { ...fromMemory(header, data), ...place, metresPerSample, literal: true };
}

/** Fills one row of a tile, and tells where the next one starts. */
function readRow(row: Float32Array, bytes: Bytes, at: number, scale: number, offset: number) {
  const depth = viewAt(bytes, at, 1).getUint8(0);
  if (![1, 2, 4].includes(depth)) throw damaged(bytes, `a row has steps of ${depth} bytes`);
  const view = viewAt(bytes, at + 1, 4 + depth * (row.length - 1));
  let level = view.getInt32(0, true);
  row[0] = level * scale + offset;
  for (let i = 1, k = 4; i < row.length; i++, k += depth) {
    if (depth === 1) level += view.getInt8(k);
    else level += depth === 2 ? view.getInt16(k, true) : view.getInt32(k, true);
    row[i] = level * scale + offset;
  }
  return at + 1 + view.byteLength;
}

/** Inflates the header alone first, so that the rest cannot grow past what that allows. */
async function unzipped(file: Bytes, tools: Tools): Promise<Bytes> {
  await loadZlib();
  const inflate = (length: number, options: { limit?: number; partial?: boolean }) => {
    try {
      return zlib().gunzip(file.at(0, length), options);
    } catch (error) {
      const tooLong = error instanceof RangeError;
      throw damaged(file, tooLong ? "it holds more than its size allows" : messageOf(error));
    }
  };
  const opened = async (data: Uint8Array) => ({
    ...await openBytes(data, tools),
    label: file.label,
  });
  const header = readHeader(await opened(inflate(4096, { partial: true })));
  checkClaim(file, header, BEST_RATIO * file.length);
  tools.reserve(file.length + longestFile(header), heldWhole(file));
  return await opened(inflate(file.length, { limit: longestFile(header) }));
}

function longestFile({ width, height, tile, start }: Hf2Header): number {
  const [across, down] = [Math.ceil(width / tile), Math.ceil(height / tile)];
  return start + 8 * across * down + across * height + 4 * width * height;
}
