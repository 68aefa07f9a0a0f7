// Takes an output's shapes from its terrain's grid to that of a zoom.

import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import type { Grid, Pair } from "../../core/grid.ts";
import { type Mapping, mappingOf } from "../../core/place/mapping.ts";
import { type Feature, STRIDE } from "../../core/shapes/feature.ts";
import { pathsOf } from "../../core/shapes/path.ts";
import type { Zoom } from "./level.ts";

/** A straight line bends in another system. It is cut into pieces of this share of the map. */
const PIECE = 1 / 256;

/** A shape this many pixels off a zoom may still show on it. */
const MARGIN = 16;

/** Other work runs after this many points. */
const POINTS_AT_ONCE = 4096;

/**
 * The same features on the ground, in metres from the top left of a zoom. One that crosses the
 * zoom's seam comes once for each side.
 */
export async function shapesOn(
  features: readonly Feature[],
  from: Grid,
  { grid: to, z, tileSize }: Zoom,
  breathe: Tools["breathe"],
): Promise<Feature[]> {
  const mapping = await mappingOf(from, to), moved: Feature[] = [], lap = tileSize * 2 ** z;
  let done = 0;
  for (const feature of features) {
    const paths: Float64Array[] = [], closed = feature.kind === "polygon";
    let west = Infinity, east = -Infinity;
    for (const path of pathsOf(feature)) {
      const points = [];
      // Each point goes on the lap of the globe that is nearest to the one before.
      let column = (west + east) / 2, first: number | undefined;
      for (const [x, y, width, height] of piecesOf(path, closed, from)) {
        if (++done % POINTS_AT_ONCE === 0) await breathe();
        const [[i, j], [dx, dy]] = project(mapping, from, x / from.cell[0], y / from.cell[1], lap);
        if (!Number.isFinite(i + j + dx + dy)) continue;
        column = i + lap * (Math.round((column - i) / lap) || 0);
        first ??= column, west = Math.min(west, column), east = Math.max(east, column);
        points.push((column + dx) * to.cell[0], (j + dy) * to.cell[1], width, height);
      }
      if (closed && Math.abs(column - first!) > lap / 2) {
        throw new UsageError(`${feature.label} goes round a pole, which web tiles cannot show`);
      }
      if (points.length > 0) paths.push(Float64Array.from(points));
    }
    if (paths.length === 0) continue;
    for (
      let laps = Math.ceil((-MARGIN - east) / lap);
      west + laps * lap <= to.width + MARGIN;
      laps++
    ) {
      const shift = (value: number, k: number) =>
        k % STRIDE ? value : value + laps * lap * to.cell[0];
      moved.push({ ...feature, paths: paths.map((path) => path.map(shift)), smooth: false });
    }
  }
  return moved;
}

/**
 * A path's points, and more between them. Pieces grow only far from the map, since what lies just
 * past one edge of a globe shows at the other.
 */
function* piecesOf(path: Float64Array, closed: boolean, grid: Grid): Generator<Float64Array> {
  const sides = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const longer = Math.max(...sides);
  function* between(a: Float64Array, b: Float64Array): Generator<Float64Array> {
    const length = Math.max(Math.abs(b[0] - a[0]), Math.abs(b[1] - a[1]));
    const away = Math.max(-a[0], -a[1], a[0] - sides[0], a[1] - sides[1]);
    if (length <= Math.max(PIECE * longer, (away - longer) / 4)) return;
    const middle = a.map((value, k) => (value + b[k]) / 2);
    yield* between(a, middle);
    yield middle;
    yield* between(middle, b);
  }
  const pointAt = (at: number) => path.subarray(at % path.length, at % path.length + STRIDE);
  for (let at = 0; at < path.length; at += STRIDE) {
    yield pointAt(at);
    if (closed || at + STRIDE < path.length) yield* between(pointAt(at), pointAt(at + STRIDE));
  }
}

/**
 * Where the nearest point of the map lands, and the way on from there. Off the map a projection may
 * fold back or fail, so it is continued straight.
 */
function project({ pointAt }: Mapping, grid: Grid, x: number, y: number, lap: number): Pair[] {
  let i = x, j = y, edge: Pair = [NaN, NaN];
  // A map of the globe may reach a pole, or half a cell past it.
  for (const inset of [1 / 64, 3 / 4]) {
    i = Math.min(Math.max(x, inset), grid.width - inset);
    j = Math.min(Math.max(y, inset), grid.height - inset);
    edge = pointAt(i, j);
    if (Number.isFinite(edge[0] + edge[1])) break;
  }
  const beyond = Math.max(Math.abs(x - i), Math.abs(y - j));
  if (beyond === 0) return [edge, [0, 0]];
  const steps = 2 * beyond, within = pointAt(i - (x - i) / steps, j - (y - j) / steps);
  const across = edge[0] - within[0];
  return [edge, [steps * (across - lap * Math.round(across / lap)), steps * (edge[1] - within[1])]];
}
