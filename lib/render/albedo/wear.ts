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
import { UsageError } from "../../core/errors.ts";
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
  /** The steps that have changed the ground since the albedo's sea level was given. */
  albedoSeaBefore?: readonly string[];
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
 * For a wearer's `settle` to return. It takes the options of the nearest `albedo` up the wearer's
 * input, and that step's `water` and `sea-level` where the wearer has none. Without such a step, or
 * if the ground has changed since, the albedo is told of the wearer's water.
 */
export function wornAlbedo(
  { albedo, water, seaLevel }: WaterOptions & { albedo: boolean | AlbedoOptions },
  input: Terrain,
): WaterOptions & { albedo?: boolean | AlbedoOptions } {
  if (!albedo) return {};
  const { step, since = [] } = albedo === true ? albedoBefore(input) : {};
  const { file: _, ...own } = step?.options ??
    (albedo === true ? checkFields(ALBEDO_OPTIONS, {}) : albedo as Record<string, unknown>);
  const isWet = own.water !== undefined || own.seaLevel !== undefined;
  const look = { ...own, ...!step && !isWet && { water, seaLevel } } as Look<Terrain>;
  if (since.length > 0) {
    if (look.layer || (look.water && !water)) {
      throw new UsageError(
        `the albedo step's ${look.layer ? "layers belong" : "water belongs"} to the ground ` +
          `before ${since[0]}; put albedo after ${since.at(-1)}` +
          (look.layer ? "" : ", or give this step its own --water"),
      );
    }
    look.water = water, look.seaLevel = seaLevel ?? look.seaLevel;
  }
  checkLook(look);
  const { layer: albedoLayer, water: albedoWater, ...albedoLook } = look;
  const worn: Worn<Terrain> = { albedoLook, albedoLayer, albedoWater };
  if (since.length > 0 && seaLevel === undefined && look.seaLevel !== undefined) {
    worn.albedoSeaBefore = since;
  }
  return {
    ...worn,
    albedo: albedo === true || albedoLook,
    water: water ?? look.water,
    seaLevel: seaLevel ?? look.seaLevel,
  };
}

/** The nearest `albedo`, and the names of the steps that have changed the ground since, in order. */
function albedoBefore(input: Terrain): { step?: Terrain; since?: string[] } {
  const since = [];
  for (let one: Terrain | undefined = input; one; one = one.input) {
    if (one.node.role !== "output") since.unshift(one.node.name);
    else if (one.node.name === "albedo" && !one.node.own) return { step: one, since };
  }
  return {};
}

/** Tells of a sea level that was given for earlier ground, and refuses one in another unit. */
function checkEarlierSea(input: Input, since: readonly string[], tools: PaintingTools): void {
  const earlier = since.reduce<Input | undefined>((one) => one?.upstream("input"), input);
  if (earlier && earlier.relative !== input.relative) {
    throw new UsageError(
      `the albedo step's sea level is in the unit of the heights before ${since[0]}, which has ` +
        "changed since; give this step its own --sea-level",
    );
  }
  tools.note(`kept albedo's sea level from before ${since[0]} (set it with --sea-level)`);
}

/** Prepares the painting of a map for a wearer's `write`. Nothing if it wears no albedo. */
export async function wornPainting(
  input: Input,
  options: { albedo: unknown },
  tools: PaintingTools,
): Promise<Painting | undefined> {
  const { albedoLook, albedoLayer: layer, albedoWater: water } = options as Worn<Input>;
  if (!albedoLook) return undefined;
  const { albedoSeaBefore } = options as Worn<Input>;
  if (albedoSeaBefore) checkEarlierSea(input, albedoSeaBefore, tools);
  const { paintingOf } = await import("./painting.ts");
  return await paintingOf(input, { ...albedoLook, layer, water }, tools);
}
