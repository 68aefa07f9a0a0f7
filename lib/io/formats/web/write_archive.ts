import type { Tools } from "../../../core/definition.ts";
import type { Resource } from "../../../core/portable.ts";
import { BlobStore } from "../../files/blob_store.ts";
import { concat, viewOf } from "../../files/content.ts";
import { crc32, zlib } from "../zlib.ts";
import { type Entry, HEADER_BYTES, idOf, MAGIC, packDirectory } from "./directory.ts";
import type { TileNumber } from "./mercator.ts";
import { type Description, metadataOf } from "./tile_json.ts";

/** A client's first request is for this many bytes, which must hold the root directory. */
const FIRST_REQUEST = 2 ** 14;

/** The entries of a leaf directory. The root has room for those of the largest set. */
const LEAF_ENTRIES = 4096;

const [NONE, GZIP, PNG] = [1, 2, 2];

/** Collects PNG tiles in any order, and makes a PMTiles archive of them. Await `loadZlib` first. */
export class ArchiveWriter implements Resource {
  readonly #store: BlobStore;
  readonly #tiles: { id: number; key: number }[] = [];
  readonly #byChecksum = new Map<number, number>();

  constructor(tools: Pick<Tools, "host" | "hold">) {
    this.#store = new BlobStore(tools, "with no temporary file, it holds all of the archive");
  }

  /** Adds a tile. Equal ones, as of the sea, are stored once. */
  add(tile: TileNumber, png: Uint8Array): void {
    const checksum = crc32(png);
    let key = this.#byChecksum.get(checksum);
    const known = key === undefined ? undefined : this.#store.get(key);
    if (known?.length !== png.length || known.some((byte, k) => byte !== png[k])) {
      this.#byChecksum.set(checksum, key = this.#store.add(png));
    }
    this.#tiles.push({ id: idOf(tile), key: key! });
  }

  /** The archive's bytes, with the tiles in the order of their ids. */
  *content(description: Description): Generator<Uint8Array> {
    const offsets = new Map<number, number>(), entries: Entry[] = [];
    let dataBytes = 0;
    for (const { id, key } of this.#tiles.sort((a, b) => a.id - b.id)) {
      const length = this.#store.lengthOf(key), last = entries.at(-1);
      if (!offsets.has(key)) offsets.set(key, (dataBytes += length) - length);
      const offset = offsets.get(key)!;
      if (last?.offset === offset && last.id + last.run === id) last.run++;
      else entries.push({ id, offset, length, run: 1 });
    }
    const { root, leaves } = directoriesOf(entries);
    const metadata = gzip(new TextEncoder().encode(JSON.stringify(metadataOf(description))));
    const lengths = [root.length, metadata.length, leaves.length, dataBytes];
    const counts = [this.#tiles.length, entries.length, offsets.size];
    yield* [headerOf(lengths, counts, description), root, metadata, leaves];
    for (const key of offsets.keys()) yield this.#store.get(key);
  }

  dispose(): void {
    this.#store.dispose();
  }
}

function directoriesOf(entries: readonly Entry[]): { root: Uint8Array; leaves: Uint8Array } {
  const root = gzip(packDirectory(entries));
  if (HEADER_BYTES + root.length <= FIRST_REQUEST) return { root, leaves: new Uint8Array() };
  const leaves: Uint8Array[] = [], pointers: Entry[] = [];
  for (let k = 0, offset = 0; k < entries.length; k += LEAF_ENTRIES) {
    const leaf = gzip(packDirectory(entries.slice(k, k + LEAF_ENTRIES)));
    pointers.push({ id: entries[k].id, offset, length: leaf.length, run: 0 });
    leaves.push(leaf);
    offset += leaf.length;
  }
  return { root: gzip(packDirectory(pointers)), leaves: concat(leaves) };
}

/** `lengths` are those of the four sections that follow the header. */
function headerOf(lengths: number[], counts: number[], { bounds, center, maxzoom }: Description) {
  const header = new Uint8Array(HEADER_BYTES), view = viewOf(header);
  header.set(new TextEncoder().encode(`${MAGIC}\x03`));
  let end = HEADER_BYTES;
  [...lengths.flatMap((length) => [(end += length) - length, length]), ...counts]
    .forEach((value, k) => view.setBigUint64(8 + 8 * k, BigInt(value), true));
  const clustered = 1;
  header.set([clustered, GZIP, NONE, PNG, 0, maxzoom], 96);
  const putDegrees = (at: number, values: readonly number[]) =>
    values.forEach((degrees, k) => view.setInt32(at + 4 * k, Math.round(degrees * 1e7), true));
  putDegrees(102, bounds);
  header[118] = center[2];
  putDegrees(119, center.slice(0, 2));
  return header;
}

/** Gzip is zlib's data with another header and end. */
function gzip(bytes: Uint8Array): Uint8Array {
  const end = new Uint8Array(8);
  viewOf(end).setUint32(0, crc32(bytes), true);
  viewOf(end).setUint32(4, bytes.length, true);
  const deflated = zlib().deflate(bytes, { level: 9 }).subarray(2, -4);
  return concat([Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255), deflated, end]);
}
