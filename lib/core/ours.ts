import type { Definition } from "./definition.ts";

/** Bundlers take `new URL(…, import.meta.url)` for assets, and would copy whole folders. */
const HERE = import.meta.url;

/** The folders that hold Drumlin's code. */
export const SOURCES: readonly URL[] = ["../../lib/", "../../nodes/"]
  // A bundle may have no URL, or one that has no folders.
  .filter((folder) => URL.canParse(folder, HERE))
  .map((folder) => new URL(folder, HERE));

/** Whether a node is surely one of Drumlin's. In a bundle, where all have one URL, none is. */
export function isOurs({ url }: Definition): boolean {
  return !url || (url !== HERE && SOURCES.some(({ href }) => url.startsWith(href)));
}
