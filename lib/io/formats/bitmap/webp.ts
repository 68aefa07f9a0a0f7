// The package's files import each other in a cycle, which loads only from this end.
import "npm:image-in-browser@3.5.3/lib/src/formats/webp-decoder.js";
import { InputBuffer } from "npm:image-in-browser@3.5.3/lib/src/common/input-buffer.js";
import { VP8L } from "npm:image-in-browser@3.5.3/lib/src/formats/webp/vp8l.js";
import { WebPInfoInternal } from "npm:image-in-browser@3.5.3/lib/src/formats/webp/webp-info-internal.js";
import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { rowOf } from "../../../core/field.ts";
import type { Pixels } from "../colour.ts";
import type { Format } from "../format.ts";
import { openPixels } from "../picture_samples.ts";
import { damaged, holdWhole, textAt, viewAt } from "../rasters.ts";

/** The decoder's pixels before and after its transforms, their tables, and the file. */
const DECODER_BYTES = 14;
const LOSSLESS_MARK = 0x2f;
/** The bits that the decoder reads ahead. */
const WINDOW = 64;

/** Lossless WebP. */
export const webp: Format = {
  holes: true,
  open(bytes, hints, tools) {
    const { start, length } = findStream(bytes);
    const head = viewAt(bytes, start, 5), fields = head.getUint32(1, true);
    if (head.getUint8(0) !== LOSSLESS_MARK) throw damaged(bytes, "its pixels lack their mark");
    const [width, height] = [1 + (fields & 0x3fff), 1 + (fields >> 14 & 0x3fff)];
    holdWhole(bytes, { width, height }, tools, DECODER_BYTES);
    const alpha = (fields >> 28 & 1) === 1;
    let decoded: Uint8Array | undefined;
    const reader: Pixels["reader"] = (sampleOf) => ({
      read(out) {
        const rgba = decoded ??= decode(bytes, bytes.at(start, length));
        for (let y = out.y; y < out.y + out.height; y++) {
          const row = rowOf(out, y);
          for (let i = 0, at = 4 * (y * width + out.x); i < row.length; i++, at += 4) {
            row[i] = sampleOf(rgba[at], rgba[at + 1], rgba[at + 2], alpha ? rgba[at + 3] : 255);
          }
        }
      },
    });
    return openPixels({ label: bytes.label, width, height, top: 255, alpha, reader }, hints, tools);
  },
};

/** Where the lossless pixels lie among the file's chunks. */
function findStream(bytes: Bytes): { start: number; length: number } {
  const { label } = bytes;
  if (textAt(bytes, 0, 4) !== "RIFF" || textAt(bytes, 8, 4) !== "WEBP") {
    throw new DrumlinError(`${label} is not a WebP image, which starts with RIFF and WEBP`);
  }
  for (let at = 12;;) {
    const length = viewAt(bytes, at, 8).getUint32(4, true), type = textAt(bytes, at, 4);
    if (type === "VP8 ") {
      throw new DrumlinError(
        `${label} is a lossy WebP, which has changed its colours, so heights coded in them ` +
          "would be noise; get a lossless WebP or a PNG",
      );
    }
    if (type === "ANIM") throw new DrumlinError(`${label} is an animation; save one frame of it`);
    if (at + 8 + length > bytes.length) throw damaged(bytes, "it ends too soon");
    if (type === "VP8L") return { start: at + 8, length };
    at += 8 + length + length % 2;
  }
}

function decode(file: Bytes, stream: Uint8Array): Uint8Array {
  const decoder = new VP8L(new InputBuffer({ buffer: stream }), new WebPInfoInternal());
  let image;
  try {
    image = decoder.decode();
  } catch {
    // Its errors name nothing that a user could act on.
  }
  // The package makes up bits when it runs out of them.
  const { bitPos } = (decoder as unknown as { _br: { bitPos: number } })._br;
  if (!image || bitPos > WINDOW) throw damaged(file, "its pixels do not decode");
  return image.toUint8Array();
}
