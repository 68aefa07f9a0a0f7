import { addQuad, addVertex, boundsOf, nextCorner, type Shape } from "./geometry.ts";

/** For each corner, the corner whose edge runs back along its own, or -1 on a rim. */
function twinsOf({ triangles, tones }: Shape): Int32Array {
  const firstAt = new Int32Array(tones.length).fill(-1);
  const nextAt = new Int32Array(triangles.length);
  triangles.forEach((vertex, corner) => {
    nextAt[corner] = firstAt[vertex];
    firstAt[vertex] = corner;
  });
  return nextAt.map((_, corner) => {
    let other = firstAt[triangles[nextCorner(corner)]];
    while (other >= 0 && triangles[nextCorner(other)] !== triangles[corner]) other = nextAt[other];
    return other;
  });
}

/** The corners at which an edge with only one face starts. */
function rimOf(twins: Int32Array): number[] {
  const rim: number[] = [];
  twins.forEach((twin, corner) => twin < 0 && rim.push(corner));
  return rim;
}

/**
 * Where patches touch at a single vertex, gives each its own, `gap` further in. Otherwise four
 * walls would meet in the edge under it.
 */
export function partPinches(shape: Shape, gap: number): void {
  const { positions, triangles, tones } = shape;
  const twins = twinsOf(shape), rim = rimOf(twins);
  const patches = new Uint8Array(tones.length);
  for (const corner of rim) patches[triangles[corner]]++;
  for (const start of rim) {
    const vertex = triangles[start];
    if (--patches[vertex] === 0) continue;
    const b = triangles[nextCorner(start)], c = triangles[nextCorner(nextCorner(start))];
    const here = positions.slice(3 * vertex, 3 * vertex + 3);
    const inward = here.map((at, k) => (positions[3 * b + k] + positions[3 * c + k]) / 2 - at);
    const share = gap / Math.hypot(inward[0], inward[2]);
    const [x, y, z] = here.map((at, k) => at + share * inward[k]);
    const own = addVertex(shape, x, y, z, tones[vertex]);
    for (let corner = start; corner >= 0; corner = twins[nextCorner(nextCorner(corner))]) {
      triangles[corner] = own;
    }
  }
}

/** Gives the vertex at the height `floor` under a vertex, which it adds when first asked. */
export type Feet = (vertex: number) => number;

/** Hangs a wall from every open edge, down to the height `floor`. */
export function addWalls(shape: Shape, floor: number): Feet {
  const { positions, triangles, tones } = shape;
  const feet = new Uint32Array(tones.length);
  const foot: Feet = (top) =>
    feet[top] ||= addVertex(shape, positions[3 * top], floor, positions[3 * top + 2], tones[top]);
  for (const corner of rimOf(twinsOf(shape))) {
    const a = triangles[corner], b = triangles[nextCorner(corner)];
    addQuad(shape, b, a, foot(a), foot(b));
  }
  return foot;
}

/** Closes ground of any outline with walls, and a flat copy of itself at the height `floor`. */
export function closeUnder(shape: Shape, floor: number): void {
  const { triangles } = shape, corners = triangles.length;
  const foot = addWalls(shape, floor);
  for (let k = 0; k < corners; k += 3) {
    triangles.push(foot(triangles[k]), foot(triangles[k + 2]), foot(triangles[k + 1]));
  }
}

/** Closes ground whose outline is one rectangle. Its floor is a fan, which takes few faces. */
export function closeRectangle(shape: Shape, floor: number): void {
  const { triangles } = shape, corners = triangles.length;
  const [low, high] = boundsOf(shape);
  addWalls(shape, floor);
  const hub = addVertex(shape, (low[0] + high[0]) / 2, floor, (low[2] + high[2]) / 2, 0);
  // The last two corners of a wall are its feet.
  for (let k = corners, end = triangles.length; k < end; k += 6) {
    triangles.push(triangles[k + 5], triangles[k + 4], hub);
  }
}
