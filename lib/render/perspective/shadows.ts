// Soft shadows. A sweep away from the sun finds, over each cell, the height under which all of the
// sun is hidden (the umbra) and that under which some of it is (the penumbra).

import type { Vector } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { soften } from "../blur.ts";
import type { Model } from "./model.ts";

/** The light at any height over a model and the floor round it. */
export interface Shadows {
  umbra: Field;
  penumbra: Field;
  /** The mean height of the surroundings, which hide the sky from what lies lower. */
  around: Field;
  cell: Pair;
}

/** The sun's radius in radians. It is far wider than the real one, for soft edges. */
const SUN_RADIUS = 0.045;

/** The most cells along the map's side. Ground needs them only for its walls and its floor. */
const CELLS = { ground: 384, solids: 1280 };

/** As shares of the map's side: how far surroundings reach, and the longest shadow on the floor. */
export const AROUND = 0.025;
const LONGEST = 0.6;

/** The share of the sun that shows at a height. `least` is the thinnest that a penumbra gets. */
export function sunshineAt(height: number, umbra: number, penumbra: number, least: number): number {
  if (!(height < penumbra)) return 1;
  const share = 1 - (penumbra - height) / (penumbra - umbra + least);
  return share > 0 ? share * share * (3 - 2 * share) : 0;
}

/** How far the top of a shadow falls in a metre, for the sun's upper and lower edge. */
function fallsOf(sun: Vector): number[] {
  return [SUN_RADIUS, -SUN_RADIUS]
    .map((edge) => Math.tan(Math.min(Math.max(Math.asin(sun[1]) + edge, 0), 1.57)));
}

/** Calls `use` with the umbra and the penumbra over each row. Off the field lies the floor. */
export async function sweepShadows(
  { heights, cell, floor }: Pick<Model, "heights" | "cell" | "floor">,
  sun: Vector,
  { breathe }: Tools,
  use: (y: number, umbra: Float32Array, penumbra: Float32Array) => void,
): Promise<void> {
  const { width, height } = heights, turn = Math.atan2(sun[2], sun[0]);
  const east = Math.cos(turn) / cell[0], south = Math.sin(turn) / cell[1];
  const step = 1 / Math.max(Math.abs(east), Math.abs(south));
  const [full, partial] = fallsOf(sun).map((fall): Shadow => {
    const [before, tops] = [0, 1].map(() => new Float32Array(width + 2).fill(floor));
    return { out: new Float32Array(width), before, tops, drop: fall * step };
  });
  const sweep = { full, partial, east: east * step, south: south * step, floor };
  for (let n = 0; n < height; n++) {
    const y = heights.y + (south > 0 ? height - 1 - n : n);
    sweepRow(sweep, rowOf(heights, y));
    for (const one of [full, partial]) [one.before, one.tops] = [one.tops, one.before];
    use(y, full.out, partial.out);
    if (n % 64 === 63) await breathe();
  }
}

interface Shadow {
  out: Float32Array;
  /** What casts it onward, from the last row and from this. Each has a cell more each way. */
  before: Float32Array;
  tops: Float32Array;
  /** How far it falls in a step. */
  drop: number;
}

interface Sweep {
  full: Shadow;
  partial: Shadow;
  /** The step to the sun, in cells. */
  east: number;
  south: number;
  floor: number;
}

/** An umbra goes on under the ground as long as its penumbra lasts, which gives the depth in it. */
const sweepRow = hotLoop(({ full, partial, east, south, floor }: Sweep, heights: Float32Array) => {
  const { out: umbra, before: lowBefore, tops: low, drop: fast } = full;
  const { out: penumbra, before: highBefore, tops: high, drop: slow } = partial;
  const sunward = east > 0 ? 1 : -1, u = Math.abs(east), v = Math.abs(south);
  const beside = u * (1 - v), behind = v * (1 - u), aslant = u * v, count = heights.length;
  for (let n = 0, i = sunward > 0 ? count : 1; n < count; n++, i -= sunward) {
    const next = i + sunward, height = heights[i - 1] > floor ? heights[i - 1] : floor;
    const all = beside * low[next] + behind * lowBefore[i] + aslant * lowBefore[next] - fast;
    const some = beside * high[next] + behind * highBefore[i] + aslant * highBefore[next] - slow;
    umbra[i - 1] = all, penumbra[i - 1] = some;
    low[i] = height > some ? height : all;
    high[i] = height > some ? height : some;
  }
});

/** The shadows that fall on solids, on walls and on the floor. */
export async function shadowsOf(model: Model, sun: Vector, tools: Tools): Promise<Shadows> {
  const { heights: from, side, floor } = model;
  const finest = side / (model.rows ? CELLS.solids : CELLS.ground);
  const steps = model.cell.map((size) => Math.max(1, Math.round(finest / size)));
  const cell: Pair = [steps[0] * model.cell[0], steps[1] * model.cell[1]];
  const length = Math.min(
    LONGEST * side,
    1.2 * Math.max(model.span[1] - floor, 0) / fallsOf(sun)[1] || 0,
  );
  const turn = Math.atan2(sun[2], sun[0]), toSun = [Math.cos(turn), Math.sin(turn)];
  const [[x, width], [y, height]] = [[from.x, from.width], [from.y, from.height]].map(
    ([start, cells], axis) => {
      const [before, after] = [1, -1].map((sign) =>
        Math.ceil((4 * AROUND * side + Math.max(0, sign * toSun[axis] * length)) / cell[axis])
      );
      const inside = Math.ceil(cells / steps[axis]);
      return [Math.floor(start / steps[axis]) - before, before + inside + after];
    },
  );
  const [around, umbra, penumbra] = [0, 1, 2].map(() => tools.borrowField({ x, y, width, height }));
  for (let j = y; j < y + height; j++) pickRow(around, j, from, steps, floor);
  const spare = umbra.data, heights = penumbra;
  heights.data.set(around.data);
  for (let cells = 1; cells * Math.max(...cell) < AROUND * side; cells *= 2) {
    soften(around, cells, spare);
    await tools.breathe();
  }
  // The sweep has read a row of heights by the time that its penumbra takes their place.
  await sweepShadows({ heights, cell, floor }, sun, tools, (j, full, partial) => {
    rowOf(umbra, j).set(full);
    rowOf(penumbra, j).set(partial);
  });
  return { umbra, penumbra, around, cell };
}

const pickRow = hotLoop((to: Field, y: number, from: Field, steps: number[], floor: number) => {
  const row = rowOf(to, y).fill(floor), j = y * steps[1] + (steps[1] >> 1) - from.y;
  if (j < 0 || j >= from.height) return;
  for (let k = 0; k < row.length; k++) {
    const i = (to.x + k) * steps[0] + (steps[0] >> 1) - from.x;
    if (i >= 0 && i < from.width && from.data[j * from.width + i] > floor) {
      row[k] = from.data[j * from.width + i];
    }
  }
});

/**
 * Sets `out` to the share of the sun that a point gets, and to how far its surroundings rise above
 * it. Both fade to those of open floor at the edge of what is known.
 */
export function lightAt(out: Float64Array, shadows: Shadows, point: Float64Array): void {
  const { umbra: { x, y, width, height, data: umbra }, cell } = shadows;
  const u = point[0] / cell[0] - x - 0.5, v = point[2] / cell[1] - y - 0.5;
  out[0] = 1, out[1] = 0;
  if (!(u > 0 && v > 0 && u < width - 1 && v < height - 1)) return;
  const i = u | 0, j = v | 0, k = j * width + i, below = k + width;
  const d = (u - i) * (v - j), c = v - j - d, b = u - i - d, a = 1 - b - c - d;
  const penumbra = shadows.penumbra.data, around = shadows.around.data;
  out[1] = a * around[k] + b * around[k + 1] + c * around[below] + d * around[below + 1] - point[1];
  const top = a * penumbra[k] + b * penumbra[k + 1] + c * penumbra[below] + d * penumbra[below + 1];
  if (point[1] >= top) return;
  const full = a * umbra[k] + b * umbra[k + 1] + c * umbra[below] + d * umbra[below + 1];
  const inside = Math.min(u, v, width - 1 - u, height - 1 - v) / (0.04 * Math.min(width, height));
  out[0] = 1 - Math.min(inside, 1) * (1 - sunshineAt(point[1], full, top, cell[0]));
}
