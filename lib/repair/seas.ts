import type { Level } from "./census.ts";

/** A sea's level has this many times the cells of the levels next to it. */
const TIMES = 8;

/** The fewest cells, and the least share of the map, that make a sea. */
const LEAST_CELLS = 256, LEAST_SHARE = 0.002;

/** The heights that far more cells have than a slope passing through them would give. */
export function seasAmong(levels: Level[]): number[] {
  const total = levels.reduce((sum, { cells }) => sum + cells, 0);
  const least = Math.max(LEAST_CELLS, LEAST_SHARE * total);
  return levels.filter(({ cells }, n) =>
    cells >= least &&
    cells >= TIMES * Math.max(levels[n - 1]?.cells ?? 0, levels[n + 1]?.cells ?? 0)
  ).map(({ height }) => height);
}
