import type { Beside } from "../../core/definition.ts";

/** What GDAL adds to a raster's name for its statistics and scale, its overviews and its mask. */
const ENDINGS = [".aux.xml", ".ovr", ".OVR", ".ovr.aux.xml", ".msk", ".MSK", ".msk.ovr"];

/** The names of GDAL's statistics, overview and mask files for a raster. */
export function staleNamesOf(file: string): string[] {
  return ENDINGS.map((ending) => file + ending);
}

/** Removes the files that a GIS would apply to a new file of this name, and gives their endings. */
export function removeStale(file: string, { files, remove, isFree }: Beside): string[] {
  if (file === "-" || files.peek(file)?.kind === "stream") return [];
  const names = files.peek(file, { link: true })?.kind === "link"
    ? [file, files.realPath(file)]
    : [file];
  return names.flatMap((name) =>
    ENDINGS.filter((ending) => {
      const stale = files.peek(name + ending)?.kind === "file" && isFree(name + ending);
      if (stale) remove(name + ending);
      return stale;
    })
  );
}
