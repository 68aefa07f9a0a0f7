import { between, type Grid, type Region } from "../../../lib/core/grid.ts";
import type { Fluxes } from "./fluxes.ts";

// The engine cuts bands of equal height, but only ground that moves takes time, and the margins
// make more bands dear. So each band is traded for the rows that hold its share of the work.

/** The work in a region, from its top to each edge of some slices of equal height. */
export interface Workload {
  region: Region;
  sums: number[];
}

/** The slices, and the places along each where the ground is looked at. */
const SAMPLES = 64;

/** What ground that stands costs, as a share of ground that moves. */
const STANDING_COST = 0.2;

/** Estimates the work in a region by where a coarser grid has flows. */
export function workloadOf(region: Region, grid: Grid, guess: Fluxes): Workload {
  const { width, height, east, south } = guess, sums = [0];
  for (let j = 0; j < SAMPLES; j++) {
    const y = Math.floor((region.y + (j + 0.5) / SAMPLES * region.height) / grid.height * height);
    let sum = sums[j];
    for (let i = 0; i < SAMPLES; i++) {
      const x = Math.floor((region.x + (i + 0.5) / SAMPLES * region.width) / grid.width * width);
      sum += east[y * width + x] || south[y * width + x] ? 1 : STANDING_COST;
    }
    sums.push(sum);
  }
  return { region, sums };
}

/** The rows that have the share of the work that a band has of the region's rows. There may be none. */
export function balanced({ x, y, width, height }: Region, { region, sums }: Workload): Region {
  const [top, bottom] = [y, y + height].map((row) => {
    const work = (row - region.y) / region.height * sums[SAMPLES];
    const j = sums.findIndex((sum, j) => j > 0 && sum >= work) - 1;
    const slices = j + (work - sums[j]) / (sums[j + 1] - sums[j]);
    return region.y + Math.round(slices / SAMPLES * region.height);
  });
  return between(x, top, x + width, bottom);
}
