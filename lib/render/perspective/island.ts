// Tells whether a map is an island, whose sea can go on past its edges.

import { waterLevelOf, waterRow } from "../../algorithms/water_level.ts";
import type { Tools } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { overviewOf } from "../overview.ts";
import { fieldOn } from "../shore.ts";
import type { Scenery } from "./scenery.ts";

/** The sea round an island. */
export interface Island {
  /** Its height, in the input's unit. */
  level: number;
  /** Its usual depth at the map's edge, in metres. */
  depth: number;
  /** The metres from the map's centre to its farthest land. */
  radius: number;
  /** The metres from the map's top to its first land. */
  north: number;
}

/** The share of the map's rim that must be sea. Endless terrain is not cut off at all. */
const SEA_RIM = 0.85;

/** As shares of the relief: how level a sea is, and how high a coast beside holes may be. */
const LEVEL = 1e-3, COAST = 0.05;

/** The depth in metres of a sea that the map leaves as holes. */
const UNKNOWN_DEPTH = 60;

/** Nothing unless one level water surrounds the land. `span` is that of the dry heights. */
export async function islandOf(
  scenery: Scenery,
  span: Pair,
  tools: Tools,
): Promise<Island | undefined> {
  const { input, water, seaLevel } = scenery, flood = waterLevelOf(input, scenery);
  if (!flood) return undefined;
  const ground = await overviewOf(input, tools), levels = fieldOn(ground);
  const surface = water && await overviewOf(water, tools);
  for (let y = 0; y < ground.height; y++) {
    waterRow(rowOf(levels, y), ground, surface, flood, y, ground);
  }

  const rim = rimOf(ground), relief = span[1] - span[0];
  const level = seaLevel === undefined ? median(rim.map(({ k }) => levels.data[k])) : flood.sea;
  const isSea = (k: number) => Math.abs(levels.data[k] - level) <= LEVEL * relief;
  const open = rim.filter(({ k, pastHoles }) =>
    isSea(k) || pastHoles && Math.abs(ground.data[k] - level) <= COAST * relief
  );
  if (!(open.length >= (input.extendsSouth ? 1 : SEA_RIM) * rim.length)) return undefined;
  const depth = median(open.map(({ k }) => isSea(k) ? level - ground.data[k] : NaN));
  const mostlyHoles = open.filter(({ k }) => isSea(k)).length < open.length / 2;

  const { width, height, cell } = input.grid;
  const [perX, perY] = [width * cell[0] / ground.width, height * cell[1] / ground.height];
  let square = 0, north: number | undefined;
  for (let k = 0; k < ground.data.length; k++) {
    if (Number.isNaN(ground.data[k]) || isSea(k)) continue;
    const x = k % ground.width + 0.5 - ground.width / 2;
    const y = Math.floor(k / ground.width) + 0.5 - ground.height / 2;
    north ??= Math.floor(k / ground.width) * perY;
    square = Math.max(square, (x * perX) ** 2 + (y * perY) ** 2);
  }
  return {
    level,
    depth: mostlyHoles ? UNKNOWN_DEPTH : depth * input.metresPerUnit(),
    radius: Math.sqrt(square),
    north: north ?? 0,
  };
}

/** The first cell that is no hole from each end of each row and column. */
function rimOf({ data, width, height }: Field): { k: number; pastHoles: boolean }[] {
  const rim: { k: number; pastHoles: boolean }[] = [];
  const look = (start: number, step: number, count: number) => {
    let n = 0;
    while (n < count && Number.isNaN(data[start + n * step])) n++;
    if (n < count) rim.push({ k: start + n * step, pastHoles: n > 0 });
  };
  for (let y = 0; y < height; y++) look(y * width, 1, width), look((y + 1) * width - 1, -1, width);
  for (let x = 0; x < width; x++) look(x, width, height), look(data.length - 1 - x, -width, height);
  return rim;
}

/** Of the values that are not NaN. */
function median(values: number[]): number {
  const known = Float64Array.from(values.filter((value) => !Number.isNaN(value))).sort();
  return known[known.length >> 1] ?? NaN;
}
