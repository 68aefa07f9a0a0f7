import { type Kernel, kernel } from "../engine/kernel.ts";
import { hotLoop } from "../maths/hot_loop.ts";
import type { Input, Tools } from "../model/definition.ts";
import { copyRegion, type Field, rowOf } from "../model/field.ts";
import {
  between,
  type Grid,
  grow,
  type Pair,
  type Region,
  resized,
  wholeOf,
} from "../model/grid.ts";
import type { Lighting } from "./hillshade.ts";
import { COMPASS, raiseHorizons } from "./horizons.ts";
import { hiddenShare, higher, type Ray, rayOf, shadowTops } from "./shadows.ts";
import { sharedField, surfaceOf, valueAt } from "./surface.ts";

/** What is known of a whole map's shadows and occlusion before any part is drawn. Plain data. */
export interface Surroundings {
  grid: Grid;
  slopes: Pair;
  seaLevel?: number;
  /** How many cells around a region `shelterOf` reads. */
  reach: number;
  /** The way to the sun, and the tops of its full and partial shadows on the overview. */
  shadows?: { ray: Ray; tops: Field[] };
  /** The slopes up to far ground on the overview, for each way of the compass. */
  horizons?: Field[];
}

/** The shares of the sun and of the sky that are hidden from each cell, from 0 to 1. */
export interface Shelter {
  sun?: Field;
  sky?: Field;
}

/** The longest side of the overview, which stands in for far ground. */
const OVERVIEW = 1024;
const TILE = 384;

/** Shadows come from the map's own cells for this many steps. Each pass may stray by a cell. */
const DOUBLINGS = 7, NEAR_STEPS = 2 ** DOUBLINGS, STRAY = DOUBLINGS + 1;

/** Horizons come from the map's own cells up to this far away. */
const NEAR_HORIZON = 32;

/** Gathers what far ground does to the light, from an overview of the whole map. */
export async function surroundingsOf(
  input: Input,
  lighting: Lighting,
  { shadows, occlusion, seaLevel }: { shadows: boolean; occlusion: boolean; seaLevel?: number },
): Promise<Surroundings> {
  const { grid } = input, { slopes } = lighting;
  const found: Surroundings = { grid, slopes, seaLevel, reach: 0 };
  // Ground that is drawn level hides nothing.
  if (!(shadows || occlusion) || slopes[0] === 0) return found;
  const heights = await overviewOf(input);
  const surface = surfaceOf(heights, heights, seaLevel);
  const { width, height } = surface, side = Math.max(width, height);
  const coarse: Pair = [slopes[0] * width / grid.width, slopes[1] * height / grid.height];
  if (occlusion) {
    const nearest = 1.5 * NEAR_HORIZON * side / Math.max(grid.width, grid.height);
    found.horizons = COMPASS.map(() => sharedField(surface));
    raiseHorizons(found.horizons, surface, coarse, [nearest, side / 4]);
    found.reach = 2 * NEAR_HORIZON;
  }
  if (shadows) {
    const { step, climbs } = rayOf({ ...lighting, slopes: coarse });
    const tops = climbs.map((climb) => {
      const shared = sharedField(surface);
      copyRegion(shared, shadowTops(surface, step, climb, Math.ceil(Math.log2(side))));
      return shared;
    });
    found.shadows = { ray: rayOf(lighting), tops };
    found.reach = NEAR_STEPS + STRAY;
  }
  return found;
}

async function overviewOf(input: Input): Promise<Field> {
  const { width, height } = input.grid;
  const scale = OVERVIEW / Math.max(width, height);
  const side = (cells: number) => Math.ceil(cells * scale - 1e-6);
  const coarse = scale < 1 ? await input.on(resized(input.grid, side(width), side(height))) : input;
  const overview = sharedField(wholeOf(coarse.grid));
  for await (const { rows, field } of coarse.strips()) copyRegion(overview, field, rows);
  return overview;
}

/** The shelter of any region, from a field that covers it and the surroundings' reach. */
export async function shelterOf(
  region: Region,
  field: Field,
  around: Surroundings,
  { parallel }: Pick<Tools, "parallel">,
): Promise<Shelter> {
  if (!around.shadows && !around.horizons) return {};
  const sun = around.shadows && sharedField(region), sky = around.horizons && sharedField(region);
  await parallel(sheltering, region, { sun, sky, field, around }, { reach: around.reach });
  return { sun, sky };
}

/** Fills a band of a shelter. */
export const sheltering: Kernel<Shelter & { field: Field; around: Surroundings }, void> = kernel(
  import.meta.url,
  (band, { sun, sky, field, around }) => {
    const right = band.x + band.width, bottom = band.y + band.height;
    for (let y = band.y; y < bottom; y += TILE) {
      for (let x = band.x; x < right; x += TILE) {
        const tile = between(x, y, Math.min(x + TILE, right), Math.min(y + TILE, bottom));
        if (sun) hideSun(sun, tile, field, around);
        if (sky) hideSky(sky, tile, field, around);
      }
    }
  },
);

function hideSun(out: Field, tile: Region, field: Field, around: Surroundings): void {
  const { grid, seaLevel } = around, { ray: { step, climbs }, tops } = around.shadows!;
  const [dx, dy] = step.map((cells) => cells * NEAR_STEPS);
  const sunward = between(
    tile.x + Math.min(0, Math.floor(dx)),
    tile.y + Math.min(0, Math.floor(dy)),
    tile.x + tile.width + Math.max(0, Math.ceil(dx)),
    tile.y + tile.height + Math.max(0, Math.ceil(dy)),
  );
  const surface = surfaceOf(field, grow(sunward, [STRAY, STRAY], grid), seaLevel);
  const near = climbs.map((climb) => shadowTops(surface, step, climb, DOUBLINGS));
  for (let y = tile.y; y < tile.y + tile.height; y++) {
    const [full, partial] = near.map((top, k) => {
      const row = rowOf(top, y, tile);
      raiseRow(row, tops[k], grid, tile.x, dx, y + dy, NEAR_STEPS * climbs[k]);
      return row;
    });
    const shares = rowOf(out, y, tile), heights = rowOf(surface, y, tile);
    for (let i = 0; i < shares.length; i++) {
      shares[i] = hiddenShare(heights[i], full[i], partial[i]);
    }
  }
}

function hideSky(out: Field, tile: Region, field: Field, around: Surroundings): void {
  const { grid, seaLevel, slopes } = around, reach = 2 * NEAR_HORIZON;
  const surface = surfaceOf(field, grow(tile, [reach, reach], grid), seaLevel);
  const near = COMPASS.map(() => ({ ...tile, data: new Float32Array(tile.width * tile.height) }));
  raiseHorizons(near, surface, slopes, [1, NEAR_HORIZON]);
  for (let y = tile.y; y < tile.y + tile.height; y++) {
    for (const [way, far] of around.horizons!.entries()) {
      const row = rowOf(near[way], y);
      raiseRow(row, far, grid, tile.x, 0, y, 0);
      addHiddenSky(rowOf(out, y, tile), row);
    }
  }
}

/** Raises a row that starts at column `x` to what an overview has `dx` along, less `drop`. */
const raiseRow = hotLoop(
  (row: Float32Array, far: Field, grid: Grid, x: number, dx: number, y: number, drop: number) => {
    const perX = far.width / grid.width, v = (y + 0.5) * far.height / grid.height;
    if (v < 0 || v > far.height) return;
    for (let i = 0; i < row.length; i++) {
      const u = (x + i + 0.5 + dx) * perX;
      if (u >= 0 && u <= far.width) row[i] = higher(row[i], valueAt(far, u - 0.5, v - 0.5) - drop);
    }
  },
);

/** The sky below a horizon is in proportion to the sine of its angle. */
const addHiddenSky = hotLoop((shares: Float32Array, slopes: Float32Array) => {
  for (let i = 0; i < shares.length; i++) {
    shares[i] += slopes[i] / (COMPASS.length * Math.sqrt(1 + slopes[i] * slopes[i]));
  }
});
