// Builds landforms into the heights of a region.

import { insideOf } from "../../../lib/algorithms/shapes/coverage.ts";
import { BATCH } from "../../../lib/algorithms/ribs/points.ts";
import { eachBatch } from "../../../lib/algorithms/shapes/nearness.ts";
import { boxOf, segmentsIn } from "../../../lib/algorithms/shapes/segments.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import {
  between,
  type Grid,
  type Region,
  sampleOffset,
  squaresOf,
} from "../../../lib/core/grid.ts";
import type { Form, Forms } from "./forms.ts";
import { Relief } from "./relief.ts";

/** What the kernel needs besides the forms. */
export interface Settings {
  absolute: boolean;
  roughness: number;
  seed: number;
  metresPerUnit: number;
  /** The shorter side of the map's own cells. */
  cell: number;
}

/** The side of the blocks whose forms are looked up together, in cells. */
const BLOCK = 256;

/** Where two forms differ by less than about this share of their height, the valley is rounded. */
const FILLET = 1.6;

/** A form's segments near a block and, for a polygon, the row, start and end of each run inside. */
interface Part {
  segments: number[];
  runs: number[];
}

export function buildForms(out: Field, plan: Forms, settings: Settings, grid: Grid): void {
  let builder: Builder | undefined;
  for (const block of squaresOf(out, BLOCK)) {
    const parts = partsIn(plan, block, grid);
    if (parts.length > 0) (builder ??= new Builder(out, plan, settings, grid)).build(block, parts);
  }
}

/** The forms that may reach a block, in the order in which they were given. */
function partsIn(plan: Forms, block: Region, grid: Grid): [Form, Part][] {
  const parts = new Map<number, Part>();
  const partOf = (form: number) =>
    parts.get(form) ?? parts.set(form, { segments: [], runs: [] }).get(form)!;
  for (const n of segmentsIn(plan.skeleton, boxOf(block, grid))) {
    partOf(plan.owners[plan.skeleton.paths[n]]).segments.push(n);
  }
  insideOf(
    plan.polygons,
    block,
    grid,
    (y, start, end, form) => partOf(form).runs.push(y, start, end),
  );
  return [...parts].sort(([a], [b]) => a - b).map(([form, part]) => [plan.forms[form], part]);
}

class Builder {
  readonly #out: Field;
  readonly #plan: Forms;
  readonly #settings: Settings;
  readonly #grid: Grid;
  readonly #relief: Relief;
  /** For each cell of the block, and each of up and down: the change so far, and its share. */
  readonly #changes: Float64Array;
  readonly #inside: Uint8Array;
  /** The column and row of each place in a batch. */
  readonly #columns = new Float64Array(BATCH);
  readonly #rows = new Float64Array(BATCH);
  #block: Region;

  constructor(out: Field, plan: Forms, settings: Settings, grid: Grid) {
    const cells = Math.min(BLOCK, out.width) * Math.min(BLOCK, out.height);
    this.#out = this.#block = out, this.#plan = plan, this.#settings = settings, this.#grid = grid;
    this.#relief = new Relief(plan, settings);
    this.#changes = new Float64Array(4 * cells);
    this.#inside = new Uint8Array(cells);
  }

  /** Forms that merge come first. Those that set a level are then built over them, in order. */
  build(block: Region, parts: [Form, Part][]): void {
    const merges = ({ profile }: Form) => !this.#settings.absolute || profile === "ridge";
    this.#block = block;
    for (const [form, part] of parts) if (merges(form)) this.#addForm(form, part, true);
    const changes = this.#changes, { data } = this.#out;
    for (let y = block.y, k = 0; y < block.y + block.height; y++) {
      for (
        let at = indexOf(this.#out, block.x, y), end = at + block.width;
        at < end;
        at++, k += 4
      ) {
        if (changes[k] !== changes[k + 2]) data[at] += changes[k] - changes[k + 2];
      }
    }
    changes.fill(0);
    for (const [form, part] of parts) if (!merges(form)) this.#addForm(form, part, false);
  }

  #addForm(form: Form, { segments, runs }: Part, merges: boolean): void {
    const block = this.#block;
    const how = { sway: form.sway, everywhere: form.kind === "polygon" };
    const cover = (region: Region) =>
      eachBatch(
        this.#plan.skeleton,
        segments,
        region,
        this.#grid,
        how,
        (square, near) => this.#addSquare(form, square, near, merges),
      );
    if (form.kind !== "polygon") return cover(block);
    let left = Infinity, right = -Infinity;
    const mark = (value: number) => {
      for (let k = 0; k < runs.length; k += 3) {
        const at = indexOf(block, runs[k + 1], runs[k]);
        this.#inside.fill(value, at, at + runs[k + 2] - runs[k + 1]);
        left = Math.min(left, runs[k + 1]), right = Math.max(right, runs[k + 2]);
      }
    };
    if (runs.length === 0) return;
    mark(1);
    cover(between(left, runs[0], right, runs.at(-3)! + 1));
    mark(0);
  }

  #addSquare(form: Form, square: Region, segments: readonly number[], merges: boolean): void {
    const relief = this.#relief, block = this.#block, columns = this.#columns, rows = this.#rows;
    const offset = sampleOffset(this.#grid), [cellX, cellY] = this.#grid.cell;
    let count = 0;
    for (let y = square.y; y < square.y + square.height; y++) {
      for (let x = square.x; x < square.x + square.width; x++) {
        if (form.kind === "polygon" && !this.#inside[indexOf(block, x, y)]) continue;
        relief.x[count] = (x + offset) * cellX, relief.y[count] = (y + offset) * cellY;
        columns[count] = x, rows[count++] = y;
      }
    }
    if (count === 0) return;
    relief.visit(form, segments, count);

    const { absolute, metresPerUnit } = this.#settings, { data } = this.#out;
    for (let i = 0; i < count; i++) {
      const share = relief.share[i], at = indexOf(this.#out, columns[i], rows[i]);
      if (share === 0) continue;
      const height = relief.height[i] / metresPerUnit, gap = absolute ? height - data[at] : height;
      if (merges) {
        const k = 4 * indexOf(block, columns[i], rows[i]);
        if (gap > 0) this.#merge(k, share * gap, share);
        else if (gap < 0 && !absolute) this.#merge(k + 2, -share * gap, share);
      } else if (gap < 0 || (gap > 0 && form.profile !== "basin")) {
        data[at] = height - (1 - share) * gap;
      }
    }
  }

  /** A smooth maximum. Its fillet fades toward a crest, so nothing passes the higher form's top. */
  #merge(k: number, change: number, share: number): void {
    const changes = this.#changes, before = changes[k], free = (1 - changes[k + 1]) * (1 - share);
    const fillet = FILLET * Math.sqrt(free) * before * change / (before + change);
    const overlap = fillet - Math.abs(before - change);
    changes[k] = Math.max(before, change) + (overlap > 0 ? overlap * overlap / (4 * fillet) : 0);
    changes[k + 1] = 1 - free;
  }
}
