// Cutting patches out of a level, and their results back to size.

import type { Input, Tools } from "../../core/definition.ts";
import { copyRegion, type Field } from "../../core/field.ts";
import { between, type Grid, intersection, type Region } from "../../core/grid.ts";
import { type Layers, planeOf, regionUnder } from "./layers.ts";
import { sampled } from "./sampling.ts";
import { floats } from "./scratch.ts";
import type { Erosion } from "./settings.ts";

/** The points of a coarser level that a patch reads around itself. */
export const COARSE_MARGIN = 3;

/** All that decides how some part of one level erodes. */
export interface LevelInputs {
  readonly erosion: Erosion;
  readonly grid: Grid;
  /** True for the last level, which gives the `FINAL` planes and not the `COARSE`. */
  readonly last: boolean;
  /** False if nothing reads the wear, or the last level's cover. They are then left out. */
  readonly masks: boolean;
  readonly heights: Field;
  /** From 0 to 1, if the user gave it. A hole leaves the rock as it would be. */
  readonly hardness?: Field;
  readonly coarser?: { readonly grid: Grid; readonly layers: Layers };
}

/** Such inputs, cut to one region and a frame of holes around it. */
export interface Patch extends LevelInputs {
  /** True if it is the whole level, so that all its water can be followed. */
  readonly whole: boolean;
}

/**
 * A patch's region. V8 stores the sides of all plain regions as floats once it has seen an endless
 * one, and every index that is computed from them is then a float too. These stay integers.
 */
export class Frame implements Region {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;

  constructor({ x, y, width, height }: Region) {
    this.x = x, this.y = y, this.width = width | 0, this.height = height | 0;
  }
}

/** The patch of a region. It is the same however much more the inputs cover. */
export function patchOf(inputs: LevelInputs, region: Region, whole: boolean): Patch {
  const { x, y, width, height } = region, { grid, coarser, hardness } = inputs;
  const frame = between(x - 1, y - 1, x + width + 1, y + height + 1);
  const framed = (field: Field) => {
    const out = { ...frame, data: floats(frame.width * frame.height).fill(NaN) };
    copyRegion(out, field, region);
    return out;
  };
  return {
    ...inputs,
    whole,
    heights: framed(inputs.heights),
    hardness: hardness && framed(hardness),
    coarser: coarser && {
      grid: coarser.grid,
      layers: trimmed(
        coarser.layers,
        regionUnder(region, grid, coarser.grid, COARSE_MARGIN),
        floats,
      ),
    },
  };
}

/** A copy of a region of some layers. */
export function trimmed(
  layers: Layers,
  { x, y, width, height }: Region,
  allocate = (length: number): Float32Array => new Float32Array(length),
): Layers {
  const count = layers.planes.length / (layers.width * layers.height);
  const out = { x, y, width, height, planes: allocate(count * width * height) };
  copyLayers(out, layers);
  return out;
}

/** Copies the points that two sets of layers share. */
export function copyLayers(to: Layers, from: Layers): void {
  for (let plane = 0; plane < to.planes.length / (to.width * to.height); plane++) {
    copyRegion(planeOf(to, plane), planeOf(from, plane), intersection(to, from));
  }
}

/** A user's hardness on a level, from 0 to 1 as a mask's weights are. */
export async function hardnessOn(
  hardness: Input | undefined,
  grid: Grid,
  region: Region,
  tools: Tools,
): Promise<Field | undefined> {
  if (!hardness) return undefined;
  const field = await sampled(hardness, grid, region, tools, { lowest: false });
  const top = Math.max(1, hardness.range[1]);
  return { ...field, data: field.data.map((value) => Math.max(0, value / top)) };
}
