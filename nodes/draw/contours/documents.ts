import { apply } from "../../../lib/core/georeference.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { type Collection, transformOf } from "../../../lib/io/vectors/geojson.ts";
import { rounder } from "../../../lib/io/vectors/rounding.ts";
import { pageOf } from "../../../lib/io/vectors/svg.ts";
import { isIndex, type Levels } from "./levels.ts";
import type { Polyline } from "../../../lib/algorithms/contours/open_lines.ts";

/** The text of a file of contour lines. */
export interface Document {
  readonly start: string;
  /** The text of the next run of points. */
  run(run: Polyline): string;
  readonly between: string;
  readonly end: string;
}

/** Lines on a page of the ground's shape. Every fifth level is heavier. */
export function svg(grid: Grid, levels: Levels): Document {
  const page = pageOf(grid), [perX, perY] = grid.cell.map((size) => size * page.perMetre);
  const round = rounder(Math.min(perX, perY) / 20);
  let firstPoint = "";
  return {
    start: page.start(round, `stroke="#8a5a2b" stroke-width="0.6"`),
    run({ level, points, first, last }) {
      const elevation = levels.elevations[level];
      const look = isIndex(levels, level) ? ` class="index" stroke-width="1.4"` : "";
      const data = eachPoint(points, (x, y) => `${round(x * perX)},${round(y * perY)}`);
      if (first) firstPoint = data[0];
      const close = (!first || data.length > 2) && firstPoint === data.at(-1) ? "Z" : "";
      return (first ? `<path data-elevation="${elevation}"${look} d="M` : " ") + data.join(" ") +
        (last ? `${close}"/>` : "");
    },
    between: "\n",
    end: "\n</svg>\n",
  };
}

/** LineStrings in map coordinates or, without any, in metres from the map's bottom left. */
export function geojson(grid: Grid, { elevations }: Levels, { start, end }: Collection): Document {
  const transform = transformOf(grid), [, a, b, , c, d] = transform;
  const round = rounder(Math.min(Math.hypot(a, c), Math.hypot(b, d)) / 1000);
  return {
    start,
    run({ level, points, first, last }) {
      const feature = `{"type":"Feature","properties":{"elevation":${elevations[level]}},` +
        `"geometry":{"type":"LineString","coordinates":[`;
      const data = JSON.stringify(eachPoint(points, (x, y) => apply(transform, x, y).map(round)));
      return (first ? feature : ",") + data.slice(1, -1) + (last ? "]}}" : "");
    },
    between: ",\n",
    end,
  };
}

function eachPoint<T>(points: number[], make: (x: number, y: number) => T): T[] {
  const made = [];
  for (let k = 0; k < points.length; k += 2) made.push(make(points[k], points[k + 1]));
  return made;
}
