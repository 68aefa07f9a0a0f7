// Lays shapes on a relief picture. All is measured in the picture's pixels, so tiles agree.

import {
  coverageOf,
  indexPolygons,
  type Polygons,
} from "../../../lib/algorithms/shapes/coverage.ts";
import {
  closed,
  eachSquare,
  indexSegments,
  type Segments,
  shareAlong,
  valueAlong,
} from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid, Pair, Region } from "../../../lib/core/grid.ts";
import { type Feature, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { pathsOf } from "../../../lib/core/shapes/path.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import {
  CASING,
  drawnWidth,
  type OverlayStyle,
  TINT,
  withoutCrowding,
} from "../../../lib/render/overlay.ts";
import type { Colour } from "../../../lib/render/palette/colour.ts";

/** Shapes in a picture's pixels, with their widths still in metres. Plain data. */
export interface Overlay {
  style: OverlayStyle;
  /** The whole picture, with cells of 1. */
  grid: Grid;
  /** The pixels in a metre, along x and y. */
  perMetre: Pair;
  areas: Polygons;
  /** From back to front. */
  strokes: { kind: Feature["kind"]; segments: Segments }[];
}

/** Puts shapes on a picture of a map, which has `stretch` pixels across for each cell. */
export async function overlayOf(
  features: readonly Feature[],
  style: OverlayStyle,
  { width, height, cell }: Grid,
  stretch: number,
  breathe: Tools["breathe"],
): Promise<Overlay> {
  const perMetre: Pair = [stretch / cell[0], 1 / cell[1]], drawn: Feature[] = [];
  for (const feature of features) {
    const paths = pathsOf(feature).map((path) =>
      withoutCrowding(path.map((value, k) => value * (perMetre[k % STRIDE] ?? 1)))
    );
    drawn.push({ ...feature, paths, smooth: false });
    await breathe();
  }
  const strokes = [];
  for (const kind of ["polygon", "line", "point"] as const) {
    const paths = drawn.filter((one) => one.kind === kind).flatMap((one) => one.paths);
    const reach = (metres: number) =>
      drawnWidth(style, kind, metres * Math.max(...perMetre)) / 2 + 2 * style.rim + 0.5;
    strokes.push({
      kind,
      segments: indexSegments(kind === "polygon" ? paths.map(closed) : paths, reach),
    });
    await breathe();
  }
  const grid: Grid = { width: Math.round(width * stretch), height, cell: [1, 1] };
  return { style, grid, perMetre, areas: indexPolygons(drawn), strokes };
}

/** Draws on a region of the picture, in three or four channels. Holes stay clear. */
export function layShapes(pixels: Uint8Array, region: Region, overlay: Overlay): void {
  const { style, grid, perMetre, areas, strokes } = overlay;
  const channels = pixels.length / region.width / region.height;
  const mix = (pixel: number, colour: Colour, share: number) => {
    const at = channels * pixel;
    if (share <= 0 || channels === 4 && pixels[at + 3] === 0) return;
    for (let c = 0; c < 3; c++) {
      pixels[at + c] += share * ((colour >> 16 - 8 * c & 255) - pixels[at + c]) + 0.5;
    }
  };
  if (areas.owners.length > 0) {
    const coverage = coverageOf(areas, region, grid);
    for (let k = 0; k < coverage.length; k++) mix(k, style.ink, TINT * coverage[k]);
    discard(coverage);
  }
  for (const { kind, segments } of strokes) {
    const { points } = segments, rim = kind === "point" ? 1.5 * style.rim : style.rim;
    const radiusOf = (pixels: number) => drawnWidth(style, kind, pixels) / 2;
    /** How far a place lies outside the ink of a segment. */
    const gapTo = (n: number, x: number, y: number) => {
      const share = shareAlong(points, n, x, y);
      const dx = x - valueAlong(points, n, 0, share), dy = y - valueAlong(points, n, 1, share);
      const square = dx * dx + dy * dy, east = dx * perMetre[0], south = dy * perMetre[1];
      // Where pixels are not square on the ground, a width in metres depends on its direction.
      const across = square > 0 ? Math.sqrt((east * east + south * south) / square) : perMetre[0];
      return Math.sqrt(square) - radiusOf(across * valueAlong(points, n, WIDTH, share));
    };
    const [fewest, most] = [Math.min(...perMetre), Math.max(...perMetre)];
    const widthsOf = (n: number) => [points[STRIDE * n + WIDTH], points[STRIDE * (n + 1) + WIDTH]];
    const nearest = (near: number[], distances: number[], radius: number) => {
      // No pixel of the square lies further than `worst` outside the ink of `best`.
      let worst = Infinity, best = near[0];
      near.forEach((n, k) => {
        const gap = distances[k] + radius - radiusOf(fewest * Math.min(...widthsOf(n)));
        if (gap < worst) worst = gap, best = n;
      });
      if (worst < -0.5) return [best];
      return near.filter((n, k) =>
        distances[k] - radius - radiusOf(most * Math.max(...widthsOf(n))) <= worst
      );
    };
    eachSquare(segments, region, grid, (square, near) => {
      for (let y = square.y; y < square.y + square.height; y++) {
        for (let x = square.x; x < square.x + square.width; x++) {
          let gap = Infinity;
          for (let k = 0; k < near.length && gap > -0.5; k++) {
            gap = Math.min(gap, gapTo(near[k], x + 0.5, y + 0.5));
          }
          const pixel = (y - region.y) * region.width + x - region.x;
          mix(pixel, style.casing, CASING * Math.min(0.5 + rim - gap, 1));
          mix(pixel, style.ink, Math.min(0.5 - gap, 1));
        }
      }
    }, nearest);
  }
}
