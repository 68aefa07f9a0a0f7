import { clamp } from "../../../lib/core/clamp.ts";
import type { Box } from "../../../lib/algorithms/shapes/segments.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import {
  type Group,
  type Path,
  type Picture,
  rectangle,
  type Shape,
} from "../../../lib/render/art/shapes.ts";
import { clipped, placed } from "../../../lib/render/plot/paths.ts";

/** An SVG's points are rounded, which must not carry them over the margin. */
const ROUNDING = 0.06;

/** Anti-aliasing spreads a stroke by this many pixels. */
const FRINGE = 0.5;

/** A picture enlarged by `scale` onto a white page of some size, and cut off at its margin. */
export function printOf(picture: Picture, size: Pair, scale: number, margin: number): Picture {
  const [right, bottom] = picture.size.map((side) => margin + side * scale);
  const within = (inset: number): Box => {
    return [margin + inset, margin + inset, right - inset, bottom - inset];
  };
  const printed = (shape: Shape): Shape => {
    const { paint } = shape, stroke = shape.stroke && shape.stroke * scale;
    const paths = shape.paths.map((path) => placed(path, scale, margin, margin));
    return {
      ...shape,
      stroke,
      paths: stroke === undefined
        ? paths.map((ring) => clippedRing(ring, within(ROUNDING))).filter(({ length }) =>
          length > 4
        )
        : paths.flatMap((path) => clipped(path, within(stroke / 2 + FRINGE))),
      paint: typeof paint === "number"
        ? paint
        : { ...paint, top: margin + paint.top * scale, bottom: margin + paint.bottom * scale },
    };
  };
  const labelOf = ({ label, name = "" }: Group): Group["label"] => {
    if (!label) return undefined;
    // The font is the viewer's, so each letter is taken to be as wide as it is high.
    const height = Math.min(label.height * scale, (right - margin) / (name.length + 1));
    const width = height * name.length, before = { start: 0, middle: 0.5, end: 1 }[label.anchor];
    const [left, top, end, foot] = within(height / 3);
    const x = clamp(margin + label.x * scale, left + before * width, end - (1 - before) * width);
    return { ...label, height, x, y: clamp(margin + label.y * scale, top + height, foot) };
  };
  const sky = { paths: [rectangle(0, 0, ...picture.size)], paint: picture.background };
  return {
    size,
    background: 0xffffff,
    shapes: [sky, ...picture.shapes].map(printed),
    groups: picture.groups?.map((group) => (
      { ...group, shapes: group.shapes.map(printed), label: labelOf(group) }
    )),
  };
}

/** The part of a polygon that lies in a box, by Sutherland and Hodgman's method. */
function clippedRing(ring: Path, box: Box): Path {
  return box.reduce((points: Path, limit, side) => {
    const kept: Path = [], axis = side % 2, sign = side < 2 ? 1 : -1;
    for (let k = 0, j = points.length - 2; k < points.length; j = k, k += 2) {
      const from = sign * (points[j + axis] - limit), to = sign * (points[k + axis] - limit);
      if (from < 0 !== to < 0) {
        const t = from / (from - to);
        for (const n of [0, 1]) kept.push(points[j + n] + t * (points[k + n] - points[j + n]));
      }
      if (to >= 0) kept.push(points[k], points[k + 1]);
    }
    return kept;
  }, ring);
}
