// The order in which rivers are found, and the plain data that is kept of them.

import { sharedFloats, sharedInts } from "../../../lib/core/portable.ts";
import { firstFrom } from "../../../lib/algorithms/search.ts";
import { indexSegments } from "../../../lib/algorithms/shapes/segments.ts";
import { runAt, sorted } from "../../../lib/algorithms/water/hollows.ts";
import type { Water } from "../../../lib/algorithms/water/surface.ts";
import type { Count } from "../../../lib/algorithms/water/tiles.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { counted } from "../../../lib/core/text.ts";
import { channelsOf, drawnRivers, springsOf, surfacesIn } from "./channels.ts";
import { coursesOf } from "./courses.ts";
import { radiusOf } from "./draw.ts";
import { cellAt, heightsOf } from "./ground.ts";
import { LAKE, PLAYA, profilesOf, type Site, STILL } from "./profiles.ts";
import { reachesOf } from "./reaches.ts";
import { type Streams, streamsOf } from "./streams.ts";

const NONE: Streams = {
  cells: new Int32Array(),
  areas: new Float64Array(),
  next: new Int32Array(),
};

/** The bytes that filling a drawn river takes for each number of its path. */
const DRAWN_BYTES = 100;

/** Finds the rivers that `drain` a catchment, or none, and marks the pools that they fill. */
export async function findRivers(
  input: Input,
  site: Omit<Site, "beds" | "banks" | "drawn">,
  drain: { least: number; level?: Uint8Array; width?: number } | undefined,
  count: Count,
  tools: Tools,
): Promise<Pick<Water, "beds" | "rivers" | "depths" | "drawn">> {
  const { grid } = input, { breathe } = tools, { hollows, holds, sea } = site;
  const lines = drain ? drawnRivers(input) : [];
  count(lines.reduce((sum, { path }) => sum + DRAWN_BYTES * path.length, 0));
  const channels = await channelsOf(lines, input, (x, y, ground) => {
    const own = hollows.owners[runAt(hollows.runs, cellAt(grid, x, y))];
    const hasRim = holds[own] === LAKE || holds[own] === PLAYA;
    return hasRim ? hollows.level[own] : ground <= sea ? sea : -Infinity;
  }, breathe);
  if (channels.length < lines.length) {
    const gone = counted(lines.length - channels.length, "drawn river");
    tools.note(`later steps left no channel for ${gone}, whose water finds its own way`);
  }

  const streams = drain
    ? await streamsOf(hollows, { ...drain, springs: springsOf(lines, grid) }, count, breathe)
    : NONE;
  const courses = await coursesOf(streams, grid, drain?.width, breathe), { cells } = courses;
  const [beds, banks] = await heightsOf(input, [cells, courses.banks], tools);
  const drawn = await surfacesIn(channels, cells, grid, breathe);
  const profiles = await profilesOf(courses, { ...site, beds, banks, drawn }, breathe);
  const reaches = [...channels, ...await reachesOf(courses, profiles, breathe)];

  const runs = (n: number) => profiles.within[n] !== STILL;
  const starts = await sorted(cells.filter((_, n) => runs(n)), hollows.flow, tools);
  const ends = sharedInts(starts.length), levels = sharedFloats(starts.length);
  for (let n = 0; n < cells.length; n++) {
    if (n % 2 ** 16 === 0) await breathe();
    if (!runs(n)) continue;
    const run = firstFrom(starts, cells[n]);
    ends[run] = cells[n] + 1, levels[run] = profiles.surface[n];
  }
  const rivers = indexSegments(reaches.map(({ path }) => path), (width) => radiusOf(width, grid));
  const depths = sharedFloats(rivers.paths.length);
  reaches.reduce((at, reach) => (depths.set(reach.depths, at), at + reach.depths.length), 0);
  return {
    beds: { starts, ends, levels },
    rivers,
    depths,
    drawn: channels.map(({ name }) => name),
  };
}
