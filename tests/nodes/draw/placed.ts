import { groundCell } from "../../../lib/core/place/ground.ts";
import { systemNamed } from "../../../lib/core/place/system.ts";
import { Heightmap } from "../../../lib/engine/heightmap.ts";

/** A map's heights where a transform puts them in a system, with the cell that a file would get. */
export async function placed({ width, height, data }, system, transform) {
  const geo = { transform, crs: await systemNamed(system) };
  const cell = await groundCell(geo, width, height);
  return new Heightmap({ width, height, cell, geo }, data, false);
}
