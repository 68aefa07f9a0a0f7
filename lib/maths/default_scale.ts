import type { Input, Tools } from "../model/definition.ts";
import type { Grid } from "../model/grid.ts";
import { figure } from "../text.ts";

/** Defaults in metres were chosen for cells of 1 m, and serve from this size to that. */
const [FINEST, COARSEST] = [0.25, 2];

/** How the help says what {@linkcode defaultScale} does. */
export const SCALED_DEFAULTS =
  `Defaults in metres are for cells of ${FINEST} to ${COARSEST} m, and scale with the cells beyond.`;

/**
 * The factor on a default length that suits it to a map's cells. A file that is stretched, as for
 * another `resolution`, counts with as many cells as it has itself, and so gives the same ground.
 */
export function defaultScale(input: Input): number {
  // Rounded, so that the last digit of a stretched cell cannot take it over a limit.
  const cell = Number((Math.max(...input.grid.cell) * originOf(input).stretch).toPrecision(12));
  return cell / Math.min(Math.max(cell, FINEST), COARSEST);
}

/** Whether a terrain starts from a file, and so has cells of its own. */
export function comesFromFile(input: Input): boolean {
  return originOf(input).file;
}

interface Origin {
  file: boolean;
  /** How many cells it has across for each of the file's. */
  stretch: number;
}

/** By what a step prepared, so that each node of a long chain does not walk all of it. */
const ORIGINS = new WeakMap<object, { grid: Grid; origin: Origin }>();

function originOf(input: Input): Origin {
  const known = ({ maker, grid }: Input) => {
    const entry = ORIGINS.get(maker.prepared ?? {});
    return entry?.grid === grid ? entry.origin : undefined;
  };
  let one = input, stretch = 1;
  for (let before; !known(one) && (before = one.upstream()); one = before) {
    if (one.maker.node.name === "stretch") stretch *= one.grid.width / before.grid.width;
  }
  const above = known(one) ?? { file: one.maker.node.role === "source", stretch: 1 };
  const origin = { file: above.file, stretch: stretch * above.stretch };
  ORIGINS.set(input.maker.prepared ?? {}, { grid: input.grid, origin });
  return origin;
}

/** Tells the user of a pattern that is finer than the cells can show. */
export function noteAliasing(
  { grid, note }: { grid: Grid } & Pick<Tools, "note">,
  option: string,
  metres: number,
): void {
  const cell = Math.max(...grid.cell);
  if (metres === 0 || metres >= 2.5 * cell) return;
  note(
    `a ${option} of ${figure(metres)} m is too fine for cells of ${figure(cell)} m, ` +
      `and shows only as grain; give a longer --${option}`,
  );
}
