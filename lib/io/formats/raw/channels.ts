// Image editors save a raw file with all of its channels: grey and alpha, RGB, or RGB and alpha.

import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import type { Pair } from "../../../core/grid.ts";
import type { Channel } from "../format.ts";

/** How a file's channels lie. */
export interface Channels {
  count: number;
  /** The bytes of a sample. */
  size: 1 | 2;
  /** True if each channel is whole before the next starts. */
  planar: boolean;
}

const RUNS = 64;
const RUN_PIXELS = 1024;
const FEWEST_PIXELS = 16;

/** The bytes from one pixel of a channel to the next, and from one channel to the next. */
export function stridesOf({ count, size, planar }: Channels, length: number): Pair {
  return planar ? [size, length / count] : [count * size, size];
}

/**
 * The channels of a file, if its samples show that it has several: colours that are all the same,
 * and an alpha that is opaque or clear. If the user names a channel, the colours may differ.
 */
export function findChannels(
  bytes: Bytes,
  sizes: readonly number[],
  given: Pair | undefined,
  channel: Channel | undefined,
): Channels | undefined {
  const square = sizes.some((size) => isSquare(bytes.length / size));
  const fits = ({ count, size }: Channels) => given || isSquare(bytes.length / count / size);
  const layouts = ([1, 2] as const).filter((size) => sizes.includes(size))
    .flatMap((size) => [4, 3, 2].map((count) => ({ count, size })))
    .filter(({ count, size }) => {
      const pixels = bytes.length / (count * size);
      if (given) return pixels === given[0] * given[1];
      // The thirds of a square map that is the same in every row would pass for colours.
      if (count === 3 && square) return false;
      return pixels % 1 === 0 && pixels >= FEWEST_PIXELS;
    })
    .flatMap((layout) => [false, true].map((planar) => ({ ...layout, planar })))
    // A square map whose southern part is white is no image with a plane of alpha.
    .filter((layout) => !layout.planar || !square || fits(layout));
  // Most files fail on a few pixels.
  const grey = layouts.find((layout) =>
    [4, RUNS].every((runs) => isGrey(channelsOf(bytes, layout, runs), layout, runs < RUNS, !!given))
  );
  if (grey || !channel) return grey;
  const roughness = (layout: Channels) =>
    meanStep(channelsOf(bytes, layout, RUNS)[0]) / 256 ** layout.size;
  return layouts.filter(fits).sort((a, b) => roughness(a) - roughness(b))[0];
}

/** Some of the first channel's 16-bit samples as a file of their own, to judge byte order by. */
export function firstChannel(bytes: Bytes, layout: Channels): Bytes {
  const data = new Uint8Array(channelsOf(bytes, layout, RUNS)[0].buffer);
  return {
    ...bytes,
    length: data.length,
    at: (start, count) => data.subarray(start, start + count),
  };
}

/** Each channel's samples at the same runs of pixels, which are spread through the file. */
function channelsOf(bytes: Bytes, layout: Channels, runs: number): Uint16Array[] {
  const { count, size } = layout;
  const [step, apart] = stridesOf(layout, bytes.length);
  const pixels = bytes.length / (count * size);
  runs = Math.min(runs, Math.ceil(pixels / RUN_PIXELS));
  const run = Math.min(RUN_PIXELS, Math.floor(pixels / runs));
  return Array.from({ length: count }, (_, channel) => {
    const samples = new Uint16Array(runs * run);
    for (let k = 0; k < runs; k++) {
      const start = Math.floor(k * pixels / runs) * step + channel * apart;
      const view = viewOf(bytes.at(start, run * step));
      for (let i = 0; i < run; i++) {
        samples[k * run + i] = size === 1
          ? view.getUint8(i * step)
          : view.getUint16(i * step, true);
      }
    }
    return samples;
  });
}

/** With `partial`, only what rules the layout out is looked for. */
function isGrey(channels: Uint16Array[], layout: Channels, partial: boolean, sized: boolean) {
  const top = 256 ** layout.size - 1;
  const [grey] = channels, alpha = layout.count % 2 === 0 ? channels.at(-1) : undefined;
  const colours = channels.slice(1, layout.count > 2 ? 3 : 1);
  const step = meanStep(grey);
  if (colours.some((colour) => meanDifference(colour, grey) > step / 4)) return false;
  if (alpha) {
    // A selection has a soft edge.
    const soft = alpha.reduce((count, one) => count + Number(one !== 0 && one !== top), 0);
    const shares = layout.count === 4 ? 0.1 : 0;
    if (soft > shares * alpha.length) return false;
  }
  if (partial) return true;
  const shown = alpha ? grey.filter((_, i) => alpha[i] === top) : grey;
  // One shade, or only black and white as in a mask, fits any layout.
  const shaded = shown.some((sample) => sample !== 0 && sample !== top);
  if (!shaded || !shown.some((sample) => sample !== shown[0])) {
    return sized && layout.count > 2;
  }
  // In a plane of wider samples, a byte is most like the next but one.
  if (layout.planar) return step <= 1.3 * meanDifference(grey.subarray(2), grey);
  return layout.count > 2 || !crossesZero(grey, alpha!, top);
}

/** Signed samples near 0 have a high byte of 0 or 255 too, and the low byte wraps as that flips. */
function crossesZero(low: Uint16Array, high: Uint16Array, top: number): boolean {
  let sum = 0, count = 0;
  for (let i = 1; i < low.length; i++) {
    if (high[i] === high[i - 1]) continue;
    const [below, above] = high[i] ? [low[i], low[i - 1]] : [low[i - 1], low[i]];
    sum += top + 1 - below + above;
    count++;
  }
  // Editors keep black or white under a clear pixel, or the ground, but not heights that rise from
  // 0.
  const clear = low.filter((_, i) => high[i] === 0);
  return count > 0 && sum / count < top / 2 &&
    clear.some((sample) => sample !== clear[0]);
}

function isSquare(count: number): boolean {
  return Number.isInteger(Math.sqrt(count));
}

function meanStep(samples: Uint16Array): number {
  return meanDifference(samples.subarray(1), samples);
}

function meanDifference(a: Uint16Array, b: Uint16Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += Math.abs(a[i] - b[i]);
  return sum / a.length;
}
