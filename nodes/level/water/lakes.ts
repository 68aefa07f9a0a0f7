// Which hollows are lakes, and which stay dry.

import { OUTLET, PIT } from "../../../lib/algorithms/water/descent.ts";
import type { Hollows } from "../../../lib/algorithms/water/hollows.ts";
import { markedBy } from "../../../lib/algorithms/water/marked.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import type { Feature } from "../../../lib/core/shapes/feature.ts";
import { counted } from "../../../lib/core/text.ts";
import { LAKE, PLAYA } from "./profiles.ts";

/** The least area and depth of a lake, in the ground's unit. */
interface Size {
  readonly area: number;
  readonly depth: number;
}

/** What makes a lake. */
export interface Choice {
  readonly sea: number;
  readonly usual: Size;
  readonly asked: Partial<Size>;
  /** If there are any, only the hollows that they mark. */
  readonly marks: readonly Feature[];
  /** The hollows in which a survey shows level water, of unknown depth. */
  readonly surveyed: ReadonlySet<number>;
}

/** What each hollow holds. One of a lake's usual area that the user rules out is a playa. */
export async function chooseLakes(
  hollows: Hollows,
  { sea, usual, asked, marks, surveyed }: Choice,
  grid: Grid,
  { note, breathe }: Tools,
): Promise<Uint8Array> {
  const { area, level, floor } = hollows, marked = new Set<number>(), missed = [];
  for (const mark of marks) {
    const found = markedBy(mark, hollows, grid, false).filter((n) => level[n] > sea);
    for (const n of found) marked.add(n);
    if (found.length === 0) missed.push(mark.label);
    await breathe();
  }
  if (missed.length > 0) {
    const more = missed.length > 1 ? ` and ${counted(missed.length - 1, "other shape")}` : "";
    note(`found no hollow above the sea to fill as a lake at ${missed[0]}${more}`);
  }
  return new Uint8Array(area.length).map((_, n) => {
    if (!(area[n] > 0 && level[n] > sea)) return 0;
    const depth = surveyed.has(n) ? Infinity : level[n] - floor[n];
    const isRuledOut = area[n] < (asked.area ?? 0) || depth < (asked.depth ?? 0) ||
      marks.length > 0 && !marked.has(n);
    if (isRuledOut) return area[n] >= usual.area ? PLAYA : 0;
    const fits = area[n] >= (asked.area ?? usual.area) && depth >= (asked.depth ?? usual.depth);
    return fits || marked.has(n) ? LAKE : 0;
  });
}

/** Makes the water in each playa run only downhill, and end in its pits. */
export async function closePlayas(
  { runs: { starts, ends }, owners, flow: { ways } }: Hollows,
  holds: Uint8Array,
  { breathe }: Tools,
): Promise<void> {
  for (let run = 0; run < owners.length; run++) {
    if (run % 2 ** 12 === 0) await breathe();
    if (holds[owners[run]] !== PLAYA) continue;
    for (let cell = starts[run]; cell < ends[run]; cell++) {
      const down = ways[cell] & 15;
      ways[cell] = (down === PIT ? OUTLET : down) << 4 | down;
    }
  }
}
