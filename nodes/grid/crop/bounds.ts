import { UsageError } from "../../../lib/core/errors.ts";
import { apply, type Transform } from "../../../lib/core/georeference.ts";
import {
  between,
  covers,
  type Grid,
  isEmpty,
  type Pair,
  type Region,
  wholeOf,
} from "../../../lib/core/grid.ts";
import { figure } from "../../../lib/core/text.ts";

/** A rectangle as a user gives it. */
export interface Rectangle {
  from?: Pair;
  to?: Pair;
  size?: Pair;
  units: "cells" | "metres" | "map";
}

const UNIT_NAMES = { cells: "cells", metres: "metres", map: "map coordinates" };

/** The whole cells nearest to a rectangle, which has to lie on the map. */
export function regionOf(rectangle: Rectangle, grid: Grid): Region {
  const { from, to, size, units } = rectangle;
  const toUnits = transformOf(units, grid);
  const refusal = (problem: string) => {
    const [x, y] = boundsOf([0, 0], [grid.width, grid.height], (at) => apply(toUnits, ...at))
      .map((span) => span.map((bound) => figure(bound, 10)).join(" to "));
    return new UsageError(`${problem}; in ${UNIT_NAMES[units]}, the map spans x ${x} and y ${y}`);
  };

  let region: Region;
  if (size) {
    // Rounded apart from the corner, so that one size always gives the same number of cells.
    const [width, height] = cellAt(toUnits, size).map(Math.round);
    const [x, y] = from
      ? cellAt(toUnits, from).map(Math.round)
      : [grid.width - width, grid.height - height].map((spare) => Math.floor(spare / 2));
    region = { x, y, width, height };
  } else {
    const far = to ?? apply(toUnits, grid.width, grid.height);
    const near = from ?? [0, 0];
    const regions = (units === "map" ? lapsOf(near, far, grid) : [[near, far]]).map(([a, b]) => {
      const [[left, right], [top, bottom]] = boundsOf(
        a,
        b,
        (at) => cellAt(toUnits, at).map(Math.round),
      );
      return between(left, top, right, bottom);
    });
    region = regions.find((one) => covers(wholeOf(grid), one) && !isEmpty(one)) ?? regions[0];
  }
  if (!covers(wholeOf(grid), region)) throw refusal("the region goes outside the map");
  if (region.width * region.height === 0) throw refusal("the region holds no whole cell");
  return region;
}

/** Two corners as given, and then with their longitudes on other laps of the globe. */
function lapsOf(from: Pair, to: Pair, { geo, width }: Grid): Pair[][] {
  if (!geo?.crs?.geographic) return [[from, to]];
  const lap = 360 / (geo.crs.unit ?? 1), global = Math.abs(geo.transform[1]) * (width + 0.5) >= lap;
  return [[0, 0], [1, 1], [-1, -1], [0, 1], [-1, 0], [1, 0], [0, -1]].flatMap(([m, n]) => {
    const corners: Pair[] = [[from[0] + m * lap, from[1]], [to[0] + n * lap, to[1]]];
    // A whole globe has both ways round. Only the short one, east from `from`, is beyond doubt.
    const span = corners[1][0] - corners[0][0];
    return global && m !== n && !(span > 0 && span <= lap / 2) ? [] : [corners];
  });
}

function transformOf(units: Rectangle["units"], { cell, geo }: Grid): Transform {
  if (units === "cells") return [0, 1, 0, 0, 0, 1];
  if (units === "metres") return [0, cell[0], 0, 0, 0, cell[1]];
  if (geo) return geo.transform;
  throw new UsageError("the map has no georeference, so crop it in cells or metres");
}

/** The inverse of `apply`. */
function cellAt([x0, a, b, y0, c, d]: Transform, [x, y]: Pair): number[] {
  const area = a * d - b * c;
  return [(d * (x - x0) - b * (y - y0)) / area, (a * (y - y0) - c * (x - x0)) / area];
}

/** The least and greatest x and y that a rectangle's four corners move to. */
function boundsOf(one: Pair, other: Pair, move: (corner: Pair) => number[]): number[][] {
  const corners = [one, other, [one[0], other[1]] as const, [other[0], one[1]] as const].map(move);
  return [0, 1].map((axis) => {
    const values = corners.map((corner) => corner[axis]);
    // Adding 0 turns -0 into 0.
    return [Math.min(...values) + 0, Math.max(...values) + 0];
  });
}
