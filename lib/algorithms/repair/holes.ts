import { firstFrom } from "../search.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Grid } from "../../core/grid.ts";
import { counted } from "../../core/text.ts";

// Holes that share a side form a patch. One that reaches the map's edge is the outside, and any
// other is a void. Patches are found by union-find on the runs of two rows at a time.

/** How a map's holes divide into inner voids and the outside. */
export interface Holes {
  /** The number of voids. */
  voids: number;
  /** The cells in all voids. */
  voidCells: number;
  /** The cells in the largest void. */
  largestVoid: number;
  /** The cells that are joined to the map's edge. */
  outsideCells: number;
  /**
   * True if the outside runs along the edge, as an empty border or a sea does, and is no mere nick.
   */
  border: boolean;
}

interface Patch {
  /** The patch that it has been merged into. */
  parent?: Patch;
  cells: number;
  /** Its cells on the map's edge. */
  edge: number;
  /** The last row that has a run of it, or Infinity once it is counted. */
  row: number;
  /** The bounds of its runs, until it is known whether they are kept. */
  bounds?: number[];
}

interface HoleRun {
  start: number;
  end: number;
  patch: Patch;
}

/** Which holes to list, and where to count the memory that the list takes. */
interface Keeping extends Pick<Tools, "reserve"> {
  /** Voids with more cells than this are listed, as is the outside. */
  largest: number;
}

/** A border takes this share of the cells on the map's edge, and at least this many. */
const [BORDER_SHARE, BORDER_CELLS] = [0.02, 8];

const BOUNDS_AT_ONCE = 2 ** 16;

/** Scans a map for its voids and its outside, in memory that grows only with its width. */
export function findHoles(input: Input, { breathe }: Pick<Tools, "breathe">): Promise<Holes> {
  return input.once("holes", async () => {
    const labeller = new HoleLabeller(input.grid);
    for await (const { rows, field } of input.holes ? input.strips() : []) {
      for (let y = rows.y; y < rows.y + rows.height; y++) {
        labeller.addRow(rowOf(field, y, rows));
        if (y % 64 === 63) await breathe();
      }
    }
    return labeller.holes;
  });
}

/** "40 cells in 3 voids, the largest of 30, and 900 cells outside", of a map that has holes. */
export function describeHoles({ voids, voidCells, largestVoid, outsideCells }: Holes): string {
  const largest = voids > 1 ? ` (the largest has ${counted(largestVoid, "cell")})` : "";
  const inner = voids
    ? `${counted(voidCells, "cell")} in ${counted(voids, "inner void")}${largest}`
    : "no inner void";
  if (outsideCells === 0) return inner;
  return `${inner}, and ${counted(outsideCells, "cell")} outside, joined to the map's edge`;
}

/** Takes every row of a map, from the top, and sorts its holes into patches. */
export class HoleLabeller {
  /** The figures, which are whole after the last row. */
  readonly holes: Holes = {
    voids: 0,
    voidCells: 0,
    largestVoid: 0,
    outsideCells: 0,
    border: false,
  };
  readonly #grid: Grid;
  readonly #keeping?: Keeping;
  readonly #kept: number[] = [];
  #above: HoleRun[] = [];
  #y = 0;
  #boundsHeld = 0;
  #boundsReserved = BOUNDS_AT_ONCE;

  constructor(grid: Grid, keeping?: Keeping) {
    this.#grid = grid;
    this.#keeping = keeping;
  }

  /** Where each kept run starts and ends, as rising numbers y × width + x. */
  keptRuns(): Float64Array {
    return Float64Array.from(this.#kept).sort();
  }

  addRow(row: Float32Array): void {
    const above = this.#above, runs: HoleRun[] = [], y = this.#y++;
    for (let x = row.includes(NaN) ? 0 : row.length, k = 0; x < row.length; x++) {
      if (!Number.isNaN(row[x])) continue;
      const start = x;
      while (x < row.length && Number.isNaN(row[x])) x++;
      while (k < above.length && above[k].end <= start) k++;
      let patch: Patch | undefined;
      for (let n = k; n < above.length && above[n].start < x; n++) {
        patch = merged(patch, rootOf(above[n].patch));
      }
      patch ??= { parent: undefined, cells: 0, edge: 0, row: y, bounds: this.#keeping && [] };
      this.#addRun(patch, start, x, y);
      runs.push({ start, end: x, patch });
    }
    for (const run of runs) (run.patch = rootOf(run.patch)).row = y;
    this.#closeBefore(y, above);
    if (y === this.#grid.height - 1) this.#closeBefore(y + 1, runs);
    this.#above = runs;
  }

  #addRun(patch: Patch, start: number, end: number, y: number): void {
    const { width, height } = this.#grid;
    patch.cells += end - start;
    patch.edge += y === 0 || y === height - 1 ? end - start : +(start === 0) + +(end === width);
    if (!patch.bounds) return;
    patch.bounds.push(y * width + start, y * width + end);
    if ((this.#boundsHeld += 2) <= this.#boundsReserved) return;
    this.#boundsReserved += BOUNDS_AT_ONCE;
    // Each is held in a growing array, in the sorted list, and in the threads' copies of that.
    this.#keeping!.reserve(32 * BOUNDS_AT_ONCE, "the holes to leave have very ragged outlines");
  }

  /** Counts the patches of some runs that do not go on into row `y`. */
  #closeBefore(y: number, runs: HoleRun[]): void {
    const { holes } = this, { width, height } = this.#grid;
    for (const run of runs) {
      const patch = rootOf(run.patch), { cells, edge, bounds } = patch;
      if (patch.row >= y) continue;
      patch.row = Infinity;
      if (edge > 0) {
        holes.outsideCells += cells;
        holes.border ||= edge >= Math.max(BORDER_CELLS, BORDER_SHARE * 2 * (width + height));
      } else {
        holes.voids++;
        holes.voidCells += cells;
        holes.largestVoid = Math.max(holes.largestVoid, cells);
      }
      if (!bounds) continue;
      if (edge > 0 || cells > this.#keeping!.largest) append(this.#kept, bounds);
      else this.#boundsHeld -= bounds.length;
    }
  }
}

/** Writes a value into the cells of a field that lie in runs from {@linkcode HoleLabeller}. */
export function fillRuns(out: Field, runs: Float64Array, mapWidth: number, value: number): void {
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y), origin = y * mapWidth + out.x;
    for (let k = firstFrom(runs, origin) & ~1; runs[k] < origin + row.length; k += 2) {
      row.fill(value, Math.max(0, runs[k] - origin), runs[k + 1] - origin);
    }
  }
}

function rootOf(patch: Patch): Patch {
  while (patch.parent) patch = patch.parent;
  return patch;
}

/**
 * Union by size: the smaller patch joins the larger, so paths stay short and few bounds are copied.
 */
function merged(a: Patch | undefined, b: Patch): Patch {
  if (!a || a === b) return b;
  const [small, large] = a.cells < b.cells ? [a, b] : [b, a];
  small.parent = large;
  large.cells += small.cells;
  large.edge += small.edge;
  if (small.bounds) append(large.bounds!, small.bounds);
  small.bounds = undefined;
  return large;
}

function append(to: number[], from: number[]): void {
  for (const bound of from) to.push(bound);
}
