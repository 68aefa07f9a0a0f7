// All that `water` has to know of the whole map.

import { firstFrom } from "../../../lib/algorithms/search.ts";
import { indexSegments } from "../../../lib/algorithms/shapes/segments.ts";
import {
  findHollows,
  flowOf,
  type Hollows,
  sorted,
} from "../../../lib/algorithms/water/hollows.ts";
import type { Levels, Water } from "../../../lib/algorithms/water/surface.ts";
import { type Count, sharedFloats, sharedInts } from "../../../lib/algorithms/water/tiles.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { Resources } from "../../../lib/core/portable.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { coursesOf } from "./courses.ts";
import { radiusOf } from "./draw.ts";
import { extremesOf, heightsOf } from "./ground.ts";
import { LAKE, POOL, profilesOf } from "./profiles.ts";
import { reachesOf } from "./reaches.ts";
import { streamsOf } from "./streams.ts";

/** What a user asks of `water`. */
export interface Request {
  readonly seaLevel?: number;
  readonly inland: "sea" | "lake";
  readonly lakeArea?: number;
  readonly lakeDepth?: number;
  readonly catchment?: number;
  readonly width?: number;
  readonly noSea: boolean;
  readonly noLakes: boolean;
  readonly noRivers: boolean;
}

/** Finds a map's water, and counts what is kept of it against the job's memory. */
export async function surveyWater(input: Input, request: Request, tools: Tools): Promise<Water> {
  const held = new Resources(), { width, height } = input.grid;
  const need = `it follows the water over ${width} × ${height} cells`;
  let water: Water;
  try {
    water = await findWater(input, request, (bytes) => held.use(tools.hold(bytes, need)), tools);
  } finally {
    held.dispose();
  }
  const { lakes, pools, beds, depths } = water;
  tools.hold(
    12 * (lakes.starts.length + pools.starts.length + beds.starts.length) + 88 * depths.length,
    "it keeps its lakes and rivers",
  );
  return water;
}

async function findWater(
  input: Input,
  request: Request,
  count: Count,
  tools: Tools,
): Promise<Water> {
  const { grid, ownCell } = input, { breathe } = tools, flow = flowOf(input, count);
  const { lowest, highest, atLowest } = await extremesOf(input, tools);
  const cells = grid.width * grid.height, mapArea = cells * grid.cell[0] * grid.cell[1];
  const sea = Math.fround(request.seaLevel ?? (atLowest >= cells / 100 ? lowest : -Infinity));
  const metres = input.metresPerUnit(), cellArea = ownCell[0] * ownCell[1];
  const {
    lakeArea = Math.max(mapArea / 2000, 25 * cellArea),
    lakeDepth = Math.max(0, highest - Math.max(lowest, sea)) * metres / 500,
    catchment = Math.max(mapArea / 200, 200 * cellArea),
  } = request;
  const outlets = request.inland === "sea" ? sea : -Infinity;
  const hollows = await findHollows(input, flow, outlets, count, tools);
  const { area, level, floor } = hollows;
  const holds = new Uint8Array(area.length).map((_, n) =>
    area[n] > 0 && level[n] > sea && area[n] >= lakeArea &&
      (level[n] - floor[n]) * metres >= lakeDepth
      ? LAKE
      : 0
  );

  const none = { cells: new Int32Array(), areas: new Float64Array(), next: new Int32Array() };
  const streams = request.noRivers
    ? none
    : await streamsOf(hollows, catchment, new Map(), count, breathe);
  const courses = await coursesOf(streams, grid, request.width, breathe);
  const [beds, banks] = await heightsOf(input, [courses.cells, courses.banks], tools);
  const profiles = await profilesOf(courses, { beds, banks, hollows, holds, sea, metres }, breathe);
  const reaches = await reachesOf(courses, profiles, profiles.still, breathe);

  const starts = await sorted(courses.cells.filter((_, n) => !profiles.still[n]), flow, tools);
  const ends = sharedInts(starts.length), levels = sharedFloats(starts.length);
  for (let n = 0; n < courses.cells.length; n++) {
    if (profiles.still[n]) continue;
    const run = firstFrom(starts, courses.cells[n]);
    ends[run] = starts[run] + 1, levels[run] = profiles.surface[n];
    if (n % 2 ** 16 === 0) await breathe();
  }
  const rivers = indexSegments(reaches.map(({ path }) => path), (width) => radiusOf(width, grid));
  const depths = sharedFloats(rivers.paths.length);
  reaches.reduce((at, reach) => (depths.set(reach.depths, at), at + reach.depths.length), 0);

  const lakes = holds.reduce((sum, held) => sum + +(held === LAKE), 0);
  const parts = [
    !request.noSea && (sea >= lowest ? `the sea at ${figure(sea)}` : "no sea"),
    !request.noLakes &&
    `${counted(lakes, "lake")} of at least ${figure(lakeArea, 3)} m² and ${
      figure(lakeDepth, 2)
    } m deep`,
    !request.noRivers &&
    `${counted(reaches.length, "river")} draining at least ${figure(catchment, 3)} m²`,
  ].filter(Boolean);
  tools.note(`found ${parts.join(", ")}`, { lakes, rivers: reaches.length });
  return {
    sea,
    showsSea: !request.noSea,
    lakes: levelsOf(hollows, holds, LAKE),
    showsLakes: !request.noLakes,
    pools: levelsOf(hollows, holds, POOL),
    beds: { starts, ends, levels },
    rivers,
    depths,
    drawn: [],
  };
}

/** The runs of the hollows that hold one kind of water. */
function levelsOf({ runs, owners, level }: Hollows, holds: Uint8Array, kind: number): Levels {
  const length = owners.reduce((sum, own) => sum + +(holds[own] === kind), 0);
  const starts = sharedInts(length), ends = sharedInts(length), levels = sharedFloats(length);
  for (let run = 0, n = 0; run < owners.length; run++) {
    if (holds[owners[run]] !== kind) continue;
    starts[n] = runs.starts[run], ends[n] = runs.ends[run], levels[n++] = level[owners[run]];
  }
  return { starts, ends, levels };
}
