import { number, parseNumber } from "./numbers.ts";
import type { Option } from "./option.ts";

const POINTS = [
  "north",
  "north-northeast",
  "northeast",
  "east-northeast",
  "east",
  "east-southeast",
  "southeast",
  "south-southeast",
  "south",
  "south-southwest",
  "southwest",
  "west-southwest",
  "west",
  "west-northwest",
  "northwest",
  "north-northwest",
] as const;

/** Degrees clockwise from north, or a point of the compass. */
export type Compass =
  | number
  | "east"
  | "west"
  | `${"north" | "south"}${"" | "east" | "west"}`
  | `${"north-north" | "south-south"}${"east" | "west"}`
  | `east-${"north" | "south"}east`
  | `west-${"north" | "south"}west`;

/** Declares a direction on the compass. Its value is in degrees, from 0 to 360. */
export function compass(summary: string): Option<number | undefined> {
  const degrees = number(summary, { min: 0, max: 360, unit: "°" });
  const anticlockwise = number(summary, { min: -360, max: 0 });
  return {
    ...degrees,
    allowed:
      "degrees clockwise from north, from -360 to 360, or a word such as west, northeast or NNE",
    schema: { anyOf: [degrees.schema, { enum: POINTS }, anticlockwise.schema] },
    parse: parseNumber,
    accept(value, name) {
      if (typeof value !== "string") {
        return degrees.accept(typeof value === "number" && value < 0 ? value + 360 : value, name);
      }
      const point = POINTS.map(initialsOf).indexOf(initialsOf(value));
      return point < 0 ? undefined : 22.5 * point;
    },
  };
}

function initialsOf(point: string): string {
  return point.toLowerCase().replace(/north|east|south|west/g, (word) => word[0])
    .replace(/[- ]/g, "");
}
