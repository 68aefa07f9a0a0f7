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
