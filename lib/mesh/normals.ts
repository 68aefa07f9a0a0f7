import { faceNormal, normalize, type Shape } from "./geometry.ts";

/** A shape's vertices, each once for every normal that it has. */
export interface Shading {
  /** The shape's vertex that each one copies. */
  sources: number[];
  /** x, y and z of each one's normal. */
  normals: number[];
  /** The shape's faces, between these vertices. */
  triangles: Uint32Array<ArrayBuffer>;
}

/** Smooth faces share the mean of their normals, by area. The others keep their own. */
export function shadingOf(shape: Shape): Shading {
  const { triangles, tones } = shape, smoothCorners = 3 * shape.smooth;
  const face = new Float64Array(3), sums = new Float64Array(3 * tones.length);
  for (let corner = 0; corner < smoothCorners; corner++) {
    if (corner % 3 === 0) faceNormal(face, shape, corner);
    for (let k = 0; k < 3; k++) sums[3 * triangles[corner] + k] += face[k];
  }
  for (const [vertex, normal] of shape.seamNormals ?? []) sums.set(normal, 3 * vertex);
  for (let at = 0; at < sums.length; at += 3) normalize(sums, at);

  const sources: number[] = [], normals: number[] = [], earlier: number[] = [];
  const latest = new Int32Array(tones.length).fill(-1);
  const copies = new Uint32Array(triangles.length);
  for (let corner = 0; corner < copies.length; corner++) {
    const vertex = triangles[corner], flat = corner >= smoothCorners;
    if (flat && corner % 3 === 0) normalize(faceNormal(face, shape, corner));
    const from = flat ? face : sums, at = flat ? 0 : 3 * vertex;
    const x = from[at], y = from[at + 1], z = from[at + 2];
    let copy = latest[vertex];
    while (
      copy >= 0 &&
      x * normals[3 * copy] + y * normals[3 * copy + 1] + z * normals[3 * copy + 2] < 1 - 1e-9
    ) copy = earlier[copy];
    if (copy < 0) {
      earlier.push(latest[vertex]);
      normals.push(x, y, z);
      copy = latest[vertex] = sources.push(vertex) - 1;
    }
    copies[corner] = copy;
  }
  return { sources, normals, triangles: copies };
}
