import { type Kernel, kernel } from "../../core/kernel.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { mayReach, type Paint, paintOn } from "../shapes/paint.ts";
import type { Tools } from "../../core/definition.ts";
import { copyRegion, type Field, indexOf, rowOf } from "../../core/field.ts";
import { type Grid, grow, type Region, squaresOf } from "../../core/grid.ts";
import { Patch } from "./patch.ts";
import { roughest, type Threshold, thresholdsInRow } from "./threshold.ts";

/** Smoothing of the cells that are over a threshold. */
export interface Relaxation {
  threshold: Threshold;
  iterations: number;
  /** If given, only cells under it change. */
  brush?: Paint;
}

interface Pass {
  to: Field;
  from: Field;
  grid: Grid;
  threshold: Threshold;
  brush?: Paint;
}

/** Iterations that a tile runs in the cache before the threads share their results. */
const ROUND = 10;

/** Past this width of a map, or this many segments of strokes, a band takes long. */
const [SLOW_WIDTH, SLOW_SEGMENTS] = [4096, 256];

/** How far a change can travel: two cells in the pass for spikes, and two in each iteration. */
export function relaxationReach(iterations: number): number {
  return 2 + 2 * iterations;
}

/** The fields that hold the rounds before the last. */
export function relaxationScratch(iterations: number): number {
  return Math.min(2, Math.ceil(iterations / ROUND) - 1);
}

/** Fills `out`. If no cell changes, returns the largest value that the threshold was put to. */
export async function relax(
  out: Field,
  { input, grid, parallel, borrowField }: Tools & { input: Field; grid: Grid },
  { threshold, iterations, brush }: Relaxation,
): Promise<number | undefined> {
  const spares: Field[] = [];
  const pass = { grid, threshold, brush };
  const slow = out.width > SLOW_WIDTH || (brush?.lines.reaches.length ?? 0) > SLOW_SEGMENTS;
  let from = input;
  let changed = false;
  for (let done = 0; from !== out; done += ROUND) {
    const count = Math.min(ROUND, iterations - done);
    const margin = 2 * (iterations - done - count);
    const region = grow(out, [margin, margin], grid);
    const to = margin === 0 ? out : spares[done / ROUND % 2] ??= borrowField(region);
    const round = { ...pass, to, from, count, margin, spikesFirst: done === 0 };
    const moving = await parallel(relaxing, region, round, {
      reach: 3 * relaxationReach(count),
      slow,
    });
    changed ||= moving.includes(true);
    if (!moving.includes(true) && to !== out) copyRegion(out, to);
    from = moving.includes(true) ? to : out;
  }
  const last = { ...pass, to: out, from: input };
  if (brush) changed = (await parallel(brushing, out, last, { slow })).includes(true);
  if (changed) return undefined;
  return (await parallel(surveying, out, last, { slow })).reduce((a, b) => Math.max(a, b));
}

/** Runs one round on a band. Returns whether a cell may have changed. */
export const relaxing: Kernel<
  Pass & { count: number; margin: number; spikesFirst: boolean },
  boolean
> = kernel(import.meta.url, (band, pass) => {
  const { to, from, grid, threshold, count, margin, spikesFirst } = pass;
  const halo = spikesFirst ? relaxationReach(count) : 2 * count;
  let memory = new Float32Array();
  let changed = false;
  if (pass.brush) copyRegion(to, from, band);
  for (const tile of tilesOf(band, pass, margin)) {
    const region = grow(tile, [halo, halo], grid);
    const cells = (region.width + 2) * (region.height + 2);
    if (memory.length < cells) memory = new Float32Array(cells);
    const patch = new Patch(from, region, threshold, memory);
    changed = patch.relax(count, spikesFirst, tile) || changed;
    copyRegion(to, patch.field, tile);
  }
  return changed;
}, "relax.relaxing");

/** Takes a band back toward its input wherever the paint is thin. Returns whether a cell changed. */
export const brushing: Kernel<Pass, boolean> = kernel(import.meta.url, (band, pass) => {
  const { to, from, grid, brush } = pass;
  let changed = false;
  // Earlier rounds smoothed beyond the strokes, so every tile is visited.
  for (const tile of squaresOf(band, BRUSH_TILE)) {
    checkCancelled();
    if (!mayReach(brush!, tile, grid)) {
      copyRegion(to, from, tile);
      continue;
    }
    const paint = paintOn(tile, brush!, grid);
    for (let j = 0; j < tile.height; j++) {
      const after = rowOf(to, tile.y + j, tile), before = rowOf(from, tile.y + j, tile);
      for (let i = 0; i < tile.width; i++) {
        const move = paint[j * tile.width + i] * (after[i] - before[i]);
        after[i] = move ? before[i] + move : before[i];
        if (move) changed = true;
      }
    }
  }
  return changed;
}, "relax.brushing");

/** The largest value in a band that the threshold is compared with, or −1 for no cell. */
export const surveying: Kernel<Pass, number> = kernel(import.meta.url, (band, pass) => {
  const { from: { data, width }, from, grid } = pass;
  // The input has a margin wherever the grid goes on.
  const right = from.x + width - 1, bottom = from.y + from.height - 1;
  let best = -1;
  for (const tile of tilesOf(band, pass, 0)) {
    const paint = pass.brush && paintOn(tile, pass.brush, grid);
    for (let y = tile.y; y < tile.y + tile.height; y++) {
      const runs = thresholdsInRow(pass.threshold, [tile.x, y], tile.width);
      for (let x = tile.x, k = indexOf(from, x, y), run = 0; x < tile.x + tile.width; x++, k++) {
        if (x === runs[run].end) run++;
        if (paint && paint[indexOf(tile, x, y)] === 0) continue;
        const height = data[k], { threshold } = runs[run];
        const west = x > from.x ? data[k - 1] : NaN, east = x < right ? data[k + 1] : NaN;
        const north = y > from.y ? data[k - width] : NaN;
        const south = y < bottom ? data[k + width] : NaN;
        best = roughest(Math.max(best, 0), height - west, east - height, threshold, 0);
        best = roughest(best, height - north, south - height, threshold, 1);
      }
    }
  }
  return best;
}, "relax.surveying");

const TILE = 512;
const BRUSH_TILE = 96;

/** The tiles of a band that have work: all, or those within a margin of the brush. */
function* tilesOf(band: Region, { brush, grid }: Pass, margin: number) {
  for (const tile of squaresOf(band, brush ? BRUSH_TILE : TILE)) {
    checkCancelled();
    if (!brush || mayReach(brush, grow(tile, [margin, margin], grid), grid)) yield tile;
  }
}
