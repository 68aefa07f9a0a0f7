import parseExr from "npm:parse-exr@1.0.2";
import { UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { concat } from "../../files/content.ts";
import { type Field, rowOf } from "../../../core/field.ts";
import { between, type Region } from "../../../core/grid.ts";
import { listOf, quote } from "../../../core/text.ts";
import type { Channel, Hints, Raster } from "../format.ts";
import { damaged, fromBands, viewAt } from "../rasters.ts";
import { loadZlib, zlib } from "../zlib.ts";
import { CHUNK_ROWS, type ExrHeader, headerBytes, integers, readHeader } from "./header.ts";
import { expandPiz } from "./piz.ts";

// parse-exr trusts its input, misplaces rows that are stored bottom-up, and decodes a whole image
// at once. So it is given one checked chunk at a time, under a header of our own. It never ends on
// some damaged PIZ data, so that is expanded here.

const AS_FLOATS = 1015;

/** No compression shrinks a chunk by more than this: deflate's best, on 24 of 32 bits. */
const BEST_RATIO = 1400;

/** Colour channels may differ by this share of a height and be grey. */
const GREY_SLACK = 0.005;

/** A compressed rectangle of the image. */
interface Chunk extends Region {
  start: number;
  length: number;
}

/** Opens an image of rows or tiles. Any region can be read. */
export async function openExr(bytes: Bytes, { channel }: Hints): Promise<Raster> {
  await loadZlib();
  const header = readHeader(bytes);
  const { width, height, cell, relative } = header;
  const [columns, rows] = header.tile ?? [width, CHUNK_ROWS[header.compression]];
  const across = Math.ceil(width / columns);
  const channels = renamed(bytes, header.channels, channel);

  const chunkAt = (index: number): Chunk => {
    const [i, j] = [index % across, Math.floor(index / across)];
    const [x, y] = [i * columns, j * rows];
    const region = between(x, y, Math.min(x + columns, width), Math.min(y + rows, height));
    const at = Number(viewAt(bytes, header.table + 8 * index, 8).getBigUint64(0, true));
    const place = header.tile ? [i, j, 0, 0] : [header.top + y];
    const head = viewAt(bytes, at, 4 * place.length + 4);
    if (place.some((number, k) => head.getInt32(4 * k, true) !== number)) {
      throw damaged(bytes, `row ${y} is not where it should be`);
    }
    const length = head.getUint32(4 * place.length, true);
    return { ...region, start: at + head.byteLength, length };
  };
  const count = across * Math.ceil(height / rows);
  const chunks: Chunk[] = [];
  for (let index = 0, total = 0; index < count; index++) {
    const chunk = chunks[index] = chunkAt(index);
    total += chunk.length;
    if (total > bytes.length || plainLength(chunk, header) > BEST_RATIO * chunk.length) {
      throw damaged(bytes, `it cannot hold ${width} × ${height} cells`);
    }
  }

  const read = fromBands(header, rows, (band) => {
    const first = band.y / rows * across;
    for (const chunk of chunks.slice(first, first + across)) {
      place(band, chunk, decode(bytes, { ...header, channels }, chunk), bytes);
    }
  });
  // Both attributes are our own.
  const literal = cell !== undefined || relative !== undefined;
  return { width, height, cell, relative, literal, unitless: true, solid: false, read };
}

/** Names the channels so that the package gives the ones with the heights: Y, or R, G and B. */
function renamed({ label }: Bytes, names: string[], channel?: Channel): string[] {
  const keeping = (kept: (name: string) => string | false) =>
    names.map((name, i) => kept(name) || `unused${i}`);
  const opaque = names.filter((name) => name !== "A");
  if (!channel && [..."RGB"].every((name) => names.includes(name))) {
    return keeping((name) => /^[RGB]$/.test(name) && name);
  }
  const wanted = channel?.[0].toUpperCase() ?? (opaque.length === 1 ? opaque[0] : "Y");
  if (names.includes(wanted)) return keeping((name) => name === wanted && "Y");
  const held = listOf(names.slice(0, 12).map((one) => quote(one)), "and");
  throw new UsageError(`${label} has no ${channel ?? "grey"} channel, but ${held}`);
}

function plainLength({ width, height }: Region, { channels, sampleBytes }: ExrHeader): number {
  return width * height * channels.length * sampleBytes;
}

function decode(bytes: Bytes, header: ExrHeader, chunk: Chunk): Float32Array {
  const { width, height, start, length } = chunk;
  const plain = plainLength(chunk, header);
  let stored = bytes.at(start, length);
  try {
    if (length < plain && header.compression === "PIZ") {
      stored = expandPiz(stored, chunk, header.channels.length, header.sampleBytes);
    } else if (length < plain && /ZIP|PXR/.test(header.compression)) {
      // The package neither bounds what it inflates nor looks at the checksum.
      zlib().inflate.whole(stored, { size: plain, limit: plain });
    }
    const compression = header.compression === "PIZ" ? "none" : header.compression;
    const oneTile = concat([
      headerBytes({ ...header, compression, width, height, tile: [width, height] }),
      // The table's one entry, which the package skips, and the tile's place.
      integers(0, 0, 0, 0, 0, 0, stored.length),
      stored,
    ]);
    return parseExr(oneTile.buffer, AS_FLOATS).data as Float32Array;
  } catch {
    throw damaged(bytes, `row ${chunk.y} cannot be decoded`);
  }
}

/** Copies what the package gives, which is bottom-up, and either grey or RGBA. */
function place(band: Field, chunk: Region, pixels: Float32Array, { label }: Bytes): void {
  const step = pixels.length / (chunk.width * chunk.height);
  for (let y = chunk.y + chunk.height - 1, at = 0; y >= chunk.y; y--) {
    const row = rowOf(band, y, chunk);
    for (let i = 0; i < row.length; i++, at += step) {
      const red = row[i] = pixels[at];
      if (step === 1) continue;
      const spread = Math.max(Math.abs(pixels[at + 1] - red), Math.abs(pixels[at + 2] - red));
      if (spread > GREY_SLACK * Math.max(1, Math.abs(red))) {
        throw new UsageError(
          `${label} is in colour, so it may be a picture; if one channel holds the heights, ` +
            "name it with --channel red, green, blue or alpha",
        );
      }
    }
  }
}
