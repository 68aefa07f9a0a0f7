import type { Opened } from "../../../core/definition.ts";
import { UsageError } from "../../../core/errors.ts";
import { fileLabel, listOf } from "../../../core/text.ts";
import type { TileNumber } from "./mercator.ts";
import type { Encoding } from "./tile_json.ts";

/** A tile that can be opened. */
export interface StoredTile extends TileNumber {
  /** Its path, or its bytes. */
  file(): string | Uint8Array;
}

/** The tiles of one zoom, in files or in an archive. */
export interface TileSet {
  readonly tiles: readonly StoredTile[];
  /** The encoding that its metadata names. */
  readonly encoding?: Encoding;
  /** True if only some digits in its name suggest that these are web tiles. */
  readonly doubtful?: boolean;
  readonly origins: NonNullable<Opened["origins"]>;
  close?(): void;
}

/** The error for a zoom that a set does not have. */
export function noSuchZoom(name: string, zoom: number, zooms: readonly number[]): UsageError {
  const sorted = [...new Set(zooms)].sort((a, b) => a - b), [first] = sorted, last = sorted.at(-1)!;
  const has = last - first > 1 && last - first + 1 === sorted.length
    ? `${first} to ${last}`
    : listOf(sorted.map(String), "and");
  return new UsageError(`${fileLabel(name)} has no tiles at zoom ${zoom}, only at ${has}`);
}
