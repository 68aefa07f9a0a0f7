import type { Tools } from "../../core/definition.ts";
import type { Raster } from "./format.ts";
import type { FileReadOptions } from "./reading.ts";
import { groundCell } from "../../core/place/ground.ts";

/** Gives a raster that says where it lies the size of its cells there, unless that is stated. */
export async function withGroundCell(
  raster: Raster,
  { cell }: FileReadOptions,
  _tools: Tools,
): Promise<Raster> {
  if (cell || raster.cell || !raster.geo) return raster;
  return { ...raster, cell: await groundCell(raster.geo, raster.width, raster.height) };
}
