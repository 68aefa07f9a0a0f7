// Linear interpolation on triangles, for any region of a grid.

import { type Field, indexOf } from "../../../core/field.ts";
import type { Vertices } from "./vertices.ts";

/** So many triangles in a row share a bounding box. */
const RUN = 128;

/** A cell's centre this near to a triangle is on it, so that rounding opens no crack. In cells. */
const TOUCHING = 1e-7;

/** Gives a function that fills fields. A cell on no triangle is a hole, unless it is crowded. */
export function rasteriser(vertices: Vertices, triangles: Uint32Array): (out: Field) => void {
  const boxes = boxesOf(vertices.places, triangles);
  return (out) => {
    out.data.fill(NaN);
    drawCrowded(out, vertices);
    const right = out.x + out.width, bottom = out.y + out.height;
    for (let box = 0, from = 0; box < boxes.length; box += 4, from += 3 * RUN) {
      if (boxes[box] > right || boxes[box + 2] < out.x) continue;
      if (boxes[box + 1] > bottom || boxes[box + 3] < out.y) continue;
      for (let at = from; at < Math.min(from + 3 * RUN, triangles.length); at += 3) {
        drawTriangle(out, vertices, triangles[at], triangles[at + 1], triangles[at + 2]);
      }
    }
  };
}

/** The left, top, right and bottom of each run of triangles. */
function boxesOf(places: Float64Array, triangles: Uint32Array): Float64Array {
  const boxes = new Float64Array(4 * Math.ceil(triangles.length / (3 * RUN)))
    .map((_, k) => k & 2 ? -Infinity : Infinity);
  for (let at = 0; at < triangles.length; at++) {
    const box = 4 * Math.floor(at / (3 * RUN));
    for (let axis = 0; axis < 2; axis++) {
      const place = places[2 * triangles[at] + axis];
      if (place < boxes[box + axis]) boxes[box + axis] = place;
      if (place > boxes[box + 2 + axis]) boxes[box + 2 + axis] = place;
    }
  }
  return boxes;
}

/** At the rim, the centre of a cell that is full of points may lie just outside their mean. */
function drawCrowded(out: Field, { places, heights, crowded }: Vertices): void {
  let k = 0;
  for (let end = heights.length; k < end;) {
    const middle = (k + end) >> 1;
    if (places[2 * middle + 1] < out.y) k = middle + 1;
    else end = middle;
  }
  for (; k < heights.length && places[2 * k + 1] < out.y + out.height; k++) {
    const x = Math.floor(places[2 * k]), y = Math.floor(places[2 * k + 1]);
    if (!crowded[k] || y < out.y || x < out.x || x >= out.x + out.width) continue;
    out.data[indexOf(out, x, y)] = heights[k];
  }
}

/** Interpolates along two sides and then between them, which stays in range on any sliver. */
function drawTriangle(out: Field, vertices: Vertices, a: number, b: number, c: number): void {
  const { places, heights } = vertices;
  if (places[2 * a + 1] > places[2 * b + 1]) [a, b] = [b, a];
  if (places[2 * b + 1] > places[2 * c + 1]) [b, c] = [c, b];
  if (places[2 * a + 1] > places[2 * b + 1]) [a, b] = [b, a];
  const ay = places[2 * a + 1] - 0.5, by = places[2 * b + 1] - 0.5, cy = places[2 * c + 1] - 0.5;
  const last = Math.min(out.y + out.height - 1, Math.floor(cy + TOUCHING));
  for (let y = Math.max(out.y, Math.ceil(ay - TOUCHING)); y <= last; y++) {
    const upper = by === cy || (y < by && ay < by), from = upper ? a : b, to = upper ? b : c;
    const s = shareOf(y, ay, cy), t = upper ? shareOf(y, ay, by) : shareOf(y, by, cy);
    const x0 = mix(places[2 * a], places[2 * c], s) - 0.5, z0 = mix(heights[a], heights[c], s);
    const x1 = mix(places[2 * from], places[2 * to], t) - 0.5;
    const z1 = mix(heights[from], heights[to], t), row = indexOf(out, 0, y);
    const right = Math.min(out.x + out.width - 1, Math.floor(Math.max(x0, x1) + TOUCHING));
    for (let x = Math.max(out.x, Math.ceil(Math.min(x0, x1) - TOUCHING)); x <= right; x++) {
      out.data[row + x] = mix(z0, z1, shareOf(x, x0, x1));
    }
  }
}

function shareOf(place: number, from: number, to: number): number {
  const share = (place - from) / (to - from);
  return share > 0 ? Math.min(share, 1) : 0;
}

function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
