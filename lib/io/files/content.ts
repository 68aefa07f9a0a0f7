import type { Content } from "../../core/definition.ts";

/** Some content as pieces, even if it is whole. */
export function piecesOf(content: Content): Exclude<Content, Uint8Array> {
  return content instanceof Uint8Array ? [content] : content;
}

/** All of some content, in one array of its own. It awaits `breathe` after each piece. */
export async function gathered(
  content: Content,
  breathe?: () => Promise<void>,
): Promise<Uint8Array> {
  const pieces = [];
  // A piece may last only until the next is taken.
  for await (const piece of piecesOf(content)) {
    pieces.push(new Uint8Array(piece));
    await breathe?.();
  }
  return concat(pieces);
}

/** Some pieces in one array. */
export function concat(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  pieces.reduce((at, piece) => (all.set(piece, at), at + piece.length), 0);
  return all;
}

/** A view for reading numbers out of some bytes. */
export function viewOf(bytes: Uint8Array | Uint8ClampedArray): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/**
 * Content whose header is right only once its body has been made. On disk the header is written
 * again at the end. Anywhere else, the body has to wait in memory.
 */
export class LateHeader implements AsyncIterable<Uint8Array> {
  /** `header` gives the same number of bytes at every call. */
  constructor(readonly header: () => Uint8Array, readonly body: AsyncIterable<Uint8Array>) {}

  /** The content, with a header that only keeps the place. */
  async *draft(): AsyncGenerator<Uint8Array> {
    yield this.header();
    yield* this.body;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    const pieces = [];
    for await (const piece of this.body) pieces.push(piece);
    yield this.header();
    yield* pieces;
  }
}
