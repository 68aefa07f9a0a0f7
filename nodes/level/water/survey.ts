// All that `water` has to know of the whole map.

import { findHollows, flowOf } from "../../../lib/algorithms/water/hollows.ts";
import { levelsOf, type Water } from "../../../lib/algorithms/water/surface.ts";
import type { Count } from "../../../lib/algorithms/water/tiles.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { Resources } from "../../../lib/core/portable.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { extremesOf } from "./ground.ts";
import { LAKE, POOL } from "./profiles.ts";
import { findRivers } from "./rivers.ts";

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
  const { grid, ownCell } = input, flow = flowOf(input, count);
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

  const site = { hollows, holds, sea, metres };
  const rivers = await findRivers(
    input,
    site,
    request.noRivers ? undefined : { catchment, width: request.width },
    count,
    tools,
  );

  const lakes = holds.reduce((sum, held) => sum + +(held === LAKE), 0);
  const lines = (rivers.rivers.paths.at(-1) ?? -1) + 1;
  const parts = [
    !request.noSea && (sea >= lowest ? `the sea at ${figure(sea)}` : "no sea"),
    !request.noLakes &&
    `${counted(lakes, "lake")} of at least ${figure(lakeArea, 3)} m² and ${
      figure(lakeDepth, 2)
    } m deep`,
    !request.noRivers &&
    `${counted(lines, "river")} draining at least ${figure(catchment, 3)} m²`,
  ].filter(Boolean);
  tools.note(`found ${parts.join(", ")}`, { lakes, rivers: lines });
  return {
    sea,
    showsSea: !request.noSea,
    lakes: levelsOf(hollows, (own) => holds[own] === LAKE),
    showsLakes: !request.noLakes,
    pools: levelsOf(hollows, (own) => holds[own] === POOL),
    ...rivers,
  };
}
