import type { TargetName } from "../../core/world.ts";
import { hterrain } from "./hterrain.ts";
import type { Target } from "./target.ts";
import { terrain3d } from "./terrain3d.ts";
import { unity } from "./unity.ts";
import { unreal } from "./unreal.ts";

/** The game engines. */
export const TARGETS: Readonly<Record<TargetName, Target>> = { unreal, unity, terrain3d, hterrain };

/** The smallest side that an engine accepts which loses no sample, or else its largest. */
export function sideFor({ sides }: Target, samples: number): number {
  return sides.find((side) => side >= samples) ?? sides.at(-1)!;
}

/** Refuses a pattern of names by which an engine would not find the tiles that it is to import. */
export function checkTileName(engine: TargetName | undefined, file: string | undefined): void {
  if (engine && file?.includes("{x}")) TARGETS[engine].tiles.checkName?.(file);
}
