// Shapes as they are typed in a graph, a command or a program.

import { UsageError } from "../../core/errors.ts";
import { MAX_HEIGHT } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { flag, list, record, text } from "../../core/options/kinds.ts";
import { metres, number, pair } from "../../core/options/numbers.ts";
import { isPlainObject, type Option } from "../../core/options/option.ts";
import { type Feature, MAX_COORDINATE, MAX_POINTS, STRIDE } from "../../core/shapes/feature.ts";
import { quote } from "../../core/text.ts";

/** A place in metres from the map's top left, which may have a width and a height of its own. */
export type ShapePoint = Pair | { x: number; y: number; width?: number; height?: number };

/** A point, a line or a polygon. It has one of those three fields. */
export interface Shape {
  /** What messages and saved lines call it. */
  name?: string;
  /** A single place. */
  point?: ShapePoint;
  /** The corners of a line. */
  line?: readonly ShapePoint[];
  /** The corners of an outline. */
  polygon?: readonly ShapePoint[];
  /** The outlines of the polygon's holes. */
  holes?: readonly (readonly ShapePoint[])[];
  /** Draws a curve through the corners. */
  smooth?: boolean;
  /** Its width in metres, in place of the node's. */
  width?: number;
  /** Its height in metres, in place of the node's. */
  height?: number;
}

const KINDS = ["point", "line", "polygon"] as const;
const NEAR = { min: -MAX_COORDINATE, max: MAX_COORDINATE };
const SIZES = {
  width: metres("Its width, in place of the node's."),
  height: metres("Its height, in place of the node's.", { min: -MAX_HEIGHT }),
};

const PLAIN = pair("", NEAR);
const SIZED = record({
  x: number("Metres east of the map's left edge.", { ...NEAR, required: true }),
  y: number("Metres south of the map's top edge.", { ...NEAR, required: true }),
  ...SIZES,
});
const POINT: Option<ShapePoint | undefined> = {
  ...PLAIN,
  summary: "A single place.",
  allowed: "[x, y] or {x, y, width, height}, in metres",
  schema: { anyOf: [PLAIN.schema, SIZED.schema] },
  accept: (value, name) => (isPlainObject(value) ? SIZED : PLAIN).accept(value, name),
};
const points = (summary: string, min: number) => list(summary, POINT, { min, max: MAX_POINTS });

const FIELDS = record({
  name: text("What messages and saved lines call it.", "text"),
  point: POINT,
  line: points("The corners of a line.", 2),
  polygon: points("The corners of an outline.", 3),
  holes: list("The outlines of the polygon's holes.", points("", 3), { max: MAX_POINTS }),
  smooth: { ...flag("Draws a curve through the corners."), default: undefined },
  ...SIZES,
});

const SHAPE: Option<Shape> = {
  ...FIELDS,
  accept(value, name) {
    if (!isPlainObject(value)) {
      throw new UsageError(
        `${name} must be a shape such as {"line": [[0, 10], [80, 45]]} or {"point": [5, 5]}, got ${
          quote(value)
        }`,
      );
    }
    const shape = FIELDS.accept(value, name)!;
    if (KINDS.filter((kind) => shape[kind]).length !== 1) {
      throw new UsageError(`${name} must have one of point, line and polygon, got ${quote(value)}`);
    }
    if (shape.holes && !shape.polygon) throw new UsageError(`${name} has holes, but no polygon`);
    return shape;
  },
};

/** Checks a list of shapes. */
export const SHAPE_LIST: Option<readonly Shape[] | undefined> = list("", SHAPE, {
  max: MAX_POINTS,
});

/** Checked shapes as features. `source` ends each label, as in ` of "a.json"`. */
export function featuresOf(shapes: readonly Shape[], source = ""): Feature[] {
  return shapes.map(({ point, line, polygon, holes = [], ...rest }, index) => {
    const kind = point ? "point" : line ? "line" : "polygon";
    const label = `shape ${index + 1}${rest.name ? ` (${quote(rest.name)})` : ""}${source}`;
    const paths = [point ? [point] : line ?? polygon!, ...holes].map(pathOf);
    return { ...rest, kind, label, paths };
  });
}

function pathOf(points: readonly ShapePoint[]): Float64Array {
  const path = new Float64Array(STRIDE * points.length).fill(NaN);
  points.forEach((one, n) =>
    path.set("x" in one ? [one.x, one.y, one.width ?? NaN, one.height ?? NaN] : one, STRIDE * n)
  );
  return path;
}
