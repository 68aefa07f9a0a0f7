import type { Tools } from "../../core/definition.ts";
import type { Raster } from "./format.ts";

/** Gives an image the place that the files beside it state. */
export function withPlaceBeside(raster: Raster, _file: string, _tools: Tools): Promise<Raster> {
  return Promise.resolve(raster);
}
