import { simplified } from "../../algorithms/shapes/simplify.ts";
import type { Pair } from "../../core/grid.ts";
import { escapeXml } from "../../core/text.ts";
import { hexOf } from "../palette/colour.ts";
import type { Group, Paint, Path, Picture, Shape } from "./shapes.ts";

/** Points are rounded to this many ticks in a pixel. With fewer, close lines look uneven. */
const TICKS = 20;

/** A point is dropped if the line passes this close anyway. */
const TOLERANCE = 0.05;

/** A picture as the text of an SVG file, in pieces. `paper` is its size in millimetres. */
export function* svgOf(picture: Picture, title?: string, paper?: Pair): Generator<string> {
  const { size, background, shapes, groups = [] } = picture;
  const page = `width="${size[0]}" height="${size[1]}"`;
  const outer = paper ? `width="${paper[0]}mm" height="${paper[1]}mm"` : page;
  yield `<svg xmlns="http://www.w3.org/2000/svg" ${outer} viewBox="0 0 ${size.join(" ")}" ` +
    `stroke-linecap="round" stroke-linejoin="round">\n`;
  if (title) yield `<title>${escapeXml(title)}</title>\n`;
  yield painted(background, "sky", (paint) => `<rect id="page" ${page} fill="${paint}"/>\n`);
  for (const [k, shape] of shapes.entries()) yield pathElement(shape, `g${k}`);
  for (const [k, group] of groups.entries()) yield groupElement(group, `s${k}`);
  yield "</svg>\n";
}

function pathElement(shape: Shape, id: string): string {
  const data = shape.paths.map((path) => pathData(path, shape.stroke === undefined)).join("");
  return data && painted(shape.paint, id, (paint) => `<path ${look(shape, paint)} d="${data}"/>\n`);
}

/** A user's shape, with its name. `id` is unique on the page. */
export function groupElement({ name, shapes, label }: Group, id: string): string {
  const title = name ? `<title>${escapeXml(name)}</title>` : "";
  const paths = shapes.map((shape, k) => pathElement(shape, `${id}g${k}`)).join("");
  return `<g class="shape">${title}\n${paths}${
    name && label ? textElement(name, label) : ""
  }</g>\n`;
}

function textElement(name: string, label: NonNullable<Group["label"]>): string {
  const { x, y, height, anchor, paint, halo } = label;
  const rim = halo === undefined
    ? ""
    : ` stroke="${hexOf(halo)}" stroke-width="${+(height / 5).toFixed(1)}" paint-order="stroke"`;
  return `<text x="${+x.toFixed(1)}" y="${+y.toFixed(1)}" text-anchor="${anchor}" ` +
    `font-family="sans-serif" font-weight="bold" font-size="${+height.toFixed(1)}" ` +
    `fill="${hexOf(paint)}"${rim}>${escapeXml(name)}</text>\n`;
}

function look({ stroke, opacity = 1, evenOdd }: Shape, paint: string): string {
  const [kind, rest] = stroke === undefined
    ? ["fill", evenOdd ? ` fill-rule="evenodd"` : ""]
    : ["stroke", ` fill="none" stroke-width="${+stroke.toPrecision(3)}"`];
  const clear = opacity < 1 ? ` ${kind}-opacity="${+opacity.toFixed(3)}"` : "";
  return `${kind}="${paint}"${rest}${clear}`;
}

function painted(paint: Paint, id: string, element: (paint: string) => string): string {
  if (typeof paint === "number") return element(hexOf(paint));
  const { top, bottom, colours } = paint;
  const stops = colours.map((colour, k) =>
    `<stop offset="${+(k / (colours.length - 1)).toFixed(3)}" stop-color="${hexOf(colour)}"/>`
  );
  return `<linearGradient id="${id}" gradientUnits="userSpaceOnUse" x1="0" x2="0" ` +
    `y1="${+top.toFixed(2)}" y2="${+bottom.toFixed(2)}">${stops.join("")}</linearGradient>\n` +
    element(`url(#${id})`);
}

/** Steps are taken between rounded points, so that errors do not add up. */
function pathData(path: Path, closed: boolean): string {
  const ticks = Array.from(simplified(path, TOLERANCE), (value) => Math.round(TICKS * value));
  if (ticks.length < 4) return "";
  const steps = ticks.slice(2).map((value, k) => value - ticks[k]);
  return `M${numbers(ticks.slice(0, 2))}l${numbers(steps)}${closed ? "z" : ""}`;
}

function numbers(ticks: number[]): string {
  return ticks.map((value) => value / TICKS).join(" ").replace(/\b0\./g, ".").replaceAll(" -", "-");
}
