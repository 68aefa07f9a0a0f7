import type { Grid } from "../../../core/grid.ts";
import type { CheckContext, OutputContext, Part } from "../../../core/spec.ts";
import type { Saving } from "../format.ts";
import { isPng } from "./name.ts";

/** What saving a picture needs of its output's context. */
export type PictureTools = Pick<OutputContext<unknown>, "engine" | "note">;

/** Gives the function that has each part's PNG get its world file. An engine has no use for one. */
export function placerOf({ engine, note }: PictureTools): (part: Part, grid: Grid) => void {
  let first = true;
  return ({ file, beside }, grid) => {
    if (engine || !grid.geo) return;
    // What is said of one tile goes for all.
    const noting = first ? note : () => {};
    first = false;
    beside?.((beside) => placeBeside(file!, grid, { ...beside, note: noting }));
  };
}

/** Refuses, before any work, a picture whose place could not be saved beside it. */
export async function checkPlace(
  { file, grid, engine, beside }: Omit<CheckContext<unknown>, "options">,
): Promise<void> {
  if (!beside || engine || !grid.geo || !isPng(file)) return;
  await placeBeside(file!, grid, { ...beside, note() {} });
}

async function placeBeside(file: string, grid: Grid, tools: Saving): Promise<void> {
  // A pipe or a device keeps no bytes for a companion to describe.
  if (file === "-" || tools.files.peek(file)?.kind === "stream") return;
  await (await import("../world_file.ts")).savePlace(file, grid, tools);
}
