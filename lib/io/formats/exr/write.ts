import { discard } from "../../../engine/buffers.ts";
import { concat, LateHeader } from "../../files/content.ts";
import { encoder } from "../encoder.ts";
import type { Hints, MapToWrite } from "../format.ts";
import { withZlib, zlib } from "../zlib.ts";
import { CHUNK_ROWS, headerBytes, integers } from "./header.ts";

/** A NaN has many bit patterns, and the file's bytes must not depend on which one it was. */
const HOLE_BITS = 0x7fc00000;

/** Makes one chunk, in which each row stands once for each channel. */
export const encodingExr = withZlib(encoder(
  import.meta.url,
  ({ y, width, height }, samplesOf, channels: number): Uint8Array => {
    const floats = new Float32Array(width * height * channels);
    for (let j = 0; j < height; j++) {
      const samples = samplesOf(j);
      for (let k = 0; k < channels; k++) floats.set(samples, (j * channels + k) * width);
    }
    const bits = new Uint32Array(floats.buffer);
    for (let i = 0; i < bits.length; i++) if (Number.isNaN(floats[i])) bits[i] = HOLE_BITS;
    const plain = new Uint8Array(floats.buffer);
    const differences = predicted(plain);
    const packed = zlib().deflate(differences, { level: 4, filtered: true });
    // Readers know a chunk that is not compressed by its length.
    const stored = packed.length < plain.length ? packed : plain;
    const chunk = concat([integers(y, stored.length), stored]);
    discard(plain, differences, packed);
    return chunk;
  },
));

/** Makes a float32 image with ZIP. */
export function writeExr(
  { grid, relative, encode }: MapToWrite,
  { rgb }: Hints,
): LateHeader {
  const { width, height } = grid;
  const channels = rgb ? ["B", "G", "R"] : ["Y"];
  const cell = grid.cellAssumed ? undefined : grid.cell;
  const header = headerBytes({
    width,
    height,
    channels,
    sampleBytes: 4,
    compression: "ZIP",
    cell,
    relative,
  });
  const table = new BigUint64Array(Math.ceil(height / CHUNK_ROWS.ZIP));
  async function* body() {
    let at = header.length + table.byteLength, k = 0;
    for await (const chunk of encode(encodingExr, channels.length, CHUNK_ROWS.ZIP)) {
      table[k++] = BigInt(at);
      at += chunk.length;
      yield chunk;
    }
    if (k !== table.length) throw new Error("a strip split a chunk");
  }
  return new LateHeader(() => concat([header, new Uint8Array(table.buffer)]), body());
}

/** The even bytes and then the odd ones, each as its difference from the one before. */
function predicted(plain: Uint8Array): Uint8Array {
  const out = new Uint8Array(plain.length);
  let before = 128, at = 0;
  for (let first = 0; first < 2; first++) {
    for (let i = first; i < plain.length; i += 2) {
      out[at++] = plain[i] - before + 128;
      before = plain[i];
    }
  }
  return out;
}
