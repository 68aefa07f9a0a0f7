import simplify from "npm:simplify-js@1.2.4";
import { hexOf } from "../../../lib/render/palette/colour.ts";
import type { Paint, Path, Picture, Shape } from "../../../lib/render/art/shapes.ts";

/** Points are rounded to a tenth of a pixel, and dropped if the line passes this close anyway. */
const TOLERANCE = 0.05;

/** A picture as the text of an SVG file, in pieces. */
export function* svgOf({ size, background, shapes }: Picture, title?: string): Generator<string> {
  const page = `width="${size[0]}" height="${size[1]}"`;
  yield `<svg xmlns="http://www.w3.org/2000/svg" ${page} viewBox="0 0 ${size.join(" ")}" ` +
    `stroke-linecap="round" stroke-linejoin="round">\n`;
  if (title) yield `<title>${escaped(title)}</title>\n`;
  yield painted(background, "sky", (paint) => `<rect id="page" ${page} fill="${paint}"/>\n`);
  for (const [k, shape] of shapes.entries()) {
    const data = shape.paths.map((path) => pathData(path, shape.stroke === undefined)).join("");
    if (!data) continue;
    yield painted(shape.paint, `g${k}`, (paint) => `<path ${look(shape, paint)} d="${data}"/>\n`);
  }
  yield "</svg>\n";
}

function look({ stroke, opacity = 1 }: Shape, paint: string): string {
  const [kind, rest] = stroke === undefined
    ? ["fill", ""]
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
  const points = Array.from(
    { length: path.length / 2 },
    (_, k) => ({ x: path[2 * k], y: path[2 * k + 1] }),
  );
  const tenths = simplify(points, TOLERANCE, true)
    .flatMap(({ x, y }) => [Math.round(10 * x), Math.round(10 * y)]);
  if (tenths.length < 4) return "";
  const steps = tenths.slice(2).map((value, k) => value - tenths[k]);
  return `M${numbers(tenths.slice(0, 2))}l${numbers(steps)}${closed ? "z" : ""}`;
}

function numbers(tenths: number[]): string {
  return tenths.map((value) => value / 10).join(" ").replace(/\b0\./g, ".").replaceAll(" -", "-");
}

/** XML cannot hold most control characters at all, not even as references. */
function escaped(text: string): string {
  return text.toWellFormed()
    .replace(/[^\P{Cc}\t\n]|[\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}
