import { fileLabel } from "../../core/text.ts";
import { extname } from "../../core/path.ts";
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
  const { files } = tools, old = files.peek(file);
  // A pipe or a device keeps no bytes for a companion to describe.
  if (file === "-" || old?.kind === "stream") return;
  await (await FORMATS[name].load()).saveBeside?.(file, heights, hints, tools);
  for (const path of old ? outdatedBy(name, file) : []) {
    if (files.peek(path)?.kind !== "file" || !tools.isFree(path)) continue;
    if (!path.startsWith(file) && sharersOf(files, file, extname(path).toLowerCase()).length > 0) {
      continue;
    }
    tools.remove(path);
    tools.note(`removed ${fileLabel(path)}, which described the old file`);
  }
}

/** The companions whose job the new file or its sidecar does. */
function outdatedBy(name: FormatName, file: string): string[] {
  if (isRaw(file, name)) return headerNamesOf(file);
  return name === "tiff" ? worldFileEndings(file).map((one) => withExtension(file, one)) : [];
}
