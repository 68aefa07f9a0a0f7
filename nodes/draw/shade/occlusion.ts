import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { copyRegion, type Field, holesIn, rowOf } from "../../../lib/core/field.ts";
import { between, type Grid, grow, type Pair, type Region } from "../../../lib/core/grid.ts";
import type { Lighting } from "../../../lib/render/hillshade.ts";
import { type WaterLevel, waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import type { WaterInputs } from "../../../lib/render/span.ts";
import { blurInto } from "../../../lib/render/blur.ts";
import { farHorizonsOf } from "./far_horizons.ts";
import { hideSky, NEAR_HORIZON, NEAR_LOOKS } from "./horizons.ts";
import { overviewOf } from "../../../lib/render/overview.ts";
import { spareFields } from "./scratch.ts";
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

/** The longest side of a tile. */
const TILE = 448;

/** What the shadows or the horizons of one tile take, with its margins. */
const TILE_BYTES = 8 * 2 ** 20;

/** Shadows come from the map's own cells for this many steps. Each pass may stray by two cells. */
const DOUBLINGS = 7, NEAR_STEPS = 2 ** DOUBLINGS, STRAY = 2 * DOUBLINGS + 1;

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
  const surface = level
    ? surfaceOf(heights, heights, { ...level, surface: water }, sharedField(heights).data)
    : heights;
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
      scratch: 2 * width * height,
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
  const [spare] = spareFields(1, surface);
  const doublings = Math.ceil(Math.log2(Math.max(surface.width, surface.height)));
  for (let part = y; part < y + height; part++) {
    castShadow(far[part], { surface, rays, spare }, part, doublings);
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
  const tiles = tilesOf(region);
  const rows = { x: 0, y: 0, width: TILE * TILE, height: tiles.length };
  await parallel(occluding, rows, { tiles, sun, sky, field, water, around }, {
    rows: 1,
    scratch: around.lighting.varying ? 1.5 * TILE_BYTES : TILE_BYTES,
  });
  return { sun, sky };
}

/** Tiles of even size, as a thin one would be mostly margin. */
function tilesOf({ x, y, width, height }: Region): Region[] {
  const across = Math.ceil(width / TILE), down = Math.ceil(height / TILE);
  const left = (i: number) => x + Math.floor(i * width / across);
  const top = (j: number) => y + Math.floor(j * height / down);
  return Array.from({ length: across * down }, (_, n) => {
    const i = n % across, j = Math.floor(n / across);
    return between(left(i), top(j), left(i + 1), top(j + 1));
  });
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
    const fillSurface = (out: Field) => void surfaceOf(field, out, flood, out.data);
    for (const tile of tiles.slice(y, y + height)) {
      if (holesIn(field, tile) === tile.width * tile.height) continue;
      if (sun) hideSun(sun, tile, fillSurface, around);
      if (!sky) continue;
      const levels = spareFields(
        NEAR_LOOKS,
        grow(tile, [2 * NEAR_HORIZON, 2 * NEAR_HORIZON], grid),
      );
      fillSurface(levels[0]);
      hideSky(sky, tile, { levels, far: horizons!, grid, scale: lighting });
    }
  },
);

/** Fills a field with what light falls on. */
type Fill = (out: Field) => void;

function hideSun(out: Field, tile: Region, fillSurface: Fill, around: DistantOcclusion): void {
  const { grid, lighting } = around, { ray: usual, far } = around.shadows!;
  const wider = grow(tile, [1, 1], grid);
  const raysIn = (region: Region) => raysOf(spansOf(region, lighting, grid.width), lighting.sun);
  const neededAt = (steps: number) => {
    const sunward = lighting.varying
      ? grow(wider, [steps, steps], grid)
      : sweptAlong(wider, usual, steps);
    return grow(sunward, [STRAY, STRAY], grid);
  };
  const [surface, top, away, spare, forHidden] = spareFields(5, neededAt(NEAR_STEPS));
  const near = { top, away }, cells = wider.width * wider.height;
  const hidden = { ...wider, data: forHidden.data.subarray(0, cells).fill(0) };
  fillSurface(surface);
  const farRows = [0, 1].map(() => new Float32Array(wider.width));
  const [surfaceRays, ownRays] = [surface, wider].map(raysIn);
  for (const [part, distant] of far.entries()) {
    castShadow(near, { surface, rays: surfaceRays, neededAt, spare }, part, DOUBLINGS);
    for (const [j, rays] of ownRays.entries()) {
      for (const ray of rays) {
        const y = wider.y + j, climb = ray.climbs[part];
        const span = { ...wider, x: wider.x + ray.start, width: ray.end - ray.start };
        const shares = rowOf(hidden, y, span), heights = rowOf(surface, y, span);
        hideRow(shares, heights, rowOf(near.top, y, span), rowOf(near.away, y, span), climb, ray);
        const [tops, aways] = farRows.map((row) => row.subarray(0, span.width));
        const onward: Pair = [ray.step[0] * NEAR_STEPS, ray.step[1] * NEAR_STEPS];
        enlargeRow(tops, distant.top, grid, [span.x, y], onward);
        if (climb !== usual.climbs[part]) {
          rescale(tops, 1, NEAR_STEPS * (usual.climbs[part] - climb));
        }
        if (!isAnyHigher(tops, heights)) continue;
        enlargeRow(aways, distant.away, grid, [span.x, y], onward);
        hideRow(shares, heights, tops, aways, climb, ray);
      }
    }
  }
  // The side of a tall cliff's shadow is sharper than a cell, and would show steps.
  const soft = { ...wider, data: surface.data.subarray(0, cells) };
  blurInto(soft, hidden, 1, tile);
  copyRegion(out, soft, tile);
}

const isAnyHigher = hotLoop((values: Float32Array, others: Float32Array) => {
  for (let i = 0; i < values.length; i++) if (values[i] > others[i]) return true;
  return false;
});

/** A region, and the cells that it passes over in some steps along a ray. */
function sweptAlong({ x, y, width, height }: Region, { step }: Ray, steps: number): Region {
  const most = (axis: number, sign: number) => Math.ceil(steps * Math.max(sign * step[axis], 0));
  return between(x - most(0, -1), y - most(1, -1), x + width + most(0, 1), y + height + most(1, 1));
}
