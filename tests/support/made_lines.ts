import { tagged } from "../../lib/core/definition.ts";
import { LINES } from "../../lib/core/shapes/feature.ts";
import { filter } from "../../mod.ts";

/** A map as if `road` had built these lines on it. Each has `points` of x, y, width and height. */
export function withLines(map, lines) {
  const made = lines.map(({ points, ...rest }) => ({
    kind: "road",
    ...rest,
    path: Float64Array.from(points.flat()),
  }));
  return filter({
    name: "road",
    url: import.meta.url,
    summary: "Leaves the heights as they are.",
    options: {},
    prepare: ({ input }) => ({ range: input.range, tags: tagged(LINES, made) }),
    cell: (height) => height,
  })(map);
}
