import type { Tools } from "../../../lib/core/definition.ts";
import type { Field } from "../../../lib/core/field.ts";
import { type Grid, type Pair, type Region, resized, wholeOf } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import type { GroundScale } from "../../../lib/render/hillshade.ts";
import { fitting } from "../../../lib/render/overview.ts";
import { sharedField } from "../../../lib/render/surface.ts";
import { blurInto } from "../../../lib/render/blur.ts";
import { COMPASS, lengthOf, NEAR_HORIZON } from "./horizons.ts";
import { coarserScale, type Span, spansOf } from "./spans.ts";

/** An overview is halved if the nearest ground that it looks at is still so many cells away. */
const LEAST_CELLS = 6;

/** The slopes up to the ground past `NEAR_HORIZON`, for each way, from an overview of a map. */
export async function farHorizonsOf(
  overview: Field,
  grid: Grid,
  ground: GroundScale,
  { parallel }: Pick<Tools, "parallel">,
): Promise<Field[]> {
  const sideOf = ({ width, height }: Grid | Region) => Math.max(width, height);
  const nearestIn = (field: Field) => 1.5 * NEAR_HORIZON * sideOf(field) / sideOf(grid);
  let surface = overview;
  if (sideOf(overview) < sideOf(grid) && nearestIn(overview) >= 2 * LEAST_CELLS) {
    const from = resized(grid, overview.width, overview.height);
    const to = resized(grid, Math.ceil(from.width / 2), Math.ceil(from.height / 2));
    surface = sharedField(wholeOf(to));
    await parallel(fitting, surface, { out: surface, field: overview, from, to });
  }
  const nearest = nearestIn(surface), farthest = sideOf(surface) / 4;
  const scale = coarserScale(ground, grid, surface);
  const horizons = COMPASS.map(() => sharedField(surface));
  const spare = [sharedField(surface), sharedField(surface)];
  for (let cells = 1, blurred = surface; cells <= farthest && nearest <= farthest; cells *= 2) {
    const next = 2 * cells <= farthest ? spare.reverse()[0] : undefined;
    const looks = cells >= nearest ? horizons : [];
    await parallel(lookingFar, surface, { horizons: looks, surface, blurred, next, cells, scale });
    blurred = next!;
  }
  return horizons;
}

/** Raises a band of any horizons to the ground so many cells away, and blurs it for the next look. */
export const lookingFar: Kernel<
  {
    horizons: Field[];
    surface: Field;
    blurred: Field;
    next?: Field;
    cells: number;
    scale: GroundScale;
  },
  void
> = kernel(import.meta.url, (band, { horizons, surface, blurred, next, cells, scale }) => {
  if (next) blurInto(next, blurred, cells, band);
  for (const [j, row] of spansOf(band, scale, surface.width).entries()) {
    for (const span of row) {
      for (const [way, horizon] of horizons.entries()) {
        const [x, y] = COMPASS[way], slope = 1 / (cells * lengthOf(x, y, span));
        lookRow(horizon, surface.data, blurred, band.y + j, span, [cells * x, cells * y], slope);
      }
    }
  }
});

const lookRow = hotLoop((
  horizon: Field,
  heights: Float32Array,
  { data, width, height }: Field,
  y: number,
  { start, end }: Span,
  [dx, dy]: Pair,
  slope: number,
) => {
  const out = horizon.data, here = y * width;
  const row = Math.min(Math.max(y + dy, 0), height - 1) * width;
  for (let i = start; i < end; i++) {
    const there = data[row + Math.min(Math.max(i + dx, 0), width - 1)];
    const rise = Math.max((there - heights[here + i]) * slope, out[here + i]);
    if (!Number.isNaN(rise)) out[here + i] = rise;
  }
});
