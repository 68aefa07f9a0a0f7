import type { Beside } from "../../core/definition.ts";
import { entryOf, infoOf, realPathOf } from "./paths.ts";

/** What GDAL adds to a raster's name for its statistics and scale, its overviews and its mask. */
const ENDINGS = [".aux.xml", ".ovr", ".OVR", ".ovr.aux.xml", ".msk", ".MSK", ".msk.ovr"];

/** The names of those files. */
export function staleNamesOf(file: string): string[] {
  return ENDINGS.map((ending) => file + ending);
}

/** Removes the files that a GIS would apply to a new file of this name, and gives their endings. */
export function removeStale(file: string, { remove, isFree }: Beside): string[] {
  if (file === "-" || infoOf(file)?.isFile === false) return [];
  const names = entryOf(file)?.isSymlink ? [file, realPathOf(file)] : [file];
  return names.flatMap((name) =>
    ENDINGS.filter((ending) => {
      const stale = infoOf(name + ending)?.isFile && isFree(name + ending);
      if (stale) remove(name + ending);
      return stale;
    })
  );
}
