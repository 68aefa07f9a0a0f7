// The ground that a GLB's camera stands on and aims at.

import { waterRow } from "../../../lib/algorithms/water_level.ts";
import type { Vector } from "../../../lib/core/camera.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { rowOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, positionOf, type Region } from "../../../lib/core/grid.ts";
import { type Ground, groundOf } from "../../../lib/render/camera/ground.ts";
import { overviewOf } from "../../../lib/render/overview.ts";
import type { Model, Modelling } from "./model.ts";
import { type Corners, spanBetween } from "./raster.ts";
import { inSteps } from "./steps.ts";

/** The most samples along a side. */
const SIDE = 2048;

/** Slabs and bars do not follow the cells, and take this many. */
const ROWS_SIDE = 1024;

/** A sample this near to a face's edge, in samples, is on it. */
const SLACK = 1e-6;

/** The top of a model as it was built, with its water, slabs or bars. */
export async function modelGround(
  model: Model,
  { grid, region, toMap }: { grid: Grid; region: Region; toMap(point: Vector): Vector },
  { style, exaggeration }: Modelling,
  { breathe }: Tools,
): Promise<Ground> {
  const cells = [region.width, region.height], rows = style !== "surface";
  const [width, height] = cells.map((count) => rows ? ROWS_SIDE : Math.min(count, SIDE));
  const extent: Pair = [cells[0] * grid.cell[0], cells[1] * grid.cell[1]];
  const corner: Pair | undefined = grid.endless &&
    positionOf(grid, region.x - 0.5, region.y - 0.5);
  const [left, top] = corner ?? [0, 0], data = new Float32Array(width * height).fill(NaN);
  for (const geometry of [model.geometry, model.water]) {
    const positions = geometry.positions.data, triangles = geometry.triangles.data;
    const cornerAt = (index: number): Vector => {
      const k = 3 * triangles[index];
      const [x, y, z] = toMap([positions[k], positions[k + 1], positions[k + 2]]);
      return [(x - left) / extent[0] * width - 0.5, y, (z - top) / extent[1] * height - 0.5];
    };
    await inSteps(geometry.triangles.length / 3, breathe, (from, to) => {
      for (let k = 3 * from; k < 3 * to; k += 3) {
        raise(data, [width, height], cornerAt(k), cornerAt(k + 1), cornerAt(k + 2));
      }
    });
  }
  const scale = 1 / (exaggeration || 1);
  return groundOf({ width, height, data }, { extent, corner, exaggeration, rows, scale });
}

/** Raises the samples under a face to it, if it faces up. */
function raise(data: Float32Array, [width, height]: Pair, a: Vector, b: Vector, c: Vector): void {
  const ux = b[0] - a[0], uy = b[1] - a[1], uz = b[2] - a[2];
  const vx = c[0] - a[0], vy = c[1] - a[1], vz = c[2] - a[2], up = uz * vx - ux * vz;
  if (!(up > SLACK)) return;
  const perX = (uz * vy - uy * vz) / up, perZ = (uy * vx - ux * vy) / up;
  const corners: Corners = [a[0], a[2], b[0], b[2], c[0], c[2]];
  const last = Math.min(Math.max(a[2], b[2], c[2]) + SLACK, height - 1);
  for (let z = Math.max(Math.ceil(Math.min(a[2], b[2], c[2]) - SLACK), 0); z <= last; z++) {
    const [left, right] = spanBetween(corners, z - SLACK, z + SLACK);
    for (let x = Math.max(Math.ceil(left - SLACK), 0); x <= right + SLACK && x < width; x++) {
      const y = a[1] + perX * (x - a[0]) + perZ * (z - a[2]);
      if (!(data[z * width + x] >= y)) data[z * width + x] = y;
    }
  }
}

/** The whole map with its water, for a model of a part of it. */
export async function mapGround(
  input: Input,
  { flood, exaggeration }: Modelling,
  tools: Tools,
): Promise<Ground> {
  const ground = await overviewOf(input, tools), tops = { ...ground, data: ground.data.slice() };
  const surface = flood?.surface && await overviewOf(flood.surface, tools);
  const levels = new Float32Array(ground.width);
  for (let y = 0; flood && y < ground.height; y++) {
    const row = rowOf(tops, y);
    waterRow(levels, ground, surface, flood.level, y, ground);
    for (let x = 0; x < row.length; x++) if (levels[x] > row[x]) row[x] = levels[x];
  }
  const { width, height, cell } = input.grid, scale = input.metresPerUnit();
  return groundOf(tops, { extent: [width * cell[0], height * cell[1]], exaggeration, scale });
}
