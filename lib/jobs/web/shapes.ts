// Takes an output's shapes from its terrain's grid to that of a zoom.

import type { Tools } from "../../core/definition.ts";
import type { Grid, Pair } from "../../core/grid.ts";
import { type Mapping, mappingOf } from "../../core/place/mapping.ts";
import { type Feature, STRIDE } from "../../core/shapes/feature.ts";
import { pathsOf } from "../../core/shapes/path.ts";

/** A straight line bends in another system. It is cut into pieces of this share of the map. */
const PIECE = 1 / 256;

/** Other work runs after this many points. */
const POINTS_AT_ONCE = 4096;

/** The same features on the ground, in metres from the top left of `to`. */
export async function shapesOn(
  features: readonly Feature[],
  from: Grid,
  to: Grid,
  breathe: Tools["breathe"],
): Promise<Feature[]> {
  const mapping = await mappingOf(from, to), moved: Feature[] = [];
  let done = 0;
  for (const feature of features) {
    const paths = [];
    for (const path of pathsOf(feature)) {
      const points = [];
      for (const [x, y, width, height] of piecesOf(path, feature.kind === "polygon", from)) {
        const [i, j] = project(mapping, from, x / from.cell[0], y / from.cell[1]);
        if (Number.isFinite(i + j)) points.push(i * to.cell[0], j * to.cell[1], width, height);
        if (++done % POINTS_AT_ONCE === 0) await breathe();
      }
      if (points.length > 0) paths.push(Float64Array.from(points));
    }
    if (paths.length > 0) moved.push({ ...feature, paths, smooth: false });
  }
  return moved;
}

/** A path's points, and more between them. Pieces grow with their distance from the map. */
function* piecesOf(path: Float64Array, closed: boolean, grid: Grid): Generator<Float64Array> {
  const sides = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  function* between(a: Float64Array, b: Float64Array): Generator<Float64Array> {
    const length = Math.max(Math.abs(b[0] - a[0]), Math.abs(b[1] - a[1]));
    const away = Math.max(-a[0], -a[1], a[0] - sides[0], a[1] - sides[1]);
    if (length <= Math.max(PIECE * Math.max(...sides), away / 4)) return;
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

/** Off the map a projection may fold back or fail, so it is continued straight from the edge. */
function project({ pointAt }: Mapping, { width, height }: Grid, x: number, y: number): Pair {
  const inset = 1 / 64;
  const i = Math.min(Math.max(x, inset), width - inset);
  const j = Math.min(Math.max(y, inset), height - inset);
  const edge = pointAt(i, j), beyond = Math.max(Math.abs(x - i), Math.abs(y - j));
  if (beyond === 0) return edge;
  const steps = 2 * beyond, within = pointAt(i - (x - i) / steps, j - (y - j) / steps);
  return [edge[0] + steps * (edge[0] - within[0]), edge[1] + steps * (edge[1] - within[1])];
}
