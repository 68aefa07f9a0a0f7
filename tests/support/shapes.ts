import { readShapes } from "../../lib/io/shapes/read.ts";
import { platformHost } from "../../lib/core/host.ts";
import "./environment.ts";

/** A map of 1000 × 500 m with no place. */
export const PLAIN = { width: 100, height: 50, cell: [10, 10] };

/** The features of a text, bytes or a GeoJSON object on a grid, each with its `points`, and the notes. */
export async function shapesIn(given, grid = PLAIN, tools = {}) {
  const notes = [], none = () => {};
  const open = await readShapes(
    typeof given === "string" ? new TextEncoder().encode(given) : given,
    {
      host: platformHost(),
      breathe: none,
      reserve: none,
      hold: () => ({ dispose: none }),
      ...tools,
    },
  );
  const features = (await open(grid, (text) => notes.push(text))).map((feature) => ({
    ...feature,
    points: feature.paths.map((path) =>
      Array.from(
        { length: path.length / 4 },
        (_, n) => [0, 1].map((k) => +path[4 * n + k].toFixed(6) + 0),
      )
    ),
  }));
  return { features, notes };
}

/** The widths (2) or the heights (3) of a feature's points. */
export function column({ paths }, k) {
  return paths.flatMap((path) => [...path.filter((_, at) => at % 4 === k)]);
}
