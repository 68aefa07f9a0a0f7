// A terrain's heights on the levels that erosion works on.

import type { Input, Tools } from "../../core/definition.ts";
import { copyRegion, type Field, rowOf } from "../../core/field.ts";
import {
  between,
  type Grid,
  intersection,
  type Region,
  resized,
  wholeOf,
} from "../../core/grid.ts";
import { interpolated, LINEAR, regionUnder } from "./layers.ts";

/** A map of up to this many cells is always read at its own resolution: 2100 × 2100. */
const ORDINARY_CELLS = 2100 ** 2;

/** The map at its own resolution, whatever it is built at. */
export function ownGridOf({ grid, ownCell }: Input): Grid {
  if (grid.endless) {
    const factor = 2 ** (grid.lod ?? 0);
    const { lod: _lod, width, height, cell: [x, y], ...rest } = grid;
    return {
      ...rest,
      width: width * factor,
      height: height * factor,
      cell: [x / factor, y / factor],
    };
  }
  const [width, height] = [grid.width, grid.height]
    .map((cells, axis) => Math.max(1, Math.round(cells * grid.cell[axis] / ownCell[axis])));
  return width === grid.width && height === grid.height ? grid : resized(grid, width, height);
}

/** A region of the input on any level. With `lowest`, a point takes the lowest cell that it covers. */
export async function sampled(
  input: Input,
  level: Grid,
  region: Region,
  { breathe }: Pick<Tools, "breathe">,
  { lowest = true } = {},
): Promise<Field> {
  const source = await sourceFor(input, level, lowest), { grid } = source;
  if (grid.cell[0] * 1.5 > level.cell[0] && grid.cell[1] * 1.5 > level.cell[1]) {
    const margin = grid.cell.every((size, axis) => size === level.cell[axis]) ? 0 : 1;
    const under = regionUnder(region, level, grid, margin);
    return await source.window(under, (field) => {
      const part = { ...under, data: new Float32Array(under.width * under.height) };
      copyRegion(part, field);
      return {
        ...region,
        data: margin ? interpolated(part, grid, region, level, LINEAR) : part.data,
      };
    });
  }
  const [x, y] = [0, 1].map((axis) => level.cell[axis] / grid.cell[axis]);
  const area = intersection(
    between(
      Math.floor(region.x * x),
      Math.floor(region.y * y),
      Math.ceil((region.x + region.width) * x),
      Math.ceil((region.y + region.height) * y),
    ),
    wholeOf(grid),
  );
  const out = { ...region, data: new Float32Array(region.width * region.height).fill(NaN) };
  const often = Math.ceil(2 ** 16 / area.width);
  for await (const { rows, field } of source.strips({ area })) {
    const starts = binStarts(out, rows, x);
    for (let j = rows.y; j < rows.y + rows.height; j++) {
      keepLowest(out, field, { ...rows, y: j, height: 1 }, starts, y);
      if ((j - rows.y) % often === 0) await breathe();
    }
  }
  return out;
}

/**
 * Generated ground is computed only at a level's points, if the map is large. A file has to be read
 * anyway, so the steps after it keep the cells that they were meant for.
 */
async function sourceFor(input: Input, level: Grid, lowest: boolean): Promise<Input> {
  const on = (grid: Grid) =>
    grid.cell.every((size, axis) => size === input.grid.cell[axis]) ? input : input.on(grid);
  if (level.endless) return await on(level);
  const own = ownGridOf(input),
    isFinal = level.width === input.grid.width && level.cell[0] === input.grid.cell[0];
  if (lowest && level.cell[0] >= own.cell[0] && own.width * own.height <= ORDINARY_CELLS) {
    return await on(own);
  }
  if (isFinal || lowest && input.fromFile) return input;
  return await on(resized(input.grid, level.width, level.height));
}

/** A whole level at half its resolution. */
export function halved(field: Field): Field {
  const [width, height] = [Math.ceil(field.width / 2), Math.ceil(field.height / 2)];
  const out = { x: 0, y: 0, width, height, data: new Float32Array(width * height).fill(NaN) };
  const starts = binStarts(out, field, 2);
  for (let y = 0; y < field.height; y++) {
    keepLowest(out, field, { ...field, y, height: 1 }, starts, 2);
  }
  return out;
}

/** For each column of `out` and one more, the first of the cells' columns that falls into it. */
function binStarts(out: Region, cells: Region, perBin: number): Int32Array {
  const starts = new Int32Array(out.width + 1);
  for (let bin = 0, i = 0; bin <= out.width; starts[bin++] = i) {
    while (i < cells.width && Math.floor((cells.x + i + 0.5) / perBin) < out.x + bin) i++;
  }
  return starts;
}

/** Taking the lowest cell keeps a narrow gorge or trench open, where a mean would dam it. */
function keepLowest(out: Field, field: Field, row: Region, starts: Int32Array, y: number): void {
  const j = Math.floor((row.y + 0.5) / y);
  if (j < out.y || j >= out.y + out.height) return;
  const from = rowOf(field, row.y, row), to = rowOf(out, j);
  for (let bin = 0; bin < to.length; bin++) {
    let lowest = to[bin];
    for (let i = starts[bin], end = starts[bin + 1]; i < end; i++) {
      const least = Math.min(lowest, from[i]);
      lowest = least === least ? least : lowest === lowest ? lowest : from[i];
    }
    to[bin] = lowest;
  }
}
