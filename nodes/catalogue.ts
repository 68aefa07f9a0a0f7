import { type Catalogue, catalogueOf } from "../lib/core/definition.ts";
import * as draw from "./draw/mod.ts";
import * as erode from "./erode/mod.ts";
import * as generate from "./generate/mod.ts";
import * as grid from "./grid/mod.ts";
import * as io from "./io/mod.ts";
import * as level from "./level/mod.ts";
import * as repair from "./repair/mod.ts";
import * as select from "./select/mod.ts";
import * as shape from "./shape/mod.ts";
import * as smooth from "./smooth/mod.ts";

/** The nodes of each family, under its heading in the help and the reference. */
export const FAMILIES: ReadonlyMap<string, Catalogue> = new Map([
  ["Files", catalogueOf(io)],
  ["Generate", catalogueOf(generate)],
  ["Smooth", catalogueOf(smooth)],
  ["Erode", catalogueOf(erode)],
  ["Shape", catalogueOf(shape)],
  ["Lay out", catalogueOf(level)],
  ["Grid", catalogueOf(grid)],
  ["Repair", catalogueOf(repair)],
  ["Select", catalogueOf(select)],
  ["Draw", catalogueOf(draw)],
]);

/** Every node. */
export const CATALOGUE: Catalogue = new Map(
  [...FAMILIES.values()].flatMap((family) => [...family]),
);
