// The tile ids and directories of PMTiles version 3.

import type { TileNumber } from "./mercator.ts";

/** The bytes of the header. */
export const HEADER_BYTES = 127;

/** What an archive starts with. */
export const MAGIC = "PMTiles";

/** Past this zoom, a double cannot hold an id. */
export const DEEPEST = 26;

/** Tiles with consecutive ids and one content or, if `run` is 0, a leaf directory. */
export interface Entry {
  id: number;
  offset: number;
  length: number;
  run: number;
}

/** The id of a zoom's first tile: the number of tiles at all coarser ones. */
export function firstId(z: number): number {
  return Number((4n ** BigInt(z) - 1n) / 3n);
}

/** A tile's id. Those of one zoom follow a Hilbert curve. */
export function idOf({ z, x, y }: TileNumber): number {
  let id = firstId(z);
  for (let half = 2 ** z >> 1; half > 0; half >>= 1) {
    const [east, south] = [x >= half, y >= half];
    id += half * half * (east ? south ? 2 : 3 : south ? 1 : 0);
    [x, y] = turned(x % half, y % half, half, east, south);
  }
  return id;
}

/** The tile that has an id, at a zoom that is known. */
export function tileOf(id: number, z: number): TileNumber {
  let x = 0, y = 0;
  for (
    let half = 1, rest = id - firstId(z);
    half < 2 ** z;
    half *= 2, rest = Math.floor(rest / 4)
  ) {
    const quarter = rest % 4, east = quarter >= 2, south = quarter === 1 || quarter === 2;
    [x, y] = turned(x, y, half, east, south);
    if (east) x += half;
    if (south) y += half;
  }
  return { z, x, y };
}

/** The curve is mirrored about a diagonal in the two northern quarters of a square. */
function turned(x: number, y: number, side: number, east: boolean, south: boolean): number[] {
  return south ? [x, y] : east ? [side - 1 - y, side - 1 - x] : [y, x];
}

/** A directory's bytes: its count, and then each field of all its entries, as varints. */
export function packDirectory(entries: readonly Entry[]): Uint8Array {
  const bytes: number[] = [];
  function put(value: number): void {
    for (; value >= 128; value = Math.floor(value / 128)) bytes.push(value % 128 | 128);
    bytes.push(value);
  }
  put(entries.length);
  entries.forEach(({ id }, k) => put(id - (entries[k - 1]?.id ?? 0)));
  for (const { run } of entries) put(run);
  for (const { length } of entries) put(length);
  entries.forEach(({ offset }, k) => put(k && offset === endOf(entries[k - 1]) ? 0 : offset + 1));
  return Uint8Array.from(bytes);
}

/** A directory's entries. It throws for bytes that are not one. */
export function parseDirectory(bytes: Uint8Array): Entry[] {
  let at = 0, id = 0;
  function take(): number {
    for (let value = 0, weight = 1; at < bytes.length; weight *= 128) {
      value += (bytes[at] & 127) * weight;
      if (bytes[at++] < 128) return value;
    }
    throw new Error("a directory is cut off");
  }
  const entries: Entry[] = [];
  for (let count = take(); count > 0; count--) {
    entries.push({ id: id += take(), offset: 0, length: 0, run: 0 });
  }
  for (const entry of entries) entry.run = take();
  for (const entry of entries) entry.length = take();
  entries.forEach((entry, k) => {
    const stated = take();
    entry.offset = stated === 0 && k ? endOf(entries[k - 1]) : stated - 1;
  });
  return entries;
}

function endOf({ offset, length }: Entry): number {
  return offset + length;
}
