import type { Paint } from "./shapes.ts";

/** A paint's colour at a y. */
export function colourOn(paint: Paint, y: number): number {
  if (typeof paint === "number") return paint;
  const { top, bottom, colours } = paint;
  const place = Math.min(Math.max((y - top) / (bottom - top), 0), 1) * (colours.length - 1);
  const k = Math.min(Math.floor(place), colours.length - 2);
  return blend(colours[k], colours[k + 1], Math.round(256 * (place - k)));
}

/** Mixes in sRGB, as SVG does, with a weight out of 256. Red and blue share one multiplication. */
export function blend(under: number, over: number, weight: number): number {
  const rest = 256 - weight;
  const redBlue = Math.imul(under & 0xff00ff, rest) + Math.imul(over & 0xff00ff, weight) + 0x800080;
  const green = Math.imul(under & 0xff00, rest) + Math.imul(over & 0xff00, weight) + 0x8000;
  return redBlue >>> 8 & 0xff00ff | green >>> 8 & 0xff00;
}
