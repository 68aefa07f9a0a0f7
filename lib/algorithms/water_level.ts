// How a node is told where the water is, and how it reads that.

import type { Input, Tools } from "../core/definition.ts";
import { type Field, MAX_HEIGHT, rowOf } from "../core/field.ts";
import type { Region } from "../core/grid.ts";
import { terrain } from "../core/options/kinds.ts";
import { number } from "../core/options/numbers.ts";
import type { Option } from "../core/options/option.ts";
import type { Terrain } from "../core/terrain.ts";
import { figure } from "../core/text.ts";

/** Where the water is. */
export interface WaterOptions {
  /** The water's surface, with holes where it is dry, as the water step makes it. */
  water?: Terrain;
  /** The height of the sea, in the input's unit: metres, or 0..1 for relative heights. */
  seaLevel?: number;
}

/** The declarations of {@linkcode WaterOptions}. */
export const WATER_OPTIONS: {
  water: Option<Terrain | undefined>;
  seaLevel: Option<number | undefined>;
} = {
  water: terrain("The water's surface, with holes where it is dry, as the water step makes it."),
  seaLevel: number(
    "The height of the sea, in the input's unit: metres, or 0..1 for relative heights.",
    { min: -MAX_HEIGHT, max: MAX_HEIGHT },
  ),
};

/** Plain data for {@linkcode waterRow}. */
export interface WaterLevel {
  /** The sea's height as float32, or NaN. */
  sea: number;
  /** The factor that brings the water's surface to the ground's unit. */
  scale: number;
}

/** Nothing if a node has been told of no water. */
export function waterLevelOf(
  ground: Input,
  { water, seaLevel }: { water?: Input; seaLevel?: number },
): WaterLevel | undefined {
  if (!water && seaLevel === undefined) return undefined;
  const converts = water && water.relative !== ground.relative;
  const scale = converts ? water.metresPerUnit() / ground.metresPerUnit() : 1;
  return { sea: Math.fround(seaLevel ?? NaN), scale };
}

/** Notes a sea that lies above the ground's whole range, as metres do on relative heights. */
export function noteSeaAboveAll(
  { range: [, top], relative }: Input,
  seaLevel: number | undefined,
  note: Tools["note"],
): void {
  if (seaLevel === undefined || !(Math.fround(seaLevel) > top)) return;
  const unit = relative ? "" : " m";
  note(
    `the sea at ${figure(seaLevel)}${unit} covers all the ground, which is no higher than ` +
      `${figure(top)}${unit}` +
      (relative ? " (these heights are relative, so --sea-level takes 0..1, not metres)" : ""),
  );
}

/**
 * Fills `levels` with the water's height over the columns of `span` in row `y`, in the ground's
 * unit, and with NaN where it is dry. Ground at exactly the water's level is wet, as many maps
 * store their sea so.
 */
export function waterRow(
  levels: Float32Array,
  ground: Field,
  water: Field | undefined,
  { sea, scale }: WaterLevel,
  y: number,
  span: Region,
): void {
  const heights = rowOf(ground, y, span), surface = water && rowOf(water, y, span);
  for (let i = 0; i < heights.length; i++) {
    const own = surface ? Math.fround(surface[i] * scale) : NaN;
    const level = own > sea || Number.isNaN(sea) ? own : sea;
    levels[i] = level >= heights[i] ? level : NaN;
  }
}
