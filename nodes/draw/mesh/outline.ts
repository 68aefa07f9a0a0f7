/*
 * A surface ends at the centres of its last cells, in steps. A print goes on from there to a smooth
 * outline: the half level of the blurred mask of ground, traced by marching squares. The outline
 * crosses every side between a ground cell and a hole, so the solid is closed whatever the holes.
 */

import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Pair, Region } from "../../../lib/core/grid.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { addFace, faceNormal, type Geometry } from "./geometry.ts";
import { type Breathe, inSteps } from "./steps.ts";
import { addPoint, type SurfaceLayout } from "./surface.ts";

/** Half of the blur's kernel, from its middle. */
const BLUR = [1, 0.88, 0.6, 0.32, 0.12];

/** The cells around a region that its outline depends on. */
export const OUTLINE_REACH = BLUR.length;

/** A blurred mask that is this far from 0 on the wrong side has lost a small shape. */
const THIN = 5;

/** How near the outline may come to a cell's centre, in cells. */
const NEAREST = 0.05;

/**
 * Adds the ground between a surface's rim and its outline. `cells` are the surface's vertices, and
 * `known` is the part of the field to go by: the region and `OUTLINE_REACH`, as far as the map goes.
 */
export async function addOutline(
  geometry: Geometry,
  cells: Int32Array,
  field: Field,
  [region, known]: [Region, Region],
  layout: SurfaceLayout,
  breathe: Breathe,
): Promise<void> {
  const { data, width } = field, right = known.x + known.width - 1;
  const bottom = known.y + known.height - 1;
  const heightAt = (x: number, y: number) =>
    x < known.x || x > right || y < known.y || y > bottom ? NaN : data[indexOf(field, x, y)];
  const has = (x: number, y: number) => +!Number.isNaN(heightAt(x, y));

  /** A cell that is in no face, such as a lone one, would be a needle. */
  function isGround(x: number, y: number): boolean {
    if (!has(x, y)) return false;
    for (let n = 0; n < 4; n++) {
      const i = x + (n & 1 ? 1 : -1), j = y + (n & 2 ? 1 : -1);
      if (has(i, y) + has(x, j) + has(i, j) >= 2) return true;
    }
    return false;
  }

  /** The blurred mask, from about −23 to 23. */
  function blurred(x: number, y: number): number {
    let sum = 0;
    for (let j = 1 - BLUR.length; j < BLUR.length; j++) {
      const start = indexOf(field, 0, Math.min(Math.max(y + j, known.y), bottom));
      for (let i = 1 - BLUR.length; i < BLUR.length; i++) {
        const isHole = Number.isNaN(data[start + Math.min(Math.max(x + i, known.x), right)]);
        sum += (isHole ? -1 : 1) * BLUR[Math.abs(i)] * BLUR[Math.abs(j)];
      }
    }
    return sum;
  }

  function addCrossing(x: number, y: number, dx: number, dy: number): number {
    const inside = blurred(x, y), outside = blurred(x + dx, y + dy);
    // The blur wipes out small holes and thin ground, which keep about their cells' size.
    const crosses = inside > outside && inside > -THIN && outside < THIN;
    const t = Math.min(Math.max(crosses ? inside / (inside - outside) : 0.5, NEAREST), 1 - NEAREST);
    const own = heightAt(x, y);
    let low = own, high = own;
    for (let n = 0; n < 9; n++) {
      const near = heightAt(x + n % 3 - 1, y + Math.floor(n / 3) - 1);
      if (near < low) low = near;
      if (near > high) high = near;
    }
    const onward = own + t * (own - heightAt(x - dx, y - dy) || 0);
    const height = Math.min(Math.max(onward, low), high);
    return addPoint(geometry, layout, [x + t * dx, y + t * dy], height, [x, y]);
  }

  // Each vertex's number plus 1: at the cells, and on the sides of one row of squares.
  const atCell = new Uint32Array(region.width * region.height);
  for (let k = 0; k < cells.length; k += 2) {
    atCell[indexOf(region, cells[k], cells[k + 1])] = k / 2 + 1;
  }
  const upright = new Uint32Array(region.width);
  let above = upright.slice(), below = upright.slice();

  function fillSquare(x: number, y: number): void {
    // Counter-clockwise from above, each with the side that follows it.
    const xs = [x, x, x + 1, x + 1], ys = [y, y + 1, y + 1, y], i = x - region.x;
    const ground = xs.map((_, n) => isGround(xs[n], ys[n]));
    const corner = (n: number) =>
      (atCell[indexOf(region, xs[n], ys[n])] ||=
        addPoint(geometry, layout, [xs[n], ys[n]], heightAt(xs[n], ys[n])) + 1) - 1;
    const crossing = (side: number, from: number, to: number) => {
      const row = [upright, below, upright, above][side], at = side === 2 ? i + 1 : i;
      return (row[at] ||= addCrossing(xs[from], ys[from], xs[to] - xs[from], ys[to] - ys[from]) +
        1) -
        1;
    };
    for (let first = 0; first < 4; first++) {
      const before = (first + 3) % 4;
      if (!ground[first] || ground[before]) continue;
      let last = first;
      while (ground[(last + 1) % 4]) last = (last + 1) % 4;
      // The surface already has the triangle between three corners.
      const start = crossing(before, first, before), end = crossing(last, last, (last + 1) % 4);
      addFace(geometry, start, corner(first), end);
      if (last !== first) addFace(geometry, corner(first), corner(last), end);
    }
  }

  for (let y = region.y; y + 1 < region.y + region.height; y++) {
    for (let x = region.x, k = indexOf(field, x, y); x + 1 < region.x + region.width; x++, k++) {
      const holes = +Number.isNaN(data[k]) + +Number.isNaN(data[k + 1]) +
        +Number.isNaN(data[k + width]) + +Number.isNaN(data[k + width + 1]);
      if (holes % 4 !== 0) fillSquare(x, y);
    }
    [above, below] = [below, above.fill(0)];
    upright.fill(0);
    await breathe();
  }
  discard(atCell);
  await smoothRest(geometry, layout.grid.cell, breathe);
}

/** Makes the faces that were added to a surface smooth too. Its normals count areas in cells. */
async function smoothRest(geometry: Geometry, cell: Pair, breathe: Breathe): Promise<void> {
  const corners = geometry.triangles.values, first = 3 * geometry.smooth;
  const normals = new Float32Array(geometry.positions.length), normal = new Float64Array(3);
  normals.set(geometry.normals);
  discard(geometry.normals);
  await inSteps(corners.length - first, breathe, (from, to) => {
    for (let corner = first + from; corner < first + to; corner++) {
      if (corner % 3 === 0) faceNormal(normal, geometry, corner);
      for (let k = 0; k < 3; k++) {
        normals[3 * corners[corner] + k] += normal[k] / (cell[0] * cell[1]);
      }
    }
  });
  geometry.normals = normals;
  geometry.smooth = corners.length / 3;
}
