// A triangulated irregular network (TIN): the Delaunay triangles between scattered points.

import Delaunator from "npm:delaunator@5.1.0";
import type { Tools } from "../../../core/definition.ts";
import type { Vertices } from "./vertices.ts";

/** A side is long at so many times the length that nine in ten triangles stay within. */
const LONG = 4;
/** A triangle is a sliver if one side is so many times as long as another. */
const SLIVER = 10;
const SAMPLES = 2 ** 16;

/** The triangles of some vertices. */
export interface Tin {
  /** Three vertices for each, in rising order. The triangles are in the order of their first. */
  triangles: Uint32Array;
  /** The area of the convex hull, and that of the bays which were left out of it, in cells. */
  hull: number;
  bays: number;
}

/** Triangulates vertices on cells that are `aspect` times as wide as they are high. */
export async function triangulate(
  { places }: Vertices,
  aspect: number,
  { breathe }: Tools,
): Promise<Tin> {
  const ground = aspect === 1 ? places : places.map((one, k) => k & 1 ? one : one * aspect);
  const { triangles, halfedges } = new Delaunator(ground);
  await breathe();
  const inBay = baysOf(ground, triangles, halfedges);
  await breathe();
  let hull = 0, bays = 0;
  const starts = new Uint32Array(places.length / 2 + 1);
  for (let at = 0; at < triangles.length; at += 3) {
    const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
    const area = areaOf(places, 2 * a, 2 * b, 2 * c);
    hull += area;
    if (inBay[at / 3]) bays += area;
    else starts[Math.min(a, b, c) + 1]++;
  }
  for (let k = 1; k < starts.length; k++) starts[k] += starts[k - 1];
  await breathe();
  // The half-edges are done with, and their memory is just large enough.
  const sorted = new Uint32Array(halfedges.buffer, 0, 3 * starts.at(-1)!);
  for (let at = 0; at < triangles.length; at += 3) {
    if (inBay[at / 3]) continue;
    const a = triangles[at], b = triangles[at + 1], c = triangles[at + 2];
    const first = Math.min(a, b, c), last = Math.max(a, b, c), to = 3 * starts[first]++;
    sorted[to] = first;
    sorted[to + 1] = a + b + c - first - last;
    sorted[to + 2] = last;
  }
  return { triangles: sorted, hull, bays };
}

function areaOf(xy: Float64Array, a: number, b: number, c: number): number {
  const x = xy[a], y = xy[a + 1];
  return Math.abs((xy[b] - x) * (xy[c + 1] - y) - (xy[c] - x) * (xy[b + 1] - y)) / 2;
}

/**
 * Marks the triangles that bridge bays, by peeling those with a long outer side off the hull. Gaps
 * that points surround are never reached, and a part that is just sparser than the rest stays.
 */
function baysOf(xy: Float64Array, triangles: Uint32Array, twins: Int32Array): Uint8Array {
  const count = triangles.length / 3, inBay = new Uint8Array(count);
  const next = (edge: number) => edge % 3 === 2 ? edge - 2 : edge + 1;
  function lengthOf(edge: number): number {
    const a = 2 * triangles[edge], b = 2 * triangles[next(edge)];
    return Math.sqrt((xy[a] - xy[b]) ** 2 + (xy[a + 1] - xy[b + 1]) ** 2);
  }
  const longest = Float64Array.from({ length: Math.min(count, SAMPLES) }, (_, k) => {
    const edge = 3 * Math.floor(k * Math.max(1, count / SAMPLES));
    return Math.max(lengthOf(edge), lengthOf(edge + 1), lengthOf(edge + 2));
  }).sort();
  const limit = LONG * longest[Math.floor(0.9 * longest.length)];

  const nearest = new Float32Array(xy.length / 2).fill(Infinity), outer: number[] = [];
  for (let edge = 0; edge < triangles.length; edge++) {
    if (twins[edge] > edge) continue;
    if (twins[edge] < 0) outer.push(edge);
    const length = lengthOf(edge), a = triangles[edge], b = triangles[next(edge)];
    if (length < nearest[a]) nearest[a] = length;
    if (length < nearest[b]) nearest[b] = length;
  }
  while (outer.length > 0) {
    const edge = outer.pop()!, second = next(edge), third = next(second), length = lengthOf(edge);
    if (inBay[Math.floor(edge / 3)] || length <= limit) continue;
    const sparse = length <= LONG * Math.max(nearest[triangles[edge]], nearest[triangles[second]]);
    if (sparse && length <= SLIVER * Math.min(lengthOf(second), lengthOf(third))) continue;
    inBay[Math.floor(edge / 3)] = 1;
    for (const twin of [twins[second], twins[third]]) if (twin >= 0) outer.push(twin);
  }
  return inBay;
}
