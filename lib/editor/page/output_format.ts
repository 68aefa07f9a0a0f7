import type { GraphNode } from "../protocol.ts";

/** The endings that are not spelled as their format is. */
const FORMATS: Record<string, string> = { tif: "tiff", json: "geojson" };

/**
 * Unsets an output's format as its file is about to get another ending, if the format says no more
 * than the old name did. Graphs that 0.1.0 saved spell out the format that their names gave.
 */
export function releaseFormat({ options }: GraphNode, file: unknown): void {
  if (options?.format === undefined) return;
  const [before, after] = [options.file, file].map(formatNamedBy);
  if (after && after !== before && (!before || before === options.format)) delete options.format;
}

function formatNamedBy(file: unknown): string | undefined {
  const ending = /\.(\w+)$/.exec(String(file))?.[1].toLowerCase();
  return ending && Object.hasOwn(FORMATS, ending) ? FORMATS[ending] : ending;
}
