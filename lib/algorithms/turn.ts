import { type Field, indexOf, rowOf } from "../core/field.ts";
import { apply, remapped, type Transform } from "../core/georeference.ts";
import { between, type Grid, type Region } from "../core/grid.ts";

/** A way to mirror a map, or to turn it clockwise by so many degrees. */
export type Turn = "x" | "y" | 0 | 90 | 180 | 270;

/** The map from the cells of a turned grid to those of the grid that it came from. */
export function turnOf(turn: Turn, { width, height }: Grid): Transform {
  return ({
    x: [width, -1, 0, 0, 0, 1],
    y: [0, 1, 0, height, 0, -1],
    0: [0, 1, 0, 0, 0, 1],
    90: [0, 0, 1, height, -1, 0],
    180: [width, -1, 0, height, 0, -1],
    270: [width, 0, -1, 0, 1, 0],
  } as const)[turn];
}

/** A grid after a turn. Each cell keeps its place on the earth. */
export function turned(from: Grid, toOld: Transform): Grid {
  const grid = { ...from, geo: from.geo && remapped(from.geo, toOld) };
  if (toOld[1] !== 0) return grid;
  return { ...grid, width: from.height, height: from.width, cell: [from.cell[1], from.cell[0]] };
}

/** The cells that a region came from. */
export function regionBefore({ x, y, width, height }: Region, toOld: Transform): Region {
  const [x0, y0] = apply(toOld, x, y), [x1, y1] = apply(toOld, x + width, y + height);
  return between(Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1));
}

/** Fills a region with the cells that it came from. */
export function turnInto(out: Field, input: Field, toOld: Transform): void {
  const { data } = input;
  const stride = toOld[1] + toOld[4] * input.width;
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y);
    const [column, line] = apply(toOld, out.x + 0.5, y + 0.5).map(Math.floor);
    for (let i = 0, k = indexOf(input, column, line); i < row.length; i++, k += stride) {
      row[i] = data[k];
    }
  }
}
