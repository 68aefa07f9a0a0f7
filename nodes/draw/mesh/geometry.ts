import type { Resource } from "../../../lib/core/portable.ts";
import type { Triple } from "../../../lib/render/palette/colour.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { List } from "../../../lib/engine/list.ts";

/** A mesh while it is built: x runs east, y up and z south. Faces share their vertices. */
export class Geometry implements Resource {
  /** x, y and z of each vertex. */
  readonly positions: List<Float64Array<ArrayBuffer>> = new List(Float64Array);
  /** The least x, y and z, and then the greatest. */
  readonly box: Float64Array = new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3);
  /** Each vertex's place on a colour ramp, from 0 to 1, or `WATER_TONE`. */
  readonly tones: List<Float64Array<ArrayBuffer>> = new List(Float64Array);
  /** Three vertices for each face, counter-clockwise from outside. */
  readonly triangles: List<Uint32Array<ArrayBuffer>> = new List(Uint32Array);
  /** How many faces, from the first, are shaded smoothly. The rest are flat. */
  smooth = 0;
  /** x, y and z of the normal that those faces share at each of their vertices, of any length. */
  normals: Float32Array = new Float32Array();

  /** To be called on a surface that will get more faces. */
  makeRoom(): void {
    for (const list of [this.positions, this.tones, this.triangles]) list.makeRoom();
  }

  dispose(): void {
    for (const list of [this.positions, this.tones, this.triangles]) list.dispose();
    discard(this.normals);
  }
}

/** Adds a vertex, and gives its number. */
export function addVertex(
  geometry: Geometry,
  x: number,
  y: number,
  z: number,
  tone: number,
): number {
  const { positions, tones } = geometry;
  positions.push(x), positions.push(y), positions.push(z);
  enclose(geometry, x, y, z);
  return tones.push(tone);
}

/** Widens a geometry's box to hold a point. */
export function enclose({ box }: Geometry, x: number, y: number, z: number): void {
  box[0] = Math.min(box[0], x), box[1] = Math.min(box[1], y), box[2] = Math.min(box[2], z);
  box[3] = Math.max(box[3], x), box[4] = Math.max(box[4], y), box[5] = Math.max(box[5], z);
}

/** Adds a face between three vertices that run counter-clockwise. */
export function addFace({ triangles }: Geometry, a: number, b: number, c: number): void {
  triangles.push(a);
  triangles.push(b);
  triangles.push(c);
}

/** Adds two faces between four vertices that run counter-clockwise. */
export function addQuad(geometry: Geometry, a: number, b: number, c: number, d: number): void {
  addFace(geometry, a, b, c);
  addFace(geometry, a, c, d);
}

/** The corner that follows this one round its face. Corners index `triangles`. */
export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

/** The least and the greatest x, y and z. */
export function boundsOf({ box }: Geometry): [Triple, Triple] {
  return [[box[0], box[1], box[2]], [box[3], box[4], box[5]]];
}

/** Fills `out` with the normal of the face that starts at a corner, twice its area in length. */
export function faceNormal(out: Float64Array, geometry: Geometry, corner: number): Float64Array {
  const p = geometry.positions.data, triangles = geometry.triangles.data;
  const a = 3 * triangles[corner], b = 3 * triangles[corner + 1], c = 3 * triangles[corner + 2];
  const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
  const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
  return out;
}

/** Scales a vector to a length of 1. A vector of no length points up. */
export function normalize(vector: Float64Array): Float64Array {
  const x = vector[0], y = vector[1], z = vector[2], length = Math.sqrt(x * x + y * y + z * z);
  if (length === 0) vector[1] = 1;
  else vector[0] = x / length, vector[1] = y / length, vector[2] = z / length;
  return vector;
}
