import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { checkCancelled } from "../../../lib/engine/bands.ts";
import { discardAll } from "../../../lib/engine/buffers.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { copyRegion, type Field, holesIn, rowOf } from "../../../lib/core/field.ts";
import {
  between,
  type Grid,
  grow,
  type Pair,
  type Region,
  squaresOf,
} from "../../../lib/core/grid.ts";
import { coarserSizes } from "../../../lib/core/place/cell_sizes.ts";
import type { GroundScale, Lighting } from "../../../lib/render/hillshade.ts";
import { type WaterLevel, waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import type { WaterInputs } from "../../../lib/render/span.ts";
import { COMPASS, raiseHorizons } from "./horizons.ts";
import { overviewOf } from "../../../lib/render/overview.ts";
import { castShadows, hideRow, type Ray, rayOf, raysOf, type Shadow } from "./shadows.ts";
import { spansOf } from "./spans.ts";
import { enlargeRow, sharedField, soften, surfaceOf } from "../../../lib/render/surface.ts";

/** What is known of a whole map's shadows and occlusion before any part is drawn. Plain data. */
export interface DistantOcclusion {
  grid: Grid;
  lighting: Lighting;
  /** The water that light falls on. */
  level?: WaterLevel;
  /** How many cells around a region `ambientOcclusionOf` reads. */
  reach: number;
  /** The way to the sun from the grid's `cell`, and the overview's shadows `NEAR_STEPS` along it. */
  shadows?: { ray: Ray; far: Shadow[] };
  /** The slopes up to far ground on the overview, for each way of the compass. */
  horizons?: Field[];
}

/** The shares of the sun and of the sky that are hidden from each cell, from 0 to 1. */
export interface AmbientOcclusion {
  sun?: Field;
  sky?: Field;
}

const TILE = 384;

/** What the shadows or the horizons of one tile take, with its margins. */
const TILE_BYTES = 12 * 2 ** 20;

/** Shadows come from the map's own cells for this many steps. Each pass may stray by a cell. */
const DOUBLINGS = 7, NEAR_STEPS = 2 ** DOUBLINGS, STRAY = DOUBLINGS + 1;

/** Horizons come from the map's own cells up to this far away. */
const NEAR_HORIZON = 32;

/** Gathers what far ground does to the light, from an overview of the whole map. */
export async function distantOcclusionOf(
  input: Input,
  lighting: Lighting,
  { shadows, occlusion, ...wet }: { shadows: boolean; occlusion: boolean } & WaterInputs,
  tools: Pick<Tools, "parallel">,
): Promise<DistantOcclusion> {
  const { grid } = input, { slopes, varying, sun } = lighting;
  const level = waterLevelOf(input, wet);
  const found: DistantOcclusion = { grid, lighting, level, reach: 0 };
  // Ground that is drawn level hides nothing.
  if (!(shadows || occlusion) || slopes[0] === 0) return found;
  const heights = await overviewOf(input, tools);
  const water = wet.water && await overviewOf(wet.water, tools);
  const surface = surfaceOf(heights, heights, level && { ...level, surface: water });
  const { width, height } = surface, side = Math.max(width, height);
  const coarse: GroundScale = {
    slopes: [slopes[0] * width / grid.width, slopes[1] * height / grid.height],
    varying: varying &&
      {
        ...varying,
        sizes: coarserSizes(varying.sizes, [grid.width / width, grid.height / height]),
      },
  };
  const spans = spansOf(surface, coarse, width);
  if (occlusion) {
    const nearest = 1.5 * NEAR_HORIZON * side / Math.max(grid.width, grid.height);
    found.horizons = COMPASS.map(() => sharedField(surface));
    raiseHorizons(found.horizons, surface, spans, [nearest, side / 4]);
    found.reach = 2 * NEAR_HORIZON;
  }
  if (shadows) {
    const [ray, coarseRay] = [slopes, coarse.slopes].map((slopes) =>
      rayOf({ start: 0, end: 0, slopes, skew: 0 }, sun)
    );
    const stride = coarseRay.climbs[2] / ray.climbs[2];
    const cast = castShadows(surface, raysOf(spans, sun), Math.ceil(Math.log2(side)));
    const far = cast.map((shadow, k) => ({
      top: shared(shadow.top, 1, -NEAR_STEPS * ray.climbs[k]),
      away: shared(shadow.away, stride, NEAR_STEPS),
    }));
    found.shadows = { ray, far };
    found.reach = NEAR_STEPS + STRAY + 1;
  }
  return found;
}

/** The memory that a `DistantOcclusion` takes. */
export function bytesOfDistantOcclusion({ shadows, horizons = [] }: DistantOcclusion): number {
  const fields = [...horizons, ...shadows?.far.flatMap(({ top, away }) => [top, away]) ?? []];
  return fields.reduce((sum, { data }) => sum + data.byteLength, 0);
}

/** A field's values, scaled and then shifted, where all threads can read them. */
function shared(field: Field, scale: number, shift: number): Field {
  const copy = sharedField(field);
  for (let k = 0; k < copy.data.length; k++) copy.data[k] = field.data[k] * scale + shift;
  discardAll(field.data);
  return copy;
}

/**
 * The ambient occlusion of any region, from fields that cover it and `distant.reach` around it:
 * the ground, and any water's surface. It may reuse the memory of a `spent` one.
 */
export async function ambientOcclusionOf(
  region: Region,
  { field, surface: water }: { field: Field; surface?: Field },
  around: DistantOcclusion,
  { parallel }: Pick<Tools, "parallel">,
  spent: AmbientOcclusion = {},
): Promise<AmbientOcclusion> {
  if (!around.shadows && !around.horizons) return {};
  const sun = around.shadows && cleared(region, spent.sun);
  const sky = around.horizons && cleared(region, spent.sky);
  await parallel(occluding, region, { sun, sky, field, water, around }, {
    reach: around.reach,
    slow: true,
    scratch: around.lighting.varying ? 2 * TILE_BYTES : TILE_BYTES,
  });
  return { sun, sky };
}

function cleared(region: Region, spent?: Field): Field {
  const cells = region.width * region.height;
  if (!spent || spent.data.buffer.byteLength < 4 * cells) return sharedField(region);
  return { ...region, data: new Float32Array(spent.data.buffer, 0, cells).fill(0) };
}

/** Fills a band of the ambient occlusion. */
export const occluding: Kernel<
  AmbientOcclusion & { field: Field; water?: Field; around: DistantOcclusion },
  void
> = kernel(
  import.meta.url,
  (band, { sun, sky, field, water, around }) => {
    const flood = around.level && { ...around.level, surface: water };
    const surfaceIn = (region: Region) => surfaceOf(field, region, flood);
    for (const tile of squaresOf(band, TILE)) {
      checkCancelled();
      if (holesIn(field, tile) === tile.width * tile.height) continue;
      if (sun) hideSun(sun, tile, surfaceIn, around);
      if (sky) hideSky(sky, tile, surfaceIn, around);
    }
  },
);

/** Gives a copy of what light falls on. */
type SurfaceIn = (region: Region) => Field;

function hideSun(out: Field, tile: Region, surfaceIn: SurfaceIn, around: DistantOcclusion): void {
  const { grid, lighting } = around, { ray: usual, far } = around.shadows!;
  const wider = grow(tile, [1, 1], grid);
  const hidden = { ...wider, data: new Float32Array(wider.width * wider.height) };
  const raysIn = (region: Region) => raysOf(spansOf(region, lighting, grid.width), lighting.sun);
  const within = grow(wider, [NEAR_STEPS + STRAY, NEAR_STEPS + STRAY], grid);
  const sunward = sweptAlong(wider, lighting.varying ? raysIn(within).flat() : [usual]);
  const surface = surfaceIn(grow(sunward, [STRAY, STRAY], grid));
  const near = castShadows(surface, raysIn(surface), DOUBLINGS);
  const farRows = [0, 1].map(() => new Float32Array(wider.width));
  for (const [j, rays] of raysIn(wider).entries()) {
    for (const ray of rays) {
      const y = wider.y + j,
        span = { ...wider, x: wider.x + ray.start, width: ray.end - ray.start };
      const shares = rowOf(hidden, y, span), heights = rowOf(surface, y, span);
      const [tops, aways] = farRows.map((row) => row.subarray(0, span.width));
      const onward: Pair = [ray.step[0] * NEAR_STEPS, ray.step[1] * NEAR_STEPS];
      for (const [k, { top, away }] of near.entries()) {
        hideRow(shares, heights, rowOf(top, y, span), rowOf(away, y, span), ray.climbs[k], ray);
        enlargeRow(tops, far[k].top, grid, [span.x, y], onward);
        enlargeRow(aways, far[k].away, grid, [span.x, y], onward);
        const higher = NEAR_STEPS * (usual.climbs[k] - ray.climbs[k]);
        for (let i = 0; higher !== 0 && i < tops.length; i++) tops[i] += higher;
        hideRow(shares, heights, tops, aways, ray.climbs[k], ray);
      }
    }
  }
  // The side of a tall cliff's shadow is sharper than a cell, and would show steps.
  soften(hidden, 1);
  copyRegion(out, hidden, tile);
  discardAll(hidden.data, surface.data, ...near.flatMap(({ top, away }) => [top.data, away.data]));
}

/** A region, and the cells that it may pass over in `NEAR_STEPS` along any of some rays. */
function sweptAlong({ x, y, width, height }: Region, rays: Ray[]): Region {
  const most = (axis: number, sign: number) =>
    Math.ceil(NEAR_STEPS * rays.reduce((far, { step }) => Math.max(far, sign * step[axis]), 0));
  return between(x - most(0, -1), y - most(1, -1), x + width + most(0, 1), y + height + most(1, 1));
}

function hideSky(out: Field, tile: Region, surfaceIn: SurfaceIn, around: DistantOcclusion): void {
  const { grid, lighting } = around, reach = 2 * NEAR_HORIZON;
  const surface = surfaceIn(grow(tile, [reach, reach], grid));
  const near = COMPASS.map(() => ({ ...tile, data: new Float32Array(tile.width * tile.height) }));
  raiseHorizons(near, surface, spansOf(tile, lighting, grid.width), [1, NEAR_HORIZON]);
  const far = new Float32Array(tile.width);
  for (let y = tile.y; y < tile.y + tile.height; y++) {
    for (const [way, overview] of around.horizons!.entries()) {
      enlargeRow(far, overview, grid, [tile.x, y], [0, 0]);
      addHiddenSky(rowOf(out, y, tile), rowOf(near[way], y), far);
    }
  }
  discardAll(surface.data, ...near.map(({ data }) => data));
}

/** Adds the share of the sky below a horizon, which goes with the sine of its angle. */
const addHiddenSky = hotLoop((shares: Float32Array, near: Float32Array, far: Float32Array) => {
  for (let i = 0; i < shares.length; i++) {
    const slope = Math.max(near[i], far[i]);
    shares[i] += slope / (COMPASS.length * Math.sqrt(1 + slope * slope));
  }
});
