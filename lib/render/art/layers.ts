import type { Input, Tag } from "../../core/definition.ts";
import { waterLevelOf, waterRow } from "../../algorithms/water_level.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Grid, Pair, Region } from "../../core/grid.ts";
import type { Flood } from "../shore.ts";
import type { WaterInputs } from "../span.ts";
import { surfaceOf } from "../surface.ts";
import type { RidgeRecipe } from "./ridge_line.ts";

/** The most layers in a map. */
export const MAX_LAYERS = 500;

/** The most points across a layer. */
export const MAX_POINTS = 2048;

/** The layers of terrain that is not made of ridges, in a film or a mesh. */
export const DEFAULT_LAYERS = 48;

/** The water on a map. Layers follow its surface, or if it is `drained` they break there. */
export interface Wet extends WaterInputs {
  readonly drained?: boolean;
}

/** On the result of `ridges`: its recipe. */
export const RIDGES: Tag<RidgeRecipe> = { name: "ridges" };

/** The recipe of the `ridges` that a terrain comes from, through any filters. */
export function ridgesBehind(input: Input): RidgeRecipe | undefined {
  return input.tag(RIDGES, { inherited: true });
}

/** How many layers a map is cut into: as asked, or else as `ridges` made it. At most its rows. */
export function countLayers(input: Input, asked?: number, otherwise = DEFAULT_LAYERS): number {
  const count = asked ?? ridgesBehind(input)?.layers ?? otherwise;
  return Math.min(count, input.grid.height);
}

/** The row at the centre of band `n`, where the map has `count` bands. */
export function centreRow(grid: Grid, count: number, n: number): number {
  return Math.floor((n + 0.5) * grid.height / count);
}

/**
 * The heights along the centre of band `n` of `count`, in the terrain's own unit, at the centres of
 * equal steps. If a row has more cells than `points`, a step is the mean of its heights. Where there
 * is water, they are those of its surface.
 */
export async function sampleLayer(
  input: Input,
  count: number,
  n: number,
  points: number = MAX_POINTS,
  wet: Wet = {},
): Promise<Float32Array> {
  const { width } = input.grid;
  const region = { x: 0, y: centreRow(input.grid, count, n), width, height: 1 };
  const level = waterLevelOf(input, wet);
  const surface = await wet.water?.window(region, (field) => surfaceOf(field, region));
  const flood = level && { ...level, surface };
  return input.window(
    region,
    (field) => thinned(shownOf(field, region, flood, wet.drained).data, points),
  );
}

/** A copy of a region, with the water's surface where it is wet or, if `drained`, with holes. */
export function shownOf(field: Field, region: Region, flood?: Flood, drained = false): Field {
  if (!flood || !drained) return surfaceOf(field, region, flood);
  const dry = surfaceOf(field, region), levels = new Float32Array(region.width);
  for (let y = region.y; y < region.y + region.height; y++) {
    const row = rowOf(dry, y);
    waterRow(levels, field, flood.surface, flood, y, region);
    for (let i = 0; i < row.length; i++) if (!Number.isNaN(levels[i])) row[i] = NaN;
  }
  return dry;
}

/** An endless terrain on a grid that runs on past the map's south edge. */
export function withoutEnd(input: Input): Promise<Input> {
  return input.on({ ...input.grid, endless: "south" });
}

/** Every band of the map, from north to south, as {@linkcode sampleLayer} gives it. */
export async function sampleLayers(
  input: Input,
  count: number,
  points: number = MAX_POINTS,
  wet: Wet = {},
): Promise<Float32Array[]> {
  const layers = [];
  for (let n = 0; n < count; n++) layers.push(await sampleLayer(input, count, n, points, wet));
  return layers;
}

/** The lowest and highest height in some layers. Without any height, 0 and 0. */
export function extremesOf(layers: readonly Float32Array[]): Pair {
  let low = Infinity, high = -Infinity;
  for (const heights of layers) {
    for (const height of heights) {
      if (height < low) low = height;
      if (height > high) high = height;
    }
  }
  return low <= high ? [low, high] : [0, 0];
}

function thinned(row: Float32Array, points: number): Float32Array {
  if (row.length <= points) return row;
  return Float32Array.from({ length: points }, (_, i) => {
    const end = Math.round((i + 1) * row.length / points);
    let sum = 0, known = 0;
    for (let x = Math.round(i * row.length / points); x < end; x++) {
      if (Number.isNaN(row[x])) continue;
      sum += row[x];
      known++;
    }
    return sum / known;
  });
}
