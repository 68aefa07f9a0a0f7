// SVG's lengths, transforms and viewports. A fault is thrown as the end of a sentence that starts
// with the element's name.

import type { Transform } from "../../../core/georeference.ts";
import type { Pair } from "../../../core/grid.ts";
import { quote } from "../../../core/text.ts";
import { NUMBER } from "../properties.ts";
import type { Element, Style } from "./tree.ts";

/** A system of coordinates: the way from it to the page, and what 100% is along x and y. */
export interface Frame {
  readonly transform: Transform;
  readonly size: Pair;
}

/** Pixels in each unit, as CSS has them. */
const UNITS = new Map(
  Object.entries({
    "": 1,
    px: 1,
    in: 96,
    cm: 96 / 2.54,
    mm: 96 / 25.4,
    q: 96 / 101.6,
    pt: 96 / 72,
    pc: 16,
  }),
);
const LENGTH = new RegExp(`^(${NUMBER})([a-z]*|%)$`);
const NUMBERS = new RegExp(NUMBER, "g");

/** A length in user units. `whole` is what 100% stands for. */
export function lengthOf(text: string | undefined, whole: number): number | undefined {
  const word = text?.trim().toLowerCase();
  if (!word || word === "auto") return undefined;
  const [, number, unit] = LENGTH.exec(word) ?? [];
  const length = Number(number) * (unit === "%" ? whole / 100 : UNITS.get(unit) ?? NaN);
  if (!Number.isFinite(length)) {
    throw new SyntaxError(`has ${quote(text)} where a length should be`);
  }
  return length;
}

/** The numbers in a list, or nothing if it holds anything else. */
export function numbersIn(text: string): number[] | undefined {
  return /[^\s,]/.test(text.replace(NUMBERS, "")) ? undefined : text.match(NUMBERS)?.map(Number);
}

/** The transform that applies `inner` and then `outer`. */
export function times([x, a, b, y, c, d]: Transform, [u, p, q, v, r, s]: Transform): Transform {
  return [
    x + a * u + b * v,
    a * p + b * r,
    a * q + b * s,
    y + c * u + d * v,
    c * p + d * r,
    c * q + d * s,
  ];
}

export function shift(x: number, y: number): Transform {
  return [x, 1, 0, y, 0, 1];
}

/** A turn from x towards y. It is rounded, as runtimes' sines differ in the last bit. */
export function turn(degrees: number): Transform {
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) =>
    Math.round(ratio(degrees * Math.PI / 180) * 2 ** 32) / 2 ** 32
  );
  return [0, cos, -sin, 0, sin, cos];
}

/** A frame after an element's own transform. */
export function transformed(frame: Frame, style: Style): Frame {
  const { transform: list, "transform-origin": origin, "transform-box": box = "view-box" } = style;
  if (!list || list === "none") return frame;
  if (box !== "view-box") throw new SyntaxError(`has a transform-box, which is not understood`);
  const [x, y] = originOf(origin, frame.size);
  let transform = times(frame.transform, shift(x, y));
  const steps = list.split(")"), rest = steps.pop()!;
  for (const step of /[^\s,]/.test(rest) ? [""] : steps) {
    const [name, values = ""] = step.split("(");
    const numbers = numbersIn(values.replace(/(?<=\d)(px|deg)/g, "")) ?? [];
    const next = stepOf(name.replace(/[\s,]/g, ""), numbers);
    if (!next) throw new SyntaxError(`has a transform that cannot be read: ${quote(list)}`);
    transform = times(transform, next);
  }
  return { ...frame, transform: times(transform, shift(-x, -y)) };
}

function originOf(text: string | undefined, size: Pair): number[] {
  const [first, second = "center"] = (text ?? "0 0").split(/\s+/);
  const words = /top|bottom/.test(first) || /left|right/.test(second)
    ? [second, first]
    : [first, second];
  return words.map((word, axis) =>
    lengthOf(
      word.replace(/left|top/, "0").replace("center", "50%").replace(/right|bottom/, "100%"),
      size[axis],
    )!
  );
}

function stepOf(name: string, numbers: number[]): Transform | undefined {
  const [a, b, c, d, e, f] = numbers;
  const slope = () => turn(a)[4] / turn(a)[1];
  switch (`${name} ${numbers.length}`) {
    case "matrix 6":
      return [e, a, c, f, b, d];
    case "translate 1":
    case "translate 2":
      return shift(a, b ?? 0);
    case "scale 1":
    case "scale 2":
      return [0, a, 0, 0, 0, b ?? a];
    case "rotate 1":
      return turn(a);
    case "rotate 3":
      return times(times(shift(b, c), turn(a)), shift(-b, -c));
    case "skewX 1":
      return [0, 1, slope(), 0, 0, 1];
    case "skewY 1":
      return [0, 1, 0, 0, slope(), 1];
  }
}

/** An element's `viewBox`: x, y, width and height. */
export function viewBoxOf({ attributes: { viewBox } }: Element): number[] | undefined {
  if (!viewBox?.trim()) return undefined;
  const box = numbersIn(viewBox);
  if (box?.length === 4 && box[2] > 0 && box[3] > 0) return box;
  throw new SyntaxError(`has the viewBox ${quote(viewBox)}, which is not a corner and a size`);
}

/** The frame within an `svg` or a `symbol`, whose viewport lies at the origin of `transform`. */
export function viewport(element: Element, transform: Transform, size: Pair): Frame {
  const box = viewBoxOf(element), fit = element.attributes.preserveAspectRatio ?? "";
  if (!box) return { transform, size };
  let scales = [size[0] / box[2], size[1] / box[3]];
  if (!fit.includes("none")) {
    scales = scales.map(() => (fit.includes("slice") ? Math.max : Math.min)(...scales));
  }
  const [x, y] = ["x", "Y"].map((axis, k) => {
    const share = fit.includes(`${axis}Min`) ? 0 : fit.includes(`${axis}Max`) ? 1 : 0.5;
    return share * (size[k] - box[2 + k] * scales[k]) - box[k] * scales[k];
  });
  return {
    transform: times(transform, [x, scales[0], 0, y, 0, scales[1]]),
    size: [box[2], box[3]],
  };
}

/** The size of the page, in pixels. */
export function pageOf(root: Element): Pair {
  const [, , across, down] = viewBoxOf(root) ?? [];
  // A size that depends on what the picture is shown in says nothing of the page.
  const [width, height] = [root.attributes.width, root.attributes.height].map((text) =>
    /(%|em|ex|vw|vh)\s*$/.test(text ?? "") ? undefined : lengthOf(text, NaN)
  );
  const size: Pair = [
    width ?? (height === undefined ? across : height * across / down),
    height ?? (width === undefined ? down : width * down / across),
  ];
  if (size[0] > 0 && size[1] > 0) return size;
  throw new SyntaxError(
    "has no page to fit to the map; give it a viewBox, or a width and a height",
  );
}
