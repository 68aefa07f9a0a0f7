import type { Tools } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import { lazy } from "../../core/lazy.ts";
import { figure } from "../../core/text.ts";
import type { Raster } from "./format.ts";
import type { FileReadOptions } from "./reading.ts";

/** Gives a raster that says where it lies the size of its cells there, unless that is stated. */
export async function withGroundCell(
  raster: Raster,
  options: FileReadOptions,
  { note }: Tools,
): Promise<Raster> {
  const { geo, width, height } = raster;
  if (options.cell || raster.cell || !geo) return raster;
  const [, a, b, , c, d] = geo.transform;
  if (!geo.crs) return { ...raster, cell: [Math.hypot(a, c), Math.hypot(b, d)] };

  const [{ groundCell, measuredCell }, { nameOf, problemOf }] = await Promise.all([
    lazy<typeof import("../../core/place/ground.ts")>("lib/core/place/ground.ts"),
    lazy<typeof import("../../core/place/system.ts")>("lib/core/place/system.ts"),
  ]);
  const measured = await measuredCell(geo, width, height);
  const cell = measured ?? await groundCell(geo, width, height), system = nameOf(geo.crs);
  if (!cell.every((size) => size > 0 && size < Infinity)) {
    throw new DrumlinError(
      `the georeference gives the cells no size on the ground, as it lies off the globe in its ` +
        `system, ${system}; give --cell`,
    );
  }
  const problem = await problemOf(geo.crs) ?? (measured ? undefined : "the map lies off its globe");
  if (problem) {
    note(
      `cannot measure the ground in its system, ${system}, as ${problem}; took its cells at ` +
        `face value, ${
          cell.map((size) => figure(size)).join(" × ")
        } m (if that is wrong, give --cell)`,
      { unknownSystem: system },
    );
  }
  return { ...raster, cell };
}
