import type { Grid } from "../../../core/grid.ts";
import { LateHeader } from "../../files/content.ts";
import { type Entry, tiffHeader } from "./header.ts";
import { TAG } from "./tags.ts";

/** The samples of a TIFF in deflated strips: bytes or floats, each with its own predictor. */
export interface StripLayout extends Pick<Grid, "width" | "height"> {
  bits: 8 | 32;
  /** Three or more are red, green, blue and so on. */
  channels: number;
  /** The rows in a strip. */
  rows: number;
}

/** With more bytes of samples, a file that does not compress could pass 4 GiB. */
const CLASSIC_BYTES = 0.85 * 2 ** 32;

/** Joins strips, from the top, into a TIFF, or a BigTIFF if it may need one. */
export function stripedTiff(
  { width, height, bits, channels, rows }: StripLayout,
  more: readonly Entry[],
  strips: AsyncIterable<Uint8Array>,
): LateHeader {
  const counts = new Array<number>(Math.ceil(height / rows)).fill(0);
  const offsets = counts.slice();
  const each = (value: number) => new Array<number>(channels).fill(value);
  const entries: Entry[] = [
    [TAG.width, "long", [width]],
    [TAG.height, "long", [height]],
    [TAG.bitsPerSample, "short", each(bits)],
    [TAG.sampleFormat, "short", each(bits === 32 ? 3 : 1)],
    [TAG.samplesPerPixel, "short", [channels]],
    [TAG.photometric, "short", [channels < 3 ? 1 : 2]],
    [TAG.planar, "short", [1]],
    [TAG.compression, "short", [8]],
    [TAG.predictor, "short", [bits === 32 ? 3 : 2]],
    [TAG.rowsPerStrip, "long", [Math.min(rows, height)]],
    [TAG.stripOffsets, "offset", offsets],
    [TAG.stripByteCounts, "long", counts],
    ...more,
  ];
  const header = () => tiffHeader(entries, width * height * channels * bits / 8 > CLASSIC_BYTES);
  async function* body() {
    let at = header().length, k = 0;
    for await (const strip of strips) {
      offsets[k] = at;
      at += counts[k++] = strip.length;
      yield strip;
    }
  }
  return new LateHeader(header, body());
}
