// A TIFF whose bands are the colours of an image.

import type { Tools } from "../../../core/definition.ts";
import { rowOf } from "../../../core/field.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Pixels } from "../colour.ts";
import type { Raster } from "../format.ts";
import { checkCode, codedSamples } from "../picture_samples.ts";
import type { RgbCode } from "../rgb_codes.ts";
import { colourError } from "../survey.ts";
import { AS_STORED, BandReader } from "./band.ts";
import type { Image } from "./image.ts";

/** What hides an image's pixels, and which way it is stored. */
interface Viewing {
  alpha?: number;
  mask?: Image;
  /** A pixel with this in all three bands is hidden. In one alone, it is part of a colour. */
  nodata?: number;
  mirrored: readonly [boolean, boolean];
}

/** The metres that an image's colours stand for. */
export async function openCoded(
  bytes: Bytes,
  image: Image,
  viewing: Viewing,
  code: RgbCode,
  tools: Tools,
): Promise<Raster> {
  const pixels = pixelsOf(bytes, image, viewing);
  await checkCode(pixels, code, undefined, tools);
  const probe = new BandReader(bytes, image, AS_STORED);
  const { width, height } = pixels;
  return { width, height, sequential: probe.streamed, ...codedSamples(pixels, code) };
}

/** The error for an image in colour that was read as grey. */
export function colouredError(
  bytes: Bytes,
  image: Image,
  viewing: Viewing,
  tools: Tools,
): Promise<Error> {
  return colourError(pixelsOf(bytes, image, viewing), tools);
}

/** The first three bands of an image as colours, north up. */
function pixelsOf(bytes: Bytes, image: Image, viewing: Viewing): Pixels {
  const { label, width, height, type, bits } = image.layout;
  const { alpha, mask, nodata, mirrored: [backwards, upwards] } = viewing;
  const coloured = image.bands - (alpha === undefined ? 0 : 1) >= 3;
  return {
    label,
    width,
    height,
    top: 255,
    alpha: alpha !== undefined,
    unfitForCode: type === "uint8" && coloured
      ? undefined
      : `${bits}-bit ${coloured ? "colour" : "grey"}`,
    reader(sampleOf) {
      const bands = [0, 1, 2, ...alpha === undefined ? [] : [alpha]]
        .map((band) => new BandReader(bytes, image, { ...AS_STORED, band }));
      if (mask) bands.push(new BandReader(bytes, mask, AS_STORED));
      return {
        async read(out, tools) {
          const x = backwards ? width - out.x - out.width : out.x;
          for (let y = out.y; y < out.y + out.height; y++) {
            const row = { x, y: upwards ? height - 1 - y : y, width: out.width, height: 1 };
            const rows = [];
            for (const band of bands) rows.push(await band.row(row, tools));
            const [red, green, blue, first, second] = rows, samples = rowOf(out, y);
            for (let i = 0; i < samples.length; i++) {
              const hidden = first?.[i] === 0 || second?.[i] === 0 ||
                (red[i] === nodata && green[i] === nodata && blue[i] === nodata);
              samples[i] = sampleOf(red[i], green[i], blue[i], hidden ? 0 : 255);
            }
            if (backwards) samples.reverse();
          }
        },
        close: () => bands.forEach((band) => band.close()),
      };
    },
  };
}
