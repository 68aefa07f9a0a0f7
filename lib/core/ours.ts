import type { Definition } from "./definition.ts";

/** The folders that hold Drumlin's code. */
export const SOURCES: readonly URL[] = ["../../lib/", "../../nodes/"]
  .map((folder) => new URL(folder, import.meta.url));

/** Whether a node is one of Drumlin's, and not a user's own. */
export function isOurs({ url }: Definition): boolean {
  return !url || SOURCES.some(({ href }) => url.startsWith(href));
}
