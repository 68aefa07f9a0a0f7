// Which cells lie inside polygons.

import { type Grid, type Region, sampleOffset } from "../../core/grid.ts";
import { type Feature, STRIDE } from "../../core/shapes/feature.ts";
import { pathsOf } from "../../core/shapes/path.ts";
import { sharedInts } from "../../core/portable.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { closed, indexSegments, type Segments, segmentsIn } from "./segments.ts";

/** The rings of some polygons. It is plain data, so `prepare` may return it. */
export interface Polygons {
  readonly edges: Segments;
  /** For each ring: twice its polygon's number, and 1 more if that has the nonzero rule. */
  readonly owners: Int32Array;
}

/** Lines across each row of cells, on which its coverage is measured. */
const SCANLINES = 16;

/** Indexes the polygons among some features. They are numbered by their place among all of those. */
export function indexPolygons(features: readonly Feature[]): Polygons {
  const rings: Float64Array[] = [], numbers: number[] = [];
  features.forEach((feature, index) => {
    for (const ring of feature.kind === "polygon" ? pathsOf(feature) : []) {
      rings.push(closed(ring)), numbers.push(2 * index + Number(feature.nonzero === true));
    }
  });
  const owners = sharedInts(numbers.length);
  owners.set(numbers);
  return { edges: indexSegments(rings, () => 0), owners };
}

/**
 * Visits the runs of a region's cells whose samples lie inside a polygon, row by row, and in each
 * row by the polygon's number. `end` is the column after the last.
 */
export function insideOf(
  polygons: Polygons,
  region: Region,
  grid: Grid,
  visit: (y: number, start: number, end: number, polygon: number) => void,
): void {
  const offset = sampleOffset(grid), [cellX, cellY] = grid.cell, last = region.x + region.width;
  if (polygons.owners.length === 0) return;
  for (let y = region.y; y < region.y + region.height; y++) {
    const level = (y + offset) * cellY;
    const near = segmentsIn(polygons.edges, [-Infinity, level, (last + 1) * cellX, level]);
    eachSpan(polygons, near, level, (from, to, polygon) => {
      const start = Math.max(region.x, Math.ceil(from / cellX - offset));
      const end = Math.min(last, Math.ceil(to / cellX - offset));
      if (start < end) visit(y, start, end, polygon);
    });
  }
}

/** The share of each of a region's cells that lies inside any polygon. */
export function coverageOf(polygons: Polygons, region: Region, grid: Grid): Float32Array {
  const { x, width } = region, shift = sampleOffset(grid) - 0.5, [cellX, cellY] = grid.cell;
  const coverage = new Float32Array(width * region.height);
  if (polygons.owners.length === 0) return coverage;
  // A span adds to the cells at its two ends, and a count of whole cells runs between them.
  const parts = new Float64Array(width + 1), wholes = new Int32Array(width + 2);
  const add = (start: number, end: number) => {
    const from = Math.max(x, start / cellX - shift), to = Math.min(x + width, end / cellX - shift);
    if (!(from < to)) return;
    const first = Math.floor(from), last = Math.floor(to);
    parts[first - x] += Math.min(to, first + 1) - from;
    if (last === first) return;
    parts[last - x] += to - last;
    wholes[first + 1 - x]++, wholes[last - x]--;
  };
  for (let j = 0; j < region.height; j++) {
    const top = region.y + j + shift, right = (x + width + 1) * cellX;
    const near = segmentsIn(polygons.edges, [-Infinity, top * cellY, right, (top + 1) * cellY]);
    if (near.length === 0) continue;
    for (let line = 0; line < SCANLINES; line++) {
      eachUnion(polygons, near, (top + (line + 0.5) / SCANLINES) * cellY, add);
    }
    for (let i = 0, whole = 0; i < width; i++) {
      whole += wholes[i];
      // Whole cells are counted apart, so a sum never depends on where the region ends.
      coverage[j * width + i] = (Math.round(parts[i] * 2 ** 20) / 2 ** 20 + whole) / SCANLINES;
    }
    parts.fill(0), wholes.fill(0);
  }
  return coverage;
}

/** Visits the stretches of a line from west to east that lie in any polygon. */
function eachUnion(
  polygons: Polygons,
  near: Int32Array,
  y: number,
  visit: (from: number, to: number) => void,
): void {
  const starts: number[] = [], ends: number[] = [];
  eachSpan(polygons, near, y, (from, to) => void (starts.push(from), ends.push(to)));
  starts.sort(rising), ends.sort(rising);
  for (let first = 0, k = 0; k < ends.length; k++) {
    if (starts[k + 1] <= ends[k]) continue;
    visit(starts[first], ends[k]);
    first = k + 1;
  }
}

/** Visits the stretches of a line in each polygon. One whose end is not `near` runs on for ever. */
function eachSpan(
  { edges: { points, paths }, owners }: Polygons,
  near: Int32Array,
  y: number,
  visit: (from: number, to: number, polygon: number) => void,
): void {
  checkCancelled();
  const downs: number[] = [], ups: number[] = [];
  for (let k = 0; k < near.length; k++) {
    const at = STRIDE * near[k], owner = owners[paths[near[k]]];
    const fromY = points[at + 1], toY = points[at + 5];
    if (fromY <= y !== toY <= y) {
      const x = points[at] + (y - fromY) / (toY - fromY) * (points[at + 4] - points[at]);
      (toY > fromY ? downs : ups).push(x);
    }
    if (k + 1 < near.length && owners[paths[near[k + 1]]] === owner) continue;
    downs.sort(rising), ups.sort(rising);
    let from: number | undefined;
    for (let down = 0, up = 0; down + up < downs.length + ups.length;) {
      const x = up === ups.length || downs[down] <= ups[up] ? downs[down++] : ups[up++];
      const inside = owner & 1 ? down !== up : (down + up) % 2 === 1;
      if (inside) from ??= x;
      else if (from !== undefined) visit(from, x, owner >> 1), from = undefined;
    }
    if (from !== undefined) visit(from, Infinity, owner >> 1);
    downs.length = ups.length = 0;
  }
}

function rising(a: number, b: number): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
