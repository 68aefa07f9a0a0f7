import { type WaterLevel, waterLevelOf } from "../../algorithms/water_level.ts";
import type { Input, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import type { Grid } from "../../core/grid.ts";
import { figure } from "../../core/text.ts";
import { type GroundScale, groundScaleOf } from "../hillshade.ts";
import { overviewOf } from "../overview.ts";
import type { Colour } from "../palette/colour.ts";
import { impliedSea, levelSnow, usualSnowLines } from "./defaults.ts";
import { type Look, shadesOf } from "./options.ts";
import { type Preset, PRESETS } from "./presets.ts";
import { type Survey, surveyOf } from "./survey.ts";
import { REACH } from "./traits.ts";

/** What `paintingOf` needs of an output's context. */
export type PaintingTools = Pick<Tools, "parallel" | "note" | "breathe"> & { seed: number };

/** A map that is ready to be painted, strip by strip. */
export interface Painting {
  /** The heights to take strips of. */
  readonly input: Input;
  /** The cells that a strip must cover around its rows. */
  readonly reach: number;
  /** The inputs that a strip must have beside it. `paint` takes their fields in this order. */
  readonly beside: readonly Input[];
  /** Plain data for `paint`, which can go to a kernel. */
  readonly painter: Painter;
  /** The same painting on another grid over the same ground, such as a texture's. */
  on(grid: Grid): Promise<Painting>;
}

/** All that is known of a map before any of it is painted. Plain data. */
export interface Painter {
  grid: Grid;
  scale: GroundScale;
  /** The metres in a height of 1. */
  metres: number;
  /** The size of the finest mottling, in metres. It does not change with the resolution. */
  grain: number;
  seed: number;
  /** The preset's ground, if there is any. */
  land?: Land;
  layers: readonly { colours: readonly Colour[]; top: number }[];
  mode: Look<Input>["mode"];
}

/** A preset, fitted to a map. */
export interface Land {
  preset: Preset;
  survey: Survey;
  /** The snow line in metres, at points from edge to edge of the map, if there is snow. */
  snowLines?: Field;
  water?: WaterLevel;
  /** True if the field after those of the layers is the water's surface. */
  hasSurface: boolean;
}

/**
 * Surveys a map, once, and gives what paints any part of it. Slopes count as `flattening` times as
 * steep as they are.
 */
export async function paintingOf(
  input: Input,
  look: Look<Input>,
  tools: PaintingTools,
  flattening = 1,
): Promise<Painting> {
  const { layer = [], colours = [], mode } = look;
  const parser = colours.length > 0 ? await import("../palette/own_palette.ts") : undefined;
  const layers = layer.map(({ range }, n) => ({
    colours: shadesOf(colours[n]).map((text) => parser!.parseColour(text, "colours")),
    top: Math.max(1, range[1]),
  }));
  const preset = look.preset === "none" ? undefined : PRESETS[look.preset];
  const land = preset &&
    await landOf(input, { ...preset, cliff: preset.cliff / flattening }, look, tools);
  const metres = land ? input.metresPerUnit() : 1, grain = Math.max(...input.ownCell);
  const all = land && look.water ? [...layer, look.water] : layer;

  async function painting(heights: Input, beside: readonly Input[]): Promise<Painting> {
    const { grid } = heights, scale = await groundScaleOf(grid, metres);
    return {
      input: heights,
      reach: land ? REACH : 0,
      beside,
      painter: { grid, scale, metres, grain, seed: tools.seed, land, layers, mode },
      async on(other) {
        const others = [];
        for (const one of all) others.push(await one.on(other, { matching: true }));
        return await painting(await input.on(other, { matching: true }), others);
      },
    };
  }
  return await painting(input, all);
}

async function landOf(
  input: Input,
  preset: Preset,
  look: Look<Input>,
  tools: PaintingTools,
): Promise<Land> {
  const isTold = look.water !== undefined || look.seaLevel !== undefined;
  const seaLevel = isTold ? look.seaLevel : impliedSea(input, await overviewOf(input, tools));
  if (!isTold && seaLevel !== undefined) {
    const height = `${figure(seaLevel)}${input.relative ? "" : " m"}`;
    tools.note(`coloured a shore at ${height} (set it with --sea-level)`, { seaLevel });
  }
  const water = waterLevelOf(input, { water: look.water, seaLevel });
  const survey = await surveyOf(input, { surface: look.water, water, preset }, tools);
  const snowLines = look.snowLine === undefined
    ? await usualSnowLines(input, preset, survey, tools)
    : levelSnow(look.snowLine);
  if (snowLines && look.snowLine === undefined) noteSnow(snowLines, survey, tools);
  return { preset, survey, snowLines, water, hasSurface: look.water !== undefined };
}

function noteSnow({ data }: Field, { high }: Survey, tools: PaintingTools): void {
  const least = Math.min(...data), most = Math.max(...data), snowLine = data[data.length >> 1];
  if (least >= high) return;
  const heights = most - least < 200
    ? `${figure(snowLine, 3)} m`
    : `${figure(least, 3)} m at the coldest latitude and ${figure(most, 3)} m at the warmest`;
  tools.note(`snow from ${heights} (set it with --snow-line in albedo or render)`, { snowLine });
}
