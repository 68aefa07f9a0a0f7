import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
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
import type { Lighting } from "../../../lib/render/hillshade.ts";
import { type WaterLevel, waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import type { WaterInputs } from "../../../lib/render/span.ts";
import { blurInto } from "./blur.ts";
import { farHorizonsOf } from "./far_horizons.ts";
import { hideSky, NEAR_HORIZON } from "./horizons.ts";
import { overviewOf } from "../../../lib/render/overview.ts";
import { scratchFields } from "./scratch.ts";
import { castShadow, hideRow, type Ray, rayOf, raysOf, type Shadow } from "./shadows.ts";
import { coarserScale, spansOf } from "./spans.ts";
import { enlargeRow, sharedField, surfaceOf } from "../../../lib/render/surface.ts";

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

/** Shadows come from the map's own cells for this many steps. Each pass may stray by two cells. */
const DOUBLINGS = 7, NEAR_STEPS = 2 ** DOUBLINGS, STRAY = 2 * DOUBLINGS + 1;

const spareField = scratchFields();

/** Gathers what far ground does to the light, from an overview of the whole map. */
export async function distantOcclusionOf(
  input: Input,
  lighting: Lighting,
  { shadows, occlusion, ...wet }: { shadows: boolean; occlusion: boolean } & WaterInputs,
  tools: Pick<Tools, "parallel">,
): Promise<DistantOcclusion> {
  const { grid } = input, { slopes, sun } = lighting;
  const level = waterLevelOf(input, wet);
  const found: DistantOcclusion = { grid, lighting, level, reach: 0 };
  // Ground that is drawn level hides nothing.
  if (!(shadows || occlusion) || slopes[0] === 0) return found;
  const heights = await overviewOf(input, tools);
  const water = wet.water && await overviewOf(wet.water, tools);
  const surface = surfaceOf(
    heights,
    heights,
    level && { ...level, surface: water },
    sharedField(heights).data,
  );
  const { width, height } = surface;
  const coarse = coarserScale(lighting, grid, surface);
  if (occlusion) {
    found.horizons = await farHorizonsOf(surface, grid, lighting, tools);
    found.reach = 2 * NEAR_HORIZON;
  }
  if (shadows) {
    const [ray, coarseRay] = [slopes, coarse.slopes].map((slopes) =>
      rayOf({ start: 0, end: 0, slopes, skew: 0 }, sun)
    );
    const stride = coarseRay.climbs[2] / ray.climbs[2];
    const far = [0, 1].map(() => ({ top: sharedField(surface), away: sharedField(surface) }));
    const parts = { x: 0, y: 0, width: width * height, height: far.length };
    await tools.parallel(castingFar, parts, {
      far,
      surface,
      lighting: { ...coarse, sun },
      ray,
      stride,
    }, {
      rows: 1,
      scratch: 16 * width * height,
    });
    found.shadows = { ray, far };
    found.reach = NEAR_STEPS + STRAY + 1;
  }
  return found;
}

/** Casts an overview's shadows, as seen from `NEAR_STEPS` along `ray`. A row stands for each. */
export const castingFar: Kernel<
  { far: Shadow[]; surface: Field; lighting: Lighting; ray: Ray; stride: number },
  void
> = kernel(import.meta.url, ({ y, height }, { far, surface, lighting, ray, stride }) => {
  const rays = raysOf(spansOf(surface, lighting, surface.width), lighting.sun);
  const doublings = Math.ceil(Math.log2(Math.max(surface.width, surface.height)));
  for (let part = y; part < y + height; part++) {
    castShadow(far[part], surface, rays, part, doublings, scratchFields());
    for (let j = 0; j < surface.height; j++) {
      rescale(rowOf(far[part].top, j), 1, -NEAR_STEPS * ray.climbs[part]);
      rescale(rowOf(far[part].away, j), stride, NEAR_STEPS);
    }
  }
});

const rescale = hotLoop((values: Float32Array, scale: number, shift: number) => {
  for (let i = 0; i < values.length; i++) values[i] = values[i] * scale + shift;
});

/** The memory that a `DistantOcclusion` takes. */
export function bytesOfDistantOcclusion({ shadows, horizons = [] }: DistantOcclusion): number {
  const fields = [...horizons, ...shadows?.far.flatMap(({ top, away }) => [top, away]) ?? []];
  return fields.reduce((sum, { data }) => sum + data.byteLength, 0);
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
  const tiles = [...squaresOf(region, TILE)];
  const rows = { x: 0, y: 0, width: TILE * TILE, height: tiles.length };
  await parallel(occluding, rows, { tiles, sun, sky, field, water, around }, {
    rows: 1,
    scratch: around.lighting.varying ? 2 * TILE_BYTES : TILE_BYTES,
  });
  return { sun, sky };
}

function cleared(region: Region, spent?: Field): Field {
  const cells = region.width * region.height;
  if (!spent || spent.data.buffer.byteLength < 4 * cells) return sharedField(region);
  return { ...region, data: new Float32Array(spent.data.buffer, 0, cells).fill(0) };
}

/** Fills tiles of the ambient occlusion. A row stands for each. */
export const occluding: Kernel<
  AmbientOcclusion & { tiles: Region[]; field: Field; water?: Field; around: DistantOcclusion },
  void
> = kernel(
  import.meta.url,
  ({ y, height }, { tiles, sun, sky, field, water, around }) => {
    const { grid, lighting, level, horizons } = around,
      flood = level && { ...level, surface: water };
    const surfaceIn = (region: Region) =>
      surfaceOf(field, region, flood, spareField(0, region).data);
    for (const tile of tiles.slice(y, y + height)) {
      if (holesIn(field, tile) === tile.width * tile.height) continue;
      if (sun) hideSun(sun, tile, surfaceIn, around);
      if (!sky) continue;
      const surface = surfaceIn(grow(tile, [2 * NEAR_HORIZON, 2 * NEAR_HORIZON], grid));
      hideSky(sky, tile, { surface, far: horizons!, grid, scale: lighting, spareField });
    }
  },
);

/** Gives a copy of what light falls on, in the spare field 0. */
type SurfaceIn = (region: Region) => Field;

function hideSun(out: Field, tile: Region, surfaceIn: SurfaceIn, around: DistantOcclusion): void {
  const { grid, lighting } = around, { ray: usual, far } = around.shadows!;
  const wider = grow(tile, [1, 1], grid), hidden = spareField(7, wider);
  const raysIn = (region: Region) => raysOf(spansOf(region, lighting, grid.width), lighting.sun);
  const sunward = lighting.varying
    ? grow(wider, [NEAR_STEPS, NEAR_STEPS], grid)
    : sweptAlong(wider, usual);
  const surface = surfaceIn(grow(sunward, [STRAY, STRAY], grid));
  const near = { top: spareField(5, surface), away: spareField(6, surface) };
  const farRows = [0, 1].map(() => new Float32Array(wider.width));
  const [surfaceRays, ownRays] = [surface, wider].map(raysIn);
  hidden.data.fill(0);
  for (const [part, { top, away }] of far.entries()) {
    castShadow(near, surface, surfaceRays, part, DOUBLINGS, spareField);
    for (const [j, rays] of ownRays.entries()) {
      for (const ray of rays) {
        const y = wider.y + j, climb = ray.climbs[part];
        const span = { ...wider, x: wider.x + ray.start, width: ray.end - ray.start };
        const shares = rowOf(hidden, y, span), heights = rowOf(surface, y, span);
        hideRow(shares, heights, rowOf(near.top, y, span), rowOf(near.away, y, span), climb, ray);
        const [tops, aways] = farRows.map((row) => row.subarray(0, span.width));
        const onward: Pair = [ray.step[0] * NEAR_STEPS, ray.step[1] * NEAR_STEPS];
        enlargeRow(tops, top, grid, [span.x, y], onward);
        if (climb !== usual.climbs[part]) {
          rescale(tops, 1, NEAR_STEPS * (usual.climbs[part] - climb));
        }
        if (!isAnyHigher(tops, heights)) continue;
        enlargeRow(aways, away, grid, [span.x, y], onward);
        hideRow(shares, heights, tops, aways, climb, ray);
      }
    }
  }
  // The side of a tall cliff's shadow is sharper than a cell, and would show steps.
  const soft = spareField(0, wider);
  blurInto(soft, hidden, 1, tile);
  copyRegion(out, soft, tile);
}

const isAnyHigher = hotLoop((values: Float32Array, others: Float32Array) => {
  for (let i = 0; i < values.length; i++) if (values[i] > others[i]) return true;
  return false;
});

/** A region, and the cells that it passes over in `NEAR_STEPS` along a ray. */
function sweptAlong({ x, y, width, height }: Region, { step }: Ray): Region {
  const most = (axis: number, sign: number) =>
    Math.ceil(NEAR_STEPS * Math.max(sign * step[axis], 0));
  return between(x - most(0, -1), y - most(1, -1), x + width + most(0, 1), y + height + most(1, 1));
}
