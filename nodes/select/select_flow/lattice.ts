import { sharedFloats } from "../../../lib/core/portable.ts";
import { chance, hash } from "../../../lib/core/hash.ts";
import { samplePushed } from "../../../lib/algorithms/sample.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { sideOf } from "./survey.ts";

/** The most steps across a square map. This caps the work that needs the whole map. */
export const MOST_STEPS = 1024;

/** How far a point is jittered, as a share of a step. */
const JITTER = 0.8;

/**
 * The angles of successive lattices, in degrees. Each pair cancels the other's directional bias.
 */
const TURNS = [34, 79, 11, 56];

/** How many steps the points go on past the map's edges. */
const MARGIN = 1.6;

/**
 * A jittered grid of points. Its rows run at an angle to the map's, and at another one for each
 * resolution, so that water has no favoured direction.
 */
export interface Lattice {
  /** Points in a row, and rows. */
  readonly width: number;
  readonly height: number;
  /** The mean distance between points, in metres. */
  readonly step: number;
  /** The direction of the rows. */
  readonly cos: number;
  readonly sin: number;
  /** The map's width and height in metres. Its centre is the lattice's. */
  readonly extent: Pair;
  /** Each point's place, in metres from the map's top left corner. NaN if it is off the map. */
  readonly x: Float32Array;
  readonly y: Float32Array;
}

/** A lattice over a map, with `steps` steps to the map's side. */
export function scatter(grid: Grid, steps: number, seed: number): Lattice {
  const step = sideOf(grid) / steps, margin = MARGIN * step;
  const extent: Pair = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const angle = TURNS[Math.round(Math.log2(steps)) & 3] * Math.PI / 180;
  const cos = Math.cos(angle), sin = Math.sin(angle);
  const [across, down] = extent.map((metres) => metres / step + 2 * MARGIN);
  // The outermost points are all off the map, so every point on it has eight neighbours.
  const width = Math.ceil(across * cos + down * sin) + 3;
  const height = Math.ceil(across * sin + down * cos) + 3;
  const x = sharedFloats(width * height).fill(NaN), y = sharedFloats(width * height).fill(NaN);
  for (let j = 0, k = 0; j < height; j++) {
    const rowSeed = hash(hash(seed, width), j), v = j - (height - 1) / 2;
    for (let i = 0; i < width; i++, k++) {
      const u = i - (width - 1) / 2;
      if (Math.abs(u * cos - v * sin) * step > extent[0] / 2 + margin) continue;
      if (Math.abs(u * sin + v * cos) * step > extent[1] / 2 + margin) continue;
      const strayU = u + JITTER * (chance(rowSeed, 2 * i) - 0.5);
      const strayV = v + JITTER * (chance(rowSeed, 2 * i + 1) - 0.5);
      x[k] = extent[0] / 2 + (strayU * cos - strayV * sin) * step;
      y[k] = extent[1] / 2 + (strayU * sin + strayV * cos) * step;
    }
  }
  return { width, height, step, cos, sin, extent, x, y };
}

/** The column at a place, ignoring jitter. */
export function columnAt({ width, step, cos, sin, extent }: Lattice, x: number, y: number): number {
  return ((x - extent[0] / 2) * cos + (y - extent[1] / 2) * sin) / step + (width - 1) / 2;
}

/** The row at a place, ignoring jitter. */
export function rowAt({ height, step, cos, sin, extent }: Lattice, x: number, y: number): number {
  return ((y - extent[1] / 2) * cos - (x - extent[0] / 2) * sin) / step + (height - 1) / 2;
}

/** A whole field's height at a column and row that need not be whole. */
function sampleAt(field: Field, u: number, v: number): number {
  u = Math.min(Math.max(u, 0), field.width - 1);
  v = Math.min(Math.max(v, 0), field.height - 1);
  const i = Math.round(u), j = Math.round(v);
  return samplePushed(field, i, j, u - i, v - j);
}

/** The height at each point, from a field that covers the map. */
export function heightsAt({ extent, x, y }: Lattice, field: Field): Float32Array {
  const perX = field.width / extent[0], perY = field.height / extent[1];
  const heights = new Float32Array(x.length).fill(NaN);
  for (let k = 0; k < x.length; k++) {
    if (!Number.isNaN(x[k])) heights[k] = sampleAt(field, x[k] * perX - 0.5, y[k] * perY - 0.5);
  }
  return heights;
}
