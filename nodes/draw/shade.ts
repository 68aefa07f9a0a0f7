import { groundScaleOf, sunAt } from "../../lib/render/hillshade.ts";
import { mayShowHoles, scanProxyOf } from "../../lib/render/overview.ts";
import { type PaletteChoice, paletteOf, paletteOption } from "../../lib/render/palette/palette.ts";
import { colourTable } from "../../lib/render/palette/ramp.ts";
import type { ShadedRelief, Tint } from "./shade/relief.ts";
import { WATER } from "../../lib/render/water.ts";
import {
  WATER_OPTIONS,
  waterLevelOf,
  type WaterOptions,
} from "../../lib/algorithms/water_level.ts";
import type { AmbientOcclusion } from "./shade/occlusion.ts";
import { drySpan, usualSpan } from "../../lib/render/span.ts";
import type { Input, Tools } from "../../lib/core/definition.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { flag } from "../../lib/core/options/kinds.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { checkPictureName } from "../../lib/io/formats/picture/name.ts";
import { checkPlace } from "../../lib/io/formats/picture/place.ts";
import { figure } from "../../lib/core/text.ts";

/** Options for {@linkcode shade}. */
export interface ShadeOptions extends WaterOptions {
  /** Colours from the lowest height to the highest; grey is a plain hillshade. */
  palette?: PaletteChoice | "grey";
  /** Where the sun is, clockwise from north: 0 is the top of the map, 90 its right. */
  azimuth?: number;
  /** How high the sun is above the horizon. */
  altitude?: number;
  /** Multiplies the slopes. Default: 1, or more for a faint map with no known scale. */
  exaggeration?: number;
  /** Casts soft shadows, which are longer at a lower altitude. */
  shadows?: boolean;
  /** Darkens ground by how much of the sky is hidden from it. */
  occlusion?: boolean;
  /** Gives a PNG a pixel for each cell, even if cells are not square. */
  keepGrid?: boolean;
}

const COLOURS = 1024;

/**
 * Draws the terrain from above, lit by the sun and coloured by height.
 *
 * @example
 * ```ts
 * import { noise, shade } from "../../mod.ts";
 * const png = await shade(noise(), { palette: "desert", altitude: 30, size: 64 });
 * ```
 */
export const shade: Output<ShadeOptions> = output({
  name: "shade",
  url: import.meta.url,
  summary: "Draws the terrain from above, lit by the sun and coloured by height.",
  details: "The picture is a PNG, or a GeoTIFF if it is named `.tif`. It has a pixel for each " +
    "cell, but a PNG of the whole map is widened or narrowed to true proportions if cells are " +
    "not square. Holes are transparent. The palette spans " +
    "the heights that most cells have, so spikes do not wash it out. `grey` writes one " +
    "channel, with the values of `gdaldem hillshade`. Relative heights that use under half of " +
    "0..1 are drawn as if they used half, unless `exaggeration` or the world's `height` is given.",
  options: {
    palette: paletteOption(
      "Colours from the lowest height to the highest; grey is a plain hillshade.",
      { default: "terrain", also: ["grey"] },
    ),
    azimuth: number(
      "Where the sun is, clockwise from north: 0 is the top of the map, 90 its right.",
      { default: 315, min: 0, max: 360, unit: "°" },
    ),
    altitude: number("How high the sun is above the horizon.", {
      default: 45,
      min: 0,
      max: 90,
      unit: "°",
    }),
    exaggeration: number(
      "Multiplies the slopes. Default: 1, or more for a faint map with no known scale.",
      { min: 0, max: 1e6 },
    ),
    shadows: flag("Casts soft shadows, which are longer at a lower altitude."),
    occlusion: flag("Darkens ground by how much of the sky is hidden from it."),
    ...WATER_OPTIONS,
    keepGrid: flag("Gives a PNG a pixel for each cell, even if cells are not square."),
  },
  tiles: true,
  settle({ file = "" }) {
    checkPictureName(file, "the picture");
  },
  check: checkPlace,
  async write({ input, options, ...tools }) {
    const { bytesOfDistantOcclusion, ambientOcclusionOf, distantOcclusionOf } = await import(
      "./shade/occlusion.ts"
    );
    const { drawingRelief } = await import("./shade/relief.ts");
    const { pictureSaver } = await import("../../lib/io/formats/picture/save.ts");
    const { palette, azimuth, altitude, exaggeration, seaLevel, water } = options;
    const ground = palette === "grey" ? undefined : (await paletteOf(palette, tools.seed)).ground;
    const whole = ground && { table: colourTable(ground, COLOURS), span: await usualSpan(input) };
    const level = water && { ...waterLevelOf(input, options)!, metres: input.metresPerUnit() };
    const { tint, sea } = level
      ? { tint: whole && { ...whole, span: await drySpan(input, options) }, sea: undefined }
      : seaLevel === undefined
      ? { tint: whole, sea: undefined }
      : await seaAlone(input, Math.fround(seaLevel), tools, whole);
    const metres = input.metresPerUnit() * (exaggeration ?? await liftIfFaint(input, tools, whole));
    const lighting = { sun: sunAt(azimuth, altitude), ...await groundScaleOf(input.grid, metres) };
    const channels = !tint ? 1 : await mayShowHoles(input) ? 4 : 3;
    const around = await distantOcclusionOf(input, lighting, options, tools);
    const held = tools.hold(
      bytesOfDistantOcclusion(around),
      "it keeps an overview for far shadows",
    );
    try {
      const save = pictureSaver(input, {
        channels,
        transparent: input.holes,
        viewed: !options.keepGrid,
        reach: Math.max(1, around.reach),
        beside: water && [water],
      }, tools);
      let ambient: AmbientOcclusion | undefined;
      await tools.eachPart((part) =>
        save(part, async (strip, layout, split) => {
          const { rows, field, others } = strip, flood = level && { ...level, surface: others[0] };
          ambient = await ambientOcclusionOf(rows, strip, around, tools, ambient);
          const relief = { field, layout, lighting, tint, sea, flood, ambient };
          return await tools.parallel(drawingRelief, rows, relief, split);
        })
      );
    } finally {
      held.dispose();
    }
  },
});

/** Splits the heights at the shore: the land's colours run up from it, and the water's down. */
async function seaAlone(
  input: Input,
  level: number,
  { note }: Tools,
  whole?: Tint,
): Promise<Pick<ShadedRelief, "tint" | "sea">> {
  const { min, max } = await (await scanProxyOf(input)).statistics();
  if (level < min || level >= max) {
    const heights = `${figure(min)} to ${figure(max)}${input.relative ? "" : " m"}`;
    note(`the sea covers ${level < min ? "none" : "all"} of the map, whose heights are ${heights}`);
  }
  if (!whole) return { sea: { level } };
  const depths = [level, Math.min(level, whole.span[0])] as const;
  return {
    tint: { ...whole, span: await usualSpan(input, level) },
    sea: { level, tint: { table: colourTable(WATER, COLOURS), span: depths } },
  };
}

/** An image of whole metres uses a sliver of its 16 bits, and looks level at a guessed height. */
async function liftIfFaint(input: Input, { note }: Tools, tint?: Tint): Promise<number> {
  if (!input.heightGuessed) return 1;
  const { min, max } = await (await scanProxyOf(input)).statistics();
  const [low, high] = tint?.span ?? [min, max];
  if (!(high > low && high - low < 0.5)) return 1;
  const exaggeration = 0.5 / (high - low);
  note(
    `drew the faint relief ${figure(exaggeration, 3)} times as steep (set it with --exaggeration)`,
    {
      exaggeration,
    },
  );
  return exaggeration;
}
