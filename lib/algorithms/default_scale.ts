import type { Input, Tools } from "../core/definition.ts";
import type { Grid } from "../core/grid.ts";
import { figure } from "../core/text.ts";

/** Defaults in metres were chosen for cells of 1 m, and serve from this size to that. */
const FINEST = 0.25, COARSEST = 2;

/** How the help says what {@linkcode defaultScale} does. */
export const SCALED_DEFAULTS =
  "Defaults in metres are for cells of 0.25 to 2 m, and scale with the cells beyond.";

/** The factor on a default length that suits it to a map's cells. */
export function defaultScale({ ownCell }: Input): number {
  // Rounded, so that the last digit of a resampled cell cannot take it over a limit.
  const cell = Number(Math.max(...ownCell).toPrecision(12));
  return cell / Math.min(Math.max(cell, FINEST), COARSEST);
}

/** Tells the user of a pattern that is finer than the cells can show. */
export function noteAliasing(
  { grid, note }: { grid: Grid } & Pick<Tools, "note">,
  option: string,
  metres: number,
): void {
  const cell = Math.max(...grid.cell) / 2 ** (grid.lod ?? 0);
  if (metres === 0 || metres >= 2.5 * cell) return;
  note(
    `a ${option} of ${figure(metres)} m is too fine for cells of ${figure(cell)} m, ` +
      `and shows only as grain; give a longer --${option}`,
  );
}
