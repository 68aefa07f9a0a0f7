import type { Tools } from "../../core/definition.ts";
import { DrumlinError, UsageError } from "../../core/errors.ts";
import { lazy } from "../../core/lazy.ts";
import { figure } from "../../core/text.ts";
import type { Raster } from "./format.ts";
import { GUESSED_DEGREES, METRES_PER_DEGREE } from "./placement.ts";
import type { FileReadOptions } from "./reading.ts";

/** A cell within this factor of a guessed system's is taken for a rough figure of it. */
const ROUGHLY = 1.5;

const systems = () => lazy<typeof import("../../core/place/system.ts")>("lib/core/place/system.ts");

/** Gives a raster the system that the user names, or drops a guess that their cell contradicts. */
export async function withSystem(
  raster: Raster,
  label: string,
  { crs, cell }: FileReadOptions,
  { note }: Tools,
): Promise<Raster> {
  if (!raster.geo) {
    if (crs === undefined) return raster;
    throw new UsageError(
      `crs names the system of a file's coordinates, but ${label} does not say where it lies`,
    );
  }
  const { transform } = raster.geo, guessed = raster.geo.crs === GUESSED_DEGREES;
  if (crs !== undefined) {
    const geo = { transform, crs: await (await systems()).systemNamed(crs) };
    if (guessed) note("--crs overrules that guess");
    // A cell size in the file was measured in another system, or in none.
    return { ...raster, geo, cell: undefined };
  }
  if (!guessed || !cell) return raster;
  const ratio = cell[1] / Math.hypot(transform[2], transform[5]) / METRES_PER_DEGREE;
  if (ratio > 1 / ROUGHLY && ratio < ROUGHLY) return raster;
  note("--cell overrules that guess, so it has no coordinate system");
  return { ...raster, geo: { transform } };
}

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
    systems(),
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
