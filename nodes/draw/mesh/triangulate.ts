import { sharedInts } from "../../../lib/core/portable.ts";
import { checkCancelled } from "../../../lib/engine/bands.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { DrumlinError } from "../../../lib/core/errors.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { counted } from "../../../lib/core/text.ts";
import { type Layout, simplifyBlock, type Triangulation } from "./block.ts";
import { blocksOf } from "./blocks.ts";
import { joined } from "./join.ts";
import { MAX_TRIANGLES } from "./limits.ts";
import { allowsOf, type ShoreRule } from "./shores.ts";

/** How a region is simplified. */
export interface Simplifying extends Pick<Tools, "parallel" | "breathe"> {
  /** How far the mesh may lie above or below a cell, in the unit of the heights. */
  maxError: number;
  /** In place of `maxError`: the heights that ground or water may have beside the other. */
  shores?: ShoreRule;
  /** Cells that must be vertices, counted row by row within the region. */
  pins?: readonly number[];
  /** False if it is certain that there is no hole. */
  holes: boolean;
  /** Keeps every cell of the border, so that regions which share a row meet with no crack. */
  keepBorder?: boolean;
  budget?: Budget;
}

/** The memory for a surface. */
export interface Budget {
  /** The most triangles that could fit. */
  most: number;
  /** Takes memory for so many triangles and pinned cells in all, or throws. */
  take(triangles: number, pins: number): void;
}

/** What a thread needs to simplify blocks. */
interface Work extends Layout, Pick<Simplifying, "maxError" | "shores"> {
  field: Field;
  region: Region;
  /** In shared memory: the triangles and the pins of all blocks so far. */
  counts: Int32Array;
  /** All threads give up when there are more triangles than this. */
  most: number;
}

/** What a usual block takes, besides its cells and the faces that it gives. */
export const BLOCK_BYTES = 2 ** 22;

/** A block of more cells may take too long for the thread that has to hear of a cancellation. */
const QUICK_CELLS = 2 ** 19;

/**
 * Simplifies a region of at least 2 × 2 cells. The square between four neighbouring centres is
 * ground if none of them is a hole, and half of it is ground if one is.
 */
export async function triangulate(
  field: Field,
  region: Region,
  { maxError, shores, pins = [], holes, keepBorder = false, budget, parallel, breathe }:
    Simplifying,
): Promise<Triangulation> {
  const allows = shores && allowsOf(shores);
  const blocks = await blocksOf({ field, region, maxError, allows }, breathe);
  const counts = sharedInts(2), most = Math.min(budget?.most ?? Infinity, MAX_TRIANGLES);
  const work = { field, region, maxError, shores, blocks, pins, holes, keepBorder, counts, most };
  let parts: (Triangulation | undefined)[];
  if (blocks.length === 1) {
    const steps = countedBlock(region, work);
    let step;
    while (!(step = steps.next()).done) await breathe();
    parts = [step.value];
  } else {
    // A row stands for a block, and is as long as the largest has cells.
    const width = Math.max(...blocks.map(({ width, height }) => width * height));
    const rows = { x: 0, y: 0, width, height: blocks.length };
    const split = { rows: 1, scratch: BLOCK_BYTES, slow: width > QUICK_CELLS };
    parts = await parallel(simplifying, rows, work, split);
  }
  const triangles = Math.min(counts[0], most + 1);
  if (triangles <= MAX_TRIANGLES) budget?.take(triangles, counts[1]);
  if (triangles > most) {
    const isMostlyRims = holes && 3 * counts[1] > counts[0];
    throw tooMany(isMostlyRims ? "fill the holes or lower" : "raise max-error or lower");
  }
  return parts.length === 1
    ? parts[0]!
    : await joined(parts as Triangulation[], blocks, region, breathe);
}

/** Simplifies the block whose number is the band's row. */
export const simplifying: Kernel<Work, Triangulation | undefined> = kernel(
  import.meta.url,
  ({ y }, work) => {
    const steps = countedBlock(work.blocks[y], work);
    let step;
    while (!(step = steps.next()).done) checkCancelled();
    return step.value;
  },
);

/** Simplifies a block in steps, and adds it to the counts. Gives nothing once those are too high. */
function* countedBlock(block: Region, work: Work): Generator<void, Triangulation | undefined> {
  const { field, region, maxError, shores, counts, most } = work, told = [0, 0];
  const heights = { field, region, maxError, allows: shores && allowsOf(shores) };
  const steps: Generator<number[] | void, Triangulation | undefined> = simplifyBlock(
    heights,
    block,
    work,
  );
  try {
    while (Atomics.load(counts, 0) <= most) {
      const step = steps.next();
      if (step.done) return step.value;
      for (const [k, count] of (step.value ?? []).entries()) {
        // Counts only rise, so the order of the blocks cannot decide whether they pass the limit.
        if (count <= told[k]) continue;
        Atomics.add(counts, k, count - told[k]);
        told[k] = count;
      }
      yield;
    }
  } finally {
    steps.return(undefined);
  }
}

/** The error for a surface past the limit. */
export function tooMany(advice: string): DrumlinError {
  return new DrumlinError(
    `the surface is past the limit of ${counted(MAX_TRIANGLES, "triangle")}; ${advice} resolution`,
  );
}
