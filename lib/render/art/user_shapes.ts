// The strokes, fills and labels of the user's shapes, once they lie on a page.

import type { Pair } from "../../core/grid.ts";
import type { Feature } from "../../core/shapes/feature.ts";
import { CASING, type OverlayStyle, TINT } from "../overlay.ts";
import { circle, type Group, type Path, type Shape } from "./shapes.ts";

/** A point of a path, on the page. */
export interface Spot {
  x: number;
  /** NaN on a hole. */
  y: number;
  /** The y below which nearer layers hide all. */
  floor: number;
  /** The pixels that it is drawn across. */
  width: number;
  /** False if it stands for a place off the map, and has been moved to the edge. */
  onMap: boolean;
  seen: boolean;
}

/** A feature whose paths have been put on a page of some size. */
export function groupOf(
  feature: Feature,
  paths: Spot[][],
  style: OverlayStyle,
  size: Pair,
  plotted = false,
): Group {
  return feature.kind === "point"
    ? marker(paths[0][0], feature, style, size, plotted)
    : { name: feature.name, shapes: inked(paths, feature, style, plotted) };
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
  size: Pair,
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
