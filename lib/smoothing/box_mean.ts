import { rounderFor } from "../maths/exact_sums.ts";
import { mirrored, timesMirrored } from "../maths/mirror.ts";
import { type Field, rowOf } from "../model/field.ts";
import { type Grid, grow, type Pair } from "../model/grid.ts";

/** The box of neighbours around each cell, and how far a cell moves toward their mean. */
export interface Box {
  radius: Pair;
  mirror: boolean;
  strength: number;
  range: Pair;
}

/** With more cells in a box than this, rounding for one exact sum would cost visible precision. */
const MOST_IN_ONE_SUM = 2 ** 22;

/**
 * Moves each cell toward the mean of the others in its box. A sum slides down each column, and a
 * sum of those slides along the row, so the cost does not depend on the radius.
 */
export function boxMean(out: Field, input: Field, grid: Grid, box: Box): void {
  const span = grow(out, box.radius, grid);
  const across = new Axis(grid.width, box.radius[0], box.mirror);
  const down = new Axis(grid.height, box.radius[1], box.mirror);
  const cells = across.side * down.side;
  const rounder = rounderFor(box.range, cells);
  const roundTwice = cells > MOST_IN_ONE_SUM;
  const columns = new Columns(span.width, roundTwice ? rounderFor(box.range, down.side) : rounder);
  const slider = new Slider(out, span.x, span.width, across, box, columns.rounder);
  const nothing = new Float32Array(span.width);
  const rowAt = (y: number) => y < 0 ? nothing : rowOf(input, y, span);

  for (let y = span.y; y <= Math.min(out.y + down.radius, grid.height - 1); y++) {
    columns.add(rowAt(y), down.times(y, out.y));
  }
  for (let y = out.y; y < out.y + out.height; y++) {
    if (y > out.y) columns.slide(rowAt(down.entering(y)), rowAt(down.leaving(y)));
    const sums = roundTwice ? columns.sums.map((sum) => sum + rounder - rounder) : columns.sums;
    const holes = columns.holeCount > 0 ? columns.holes : undefined;
    slider.meanRow(rowOf(out, y), rowOf(input, y, out), sums, holes, down.cellsAt(y));
  }
}

/** A window that slides along one axis of the map. A cell of −1 is off the map. */
class Axis {
  readonly radius: number;
  readonly side: number;

  constructor(readonly length: number, radius: number, readonly mirror: boolean) {
    this.radius = mirror ? radius : Math.min(radius, length - 1);
    this.side = 2 * this.radius + 1;
  }

  entering(centre: number): number {
    return this.#cellAt(centre + this.radius);
  }

  leaving(centre: number): number {
    return this.#cellAt(centre - this.radius - 1);
  }

  /** How many times the window holds a cell that is within its radius. */
  times(cell: number, centre: number): number {
    const { radius, length } = this;
    return this.mirror ? timesMirrored(cell, centre - radius, centre + radius, length) : 1;
  }

  cellsAt(centre: number): number {
    const { radius, length, side } = this;
    return this.mirror ? side : Math.min(centre, radius) + Math.min(length - centre, radius + 1);
  }

  #cellAt(position: number): number {
    if (this.mirror) return mirrored(position, this.length);
    return position >= 0 && position < this.length ? position : -1;
  }
}

/** The sum of the heights, and the number of holes, in each column of the window. */
class Columns {
  readonly sums: Float64Array;
  readonly holes: Float64Array;
  holeCount = 0;

  constructor(width: number, readonly rounder: number) {
    // A last, empty column stands for all that are off the map.
    this.sums = new Float64Array(width + 1);
    this.holes = new Float64Array(width + 1);
  }

  add(row: Float32Array, times: number): void {
    for (let i = 0; i < row.length; i++) this.#addCell(i, row[i], times);
  }

  slide(entering: Float32Array, leaving: Float32Array): void {
    const { sums, rounder } = this;
    for (let i = 0; i < entering.length; i++) {
      const change = (entering[i] + rounder) - (leaving[i] + rounder);
      if (change === change) sums[i] += change;
      else {
        this.#addCell(i, entering[i], 1);
        this.#addCell(i, leaving[i], -1);
      }
    }
  }

  #addCell(i: number, height: number, times: number): void {
    if (height === height) this.sums[i] += (height + this.rounder - this.rounder) * times;
    else {
      this.holes[i] += times;
      this.holeCount += times;
    }
  }
}

/** Slides the window along a row of column sums. */
class Slider {
  /** How many times the first cell's window holds each column. */
  readonly #firstWindow: Float64Array;
  /** For each cell: the columns that enter and leave the window, and how many it then holds. */
  readonly #entering: Int32Array;
  readonly #leaving: Int32Array;
  readonly #columns: Float64Array;
  /** The cells whose window, and whose left neighbour's window, lie wholly on the map. */
  readonly #inner: Pair;
  #sum = 0;
  #holes = 0;

  constructor(
    { x, width }: Field,
    left: number,
    span: number,
    axis: Axis,
    readonly box: Box,
    readonly rounder: number,
  ) {
    const column = (cell: number) => cell < 0 ? span : cell - left;
    const length = Math.min(x + axis.radius + 1, axis.length) - left;
    this.#firstWindow = new Float64Array(length).map((_, i) => axis.times(left + i, x));
    this.#entering = new Int32Array(width).map((_, i) => i ? column(axis.entering(x + i)) : span);
    this.#leaving = new Int32Array(width).map((_, i) => i ? column(axis.leaving(x + i)) : span);
    this.#columns = new Float64Array(width).map((_, i) => axis.cellsAt(x + i));
    const start = Math.min(width, Math.max(1, axis.radius + 1 - x));
    this.#inner = [start, Math.max(start, Math.min(width, axis.length - axis.radius - x))];
  }

  meanRow(
    out: Float32Array,
    row: Float32Array,
    sums: Float64Array,
    holes: Float64Array | undefined,
    rows: number,
  ): void {
    this.#sum = weighted(sums, this.#firstWindow);
    this.#holes = holes ? weighted(holes, this.#firstWindow) : 0;
    const [start, end] = holes ? [0, 0] : this.#inner;
    this.#anyCells(out, row, sums, holes, rows, 0, start);
    if (start < end) {
      this.#innerCells(
        out.subarray(start, end),
        row.subarray(start),
        sums.subarray(this.#entering[start]),
        sums.subarray(this.#leaving[start]),
        rows * this.#columns[start],
      );
    }
    this.#anyCells(out, row, sums, holes, rows, end, out.length);
  }

  #anyCells(
    out: Float32Array,
    row: Float32Array,
    sums: Float64Array,
    holes: Float64Array | undefined,
    rows: number,
    start: number,
    end: number,
  ): void {
    const { rounder, box: { strength, range: [low, high] } } = this;
    const entering = this.#entering, leaving = this.#leaving, columns = this.#columns;
    let sum = this.#sum, missing = this.#holes;
    for (let i = start; i < end; i++) {
      sum += sums[entering[i]] - sums[leaving[i]];
      if (holes) missing += holes[entering[i]] - holes[leaving[i]];
      const cells = rows * columns[i] - missing;
      const pull = cells > 1 ? strength / (cells - 1) : 0;
      out[i] = moved(row[i], sum, cells, pull, rounder, low, high);
    }
    this.#sum = sum;
  }

  /** What `#anyCells` does, to the bit, where there is no edge and no hole to look out for. */
  #innerCells(
    out: Float32Array,
    row: Float32Array,
    entering: Float64Array,
    leaving: Float64Array,
    cells: number,
  ): void {
    const { rounder, box: { strength, range: [low, high] } } = this;
    const pull = cells > 1 ? strength / (cells - 1) : 0;
    let sum = this.#sum;
    for (let i = 0; i < out.length; i++) {
      sum += entering[i] - leaving[i];
      out[i] = moved(row[i], sum, cells, pull, rounder, low, high);
    }
    this.#sum = sum;
  }
}

/** The sum holds the cell itself. Taking it from every term leaves level ground exactly level. */
function moved(
  height: number,
  sum: number,
  cells: number,
  pull: number,
  rounder: number,
  low: number,
  high: number,
): number {
  const result = height + pull * (sum - cells * (height + rounder - rounder));
  return result < low ? low : result > high ? high : result;
}

function weighted(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * values[i];
  return sum;
}
