import type { Input, Split, Strip, StripOptions } from "../../../core/definition.ts";
import type { Part } from "../../../core/spec.ts";
import { batchesOf } from "../encode_area.ts";
import { joinPng, type Piece, type PngLayout, rowsPerPiece } from "./encode.ts";

/** What a picture is like, and what it is drawn from. */
export interface PngPicture extends Pick<StripOptions, "reach" | "beside"> {
  channels: PngLayout["channels"];
  /** Chunks to go before the image data. */
  chunks?: readonly Uint8Array[];
}

/** A picture is drawn this many pixels at a time, which bounds what waits to be saved. */
const PIXELS_AT_ONCE = 2 ** 22;

/** What drawing and compressing a band may allocate for each pixel. */
const BYTES_PER_PIXEL = 40;

/** Saves an 8-bit PNG with a pixel for each cell of a part. `draw` must keep to the split. */
export function savePicture(
  { area, save }: Pick<Part, "area" | "save">,
  input: Input,
  { channels, chunks, ...stripping }: PngPicture,
  draw: (strip: Strip, layout: PngLayout, split: Split) => Promise<Piece[]>,
): Promise<void> {
  const layout: PngLayout = { width: area.width, height: area.height, depth: 8, channels };
  const rows = rowsPerPiece(layout);
  const split = { rows, scratch: BYTES_PER_PIXEL * area.width * Math.min(rows, area.height) };
  const atOnce = rows * Math.max(1, Math.floor(PIXELS_AT_ONCE / area.width / rows));
  async function* pieces() {
    for await (const strip of input.strips({ ...stripping, area, rows })) {
      for (const batch of batchesOf(strip.rows, atOnce)) {
        yield* await draw({ ...strip, rows: batch }, layout, split);
      }
    }
  }
  return save(joinPng(layout, pieces(), chunks));
}
