import type { Editor } from "../editor.ts";
import type { Pair } from "./height_grid.ts";

/** How terrain is lit and coloured. */
export interface Appearance {
  sun: Pair;
  /** The name of a palette, which also gives the sky. */
  palette: string;
  /** Colours of the user's own, from low to high, to use instead of the palette's. */
  colours?: string[];
  /** In the terrain's unit. */
  seaLevel?: number;
}

const USUAL_SUN: Pair = [285, 32];
const USUAL_PALETTE = "terrain";
const HEX = /^#([\da-f]{3}){1,2}$/i;

/** The view's choices. A selected `shade` node gives its sea, and a palette if the view has none. */
export function appearanceOf(editor: Editor): Appearance {
  const node = editor.document.nodes[editor.selected ?? ""];
  const { palette: own, seaLevel } = node?.type === "shade" && node.options || {};
  const { sun, palette = own } = editor.view;
  const colours = String(palette).split(",").map((colour) => colour.trim());
  const named = Object.hasOwn(editor.catalogue.palettes, String(palette));
  return {
    sun: areNumbers(sun, 2) ? sun! : USUAL_SUN,
    palette: named ? String(palette) : USUAL_PALETTE,
    colours: colours.length > 1 && colours.every((one) => HEX.test(one)) ? colours : undefined,
    seaLevel: typeof seaLevel === "number" ? seaLevel : undefined,
  };
}

/** Validates a list in the view, which may have been edited by hand. */
export function areNumbers(list: unknown, count: number): boolean {
  return Array.isArray(list) && list.length === count && list.every(Number.isFinite);
}

/** 256 colours as red, green and blue bytes, through colours that are evenly spaced. */
export function rampOf(colours: readonly string[]): number[] {
  const context = new OffscreenCanvas(256, 1).getContext("2d", { willReadFrequently: true })!;
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  colours.forEach((colour, n) => gradient.addColorStop(n / (colours.length - 1), colour));
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return [...context.getImageData(0, 0, 256, 1).data].filter((_, k) => k % 4 < 3);
}
