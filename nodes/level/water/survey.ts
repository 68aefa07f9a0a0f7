// All that `water` has to know of the whole map.

import { bitsOf, flatsOf, withFlats } from "./flats.ts";
import { findHollows, flowOf, type Hollows } from "../../../lib/algorithms/water/hollows.ts";
import { levelsOf, type Water } from "../../../lib/algorithms/water/surface.ts";
import type { Count } from "../../../lib/algorithms/water/tiles.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { Resources, sharedInts } from "../../../lib/core/portable.ts";
import type { Feature } from "../../../lib/core/shapes/feature.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { extremesOf } from "./ground.ts";
import { chooseLakes, closePlayas } from "./lakes.ts";
import { LAKE, POOL } from "./profiles.ts";
import { findRivers } from "./rivers.ts";
import { beforeRoads, earthworksOf } from "./roads.ts";

/** Level ground is a lake if at most this share of its shore is lower. A pad's or a terrace's is half. */
const LEAKING = 0.1;

/** Level ground sheds no water if it covers this share of the map. A step in rounded heights is less. */
const FLOOR = 1 / 20;

/** What a user asks of `water`. */
export interface Request {
  readonly seaLevel?: number;
  readonly inland: "sea" | "lake";
  readonly lakeArea?: number;
  readonly lakeDepth?: number;
  readonly lakes?: readonly Feature[];
  readonly onlyDrawn: boolean;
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
  const { lakes, pools, beds, earthworks, depths } = water;
  tools.hold(
    16 * lakes.starts.length + 12 * (pools.starts.length + beds.starts.length) +
      8 * earthworks.starts.length + 88 * depths.length,
    "it keeps its lakes and rivers",
  );
  return water;
}

async function findWater(
  built: Input,
  request: Request,
  count: Count,
  tools: Tools,
): Promise<Water> {
  const input = beforeRoads(built), { grid, ownCell, fromFile } = input;
  const flow = flowOf(input, count), { lakeArea, lakeDepth, lakes: marks = [] } = request;
  const { lowest, highest, atLowest } = await extremesOf(input, tools);
  const cells = grid.width * grid.height, mapArea = cells * grid.cell[0] * grid.cell[1];
  const hasSea = fromFile && atLowest >= cells / 100;
  const sea = Math.fround(request.seaLevel ?? (hasSea ? lowest : -Infinity));
  const metres = input.metresPerUnit(), cellArea = ownCell[0] * ownCell[1];
  const usual = {
    area: Math.max(mapArea / 2000, 25 * cellArea),
    depth: Math.max(0, highest - Math.max(lowest, sea)) / 500,
  };
  const asked = { area: lakeArea, depth: lakeDepth && lakeDepth / metres };

  const isSurvey = fromFile && grid.geo !== undefined;
  const leastLake = Math.max(25 * cellArea, lakeArea ?? (marks.length > 0 ? 0 : usual.area));
  const least = isSurvey ? cells * leastLake / mapArea : FLOOR * cells;
  const flats = await flatsOf(input, { sea, cells: least, length: isSurvey ? 3 : 8 }, count, tools);
  const [hollows, surveyed] = withFlats(
    await findHollows(input, flow, request.inland === "sea" ? sea : -Infinity, count, tools),
    flats.filter(({ lower, higher }) => isSurvey && lower < LEAKING * (lower + higher)),
  );
  const earthworks = await earthworksOf(built, input, hollows, count, tools);
  const holds = await chooseLakes(hollows, { sea, usual, asked, marks, surveyed }, grid, tools);
  await closePlayas(hollows, holds, tools);

  const catchment = request.onlyDrawn
    ? Infinity
    : request.catchment ?? Math.max(mapArea / 200, 200 * cellArea);
  const drain = request.noRivers ? undefined : {
    least: catchment,
    level: bitsOf(isSurvey ? [] : flats, cells, count),
    width: request.width,
  };
  const rivers = await findRivers(input, { hollows, holds, sea, metres }, drain, count, tools);

  const [lakes, pools] = [LAKE, POOL].map((kind) =>
    hollows.area.filter((_, n) => holds[n] === kind)
  );
  const lines = (rivers.rivers.paths.at(-1) ?? -1) + 1, { length: drawn } = rivers.drawn;
  const hint = request.seaLevel === undefined ? " (give --sea-level for one)" : "";
  const parts = [
    !request.noSea && (sea >= lowest ? `the sea at ${figure(sea)}` : `no sea${hint}`),
    !request.noLakes && counted(lakes.length, "lake") +
      (marks.length > 0 ? "" : ` of at least ${areaText(lakeArea ?? usual.area)} and ` +
        `${figure(lakeDepth ?? usual.depth * metres, 2)} m deep`),
    drawn > 0 && counted(drawn, "drawn river"),
    drain && counted(lines - drawn, drawn > 0 ? "other river" : "river") +
      (catchment <= mapArea ? ` draining at least ${areaText(catchment)}` : "") +
      (drawn > 0 && lines > drawn ? catchment <= mapArea ? " or fed by one" : " fed by one" : ""),
    pools.length > 0 &&
    `${counted(pools.length, "pool")} along the rivers, ` +
      `${areaText(pools.reduce((sum, area) => sum + area))} in all`,
  ].filter(Boolean);
  tools.note(`found ${parts.join(", ")}`, {
    lakes: lakes.length,
    rivers: lines,
    pools: pools.length,
  });
  return {
    sea,
    showsSea: !request.noSea,
    lakes: levelsOf(hollows, (own) => holds[own] === LAKE),
    showsLakes: !request.noLakes,
    lakeNumbers: lakeNumbersOf(hollows, holds),
    earthworks,
    pools: levelsOf(hollows, (own) => holds[own] === POOL),
    ...rivers,
  };
}

function lakeNumbersOf({ owners }: Hollows, holds: Uint8Array): Int32Array {
  const lakes = owners.filter((own) => holds[own] === LAKE), known = new Map<number, number>();
  const numbers = sharedInts(lakes.length);
  lakes.forEach((own, run) => {
    if (!known.has(own)) known.set(own, known.size + 1);
    numbers[run] = known.get(own)!;
  });
  return numbers;
}

function areaText(area: number): string {
  return area < 1e6 ? `${figure(area, 3)} m²` : `${figure(area / 1e6, 3)} km²`;
}
