// What `normals` and `mesh` share, to make only a region of the world.
import type { Endless } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { coarsened, type Grid, type Region } from "../../lib/core/grid.ts";
import { parseNumber } from "../../lib/core/options/numbers.ts";
import type { Part } from "../../lib/core/spec.ts";
import { checkRegion, REGION_OPTIONS, type RegionOptions } from "../../lib/jobs/build.ts";

/** The options of `build`, with a region that can also be typed as four numbers. */
export const regionOptions: typeof REGION_OPTIONS = {
  ...REGION_OPTIONS,
  region: {
    ...REGION_OPTIONS.region,
    allowed: "{x, y, width, height} or, in a flag, four numbers such as -64,0,65,65",
    parse(word) {
      const numbers = word.split(",").map(parseNumber), [x, y, width, height] = numbers;
      const plain = numbers.length === 4 && numbers.every((one) => typeof one === "number");
      return plain ? { x, y, width, height } : REGION_OPTIONS.region.parse(word);
    },
    // Text is refused with what is allowed, and not with "must be an object".
    accept: (value, name) =>
      typeof value === "string" ? undefined : REGION_OPTIONS.region.accept(value, name),
  },
};

/** An endless world has no whole to make. */
export function endlessWithRegion({ region }: RegionOptions): Endless {
  return region !== undefined || { instead: "give it a region" };
}

/** Refuses, before any work, a region or a level of detail that the world does not have. */
export function checkRegionOptions(grid: Grid, options: RegionOptions): void {
  if (!options.region && !options.lod) return;
  checkRegion(grid.endless ? coarsened(grid, options.lod ?? 0) : grid, options);
}

/** The cells that go in a file: the region if there is one, or else the tile or the whole map. */
export function areaOf({ area, tileSize }: Part, region?: Region): Region {
  if (region && tileSize) {
    throw new UsageError("a region cannot be cut into tiles; give either region or tile-size");
  }
  return region ?? area;
}
