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
import { drySpan, noteIdleSea, usualSpan, type WaterInputs } from "../../lib/render/span.ts";
import type { Input, Tools } from "../../lib/core/definition.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { flag } from "../../lib/core/options/kinds.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { checkPictureName } from "../../lib/io/formats/picture/name.ts";
import { checkPlace } from "../../lib/io/formats/picture/place.ts";
import { UsageError } from "../../lib/core/errors.ts";
import {
  albedoOption,
  type AlbedoOptions,
  wornAlbedo,
  wornPainting,
} from "../../lib/render/albedo/wear.ts";
import {
  checkOverlay,
  OVERLAY_OPTIONS,
  type OverlayOptions,
  overlayStyleOf,
} from "../../lib/render/overlay.ts";
import type { Overlay } from "./shade/shapes.ts";
import { SHORE_REACH } from "../../lib/render/shore.ts";
import { figure } from "../../lib/core/text.ts";

export type { OverlayOptions };

/** Options for {@linkcode shade}. */
export interface ShadeOptions extends WaterOptions, OverlayOptions {
  /** Colours from the lowest height to the highest; grey is a plain hillshade. */
  palette?: PaletteChoice | "grey";
  /** Colours the ground as the albedo step does, in place of the palette. */
  albedo?: boolean | AlbedoOptions;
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
    "0..1 are drawn as if they used half, unless `exaggeration` or the world's `height` is given. " +
    "Water is drawn level, and darker where it is deeper.",
  options: {
    palette: paletteOption(
      "Colours from the lowest height to the highest; grey is a plain hillshade.",
      { default: "terrain", also: ["grey"] },
    ),
    albedo: albedoOption("Colours the ground as the albedo step does, in place of the palette."),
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
    ...OVERLAY_OPTIONS,
    keepGrid: flag("Gives a PNG a pixel for each cell, even if cells are not square."),
  },
  tiles: true,
  settle(options, input) {
    checkPictureName(options.file ?? "", "the picture");
    checkOverlay(options);
    if (options.albedo && options.palette !== "terrain") {
      throw new UsageError("albedo takes the place of the palette, so give only one of them");
    }
    return wornAlbedo(options, input);
  },
  check: checkPlace,
  async write({ input, options, ...tools }) {
    const { bytesOfDistantOcclusion, ambientOcclusionOf, distantOcclusionOf } = await import(
      "./shade/occlusion.ts"
    );
    const { drawingRelief } = await import("./shade/relief.ts");
    const { overlayOf } = await import("./shade/shapes.ts");
    const { pictureSaver } = await import("../../lib/io/formats/picture/save.ts");
    const { palette, azimuth, altitude, exaggeration, water, shapes = [] } = options;
    const style = await overlayStyleOf(
      options.shapeColour,
      Math.max(input.grid.width, input.grid.height),
    );
    const painting = await wornPainting(input, options, tools);
    const ground = palette === "grey" ? undefined : (await paletteOf(palette, tools.seed)).ground;
    const whole = ground && { table: colourTable(ground, COLOURS), span: await usualSpan(input) };
    const { tint, sea, level } = await splitAtShore(input, options, whole, !!painting, tools);
    const metres = input.metresPerUnit() * (exaggeration ?? await liftIfFaint(input, tools, whole));
    const lighting = { sun: sunAt(azimuth, altitude), ...await groundScaleOf(input.grid, metres) };
    const channels = !whole && shapes.length === 0 ? 1 : await mayShowHoles(input) ? 4 : 3;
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
        reach: Math.max(water ? SHORE_REACH : 1, around.reach, painting?.reach ?? 0),
        beside: [...painting?.beside ?? [], ...water ? [water] : []],
      }, tools);
      let ambient: AmbientOcclusion | undefined, overlay: Overlay | undefined;
      await tools.eachPart((part) =>
        save(part, async ({ rows, field, others }, layout, split) => {
          const surface = water && others.at(-1), flood = level && { ...level, surface };
          const albedo = painting && { painter: painting.painter, others };
          ambient = await ambientOcclusionOf(rows, { field, surface }, around, tools, ambient);
          if (shapes.length > 0) {
            const stretch = layout.width / part.area.width;
            overlay ??= await overlayOf(shapes, style, input.grid, stretch, tools.breathe);
          }
          const relief = { field, layout, lighting, tint, albedo, sea, flood, ambient, overlay };
          return await tools.parallel(drawingRelief, rows, relief, split);
        })
      );
    } finally {
      held.dispose();
    }
  },
});

/** The land's colours run up from the shore. Those of a sea alone run down to the map's lowest. */
async function splitAtShore(
  input: Input,
  wet: WaterInputs,
  whole: Tint | undefined,
  painted: boolean,
  { note }: Tools,
): Promise<Pick<ShadedRelief, "tint" | "sea"> & { level?: ShadedRelief["flood"] }> {
  const level = waterLevelOf(input, wet), ground = painted ? undefined : whole;
  if (!level) return { tint: ground };
  await noteIdleSea(input, level.sea, note);
  const tint = ground && { ...ground, span: await drySpan(input, wet) };
  if (wet.water || painted) return { tint, level: { ...level, metres: input.metresPerUnit() } };
  const depths = whole && [level.sea, Math.min(level.sea, whole.span[0])] as const;
  const blues = depths && { table: colourTable(WATER, COLOURS), span: depths };
  return { tint, sea: { level: level.sea, tint: blues } };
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
