// Slabs and bars as a model.

import type { Tools } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { extremesOf } from "../art/layers.ts";
import { ERROR_SHARE, FOOTING, type Profile, profilesOf, rowEdges } from "../solids/profiles.ts";
import type { Model } from "./model.ts";
import { borrowWords } from "./recycle.ts";
import { type Setting, sideOf } from "./setting.ts";

/** Rows of solids, from north to south. */
export interface Rows {
  /** The east and the height of each point along the solids' tops. */
  points: Float64Array;
  /** The first point of each solid, and the first solid of each row. Each has one more at its end. */
  solidStarts: Int32Array;
  rowStarts: Int32Array;
  /** The number of the first row, from the map's north edge. */
  first: number;
  /** The metres from one row to the next, and the share of them that is empty. */
  depth: number;
  gap: number;
  /** True for slabs, whose tops follow a curve. */
  curved: boolean;
}

/** Where some layers lie. */
export interface Stretch extends Pick<Rows, "first" | "depth"> {
  /** The cells along the map's longer side that shadows are cast from. */
  across: number;
  /** The metres east at which each layer starts, and those that it spans. Default: the map's. */
  left?: number;
  width?: number;
  /** True if they are all that there is. Stretches must agree on their slabs and their floor. */
  whole?: boolean;
}

/** The solids of some layers. */
export async function solidsModel(
  setting: Setting,
  layers: Float32Array[],
  stretch: Stretch,
  tools: Tools,
): Promise<Model> {
  const { input: { grid }, relief: { span, metres: lift } } = setting, solids = setting.solids!;
  const { first, depth, across, left = 0, width: wide = grid.width * grid.cell[0] } = stretch;
  const side = sideOf(setting);
  if (layers.every((heights) => heights.every(Number.isNaN))) {
    throw new DrumlinError("there is nothing to draw, as every layer lies in holes");
  }
  const [low, high] = extremesOf(layers);
  const [lowest, highest] = stretch.whole ? [low, high] : span;
  const profiles: Profile[][] = [];
  for (const heights of layers) {
    const own = profilesOf(heights, solids, (highest - lowest) * ERROR_SHARE);
    profiles.push(own.map((one) => one.map(([x, y]): Pair => [left + x * wide, y * lift])));
    await tools.breathe();
  }

  // Whole cells make a row, so that all rows cast the same shadows.
  const perRow = Math.max(1, Math.round(across * depth / side));
  const width = Math.max(2, Math.round(across * wide / side));
  const cell: Pair = [wide / width, depth / perRow];
  const heights = tools.borrowField({
    x: Math.round(left / cell[0]),
    y: first * perRow,
    width,
    height: layers.length * perRow,
  });
  heights.data.fill(NaN);
  profiles.forEach((row, n) =>
    addTops(heights, row, cell[0], (first + n) * perRow, perRow, solids.gap)
  );
  return {
    heights,
    cell,
    bounds: [[left, low * lift, first * depth], [
      left + wide,
      high * lift,
      (first + layers.length) * depth,
    ]],
    floor: lowest * lift - FOOTING * side,
    span: [lowest * lift, highest * lift],
    side,
    rows: {
      ...flattened(profiles, tools),
      first,
      depth,
      gap: solids.gap,
      curved: solids.style === "slabs",
    },
  };
}

function flattened(profiles: Profile[][], tools: Tools) {
  const solids = profiles.flat(), count = solids.reduce((sum, { length }) => sum + length, 0);
  const points = new Float64Array(tools.borrow(16 * count), 0, 2 * count);
  const startsOf = (lists: unknown[][]) => {
    const starts = borrowWords(lists.length + 1, tools).fill(0);
    lists.forEach(({ length }, k) => starts[k + 1] = starts[k] + length);
    return starts;
  };
  const solidStarts = startsOf(solids);
  solids.forEach((solid, k) => points.set(solid.flat(), 2 * solidStarts[k]));
  return { points, solidStarts, rowStarts: startsOf(profiles) };
}

/** Gives the cells whose centres lie on a row's solids their heights. */
function addTops(
  heights: Field,
  row: Profile[],
  cell: number,
  top: number,
  perRow: number,
  gap: number,
): void {
  const [north, south] = rowEdges(0, gap).map((edge) => Math.ceil(edge * perRow - 0.5));
  const line = rowOf(heights, top + Math.min(north, perRow - 1));
  for (const profile of row) {
    for (let k = 1; k < profile.length; k++) {
      const [x0, y0] = profile[k - 1], [x1, y1] = profile[k];
      for (let i = Math.ceil(x0 / cell - 0.5); (i + 0.5) * cell < x1; i++) {
        line[i - heights.x] = y0 + (y1 - y0) * ((i + 0.5) * cell - x0) / (x1 - x0);
      }
    }
  }
  for (let j = north + 1; j < south; j++) rowOf(heights, top + j).set(line);
}
