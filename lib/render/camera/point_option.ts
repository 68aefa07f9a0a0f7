import type { Vector } from "../../core/camera.ts";
import { UsageError } from "../../core/errors.ts";
import { MAX_HEIGHT } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { pair } from "../../core/options/numbers.ts";
import { isNumbers, type Option } from "../../core/options/option.ts";
import { type Feature, HEIGHT } from "../../core/shapes/feature.ts";
import { pathsOf } from "../../core/shapes/path.ts";
import { counted } from "../../core/text.ts";
import { shapes } from "../../io/shapes/option.ts";

const MOST_METRES = 1000 * MAX_HEIGHT;
const DEGREES =
  /^\s*(\d+(?:\.\d+)?)°?\s*([NSEW])[\s,]*(\d+(?:\.\d+)?)°?\s*([NSEW])(?:[\s,]+(-?\d+(?:\.\d+)?))?\s*$/i;

/** Numbers with units or marks that are not understood, rather than the name of a file. */
const MISTYPED = /^(?:[-+\d.,\s]*|[-+\d][^,°]*[,°](?!.*\.[a-z]{3}).*)$/i;

/** Declares a point in space, or a place on the ground. Given as shapes, `write` gets its metres. */
export function point(summary: string): Option<Vector | Pair | undefined> {
  const place = pair(summary, { unit: "m" });
  const shape = shapes(summary, { takes: ["point"], uses: ["height"] });
  return {
    ...place,
    kind: "point",
    allowed: "three numbers (east, up, south) or two (east, south) in metres, " +
      "degrees such as 44.27N,71.3W with or without a height, or shapes with one point",
    schema: {
      anyOf: [{ type: "array", items: { type: "number" }, minItems: 2, maxItems: 3 }, shape.schema],
    },
    parse: (word) => /^[-+\d.,ex×\s]*$/.test(word) ? place.parse(word) : shape.parse(word),
    accept(value, name) {
      if (isNumbers(value)) {
        const fits = [2, 3].includes(value.length) &&
          value.every((metres) => typeof metres === "number" && Math.abs(metres) <= MOST_METRES);
        return fits ? Object.freeze([...value]) as Vector | Pair : undefined;
      }
      const degrees = typeof value === "string" && DEGREES.exec(value.toUpperCase());
      if (typeof value === "string" && !degrees && MISTYPED.test(value)) return undefined;
      return shape.accept(degrees ? geoJsonOf(degrees) : value, name) as Pair | undefined;
    },
    async open(value, tools) {
      const onMap = await shape.open!(value, tools);
      return async (...map) => onePoint(await onMap(...map));
    },
    fromShapes: metresOf,
  };
}

/** Undefined unless they are a longitude and a latitude, in either order. */
function geoJsonOf([, first, firstSide, second, secondSide, height]: string[]): object | undefined {
  const { E, W, N, S }: Record<string, number> = {
    [firstSide]: Number(first),
    [secondSide]: Number(second),
  };
  const coordinates = [E ?? -W, N ?? -S];
  if (!(Math.abs(coordinates[0]) <= 180 && Math.abs(coordinates[1]) <= 90)) return undefined;
  return {
    type: "Feature",
    geometry: { type: "Point", coordinates },
    properties: height ? { height: Number(height) } : {},
    crs: { type: "name", properties: { name: "EPSG:4326" } },
  };
}

function onePoint(features: readonly Feature[]): readonly Feature[] {
  const count = features.flatMap(({ paths }) => paths).length;
  if (count === 1) return features;
  throw new UsageError(
    `the camera takes one point, but got ${counted(count, "point")}; ` +
      "pick one from a file by its name, as in peaks.gpx#Summit",
  );
}

/** To the millimetre, so that the report can give them whole. */
function metresOf([feature]: readonly Feature[]): Vector | Pair {
  const [path] = pathsOf(feature);
  const [east, south, up] = [0, 1, HEIGHT].map((k) => Math.round(1000 * path[k]) / 1000);
  return Number.isNaN(up) ? [east, south] : [east, up, south];
}
