// The samples of an image in any container: its grey, one channel, or a code for metres.

import { UsageError } from "../../core/errors.ts";
import type { Tools } from "../../core/definition.ts";
import { channelChooser, COLOURED, packColour, type Pixels } from "./colour.ts";
import type { Hints, Raster } from "./format.ts";
import { metresOf, RGB_SIGN, type RgbCode } from "./rgb_codes.ts";
import { checkAlpha, colourError, EARTH, likelyTile } from "./survey.ts";

/** An image that states nothing but its pixels. */
export async function openPixels(pixels: Pixels, hints: Hints, tools: Tools): Promise<Raster> {
  const { label, width, height, top, alpha } = pixels, { channel, code } = hints;
  if (code) {
    await checkCode(pixels, code, undefined, tools);
    return { width, height, ...codedSamples(pixels, code) };
  }
  if (channel === "alpha" && !alpha) throw new UsageError(`${label} has no alpha channel`);
  if (!channel && alpha) await checkAlpha(pixels, tools);
  const reader = pixels.reader(channelChooser(channel, top));
  return {
    width,
    height,
    top,
    solid: false,
    async read(out, tools) {
      await reader.read(out, tools);
      if (out.data.includes(COLOURED)) throw await colourError(pixels, tools);
    },
    close: reader.close,
  };
}

/** The metres that an image's colours stand for. */
export function codedSamples(pixels: Pixels, code: RgbCode): Omit<Raster, "width" | "height"> {
  const reader = pixels.reader(packColour);
  // A code that starts at 0 m may keep the heights below that in its upper half.
  const doubtful = code.zero === 0 && code.signed === undefined;
  return {
    solid: false,
    async read(out, tools) {
      await reader.read(out, tools);
      const { data } = out;
      if (doubtful && data.some((colour) => looksSigned(code, colour))) {
        throw new UsageError(
          `${pixels.label} has colours that may stand for no data or for heights below 0, as in ` +
            "the tiles of Japan's GSI; if so, give --signed, and if not, --signed false",
        );
      }
      for (let i = 0; i < data.length; i++) data[i] = metresOf(code, data[i]);
    },
    close: reader.close,
  };
}

function looksSigned(code: RgbCode, colour: number): boolean {
  return colour === RGB_SIGN || (colour > RGB_SIGN && metresOf(code, colour) > EARTH[1]);
}

/** Obeys a code that the user names, but says so if the file speaks against it. */
export async function checkCode(
  pixels: Pixels,
  asked: RgbCode,
  marked: RgbCode | undefined,
  tools: Tools,
): Promise<void> {
  if (pixels.unfitForCode) {
    throw new UsageError(
      `${pixels.label} is ${pixels.unfitForCode}, but ${asked.title} is 8-bit colour; ` +
        `leave ${asked.name ? "--format" : "--base and --step"} out`,
    );
  }
  const likely = marked ?? (await likelyTile(pixels, tools, asked))?.code;
  if (likely === asked) return;
  tools.note(
    likely
      ? `read as ${asked.title}, though it seems to be ${likely.title} (--format ${likely.name})`
      : `read as ${asked.title}, though that does not look like ground on earth`,
  );
}
