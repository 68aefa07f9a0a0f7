import { hotLoop } from "../../../core/hot_loop.ts";
import { discard } from "../../../engine/buffers.ts";
import { bytesPerRow, packAndFree, type Piece, type PngLayout } from "../png/encode.ts";
import { zlib } from "../zlib.ts";
import { scaledAcross } from "./scale.ts";

/** The shape of a picture's file. It has a row for each row of cells, but a width of its own. */
export interface PictureLayout extends PngLayout {
  tiff: boolean;
}

/** Some compressed rows of a PNG, or a strip of a TIFF. */
export type PicturePiece = Piece | Uint8Array;

/** Compresses rows that have a pixel for each of `columns` cells, and frees them. */
export function packPicture(
  pixels: Uint8Array,
  columns: number,
  layout: PictureLayout,
): PicturePiece {
  if (columns !== layout.width) {
    const scaled = scaledAcross(pixels, layout.channels, columns, layout.width);
    discard(pixels);
    pixels = scaled;
  }
  if (!layout.tiff) return packAndFree(pixels, layout);
  const stride = bytesPerRow(layout);
  for (let at = 0; at < pixels.length; at += stride) {
    predict(pixels.subarray(at, at + stride), layout.channels);
  }
  const deflated = zlib().deflate(pixels, { level: 2 }), strip = new Uint8Array(deflated);
  discard(pixels);
  discard(deflated);
  return strip;
}

/** TIFF's horizontal predictor: each sample less the one to its left. */
const predict = hotLoop((row: Uint8Array, channels: number): void => {
  for (let i = row.length - 1; i >= channels; i--) row[i] -= row[i - channels];
});
