const CLEAR = 256;
const END = 257;
const CODES = 4096;
const PIECE = 2 ** 14;

/** Where decoding stands. Each code's string is that of its prefix, and then its last byte. */
class State {
  readonly prefixes = new Uint16Array(CODES);
  readonly lasts = new Uint8Array(CODES);
  /** The length of each code's string, less one. */
  readonly tails = new Uint16Array(CODES);
  readonly out = new Uint8Array(PIECE + CODES);
  at = 0;
  pending = 0;
  pendingBits = 0;
  free = END + 1;
  previous = -1;
  ended = false;
}

/** Expands TIFF's LZW. Each piece is valid until the next is asked for. */
export function* expandLzw(chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
  const state = new State();
  for (const chunk of chunks) {
    for (state.at = 0; state.at < chunk.length;) {
      yield state.out.subarray(0, expand(state, chunk));
      if (state.ended) return;
    }
  }
}

/** Goes on until the chunk is used up or a piece is full, and gives the piece's length. */
function expand(state: State, chunk: Uint8Array): number {
  const { prefixes, lasts, tails, out } = state;
  let { at, pending, pendingBits, free, previous } = state;
  let filled = 0;
  while (at < chunk.length && filled < PIECE) {
    pending = pending << 8 | chunk[at++];
    pendingBits += 8;
    // In TIFF, codes widen one code before they have to.
    const width = Math.min(12, 32 - Math.clz32(free + 1));
    if (pendingBits < width) continue;
    pendingBits -= width;
    const code = pending >> pendingBits & (1 << width) - 1;
    if (code === CLEAR) {
      free = END + 1;
      previous = -1;
      continue;
    }
    if (code === END || code > (previous < 0 ? 255 : free)) {
      // The caller finds out if this is too soon. What follows a whole block does not matter.
      state.ended = true;
      break;
    }
    const grows = previous >= 0 && free < CODES;
    if (grows) {
      prefixes[free] = previous;
      tails[free] = tails[previous] + 1;
    }
    const last = filled + tails[code];
    let first = code;
    for (let i = last; i > filled; i--, first = prefixes[first]) out[i] = lasts[first];
    out[filled] = first;
    if (code === free) out[last] = first;
    if (grows) lasts[free++] = first;
    filled = last + 1;
    previous = code;
  }
  Object.assign(state, { at, pending, pendingBits, free, previous });
  return filled;
}
