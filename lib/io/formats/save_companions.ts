import type { Hints, Saving, Scaled } from "./format.ts";
import { type FormatName, FORMATS } from "./table.ts";

/** Saves what belongs beside a file. */
export async function saveCompanions(
  name: FormatName,
  file: string,
  heights: Scaled,
  hints: Hints,
  tools: Saving,
): Promise<void> {
  // A pipe or a device keeps no bytes for a companion to describe.
  if (file === "-" || tools.files.peek(file)?.kind === "stream") return;
  await (await FORMATS[name].load()).saveBeside?.(file, heights, hints, tools);
}
