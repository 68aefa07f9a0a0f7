// Goes from the input's cells to the result's, level by level. Each level is at most twice as fine
// as the last, adds the octave that was missing, and is then held to the measured means.

import { copyRegion, type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import { between, type Region } from "../../../lib/core/grid.ts";
import { hash } from "../../../lib/core/hash.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { checkCancelled } from "../../../lib/engine/bands.ts";
import { JOIN_REACH, joinCreases, SHARPEN_REACH, sharpenCreases } from "./creases.ts";
import { enlarge, ENLARGE_REACH } from "./enlarge.ts";
import { divided, widened } from "./fields.ts";
import { cutGullies, GULLY_REACH, varyRoughness } from "./gullies.ts";
import { RESTORE_REACH, restoreMeans } from "./means.ts";
import { measure, MEASURE_REACH } from "./measured.ts";

/** What a thread needs to enlarge some of a map. */
export interface Work {
  readonly out: Field;
  readonly input: Field;
  /** All the input's cells. */
  readonly whole: Region;
  readonly factor: number;
  readonly detail: number;
  readonly seed: number;
  /** A cell's width over its height, on the ground. */
  readonly aspect: number;
}

/** One level. Its margins are in the input's cells, around those that are wanted. */
interface Level {
  /** Its cells along the side of one of the input's. */
  readonly parts: number;
  /** Those of the level before. */
  readonly before: number;
  /** The steps of `joinCreases`. */
  readonly joins: number;
  /** How much of an octave of detail it adds. */
  readonly octave: number;
  /** The margin that it works on, and the margin that it must get right. */
  readonly worked: number;
  readonly kept: number;
}

/** A band is worked on in blocks of at most this many cells a side, which bounds the memory. */
export const BLOCK = 1024;

/**
 * The levels, coarsest first. Two parts come twice, first with no detail: the beads along a crease
 * are as large as the input's cells, and take two rounds to go.
 */
function levelsOf(factor: number): Level[] {
  const levels: Level[] = [];
  let kept = 0;
  function add(before: number, parts: number, joins: number, octave: number): void {
    const reach = JOIN_REACH + joins + (octave > 0 ? SHARPEN_REACH + GULLY_REACH : 0);
    const worked = kept + RESTORE_REACH + Math.ceil(reach / parts);
    levels.unshift({ parts, before, joins, octave, worked, kept });
    kept = worked + (before < parts ? Math.ceil(ENLARGE_REACH / before) : 0);
  }
  for (let parts = factor, before; parts > 2; parts = before) {
    before = Math.ceil(parts / 2);
    add(before, parts, 2, Math.sqrt(parts / before - 1));
  }
  add(2, 2, 6, 1);
  add(1, 2, 6, 0);
  return levels;
}

/** How many of the input's cells around a cell its new cells depend on. */
export function reachOf(factor: number): number {
  return levelsOf(factor)[0].worked + ENLARGE_REACH + MEASURE_REACH;
}

/** The bytes that a thread allocates for a block of a region. */
export function scratchOf({ width, height }: Region, factor: number): number {
  const [across, down] = [width, height].map((side) => Math.min(side, BLOCK) / factor + 2);
  const area = (margin: number) => (across + 2 * margin) * (down + 2 * margin);
  const levels = levelsOf(factor).map(({ parts, worked }) => parts * parts * area(worked));
  // Four spares, three fields for each level, and about 20 for measuring.
  const floats = 4 * Math.max(...levels) + 3 * levels.reduce((sum, cells) => sum + cells);
  return Math.ceil(4 * (floats + 20 * area(reachOf(factor))));
}

/** The input's cells that lie under a region of the result. */
export function cellsUnder({ x, y, width, height }: Region, factor: number): Region {
  const [left, top] = [x, y].map((start) => Math.floor(start / factor));
  return between(left, top, Math.ceil((x + width) / factor), Math.ceil((y + height) / factor));
}

/** Fills a band of the result. */
export const descending: Kernel<Work, void> = kernel(import.meta.url, (band, work) => {
  const [across, down] = [band.width, band.height].map((cells) => Math.ceil(cells / BLOCK));
  const x = (i: number) => band.x + Math.floor(i * band.width / across);
  const y = (j: number) => band.y + Math.floor(j * band.height / down);
  for (let j = 0; j < down; j++) {
    for (let i = 0; i < across; i++) descend(between(x(i), y(j), x(i + 1), y(j + 1)), work);
  }
}, "upres.descending");

function descend(block: Region, work: Work): void {
  const { out, input, whole, factor, detail, seed, aspect } = work,
    cells = cellsUnder(block, factor);
  const measured = measure(input, whole, widened(cells, reachOf(factor) - MEASURE_REACH));
  varyRoughness(measured.roughness, seed);
  const levels = levelsOf(factor);
  const regions = levels.map(({ parts, worked }) => divided(widened(cells, worked), parts));
  const most = Math.max(...regions.map(({ width, height }) => width * height));
  const arrays = [0, 1, 2, 3].map(() => new Float32Array(most));
  let ground = measured.heights;
  for (const [n, { parts, before, joins, octave, kept }] of levels.entries()) {
    checkCancelled();
    if (before < parts) ground = enlarge(ground, before, parts, regions[n]);
    const spares = arrays.map((array) => array.subarray(0, ground.data.length));
    joinCreases(ground, joins, spares);
    const amount = detail * octave;
    if (amount > 0) {
      sharpenCreases(ground, Math.min(amount, 1), spares);
      checkCancelled();
      const roughness = enlarge(measured.roughness, 1, parts, ground).data;
      cutGullies(ground, roughness, { seed: hash(~seed, parts), aspect, amount, parts }, spares);
    }
    checkCancelled();
    ground = restoreMeans(ground, parts, widened(cells, kept), measured);
  }
  copyRegion(out, ground, block);
  for (let y = block.y; y < block.y + block.height; y++) {
    const row = rowOf(out, y, block), under = indexOf(input, 0, Math.floor(y / factor));
    for (let x = cells.x; x < cells.x + cells.width; x++) {
      if (!Number.isNaN(input.data[under + x])) continue;
      row.fill(NaN, Math.max(0, x * factor - block.x), (x + 1) * factor - block.x);
    }
  }
}
