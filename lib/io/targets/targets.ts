import type { TargetName } from "../../core/world.ts";
import { hterrain, hterrainSizes } from "./hterrain.ts";
import type { Sizes, Target } from "./target.ts";
import { terrain3d, terrain3dSizes } from "./terrain3d.ts";
import { unity, unitySizes } from "./unity.ts";
import { unreal, unrealSizes } from "./unreal.ts";

/** The terrains that the game engines hold. They stand apart, so a bundle can drop `TARGETS`. */
export const SIZES: Readonly<Record<TargetName, Sizes>> = {
  unreal: unrealSizes,
  unity: unitySizes,
  terrain3d: terrain3dSizes,
  hterrain: hterrainSizes,
};

/** The files that the game engines import. */
export const TARGETS: Readonly<Record<TargetName, Target>> = { unreal, unity, terrain3d, hterrain };

/** The smallest side that an engine accepts which loses no sample, or else its largest. */
export function sideFor({ sides }: Sizes, samples: number): number {
  return sides.find((side) => side >= samples) ?? sides.at(-1)!;
}

/** Refuses a pattern of names by which an engine would not find the tiles that it is to import. */
export function checkTileName(engine: TargetName | undefined, file: string | undefined): void {
  if (engine && file?.includes("{x}")) TARGETS[engine].checkTileName?.(file);
}
