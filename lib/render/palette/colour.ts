import { clamp } from "../../core/clamp.ts";

/** An sRGB colour as 0xRRGGBB. */
export type Colour = number;

/** Three channels of a colour. */
export type Triple = [number, number, number];

/** Red, green and blue, from 0 to 255. */
export function channelsOf(colour: Colour): Triple {
  return [colour >> 16 & 255, colour >> 8 & 255, colour & 255];
}

/** The colour nearest to a red, green and blue from 0 to 1. */
export function colourOf(channels: readonly number[]): Colour {
  return channels.reduce((all, one) => all << 8 | Math.round(255 * clamp(one)), 0);
}

/** `#rrggbb`. */
export function hexOf(colour: Colour): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** Red, green and blue as amounts of light, from 0 to 1. */
export function linearOf(colour: Colour): Triple {
  return channelsOf(colour).map((byte) =>
    byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4
  ) as Triple;
}

/** Lightness from 0 to 1, and the two axes of hue, in Björn Ottosson's Oklab. */
export function oklabOf(colour: Colour): Triple {
  const [r, g, b] = linearOf(colour);
  const l = Math.cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
  const m = Math.cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
  const s = Math.cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
  return [
    0.2104542553 * l + 0.793617785 * m - 0.0040720468 * s,
    1.9779984951 * l - 2.428592205 * m + 0.4505937099 * s,
    0.0259040371 * l + 0.7827717662 * m - 0.808675766 * s,
  ];
}

/** How different two colours look, in Oklab: 1 from black to white. */
export function distance(from: Colour, to: Colour): number {
  const end = oklabOf(to);
  return Math.hypot(...oklabOf(from).map((start, k) => end[k] - start));
}

/** An Oklab colour. One that a screen cannot show loses chroma, and keeps lightness and hue. */
export function fromOklab(lightness: number, a: number, b: number): Colour {
  const at = (share: number) => linearFromOklab(clamp(lightness), a * share, b * share);
  let share = 1;
  while (share > 0 && at(share).some((light) => light < -2e-3 || light > 1.002)) share -= 1 / 64;
  return colourOf(
    at(share).map((x) => x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055),
  );
}

/** The colour with this lightness, chroma and hue in degrees. */
export function fromOklch(lightness: number, chroma: number, hue: number): Colour {
  const turn = hue * Math.PI / 180;
  return fromOklab(lightness, chroma * Math.cos(turn), chroma * Math.sin(turn));
}

/** The colour that lies a share of the way from one to another, in Oklab. */
export function mix(from: Colour, to: Colour, share: number): Colour {
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  const end = oklabOf(to);
  return fromOklab(...oklabOf(from).map((start, k) => start + (end[k] - start) * share) as Triple);
}

/** As `mix`, but round the hues by the shorter way, so that opposite colours do not meet in grey. */
export function mixByHue(from: Colour, to: Colour, share: number): Colour {
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  const [[l0, c0, h0], [l1, c1, h1]] = [from, to].map(oklabOf)
    .map(([l, a, b]) => [l, Math.hypot(a, b), Math.atan2(b, a) * 180 / Math.PI]);
  const chroma = c0 + (c1 - c0) * share, turn = (h1 - h0 + 540) % 360 - 180;
  // The stronger colour holds its hue longer, and a grey has none to hold.
  return fromOklch(l0 + (l1 - l0) * share, chroma, h0 + turn * (c1 * share / chroma || 0));
}

function linearFromOklab(lightness: number, a: number, b: number): Triple {
  const l = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const m = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const s = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  return [
    4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
    -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
    -0.0041960863 * l - 0.7034186147 * m + 1.707614701 * s,
  ];
}
