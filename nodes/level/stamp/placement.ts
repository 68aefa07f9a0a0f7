// Where a stamp lies on the map, and which cells it is made on.

import { ease } from "../../../lib/algorithms/ease.ts";
import type { Field } from "../../../lib/core/field.ts";
import { apply, type Transform } from "../../../lib/core/georeference.ts";
import {
  between,
  type Grid,
  intersection,
  MAX_SIDE,
  type Pair,
  type Region,
  resized,
  sampleOffset,
  wholeOf,
} from "../../../lib/core/grid.ts";
import { affineLattice, type Size } from "../../../lib/core/place/affine_lattice.ts";
import { layRows } from "../../../lib/core/place/lay.ts";
import { type Lattice, sourceOf } from "../../../lib/core/place/piece.ts";

/** A stamp's outline is the ellipse that fits in it. */
export interface Placement {
  /** The map's cells around the outline. They may lie off the map. */
  box: Region;
  /** From the columns and rows of `box` to the stamp, where the outline is the unit circle. */
  toStamp: Transform;
  /** Points along the outline, in the map's columns and rows. */
  outline: Pair[];
}

/** The fewest cells across generated steps, and across a file that is built on fewer than it has. */
const LEAST_GENERATED = 128, LEAST_REDUCED = 512;

/** No region lies as many cells from the map's top left. */
const FAR = 2 ** 31;

const OUTLINE_POINTS = 32;

/**
 * The grid to build a stamp on. Generators get a square with about the map's cells. A file keeps
 * its own, unless that is so fine that a strip of the map would need far more cells than it has.
 */
export function stampGrid(width: number, cell: Pair, brought?: Grid): Grid {
  const across = Math.ceil(width / Math.min(...cell) - 1e-6);
  if (!brought) {
    const side = Math.min(Math.max(across, LEAST_GENERATED), MAX_SIDE);
    return { width: side, height: side, cell: [width / side, width / side] };
  }
  const enough = Math.max(2 * across, LEAST_REDUCED);
  return brought.width > 2 * enough ? resized(brought, enough) : brought;
}

/** Places a stamp whose sides have these lengths on the map, in metres. */
export function placementOf(map: Grid, at: Pair, sides: Pair, angle: number): Placement {
  const [cos, sin] = directionOf(angle), [a, b] = [sides[0] / 2, sides[1] / 2];
  const [across, down] = map.cell, shift = 0.5 - sampleOffset(map);
  const [x, y] = [at[0] / across + shift, at[1] / down + shift];
  const toMap: Transform = [
    x,
    a * cos / across,
    -b * sin / across,
    y,
    a * sin / down,
    b * cos / down,
  ];
  const [wide, tall] = [1, 4].map((n) => Math.sqrt(toMap[n] ** 2 + toMap[n + 1] ** 2));
  const box = intersection(
    between(Math.floor(x - wide), Math.floor(y - tall), Math.ceil(x + wide), Math.ceil(y + tall)),
    between(-FAR, -FAR, FAR, FAR),
  );
  const [p, q, r, s] = [across * cos / a, down * sin / a, -across * sin / b, down * cos / b];
  const [left, top] = [box.x - x, box.y - y];
  const outline = Array.from(
    { length: OUTLINE_POINTS },
    (_, n) => apply(toMap, ...directionOf(360 * n / OUTLINE_POINTS)) as Pair,
  );
  return { box, toStamp: [p * left + q * top, p, q, r * left + s * top, r, s], outline };
}

/** Whether any of the map lies within the outline. */
export function meets({ box, toStamp }: Placement, map: Grid): boolean {
  const { x, y, width, height } = intersection(box, wholeOf(map));
  if (width === 0 || height === 0) return false;
  const corners = [[0, 0], [width, 0], [width, height], [0, height]]
    .map(([i, j]) => apply(toStamp, x - box.x + i, y - box.y + j));
  const edges = corners.map(([u, v], n) => {
    const [du, dv] = [corners[(n + 1) % 4][0] - u, corners[(n + 1) % 4][1] - v];
    const t = Math.min(Math.max(-(u * du + v * dv) / (du * du + dv * dv), 0), 1);
    return { crosses: (u + t * du) ** 2 + (v + t * dv) ** 2 < 1, facesCentre: u * dv > v * du };
  });
  return edges.some(({ crosses }) => crosses) || edges.every(({ facesCentre }) => facesCentre);
}

/** The weight at a point of the stamp. `rim` is the share of the radius over which it fades. */
export function rimWeight(u: number, v: number, rim: number): number {
  const inside = 1 - Math.sqrt(u * u + v * v);
  return inside > 0 ? ease(inside / rim) : 0;
}

/** The mapping from the cells of `box` to those of a grid that covers the stamp. */
export function latticeFor({ box, toStamp: [u, p, q, v, r, s] }: Placement, from: Size): Lattice {
  const [i, j] = [from.width / 2, from.height / 2];
  return affineLattice(box, from, [(u + 1) * i, p * i, q * i, (v + 1) * j, r * j, s * j]);
}

/** The cells of the stamp that a region of the map is made of. */
export function cellsUnder(region: Region, box: Region, lattice: Lattice): Region {
  return sourceOf(lattice, { ...region, x: region.x - box.x, y: region.y - box.y });
}

/** A field of the stamp on some cells of the map, with holes beyond its edge. */
export function laid(part: Region, box: Region, source: Field, lattice: Lattice): Field {
  const data = new Float32Array(part.width * part.height);
  layRows({ ...part, x: part.x - box.x, y: part.y - box.y, data }, source, lattice);
  return { ...part, data };
}

/** The cosine and the sine, rounded so that all runtimes agree and quarter turns are exact. */
function directionOf(degrees: number): [number, number] {
  const rounded = (value: number) => Math.round(value * 2 ** 32) / 2 ** 32;
  return [rounded(Math.cos(degrees * Math.PI / 180)), rounded(Math.sin(degrees * Math.PI / 180))];
}
