import type { Resource } from "../../../lib/core/portable.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { List } from "../../../lib/engine/list.ts";
import { faceNormal, type Geometry, normalize } from "./geometry.ts";
import { type Breathe, inSteps } from "./steps.ts";

/** A geometry's vertices, each once for every normal that it has. */
export interface Shading extends Resource {
  readonly count: number;
  /** The geometry's vertex that one of them copies. */
  sourceOf(copy: number): number;
  /** x, y and z of its normal, until the next call. */
  normalOf(copy: number): Float64Array;
  /** The geometry's faces, between these vertices. */
  readonly triangles: Uint32Array;
}

/** Smooth faces share the mean of their normals, by area. The others keep their own. */
export async function shadingOf(geometry: Geometry, breathe: Breathe): Promise<Shading> {
  const triangles = geometry.triangles.values, vertices = geometry.tones.length;
  const smoothCorners = 3 * geometry.smooth;
  const own = new Float64Array(3), other = new Float64Array(3);
  const sums = geometry.normals;
  if (smoothCorners === triangles.length) {
    return {
      count: vertices,
      sourceOf: (vertex) => vertex,
      normalOf(vertex) {
        own[0] = sums[3 * vertex], own[1] = sums[3 * vertex + 1], own[2] = sums[3 * vertex + 2];
        return normalize(own);
      },
      triangles,
      dispose() {},
    };
  }

  // A copy keeps the corner that it was made for, which takes a sixth of the room of its normal.
  const normalAt = (out: Float64Array, corner: number) => {
    if (corner >= smoothCorners) faceNormal(out, geometry, corner - corner % 3);
    else for (let k = 0; k < 3; k++) out[k] = sums[3 * triangles[corner] + k];
    return normalize(out);
  };
  const isLikeOwn = (corner: number) => {
    normalAt(other, corner);
    return own[0] * other[0] + own[1] * other[1] + own[2] * other[2] >= 1 - 1e-9;
  };
  const corners = new List(Uint32Array);
  const earlier = new List(Int32Array);
  try {
    const latest = new Int32Array(vertices).fill(-1), copies = new Uint32Array(triangles.length);
    await inSteps(copies.length, breathe, (from, to) => {
      for (let corner = from; corner < to; corner++) {
        const vertex = triangles[corner];
        let copy = latest[vertex];
        if (corner >= smoothCorners) {
          if (corner % 3 === 0) normalAt(own, corner);
          while (copy >= 0 && !isLikeOwn(corners.data[copy])) copy = earlier.data[copy];
        }
        if (copy < 0) {
          earlier.push(latest[vertex]);
          copy = latest[vertex] = corners.push(corner);
        }
        copies[corner] = copy;
      }
    });
    discard(latest);
    return {
      count: corners.length,
      sourceOf: (copy) => triangles[corners.data[copy]],
      normalOf: (copy) => normalAt(own, corners.data[copy]),
      triangles: copies,
      dispose() {
        corners.dispose();
        discard(copies);
      },
    };
  } finally {
    earlier.dispose();
  }
}
