import { number, parseNumber } from "./numbers.ts";
import type { Option } from "./option.ts";

const POINTS = [
  "north",
  "northeast",
  "east",
  "southeast",
  "south",
  "southwest",
  "west",
  "northwest",
] as const;

/** Degrees clockwise from north, or a point of the compass. */
export type Compass = number | "east" | "west" | `${"north" | "south"}${"" | "east" | "west"}`;

/** Declares a direction on the compass. Its value is in degrees. */
export function compass(summary: string): Option<number | undefined> {
  const degrees = number(summary, { min: 0, max: 360, unit: "°" });
  return {
    ...degrees,
    allowed: "degrees clockwise from north, from 0 to 360, or a word such as west or northeast",
    schema: { anyOf: [degrees.schema, { enum: POINTS }] },
    parse: parseNumber,
    accept(value, name) {
      if (typeof value !== "string") return degrees.accept(value, name);
      const word = value.toLowerCase().replace(/[- ]/, "");
      const point = POINTS.findIndex((one) => word === one || word === initialsOf(one));
      return point < 0 ? undefined : 45 * point;
    },
  };
}

function initialsOf(point: string): string {
  return point[0] + point.slice(5, 6);
}
