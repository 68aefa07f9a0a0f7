/** Deflate, and what goes with it. A host may have it natively. */
export interface Zlib {
  /** Compresses. A piece has no header and no end, so that it can be joined to others. */
  deflate(bytes: Uint8Array, options: DeflateOptions): Uint8Array;
  /** Expands zlib data. */
  readonly inflate: Expander;
  /** Expands gzip data, or with `partial` as much as its start holds. */
  gunzip(packed: Uint8Array, options: { limit?: number; partial?: boolean }): Uint8Array;
  /** Expands gzip data of any length, and of one member or several. */
  readonly gunzipStream: Expander["stream"];
  /** Expands Zstandard data, where the platform can. */
  readonly zstd?: Expander;
  /** Goes on with a CRC-32, where the platform can. */
  crc32?(bytes: Uint8Array, before: number): number;
}

/** How to compress. */
export interface DeflateOptions {
  /** From 0, which only copies, to 9. */
  level: number;
  /** Whether the bytes are small differences, with few long repeats. */
  filtered?: boolean;
  /** Whether to make a piece. */
  piece?: boolean;
}

/** Undoes one kind of compression. It throws for data that is damaged or cut off. */
export interface Expander {
  /** Expands data that should come to `size` bytes. Past `limit`, it throws a RangeError. */
  whole(packed: Uint8Array, options: { size: number; limit: number }): Uint8Array;
  /** Expands little more than is asked for. Call `return` to stop early. */
  stream(chunks: Iterable<Uint8Array>): AsyncGenerator<Uint8Array, void>;
}
