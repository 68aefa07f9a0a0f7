import type { Content } from "../../core/definition.ts";

/** Some content as pieces, even if it is whole. */
export function piecesOf(content: Content): Exclude<Content, Uint8Array> {
  return content instanceof Uint8Array ? [content] : content;
}

/** All of some content, in one array of its own. */
export async function gathered(content: Content): Promise<Uint8Array> {
  const pieces = [];
  // A piece may last only until the next is taken.
  for await (const piece of piecesOf(content)) pieces.push(new Uint8Array(piece));
  return concat(pieces);
}

/** Some pieces in one array. */
export function concat(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  pieces.reduce((at, piece) => (all.set(piece, at), at + piece.length), 0);
  return all;
}
