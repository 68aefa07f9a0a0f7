import { hotLoop } from "../../../core/hot_loop.ts";

/** The old pixels that each new pixel of a row is mixed from. */
interface Taps {
  from: number;
  to: number;
  /** How many there are for each. */
  count: number;
  /** The first of them, and the one under its centre. */
  first: Int32Array;
  nearest: Int32Array;
  /** They sum to one. */
  weights: Float32Array;
}

/** Every band of a picture has the same. */
let lastTaps: Taps | undefined;

/**
 * Rows of `from` pixels, as rows of `to`, by a Catmull-Rom filter. A grey or an alpha of 0 is a
 * hole. A pixel is one only if that under its centre is, and holes do not darken their rim.
 */
export function scaledAcross(
  pixels: Uint8Array,
  channels: number,
  from: number,
  to: number,
): Uint8Array {
  const taps = lastTaps?.from === from && lastTaps.to === to ? lastTaps : tapsOf(from, to);
  lastTaps = taps;
  const rows = pixels.length / channels / from, out = new Uint8Array(rows * to * channels);
  const rowIn = (all: Uint8Array, j: number, width: number) =>
    all.subarray(j * width * channels, (j + 1) * width * channels);
  const scale = channels === 1 ? scaleGrey : scaleColour;
  for (let j = 0; j < rows; j++) scale(rowIn(out, j, to), rowIn(pixels, j, from), taps, channels);
  return out;
}

function tapsOf(from: number, to: number): Taps {
  const step = from / to, spread = Math.max(step, 1);
  const count = Math.min(from, Math.ceil(4 * spread));
  const [first, nearest] = [0, 1].map(() => new Int32Array(to));
  const weights = new Float32Array(to * count);
  for (let i = 0; i < to; i++) {
    const centre = (i + 0.5) * step - 0.5, own = weights.subarray(i * count, (i + 1) * count);
    nearest[i] = Math.round(centre);
    first[i] = Math.max(0, Math.min(from - count, Math.floor(centre - 2 * spread) + 1));
    let total = 0;
    for (let k = 0; k < count; k++) total += own[k] = catmullRom((first[i] + k - centre) / spread);
    for (let k = 0; k < count; k++) own[k] /= total;
  }
  return { from, to, count, first, nearest, weights };
}

function catmullRom(offset: number): number {
  const t = Math.abs(offset);
  return t < 1 ? 1 + t * t * (1.5 * t - 2.5) : t < 2 ? 0.5 * (1 - t) * (2 - t) * (2 - t) : 0;
}

const scaleGrey = hotLoop((out: Uint8Array, row: Uint8Array, taps: Taps): void => {
  const { to, count, first, nearest, weights } = taps;
  for (let i = 0, tap = 0; i < to; i++, tap += count) {
    const centre = row[nearest[i]], start = first[i];
    if (centre === 0) continue;
    let sum = 0.5;
    for (let k = 0; k < count; k++) sum += weights[tap + k] * (row[start + k] || centre);
    out[i] = heldTo(sum, 1);
  }
});

const scaleColour = hotLoop((out: Uint8Array, row: Uint8Array, taps: Taps, channels: number) => {
  const { to, count, first, nearest, weights } = taps, alpha = channels === 4;
  for (let i = 0, tap = 0, at = 0; i < to; i++, tap += count, at += channels) {
    const centre = nearest[i] * channels;
    if (alpha && row[centre + 3] === 0) continue;
    let red = 0.5, green = 0.5, blue = 0.5;
    for (let k = 0, own = first[i] * channels; k < count; k++, own += channels) {
      const weight = weights[tap + k], used = alpha && row[own + 3] === 0 ? centre : own;
      red += weight * row[used];
      green += weight * row[used + 1];
      blue += weight * row[used + 2];
    }
    out[at] = heldTo(red, 0);
    out[at + 1] = heldTo(green, 0);
    out[at + 2] = heldTo(blue, 0);
    if (alpha) out[at + 3] = 255;
  }
});

function heldTo(value: number, least: number): number {
  return value < least ? least : value > 255 ? 255 : value | 0;
}
