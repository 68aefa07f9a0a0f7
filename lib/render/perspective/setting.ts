import { waterLevelOf } from "../../algorithms/water_level.ts";
import type { Tools } from "../../core/definition.ts";
import type { Solids } from "../solids/options.ts";
import { noteIdleSea } from "../span.ts";
import { type Island, islandOf } from "./island.ts";
import type { Scenery } from "./scenery.ts";
import { type VerticalScale, verticalScaleOf } from "./vertical_scale.ts";

/** What is drawn, and at what scale. */
export interface Setting extends Scenery {
  relief: VerticalScale;
  island?: Island;
  solids?: Solids;
}

/** Measures a map. Without an exaggeration, it chooses one. */
export async function settingOf(
  scenery: Scenery,
  { exaggeration, solids }: { exaggeration?: number; solids?: Solids },
  tools: Tools,
): Promise<Setting> {
  const level = waterLevelOf(scenery.input, scenery);
  if (level) await noteIdleSea(scenery.input, level.sea, tools.note);
  const relief = await verticalScaleOf(scenery, exaggeration, tools, !solids);
  const island = solids ? undefined : await islandOf(scenery, relief.span, tools);
  return { ...scenery, relief, island, solids };
}

/** The map's longer side, in metres. */
export function sideOf({ input: { grid: { width, height, cell } } }: Scenery): number {
  return Math.max(width * cell[0], height * cell[1]);
}
