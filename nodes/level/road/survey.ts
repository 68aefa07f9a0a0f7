// All that is measured at the stations of a step's roads.

import type { Segments } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Meetings, meetingsOf } from "./earlier.ts";
import type { Site, Stations } from "./stations.ts";
import { surveyWater, type Waters } from "./water.ts";

/** Stations, with the water and the earlier roads that they meet. */
export interface Survey extends Stations, Waters {
  readonly meetings: Meetings;
}

/** `depth` is that of the deepest cutting. */
export async function surveyOf(
  stations: Stations,
  earlier: Segments | undefined,
  depth: number,
  site: Site,
  breathe: Tools["breathe"],
): Promise<Survey> {
  const waters = await surveyWater(stations, depth, site, breathe);
  return { ...stations, ...waters, meetings: await meetingsOf(earlier, stations, site, breathe) };
}
