/*
 * Ground and water are simplified apart, yet must not change places at any cell, or a shallow river
 * would be buried and a beach flooded. So each cell gives each mesh a span of heights to keep
 * within, and the two spans do not overlap.
 */

import { spreadNearest } from "../../../lib/algorithms/nearest.ts";
import { type WaterLevel, waterRow } from "../../../lib/algorithms/water_level.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import type { Pair, Region } from "../../../lib/core/grid.ts";
import type { Resource } from "../../../lib/core/portable.ts";
import { giveBuffer, takeBuffer } from "../../../lib/engine/buffers.ts";
import type { Allows } from "./cuts.ts";
import type { Breathe } from "./steps.ts";

/** The water that a mesh has been told of. */
export interface Water {
  level: WaterLevel;
  surface?: Input;
}

/** What `Shores` asks of one of the two meshes, as plain data. */
export interface ShoreRule {
  mesh: "ground" | "water";
  kinds: Uint8Array;
  vertices: Field;
  ground: Field;
  levels: Field;
  error: number;
}

/** What a cell is. A shore is dry, and has water among its eight neighbours. */
export const DRY = 0, SHORE = 1, SLOPING = 2, LEVEL = 3;

/** What `Shores` takes for each cell, while it is made. */
export const SHORES_BYTES = 13;

/** Shares of the allowed error: how far water may stray, and how far under it a bed stays. */
const LEVEL_ERROR = 0.01, SLOPING_ERROR = 0.2, CLEARANCE = 0.25;

/** The water's height over each cell of an area, or NaN. */
export async function levelsOver(
  area: Region,
  ground: Field,
  { level, surface }: Water,
  breathe: Breathe,
): Promise<Field> {
  const levels = { ...area, data: pooledFloats(area.width * area.height) };
  const fill = (water?: Field) =>
    eachRow(area, breathe, (y) => waterRow(rowOf(levels, y), ground, water, level, y, area));
  await (surface ? surface.window(area, fill) : fill());
  return levels;
}

/** The higher of the ground and the water in an area, and which cells are water. */
export async function flooded(
  area: Region,
  ground: Field,
  water: Water,
  breathe: Breathe,
): Promise<Field & { wet: Uint8Array }> {
  const top = await levelsOver(area, ground, water, breathe), wet = new Uint8Array(top.data.length);
  await eachRow(area, breathe, (y) => {
    const row = rowOf(top, y), heights = rowOf(ground, y, area), start = indexOf(top, area.x, y);
    for (let i = 0; i < row.length; i++) {
      if (Number.isNaN(row[i])) row[i] = heights[i];
      else wet[start + i] = 1;
    }
  });
  return { ...top, wet };
}

/** The lowest height of a whole map with its water on it. */
export async function lowestFlooded(
  input: Input,
  water: Water,
  { breathe }: Tools,
): Promise<number> {
  const row = new Float32Array(input.grid.width), beside = water.surface && [water.surface];
  let lowest = Infinity;
  for await (const { rows, field, others } of input.strips({ beside })) {
    await eachRow(rows, breathe, (y) => {
      const heights = rowOf(field, y, rows);
      waterRow(row, field, others[0], water.level, y, rows);
      for (let i = 0; i < row.length; i++) {
        const top = Number.isNaN(row[i]) ? heights[i] : row[i];
        if (top < lowest) lowest = top;
      }
    });
  }
  return lowest;
}

/** Where the ground and the water of an area may lie. Cells are the map's columns and rows. */
export class Shores implements Resource {
  readonly kinds: Uint8Array;
  /** Heights for the ground's vertices, and after `toWater` for the water's. */
  readonly vertices: Field;
  readonly #ground: Field;
  /** The level of the water on each cell or, if it is dry, of the nearest. */
  readonly #levels: Field;
  readonly #error: number;

  /** Takes over `levels`, from `levelsOver`. Nothing if there is no water in them. */
  static async of(
    ground: Field,
    levels: Field,
    cell: Pair,
    maxError: number,
    breathe: Breathe,
  ): Promise<Shores | undefined> {
    if (levels.data.every(Number.isNaN)) return void release(levels.data);
    const shores = new Shores(ground, levels, maxError), { vertices, kinds } = shores;
    await eachRow(levels, breathe, (y) => shores.#sortRow(y - levels.y));
    for (let k = 0; k < kinds.length; k++) {
      if (kinds[k] === SHORE) levels.data[k] = vertices.data[k];
    }
    await spreadNearest(levels, vertices.data, cell, breathe);
    // A bed at the water's very level would flicker through it.
    await shores.#setVertices(
      breathe,
      (height, level, kind) => kind > SHORE ? Math.min(height, level - maxError / 2) : height,
    );
    return shores;
  }

  private constructor(ground: Field, levels: Field, maxError: number) {
    this.#ground = ground;
    this.#levels = levels;
    this.#error = maxError;
    this.kinds = new Uint8Array(takeBuffer(levels.data.length), 0, levels.data.length);
    this.vertices = { ...levels, data: pooledFloats(levels.data.length) };
  }

  dispose(): void {
    release(this.kinds, this.vertices.data, this.#levels.data);
  }

  /** What the mesh of the ground, or after `toWater` that of the water, must keep to. */
  ruleFor(mesh: ShoreRule["mesh"]): ShoreRule {
    const { kinds, vertices } = this;
    return {
      mesh,
      kinds,
      vertices,
      ground: this.#ground,
      levels: this.#levels,
      error: this.#error,
    };
  }

  /** Makes `vertices` the water's. They go on level under a bank, and dive under lower ground. */
  async toWater(breathe: Breathe): Promise<void> {
    const under = 1.1 * this.#error, area = this.#levels;
    let deepest = Infinity;
    await eachRow(area, breathe, (y) => {
      for (const height of rowOf(this.#ground, y, area)) if (height < deepest) deepest = height;
    });
    await this.#setVertices(
      breathe,
      (height, level, kind) =>
        kind > SHORE || height >= level ? level : (kind === SHORE ? height : deepest) - under,
    );
  }

  async #setVertices(
    breathe: Breathe,
    heightOf: (height: number, level: number, kind: number) => number,
  ): Promise<void> {
    const area = this.#levels, { data } = this.vertices;
    await eachRow(area, breathe, (y) => {
      const heights = rowOf(this.#ground, y, area);
      for (let i = 0, k = indexOf(area, area.x, y); i < heights.length; i++, k++) {
        data[k] = Number.isNaN(heights[i])
          ? NaN
          : heightOf(heights[i], area.data[k], this.kinds[k]);
      }
    });
  }

  /** Finds the kinds of a row's cells, and leaves the mean level beside a shore in `vertices`. */
  #sortRow(j: number): void {
    const { width, height, data } = this.#levels;
    const top = Math.max(j - 1, 0), bottom = Math.min(j + 1, height - 1);
    for (let i = 0, k = j * width; i < width; i++, k++) {
      let sum = 0, count = 0, alike = 0;
      for (let row = top; row <= bottom; row++) {
        const end = row * width + Math.min(i + 1, width - 1);
        for (let n = row * width + Math.max(i - 1, 0); n <= end; n++) {
          if (Number.isNaN(data[n])) continue;
          sum += data[n], count++;
          if (data[n] === data[k]) alike++;
        }
      }
      this.kinds[k] = count === 0 ? DRY : alike === 0 ? SHORE : alike < count ? SLOPING : LEVEL;
      this.vertices.data[k] = sum / count;
    }
  }
}

/** Makes the function that tells whether a mesh may pass a cell at some height. */
export function allowsOf({ mesh, kinds, vertices, ground, levels, error }: ShoreRule): Allows {
  /** The lowest that the ground's mesh may be on a dry cell. */
  const floor = (height: number, level: number) =>
    Math.max(height - error, height >= level ? level + (height - level) / 4 : -Infinity);
  if (mesh === "ground") {
    return (x, y, z) => {
      const k = indexOf(levels, x, y), level = levels.data[k];
      const height = ground.data[indexOf(ground, x, y)];
      if (Math.abs(z - height) > error) return false;
      return kinds[k] > SHORE ? z <= level - CLEARANCE * error : z >= floor(height, level);
    };
  }
  // Under dry ground, water may lie as deep as it likes.
  return (x, y, z) => {
    const k = indexOf(levels, x, y), kind = kinds[k], off = z - vertices.data[k];
    if (kind > SHORE) {
      return Math.abs(off) <= (kind === LEVEL ? LEVEL_ERROR : SLOPING_ERROR) * error;
    }
    if (kind === SHORE && Math.abs(off) > SLOPING_ERROR * error) return false;
    return off <= 0 || z <= floor(ground.data[indexOf(ground, x, y)], levels.data[k]);
  };
}

/** Memory that all threads can read, from the pool. It is not cleared. */
function pooledFloats(length: number): Float32Array {
  return new Float32Array(takeBuffer(4 * length), 0, length);
}

/** Gives arrays of this file back to the pool. */
export function release(...arrays: ArrayBufferView[]): void {
  for (const { buffer } of arrays) giveBuffer(buffer as SharedArrayBuffer);
}

async function eachRow(
  { y, width, height }: Region,
  breathe: Breathe,
  visit: (y: number) => void,
): Promise<void> {
  const rows = Math.ceil(2 ** 17 / width);
  for (let j = 0; j < height; j++) {
    visit(y + j);
    if (j % rows === 0) await breathe();
  }
}
