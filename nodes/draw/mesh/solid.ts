import type { Resource } from "../../../lib/core/portable.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { List } from "../../../lib/engine/list.ts";
import { addFace, addQuad, addVertex, boundsOf, type Geometry, nextCorner } from "./geometry.ts";
import { type Breathe, inSteps } from "./steps.ts";

/** How a geometry's faces meet. */
interface Edges extends Resource {
  /** The corners at which an edge with only one face starts. */
  rim: Uint32Array;
}

async function edgesOf(geometry: Geometry, breathe: Breathe): Promise<Edges> {
  const triangles = geometry.triangles.values;
  const firstAt = new Int32Array(geometry.tones.length).fill(-1);
  const nextAt = new Int32Array(triangles.length);
  await inSteps(triangles.length, breathe, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      nextAt[corner] = firstAt[triangles[corner]];
      firstAt[triangles[corner]] = corner;
    }
  });
  const rim = new List(Uint32Array);
  await inSteps(triangles.length, breathe, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      let other = firstAt[triangles[nextCorner(corner)]];
      while (other >= 0 && triangles[nextCorner(other)] !== triangles[corner]) {
        other = nextAt[other];
      }
      if (other < 0) rim.push(corner);
    }
  });
  discard(firstAt, nextAt);
  return { rim: rim.values, dispose: () => rim.dispose() };
}

/** How many holes have ground all round them. No two patches may touch at a point. */
export async function countVoids(geometry: Geometry, breathe: Breathe): Promise<number> {
  const edges = await edgesOf(geometry, breathe);
  try {
    const positions = geometry.positions.data, triangles = geometry.triangles.data;
    const after = new Int32Array(geometry.tones.length).fill(-1);
    for (const corner of edges.rim) after[triangles[corner]] = triangles[nextCorner(corner)];
    let voids = 0;
    await inSteps(edges.rim.length, breathe, (from, to) => {
      for (const corner of edges.rim.subarray(from, to)) {
        // The rim of a void runs the other way round from an outline, so its area has the other sign.
        let area = 0;
        for (let a = triangles[corner], b = after[a]; b >= 0; after[a] = -1, a = b, b = after[a]) {
          area += (positions[3 * b] - positions[3 * a]) *
            (positions[3 * a + 2] + positions[3 * b + 2]);
        }
        if (area < 0) voids++;
      }
    });
    discard(after);
    return voids;
  } finally {
    edges.dispose();
  }
}

/** Gives the vertex at the height `floor` under a vertex, which it adds when first asked. */
export type Feet = (vertex: number) => number;

/** Hangs a wall from every open edge, down to the height `floor`. */
export async function addWalls(geometry: Geometry, floor: number, breathe: Breathe): Promise<Feet> {
  const positions = geometry.positions.values, triangles = geometry.triangles.values;
  const tones = geometry.tones.values, feet = new Uint32Array(tones.length);
  const foot: Feet = (top) =>
    feet[top] ||= addVertex(
      geometry,
      positions[3 * top],
      floor,
      positions[3 * top + 2],
      tones[top],
    );
  const edges = await edgesOf(geometry, breathe);
  try {
    await inSteps(edges.rim.length, breathe, (from, to) => {
      for (const corner of edges.rim.subarray(from, to)) {
        const a = triangles[corner], b = triangles[nextCorner(corner)];
        addQuad(geometry, b, a, foot(a), foot(b));
      }
    });
    return foot;
  } finally {
    edges.dispose();
  }
}

/** Closes ground of any outline with walls, and a flat copy of itself at the height `floor`. */
export async function closeUnder(
  geometry: Geometry,
  floor: number,
  breathe: Breathe,
): Promise<void> {
  const ground = geometry.triangles.values;
  const foot = await addWalls(geometry, floor, breathe);
  await inSteps(ground.length, breathe, (from, to) => {
    for (let k = from; k < to; k += 3) {
      addFace(geometry, foot(ground[k]), foot(ground[k + 2]), foot(ground[k + 1]));
    }
  });
}

/** Closes ground whose outline is one rectangle. Its floor is a fan, which takes few faces. */
export async function closeRectangle(
  geometry: Geometry,
  floor: number,
  breathe: Breathe,
): Promise<void> {
  const corners = geometry.triangles.length;
  const [low, high] = boundsOf(geometry);
  await addWalls(geometry, floor, breathe);
  const hub = addVertex(geometry, (low[0] + high[0]) / 2, floor, (low[2] + high[2]) / 2, 0);
  const triangles = geometry.triangles.values;
  // The last two corners of a wall are its feet.
  for (let k = corners; k < triangles.length; k += 6) {
    addFace(geometry, triangles[k + 5], triangles[k + 4], hub);
  }
}
