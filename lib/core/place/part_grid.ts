import { cropped, type Grid, type Region } from "../grid.ts";
import { lazy } from "../lazy.ts";

/** A region as a map of its own. Where cells change across the map, its cells are those at its own centre. */
export async function partGrid(from: Grid, region: Region): Promise<Grid> {
  const kept = cropped(from, region);
  if (!from.geo?.crs) return kept;
  const { groundCell } = await lazy<typeof import("./ground.ts")>(
    "lib/core/place/ground.ts",
  );
  const [old, now] = await Promise.all(
    [from, kept].map(({ geo, width, height }) => groundCell(geo!, width, height)),
  );
  // A cell that the user gave stays as it is.
  const implied = from.cell.every((size, axis) => Math.abs(size / old[axis] - 1) < 1e-6);
  const moved = now.some((size, axis) => size !== old[axis]);
  return implied && moved && now[0] > 0 ? { ...kept, cell: now } : kept;
}
