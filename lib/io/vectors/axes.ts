// What a file of points or lines calls a place on the map.

import type { Input } from "../../core/definition.ts";
import { remapped, type Transform } from "../../core/georeference.ts";
import type { Grid, Pair } from "../../core/grid.ts";
import type { TargetName } from "../../core/world.ts";
import { FITTED } from "../targets/fit.ts";
import { SIZES, TARGETS } from "../targets/targets.ts";
import { transformOf } from "./geojson.ts";
import { decimalsFor } from "./rounding.ts";

/** A file's coordinates. It is plain data, for kernels. */
export interface Axes {
  /** From metres east and south of the map's top left to the two level coordinates. */
  readonly transform: Transform;
  /** The units of height and width in a metre. */
  readonly perMetre: number;
  /** The decimals of the level coordinates, and those of heights and widths. */
  readonly decimals: Pair;
  /** The names of the three coordinates. */
  readonly names: readonly string[];
  /** Which of them is the height. */
  readonly up: 1 | 2;
  /** What the report says of them. */
  readonly note?: string;
}

/** The map that an output was given, as it is before it is fitted to a game engine. */
export function unfitted(input: Input): Input {
  return input.tag(FITTED) ? input.upstream("input")! : input;
}

/** Where a map's top left lies on a grid with the same centre, in the cells of that grid. */
export function cornerOn(grid: Grid, map: Grid): Pair {
  return [
    (grid.width - map.width * (map.cell[0] / grid.cell[0])) / 2,
    (grid.height - map.height * (map.cell[1] / grid.cell[1])) / 2,
  ];
}

/** The axes of an output's file, with enough decimals to keep a `step` of so many metres. */
export function axesOf(
  input: Input,
  format: "csv" | "geojson",
  engine: TargetName | undefined,
  step: number,
): Axes {
  const { grid } = unfitted(input);
  const axes = format === "csv" && engine ? inEngine(input, engine) : onMap(grid, format, engine);
  const [, a, b, , c, d] = axes.transform;
  // Rounded, so that the last bit of a cell's size cannot add a decimal.
  const [level, upright] = [Math.min(Math.hypot(a, c), Math.hypot(b, d)), axes.perMetre]
    .map((perMetre) => Math.min(20, decimalsFor(1.001 * step * perMetre)));
  return { ...axes, decimals: [level, upright] };
}

function onMap(grid: Grid, format: string, engine?: TargetName): Omit<Axes, "decimals"> {
  const common = { perMetre: 1, names: ["x", "y", "height"], up: 2 } as const;
  if (format === "csv" && !grid.geo) {
    const note = "x and y are metres east and south of the map's top left";
    return { ...common, transform: [0, 1, 0, 0, 0, 1], note };
  }
  const toCells = [0, 1 / grid.cell[0], 0, 0, 0, 1 / grid.cell[1]] as const;
  const { transform } = remapped({ transform: transformOf(grid) }, toCells);
  const epsg = grid.geo?.crs?.epsg;
  const note = format === "csv"
    ? `x and y are map coordinates${epsg ? `, in EPSG:${epsg}` : ""}`
    : engine && `GeoJSON is in map coordinates; write a .csv for ${SIZES[engine].title}'s axes`;
  return { ...common, transform, note };
}

function inEngine(input: Input, engine: TargetName): Omit<Axes, "decimals"> {
  const { grid } = input, { title, corner } = SIZES[engine];
  const { space } = TARGETS[engine], { up, third, unit, placed } = space;
  const perMetre = unit === "centimetres" ? 100 : 1;
  const south = third === "south" ? perMetre : -perMetre;
  const vertex = corner(grid, input.tag(FITTED)?.tileSize);
  // A vertex lies in the middle of its cell.
  const [left, top] = cornerOn(grid, unfitted(input).grid)
    .map((cells, axis) => (cells - 0.5 + vertex[axis]) * grid.cell[axis]);
  const ways = up === "y" ? `y up, z ${third}` : `y ${third}, z up`;
  return {
    transform: [left * perMetre, perMetre, 0, top * south, 0, south],
    perMetre,
    names: ["x", "y", "z"],
    up: up === "y" ? 1 : 2,
    note: `in ${title}'s world: ${unit}, with x east, ${ways}, for a terrain ${placed}`,
  };
}
