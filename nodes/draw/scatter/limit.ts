import { UsageError } from "../../../lib/core/errors.ts";
import type { Grid, Region } from "../../../lib/core/grid.ts";
import { counted, figure } from "../../../lib/core/text.ts";

/** The most points that one file's ground may have room for. */
const MAX_POINTS = 50_000_000;

/** The points in a square whose side is the spacing, at full density. */
const PACKING = 0.62;

/** Ground narrower than this many spacings takes as long as if it were that wide. */
const NARROWEST = 16;

/** Refuses a file that could have too many points. Each is placed before the density thins them. */
export function checkCount(
  { width, height }: Pick<Region, "width" | "height">,
  { cell }: Grid,
  spacing: number,
): void {
  const sides = [width * cell[0], height * cell[1]];
  const [across, down] = sides.map((metres) => Math.max(NARROWEST, metres / spacing));
  if (PACKING * across * down <= MAX_POINTS) return;
  throw new UsageError(
    `a spacing of ${spacing} m on ${sides.map((metres) => figure(metres)).join(" × ")} m is past ` +
      `the limit of ${counted(MAX_POINTS, "point")} in a file, at full density; ` +
      "give a larger spacing, or write smaller tiles",
  );
}
