// Lays the user's shapes on the ground of a still.

import { closed } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { type Feature, MAX_POINTS, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { pathsOf } from "../../../lib/core/shapes/path.ts";
import { counted } from "../../../lib/core/text.ts";
import { circle, type Group, type Path, type Shape } from "../../../lib/render/art/shapes.ts";
import { clamp, type Stage } from "../../../lib/render/art/stage.ts";
import { CASING, drawnWidth, type OverlayStyle, TINT } from "../../../lib/render/overlay.ts";
import { type Projection, projectionOf } from "./projection.ts";

/** A point of a path, on the page. */
interface Spot {
  x: number;
  y: number;
  /** How far above the layers in front of it it lies. */
  clearance: number;
  /** Its own width in pixels, or NaN. */
  width: number;
  /** False if it stands for a place off the map, and has been moved to the edge. */
  onMap: boolean;
}

/** A line follows the ground in steps of at most this many pixels across, and of a layer. */
const STEP = { pixels: 2, layers: 0.25 };

/** A point within this share of a step from the one before is dropped. */
const CROWDED = 0.125;

/** What is kept of each point on the page, and what waits to be collected. */
const POINT_BYTES = 160;

/** A group for each feature, with polygons behind lines, and points in front. */
export async function groupsOf(
  features: readonly Feature[],
  style: OverlayStyle,
  stage: Stage,
  grid: Grid,
  { breathe, note, reserve }: Tools,
): Promise<Group[]> {
  const projection = projectionOf(stage, grid), groups: Group[] = [], unseen: Feature[] = [];
  // A pen plotter would trace a casing, and fills nothing.
  const plotted = stage.settings.style === "lines";
  let count = 0;
  for (const kind of ["polygon", "line", "point"] as const) {
    for (const feature of features.filter((one) => one.kind === kind)) {
      const paths: Spot[][] = [];
      for (const path of pathsOf(feature)) {
        const spots: Spot[] = [];
        for (const spot of spotsOf(kind === "polygon" ? closed(path) : path, projection, grid)) {
          spots.push(spot);
          if (++count % 2 ** 14 > 0) continue;
          if (count > MAX_POINTS) {
            const limit = counted(MAX_POINTS, "point");
            throw new UsageError(`the shapes take more than ${limit} to follow the ground`);
          }
          reserve(POINT_BYTES * 2 ** 14, "it lays shapes on the ground");
          await breathe();
        }
        paths.push(spots);
      }
      const group = kind === "point"
        ? marker(paths[0][0], feature, style, stage, plotted)
        : { name: feature.name, shapes: inked(paths, feature, style, plotted) };
      const shows = (spot: Spot) => spot.onMap && spot.clearance >= 0;
      const hidden = kind === "point" ? group.shapes.length === 0 : !paths.flat().some(shows);
      if (hidden && paths.some((spots) => spots.some(({ onMap }) => onMap))) unseen.push(feature);
      groups.push(group);
    }
  }
  if (unseen.length > 0) {
    const more = unseen.length > 1 ? `and ${counted(unseen.length - 1, "other shape")} are` : "is";
    note(`${unseen[0].label} ${more} out of sight`, { hiddenShapes: unseen.length });
  }
  return groups;
}

/** A path's points, with more between them so that it follows the ground. */
function* spotsOf(path: Float64Array, projection: Projection, grid: Grid): Generator<Spot> {
  const sides = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const steps = [STEP.pixels / projection.perMetre, STEP.layers * projection.band];
  const held = (point: ArrayLike<number>) => [0, 1].map((k) => clamp(point[k], 0, sides[k]));
  const apart = (a: number[], b: number[]) =>
    Math.max(Math.abs(a[0] - b[0]) / steps[0], Math.abs(a[1] - b[1]) / steps[1]);
  const isOnMap = (point: ArrayLike<number>) => held(point).every((value, k) => value === point[k]);
  const spotAt = ([east, south]: number[], width: number, onMap: boolean): Spot => {
    const y = projection.y(east, south), floor = projection.floor(east, south);
    // A polygon's tint needs a y on a hole too.
    const known = !Number.isNaN(y), x = projection.x(east);
    return {
      x,
      y: known ? y : floor,
      clearance: floor - y,
      width: width * projection.perMetre,
      onMap,
    };
  };
  let a = Array.from(path.subarray(0, STRIDE));
  yield spotAt(held(a), a[2], isOnMap(a));
  for (let at = STRIDE; at < path.length; at += STRIDE) {
    const b = Array.from(path.subarray(at, at + STRIDE));
    if (apart(a, b) < CROWDED && at + STRIDE < path.length) continue;
    const pointAt = (share: number) => a.map((value, k) => value + share * (b[k] - value));
    // Between two cuts, the line is wholly on the map or runs along one of its edges.
    const cuts = [0, 1].flatMap((k) => [0, sides[k]].map((edge) => (edge - a[k]) / (b[k] - a[k])))
      .filter((share) => share > 0 && share < 1).sort((p, q) => p - q);
    let from = 0;
    for (const to of [...cuts, 1]) {
      const onMap = isOnMap(pointAt((from + to) / 2));
      const pieces = Math.max(1, Math.ceil(apart(held(pointAt(from)), held(pointAt(to)))));
      for (let piece = 1; piece <= pieces; piece++) {
        const point = pointAt(from + (to - from) * piece / pieces);
        yield spotAt(held(point), point[2], onMap);
      }
      from = to;
    }
    a = b;
  }
}

/** A line or a polygon: its tint, its casing and its ink. */
function inked(paths: Spot[][], feature: Feature, style: OverlayStyle, plotted: boolean): Shape[] {
  const strokes = new Map<number, Path[]>();
  for (const spots of paths) {
    addVisible(strokes, spots, (own) => drawnWidth(style, feature.kind, own));
  }
  const ink = [...strokes].map(([stroke, paths]) => ({ paths, stroke, paint: style.ink }));
  if (plotted) return ink;
  const casing = ink.map(({ paths, stroke }) => (
    { paths, stroke: stroke + 2 * style.rim, paint: style.casing, opacity: CASING }
  ));
  if (feature.kind !== "polygon") return [...casing, ...ink];
  // Hidden ground moves up to the crest that hides it, and so encloses nothing.
  const rings = paths.map((spots) =>
    spots.flatMap(({ x, y, clearance }) => [x, y + Math.min(clearance || 0, 0)])
  );
  const tint = { paths: rings, paint: style.ink, opacity: TINT, evenOdd: !feature.nonzero };
  return [tint, ...casing, ...ink];
}

/** Adds the stretches of a line that can be seen to those of their width. */
function addVisible(strokes: Map<number, Path[]>, spots: Spot[], widthOf: (own: number) => number) {
  let open: Path | undefined, openWidth = NaN;
  // A line of one point is a dot.
  if (spots.length === 1) spots = [spots[0], { ...spots[0], x: spots[0].x + 0.1 }];
  for (let k = 1; k < spots.length; k++) {
    const a = spots[k - 1], b = spots[k];
    const width = Math.round(4 * widthOf((a.width + b.width) / 2)) / 4;
    // A line stands a little proud of the ground, or each small bump would break it.
    const before = a.clearance + width / 2, after = b.clearance + width / 2;
    if (!b.onMap || Number.isNaN(before + after) || before < 0 && after < 0) {
      open = undefined;
      continue;
    }
    const pointAt = (share: number) => [a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)];
    const crossing = before / (before - after);
    if (!open || width !== openWidth) {
      open = pointAt(before < 0 ? crossing : 0), openWidth = width;
      if (!strokes.has(width)) strokes.set(width, []);
      strokes.get(width)!.push(open);
    }
    // Each step costs the area of the pen, so a wide line takes longer ones.
    const n = open.length,
      last = n > 2 ? Math.hypot(open[n - 2] - open[n - 4], open[n - 1] - open[n - 3]) : Infinity;
    if (last < width / 16) open.length -= 2;
    open.push(...pointAt(after < 0 ? crossing : 1));
    if (after < 0) open = undefined;
  }
}

/** A disc that stands on the ground, with the feature's name over it. */
function marker(
  { x, y, clearance, width, onMap }: Spot,
  { name }: Feature,
  style: OverlayStyle,
  { size }: Stage,
  plotted: boolean,
): Group {
  const { ink, casing, rim, usual } = style;
  const radius = Math.min(drawnWidth(style, "point", width) / 2, size[0] + size[1]);
  if (!(onMap && clearance + usual.point / 2 >= 0)) return { name, shapes: [] };
  const shapes = plotted
    ? [{ paths: [circle(x, y, radius)], paint: ink, stroke: usual.polygon }]
    : [
      { paths: [circle(x, y, radius + 1.5 * rim)], paint: casing, opacity: CASING },
      { paths: [circle(x, y, radius)], paint: ink },
    ];
  const height = 6 + usual.point, share = x / size[0];
  const label: Group["label"] = {
    x,
    y: Math.max(y - radius - 0.5 * height, height),
    height,
    anchor: share < 0.1 ? "start" : share > 0.9 ? "end" : "middle",
    paint: ink,
    halo: plotted ? undefined : casing,
  };
  return { name, shapes, label };
}
