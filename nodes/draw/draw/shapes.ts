// Lays the user's shapes on the ground of a still.

import { closed } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { type Feature, MAX_POINTS } from "../../../lib/core/shapes/feature.ts";
import { pathsOf } from "../../../lib/core/shapes/path.ts";
import { counted } from "../../../lib/core/text.ts";
import { circle, type Group, type Path, type Shape } from "../../../lib/render/art/shapes.ts";
import type { Stage } from "../../../lib/render/art/stage.ts";
import { CASING, drawnWidth, type OverlayStyle, TINT } from "../../../lib/render/overlay.ts";
import { drape, type Spot } from "./drape.ts";
import { projectionOf } from "./projection.ts";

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
        const line = kind === "polygon" ? closed(path) : path;
        for (const spot of drape(line, projection, grid, (own) => drawnWidth(style, kind, own))) {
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
      const spots = paths.flat();
      if (spots.some(({ onMap }) => onMap) && !spots.some(({ seen }) => seen)) unseen.push(feature);
      groups.push(group);
    }
  }
  if (unseen.length > 0) {
    const more = unseen.length > 1 ? `and ${counted(unseen.length - 1, "other shape")} are` : "is";
    note(`${unseen[0].label} ${more} out of sight`, { hiddenShapes: unseen.length });
  }
  return groups;
}

/** A line or a polygon: its tint, its casing and its ink. */
function inked(paths: Spot[][], feature: Feature, style: OverlayStyle, plotted: boolean): Shape[] {
  const strokes = new Map<number, Path[]>();
  for (const spots of paths) addVisible(strokes, spots);
  const ink = [...strokes].map(([stroke, paths]) => ({ paths, stroke, paint: style.ink }));
  if (plotted) return ink;
  const casing = ink.map(({ paths, stroke }) => (
    { paths, stroke: stroke + 2 * style.rim, paint: style.casing, opacity: CASING }
  ));
  if (feature.kind !== "polygon") return [...casing, ...ink];
  // Hidden ground moves up to the crest that hides it, and so encloses nothing.
  const rings = paths.map((spots) =>
    spots.flatMap(({ x, y, floor }) => [x, y < floor ? y : floor])
  );
  const tint = { paths: rings, paint: style.ink, opacity: TINT, evenOdd: !feature.nonzero };
  return [tint, ...casing, ...ink];
}

/** Adds the stretches of a line that can be seen to those of their width. */
function addVisible(strokes: Map<number, Path[]>, spots: Spot[]): void {
  let open: Path | undefined, openWidth = NaN;
  // A line of one point is a dot.
  if (spots.length === 1) spots = [spots[0], { ...spots[0], x: spots[0].x + 0.1 }];
  for (let k = 1; k < spots.length; k++) {
    const a = spots[k - 1], b = spots[k], width = Math.round(2 * (a.width + b.width)) / 4;
    if (!a.seen || !b.seen) {
      open = undefined;
      continue;
    }
    if (!open || width !== openWidth) {
      open = [a.x, a.y], openWidth = width;
      if (!strokes.has(width)) strokes.set(width, []);
      strokes.get(width)!.push(open);
    }
    // Each step costs the area of the pen, so a wide line takes longer ones.
    const [fromX, fromY, toX, toY] = open.slice(-4);
    if (Math.hypot(toX - fromX, toY - fromY) < width / 16) open.length -= 2;
    open.push(b.x, b.y);
  }
}

/** A disc that stands on the ground, with the feature's name over it. */
function marker(
  { x, y, width, seen }: Spot,
  { name }: Feature,
  style: OverlayStyle,
  { size }: Stage,
  plotted: boolean,
): Group {
  const { ink, casing, rim, usual } = style;
  const radius = Math.min(width / 2, size[0] + size[1]);
  if (!seen) return { name, shapes: [] };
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
