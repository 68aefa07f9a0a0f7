// @ts-types="npm:@types/d3-delaunay@6.0.4"
import { Delaunay } from "npm:d3-delaunay@6.0.4";
import { chance, hash } from "../../../core/hash.ts";
import { mix } from "../../palette/colour.ts";
import { type Site, slopesOf, Tones } from "../marks.ts";
import { colourOfRidge, lit, misted } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Path, Shape } from "../shapes.ts";
import { sunOf } from "../sky.ts";
import { ringSites, skyTones } from "../sky_marks.ts";
import { clamp, lowest, pathsOf, type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";

/** Voronoi cells, laid as a mosaic is: in courses that follow the crest, and grow below it. */
export function cells(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width, height], unit, step, crowding } = stage, pitch = pitchOf(stage);
  const sites = coursesOf(ridge, stage, pitch);
  if (sites.length < 3) return [];
  const voronoi = Delaunay.from(sites, ({ x }) => x, ({ y }) => y)
    .voronoi([-pitch, ridge.top - pitch, width + pitch, Math.max(height, ridge.top) + pitch]);
  const tones = new Tones(ridge, stage), slopeAt = slopesOf(ridge, stage, 2 * pitch);

  sites.forEach((site, k) => {
    const corners = voronoi.cellPolygon(k);
    if (!corners) return;
    const xs = corners.map(([x]) => x), ys = corners.map(([, y]) => y);
    const left = Math.min(...xs), right = Math.max(...xs), bottom = Math.max(...ys) + 1;
    if (Math.min(...ys) > lowest(ridge.floor, left, right, stage)) return;
    const first = clamp(Math.floor(left / step), 0, ridge.crest.length - 1);
    const stretch = ridge.crest.subarray(first, Math.max(Math.ceil(right / step), 0) + 1);
    const light = tones.facing(slopeAt(site.x)) + 0.22 * (chance(site.seed, 2) - 0.5);
    for (const crest of pathsOf(stretch, stage)) {
      const piece = crest.map((value, i) => i % 2 ? Math.min(value, bottom) : value + first * step);
      piece.push(piece.at(-2)!, bottom, piece[0], bottom);
      const tile = withinCell(piece, corners, unit * (1.3 - 0.7 * crowding));
      if (tile.length > 4) tones.add(tile, light);
    }
  });
  const colour = colourOfRidge(ridge, stage);
  const joint = misted(mix(lit(colour, 0.3, stage), stage.palette.haze, 0.3), ridge, stage);
  return [body(ridge, stage, joint), ...tones.shapes(0.7)];
}

/** The sky as cells in rings around the sun. */
export function skyCells(stage: Stage): Shape[] {
  const pitch = 1.5 * pitchOf(stage), [width, height] = stage.size, { x, y } = sunOf(stage);
  const sites = [{ x, y, seed: 0 }, ...ringSites(stage, pitch, 1.5, 0.25)];
  const voronoi = Delaunay.from(sites, ({ x }) => x, ({ y }) => y)
    .voronoi([-pitch, -pitch, width + pitch, height + pitch]);
  return skyTones(
    sites.flatMap((site, k) => {
      const corners = voronoi.cellPolygon(k);
      if (!corners) return [];
      return [{ site, path: withinCell(corners.slice(1).flat(), corners, 1.4 * stage.unit) }];
    }),
    stage,
  );
}

function pitchOf({ unit, settings: { density } }: Stage): number {
  return 30 * unit / Math.sqrt(Math.max(density, 0.1));
}

/** A site stays the same however much of the layer shows. */
function coursesOf(ridge: Ridge, stage: Stage, pitch: number): Site[] {
  const { step, size: [width] } = stage, sites = [];
  const shown = ridge.crest.reduce(
    (most, y, i) => ridge.floor[i] - y > most ? ridge.floor[i] - y : most,
    0,
  );
  for (let course = 0, below = 0, size = pitch; below < shown + 3 * size; course++) {
    const line = lowPass(ridge.crest, 0.25 * size / step), own = hash(ridge.seed, course);
    for (let k = -2; (k - 2) * size * 1.2 < width; k++) {
      const seed = hash(own, k), x = (k + course % 2 / 2 + 0.7 * chance(seed, 0)) * size * 1.2;
      const y = yAt(line, x, stage) + below + size * (0.2 + 0.4 * chance(seed, 1));
      if (y < lowest(ridge.floor, x - 3 * size, x + 3 * size, stage) + 3 * size) {
        sites.push({ x, y, seed });
      }
    }
    below += 0.85 * size;
    size = Math.min(1.25 * size, 2.6 * pitch);
  }
  return sites;
}

/** The part of a polygon that is more than `inset` inside a cell. */
function withinCell(polygon: Path, corners: number[][], inset: number): Path {
  return corners.slice(1).reduce((kept, to, k) => inside(kept, corners[k], to, inset), polygon);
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
