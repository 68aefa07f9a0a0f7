// A plot as an SVG for the plotter, or as a PNG to look at.

import type { Tools } from "../../core/definition.ts";
import type { Pair } from "../../core/grid.ts";
import { escapeXml } from "../../core/text.ts";
import { pngOf } from "../art/png.ts";
import { hexOf, oklabOf } from "../palette/colour.ts";
import type { Sheet } from "./options.ts";
import { placed } from "./paths.ts";
import type { Plot } from "./plot.ts";

const NAMESPACES = `xmlns="http://www.w3.org/2000/svg" ` +
  `xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" ` +
  `xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"`;

const DOTS_PER_INCH = 300, MOST_PIXELS = 16384, PIECE_LENGTH = 2 ** 16;

/** A plot as the bytes of an SVG file, in millimetres, with an Inkscape layer for each pen. */
export function* plotSvg(plot: Plot, title?: string): Generator<Uint8Array> {
  const { sheet: { size: [width, height] }, inks, layers, penWidth } = plot;
  const encoder = new TextEncoder();
  let text = `<svg ${NAMESPACES} width="${width}mm" height="${height}mm" ` +
    `viewBox="0 0 ${width} ${height}">\n` +
    (title ? `<title>${escapeXml(title)}</title>\n` : "") + paperElements(plot);
  for (const [n, paths] of layers.entries()) {
    // AxiDraw reads the number that a label starts with, and older vpype all of its digits.
    text += `<g id="pen${n + 1}" inkscape:groupmode="layer" inkscape:label="${n + 1} pen" ` +
      `fill="none" stroke="${hexOf(inks[n])}" stroke-width="${penWidth}" ` +
      `stroke-linecap="round" stroke-linejoin="round">\n`;
    for (const path of paths) {
      text += `<path d="M${path.slice(0, 2).join(" ")}L${path.slice(2).join(" ")}"/>\n`;
      if (text.length < PIECE_LENGTH) continue;
      yield encoder.encode(text);
      text = "";
    }
    text += "</g>\n";
  }
  yield encoder.encode(`${text}</svg>\n`);
}

/**
 * The paper's colour, for Inkscape. Light ink would not show in other viewers, so dark paper is
 * also a filter on an empty group: unlike a rectangle, that has no outline to trace.
 */
function paperElements({ sheet: { size }, paper, inks }: Plot): string {
  const view = `<sodipodi:namedview pagecolor="${hexOf(paper)}" inkscape:document-units="mm"/>\n`;
  if (oklabOf(paper)[0] > oklabOf(inks[0])[0]) return view;
  return `${view}<defs><filter id="paper" filterUnits="userSpaceOnUse" x="0" y="0" ` +
    `width="${size[0]}" height="${size[1]}" color-interpolation-filters="sRGB">` +
    `<feFlood flood-color="${hexOf(paper)}"/></filter></defs>\n<g filter="url(#paper)"/>\n`;
}

/** A sheet's size in pixels, and the pixels in a millimetre. It fits in `page`, if there is one. */
export function pixelsOf({ size }: Sheet, page?: Pair): { size: Pair; scale: number } {
  const scale = page
    ? Math.min(page[0] / size[0], page[1] / size[1])
    : Math.min(DOTS_PER_INCH / 25.4, MOST_PIXELS / Math.max(...size));
  const [width, height] = size.map((side) => Math.max(Math.round(side * scale), 1));
  return { size: [width, height], scale };
}

/** A plot as a PNG file that records its size on paper. */
export function plotPng(plot: Plot, tools: Tools, page?: Pair): AsyncIterable<Uint8Array> {
  const { size, scale } = pixelsOf(plot.sheet, page);
  const shapes = plot.layers.map((paths, n) => ({
    paths: paths.map((path) => placed(path, scale, 0, 0)),
    paint: plot.inks[n],
    stroke: plot.penWidth * scale,
  }));
  return pngOf({ size, background: plot.paper, shapes }, tools, scale);
}
