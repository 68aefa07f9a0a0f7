// @ts-types="npm:@types/d3-delaunay@6.0.4"
import { Delaunay } from "npm:d3-delaunay@6.0.4";
import { scatter, slopesOf, Tones } from "../marks.ts";
import { colourOfRidge, lit, misted } from "../paints.ts";
import type { Path, Shape } from "../shapes.ts";
import { clamp, lowest, pathsOf, type Ridge, type Stage } from "../stage.ts";
import { body } from "./fill.ts";

/** Voronoi cells, cut off at the crest, with a joint between them. */
export function cells(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width, height], unit, settings: { density }, crowding, step } = stage;
  const pitch = unit * (27 - 9 * crowding) / Math.sqrt(Math.max(density, 0.1));
  const sites = scatter(ridge, stage, pitch, 3);
  if (sites.length < 3) return [];
  const voronoi = Delaunay.from(sites, ({ x }) => x, ({ y }) => y)
    .voronoi([-pitch, ridge.top - pitch, width + pitch, Math.max(height, ridge.top) + pitch]);
  const tones = new Tones(ridge, stage), slopeAt = slopesOf(ridge, stage, pitch);

  sites.forEach((site, k) => {
    const corners = voronoi.cellPolygon(k);
    if (!corners) return;
    const xs = corners.map(([x]) => x), ys = corners.map(([, y]) => y);
    const left = Math.min(...xs), right = Math.max(...xs), bottom = Math.max(...ys) + 1;
    if (Math.min(...ys) > lowest(ridge.floor, left, right, stage)) return;
    const first = clamp(Math.floor(left / step), 0, ridge.crest.length - 1);
    const stretch = ridge.crest.subarray(first, Math.max(Math.ceil(right / step), 0) + 1);
    for (const crest of pathsOf(stretch, stage)) {
      let piece = crest.map((value, i) => i % 2 ? Math.min(value, bottom) : value + first * step);
      piece.push(piece.at(-2)!, bottom, piece[0], bottom);
      for (let c = 1; c < corners.length; c++) {
        piece = inside(piece, corners[c - 1], corners[c], 0.025 * pitch);
      }
      if (piece.length > 4) tones.add(piece, site, slopeAt(site.x), 0.5);
    }
  });
  const joint = misted(lit(colourOfRidge(ridge, stage), -0.75, stage), ridge, stage);
  return [body(ridge, stage, joint), ...tones.shapes(0.7)];
}

/** The part of a polygon that is more than `inset` inside one side of a cell. */
function inside(polygon: Path, [x0, y0]: number[], [x1, y1]: number[], inset: number): Path {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length === 0) return polygon;
  const room = (k: number) =>
    ((x1 - x0) * (polygon[k + 1] - y0) - (y1 - y0) * (polygon[k] - x0)) / length - inset;
  const kept = [];
  for (let k = 0, before = polygon.length - 2; k < polygon.length; before = k, k += 2) {
    const a = room(before), b = room(k), t = a / (a - b);
    if (a > 0 !== b > 0) {
      const x = polygon[before], y = polygon[before + 1];
      kept.push(x + (polygon[k] - x) * t, y + (polygon[k + 1] - y) * t);
    }
    if (b > 0) kept.push(polygon[k], polygon[k + 1]);
  }
  return kept;
}
