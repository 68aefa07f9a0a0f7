// How an image's colours become samples, in any container.

import { UsageError } from "../../core/errors.ts";
import type { Channel, Raster } from "./format.ts";

/** Gets a pixel's sample: NaN for a hole, or {@linkcode COLOURED}. */
export type Chooser = (red: number, green: number, blue: number, alpha: number) => number;

/** An image's pixels. */
export interface Pixels {
  readonly label: string;
  readonly width: number;
  readonly height: number;
  /** The highest value of a channel. */
  readonly top: number;
  /** Whether any pixel can be transparent. */
  readonly alpha: boolean;
  /** What they are, if not the 8-bit colours that a code for metres needs. */
  readonly unfitForCode?: string;
  /** Reads any region of the samples that `sampleOf` gives. */
  reader(sampleOf: Chooser): Pick<Raster, "read" | "close">;
}

/** An 8-bit colour as one number. */
export const packColour: Chooser = (red, green, blue, alpha) =>
  alpha === 0 ? NaN : red << 16 | green << 8 | blue;

/** What a pixel gives in place of a sample if it should be grey and is not. */
export const COLOURED = -1;

/** Channels may differ by this share of the scale, from dithering or lossy tools, and be grey. */
export const COLOUR_NOISE = 4 / 255;

/** Takes one channel of samples up to `top`. Without a channel, pixels must be grey. */
export function channelChooser(channel: Channel | undefined, top: number): Chooser {
  const noise = Math.round(top * COLOUR_NOISE);
  return (red, green, blue, alpha) => {
    if (channel === "alpha") return alpha;
    if (alpha === 0) return NaN;
    if (channel) return channel === "red" ? red : channel === "green" ? green : blue;
    return Math.max(red, green, blue) - Math.min(red, green, blue) > noise ? COLOURED : red;
  };
}

/** The error for an image in colour whose colours are no known code for heights. */
export function pictureError(label: string, hasAlpha: boolean): UsageError {
  return new UsageError(
    `${label} is in colour, and seems to be a picture rather than a heightmap; if one channel ` +
      `holds the heights, name it with --channel red, green${
        hasAlpha ? ", blue or alpha" : " or blue"
      }`,
  );
}
