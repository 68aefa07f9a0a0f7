// From rivers' levels to the lines that their valleys, plains and channels are cut along.

import { skeletonOf } from "../../../lib/algorithms/shapes/nearness.ts";
import { thinned } from "../../../lib/algorithms/shapes/thin.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { HEIGHT, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { columnOf } from "./course.ts";
import type { River } from "./plan.ts";
import { halfWidthsOf, type Section } from "./valley.ts";

/** A bed that no ground reaches. */
export const FAR_ABOVE = 1e30;

/** The least half width of a channel in cells, so that a narrow one is no mere staircase. */
const NARROWEST = 0.9;

/** One river's share of a {@linkcode Section}. */
export interface Parts {
  valley: Float64Array;
  plain: Float64Array;
  channel: Float64Array;
  /** The valley's greatest half width. */
  flank: number;
  /** The bed that they were made for. */
  bed: Float64Array;
}

export async function partsOf(
  river: River,
  input: Input,
  breathe: Tools["breathe"],
): Promise<Parts> {
  const { course: { path }, banks, bed, mouth } = river;
  const { valley, plain } = halfWidthsOf(river, river, Math.min(...input.ownCell));
  const part = (halves: Float64Array, floors: Float64Array, count: number) => {
    const line = path.slice(0, STRIDE * count);
    for (let n = 0; n < count; n++) {
      line[STRIDE * n + WIDTH] = halves[n], line[STRIDE * n + HEIGHT] = floors[n];
    }
    return line;
  };
  const narrowest = NARROWEST * Math.min(...input.grid.cell);
  const halves = columnOf(path, WIDTH).map((width) => Math.max(width / 2, narrowest));
  await breathe();
  return {
    valley: (await thinned(part(valley, banks, mouth + 1), breathe)).line,
    plain: (await thinned(part(plain, banks, mouth + 1), breathe)).line,
    channel: part(halves, bed, bed.filter((height) => height < FAR_ABOVE).length),
    flank: valley.reduce((most, half) => Math.max(most, half), 0),
    bed,
  };
}

export async function sectionOf(
  parts: readonly Parts[],
  input: Input,
  breathe: Tools["breathe"],
): Promise<Section> {
  const skeletons = [];
  for (const name of ["valley", "plain", "channel"] as const) {
    await breathe(), skeletons.push(skeletonOf(parts.map((own) => own[name])));
  }
  const [valley, plain, channel] = skeletons;
  const flank = parts.reduce((most, own) => Math.max(most, own.flank), 0);
  return { valley, plain, channel, flank, cell: Math.min(...input.ownCell) };
}
