import { rowOf } from "../../../lib/core/field.ts";
import { between, type Pair } from "../../../lib/core/grid.ts";
import { chance } from "../../../lib/core/hash.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import type { Axes } from "../../../lib/io/vectors/axes.ts";
import { TextBuffer } from "../../../lib/io/vectors/text_buffer.ts";
import { type Fields, Ground } from "./ground.ts";
import type { Lattice } from "./lattice.ts";
import { patternIn, PLACES, POINT } from "./pattern.ts";
import { COLUMN, HEIGHT, type Records, ROW, SIZE, SLOPE, TURN, X, Y } from "./records.ts";

/** Edges in cells of the grid, which need not be whole. A point on the last two lies outside. */
export type Block = readonly [left: number, top: number, right: number, bottom: number];

/** What all the blocks of a scatter share. */
export interface Scattering {
  readonly lattice: Lattice;
  readonly seed: number;
  /** Where the map's top left lies on the grid, in cells. */
  readonly corner: Pair;
  readonly metresPerUnit: number;
  readonly sizes: Pair;
  readonly axes: Axes;
  readonly records: Records;
}

/** The points of a block. */
export interface Piece {
  readonly text: Uint8Array;
  readonly count: number;
}

interface Work {
  scattering: Scattering;
  fields: Fields;
  blocks: readonly Block[];
}

/** The numbers that a cell's seed is hashed with. The pattern's rounds use those from 0 up. */
const [TO_KEEP, TO_TURN, TO_SIZE] = [-1, -2, -3];

/** Each thread keeps its buffer, which would otherwise grow again for each block. */
const text = new TextBuffer();

/** Writes the points of one block for each row that it is given. */
export const scatterBlock: Kernel<Work, Piece> = kernel(
  import.meta.url,
  ({ y }, { scattering, fields, blocks }) =>
    isBare(blocks[y], fields)
      ? { text: new Uint8Array(), count: 0 }
      : pointsIn(blocks[y], scattering, fields),
);

/** Whether no cell of a block could have a point, which is far quicker to tell than its pattern. */
function isBare([left, top, right, bottom]: Block, fields: Fields): boolean {
  const cells = between(Math.floor(left), Math.floor(top), Math.ceil(right), Math.ceil(bottom));
  const sea = fields.water?.level.sea ?? NaN;
  for (let y = cells.y; y < cells.y + cells.height; y++) {
    const heights = rowOf(fields.heights, y, cells);
    const weights = fields.density && rowOf(fields.density.field, y, cells);
    for (let i = 0; i < heights.length; i++) {
      if (Number.isNaN(heights[i]) || heights[i] <= sea) continue;
      if (!weights || weights[i] > 0) return false;
    }
  }
  return true;
}

function pointsIn(block: Block, scattering: Scattering, fields: Fields): Piece {
  const { lattice, corner, metresPerUnit, sizes, axes, records } = scattering;
  const { step, origin, flatToo } = lattice, { cell } = fields.grid, { transform } = axes;
  const [left, top, right, bottom] = block;
  // One more cell on each side takes in what rounding might put across an edge.
  const [first, north, last, south] = block.map((edge, k) => {
    const metres = (edge - corner[k % 2]) * cell[k % 2] + origin[k % 2];
    return Math.floor(metres / step[k % 2]) + (k < 2 ? -1 : 2);
  });
  const pattern = patternIn(between(first, north, last, south), lattice, scattering.seed);
  const { states, xs, ys, seeds } = pattern, scales = flatToo ? undefined : pattern.scales;
  const ground = new Ground(fields), values = new Float64Array(8);
  const texts = records.texts.map((one) => new TextEncoder().encode(one));
  let count = 0;
  for (let row = north; row < south; row++) {
    let k = (row - pattern.y) * pattern.width + first - pattern.x | 0;
    for (let column = first; column < last; column++, k++) {
      if (states[k] !== POINT) continue;
      const x = (pattern.x + xs[k] / PLACES) * step[0] - origin[0];
      const y = (pattern.y + ys[k] / PLACES) * step[1] - origin[1];
      const u = x / cell[0] + corner[0], v = y / cell[1] + corner[1];
      if (u < left || u >= right || v < top || v >= bottom) continue;
      ground.moveTo(u, v);
      if (chance(seeds[k], TO_KEEP) >= ground.density() || !ground.measure()) continue;

      let along = ground.east * metresPerUnit / cell[0];
      let across = ground.south * metresPerUnit / cell[1];
      if (scales) {
        along /= scales[3 * k];
        across = (across - along * scales[3 * k + 1]) / scales[3 * k + 2];
      }
      const tenths = Math.floor(3600 * chance(seeds[k], TO_TURN));
      values[X] = transform[0] + x * transform[1] + y * transform[2];
      values[Y] = transform[3] + x * transform[4] + y * transform[5];
      values[HEIGHT] = ground.height * metresPerUnit * axes.perMetre;
      values[SLOPE] = Math.atan(Math.sqrt(along * along + across * across)) * (180 / Math.PI);
      values[TURN] = (3600 + 10 * records.yaw[0] + records.yaw[1] * tenths) % 3600 / 10;
      values[SIZE] = sizes[0] + (sizes[1] - sizes[0]) * chance(seeds[k], TO_SIZE);
      values[COLUMN] = column;
      values[ROW] = row;
      for (let n = 0; n < records.values.length; n++) {
        text.bytes(texts[n]);
        text.number(values[records.values[n]], records.decimals[n]);
      }
      text.bytes(texts[records.values.length]);
      count++;
    }
  }
  return { text: text.take(), count };
}
