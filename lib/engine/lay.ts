import type { Definition, Input, Tools } from "../core/definition.ts";
import type { Field } from "../core/field.ts";
import type { Grid, Region } from "../core/grid.ts";
import { layInto } from "../core/place/lay.ts";
import { type Mapping, mappingOf } from "../core/place/mapping.ts";
import { Terrain } from "../core/terrain.ts";

type Laying = { prepared: { mapping: Mapping } };

const LAY: Definition = {
  role: "reshaper",
  name: "lay",
  summary: "Lays placed heights on another placed grid.",
  options: {},
  grid: ({ options }: { options: { grid: Grid } }) => options.grid,
  prepare: async ({ input, grid }: { input: Input; grid: Grid }) => (
    { range: input.range, mapping: await mappingOf(grid, input.grid) }
  ),
  needs: (region: Region, { prepared }: Laying) => prepared.mapping.sourceRegion(region),
  compute: (out: Field, { input, prepared, ...tools }: Laying & Tools & { input: Field }) =>
    layInto(out, input, prepared.mapping, tools),
};

/** A placed terrain on another placed grid, with holes beyond its edge. */
export function laidOn(input: Terrain, grid: Grid): Terrain {
  return new Terrain(LAY, { grid }, input);
}
