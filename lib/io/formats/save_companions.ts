import { extname } from "node:path";
import { fileLabel } from "../files/failure.ts";
import { infoOf } from "../files/paths.ts";
import { headerNamesOf, isRaw, sharersOf, withExtension, worldFileEndings } from "./beside.ts";
import type { Hints, Saving, Scaled } from "./format.ts";
import { type FormatName, FORMATS } from "./table.ts";

/** Saves what belongs beside a file, and removes the old file's header or world file. */
export async function saveCompanions(
  name: FormatName,
  file: string,
  heights: Scaled,
  hints: Hints,
  tools: Saving,
): Promise<void> {
  const old = infoOf(file);
  // A pipe or a device keeps no bytes for a companion to describe.
  if (file === "-" || old?.isFile === false) return;
  await (await FORMATS[name].load()).saveBeside?.(file, heights, hints, tools);
  for (const path of old ? outdatedBy(name, file) : []) {
    if (!infoOf(path)?.isFile || !tools.isFree(path)) continue;
    if (!path.startsWith(file) && sharersOf(file, extname(path).toLowerCase()).length > 0) continue;
    tools.remove(path);
    tools.note(`removed ${fileLabel(path)}, which described the old file`);
  }
}

/** The companions whose job the new file or its sidecar does. */
function outdatedBy(name: FormatName, file: string): string[] {
  if (isRaw(file, name)) return headerNamesOf(file);
  return name === "tiff" ? worldFileEndings(file).map((one) => withExtension(file, one)) : [];
}
