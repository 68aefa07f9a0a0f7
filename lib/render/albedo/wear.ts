/*
 * How an output wears an albedo:
 *
 *   options: { albedo: albedoOption("…") }
 *   settle:  (options, input) => wornAlbedo(options, input)
 *   write:   const painting = await wornPainting(input, options, tools);
 *            input.strips({ reach: painting.reach, beside: painting.beside })
 *   kernel:  paint(rgb, band, painting.painter, strip.field, strip.others), from ./paint.ts
 */

import type { WaterOptions } from "../../algorithms/water_level.ts";
import type { Input } from "../../core/definition.ts";
import { flag } from "../../core/options/kinds.ts";
import { checkFields, isPlainObject, type Option } from "../../core/options/option.ts";
import type { Terrain } from "../../core/terrain.ts";
import { ALBEDO_OPTIONS, type AlbedoOptions, checkLook, type Look } from "./options.ts";
import type { Painting, PaintingTools } from "./painting.ts";

export type { AlbedoOptions, Painting };

/** What `wornAlbedo` adds to a wearer's options. The engine finds terrains only at the top. */
interface Worn<T> {
  albedoLook?: Omit<Look<T>, "layer" | "water">;
  albedoLayer?: readonly T[];
  albedoWater?: T;
}

/** Declares the flag `albedo`. A program may give it an object of `albedo`'s options instead. */
export function albedoOption(summary: string): Option<boolean | AlbedoOptions> {
  const plain = flag(summary);
  return {
    ...plain,
    accept: (value, name) =>
      isPlainObject(value) ? checkFields(ALBEDO_OPTIONS, value, name) : plain.accept(value, name),
  };
}

/**
 * For a wearer's `settle` to return. It takes the options of the nearest `albedo` among the outputs
 * just before the wearer, and that step's `water` and `sea-level` where the wearer has none. Without such a step, the
 * albedo is told of the wearer's water.
 */
export function wornAlbedo(
  { albedo, water, seaLevel }: WaterOptions & { albedo: boolean | AlbedoOptions },
  input: Terrain,
): WaterOptions & { albedo?: boolean | AlbedoOptions } {
  if (!albedo) return {};
  const step = albedo === true ? albedoBefore(input) : undefined;
  const { file: _, ...own } = step?.options ??
    (albedo === true ? checkFields(ALBEDO_OPTIONS, {}) : albedo as Record<string, unknown>);
  const isWet = own.water !== undefined || own.seaLevel !== undefined;
  const look = { ...own, ...!step && !isWet && { water, seaLevel } } as Look<Terrain>;
  checkLook(look);
  const { layer: albedoLayer, water: albedoWater, ...albedoLook } = look;
  const worn: Worn<Terrain> = { albedoLook, albedoLayer, albedoWater };
  return {
    ...worn,
    albedo: albedo === true || albedoLook,
    water: water ?? look.water,
    seaLevel: seaLevel ?? look.seaLevel,
  };
}

function albedoBefore(input: Terrain): Terrain | undefined {
  for (let one = input; one.node.role === "output"; one = one.input!) {
    if (one.node.name === "albedo" && !one.node.own) return one;
  }
}

/** Prepares the painting of a map for a wearer's `write`. Nothing if it wears no albedo. */
export async function wornPainting(
  input: Input,
  options: { albedo: unknown },
  tools: PaintingTools,
): Promise<Painting | undefined> {
  const { albedoLook, albedoLayer: layer, albedoWater: water } = options as Worn<Input>;
  if (!albedoLook) return undefined;
  const { paintingOf } = await import("./painting.ts");
  return await paintingOf(input, { ...albedoLook, layer, water }, tools);
}
