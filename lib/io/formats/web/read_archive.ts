import type { Tools } from "../../../core/definition.ts";
import { DrumlinError, messageOf, UsageError } from "../../../core/errors.ts";
import { counted } from "../../../core/text.ts";
import { type Bytes, openBytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import { MAX_TILES } from "../../tiles/layout.ts";
import { loadZlib, zlib } from "../zlib.ts";
import {
  DEEPEST,
  type Entry,
  firstId,
  HEADER_BYTES,
  MAGIC,
  parseDirectory,
  tileOf,
} from "./directory.ts";
import { encodingIn, MAX_METADATA_BYTES, parseMetadata } from "./tile_json.ts";
import { noSuchZoom, type StoredTile, type TileSet } from "./tile_set.ts";

/** Where some bytes lie. */
type Span = Pick<Entry, "offset" | "length">;

/** The most bytes in one directory or tile. */
const MAX_PIECE = 2 ** 27;

/** Clients follow leaf directories no deeper than this. */
const MAX_DEPTH = 3;

const COMPRESSIONS = ["unknown", "none", "gzip", "Brotli", "Zstandard"];
const NO_HEIGHTS: Record<number, string> = { 1: "vector", 5: "AVIF", 6: "vector" };

/** Lists one zoom of a PMTiles archive. Only its directories are read, and later each tile. */
export async function tilesInArchive(
  name: string,
  zoom: number | undefined,
  tools: Tools,
  unpacked?: Bytes,
): Promise<TileSet> {
  await loadZlib();
  const bytes = unpacked ?? await openBytes(name, tools);
  try {
    const header = headerOf(bytes), { lowest, deepest } = header, z = zoom ?? deepest;
    const tiles = z >= lowest && z <= deepest ? await tilesAt(z, bytes, header, tools) : [];
    if (tiles.length === 0) {
      const others = Array.from({ length: deepest - lowest + 1 }, (_, k) => lowest + k)
        .filter((other) => other !== z);
      throw others.length ? noSuchZoom(name, z, others) : damaged(bytes, "it has no tiles");
    }
    const { metadata, internal } = header;
    const json = metadata.length > 0 && metadata.length <= MAX_METADATA_BYTES
      ? parseMetadata(expanded(bytes, metadata, internal))
      : undefined;
    return { tiles, encoding: encodingIn(json), origins: [name], close: () => bytes.close() };
  } catch (error) {
    bytes.close();
    throw error;
  }
}

function headerOf(bytes: Bytes) {
  const header = bytes.at(0, HEADER_BYTES), view = viewOf(header), { label } = bytes;
  if (String.fromCharCode(...header.subarray(0, MAGIC.length)) !== MAGIC) {
    throw new DrumlinError(`${label} is not a PMTiles archive of version 3`);
  }
  if (header.length < HEADER_BYTES) throw cutOff(bytes);
  if (header[7] !== 3) throw new DrumlinError(`${label} is of PMTiles version ${header[7]}, not 3`);
  const [root, metadata, leaves, data] = [8, 24, 40, 56].map((at): Span => {
    const [offset, length] = [at, at + 8].map((at) => Number(view.getBigUint64(at, true)));
    if (length > 0 && offset + length > bytes.length) throw cutOff(bytes);
    return { offset, length };
  });
  const [internal, ofTiles, type, lowest, deepest] = header.subarray(97);
  if (NO_HEIGHTS[type]) {
    throw new DrumlinError(
      `${label} holds ${NO_HEIGHTS[type]} tiles, which cannot be read as heights`,
    );
  }
  if (lowest > deepest || deepest > DEEPEST) {
    throw damaged(bytes, `its zooms are ${lowest} to ${deepest}`);
  }
  return { root, metadata, leaves, data, internal, ofTiles, lowest, deepest };
}

async function tilesAt(
  z: number,
  bytes: Bytes,
  { root, leaves, data, internal, ofTiles }: ReturnType<typeof headerOf>,
  { breathe }: Tools,
): Promise<StoredTile[]> {
  const [first, end] = [firstId(z), firstId(z + 1)], tiles: StoredTile[] = [];
  const visited = new Set<number>();
  let next = first;
  function within(section: Span, { offset, length }: Span): Span {
    if (offset >= 0 && offset + length <= section.length) {
      return { offset: section.offset + offset, length };
    }
    throw damaged(bytes, "a directory points outside its section");
  }
  async function visit(directory: Span, depth: number): Promise<void> {
    if (depth > MAX_DEPTH || visited.has(directory.offset)) {
      throw damaged(bytes, "its directories go round in a circle");
    }
    visited.add(directory.offset);
    const entries = entriesOf(bytes, expanded(bytes, directory, internal));
    for (const [k, entry] of entries.entries()) {
      const from = Math.max(entry.id, first);
      const to = Math.min(entry.run ? entry.id + entry.run : entries[k + 1]?.id ?? end, end);
      if (from >= to) continue;
      if (entry.run === 0) {
        await visit(within(leaves, entry), depth + 1);
        continue;
      }
      if (from < next) throw damaged(bytes, "its tiles are out of order");
      if (tiles.length + to - from > MAX_TILES) {
        throw new UsageError(
          `zoom ${z} of ${bytes.label} is past the limit of ${counted(MAX_TILES, "tile")}; ` +
            "give a lower --zoom",
        );
      }
      const span = within(data, entry), file = () => expanded(bytes, span, ofTiles);
      for (next = from; next < to; next++) tiles.push({ ...tileOf(next, z), file });
    }
    await breathe();
  }
  await visit(root, 0);
  return tiles;
}

function entriesOf(bytes: Bytes, directory: Uint8Array): Entry[] {
  try {
    return parseDirectory(directory);
  } catch (error) {
    throw damaged(bytes, messageOf(error));
  }
}

/** A copy of some bytes, with their compression undone. */
function expanded(bytes: Bytes, { offset, length }: Span, compression: number): Uint8Array {
  const method = COMPRESSIONS[compression] ?? `method ${compression}`, { zstd, gunzip } = zlib();
  if (length > MAX_PIECE) throw damaged(bytes, `one piece has ${counted(length, "byte")}`);
  const packed = bytes.at(offset, length);
  try {
    if (compression <= 1) return new Uint8Array(packed);
    if (method === "gzip") return gunzip(packed, { limit: MAX_PIECE });
    if (method === "Zstandard" && zstd) {
      return zstd.whole(packed, { size: length, limit: MAX_PIECE });
    }
  } catch (error) {
    throw damaged(bytes, messageOf(error));
  }
  throw new DrumlinError(`${bytes.label} is compressed with ${method}, which cannot be read here`);
}

function damaged({ label }: Bytes, problem: string): DrumlinError {
  return new DrumlinError(`${label} is a damaged PMTiles archive: ${problem}`);
}

function cutOff({ label, length }: Bytes): DrumlinError {
  return new DrumlinError(`${label} is cut off after ${counted(length, "byte")}`);
}
