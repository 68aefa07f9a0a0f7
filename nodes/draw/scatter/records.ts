// How a point is written.

import type { Pair } from "../../../lib/core/grid.ts";
import type { Space } from "../../../lib/io/targets/target.ts";
import type { Axes } from "../../../lib/io/vectors/axes.ts";
import type { Collection } from "../../../lib/io/vectors/geojson.ts";

/** Where each of a point's values is in a list of them. The last two are its cell of the lattice. */
export const [X, Y, HEIGHT, SLOPE, TURN, SIZE, COLUMN, ROW] = [0, 1, 2, 3, 4, 5, 6, 7];

/** The text of a file of points, as plain data. */
export interface Records {
  readonly start: string;
  /** What goes between two points. Each point's text starts with it. */
  readonly between: string;
  readonly end: string;
  /** The text before each value of a point, and that after the last. */
  readonly texts: readonly string[];
  /** Which values those are, and the decimals of each. */
  readonly values: readonly number[];
  readonly decimals: readonly number[];
  /** The turn that stands for north, and 1 if turns run clockwise or else -1. */
  readonly yaw: Pair;
}

/** A row for each point, in an engine's terms if it has a `space`. */
export function csvRecords(axes: Axes, space?: Space): Records {
  const values = [X, ...axes.up === 1 ? [HEIGHT, Y] : [Y, HEIGHT], SLOPE, TURN, SIZE];
  const names = [...axes.names, "slope", ...space ? ["yaw", "scale"] : ["turn", "size"]];
  const texts = ["", ",", ",", ",", ",", ",", "\n"];
  if (space?.namesRows) {
    values.unshift(COLUMN, ROW);
    names.unshift("id");
    texts.splice(0, 1, "c", "r", ",");
  }
  const decimals = decimalsOf(values, axes), yaw = space?.yaw ?? [0, 1];
  return { start: `${names.join(",")}\n`, between: "", end: "", texts, values, decimals, yaw };
}

/** A Point feature for each point. */
export function geojsonRecords(axes: Axes, { start, end }: Collection): Records {
  const values = [HEIGHT, SLOPE, TURN, SIZE, X, Y, HEIGHT];
  const texts = (`,\n{"type":"Feature","properties":{"height":#,"slope":#,"turn":#,"size":#},` +
    `"geometry":{"type":"Point","coordinates":[#,#,#]}}`).split("#");
  const decimals = decimalsOf(values, axes);
  return { start, between: ",\n", end, texts, values, decimals, yaw: [0, 1] };
}

function decimalsOf(values: number[], { decimals: [level, upright] }: Axes): number[] {
  return values.map((value) => [level, level, upright, 1, 1, 4, 0, 0][value]);
}
