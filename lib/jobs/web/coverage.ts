// Where a placed grid lies on the web's square, and how fine it is there.

import { clamp } from "../../core/clamp.ts";
import { UsageError } from "../../core/errors.ts";
import { apply } from "../../core/georeference.ts";
import { between, type Grid, type Pair, type Region } from "../../core/grid.ts";
import { conversionOf, systemNamed } from "../../core/place/system.ts";
import { MAX_ZOOM } from "../../core/world.ts";
import { degreesAt, sharesOf } from "../../io/formats/web/mercator.ts";

/** Edges and lengths are in shares of the square. `west` and `east` may lie past its sides. */
export interface Coverage {
  west: number;
  north: number;
  east: number;
  south: number;
  /** The shorter side of a middling cell. */
  cell: number;
}

/** The points that are taken along each edge of a map, and along each axis within it. */
const RIM_POINTS = 256, INNER_POINTS = 33;

/** Refuses a grid that has no place on a web map. */
export async function coverageOf({ geo, width, height }: Grid): Promise<Coverage> {
  if (!geo?.crs) {
    throw new UsageError(
      `web tiles need to know where on the earth the terrain lies, but it has no ` +
        `${geo ? "coordinate system" : "place"}; start from a file that has one, or cut plain ` +
        "tiles with tile-size and a name with only {x} and {y}",
    );
  }
  const toDegrees = await conversionOf(geo.crs, await systemNamed("EPSG:4326"));
  function at(column: number, row: number): Pair {
    const [longitude, latitude] = toDegrees(...apply(geo!.transform, column, row));
    return sharesOf([longitude, Math.max(-90, Math.min(90, latitude))]);
  }
  const rim: Pair[] = [], inner: Pair[] = [], cells: number[] = [];
  for (let k = 0; k <= 4 * RIM_POINTS; k++) {
    const along = k / RIM_POINTS,
      ramp = (start: number) => clamp(along - start) - clamp(along - start - 2);
    const [u, v] = at(ramp(0) * width, ramp(1) * height);
    rim.push([k ? nearTo(rim[k - 1][0], u) : u, v]);
  }
  for (let k = 0; k < INNER_POINTS ** 2; k++) {
    const i = (k % INNER_POINTS + 0.5) * width / INNER_POINTS;
    const j = (Math.floor(k / INNER_POINTS) + 0.5) * height / INNER_POINTS, [u, v] = at(i, j);
    const sides = [at(i + 0.01, j), at(i, j + 0.01)]
      .map((next) => 100 * Math.hypot(nearTo(u, next[0]) - u, next[1] - v));
    if (!Number.isFinite(u + v + sides[0] + sides[1])) continue;
    inner.push([u, v]);
    if (v > 0 && v < 1) cells.push(Math.min(...sides));
  }
  if (cells.length === 0) {
    throw new UsageError("the terrain lies past 85.05° north or south, where web maps end");
  }
  const [us, vs] = [0, 1].map((axis) => rim.map((point) => point[axis]));
  const cell = cells.sort((a, b) => a - b)[cells.length >> 1];
  // The corners of a map of the whole world may be off the globe.
  if (!rim.flat().every(Number.isFinite)) return { west: 0, north: 0, east: 1, south: 1, cell };
  const [west, east] = [Math.min(...us), Math.max(...us)];
  const roundPole = Math.abs(us.at(-1)! - us[0]) > 0.5;
  if (roundPole) vs.push(inner[inner.length >> 1][1] < 0.5 ? 0 : 1);
  const rows = { north: clamp(Math.min(...vs)), south: clamp(Math.max(...vs)), cell };
  if (roundPole || east - west > 1 - 1e-9) return { west: 0, east: 1, ...rows };
  const turns = Math.floor(west + 1e-12);
  return { west: west - turns, east: east - turns, ...rows };
}

/** The first zoom whose pixels are no larger than the map's cells, give or take rounding. */
export function fullZoomOf({ cell }: Coverage, tileSize: number): number {
  return Math.max(0, Math.min(MAX_ZOOM, Math.ceil(-Math.log2(cell * tileSize) - 0.01)));
}

/** The columns and rows of the tiles that a map touches at a zoom. */
export function tilesUnder({ west, north, east, south }: Coverage, z: number): Region {
  const across = 2 ** z, slack = 1e-12 * across;
  const [x, y] = [west, north].map((edge) => Math.floor(edge * across + slack));
  const [right, bottom] = [east, south].map((edge) => Math.ceil(edge * across - slack));
  return right - x >= across ? between(0, y, across, bottom) : between(x, y, right, bottom);
}

/** A map's bounds and centre in degrees. Bounds cannot cross the 180th meridian, so they go round. */
export function degreesAround({ west, north, east, south }: Coverage): Record<string, number[]> {
  const rounded = (point: Pair) => degreesAt(point).map((value) => Number(value.toFixed(7)));
  const [left, right] = east > 1 + 1e-12 ? [0, 1] : [west, east];
  return {
    bounds: [...rounded([left, south]), ...rounded([right, north])],
    center: rounded([(west + east) / 2 % 1, (north + south) / 2]),
  };
}

/** A share of the way round the globe, after as many turns as bring it nearest to another. */
function nearTo(other: number, u: number): number {
  return u - Math.round(u - other);
}
