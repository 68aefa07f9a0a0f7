import { DrumlinError } from "../errors.ts";
import { hash } from "../maths/hash.ts";
import { copyRegion, type Field } from "../model/field.ts";
import { covers, type Region } from "../model/grid.ts";
import { counted } from "../text.ts";
import { MAX_TRIANGLES } from "./limits.ts";
import { PinnedDelatin } from "./pinned_delatin.ts";

/** How a region is simplified. */
export interface Simplifying {
  /** How far the mesh may lie above or below a cell, in the unit of the heights. */
  maxError: number;
  /** False if it is certain that there is no hole. */
  holes: boolean;
  /** Keeps every cell of the border, so that regions which share a row meet with no crack. */
  keepBorder?: boolean;
  /** Called now and then. It throws to cancel. */
  breathe(): Promise<void>;
}

/** Triangles between the centres of cells. */
export interface Triangulation {
  /** The map's column and row for each vertex. */
  cells: number[];
  /** Three vertices for each face, counter-clockwise from above. */
  triangles: number[];
}

/**
 * Simplifies a region of at least 2 × 2 cells. The square between four neighbouring centres is
 * ground if none of them is a hole, and half of it is ground if one is.
 */
export async function triangulate(
  field: Field,
  region: Region,
  { maxError, holes, keepBorder = false, breathe }: Simplifying,
): Promise<Triangulation> {
  const { width, height } = region;
  const own = cutOut(field, region), { data } = own;
  const isWhole = (x: number, y: number) => {
    const k = Math.floor(y) * width + Math.floor(x);
    return !holes || !Number.isNaN(data[k] + data[k + 1] + data[k + width] + data[k + width + 1]);
  };

  // An edge between two pinned neighbours is in every Delaunay triangulation. So with the rims of
  // holes pinned, each triangle lies either all on whole squares or all off them.
  const { pins, halves } = holes ? rimsOf(own) : { pins: [], halves: [] };
  if (keepBorder) {
    for (let x = 0; x < width; x++) pins.push(x, (height - 1) * width + x);
    for (let y = 0; y < height; y++) pins.push(y * width, y * width + width - 1);
  }
  const tin = new PinnedDelatin(data, width, height);
  tin.start(coarseToFine(pins), isWhole);
  for (let steps = 1; tin.getMaxError() > maxError; steps++) {
    tin.refine();
    if (tin.triangles.length > 3 * MAX_TRIANGLES) throw tooMany("raise max-error or lower");
    if (steps % 4096 === 0) await breathe();
  }

  const result: Triangulation = { cells: [], triangles: [] };
  const numbers = new Uint32Array(width * height);
  const add = (x: number, y: number) => {
    const k = y * width + x;
    numbers[k] ||= result.cells.push(region.x + x, region.y + y) / 2;
    result.triangles.push(numbers[k] - 1);
  };
  const { coords, triangles } = tin;
  for (let k = 0; k < triangles.length; k += 3) {
    const a = 2 * triangles[k], b = 2 * triangles[k + 1], c = 2 * triangles[k + 2];
    const x = (coords[a] + coords[b] + coords[c]) / 3;
    if (!isWhole(x, (coords[a + 1] + coords[b + 1] + coords[c + 1]) / 3)) continue;
    add(coords[a], coords[a + 1]);
    add(coords[b], coords[b + 1]);
    add(coords[c], coords[c + 1]);
  }
  for (const cell of halves) add(cell % width, Math.floor(cell / width));
  return result;
}

function cutOut(field: Field, region: Region): Field {
  if (covers(region, field)) return field;
  const part = { ...region, data: new Float32Array(region.width * region.height) };
  copyRegion(part, field);
  return part;
}

/** The cells that touch a hole, and the corners of each half square. */
function rimsOf({ data, width, height }: Field): { pins: number[]; halves: number[] } {
  const pins: number[] = [], halves: number[] = [];
  const pinned = new Uint8Array(data.length);
  for (let y = 0; y + 1 < height; y++) {
    for (let k = y * width; k + 1 < (y + 1) * width; k++) {
      if (!Number.isNaN(data[k] + data[k + 1] + data[k + width] + data[k + width + 1])) continue;
      const ground = [k, k + width, k + width + 1, k + 1].filter((at) => !Number.isNaN(data[at]));
      if (ground.length === 3) halves.push(...ground);
      for (const cell of ground) if (pinned[cell]++ === 0) pins.push(cell);
    }
    if (2 * pins.length > MAX_TRIANGLES) throw tooMany("fill the holes or lower");
  }
  return { pins, halves };
}

/**
 * Each cell once, in rounds that double in size. Chance picks the round, which keeps edge flips
 * few, and a round keeps the cells' order, which keeps the walk from one to the next short.
 */
function coarseToFine(cells: number[]): number[] {
  const rounds: number[][] = Array.from({ length: 33 }, () => []);
  for (const cell of new Set(cells)) rounds[32 - Math.clz32(hash(0, cell))].push(cell);
  return rounds.flat();
}

function tooMany(advice: string): DrumlinError {
  return new DrumlinError(
    `the surface is past the limit of ${counted(MAX_TRIANGLES, "triangle")}; ${advice} resolution`,
  );
}
