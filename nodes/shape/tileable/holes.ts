// Holes stay in place while the ground moves, so the ground is first continued under them.
import {
  fillHolesIn,
  type Overview,
  overviewOf,
  overviewSamples,
  reachOf,
} from "../../../lib/algorithms/repair/fill.ts";
import { addSamples } from "../../../lib/algorithms/repair/samples.ts";
import type { Input } from "../../../lib/core/definition.ts";
import { copyRegion, type Field, rowOf } from "../../../lib/core/field.ts";
import type { Grid, Pair, Region } from "../../../lib/core/grid.ts";

/** What it takes to fill the holes in any region. */
export interface Fill {
  readonly overview: Overview;
  readonly bounds: Pair;
  /** The cells around a region that are needed for it. */
  readonly reach: number;
}

/** Surveys a map's holes. Gives nothing if it has none, or nothing else. */
export async function fillOf(
  input: Input,
  breathe: () => Promise<void>,
): Promise<Fill | undefined> {
  if (!input.holes) return;
  const { min, max, holes } = await input.statistics();
  if (holes === 0 || Number.isNaN(min)) return;
  const samples = overviewSamples(input.grid);
  for await (const { rows, field } of input.strips()) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      addSamples(samples, field, { ...rows, y, height: 1 });
      if (y % 64 === 63) await breathe();
    }
  }
  const overview = overviewOf(samples, input.grid.cell);
  return { overview, bounds: [min, max], reach: reachOf(samples.side) };
}

/** A field that covers a region of the input, with its holes filled. */
export function filled(region: Region, input: Field, grid: Grid, fill?: Fill): Field {
  if (!fill) return input;
  const out = { ...region, data: new Float32Array(region.width * region.height) };
  copyRegion(out, input);
  fillHolesIn(out, input, grid, fill.overview, fill.bounds);
  return out;
}

/** Gives `out` the input's holes. */
export function copyHoles(out: Field, input: Field): void {
  for (let y = out.y; y < out.y + out.height; y++) {
    const to = rowOf(out, y), from = rowOf(input, y, out);
    for (let i = 0; i < to.length; i++) if (Number.isNaN(from[i])) to[i] = NaN;
  }
}
