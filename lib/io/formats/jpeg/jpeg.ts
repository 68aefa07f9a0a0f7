import { decode } from "npm:jpeg-js@0.4.4";
import { messageOf, UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { rowOf } from "../../../core/field.ts";
import { channelChooser, COLOURED, pictureError } from "../colour.ts";
import type { Format } from "../format.ts";
import { holdWhole } from "../rasters.ts";
import { damaged, type JpegHeader, readHeader } from "./header.ts";

/** The most that the decoder takes for a pixel, by its own count. */
const DECODER_BYTES = 24;

/** 8-bit JPEG, baseline or progressive, turned as viewers show it. */
export const jpeg: Format = {
  holes: false,
  open(bytes, { channel }, tools) {
    const header = readHeader(bytes);
    if (channel === "alpha") throw new UsageError(`${bytes.label} has no alpha channel`);
    const { width, height, corner, across, down } = viewed(header);
    if (header.orientation > 1) tools.note("turned as its EXIF orientation says");
    holdWhole(bytes, header, tools, DECODER_BYTES);
    const sampleOf = channelChooser(channel, 255);
    let decoded: Uint8Array | undefined;
    return {
      width,
      height,
      turned: header.orientation > 1,
      top: 255,
      solid: false,
      read(out) {
        const rgb = decoded ??= pixelsOf(bytes, header);
        for (let y = out.y; y < out.y + out.height; y++) {
          const row = rowOf(out, y);
          for (let i = 0; i < row.length; i++) {
            const at = 3 * (corner + (out.x + i) * across + y * down);
            row[i] = sampleOf(rgb[at], rgb[at + 1], rgb[at + 2], 255);
            if (row[i] === COLOURED) throw pictureError(bytes.label, false);
          }
        }
      },
    };
  },
};

/** The size that viewers show, the stored pixel at their top left, and the steps from it. */
function viewed({ width, height, orientation }: JpegHeader) {
  const fromRight = [2, 3, 7, 8].includes(orientation);
  const fromBottom = [3, 4, 6, 7].includes(orientation);
  const corner = (fromRight ? width - 1 : 0) + (fromBottom ? (height - 1) * width : 0);
  const [alongRow, alongColumn] = [fromRight ? -1 : 1, fromBottom ? -width : width];
  return orientation < 5
    ? { width, height, corner, across: alongRow, down: alongColumn }
    : { width: height, height: width, corner, across: alongColumn, down: alongRow };
}

function pixelsOf(bytes: Bytes, { width, height, plainRgb }: JpegHeader): Uint8Array {
  let image;
  try {
    image = decode(bytes.at(0, bytes.length), {
      useTArray: true,
      formatAsRGBA: false,
      colorTransform: !plainRgb,
      // These hold the decoder to the size that was checked, whatever later frames claim.
      maxResolutionInMP: (width * height + 1) / 1e6,
      maxMemoryUsageInMB: 1 + DECODER_BYTES * (width + 32) * (height + 32) / 2 ** 20,
    });
  } catch (error) {
    const reason = error instanceof TypeError
      ? "a table or a component is missing"
      : messageOf(error);
    throw damaged(bytes, `it is cut off or does not decode (${reason})`);
  }
  if (image.width !== width || image.height !== height) throw damaged(bytes, "it has two sizes");
  return image.data;
}
