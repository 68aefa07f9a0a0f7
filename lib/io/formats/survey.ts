// Looks at what an image holds, where reading it as grey would fail or mislead.

import { UsageError } from "../../core/errors.ts";
import type { Tools } from "../../core/definition.ts";
import type { Pair } from "../../core/grid.ts";
import { figure } from "../../core/text.ts";
import { type Chooser, packColour, pictureError, type Pixels } from "./colour.ts";
import { metresOf, RGB_CODES, RGB_SIGN, type RgbCode } from "./rgb_codes.ts";

const BAND_CELLS = 2 ** 12;
/** So many opaque pixels are enough to judge colours by. */
const ENOUGH = 2 ** 20;
/** The heights of the earth's surface, with a margin. */
export const EARTH: Pair = [-12000, 9500];

/** The error for an image in colour, which says what it seems to be. */
export async function colourError(
  image: Pixels,
  tools: Tools,
): Promise<UsageError> {
  const tile = await likelyTile(image, tools);
  if (!tile) return pictureError(image.label, image.alpha);
  const [low, high] = tile.range.map((height) => figure(height));
  return new UsageError(
    `${image.label} is in colour, and seems to be a ${tile.code.title} tile with heights from ` +
      `${low} to ${high} m; read it with --format ${tile.code.name}, or, if one channel holds ` +
      "the heights, name it with --channel",
  );
}

/**
 * The code, if any, under which the colours are ground. Its heights are those of the earth, and
 * red, its highest digit, hardly moves between neighbours, while a picture's channels move alike.
 * A code of the user's own is tried first.
 */
export async function likelyTile(
  image: Pixels,
  tools: Tools,
  asked?: RgbCode,
): Promise<{ code: RgbCode; range: Pair } | undefined> {
  if (image.unfitForCode) return undefined;
  const codes = asked && !asked.name ? [asked, ...RGB_CODES] : RGB_CODES;
  const tallies = codes.map((code) => ({ code, count: 0, low: Infinity, high: -Infinity }));
  let count = 0, redSteps = 0, otherSteps = 0, before = -1;
  for await (const colours of bandsOf(image, packColour, tools)) {
    for (const colour of colours) {
      // Black is what many tiles have for no data.
      if (!colour || (asked?.signed && colour === RGB_SIGN)) continue;
      count++;
      for (const tally of tallies) {
        const height = metresOf(tally.code, colour);
        if (height < EARTH[0] || height > EARTH[1]) continue;
        tally.count++;
        tally.low = Math.min(tally.low, height);
        tally.high = Math.max(tally.high, height);
      }
      if (before >= 0) {
        redSteps += stepAt(16, colour, before);
        otherSteps += stepAt(8, colour, before) + stepAt(0, colour, before);
      }
      before = colour;
    }
    if (count >= ENOUGH) break;
  }
  // Real tiles have a few wild pixels.
  const best = tallies.find((tally) => tally.count > 0.99 * count);
  if (!best || 20 * redSteps > otherSteps) return undefined;
  // One flat colour could be level land or sea, but hardly the sea floor.
  if (otherSteps === 0 && best.low < -500) return undefined;
  return { code: best.code, range: [best.low, best.high] };
}

/** Refuses an image of one shade whose shape is in soft alpha, which would read as level ground. */
export async function checkAlpha(image: Pixels, tools: Tools): Promise<void> {
  const { top } = image;
  const shadeAndAlpha: Chooser = (red, green, blue, alpha) =>
    Math.round((red + green + blue) / 3) * 256 + Math.ceil(alpha * 255 / top);
  const alphas = new Set<number>();
  let darkest = 0, lightest = top;
  for await (const pixels of bandsOf(image, shadeAndAlpha, tools)) {
    for (const pixel of pixels) {
      const shade = pixel >> 8, alpha = pixel & 255;
      alphas.add(alpha);
      if (alpha === 0) continue;
      // Painting programs keep colour times alpha, which blurs the shade of a faint pixel.
      const blur = alpha === 255 ? 0 : top / alpha;
      darkest = Math.max(darkest, shade - blur);
      lightest = Math.min(lightest, shade + blur);
      if (darkest > lightest) return;
    }
  }
  if (alphas.size === 1) return;
  if (alphas.size === 2 && alphas.has(0) && alphas.has(255)) {
    return tools.note("level ground with holes (if its shape is a mask, give --channel alpha)");
  }
  throw new UsageError(
    `${image.label} has one colour, and its shape is in its transparency; read that with ` +
      "--channel alpha (in brackets, if it is a mask: [ read FILE --channel alpha ])",
  );
}

function stepAt(shift: number, a: number, b: number): number {
  return Math.abs((a >> shift & 255) - (b >> shift & 255));
}

async function* bandsOf(image: Pixels, chooser: Chooser, tools: Tools) {
  const { width, height } = image;
  const rows = Math.ceil(BAND_CELLS / width);
  const memory = new Float32Array(rows * width);
  const reader = image.reader(chooser);
  try {
    for (let y = 0; y < height; y += rows) {
      const data = memory.subarray(0, Math.min(rows, height - y) * width);
      await reader.read({ x: 0, y, width, height: data.length / width, data }, tools);
      yield data;
    }
  } finally {
    reader.close?.();
  }
}
