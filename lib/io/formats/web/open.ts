import type { Tools } from "../../../core/definition.ts";
import type { FileReadOptions, OpenFile } from "../reading.ts";

/** Opens a name as a set of Web Mercator tiles, if it is one. */
export function openWebTiles(
  _name: string,
  _options: FileReadOptions,
  _tools: Tools,
): Promise<OpenFile | undefined> {
  return Promise.resolve(undefined);
}
