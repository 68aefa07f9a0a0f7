// The passes for what a user has drawn: crests and kept lakes. They are loaded when first needed,
// so that a bundle of plain erosion does without them.

import type { Tag } from "../../core/definition.ts";
import { lazy } from "../../core/lazy.ts";
import type { Crest } from "./crests.ts";
import type { Erosion } from "./settings.ts";

/** The crests that a step has built. */
export const CRESTS: Tag<readonly Crest[]> = { name: "crests" };

type Passes = typeof import("./crests.ts") & typeof import("./lake_cover.ts");

let loaded: Passes | undefined;

/** Whether an erosion needs these passes. */
export function isDrawn({ crests, kept }: Erosion): boolean {
  return Boolean(crests || kept);
}

/** Gets `drawn` ready on this thread. */
export async function loadDrawn(): Promise<void> {
  loaded ??= {
    ...await lazy<Passes>("lib/algorithms/erosion/crests.ts"),
    ...await lazy<Passes>("lib/algorithms/erosion/lake_cover.ts"),
  };
}

/** This thread's passes. Await `loadDrawn` first. */
export function drawn(): Passes {
  return loaded!;
}
