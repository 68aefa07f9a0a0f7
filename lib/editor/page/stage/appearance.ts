import { areNumbers } from "../../../core/saved_view.ts";
import type { Editor } from "../editor.ts";
import type { Pair } from "./height_grid.ts";

/** How terrain is lit and coloured. */
export interface Appearance {
  sun: Pair;
  /** The name of a palette, which also gives the sky. */
  palette: string;
}

const USUAL_SUN: Pair = [285, 32];
const USUAL_PALETTE = "terrain";

/** The view's choices. A selected `shade` has its own colours, and gives the sky of its palette. */
export function appearanceOf(editor: Editor): Appearance {
  const node = editor.document.nodes[editor.selected ?? ""], { sun } = editor.view;
  const palette = String(node?.type === "shade" ? node.options?.palette : editor.view.palette);
  return {
    sun: areNumbers(sun, 2) ? sun! : USUAL_SUN,
    palette: Object.hasOwn(editor.catalogue.palettes, palette) ? palette : USUAL_PALETTE,
  };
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
