import { checkCancelled } from "../../../lib/engine/bands.ts";
import { type Change, measureRow } from "../../../lib/engine/finish.ts";
import { rounderFor } from "../../../lib/algorithms/exact_sums.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { mirrored, timesMirrored } from "../../../lib/algorithms/mirror.ts";
import { type Field, holdWithin, rowOf } from "../../../lib/core/field.ts";
import { type Grid, grow, type Pair } from "../../../lib/core/grid.ts";
import { BLOCK, Columns } from "./box_columns.ts";
import { countedCells, type Counting, innerCells } from "./box_inner.ts";

/** The box of neighbours around each cell, and how far a cell moves toward their mean. */
export interface Box {
  radius: Pair;
  mirror: boolean;
  strength: number;
  range: Pair;
  /** False if it is certain that there is no hole. */
  holes: boolean;
}

/** With more cells in a box than this, rounding for one exact sum would cost visible precision. */
const MOST_IN_ONE_SUM = 2 ** 22;

/**
 * Moves each cell toward the mean of the others in its box. A sum slides down each column, and a
 * sum of those slides along the row, so the cost does not depend on the radius. What it changes is
 * added to `change`.
 */
export function boxMean(out: Field, input: Field, grid: Grid, box: Box, change?: Change): void {
  const span = grow(out, box.radius, grid);
  const across = new Axis(grid.width, box.radius[0], box.mirror);
  const down = new Axis(grid.height, box.radius[1], box.mirror);
  const cells = across.side * down.side;
  const rounder = rounderFor(box.range, 2 * cells);
  const roundTwice = cells > MOST_IN_ONE_SUM;
  const columns = new Columns(span.width, roundTwice ? rounderFor(box.range, down.side) : rounder);
  const slider = new Slider(out.x, out.width, span.x, across, box.strength, columns.rounder);
  // A mean of rounded heights can leave the range only if rounding moves one of its bounds.
  const mayStray = roundTwice || box.range.some((bound) => bound + rounder - rounder !== bound);
  const slack = Math.max(-box.range[0], box.range[1], 2 ** -120) * 2 ** -24;
  const counting = change && !mayStray ? { change, slack } : undefined;
  const nothing = new Float32Array(span.width);
  const rowAt = (y: number) => y < 0 ? nothing : rowOf(input, y, span);

  for (let y = span.y, last = Math.min(out.y + down.radius, grid.height - 1); y <= last; y++) {
    checkCancelled();
    const times = down.times(y, out.y);
    if (!box.holes && y < last && times === 1 && down.times(y + 1, out.y) === 1) {
      columns.addPair(rowAt(y), rowAt(++y));
    } else columns.add(rowAt(y), times);
  }
  for (let y = out.y; y < out.y + out.height; y++) {
    checkCancelled();
    if (y > out.y) columns.slide(rowAt(down.entering(y)), rowAt(down.leaving(y)), box.holes);
    const sums = roundTwice ? columns.sums.map((sum) => sum + rounder - rounder) : columns.sums;
    const holesInBlock = columns.holeCount > 0 ? columns.holesInBlock : undefined;
    const window = { sums, holes: columns.holes, holesInBlock, rows: down.cellsAt(y) };
    const after = rowOf(out, y), before = rowOf(input, y, out);
    slider.meanRow(after, before, window, counting);
    if (mayStray) holdWithin(after, box.range);
    if (mayStray && change) measureRow(after, before, change);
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

/** The columns of the window on one row. */
interface Window {
  sums: Float64Array;
  holes: Float64Array;
  /** Undefined if there is no hole at all. */
  holesInBlock?: Float64Array;
  rows: number;
}

/** Slides the window along a row of column sums. */
class Slider {
  /** How many times the first cell's window holds each column. */
  readonly #firstWindow: Float64Array;
  /** The cells whose window, and whose left neighbour's window, lie wholly on the map. */
  readonly #inner: Pair;
  /** The window's sum, and its number of holes. */
  readonly #running = new Float64Array(2);

  constructor(
    readonly x: number,
    width: number,
    readonly left: number,
    readonly axis: Axis,
    readonly strength: number,
    readonly rounder: number,
  ) {
    const length = Math.min(x + axis.radius + 1, axis.length) - left;
    this.#firstWindow = new Float64Array(length).map((_, i) => axis.times(left + i, x));
    const start = Math.min(width, Math.max(1, axis.radius + 1 - x));
    this.#inner = [start, Math.max(start, Math.min(width, axis.length - axis.radius - x))];
  }

  meanRow(out: Float32Array, row: Float32Array, window: Window, counting?: Counting): void {
    const { sums, holes, holesInBlock } = window;
    const { x, left, axis: { radius, side } } = this;
    const [start, end] = this.#inner;
    this.#running[0] = weighted(sums, this.#firstWindow);
    this.#running[1] = holesInBlock ? weighted(holes, this.#firstWindow) : 0;
    this.#anyCells(out, row, window, 0, start);
    let measured = 0;
    const measureTo = (to: number) =>
      counting && measureRow(out.subarray(measured, to), row.subarray(measured), counting.change);
    for (let i = start; i < end;) {
      const entering = x + i + radius - left;
      const block = Math.floor(entering / BLOCK);
      let next = holesInBlock ? Math.min(end, i + (block + 1) * BLOCK - entering) : end;
      if (this.#running[1] > 0 || holesInBlock?.[block]) {
        const cells = [out.subarray(i, next), row.subarray(i)] as const;
        holedCells(...cells, window, entering, side, this.#running, this.strength, this.rounder);
      } else if (counting && this.strength === 1 && next - i >= 4) {
        next -= (next - i) % 4;
        measureTo(i);
        countedCells(
          out.subarray(i, next),
          row.subarray(i),
          sums.subarray(entering),
          sums.subarray(entering - side),
          this.#running,
          1 / (window.rows * side - 1),
          this.rounder,
          counting,
        );
        measured = next;
      } else {
        innerCells(
          out.subarray(i, next),
          row.subarray(i),
          sums.subarray(entering),
          sums.subarray(entering - side),
          this.#running,
          1 - this.strength,
          this.strength / (window.rows * side - 1),
          this.rounder,
        );
      }
      i = next;
    }
    this.#anyCells(out, row, window, end, out.length);
    measureTo(out.length);
  }

  #anyCells(out: Float32Array, row: Float32Array, window: Window, start: number, end: number) {
    const { x, left, axis, strength, rounder } = this;
    const { sums, holes, rows } = window;
    let sum = this.#running[0], missing = this.#running[1];
    for (let i = start; i < end; i++) {
      const entering = i > 0 ? axis.entering(x + i) - left : -1;
      const leaving = i > 0 ? axis.leaving(x + i) - left : -1;
      if (entering >= 0) {
        sum += sums[entering];
        missing += holes[entering];
      }
      if (leaving >= 0) {
        sum -= sums[leaving];
        missing -= holes[leaving];
      }
      const others = rows * axis.cellsAt(x + i) - missing - 1;
      out[i] = towardMean(row[i], sum, others, strength, rounder);
    }
    this.#running[0] = sum;
    this.#running[1] = missing;
  }
}

function towardMean(
  height: number,
  sum: number,
  others: number,
  strength: number,
  rounder: number,
) {
  if (!(others > 0 && height === height)) return height;
  return (1 - strength) * height + strength / others * (sum - (height + rounder - rounder));
}

/** What `#anyCells` does where there is no edge. `entering` is the first cell's new column. */
const holedCells = hotLoop((
  out: Float32Array,
  row: Float32Array,
  { sums, holes, rows }: Window,
  entering: number,
  side: number,
  running: Float64Array,
  strength: number,
  rounder: number,
): void => {
  let sum = running[0], others = rows * side - running[1] - 1;
  for (let i = 0, k = entering | 0, count = out.length | 0; i < count; i++, k = k + 1 | 0) {
    sum += sums[k] - sums[k - side | 0];
    others -= holes[k] - holes[k - side | 0];
    out[i] = towardMean(row[i], sum, others, strength, rounder);
  }
  running[0] = sum;
  running[1] = rows * side - others - 1;
});

function weighted(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * values[i];
  return sum;
}
